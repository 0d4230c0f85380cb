"""Verdicts on real tongue splines, in which one vowel of twelve is swapped for another of the same speaker's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.data import P_WORDS, vowel_reading, vowel_tokens
from tongue.core.numerics import auc
from tongue.core.reading import Reading
from tongue.pipeline import compare
from tongue.trajectories.curves import curves_of, word_distances
from tongue.trajectories.results import STREAMS, Method

TUNING = ("it01", "it02", "it03", "it04", "it05", "it09")
REPORTED = ("it11", "it12", "it13", "it14")

Trial = tuple[Reading, list[Reading], np.ndarray]


@dataclass(frozen=True)
class Outcome:
    auc: float
    good_flagged: float
    swaps_flagged: float
    unclear: float
    at_most_one: float
    """The share of readings with at most one good word flagged."""


def trials(
    learners: Sequence[str], *, each: int, references: int = 4, swap: str = "one", repeats: int = 1, words: int = 12
) -> Iterator[Trial]:
    """`swap` is "one", "none", or "all" for every u. References are drawn from all the other speakers, except that
    tuning never sees the reported ones."""
    rng = np.random.default_rng(0)
    pool = TUNING if set(learners) <= set(TUNING) else TUNING + REPORTED

    def reading(speaker: str, labels: list[str], said: list[str]) -> Reading:
        tokens = {word: iter(rng.permutation(len(t)).tolist() * len(said)) for word, t in vowel_tokens(speaker).items()}
        return vowel_reading(speaker, labels, [vowel_tokens(speaker)[word][next(tokens[word])] for word in said])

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
    cases = list(trials(REPORTED, each=15))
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
        "four references": trials(REPORTED, each=60),
        "two references": trials(REPORTED, each=40, references=2),
        "one reference": trials(REPORTED, each=40, references=1),
        "five words, two references": trials(REPORTED, each=40, references=2, words=5),
        "no swap": trials(REPORTED, each=30, swap="none"),
        "no swap, 120 words": trials(REPORTED, each=10, swap="none", repeats=10),
        "every u swapped": trials(REPORTED, each=15, swap="all"),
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
