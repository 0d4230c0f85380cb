"""Find the words of a text in a recording's audio, with the phones of each and what the audio says of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Accent
from tongue.core.signals import Progress, Word, silently
from tongue.speech import levels
from tongue.speech.accents import pronunciations
from tongue.speech.acoustics import frames_of
from tongue.speech.attempts import find_attempts, last_attempts, other_sayings, placement_confidence
from tongue.speech.passage import other_printing
from tongue.speech.phones import phones_of
from tongue.speech.phrases import force_phrases
from tongue.speech.scoring import with_evidence
from tongue.speech.spelling import spoken
from tongue.speech.wav2vec2 import STEP, Encoder

_LEAST_SPEECH = 4
"""In frames."""
_WELL_MATCHED = 0.8
"""A word that matches less may reach further than the search found."""


class NoSpeech(BadFile):
    """An audio track with nothing said in it, or nothing that can be made out."""


class WrongText(BadFile):
    """Audio in which some other text is read."""


def check_english(words: Sequence[Word]) -> None:
    for word in words:
        if not spoken(word.text):
            raise TongueError(
                f"“{word.text[:40]}” is not in English letters, and only English can be found in the sound: "
                "for another language, put a TextGrid beside the recording."
            )


def align(
    samples: np.ndarray,
    words: Sequence[Word],
    path: Path,
    progress: Progress = silently,
    *,
    accent: Accent = "any",
    encoder: Encoder | None = None,
) -> tuple[Word, ...]:
    """`words` at the learner's last attempt at each, with their phones and the audio's evidence on those.

    `samples` are at 16 kHz; `path` is named if they hold no speech or some other text. `encoder` is one from
    `acoustics.new_encoder` that has been given the start of these samples.
    """
    check_english(words)
    frames = None if levels.is_steady(samples) else frames_of(samples, progress, encoder)
    if frames is None or frames.is_speech.sum() < _LEAST_SPEECH:
        raise NoSpeech(path, "has no speech in its sound")
    choices = [
        pronunciations(word.text, accent) + (pronunciations(other, accent) if other else ())
        for word, other in zip(words, other_printing(words), strict=True)
    ]
    sentences = [word.sentence for word in words]
    attempts = find_attempts(frames, choices, sentences)
    if not attempts and levels.too_noisy(samples):
        raise NoSpeech(path, "is too noisy for its words to be found")
    if not attempts:
        opening = " ".join(word.text for word in words[:6]) + ("…" if len(words) > 6 else "")
        raise WrongText(path, f"is a recording of some other text: the words “{opening}” were not heard in it")

    strangeness = levels.strangeness(samples, np.array([(attempt.start, attempt.end) for attempt in attempts]))
    kept = {attempts[index].word: index for index in last_attempts(attempts, strangeness)}
    spans = {number: (attempts[index].start, attempts[index].end) for number, index in kept.items()}
    loose = {number for number, index in kept.items() if attempts[index].matches.mean() < _WELL_MATCHED}
    taken = [(attempt.start, attempt.end) for attempt in other_sayings(attempts, kept)]
    phrases = force_phrases(frames.probabilities, spans, choices, sentences, taken, loose)
    placed = list(words)
    for phrase in phrases:
        for number, segments in phrase.items():
            times = [(segment.start * STEP, segment.added_end * STEP) for segment in segments]
            phones = phones_of(words[number].text, [segment.slot.symbol for segment in segments], times)
            confidence = placement_confidence(kept[number], attempts, strangeness)
            placed[number] = replace(
                words[number], start=times[0][0], end=times[-1][1], phones=phones, confidence=confidence
            )
    return tuple(placed) if levels.too_noisy(samples) else with_evidence(placed, frames, phrases)
