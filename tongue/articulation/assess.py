"""What the tongue says of each word of a reading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.by_model import by_model
from tongue.articulation.by_references import by_references
from tongue.articulation.model import NativeModel, can_say, shipped_model
from tongue.articulation.probe import frozen_at, steadied
from tongue.articulation.results import Departure, TongueEvidence, Unseen, WordEvidence
from tongue.articulation.tracing import kinds_of
from tongue.core.notes import Note
from tongue.core.reading import Reading

_FROZEN_SHARE = 0.2
"""A word with more than this share frozen is left to the audio."""

_EDGE = 0.06
"""Seconds: a word that goes on longer than this beyond the first or last frame is cut off."""


def assess(learner: Reading, references: Sequence[Reading] = (), *, model: NativeModel | None = None) -> TongueEvidence:
    """English phones are weighed against the native model alone; any other words against the references alone.

    `references` are native readings of the same text. `model` stands in for the shipped one, as when a speaker is held
    out.
    """
    count = len(learner.words)
    if not kinds_of(learner) or not len(learner.spans):
        return TongueEvidence.unseen(count, None)
    references = [reference for reference in references if kinds_of(reference) and reference.offset is not None]
    if learner.offset is None:
        evidence = TongueEvidence.unseen(count, "out_of_step")
    elif can_say(learner):
        evidence = by_model(learner, model or shipped_model())
    elif references:
        evidence = by_references(learner, references)
    else:
        evidence = TongueEvidence.unseen(count, "no_reference")
    return _only_where_moving(learner, evidence)


def _only_where_moving(learner: Reading, evidence: TongueEvidence) -> TongueEvidence:
    """Take back what was said of words in which the picture is not a whole, moving tongue, and note why."""
    picture, frames = steadied(learner), learner.contours.times
    starts, ends = np.array([(word.start, word.end) for word in learner.words]).T
    moments = np.linspace(starts, ends, 10).T
    frozen = frozen_at(learner, moments).mean(axis=1) * (ends > starts)
    faults: dict[Unseen, np.ndarray] = {
        "cut_off": (ends > starts) & ((starts < frames[0] - _EDGE) | (ends > frames[-1] + _EDGE)),
        "frozen": frozen > _FROZEN_SHARE,
        "faint": np.array([picture.changes_in(word) for word in learner.words]),
    }
    words = list(evidence.words)
    for reason, applies in reversed(faults.items()):
        for index in np.flatnonzero(applies):
            words[index] = WordEvidence(None, unseen=reason)

    notes = [Note("probe_moved", (round(float(time), 1),)) for time in picture.changes[:1]]
    if faults["frozen"].any():
        seconds = float(np.diff(frames)[picture.frozen[1:]].sum())
        notes.append(Note("frozen_picture", (round(seconds, 1),)))

    def measure(word: int, phone: int | None) -> Departure | None:
        return None if words[word].log_odds is None else evidence.departure(word, phone)

    return replace(evidence, words=tuple(words), departure=measure, notes=(*evidence.notes, *notes))
