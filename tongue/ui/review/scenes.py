"""The stretches of a lesson that the teacher's player asks for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.store.boundaries import room_for
from tongue.store.corrections import SHORTEST_WORD
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.trajectories.results import Peak
from tongue.ui.shared.acoustics import formants, spectrogram_jpeg
from tongue.ui.shared.clips import Clip, audio_of, clip, one_frame
from tongue.ui.shared.lesson_cues import worst_phone
from tongue.ui.shared.matching import Matcher, Part
from tongue.ui.shared.wording import model_name

CONTEXT = 0.3
"""Seconds before and after a scene that the timeline shows, and over which a boundary can be dragged."""

_AROUND_A_PEAK = 0.3
_STRETCH = 4.0
"""Seconds shown at a time of a recording with no words."""
_UNSAID = 0.3
"""Seconds offered to a last word that was not found."""
_REFERENCES_SHOWN = 2
_SPECTROGRAM_COLUMNS, _FORMANT_COLUMNS = 600, 120


@dataclass(frozen=True)
class Scene:
    """Times are the learner's."""

    start: float
    end: float
    at: float
    """The moment to show first."""
    still: bool = False
    """Whether only that moment's frames are wanted."""


class LessonScenes:
    """Where a lesson's words and peaks are."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.said = [position for position, word in enumerate(lesson.words) if word.said]

    def of_word(self, position: int, sound: str = "") -> Scene:
        """A word, at the moment that shows a sound best; or the place where a word that was not said belongs."""
        judgement = self.lesson.comparison.words[position]
        if not judgement.word.said:
            before, after = self._neighbours(position)
            start = before[0].end if before else 0.0
            end = after[0].start if after else start + _UNSAID
            end = min(max(end, start + 2 * SHORTEST_WORD), start + _STRETCH)
            return Scene(start, end, (start + end) / 2)
        worst, advice = worst_phone(self.lesson, position, sound), judgement.advice
        if advice and (worst is None or advice.sound == sound):
            at = advice.time
        else:
            telling = worst.phone if worst else judgement.word
            at = (telling.start + telling.end) / 2
        return Scene(judgement.word.start, judgement.word.end, at)

    def of_peak(self, peak: Peak) -> Scene:
        if peak.word is None:
            return Scene(peak.moment - _AROUND_A_PEAK, peak.moment + _AROUND_A_PEAK, peak.moment)
        return replace(self.of_word(peak.word), at=peak.moment)

    def room(self, position: int) -> tuple[float, float]:
        """How far a word's boundaries may move."""
        (before, after), word = self._neighbours(position), self.lesson.words[position]
        return room_for([*before, word, *after], len(before), max(self.lesson.learner.duration, word.end))

    def _neighbours(self, position: int) -> tuple[list[Word], list[Word]]:
        """The word that was said before this one, and the one after, if there are such."""
        first, following = bisect_left(self.said, position), bisect_right(self.said, position)
        before, after = self.said[max(0, first - 1) : first], self.said[following : following + 1]
        return [self.lesson.words[i] for i in before], [self.lesson.words[i] for i in after]


def stretches_of(reading: Reading, duration: float) -> list[Scene]:
    """A whole recording in even pieces."""
    first = float(reading.contours.times[0]) if reading.has_contours else 0.0
    last = max(duration, reading.duration, first + SHORTEST_WORD)
    edges = np.linspace(first, last, 1 + max(1, round((last - first) / _STRETCH))).tolist()
    return [Scene(start, end, (start + end) / 2) for start, end in pairwise(edges)]


def clips_for(store: Store, lesson: Lesson, scenes: Iterable[Scene]) -> list[dict[str, object]]:
    matcher = Matcher(store, lesson)

    def clips(scene: Scene) -> list[Clip]:
        parts = matcher.parts(scene.start, scene.end, _REFERENCES_SHOWN, CONTEXT)
        if parts[-1].is_model:  # the models are much alike, and say nothing beside audio alone
            parts = parts[: 2 if parts[0].reading.has_contours else 1]
        if scene.still:
            return [one_frame(store, part, _label(part), part.time_of(scene.at, parts[0])) for part in parts]
        learner, *others = (clip(store, part, _label(part)) for part in parts)
        if (samples := audio_of(store, parts[0])) is not None:
            learner = replace(
                learner,
                spectrogram=spectrogram_jpeg(samples, _SPECTROGRAM_COLUMNS),
                formants=formants(samples, _FORMANT_COLUMNS).round(),
            )
        return [learner, *others]

    return [{"scene": scene, "clips": clips(scene)} for scene in scenes]


def _label(part: Part) -> str:
    return part.stored.speaker.label() if part.stored else model_name(part.reading.name)
