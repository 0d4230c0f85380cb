"""The explanations of a stored lesson's sounds, and the palate that they are drawn under."""

from dataclasses import dataclass

import numpy as np

from tongue.articulation.placement import moved_with_tongue
from tongue.articulation.tracing import tracing_of
from tongue.core.reading import Reading
from tongue.explanation.contrast import explain, partner_of
from tongue.explanation.mouth import posed
from tongue.feedback.translation import _
from tongue.store.database import Store
from tongue.store.diagnoses import lesson_diagnoses
from tongue.store.lesson import Lesson
from tongue.store.media import Playback
from tongue.store.palates import palate_of
from tongue.store.recordings import Stored, load_playback, load_reading
from tongue.ui.shared.contrast_picture import contrast_picture, sentence
from tongue.ui.shared.lesson_cues import sound_cue

_MOST_REFERENCES = 3


@dataclass(frozen=True)
class Shown:
    """In the language that was current when it was made."""

    sounds: tuple[str, ...]
    html: str
    sentence: str
    corrects: bool
    """Whether the sentence says what to change."""


def palate_in(store: Store, stored: Stored, reading: Reading, playback: Playback) -> np.ndarray | None:
    """(k, 2) in a recording's picture: the palate that came with it, else its speaker's, moved as their tongue has."""
    if own := playback.overlays.get("palate"):
        fullest = own.points[np.isfinite(own.points).sum(axis=(1, 2)).argmax()]
        return np.asarray(fullest[np.isfinite(fullest).all(axis=1)])
    kept = palate_of(store, stored.speaker.id)
    tongue = posed(reading) if kept else None
    if kept is None or tongue is None or tongue.kind != "keypoints":
        return None
    usual = tracing_of(reading, tongue.kind).in_picture(tongue.speaker.observation.points.mean(axis=0))
    return playback.window.to_picture(moved_with_tongue(kept.points, kept.tongue, playback.window.from_picture(usual)))


class Explainer:
    def __init__(self, store: Store, lesson: Lesson, *, for_teacher: bool = False) -> None:
        """Only a teacher is told who the native speakers are."""
        self.store, self.lesson, self.reading = store, lesson, load_reading(store, lesson.learner)
        self.palate = palate_in(store, lesson.learner, self.reading, load_playback(store, lesson.learner))
        natives = [native for native in lesson.remaining_references if native.has_contours][:_MOST_REFERENCES]
        self.references = [load_reading(store, native) for native in natives]
        self.speaker = lesson.learner.speaker.label() if for_teacher else _("Me")
        self.labels = [
            native.speaker.label() if for_teacher else _("Recording {number}", number=number)
            for number, native in enumerate(natives, 1)
        ]

    def of(self, sound: str, other: str | None = None) -> Shown | None:
        """By default a sound is set against what is mostly said for it. None if the picture does not show it."""
        flagged = self.lesson.instances(sound, "different")
        diagnosis = lesson_diagnoses(self.store, self.lesson).get(sound)
        found = explain(
            self.reading,
            sound,
            other or partner_of(sound, diagnosis.heard if diagnosis else None),
            moves=sound_cue(self.store, self.lesson, sound).moves if flagged else (),
            flagged=[self.lesson.words[position] for position in flagged],
            contrasts=self.lesson.comparison.contrasts,
            references=self.references,
            palate=self.palate,
        )
        if found is None:
            return None
        sounds, html = tuple(tokens.sound for tokens in found.own), contrast_picture(found, self.speaker, self.labels)
        return Shown(sounds, html, sentence(found), found.correction is not None)
