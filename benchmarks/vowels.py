"""Verdicts on real tongue splines, in which one vowel of twelve is swapped for another of the same speaker's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.data import DATA
from tongue.core.numerics import auc
from tongue.pipeline import compare
from tongue.training.articulation import vowels
from tongue.training.articulation.vowels import HELD_OUT, Trial
from tongue.trajectories.curves import curves_of, word_distances
from tongue.trajectories.results import STREAMS, Method

trials = partial(vowels.trials, DATA / "vowels")


@dataclass(frozen=True)
class Outcome:
    auc: float
    good_flagged: float
    swaps_flagged: float
    unclear: float
    at_most_one: float
    """The share of readings with at most one good word flagged."""


def measure(cases: Iterator[Trial]) -> Outcome:
    results = [(compare(learner, natives).words, truth) for learner, natives, truth in cases]
    wrong = np.array([truth for _, truth in results])
    scores = np.array([[word.score or 0 for word in words] for words, _ in results])
    verdicts = np.array([[word.verdict for word in words] for words, _ in results])
    flagged = verdicts == "different"
    ranked, caught = (auc(scores[wrong], scores[~wrong]), flagged[wrong].mean()) if wrong.any() else (np.nan, np.nan)
    few = ((flagged & ~wrong).sum(axis=1) <= 1).mean()
    return Outcome(ranked, flagged[~wrong].mean(), caught, (verdicts == "unclear").mean(), few)


def by_stream() -> Iterator[dict[str, object]]:
    """How well each stream's distance alone ranks the swapped word."""
    cases = list(trials(HELD_OUT, each=15))
    wrong = np.array([truth for _, _, truth in cases])
    row: dict[str, object] = {}
    for stream in STREAMS:
        curves = (curves_of(learner, natives, Method("contour", stream)) for learner, natives, _ in cases)
        distances = np.array(
            [word_distances(case[0].words, own) for case, own in zip(cases, curves, strict=True)], float
        )
        row[stream] = auc(np.nan_to_num(distances[wrong]), np.nan_to_num(distances[~wrong]))
    yield row


def by_condition() -> Iterator[dict[str, object]]:
    conditions = {
        "four references": trials(HELD_OUT, each=60),
        "two references": trials(HELD_OUT, each=40, references=2),
        "one reference": trials(HELD_OUT, each=40, references=1),
        "five words, two references": trials(HELD_OUT, each=40, references=2, words=5),
        "no swap": trials(HELD_OUT, each=30, swap="none"),
        "no swap, 120 words": trials(HELD_OUT, each=10, swap="none", repeats=10),
        "every u swapped": trials(HELD_OUT, each=15, swap="all"),
    }
    for name, cases in conditions.items():
        outcome = measure(cases)
        yield (
            {"condition": name}
            | _shown(outcome)
            | {"readings with at most one good word flagged": f"{outcome.at_most_one:.0%}"}
        )


def _shown(outcome: Outcome) -> dict[str, object]:
    return {
        "AUC": f"{outcome.auc:.3f}".replace("nan", ""),
        "good words flagged": f"{outcome.good_flagged:.1%}",
        "swaps flagged": f"{outcome.swaps_flagged:.1%}".replace("nan%", ""),
        "unclear": f"{outcome.unclear:.1%}",
    }
