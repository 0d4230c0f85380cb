"""Everything that is trained on, as the principal components of the encoder's features."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.linalg import eigh

from tongue.core.threads import on_all_cores
from tongue.speech.dictionary import listed
from tongue.speech.encoder import HOP, Encoder
from tongue.training.speech import corpus
from tongue.training.speech.augment import another_voice, degraded
from tongue.training.speech.corpus import Sentence
from tongue.training.speech.japanese import japanese_words
from tongue.training.speech.synthesis import katakana_readings, with_planted_errors

COMPONENTS = 512
_PLANTED = {"ljspeech": 210, "john": 150, "kristin": 150, "cori": 210}
"""Sentences and single words in each of Piper's voices."""
_KATAKANA = 750


@dataclass(frozen=True, eq=False)
class Utterance:
    sentence: Sentence
    features: np.ndarray
    """(frames, components)"""
    clean: bool
    """Whether the audio is as it was recorded."""


@dataclass(frozen=True, eq=False)
class Projection:
    """To principal components of unit variance."""

    mean: np.ndarray
    matrix: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.asarray((features - self.mean) @ self.matrix, np.float16)


@dataclass(frozen=True, eq=False)
class _Take:
    """Sentences that are encoded end to end, as one recording."""

    sentences: Sequence[Sentence]
    clean: bool


def training_sentences(data: Path, share: float, rng: np.random.Generator) -> list[Sentence]:
    """`share` is less than 1 only for a trial."""
    rated = corpus.rated_learners(data, held_out=False)
    real = [
        *corpus.native_readers(data),
        *corpus.by_speaker(corpus.american_natives(data))[corpus.FITTED_NATIVE],
        *corpus.annotated_learners(data),
        *rated,
        *japanese_words(data, rng),
    ]
    sentences = [sentence for sentence in real if rng.random() < share]
    texts = [sentence.words for sentence in rated if all(map(listed, sentence.words))]
    sentences += katakana_readings(texts, round(share * _KATAKANA), rng)
    for voice, count in _PLANTED.items():
        sentences += with_planted_errors(voice, texts, round(share * count), rng)
    return sentences


def _takes(sentences: Sequence[Sentence], rng: np.random.Generator) -> Iterator[_Take]:
    """Half of the takes are clean, and annotated sentences come again, changed. Japanese shares its takes with English,
    so that the language of the surroundings tells nothing of a phone."""
    fillers = [sentence for sentence in sentences if sentence.kind in ("synthetic", "annotated")]
    for own in corpus.by_speaker(sentences).values():
        kind, start = own[0].kind, 0
        while start < len(own):
            size = int(rng.choice([1, 4, 6] if kind == "japanese" else [1, 1, 4]))
            group, start = own[start : start + size], start + size
            if kind in ("japanese", "katakana") and size > 1:
                group.insert(int(rng.integers(len(group) + 1)), fillers[rng.integers(len(fillers))])
                yield _Take(group, clean=False)
            elif kind == "annotated":
                yield from (_Take(group, clean) for clean in (True, False))
            else:
                yield _Take(group, clean=rng.random() < (0.75 if kind == "rated" else 0.5))


def encoded(
    sentences: Sequence[Sentence], rng: np.random.Generator, report: Callable[[str], None]
) -> tuple[list[Utterance], Projection]:
    """In the order of the sentences. The projection is fitted on 300 of the takes, drawn at random."""
    takes = list(_takes(sentences, rng))
    takes = [takes[index] for index in rng.permutation(len(takes))]
    talk = [sentence for sentence in sentences if sentence.kind == "native"]

    seeds = rng.spawn(len(takes))

    def encode(head: Callable[[np.ndarray], np.ndarray], number: int) -> list[Utterance]:
        take, rng = takes[number], seeds[number]
        audio = [sentence.samples() for sentence in take.sentences]
        if not take.clean:
            percent = int(rng.integers(82, 122))
            audio = [another_voice(samples / abs(samples).max(), percent) for samples in audio]
            audio = [samples[: len(samples) // HOP * HOP] for samples in audio]
        samples = np.concatenate(audio)
        if not take.clean:
            samples = degraded(samples, talk[rng.integers(len(talk))].samples(), rng)
        parts = np.split(Encoder(head).encode(samples), np.cumsum([len(own) // HOP for own in audio])[:-1])
        return [Utterance(*pair, take.clean) for pair in zip(take.sentences, parts, strict=True)]

    first = min(300, len(takes))
    utterances = [utterance for own in on_all_cores(partial(encode, np.asarray), range(first)) for utterance in own]
    projection = _principal_components(np.concatenate([utterance.features[::2] for utterance in utterances]))
    utterances = [Utterance(own.sentence, projection(own.features), own.clean) for own in utterances]
    for done, own in enumerate(on_all_cores(partial(encode, projection), range(first, len(takes))), first):
        if done % 500 == 0:
            report(f"Encoding take {done} of {len(takes)}")
        utterances += own
    order = {sentence: index for index, sentence in enumerate(sentences)}
    return sorted(utterances, key=lambda utterance: order[utterance.sentence]), projection


def _principal_components(sample: np.ndarray) -> Projection:
    """Each feature is first scaled to unit variance, since a few are far larger."""
    mean, spread, size = sample.mean(axis=0), sample.std(axis=0), sample.shape[1]
    sample = (sample - mean) / spread
    variances, axes = eigh(sample.T @ sample / len(sample), subset_by_index=(size - COMPONENTS, size - 1))
    return Projection(mean, (axes / np.sqrt(variances) / spread[:, None])[:, ::-1].copy())
