"""A reference that is the learner's own, or as like it: then any large difference from it is a difference in speech."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.by_references import by_references
from tongue.articulation.evidence import USUAL_PERCENTILE, weigh
from tongue.articulation.probe import steadied
from tongue.articulation.results import Departure, TongueEvidence
from tongue.core.reading import Reading
from tongue.speech.passage import said_by_both

_SAME_TONGUE = 0.022
"""Chords: a usual distance between that of two films of one reading, 0.013, and that of two speakers, 0.035."""

_LARGE = 0.025
"""Chords, about 1.6 mm."""

_BEYOND_NATIVES = 4
"""Two speakers can be as close as that, and then a good word lies at up to 3.2 times their usual distance."""

_FEW, _STANDS_OUT = 0.25, 3
"""If a greater share of the words differs, the probe is the likelier cause, unless a word differs this many times as
much as the rest of them."""


def with_own_references(
    by_model: TongueEvidence, learner: Reading, references: Sequence[Reading], different_above: float
) -> TongueEvidence:
    """The model's evidence, overruled by close references where a word is far from them all or just like one."""
    if not references:
        return by_model
    distances = weigh(learner, references)
    rows = np.flatnonzero(distances.levels < _SAME_TONGUE)
    if not len(rows):
        return by_model
    each = np.exp(distances.words) * distances.levels[:, None]
    chords = np.fmin.reduce(each)
    large = max(_LARGE, _BEYOND_NATIVES * np.nanpercentile(each[rows], USUAL_PERCENTILE, axis=1).min())
    close = [references[int(row)] for row in rows]
    far = by_references(learner, close, different_above)
    taken = {
        index
        for index in set().union(*(_in_first_pose(learner, reference) for reference in close))
        if chords[index] > large and (far.words[index].log_odds or -np.inf) > different_above
    }
    few = max(1, int(_FEW * len(learner.spans)))
    if len(taken) > few:
        from_the_probe = np.sort(chords[list(taken)])[-few - 1]
        taken = {index for index in taken if chords[index] > _STANDS_OUT * from_the_probe}
    flagged = {i for i, word in enumerate(by_model.words) if (word.log_odds or -np.inf) > different_above}
    unchanged = {i for reference in close for i in _same_phones(learner, reference) if chords[i] < _SAME_TONGUE}
    taken = (taken - flagged) | (unchanged & flagged)

    def measure(word: int, phone: int | None) -> Departure | None:
        return (far if word in taken else by_model).departure(word, phone)

    words = tuple(far.words[index] if index in taken else word for index, word in enumerate(by_model.words))
    return replace(by_model, words=words, departure=measure)


def _in_first_pose(learner: Reading, reference: Reading) -> list[int]:
    """The learner's words that both said before the probe moved. A change of pose is undone too roughly for this."""
    mine, theirs = (steadied(r).stretch(np.array([word.end for word in r.words])) for r in (learner, reference))
    return [i for i, j in said_by_both(learner.words, reference.words) if mine[i] == theirs[j] == 0]


def _same_phones(learner: Reading, reference: Reading) -> list[int]:
    """The learner's words in which the reference meant the same phones."""
    mine, theirs = ([[phone.symbol for phone in word.phones] for word in r.words] for r in (learner, reference))
    return [i for i, j in said_by_both(learner.words, reference.words) if mine[i] == theirs[j]]
