"""The stretches of a lesson that the teacher's player asks for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.ui.shared.acoustics import spectrogram_jpeg
from tongue.ui.shared.clips import Clip, audio_of, clip, one_frame
from tongue.ui.shared.matching import Matcher, Part
from tongue.ui.shared.wording import model_name

CONTEXT = 0.3
"""Seconds before and after a scene that the timeline shows, and over which a boundary can be dragged."""

_REFERENCES_SHOWN = 2
_SPECTROGRAM_COLUMNS = 600


@dataclass(frozen=True)
class Scene:
    """Times are the learner's."""

    start: float
    end: float
    at: float
    """The moment to show first."""
    still: bool = False
    """Whether only that moment's frames are wanted."""


def clips_for(store: Store, lesson: Lesson, scenes: Iterable[Scene]) -> list[dict[str, object]]:
    matcher = Matcher(store, lesson)

    def clips(scene: Scene) -> list[Clip]:
        parts = matcher.parts(scene.start, scene.end, _REFERENCES_SHOWN, CONTEXT)
        if scene.still:
            return [one_frame(store, part, _label(part), part.time_of(scene.at, parts[0])) for part in parts]
        learner, *others = (clip(store, part, _label(part)) for part in parts)
        if (samples := audio_of(store, parts[0])) is not None:
            learner = replace(learner, spectrogram=spectrogram_jpeg(samples, _SPECTROGRAM_COLUMNS))
        return [learner, *others]

    return [{"scene": scene, "clips": clips(scene)} for scene in scenes]


def _label(part: Part) -> str:
    return part.stored.speaker.label() if part.stored else model_name(part.reading.name)
