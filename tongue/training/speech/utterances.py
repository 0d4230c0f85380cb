"""Everything that is trained on, in one form: what was said, how well, and its principal components."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.linalg import eigh

from tongue.core.options import Accent
from tongue.speech.accents import Pronunciation, as_given, pronunciations
from tongue.speech.dictionary import listed
from tongue.speech.forced import Segments
from tongue.speech.passage import parse
from tongue.speech.voice import BRITISH_VOICES, Error
from tongue.training.speech import corpus
from tongue.training.speech.corpus import RatedWord, ratings_of
from tongue.training.speech.material import learner_features, native_features
from tongue.training.speech.synthesis import synthetic

COMPONENTS = 512
_SYNTHETIC = {"ljspeech": 200, "john": 160, "kristin": 200, "cori": 180}
"""Utterances in each voice."""


@dataclass(eq=False)
class Utterance:
    speaker: str
    kind: Literal["learner", "native", "synthetic"]
    texts: list[str]
    said: list[tuple[Pronunciation, ...]]
    """For each word, the pronunciations among which is the one that was said."""
    features: np.ndarray
    """(frames, n): wav2vec 2.0's, and after `project` their principal components."""
    rated: Sequence[RatedWord] = ()
    errors: dict[int, Error] | None = None
    """Those planted in synthetic speech, by word."""

    def ratings(self, number: int, segments: Segments) -> np.ndarray:
        """The raters' mean for each phone of a word; NaN where it is unknown. A native's are all 2."""
        if not listed(self.texts[number]):
            return np.full(len(segments), np.nan)
        if not self.rated:
            return np.full(len(segments), 2.0)
        return ratings_of(self.rated[number], [segment.slot.symbol for segment in segments])


def read_by(sentence: corpus.Sentence, features: np.ndarray, accent: Accent = "any") -> Utterance:
    texts = sentence.text.split() if sentence.rated else [word.text for word in parse(sentence.text)]
    said = [pronunciations(text, accent) for text in texts]
    return Utterance(sentence.speaker, "learner" if sentence.rated else "native", texts, said, features, sentence.rated)


def gather(data: Path, cache: Path) -> list[Utterance]:
    """Encoding takes about 30 minutes of one core, the first time."""
    utterances: list[Utterance] = []
    learners = corpus.learners(data, held_out=False)
    for sentences in learners.values():
        utterances += map(read_by, sentences, learner_features(cache, sentences))
    sentences = corpus.american_natives(data)[corpus.FITTED_NATIVE]
    for changed in (False, True):
        encoded = native_features(cache, sentences, changed=changed)
        utterances += [read_by(*pair, "american") for pair in zip(sentences, encoded, strict=True)]
    prompts = [sentence.text for own in learners.values() for sentence in own]
    for voice, count in _SYNTHETIC.items():
        accent: Accent = "british" if voice in BRITISH_VOICES else "american"
        for script, features in zip(*synthetic(cache, voice, prompts, count), strict=True):
            texts = script.text.split()
            said = [(as_given(text, symbols, accent),) for text, symbols in zip(texts, script.said, strict=True)]
            utterances.append(Utterance(voice, "synthetic", texts, list(said), features, errors=script.errors))
    return utterances


@dataclass(frozen=True, eq=False)
class Projection:
    """To principal components of about unit variance."""

    mean: np.ndarray
    matrix: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.asarray((features.astype(np.float32) - self.mean) @ self.matrix)


def principal_components(utterances: Sequence[Utterance]) -> Projection:
    """From every seventh frame. Each feature is first scaled to unit variance, since a few are far larger."""
    sample = np.concatenate([utterance.features[5:-5:7] for utterance in utterances]).astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    sample = (sample - mean) / spread
    size = sample.shape[1]
    variances, axes = eigh(sample.T @ sample / len(sample), subset_by_index=(size - COMPONENTS, size - 1))
    return Projection(mean, (axes / np.sqrt(variances) / spread[:, None])[:, ::-1].copy())
