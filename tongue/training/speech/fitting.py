"""The steps of training, in order. Each network learns from outputs on speakers that the one before it never heard."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from tongue.core.numerics import auc
from tongue.feedback.calibration import AudioLimits
from tongue.speech.acoustics import Frames
from tongue.speech.description import CLASSES, context, in_context
from tongue.speech.forced import force
from tongue.speech.likeness import mean_components, with_neighbours
from tongue.training.speech import classifier, scorer
from tongue.training.speech.corpus import FITTED_NATIVE, RatedWord
from tongue.training.speech.examples import Example, example, invented, planted
from tongue.training.speech.utterances import Utterance

SCORERS = 4
FALSE_FLAGS, FALSE_DOUBTS = 0.018, 0.05
"""The shares of learners' good words that may be called different, and different or unclear."""

_CLAIMS = {"learner": (1, 0.2), "native": (3, 0.25), "synthetic": (0, 0.0)}
"""For each kind of utterance: how many copies get false claims, and for what share of their words."""


def _half(utterance: Utterance) -> int:
    if utterance.rated:
        return zlib.crc32(utterance.speaker.encode()) % 2
    return int(utterance.speaker in (FITTED_NATIVE, "john"))


def unheard_probabilities(
    utterances: Sequence[Utterance], alignments: Sequence[classifier.Alignment], epochs: float
) -> list[np.ndarray]:
    """Each utterance's class probabilities, from a classifier trained on the other half of the speakers."""
    classifiers = []
    for half in range(2):
        others = [index for index, utterance in enumerate(utterances) if _half(utterance) != half]
        classifiers.append(classifier.train([utterances[i] for i in others], [alignments[i] for i in others], epochs))
    return [classifiers[_half(utterance)].probabilities(utterance.features) for utterance in utterances]


def realigned(utterances: Sequence[Utterance], probabilities: Sequence[np.ndarray]) -> list[classifier.Alignment]:
    return [force(own, utterance.said) for utterance, own in zip(utterances, probabilities, strict=True)]


def as_frames(utterance: Utterance, probabilities: np.ndarray) -> Frames:
    return Frames(probabilities, utterance.features[:, : scorer.KEPT_COMPONENTS].astype(np.float32))


def fit_prototypes(
    utterances: Sequence[Utterance], heard: Sequence[Frames], alignments: Sequence[classifier.Alignment]
) -> np.ndarray:
    """By ridge regression, from the phones that were said well."""
    classes, components = [], []
    for utterance, frames, alignment in zip(utterances, heard, alignments, strict=True):
        if segments := [segment for word in alignment for segment in word]:
            ratings = np.concatenate([utterance.ratings(number, word) for number, word in enumerate(alignment)])
            classes.append(with_neighbours(segments).T[ratings > classifier.WELL_RATED])
            components.append(mean_components(frames, segments)[ratings > classifier.WELL_RATED])
    indicators = np.eye(CLASSES, dtype=np.float32)[np.concatenate(classes)].reshape(-1, 3 * CLASSES)
    gram = indicators.T @ indicators + 3 * np.eye(3 * CLASSES, dtype=np.float32)
    return np.linalg.solve(gram, indicators.T @ np.concatenate(components)).reshape(3, CLASSES, -1)


def examples_of(
    utterances: Sequence[Utterance],
    heard: Sequence[Frames],
    alignments: Sequence[classifier.Alignment],
    prototypes: np.ndarray,
) -> list[Example]:
    rng, examples = np.random.default_rng(0), []
    for utterance, frames, alignment in zip(utterances, heard, alignments, strict=True):
        copies, share = _CLAIMS[utterance.kind]
        false_claims = [claims for _ in range(copies) if (claims := invented(utterance, alignment, share, rng))]
        examples += [example(utterance, frames, claims, prototypes) for claims in (planted(utterance), *false_claims)]
    return [found for found in examples if found]


def fit_scorers(
    examples: Sequence[Example], epochs: int, report: Callable[[str], None]
) -> tuple[list[scorer.Scorer], list[tuple[Example, np.ndarray]]]:
    """Scorers that each leave out a quarter of the learners, and the log odds of those whom each left out."""
    learners = sorted({own.utterance.speaker for own in examples if own.utterance.rated})
    scorers, unheard = [], []
    for fold in range(SCORERS):
        report(f"Training scorer {fold + 1} of {SCORERS}")
        left_out = learners[fold::SCORERS]
        scorers.append(scorer.train([own for own in examples if own.utterance.speaker not in left_out], epochs, fold))
        unheard += [pair for speaker in left_out for pair in as_one_reading(scorers[-1], examples, speaker)]
    return scorers, unheard


def as_one_reading(
    network: scorer.Scorer, examples: Sequence[Example], speaker: str
) -> list[tuple[Example, np.ndarray]]:
    """The log odds of each of a learner's sentences, when all of them are one recording."""
    sentences = [own for own in examples if own.utterance.speaker == speaker and not own.claimed]
    recording = context([own.descriptions for own in sentences])
    return [(own, network.logits(in_context(own.descriptions, recording))[:, 0]) for own in sentences]


def fit_limits(unheard: Sequence[tuple[Example, np.ndarray]]) -> AudioLimits:
    """A word's log odds are the greatest of its phones'. One that more likely lies elsewhere is not judged."""
    good = [log_odds for word, log_odds in _by_word(unheard) if word.good]
    unclear, different = np.quantile(good, [1 - FALSE_DOUBTS, 1 - FALSE_FLAGS]).astype(float).round(3).tolist()
    return AudioLimits(unclear_above=unclear, different_above=different, least_confidence=0.5)


def agreement(unheard: Sequence[tuple[Example, np.ndarray]]) -> str:
    """With the raters, as in docs/audio.md."""
    scores, truth = np.hstack([(expit(log_odds), own.wrong) for own, log_odds in unheard])
    r = np.corrcoef(scores[np.isfinite(truth)], truth[np.isfinite(truth)])[0, 1]
    words = _by_word(unheard)
    good = np.array([log_odds for word, log_odds in words if word.good])
    wrong = np.array([log_odds for word, log_odds in words if word.wrong])
    caught = (wrong > np.quantile(good, 0.98)).mean()
    return f"phone r {r:.3f}, word AUC {auc(wrong, good):.3f}, {caught:.1%} of wrong words at 2% of good ones"


def _by_word(unheard: Sequence[tuple[Example, np.ndarray]]) -> list[tuple[RatedWord, float]]:
    return [
        (word, log_odds[own.words == number].max())
        for own, log_odds in unheard
        for number, word in enumerate(own.utterance.rated)
    ]
