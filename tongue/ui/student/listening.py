"""A student beside a native speaker; or, if there is none, beside the built-in tongue with a synthetic voice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.core.signals import Contours, Word
from tongue.feedback.translation import _
from tongue.io.audio import AUDIO_RATE
from tongue.live.examples import Example, model_of
from tongue.live.voices import spoken
from tongue.store.database import Store
from tongue.ui.shared.matching import MARGIN, Part
from tongue.ui.shared.parts import audio_figure
from tongue.ui.student.markup import name


def label(part: Part) -> str:
    if part.stored is None and not part.reading.has_contours:
        return _("Computer voice")
    if part.stored is None:
        return _("Computer tongue") if part.audio is None else _("Computer tongue and voice")
    return name(part.stored.speaker, _("Me") if part.is_learner else _("Native speaker"))


def models(store: Store, words: Sequence[str]) -> str:
    """HTML that plays a model of each word that has one."""
    found = {word: model for word in words if (model := model_of(store, word))}
    figures = (audio_figure(model.audio, f"{speaker_of(model)}: {word}") for word, model in found.items())
    return f'<div class="clips">{"".join(figures)}</div>'


def speaker_of(example: Example) -> str:
    return _("Computer voice") if example.is_synthetic else _("Native speaker")


def beside(parts: Sequence[Part], words: Sequence[Word]) -> list[Part]:
    """The learner's part and the others, voiced. Beside audio alone a model is only a voice, or is left out."""
    heard = [voiced(part, words) for part in parts]
    if parts[0].reading.has_contours:
        return heard
    kept = (part for part in heard if not part.is_model or part.audio is not None)
    return [replace(p, reading=replace(p.reading, contours=Contours.empty())) if p.is_model else p for p in kept]


def voiced(part: Part, words: Sequence[Word]) -> Part:
    """A model's part with a synthetic voice saying `words`, if one says them well. Any other part as it is."""
    speech = spoken(" ".join(word.text for word in words)) if part.is_model and words else None
    return in_step(part, words, *speech) if speech else part


def in_step(part: Part, words: Sequence[Word], samples: np.ndarray, said: Sequence[Word]) -> Part:
    """Move the model's tongue from the clock of the learner's `words` to the voice's, which keeps its own pace."""
    learners, voices = _meeting_points(words, said)

    def on_voices_clock(times: np.ndarray) -> np.ndarray:
        beyond = times - times.clip(learners[0], learners[-1])
        return np.asarray(np.interp(times, learners, voices) + beyond)

    moments = on_voices_clock(part.moments)
    moments[[0, -1]] = min(moments[0], voices[0] - MARGIN), max(moments[-1], voices[-1] + MARGIN)
    indices = np.arange(round(moments[0] * AUDIO_RATE), round(moments[-1] * AUDIO_RATE))
    audio = np.interp(indices, np.arange(len(samples)), samples, left=0, right=0)
    contours = replace(part.reading.contours, times=on_voices_clock(part.reading.contours.times))
    return replace(part, reading=replace(part.reading, contours=contours), moments=moments, audio=audio)


def _meeting_points(words: Sequence[Word], said: Sequence[Word]) -> tuple[np.ndarray, np.ndarray]:
    """Matching times: of each phone's start where the two agree on the phones, else of the words' ends."""
    if len(words) != len(said):
        return np.array([words[0].start, words[-1].end]), np.array([said[0].start, said[-1].end])
    points = []
    for mine, theirs in zip(words, said, strict=True):
        phones = zip(mine.phones[1:], theirs.phones[1:], strict=True) if len(mine.phones) == len(theirs.phones) else ()
        points += [(mine.start, theirs.start), *((a.start, b.start) for a, b in phones), (mine.end, theirs.end)]
    learners, voices = np.maximum.accumulate(points).T
    return learners, voices
