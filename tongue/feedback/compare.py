"""The comparison, from readings to verdicts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.evidence import Evidence, weigh
from tongue.articulation.matching import sample
from tongue.articulation.natives import Variation, variation
from tongue.core.errors import TongueError
from tongue.core.notes import Note
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.feedback.results import Comparison, Judgement
from tongue.feedback.verdicts import judge
from tongue.speech.passage import pair
from tongue.trajectories.peaks import error_curves, find_peaks
from tongue.trajectories.results import Curves, Method
from tongue.trajectories.warping import carry_words, follow, trajectories

MAX_REFERENCES = 40


def compare(learner: Reading, references: Sequence[Reading], *, method: Method = Method()) -> Comparison:
    """Find where a learner's tongue departs from the references'.

    The method shapes the curves, the peaks and the scores. Verdicts always rest on the one calibrated measure, so
    that no choice of stream can accuse a good word.
    """
    learner, *references = with_word_times(learner, references)
    if not len(learner.spans):
        curves = _curves(learner, references, method)
        words = tuple(Judgement(word, "unclear", reason="no_word_times") for word in learner.words)
        notes = _notes(learner, references, curves, None, None)
        return Comparison(method, curves, find_peaks(curves, learner, references), words, notes, False)
    evidence, natives = weigh(learner, references), variation(learner, references)
    matched, distances = np.swapaxes([(m.times, m.distance) for m in evidence.matches], 0, 1)
    curves = error_curves(evidence.samples.times, matched, distances)
    judged = Comparison(
        Method(),
        curves,
        find_peaks(curves, learner, references),
        judge(learner, references, evidence, natives),
        _notes(learner, references, curves, evidence, natives),
        learner.timing == "carried",
    )
    return judged if method == Method() else recompare(judged, learner, references, method)


def recompare(earlier: Comparison, learner: Reading, references: Sequence[Reading], method: Method) -> Comparison:
    """`compare`, with the verdicts taken from an earlier comparison of the same readings."""
    if method == Method():
        return compare(learner, references)
    learner, *references = with_word_times(learner, references)
    curves = _curves(learner, references, method)
    words = _rescored(earlier.words, curves) if len(learner.spans) else earlier.words
    return replace(earlier, method=method, curves=curves, peaks=find_peaks(curves, learner, references), words=words)


def check_count(references: int) -> None:
    if not 1 <= references <= MAX_REFERENCES:
        raise TongueError(f"A comparison needs from 1 to {MAX_REFERENCES} native recordings.")


def with_word_times(learner: Reading, references: Sequence[Reading]) -> list[Reading]:
    """The learner and the references. Any that has no word times gets them from the reading that has most."""
    check_count(len(references))
    readings = [learner, *references]
    source = max([*references, learner], key=lambda reading: (len(reading.spans), len(reading.contours.times)))
    if not len(source.spans):
        return readings
    learner, *references = (r if len(r.spans) else _carried(source, r) for r in readings)
    if not any(
        learner.words[i].said and r.words[j].said for r in references for i, j in pair(learner.words, r.words).items()
    ):
        raise TongueError(
            f"{learner.name} has no words in common with its references: they are recordings of different texts."
        )
    return [learner, *references]


def _carried(source: Reading, target: Reading) -> Reading:
    """Words that were asked for by name keep their list; the others take the source's."""
    carried = carry_words(source, target)
    if not target.words or target.assumed_text:
        return carried
    pairs = pair(target.words, carried.words)
    words = (replace(carried.words[pairs[i]], text=w.text) if i in pairs else w for i, w in enumerate(target.words))
    return replace(carried, words=tuple(words))


def _curves(learner: Reading, references: Sequence[Reading], method: Method) -> Curves:
    mine, *theirs = trajectories([learner, *references], method)
    return error_curves(mine.samples.times, *np.swapaxes([follow(mine, other, method) for other in theirs], 0, 1))


def _rescored(words: tuple[Judgement, ...], curves: Curves) -> tuple[Judgement, ...]:
    """Score each word by its mean distance in the chosen stream, over the median word's."""
    slices = sample(tuple(j.word for j in words)).slices
    distances = np.array([curves.distances[:, part].mean(axis=1) for part in slices.values()]) + 1e-9
    usual = np.ma.median(np.ma.masked_invalid(distances), axis=0).filled(np.nan)
    scores = dict(zip(slices, np.exp(mean(np.log(distances / usual), axis=1)).round(4).tolist(), strict=True))
    return tuple(j if j.score is None else replace(j, score=scores[i]) for i, j in enumerate(words))


def _notes(
    learner: Reading,
    references: Sequence[Reading],
    curves: Curves,
    evidence: Evidence | None,
    natives: Variation | None,
) -> tuple[Note, ...]:
    accents = sorted({r.accent.strip().casefold(): r.accent.strip() for r in references if r.accent.strip()}.values())
    trackers = {reading.tracker.split()[0] for reading in (learner, *references)} - {"imported"}
    far = evidence and natives and natives.level and np.median(evidence.levels) > 2 * natives.level
    notes = {
        Note("peaks_from_distance"): np.isnan(curves.correlation).all(),
        Note("shipped_variation"): natives and not natives.level,
        Note("carried_times"): any(reading.timing == "carried" for reading in (learner, *references)),
        Note("no_word_times"): evidence is None,
        Note("mixed_accents", (", ".join(accents),)): len(accents) > 1,
        Note("mixed_trackers"): len(trackers) > 1,
        Note("differs_throughout"): far,
    }
    return (*learner.notes, *(note for note, applies in notes.items() if applies))
