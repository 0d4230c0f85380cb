"""Decide which words differ. A word must lie beyond native variation, and must match no reference at all."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from tongue.articulation.departure import departure
from tongue.articulation.evidence import LEAST_ALIGNED, Evidence
from tongue.articulation.natives import Variation
from tongue.articulation.patterns import NEAREST_SHARE, Unit, patterns, units_of
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.core.signals import Phone, Word
from tongue.feedback.results import Advice, Judgement, PhoneJudgement, Reason, Verdict
from tongue.speech.passage import pair
from tongue.speech.phones import ipa

FALSE_RATE = 0.05
"""The share of good words that may be flagged in a short list."""

FALSE_PER_READING = 0.6
"""And how many may be flagged in a list of twelve; fewer in longer texts."""


def judge(
    learner: Reading, references: Sequence[Reading], evidence: Evidence, natives: Variation
) -> tuple[Judgement, ...]:
    words = learner.words
    count = np.isfinite(evidence.words).sum(axis=0)
    usual, nearest = mean(evidence.words), np.fmin.reduce(evidence.words)
    judged = max(1, int((count > 0).sum()))
    rate = min(FALSE_RATE, FALSE_PER_READING / judged * (12 / judged) ** 1.5)
    limit = NormalDist().inv_cdf(1 - rate) * natives.spread_against(count)
    units = units_of(words, evidence)
    pooled = patterns([unit for unit in units if words[unit.word].confidence >= LEAST_ALIGNED], evidence, natives)
    by_word = defaultdict(list)
    for unit in units:
        by_word[unit.word].append(unit)
    durations = _native_durations(learner, references)
    scores = np.exp(np.where(count > 0, usual, mean(evidence.rough)))

    def verdict(index: int, in_pattern: bool) -> tuple[Verdict, Reason | None]:
        if not words[index].said:
            return "missing", "not_heard"
        if np.isnan(scores[index]):
            return "unclear", "no_reference"
        if not count[index]:
            return "unclear", "faint"
        if words[index].confidence < LEAST_ALIGNED:
            return "unclear", "weakly_aligned"
        alone = usual[index] > limit[index] and nearest[index] > NEAREST_SHARE * limit[index]
        if (alone or in_pattern) and natives.nearest[index] > max(nearest[index], 0.5):
            return "unclear", "natives_differ"
        if alone or in_pattern:
            return "different", None
        if min(usual[index] / 0.85, nearest[index] / 0.55) > limit[index]:
            return "unclear", "borderline"
        return "ok", None

    def blame(unit: Unit) -> float:
        sharp = mean(evidence.instants[:, unit.matched].mean(axis=1))
        return float(2 * sharp + mean(unit.scores)) / 3

    def judgement(index: int, word: Word) -> Judgement:
        own = by_word[index]
        pattern = [unit for unit in own if unit in pooled]
        said, reason = verdict(index, bool(pattern))
        blamed, advice = [], None
        if said == "different":
            worst = max(pattern or own, key=blame)
            blamed = [worst, *pattern]
            seen, phone = departure(np.union1d(worst.samples, worst.matched), evidence, references), worst.phone
            sound, letters = (ipa(phone.symbol), word.text[slice(*phone.letters)]) if phone else ("", "")
            advice = Advice(word.text, sound, letters, seen.time, departure=seen)
        verdicts: dict[Phone | None, Verdict] = {u.phone: "different" if u in blamed else "ok" for u in own}
        phones = tuple(PhoneJudgement(phone, verdicts.get(phone, "unclear")) for phone in word.phones)
        score, duration = (
            None if np.isnan(value) else round(float(value), 4) for value in (scores[index], durations[index])
        )
        return Judgement(word, said, score, reason, "seen", duration, phones, advice)

    return tuple(judgement(index, word) for index, word in enumerate(words))


def _native_durations(learner: Reading, references: Sequence[Reading]) -> np.ndarray:
    durations = np.full((len(references), len(learner.words)), np.nan)
    for row, reference in zip(durations, references, strict=True):
        for i, j in pair(learner.words, reference.words).items():
            row[i] = reference.words[j].duration or np.nan
    return mean(durations)
