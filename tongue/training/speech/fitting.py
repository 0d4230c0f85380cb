"""Fit the scorers, the verifier and their limits, on the outputs of recognisers that never heard the speaker."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from tongue.core.signals import Word
from tongue.feedback.calibration import AudioLimits
from tongue.speech.acoustics import Frames
from tongue.speech.description import describe
from tongue.speech.encoder import STEP
from tongue.speech.phones import phones_of
from tongue.speech.scoring import evidence
from tongue.speech.search import Saying, force
from tongue.training.speech import scorer, verifier
from tongue.training.speech.corpus import Sentence, Token
from tongue.training.speech.dataset import Utterance
from tongue.training.speech.examples import Example, choices_of, examples_of
from tongue.training.speech.figures import ScoredWord
from tongue.training.speech.folds import FOLDS, Fold
from tongue.training.speech.recogniser import Ensemble
from tongue.training.speech.splices import reading_of

FALSE_FLAGS, FALSE_DOUBTS = 0.008, 0.04
"""The shares of natives' words that may be called different, and different or unclear."""
PASSED_FLAGS = 0.046
"""The share of the words that every rater passed that may be called different."""
_LEAST_OFFSET, _MOST_RISE = 1.5, 0.15
"""The second is by how much degree may raise the natives' limit, since plain substitutions must pass that limit too."""
_LESSONS = 4500


def examples_by_fold(folds: Sequence[Fold], rng: np.random.Generator) -> list[list[Example]]:
    return [
        [example for own in fold.left_out for example in examples_of(own.sentence, fold.recogniser.frames(own), rng)]
        for fold in folds
    ]


def scorers_of(examples: Sequence[Sequence[Example]]) -> list[scorer.Scorer]:
    return [
        scorer.train([own for other in range(FOLDS) if other != fold for own in examples[other]], fold)
        for fold in range(FOLDS)
    ]


def verifier_of(folds: Sequence[Fold], share: float, rng: np.random.Generator) -> verifier.Verifier:
    """From half of the English sentences, among which the katakana voice counts as several speakers."""
    readings = defaultdict(list)
    for fold in folds:
        for number, own in enumerate(fold.left_out):
            sentence = own.sentence
            if len(sentence.words) > 1 and (sentence.kind == "katakana" or number % 2):
                speaker = f"{sentence.speaker} {number % 8}" if sentence.kind == "katakana" else sentence.speaker
                readings[sentence.kind, speaker].append(reading_of(sentence, fold.recogniser.frames(own))[:14])
    lessons = verifier.lessons_of(readings, max(30, round(share * _LESSONS)), rng)
    return verifier.train(
        np.concatenate([rows for lesson in lessons if len(rows := verifier.labelled(lesson))]), seed=0
    )


class DescribedWord(NamedTuple):
    sentence: Sentence
    frames: Frames
    saying: Saying
    descriptions: np.ndarray

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.sentence.tokens[self.saying.word] if self.sentence.tokens else ()


def described(utterances: Iterable[Utterance], recognisers: Ensemble) -> list[DescribedWord]:
    """Each sentence is aligned with its own text."""
    heard = ((utterance.sentence, recognisers.frames(utterance)) for utterance in utterances)
    return [
        DescribedWord(sentence, frames, saying, describe(frames, saying.segments))
        for sentence, frames in heard
        for saying in force(frames.meant, choices_of(sentence))
    ]


def _outputs(words: Sequence[DescribedWord], network: nn.Module) -> list[np.ndarray]:
    if not words:
        return []
    with torch.no_grad():
        rows = network(torch.from_numpy(np.concatenate([word.descriptions for word in words]))).numpy()
    return np.split(rows, np.cumsum([len(word.descriptions) for word in words])[:-1])


def scored(words: Sequence[DescribedWord], network: nn.Module) -> list[ScoredWord]:
    def with_evidence(word: DescribedWord, outputs: np.ndarray) -> Word:
        text, segments = word.sentence.words[word.saying.word], word.saying.segments
        phones = phones_of(text, [own.slot.symbol for own in segments], [(a * STEP, b * STEP) for _, a, b in segments])
        found = [evidence(output, segment, word.frames) for output, segment in zip(outputs, segments, strict=True)]
        return Word(text, phones=tuple(replace(phone, audio=own) for phone, own in zip(phones, found, strict=True)))

    pairs = zip(words, _outputs(words, network), strict=True)
    return [ScoredWord(word.sentence.speaker, with_evidence(word, outputs), word.tokens) for word, outputs in pairs]


def fit_degree_offset(
    scorers: Sequence[scorer.Scorer],
    natives: Sequence[Sequence[DescribedWord]],
    rated: Sequence[Sequence[DescribedWord]],
) -> float:
    """The highest offset at which few enough of the words that every rater passed are flagged, and the limit hardly
    rises. All are by fold."""

    def worst_phones(words: Sequence[DescribedWord], network: scorer.Scorer) -> np.ndarray:
        """(words, 2): the log odds by degree, and by what was said."""
        return np.array([(rows[:, 0].max(), rows[:, 1:3].max()) for rows in _outputs(words, network)]).reshape(-1, 2)

    passed = [[word for word in words if not any(token.wrong for token in word.tokens)] for words in rated]
    folds = [
        tuple(worst_phones(words, network) for words in own)
        for network, *own in zip(scorers, natives, passed, strict=True)
    ]

    def limits(offset: float) -> np.ndarray:
        return np.array([np.quantile((native + (offset, 0)).max(axis=1), 1 - FALSE_FLAGS) for native, _ in folds])

    def is_allowed(offset: float) -> bool:
        scores = [(passed + (offset, 0)).max(axis=1) for _, passed in folds]
        flagged = np.concatenate([own > limit for own, limit in zip(scores, limits(offset), strict=True)]).mean()
        return bool(flagged <= PASSED_FLAGS and (limits(offset) - limits(0)).mean() <= _MOST_RISE)

    offsets = np.arange(_LEAST_OFFSET, 4, 0.05).round(2).tolist()
    return float(max(filter(is_allowed, offsets), default=_LEAST_OFFSET))


def limit_for(natives: Sequence[ScoredWord], share: float) -> float:
    """The log odds that this share of natives' words pass."""
    return round(float(np.quantile([word.margin + word.limit for word in natives], 1 - share)), 3)


def fit_limits(natives: Sequence[ScoredWord]) -> AudioLimits:
    """A word that more likely lies elsewhere is not judged."""
    return AudioLimits(limit_for(natives, FALSE_DOUBTS), limit_for(natives, FALSE_FLAGS), least_confidence=0.5)
