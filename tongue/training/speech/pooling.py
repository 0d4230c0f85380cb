"""Fit how tokens are pooled into a diagnosis and a mark, on the scores of speakers who were left out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from tongue.feedback import diagnosis
from tongue.feedback.diagnosis import ADDED, Pooling, Token, by_sound, diagnose, phone_tokens
from tongue.training.speech.examples import marks_on
from tongue.training.speech.figures import Row, ScoredWord, share

_READING_WORDS = 120
_NATIVES_WITH_A_HABIT, _FALSE_CHANGES = 0.046, 0.04
"""The shares that the limits allow: of native readers, and of the sounds of two halves of one reading."""
_FAIRLY_NAMED = 0.75
"""The least share of named habits that must have a quarter of their tokens marked."""
_LOWERINGS, _HABIT_LIMITS = (0.0, 0.3, 0.6, 0.9, 1.2), (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
_HABIT_TOKENS, _HABIT_RATE, _WORTH_NAMING = 4, 0.4, 0.25
"""A true habit is a sound that is marked in 40% of four tokens or more. A named one should have a quarter marked."""


class Reading(NamedTuple):
    speaker: str
    tokens: list[Token]
    marked: list[bool]
    """By the annotator, for each token."""

    def marks_by_sound(self) -> dict[str, np.ndarray]:
        sounds = np.array([token.sound for token in self.tokens])
        return {sound: np.array(self.marked)[sounds == sound] for sound in dict.fromkeys(sounds.tolist())}

    def habits(self) -> set[str]:
        marks = self.marks_by_sound()
        return {sound for sound, own in marks.items() if len(own) >= _HABIT_TOKENS and own.mean() >= _HABIT_RATE}


def reading_of(words: Sequence[ScoredWord]) -> Reading:
    tokens, marked = [], []
    for scored in words:
        marks = marks_on([phone.symbol for phone in scored.word.phones], scored.tokens)
        for index in np.flatnonzero(np.isfinite(scored.margins)).tolist():
            own, extra = marks[index]
            for token in phone_tokens(scored.word, index, scored.margins[index]):
                tokens.append(token)
                marked.append(extra is not None if token.sound == ADDED else own is not None and own.wrong > 0.5)
    return Reading(words[0].speaker, tokens, marked)


def readings_of(words: Sequence[ScoredWord], size: int = _READING_WORDS) -> list[Reading]:
    """Each speaker's words in order, cut into readings of about `size` words."""
    speakers = defaultdict(list)
    for word in words:
        speakers[word.speaker].append(word)
    return [
        reading_of([own[index] for index in part])
        for own in speakers.values()
        for part in np.array_split(np.arange(len(own)), max(1, round(len(own) / size)))
    ]


