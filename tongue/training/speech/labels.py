"""The recogniser's targets. No phone is timed by hand: the training data is aligned from a flat start."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT
from tongue.speech.accents import Pronunciation, Slot, pronunciations
from tongue.speech.acoustics import ADDED, CLASSES, COLUMN, JAPANESE, SILENCE
from tongue.speech.dictionary import listed
from tongue.speech.search import Costs, Saying, Segment, force
from tongue.training.speech.corpus import FITTED_NATIVE, Sentence, Token
from tongue.training.speech.dataset import Utterance

SAID, MEANT = range(2)
"""The recogniser's two outputs."""
UNKNOWN = -1
_LINEAR_COMPONENTS = 192
_ALSO_SAID = {"AH": ("AX",), "AX": ("AH",), "T": ("DX",), "D": ("DX",), "IH": ("AX",)}
"""What a transcription does not tell apart."""
_STRICT = Costs(filler=2.0, interruption=6.0, hesitation=np.inf, confusion=np.inf, added_vowel=np.inf)
"""A transcription needs no allowance for errors."""
_MISREAD = 0.6
"""A word whose phones are this wrong on average is no guide to the phones that were meant."""


@dataclass(frozen=True, eq=False)
class Targets:
    labels: np.ndarray
    """(frames, 2): the class said and the class meant, or `UNKNOWN`."""
    accepted: np.ndarray
    """(frames, classes): what else would do as the class said."""


def is_transcribed(sentence: Sentence) -> bool:
    return sentence.kind not in ("native", "rated")


def _spoken_tokens(sentence: Sentence) -> list[list[Token]]:
    words = [[token for token in word if token.said != LEFT_OUT] for word in sentence.tokens]
    return [word for word in words if word]


def _as_said(token: Token) -> Slot:
    name = token.said or ("AX" if token.meant == ADDED else token.meant)
    return Slot(name, (name, JAPANESE[name]) if name in JAPANESE else (name, *_ALSO_SAID.get(name, ())))


def _choices(sentence: Sentence) -> list[tuple[Pronunciation, ...]]:
    if is_transcribed(sentence):
        return [(tuple(map(_as_said, word)),) for word in _spoken_tokens(sentence)]
    return [pronunciations(word, "american" if sentence.speaker == FITTED_NATIVE else "any") for word in sentence.words]


def aligned(utterance: Utterance, probabilities: np.ndarray) -> Targets:
    """`probabilities` are (frames, classes), of what was said, or for a rated learner of what was meant."""
    targets = _targets(utterance, force(probabilities, _choices(utterance.sentence), _STRICT))
    if utterance.clean:  # speech between the words is then a false start, and not a second voice
        targets.labels[(targets.labels[:, SAID] == SILENCE) & (probabilities[:, SILENCE] < 0.1)] = UNKNOWN
    return targets


def _targets(utterance: Utterance, sayings: Sequence[Saying]) -> Targets:
    """A rated learner's phones teach only what was meant, since raters do not say what was said."""
    sentence = utterance.sentence
    labels = np.full((len(utterance.features), 2), SILENCE if sayings else UNKNOWN, np.int8)
    accepted = np.zeros((len(labels), len(CLASSES)), bool)
    tokens = _spoken_tokens(sentence)
    for saying in sayings:
        labels[saying.start : saying.end] = UNKNOWN
        if not is_transcribed(sentence) and not listed(sentence.words[saying.word]):
            continue
        if sentence.kind == "rated" and np.mean([token.wrong for token in tokens[saying.word]]) > _MISREAD:
            continue
        for index, (slot, start, end) in enumerate(saying.segments):
            said: str | None = slot.symbol
            meant = slot.symbol
            if is_transcribed(sentence):
                meant, said, _ = tokens[saying.word][index]
            elif slot.optional and end - start == 1:
                continue
            elif sentence.kind == "rated":
                said = None
            elif "DX" in slot.accepted and index + 1 < len(saying.segments):
                said = "DX"
            labels[start:end] = COLUMN[said] if said else UNKNOWN, COLUMN[meant]
            accepted[start:end, [COLUMN[name] for name in slot.accepted]] = True
    accepted[labels[:, SAID] == SILENCE, SILENCE] = True
    return Targets(labels, accepted)


def flat_start(utterances: Sequence[Utterance]) -> list[Targets]:
    """Spread one native's phones evenly, then refit a linear classifier and realign by turns, widening to everyone."""
    chosen = [utterance for utterance in utterances if utterance.sentence.speaker == FITTED_NATIVE]
    targets = [_targets(utterance, _evenly(utterance)) for utterance in chosen]
    for following in [chosen] * 6 + [utterances[::12]] * 2 + [utterances]:
        weights, bias = _discriminant(chosen, targets)
        chosen = list(following)
        logits = (utterance.features[:, :_LINEAR_COMPONENTS] @ weights + bias for utterance in chosen)
        targets = [aligned(utterance, softmax(own / 2, axis=1)) for utterance, own in zip(chosen, logits, strict=True)]
    return targets


def _evenly(utterance: Utterance) -> list[Saying]:
    words = [choices[0] for choices in _choices(utterance.sentence)]
    lengths = np.cumsum([0] + [1.3 if slot.symbol in VOWELS else 1 for slots in words for slot in slots])
    edges = (9 + lengths / lengths[-1] * (len(utterance.features) - 18)).astype(int).tolist()
    spans = pairwise(edges)
    return [
        Saying(word, tuple(Segment(slot, *next(spans)) for slot in slots), np.zeros(len(slots)))
        for word, slots in enumerate(words)
    ]


def _discriminant(utterances: Sequence[Utterance], targets: Sequence[Targets]) -> tuple[np.ndarray, np.ndarray]:
    """Gaussians with one covariance, as weights and biases. A class that has no frames is never chosen."""
    labels = np.concatenate([own.labels[:, SAID] for own in targets])
    rows = np.concatenate([utterance.features[:, :_LINEAR_COMPONENTS] for utterance in utterances])
    rows, labels = rows[labels != UNKNOWN].astype(np.float32), labels[labels != UNKNOWN]
    counts = np.bincount(labels, minlength=len(CLASSES))
    means = np.array([rows[labels == label].sum(axis=0) / (count + 1) for label, count in enumerate(counts)])
    within = rows - means[labels].astype(np.float32)
    weights = np.linalg.solve(within.T @ within / len(rows) + 0.05 * np.eye(_LINEAR_COMPONENTS), means.T)
    bias = np.where(counts > 0, -0.5 * (means.T * weights).sum(axis=0), -1e3)
    return weights.astype(np.float32), bias.astype(np.float32)
