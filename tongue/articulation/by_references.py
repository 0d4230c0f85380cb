"""Evidence from references alone, for words whose phones the model does not know.

A word must lie beyond how much the natives vary among themselves, and must match no reference at all.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from tongue.articulation.departure import departure
from tongue.articulation.evidence import LEAST_ALIGNED, Evidence, weigh
from tongue.articulation.natives import variation
from tongue.articulation.patterns import NEAREST_SHARE, Unit, patterns, units_of
from tongue.articulation.results import Departure, TongueEvidence, WordEvidence
from tongue.core.notes import Note
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.core.signals import PhoneEvidence

FALSE_RATE = 0.05
"""The share of good words that may be flagged in a short list."""

FALSE_PER_READING = 0.6
"""And how many may be flagged in a list of twelve; fewer in longer texts."""

_ODDS_PER_LOG_DISTANCE = 8.0
_JUST, _CLEAR = 0.05, 2.0
"""Log odds from the limit: of a word that is borderline, and at the least of one that is fine."""

_NEARLY = 0.85
_NATIVES_DIFFER = 0.5
"""A log distance: natives further than this from each other give no one way to say the word."""


def by_references(learner: Reading, references: Sequence[Reading], different_above: float) -> TongueEvidence:
    """Log odds rise with a word's distance from the references, and pass `different_above` at its limit."""
    words = learner.words
    evidence, natives = weigh(learner, references), variation(learner, references)
    count = np.isfinite(evidence.words).sum(axis=0)
    usual, nearest = mean(evidence.words), np.fmin.reduce(evidence.words)
    limit = _spreads_allowed(max(1, int((count > 0).sum()))) * natives.spread_against(count)
    alone = (usual > limit) & (nearest > NEAREST_SHARE * limit)
    units = units_of(words, evidence)
    pooled = patterns([unit for unit in units if words[unit.word].confidence >= LEAST_ALIGNED], evidence, natives)
    by_word: dict[int, list[Unit]] = defaultdict(list)
    for unit in units:
        by_word[unit.word].append(unit)

    def blamed(index: int) -> Unit:
        own = by_word[index]
        return max([unit for unit in own if unit in pooled] or own, key=lambda unit: _blame(unit, evidence))

    def word_evidence(index: int) -> WordEvidence:
        if not count[index]:
            return WordEvidence(None, unseen="faint" if np.isfinite(evidence.rough[:, index]).any() else "no_reference")
        differs = alone[index] or any(unit in pooled for unit in by_word[index])
        if differs and natives.nearest[index] > max(nearest[index], _NATIVES_DIFFER):
            return WordEvidence(different_above - _JUST, unseen="natives_differ")
        margin = _ODDS_PER_LOG_DISTANCE * float(usual[index] - limit[index])
        if differs:
            margin = max(margin, _JUST)
        elif usual[index] > _NEARLY * limit[index] and nearest[index] > _NEARLY * NEAREST_SHARE * limit[index]:
            margin = -_JUST
        else:  # clear of the limit, or like one of the references; still in order of distance
            margin = -_CLEAR - float(np.logaddexp(0, -margin))
        log_odds, worst = different_above + margin, blamed(index)
        cleared = min(log_odds, different_above) - _ODDS_PER_LOG_DISTANCE
        phones = {u.phone: PhoneEvidence(log_odds if u is worst or u in pooled else cleared) for u in by_word[index]}
        return WordEvidence(log_odds, tuple(phones.get(phone) for phone in words[index].phones))

    def measure(index: int, phone: int | None) -> Departure | None:
        if not by_word[index]:
            return None
        asked = [unit for unit in by_word[index] if phone is not None and unit.phone == words[index].phones[phone]]
        unit = asked[0] if asked else blamed(index)
        return departure(np.union1d(unit.samples, unit.matched), evidence, references)

    notes: tuple[Note, ...] = ()
    if natives.level is None:
        notes = (Note("shipped_variation"),)
    elif np.median(evidence.levels) > 2 * natives.level:
        notes = (Note("differs_throughout"),)
    return TongueEvidence(tuple(map(word_evidence, range(len(words)))), measure, notes=notes)


def _spreads_allowed(judged: int) -> float:
    """How many of natives' spreads a word may lie from them, when this many words are judged."""
    return NormalDist().inv_cdf(1 - min(FALSE_RATE, FALSE_PER_READING / judged * (12 / judged) ** 1.5))


def _blame(unit: Unit, evidence: Evidence) -> float:
    """Mostly the unsmoothed distance, which tells a short phone from its neighbours."""
    return float(2 * mean(evidence.instants[:, unit.matched].mean(axis=1)) + mean(unit.scores)) / 3
