"""Find the words of a text in a recording's audio, with the phones of each and what the audio says of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Accent
from tongue.core.signals import Progress, Word, silently
from tongue.speech import levels, verification
from tongue.speech.accents import WEAK_WORDS, pronunciations
from tongue.speech.acoustics import Frames, frames_of
from tongue.speech.encoder import STEP, Encoder
from tongue.speech.passage import other_printing
from tongue.speech.phones import phones_of
from tongue.speech.scoring import with_evidence
from tongue.speech.search import Saying, search

_LEAST_SPEECH = 4
"""In frames."""


class NoSpeech(BadFile):
    """An audio track with nothing said in it, or nothing that can be made out."""


class WrongText(BadFile):
    """Audio in which some other text is read."""


def check_english(words: Sequence[Word]) -> None:
    """Refuse a text of which most words cannot be read out."""
    unreadable = [word.text for word in words if not pronunciations(word.text)]
    if 2 * len(unreadable) > len(words):
        raise TongueError(
            f"“{unreadable[0][:40]}” is not in English letters, and only English can be found in the sound: "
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
    found, too_noisy = place_words(frames, levels.voice(samples), words, accent), levels.too_noisy(samples)
    if not found and too_noisy:
        raise NoSpeech(path, "is too noisy for its words to be found")
    if not found:
        opening = " ".join(word.text for word in words[:6]) + ("…" if len(words) > 6 else "")
        raise WrongText(path, f"is a recording of some other text: the words “{opening}” were not heard in it")

    placed = [word if pronunciations(word.text) else replace(word, confidence=0) for word in words]
    for number, (saying, confidence) in found.items():
        times = [(segment.start * STEP, segment.end * STEP) for segment in saying.segments]
        phones = phones_of(words[number].text, [segment.slot.symbol for segment in saying.segments], times)
        word = replace(words[number], start=times[0][0], end=times[-1][1], phones=phones, confidence=confidence)
        placed[number] = word if too_noisy else with_evidence(word, frames, saying.segments)
    return tuple(placed)


def find_sayings(
    frames: Frames, voice: np.ndarray, words: Sequence[Word], accent: Accent = "any"
) -> tuple[list[Saying], np.ndarray]:
    """Every saying on the search's path, and the verifier's descriptions of them. `voice` is from `levels.voice`."""
    choices = {
        number: own + (pronunciations(other, accent) if other else ())
        for number, (word, other) in enumerate(zip(words, other_printing(words), strict=True))
        if (own := pronunciations(word.text, accent))
    }
    numbers = list(choices)
    sizes = np.array([len(own[0]) for own in choices.values()])
    sentences = np.array([words[number].sentence for number in numbers])
    is_list = WEAK_WORDS.isdisjoint(word.text.lower() for word in words)
    breaks = is_list or np.diff(sentences, prepend=-1, append=-1) != 0
    sayings = search(frames.meant, list(choices.values()), breaks=breaks)
    if not sayings:
        return [], np.zeros((0, 0))
    descriptions = verification.describe(sayings, sizes, sentences, frames.is_speech, voice)
    return [replace(saying, word=numbers[saying.word]) for saying in sayings], descriptions


def place_words(
    frames: Frames, voice: np.ndarray, words: Sequence[Word], accent: Accent = "any"
) -> dict[int, tuple[Saying, float]]:
    """By word, the saying that counts and the confidence in it. None, unless some word is likelier than not."""
    sayings, descriptions = find_sayings(frames, voice, words, accent)
    if not sayings or (confidence := verification.probabilities(descriptions)).max() < 0.5:
        return {}
    is_speech = frames.is_speech
    # A word with less than a frame of speech for every two phones has only been fitted into a pause.
    confidence *= [2 * is_speech[saying.start : saying.end].sum() >= len(saying.segments) for saying in sayings]
    kept = verification.last_sayings(np.array([saying.word for saying in sayings]), confidence)
    return {sayings[index].word: (sayings[index], round(float(confidence[index]), 3)) for index in kept}
