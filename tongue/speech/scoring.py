"""Judge each phone by its audio: how likely raters are to call it wrong, and what was said instead."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import expit, softmax

from tongue.core.onnx_runtime import session
from tongue.core.options import Accent
from tongue.core.paths import SHIPPED
from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT, PhoneEvidence, Progress, Word, silently
from tongue.speech.accents import Pronunciation, as_given, pronunciations
from tongue.speech.acoustics import COLUMN, SILENCE, Frames, frames_of
from tongue.speech.description import context, describe, in_context
from tongue.speech.dictionary import listed
from tongue.speech.forced import Segment, Segments
from tongue.speech.levels import is_steady, too_noisy
from tongue.speech.likeness import shipped_prototypes
from tongue.speech.phones import CONSONANTS, SYMBOLS, phones_of, place, with_phones
from tongue.speech.phrases import Phrase, force_phrases
from tongue.speech.spelling import spoken
from tongue.speech.wav2vec2 import STEP, Encoder

WEIGHTS = SHIPPED / "models" / "speech-scorer.onnx"
"""From a phrase's descriptions to (phones, 44) logits: wrong, a vowel added, then each of `SAID`."""
SAID = (*SYMBOLS, LEFT_OUT)
ADDED_VOWELS = ("AX", "OW", "UW", "IY")

_WORTH_NAMING = 0.1
"""The probability of being wrong from which a phone's substitute is named."""


def _substitutes(meant: str) -> tuple[str, ...]:
    others = set(VOWELS if meant in VOWELS else CONSONANTS) - {meant, "DX"}
    if meant in ("R", "L"):
        others |= {"DX", "AX", "AA", "OW", "UW"}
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
    """The audio's evidence on words whose times are given. `samples` are at 16 kHz.

    A word's own phones are what is meant, and they keep their times. A word that has none, or only the dictionary's
    evenly spaced, gets those of the native pronunciation that fits best. The words must be English. There is no
    evidence where nothing is said, or in too much noise.
    """
    filled = [word.unscored() for word in with_phones(words)]
    choices = {number: own for number, word in enumerate(filled) if (own := _choices(word, accent))}
    if not choices or is_steady(samples) or too_noisy(samples):
        return tuple(filled)
    frames = frames_of(samples, progress, encoder)
    spans = {number: (max(0, round(words[number].start / STEP)), round(words[number].end / STEP)) for number in choices}
    spans = {number: span for number, span in spans.items() if _holds_speech(frames, *span)}
    phrases = force_phrases(frames.probabilities, spans, choices, [word.sentence for word in words])
    for phrase in phrases:
        for number, segments in phrase.items():
            if not _has_own_phones(filled[number]):
                filled[number] = _with_segments(filled[number], segments)
    return with_evidence(filled, frames, phrases)


def with_evidence(words: Sequence[Word], frames: Frames, phrases: Sequence[Phrase]) -> tuple[Word, ...]:
    """Each word of `phrases` must have a phone for each of its segments. Phones guessed by rule are not judged."""
    judged = list(words)
    described = [describe(frames, list(phrase.values()), shipped_prototypes()) for phrase in phrases]
    recording = context(described) if described else np.zeros(0)
    for phrase, descriptions in zip(phrases, described, strict=True):
        outputs = iter(session(WEIGHTS).run(None, {"phones": in_context(descriptions, recording)})[0])
        for number, segments in phrase.items():
            word, found = words[number], [evidence(next(outputs), segment, frames) for segment in segments]
            if listed(word.text) or not _is_guessed(word):
                phones = tuple(replace(phone, audio=own) for phone, own in zip(word.phones, found, strict=True))
                judged[number] = replace(word, phones=phones)
    return tuple(judged)


def evidence(output: np.ndarray, segment: Segment, frames: Frames) -> PhoneEvidence:
    """From the scorer's row for one phone."""
    log_odds, added_log_odds, said = float(output[0]), output[1], dict(zip(SAID, softmax(output[2:]), strict=True))
    if expit(log_odds) < _WORTH_NAMING:
        return PhoneEvidence(log_odds)
    added = None
    if added_log_odds > 0:
        after = frames.probabilities[segment.end - 1 : segment.added_end + 2].sum(axis=0)
        added = max(ADDED_VOWELS, key=lambda vowel: after[COLUMN[vowel]])
    accepted = segment.slot.accepted
    best = max((other for other in SUBSTITUTES[segment.slot.symbol] if other not in accepted), key=said.__getitem__)
    if log_odds > 0 and not added:  # it is probably wrong, so the question is only what it was
        said |= dict.fromkeys(accepted, 0.1 * max(said.values()))
    fits_better = said[best] > max(said[symbol] for symbol in accepted) and said[best] >= 0.5 * max(said.values())
    return PhoneEvidence(log_odds, best if fits_better else None, added)


def _has_own_phones(word: Word) -> bool:
    return [(p.symbol, p.start) for p in word.phones] != [(p.symbol, p.start) for p in place(word).phones]


def _is_guessed(word: Word) -> bool:
    symbols = tuple(phone.symbol for phone in word.phones)
    return any(symbols == tuple(slot.symbol for slot in slots) for slots in pronunciations(word.text))


def _choices(word: Word, accent: Accent) -> tuple[Pronunciation, ...]:
    symbols = [phone.symbol for phone in word.phones]
    if not word.said or not symbols or not spoken(word.text) or not all(symbol in SUBSTITUTES for symbol in symbols):
        return ()
    return (as_given(word.text, symbols, accent),) if _has_own_phones(word) else pronunciations(word.text, accent)


def _holds_speech(frames: Frames, start: int, end: int) -> bool:
    return start < min(end, len(frames)) and frames.probabilities[start:end, SILENCE].min() < 0.5


def _with_segments(word: Word, segments: Segments) -> Word:
    """The word with these phones, kept within its own times."""
    edges = np.array([*(segment.start for segment in segments), segments[-1].added_end]) * STEP
    if len(edges) > 2 and (edges[1] <= word.start or edges[-2] >= word.end):
        edges = np.interp(edges, edges[[0, -1]], [word.start, word.end])
    spans = list(pairwise([word.start, *edges[1:-1].tolist(), word.end]))
    return replace(word, phones=phones_of(word.text, [segment.slot.symbol for segment in segments], spans))