def _halves(readings: Sequence[Reading]) -> Iterator[tuple[list[Token], list[Token]]]:
    """The tokens of each sound in the two halves of each reading, where both have enough to compare."""
    for _, tokens, _ in readings:
        first, second = by_sound(tokens[: len(tokens) // 2]), by_sound(tokens[len(tokens) // 2 :])
        pairs = ((own, second[sound]) for sound, own in first.items())
        yield from (pair for pair in pairs if min(map(len, pair)) >= diagnosis.LEAST_TOKENS)


def fit(
    annotated: Sequence[Reading], natives: Sequence[Reading], rated: Sequence[Reading], totals: Mapping[str, float]
) -> Pooling:
    """`totals` are the raters' mean marks out of 100, by speaker."""
    margins = np.array([token.margin for reading in annotated for token in reading.tokens])
    marked = np.concatenate([reading.marked for reading in annotated])
    signs = np.where(marked, 1, -1)
    slope, intercept = minimize(lambda w: np.logaddexp(0, -signs * (w[0] * margins + w[1])).mean(), [1, 0]).x.tolist()
    rates = np.array(
        [own.mean() for reading in annotated for own in reading.marks_by_sound().values() if len(own) >= _HABIT_TOKENS]
    )
    strength = rates.mean() * (1 - rates.mean()) / rates.var() - 1
    prior = float(strength * rates.mean()), float(strength * (1 - rates.mean()))
    pooling = Pooling(slope, intercept - float(logit(marked.mean())), prior, 0, {}, 0, *_fit_mark(rated, totals))
    pooling = _with_habit_limits(pooling, annotated, natives)
    changes = [max(diagnosis.change_probabilities(*pair, pooling)) for pair in _halves([*annotated, *rated])]
    return replace(pooling, change_above=max(0.5, float(np.quantile(changes, 1 - _FALSE_CHANGES))))


def _with_habit_limits(pooling: Pooling, annotated: Sequence[Reading], natives: Sequence[Reading]) -> Pooling:
    """Lower the evidence and set the limits so that the most true habits are named, and few natives get one.

    A sound's own limit is the second highest probability among the natives. So, left out, a native would pass it if
    they have one of the two highest, and that is over the general limit.
    """
    sounds = sorted({token.sound for reading in (*annotated, *natives) for token in reading.tokens})
    is_true = np.array([np.isin(sounds, list(reading.habits())) for reading in annotated])

    marks = [reading.marks_by_sound() for reading in annotated]
    is_fair = np.array([[sound in own and own[sound].mean() >= _WORTH_NAMING for sound in sounds] for own in marks])

    def probabilities(readings: Sequence[Reading], pooling: Pooling) -> np.ndarray:
        """(readings, sounds)"""
        found = ({d.sound: d.habit_probability for d in diagnose(own.tokens, pooling) if d.habit} for own in readings)
        return np.array([[own.get(sound, 0) for sound in sounds] for own in found])

    options = [(0, replace(pooling, habit_above=1))]
    for lowering in _LOWERINGS:
        lowered = replace(pooling, intercept=pooling.intercept - lowering)
        of_learners, of_natives = probabilities(annotated, lowered), probabilities(natives, lowered)
        second = np.sort(of_natives, axis=0)[-2]
        for general in _HABIT_LIMITS:
            named = of_learners > np.maximum(second, general)
            accused = ((of_natives >= second) & (of_natives > general)).any(axis=1).mean()
            if accused <= _NATIVES_WITH_A_HABIT and is_fair[named].sum() >= _FAIRLY_NAMED * named.sum():
                own = {sound: limit for sound, limit in zip(sounds, second.tolist(), strict=True) if limit > general}
                options.append(
                    (int(named[is_true].sum()), replace(lowered, habit_above=general, habit_above_by_sound=own))
                )
    return max(options, key=lambda option: option[0])[1]


def _fit_mark(rated: Sequence[Reading], totals: Mapping[str, float]) -> tuple[float, float, float]:
    severity = np.array([diagnosis.severities(reading.tokens).mean() for reading in rated])
    marks = np.array([totals[reading.speaker] for reading in rated])
    slope, intercept = np.polyfit(severity, marks, 1)
    return float(slope), float(intercept), float(np.std(marks - slope * severity - intercept))


def _habit_figures(readings: Sequence[Reading], named: Sequence[set[str]]) -> str:
    found = [sound in own for reading, own in zip(readings, named, strict=True) for sound in reading.habits()]
    rates = [
        reading.marks_by_sound()[sound].mean() for reading, own in zip(readings, named, strict=True) for sound in own
    ]
    return f"{_share_of(found)}; {_share_of([rate >= _WORTH_NAMING for rate in rates])}"


def named_habits(reading: Reading, pooling: Pooling) -> set[str]:
    return {own.sound for own in diagnose(reading.tokens, pooling) if own.habit}


def commonest_errors(reading: Reading, everyone: Sequence[Reading]) -> set[str]:
    """The baseline: the sounds that have a quarter or more marked in the other speakers' readings."""
    others = [own for own in everyone if own.speaker != reading.speaker]
    pooled = Reading("", [t for own in others for t in own.tokens], [m for own in others for m in own.marked])
    common = {sound for sound, own in pooled.marks_by_sound().items() if own.mean() >= _WORTH_NAMING}
    return {sound for sound, own in reading.marks_by_sound().items() if sound in common and len(own) >= _HABIT_TOKENS}


def false_changes(readings: Sequence[Reading], pooling: Pooling) -> list[bool]:
    return [diagnosis.change(*pair, pooling) != "unknown" for pair in _halves(readings)]


def cures_found(
    readings: Sequence[Reading], everyone: Sequence[Reading], pooling: Pooling, rng: np.random.Generator
) -> list[bool]:
    """For each true habit, whether it is called better once four in five of its marked tokens are replaced by the
    scores of that sound's unmarked tokens, drawn from everyone's."""
    good = by_sound(
        token for own in everyone for token, marked in zip(own.tokens, own.marked, strict=True) if not marked
    )
    found = []
    for reading in readings:
        for sound in sorted(reading.habits() & set(good)):
            then, marked = by_sound(reading.tokens)[sound], np.flatnonzero(reading.marks_by_sound()[sound])
            now = list(then)
            for index in rng.permutation(marked)[: -(-4 * len(marked) // 5)]:
                now[index] = good[sound][rng.integers(len(good[sound]))]._replace(word=then[index].word)
            found.append(diagnosis.change(then, now, pooling) == "better")
    return found


def cross_validated(
    annotated: Sequence[Reading], natives: Sequence[Reading], rated: Sequence[Reading], totals: Mapping[str, float]
) -> Iterator[Row]:
    """Each annotated speaker is left out of the pooling in turn, with a share of the natives and rated learners."""
    speakers, rng = sorted({reading.speaker for reading in annotated}), np.random.default_rng(0)
    tested, named, native_habits, changes, cures, marks = [], [], [], [], [], []
    for fold, speaker in enumerate(speakers):
        learners = [reading for reading in annotated if reading.speaker == speaker]
        own_natives, own_rated = natives[fold :: len(speakers)], rated[fold :: len(speakers)]
        left_out = {reading.speaker for reading in (*learners, *own_natives, *own_rated)}
        kept = ([own for own in group if own.speaker not in left_out] for group in (annotated, natives, rated))
        pooling = fit(next(kept), next(kept), next(kept), totals)
        tested += learners
        named += [named_habits(reading, pooling) for reading in learners]
        native_habits += [bool(named_habits(reading, pooling)) for reading in own_natives]
        changes += false_changes([*learners, *own_rated], pooling)
        cures += cures_found(learners, annotated, pooling, rng)
        marks += [
            (mark.value, totals[own.speaker]) for own in own_rated if (mark := diagnosis.overall(own.tokens, pooling))
        ]
    baseline = [commonest_errors(reading, tested) for reading in tested]
    results = {
        "true habits named; named ones with a quarter marked": _habit_figures(tested, named),
        "the same, naming the other speakers' commonest errors": _habit_figures(tested, baseline),
        "native readers with any habit": _share_of(native_habits),
        "sounds called better or worse between two halves": _share_of(changes),
        "habits called better once most tokens are good (simulated)": _share_of(cures),
        "r of the mark with the raters' total": f"{correlation(marks):.3f}, for {len(marks)} speakers",
    }
    return ({"diagnosis": name, "figure": figure} for name, figure in results.items())


def _share_of(flags: Sequence[bool]) -> str:
    return f"{share(flags)} of {len(flags)}"


def correlation(pairs: Sequence[tuple[float, float]]) -> float:
    return float(np.corrcoef(np.transpose(pairs))[0, 1]) if len(pairs) > 2 else np.nan
