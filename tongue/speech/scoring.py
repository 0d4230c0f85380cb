"""Judge each phone by its audio: how likely it is to be wrong, and what was said instead."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import expit

from tongue.core.onnx_runtime import session
from tongue.core.options import Accent
from tongue.core.paths import SHIPPED
from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT, PhoneEvidence, Progress, Word, silently
from tongue.speech.accents import Pronunciation, as_given, pronunciations
from tongue.speech.acoustics import COLUMN, JAPANESE, Frames, frames_of
from tongue.speech.description import REACH, describe
from tongue.speech.dictionary import listed
from tongue.speech.encoder import STEP, Encoder
from tongue.speech.levels import is_steady, too_noisy
from tongue.speech.phones import CONSONANTS, SYMBOLS, phones_of, place, with_phones
from tongue.speech.search import Segment, force_word

WEIGHTS = SHIPPED / "models" / "speech-scorer.onnx"
"""From descriptions to logits: raters would call the phone wrong, it was replaced or left out, a vowel was added,
and then each of `SAID`."""
SAID = (*SYMBOLS, LEFT_OUT)

_ADDED_VOWELS = {"AX": ("AX", "AH", "a"), "OW": ("OW", "AO", "o"), "UW": ("UW", "UH", "u"), "IY": ("IY", "IH", "i")}
"""Those that can be named as added, and the classes that count as each."""
_WORTH_NAMING = 0.1
"""The probability of being wrong from which a phone's substitute is named."""


def _substitutes(meant: str) -> tuple[str, ...]:
    others = set(VOWELS if meant in VOWELS else CONSONANTS) - {meant, "DX"}
    if meant in ("R", "L"):
        others |= {JAPANESE["r"], "AX", "AA", "OW", "UW"}
    return (*sorted(others), LEFT_OUT)


SUBSTITUTES = {meant: _substitutes(meant) for meant in SYMBOLS if meant != "DX"}
"""What can be named as said instead: a vowel for a vowel, a consonant for a consonant, a tap or a vowel for r or l."""


def score(
    samples: np.ndarray,
    words: Sequence[Word],
    progress: Progress = silently,
    *,
    accent: Accent = "any",
    encoder: Encoder | None = None,
) -> tuple[Word, ...]:
    """The audio's evidence on English words whose times are given. `samples` are at 16 kHz.

    There is none where nothing is said, or in too much noise.
    """
    filled = [word.unscored() for word in with_phones(words)]
    if not any(_choices(word, accent) for word in filled) or is_steady(samples) or too_noisy(samples):
        return tuple(filled)
    frames = frames_of(samples, progress, encoder)
    return tuple(score_word(word, frames, accent) for word in filled)


def score_word(word: Word, frames: Frames, accent: Accent = "any") -> Word:
    """A word's own phones are what is meant, and they keep their times. A word that has only the dictionary's, evenly
    spaced, gets those of the native pronunciation that fits best."""
    choices, (start, end) = _choices(word, accent), frame_span(word)
    if not choices or not frames.is_speech[start:end].any():
        return word
    if not (segments := force_word(frames.meant, choices, start, end)):
        return word
    return with_evidence(word if _has_own_phones(word) else _with_segments(word, segments), frames, segments)


def frame_span(word: Word) -> tuple[int, int]:
    """The word's first frame, and the one after its last."""
    return max(0, round(word.start / STEP)), max(0, round(word.end / STEP))


def with_evidence(word: Word, frames: Frames, segments: Sequence[Segment]) -> Word:
    """`word` must have a phone for each segment. Phones that are guessed from the spelling are not judged."""
    if not listed(word.text) and _is_guessed(word):
        return word
    [outputs] = session(WEIGHTS).run(None, {"phones": describe(frames, segments)})
    found = (evidence(output, segment, frames) for output, segment in zip(outputs, segments, strict=True))
    return replace(word, phones=tuple(replace(phone, audio=own) for phone, own in zip(word.phones, found, strict=True)))


def evidence(output: np.ndarray, segment: Segment, frames: Frames) -> PhoneEvidence:
    """From the scorer's row for one phone. Of a wrong phone and an added vowel, only what is likely is named."""
    (degree, replaced, inserted), said = output[:3].tolist(), dict(zip(SAID, output[3:], strict=True))
    least = max(_WORTH_NAMING, expit(max(replaced, inserted)) / 2)
    instead = added = None
    if expit(replaced) >= least:
        others = [other for other in SUBSTITUTES[segment.slot.symbol] if other not in segment.slot.accepted]
        best = max(others, key=said.__getitem__)
        if said[best] >= max(said.values()) - np.log(3):
            instead = best
    if expit(inserted) >= least:
        after = frames.said[segment.start : segment.end + REACH // 2].sum(axis=0)
        added = max(_ADDED_VOWELS, key=lambda vowel: sum(after[COLUMN[name]] for name in _ADDED_VOWELS[vowel]))
    return PhoneEvidence(max(degree, replaced, inserted), instead, added, replaced, inserted)


def _has_own_phones(word: Word) -> bool:
    return [(p.symbol, p.start) for p in word.phones] != [(p.symbol, p.start) for p in place(word).phones]


def _is_guessed(word: Word) -> bool:
    symbols = tuple(phone.symbol for phone in word.phones)
    return any(symbols == tuple(slot.symbol for slot in slots) for slots in pronunciations(word.text))


def _choices(word: Word, accent: Accent) -> tuple[Pronunciation, ...]:
    symbols, usual = [phone.symbol for phone in word.phones], pronunciations(word.text, accent)
    if not word.said or not symbols or not usual or not all(symbol in SUBSTITUTES for symbol in symbols):
        return ()
    return (as_given(word.text, symbols, accent),) if _has_own_phones(word) else usual


def _with_segments(word: Word, segments: Sequence[Segment]) -> Word:
    """The word with these phones, kept within its own times."""
    edges = np.array([*(segment.start for segment in segments), segments[-1].end]) * STEP
    if len(edges) > 2 and (edges[1] <= word.start or edges[-2] >= word.end):
        edges = np.interp(edges, edges[[0, -1]], [word.start, word.end])
    spans = list(pairwise([word.start, *edges[1:-1].tolist(), word.end]))
    return replace(word, phones=phones_of(word.text, [segment.slot.symbol for segment in segments], spans))
