"""A try as the Practise page shows it: its verdict and cue in words, and a clip to play beside an earlier one."""

from dataclasses import replace

import numpy as np

from tongue.articulation.departure import departure_between
from tongue.articulation.tracing import LEAST_CONFIDENCE
from tongue.feedback.cues import cue_for
from tongue.feedback.translation import N_, _, current_language
from tongue.store.attempts import Try, kept_attempts, load_try
from tongue.store.cues import class_cues
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import load_reading
from tongue.ui.shared.acoustics import waveform
from tongue.ui.shared.clips import Clip, clip
from tongue.ui.shared.lesson_cues import worst_phone
from tongue.ui.shared.matching import Part

_HEADLINES = {
    "ok": N_("Good! That sounded right."),
    "different": N_("Not yet. Try again."),
    "unclear": N_("Tongue is not sure about that one. Try again."),
}
_MARGIN = 0.15
"""Seconds around a lesson's word."""
_WAV_HEADER, _WAVEFORM_COLUMNS = 44, 128


def shown_try(store: Store, made: Try, sound: str, target: np.ndarray | None) -> dict[str, object]:
    return {
        "word": made.word.text,
        "verdict": made.verdict,
        "headline": _(_HEADLINES[made.verdict]),
        "cue": _cue(store, made, sound, target) if made.verdict == "different" else "",
        "clip": clip_of(made, "", target),
    }


def _cue(store: Store, made: Try, sound: str, target: np.ndarray | None) -> str:
    """What was heard, and what to change."""
    cue = cue_for(sound, made.instead, made.added, edits=class_cues(store, current_language()))
    measured = ""
    if made.filmed and target is not None:
        contours, row = made.filmed.contours, made.filmed.row
        departure = departure_between(contours.points[row], target, contours.confidence[row], contours.times[row])
        measured = cue.measured(departure)
    return " ".join(filter(None, (cue.heard, cue.tip or cue.how, measured)))


def clip_of(made: Try, label: str, target: np.ndarray | None = None) -> Clip:
    """Its moments are its ends and those of the practised phone, so that any two clips can be locked together."""
    phone, none = made.word.phones[made.phone], np.zeros(0)
    samples = np.frombuffer(made.audio, "<i2", offset=_WAV_HEADER) / 32767
    heard = Clip(
        label,
        model=False,
        moments=np.array([0, phone.start, phone.end, made.duration]),
        times=none,
        frames=none,
        points=none,
        confident=none,
        target=none,
        imported=none,
        palate=none,
        pictures=[],
        audio=made.audio,
        waveform=waveform(samples, _WAVEFORM_COLUMNS).round(2),
    )
    if made.filmed is None:
        return heard
    contours, window = made.filmed.contours, made.filmed.window
    return replace(
        heard,
        times=contours.times,
        frames=contours.frames,
        points=window.from_picture(contours.points).round(1),
        confident=contours.confidence.mean(axis=1) >= LEAST_CONFIDENCE,
        target=none if target is None else np.array([window.from_picture(target).round(1)] * len(contours.times)),
        pictures=list(made.filmed.pictures),
    )


def clip_before(store: Store, speaker: int, sound: str, word: str, lesson: Lesson | None) -> Clip | None:
    """The word as it was flagged in the lesson; else the student's first try at it."""
    if lesson and (flagged := _flagged_clip(store, lesson, sound, word)):
        return flagged
    first = next((attempt for attempt in kept_attempts(store, speaker, sound) if attempt.word == word), None)
    return clip_of(load_try(store, first), _("Your first try")) if first else None


def _flagged_clip(store: Store, lesson: Lesson, sound: str, word: str) -> Clip | None:
    for position in lesson.instances(sound, "different"):
        said, judged = lesson.words[position], worst_phone(lesson, position, sound)
        if judged and said.text.lower() == word:
            moments = np.array([said.start - _MARGIN, judged.phone.start, judged.phone.end, said.end + _MARGIN])
            part = Part(load_reading(store, lesson.learner), lesson.learner, moments, is_learner=True)
            return clip(store, part, _("In your lesson"))
    return None
