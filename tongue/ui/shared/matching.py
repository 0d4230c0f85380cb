"""Which references to show beside a stretch of a learner's recording, and which of their moments match."""

from dataclasses import dataclass, replace

import numpy as np

from tongue.articulation.model import builtin_references, can_say
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.explanation.targets import taught_contours
from tongue.school.lessons import Compared, references_of
from tongue.speech.passage import pair
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import Stored, load_reading

MARGIN = 0.08
"""Seconds shown before and after a word."""


@dataclass(frozen=True, eq=False)
class Part:
    """One speaker's share of a stretch."""

    reading: Reading
    stored: Stored | None
    """None for a built-in model."""
    moments: np.ndarray
    """This speaker's rising times at the same steps of the DTW path as every other part's."""
    audio: np.ndarray | None = None
    """In place of the recording's own: samples at `AUDIO_RATE`, from the first moment to the last."""
    is_learner: bool = False

    @property
    def is_model(self) -> bool:
        return self.stored is None

    def time_of(self, time: float, learner: "Part") -> float:
        """This speaker's time that matches one of the learner's."""
        return float(np.interp(time, learner.moments, self.moments))


def _as_shown(reference: Compared) -> Reading:
    taught = taught_contours(reference.reading) if reference.stored is None else None
    return replace(reference.reading, contours=taught) if taught else reference.reading


class Matcher:
    """Cuts stretches from one lesson."""

    def __init__(self, store: Store, lesson: Lesson) -> None:
        self.lesson, self.reading = lesson, load_reading(store, lesson.learner)
        self.references = references_of(store, lesson)

    def parts(self, start: float, end: float, natives: int, margin: float = MARGIN) -> list[Part]:
        """The learner between two times, and the nearest references that said the same; else a model."""
        times, matches = self._along_the_path(start, end)
        if not matches:
            times, matches = self._word_by_word(start, end)

        def widened(moments: np.ndarray) -> np.ndarray:
            known = np.isfinite(moments)
            rising = np.maximum.accumulate(np.interp(times, times[known], moments[known]))
            before, after = margin + times[0] - start, margin + end - times[-1]
            return np.concatenate([[rising[0] - before], rising, [rising[-1] + after]])

        return [
            Part(self.reading, self.lesson.learner, widened(times), is_learner=True),
            *(Part(_as_shown(other), other.stored, widened(moments)) for other, moments in matches[:natives]),
        ]

    def _along_the_path(self, start: float, end: float) -> tuple[np.ndarray, list[tuple[Compared, np.ndarray]]]:
        curves = self.lesson.comparison.curves
        inside = np.flatnonzero((curves.times >= start) & (curves.times <= end))
        if not len(inside):
            return np.zeros(0), []
        nearest_first = np.argsort(mean(curves.distances[:, inside], axis=1))
        candidates = [(self.references[row], curves.matched[row, inside]) for row in nearest_first]
        return curves.times[inside], [(one, times) for one, times in candidates if one and np.isfinite(times).any()]

    def _word_by_word(self, start: float, end: float) -> tuple[np.ndarray, list[tuple[Compared, np.ndarray]]]:
        """Where there is no DTW path, as for audio alone, the speakers meet at the boundaries of the words."""
        words, times = self.lesson.words, np.array([start, end])
        inside = [i for i, word in enumerate(words) if word.said and word.start < end and word.end > start]
        matches = []
        for other in filter(None, self.references if inside else ()):
            theirs, pairs = other.reading.words, pair(words, other.reading.words)
            both = [(words[i], theirs[pairs[i]]) for i in inside if i in pairs and theirs[pairs[i]].said]
            if both:
                own, matching = np.array(
                    [[(word.start, word.end) for word in side] for side in zip(*both, strict=True)]
                )
                matches.append((other, np.interp(times, own.ravel(), matching.ravel())))
        if inside and not matches and can_say(self.reading):
            matches.append((Compared(builtin_references()[0].reading_for(self.reading), None), times))
        return times, matches
