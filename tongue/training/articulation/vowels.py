"""Fit the comparison with references, on Italian vowels of which one is swapped for another of the same speaker's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from tongue.articulation.by_references import predictors
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.feedback.calibration import Limits
from tongue.io.contours import read_contours
from tongue.training.logistic import logistic_regression

FITTED = ("it01", "it02", "it03", "it04", "it05", "it09")
HELD_OUT = ("it11", "it12", "it13", "it14")
P_WORDS = tuple(f"p{vowel}{consonant}{vowel}" for vowel in "aou" for consonant in "tcdg")

FLAGGED, UNCLEAR = 0.025, 0.045
"""The share of a short list's good words that may be flagged, and be flagged or unclear."""

Token = tuple[np.ndarray, np.ndarray]
"""The times, from 0, and the contours of one vowel."""

Trial = tuple[Reading, list[Reading], np.ndarray]
"""A learner, their references, and which of the words were swapped."""


@cache
def tokens_in(folder: Path, speaker: str) -> dict[str, list[Token]]:
    """Every token of each p-word that has two frames or more."""
    recording = read_contours(folder / f"{speaker}-vowel-series.tsv")
    assert recording.contours is not None
    times, points = recording.contours.times, recording.contours.points
    traced = np.isfinite(points[..., 0]).sum(axis=1) >= 3
    tokens = defaultdict(list)
    for word in recording.words:
        inside = traced & (times >= word.start) & (times <= word.end)
        if inside.sum() >= 2 and word.text.split()[1] in P_WORDS:
            tokens[word.text.split()[1]].append((times[inside] - times[inside][0], points[inside]))
    return dict(tokens)


def vowel_reading(name: str, labels: Sequence[str], tokens: Sequence[Token]) -> Reading:
    """Tokens in a row, as words with these labels."""
    words, times, clock = [], [], 0.0
    for label, (moments, _) in zip(labels, tokens, strict=True):
        step = float(np.median(np.diff(moments)))
        times.append(clock + step / 2 + moments)
        words.append(Word(label, clock, clock + moments[-1] + step))
        clock = words[-1].end + 0.2
    points = np.concatenate([shapes for _, shapes in tokens])
    sure = np.isfinite(points[..., 0]).astype(float)
    return Reading(
        name, Contours(np.arange(len(points)), np.concatenate(times), points, sure), tuple(words), "textgrid"
    )


def trials(
    folder: Path,
    learners: Sequence[str],
    *,
    each: int,
    references: int = 4,
    swap: str = "one",
    repeats: int = 1,
    words: int = 12,
) -> Iterator[Trial]:
    """`swap` is "one", "none", or "all" for every u. References are drawn from all the other speakers, except that
    fitting never sees those held out."""
    rng = np.random.default_rng(0)
    pool = FITTED if set(learners) <= set(FITTED) else FITTED + HELD_OUT

    def reading(speaker: str, labels: list[str], said: list[str]) -> Reading:
        tokens = {
            word: iter(rng.permutation(len(t)).tolist() * len(said)) for word, t in tokens_in(folder, speaker).items()
        }
        return vowel_reading(speaker, labels, [tokens_in(folder, speaker)[word][next(tokens[word])] for word in said])

    for learner in learners:
        for _ in range(each):
            labels = [P_WORDS[i] for i in sorted(rng.permutation(12)[:words])] * repeats
            chosen: list[int] = {
                "one": [int(rng.integers(len(labels)))],
                "all": [i for i, w in enumerate(labels) if "u" in w],
                "none": [],
            }[swap]
            other = str(rng.choice(["a", "o"]))
            said = [w.replace(w[1], other if w[1] == "u" else "u") if i in chosen else w for i, w in enumerate(labels)]
            natives = rng.permutation([speaker for speaker in pool if speaker != learner])[:references]
            yield (
                reading(learner, labels, said),
                [reading(s, labels, labels) for s in natives],
                np.isin(range(len(labels)), chosen),
            )


def fit_weights(folder: Path, limits: Limits) -> list[float]:
    """The weights of `predictors`. The log odds are then moved and stretched to suit the tongue's two limits."""

    def rows(*cases: Iterator[Trial]) -> tuple[np.ndarray, np.ndarray]:
        found = [(predictors(learner, natives), swapped) for learner, natives, swapped in chain(*cases)]
        inputs, wrong = (np.concatenate(column) for column in zip(*found, strict=True))
        compared = np.isfinite(inputs).all(axis=1)
        return inputs[compared], wrong[compared]

    short, wrong = rows(
        trials(folder, FITTED, each=30),
        trials(folder, FITTED, each=20, references=2),
        trials(folder, FITTED, each=20, references=1),
        trials(folder, FITTED, each=20, references=2, words=5),
    )
    long, wrong_in_long = rows(trials(folder, FITTED, each=6, references=2, repeats=4))
    weights = logistic_regression(np.vstack([short, long]), np.append(wrong, wrong_in_long))
    unclear, different = np.quantile(short[~wrong] @ weights, [1 - UNCLEAR, 1 - FLAGGED])
    stretch = (limits.different_above - limits.unclear_above) / (different - unclear)
    weights *= stretch
    weights[-1] += limits.different_above - stretch * different
    return list(weights.round(3).tolist())
