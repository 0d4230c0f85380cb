"""A speaker's tokens of two sounds beside what natives do in the same words, and what can be said of the difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tongue.articulation.fit import modelled_points
from tongue.articulation.gestures import CONTRASTS, UNITS, plain, symbol_of
from tongue.articulation.results import Contrast
from tongue.core.reading import Reading
from tongue.core.signals import Word, nearest
from tongue.explanation.mouth import Posed, Roof, in_drawing, posed
from tongue.explanation.sketches import DIRECTIONS, MM
from tongue.explanation.targets import RHOTIC, as_cued, r_shapes, sound_of_unit
from tongue.feedback.cues import Move
from tongue.speech.phones import ipa, made_by_tongue

PARTS = {"root": [1, 2], "back": [3, 4], "middle": [5, 6], "tip": [9, 10]}
"""The keypoints of each part that a cue names."""

State = Literal["merged", "apart", "unclear"]

_VISIBLE = {sound_of_unit(unit): unit for unit in range(len(UNITS)) if made_by_tongue(symbol_of(unit))}
_PARTNERS = {ipa(one): ipa(other) for pair in reversed(CONTRASTS) for one, other in (pair, pair[::-1])}
_FEWEST_TOKENS = 3
_NATIVES_STRAY = 1.5 * MM
"""A native's own mean may miss the model's by this much, so a correction must be surely larger."""

_HALF_APART = 0.5


@dataclass(frozen=True, eq=False)
class Tokens:
    """One speaker's instances of a sound, each at its middle, as (tokens, 11) points of the drawing."""

    sound: str
    times: np.ndarray
    shapes: np.ndarray
    natives: np.ndarray
    """What the model does at the same moments of the same words."""


@dataclass(frozen=True)
class Correction:
    move: Move
    tokens: int
    mm: float
    """For a mouth of an adult's size."""


@dataclass(frozen=True, eq=False)
class Explanation:
    own: tuple[Tokens, ...]
    """The sound that is explained, and the one that it is set against if the reading has that."""
    targets: dict[str | int, tuple[np.ndarray, ...]]
    """A shape for each of `own`, by each choice of target: "natives", an `RShape`, or the index of a reference."""
    roof: Roof
    correction: Correction | None
    state: State


def state_of(contrast: Contrast) -> State:
    """One token can be a slip of the tracker, and does not show that a pair is merged."""
    if min(contrast.tokens) > 1 and contrast.separation + 2 * contrast.error < _HALF_APART:
        return "merged"
    return "apart" if contrast.separation - 2 * contrast.error > _HALF_APART else "unclear"


def partner_of(sound: str, instead: str | None = None) -> str | None:
    """The sound to set against another: what was said instead if the tongue shows that, else its usual confusion."""
    said = ipa(plain(instead)) if instead else None
    return said if said in _VISIBLE and said != sound.lstrip("-") else _PARTNERS.get(sound.lstrip("-"))


def tokens_of(tongue: Posed, sound: str) -> Tokens | None:
    """None if the reading has no instance in which the tongue was seen."""
    seen, gestures = tongue.speaker.observation, tongue.speaker.observation.gestures
    own = np.flatnonzero(gestures.unit == _VISIBLE.get(sound, -1))
    rows = nearest(seen.times, (gestures.start[own] + gestures.end[own]) / 2)
    rows = np.sort(rows[gestures.at(seen.times[rows]) == own])
    if not len(rows):
        return None
    natives = modelled_points(tongue.speaker, tongue.gain, seen.times[rows])
    return Tokens(sound, seen.times[rows], tongue.drawn(seen.points[rows]), tongue.drawn(natives))


def explain(
    reading: Reading,
    sound: str,
    other: str | None = None,
    *,
    moves: Sequence[Move] = (),
    flagged: Sequence[Word] = (),
    contrasts: Sequence[Contrast] = (),
    references: Sequence[Reading] = (),
    palate: np.ndarray | None = None,
) -> Explanation | None:
    """None if the picture does not show the sound. `moves` are the corrections that its cue allows; they are
    measured in the `flagged` words if there are enough. `contrasts` are the reading's own, and `palate` is as for
    `Posed.roof`."""
    tongue = posed(reading)
    if tongue is None or (first := tokens_of(tongue, sound)) is None:
        return None
    second = tokens_of(tongue, other) if other else None
    own, roof = (first, second) if second else (first,), tongue.roof(reading, palate)

    means = [tokens.natives.mean(axis=0) for tokens in own]
    choices: dict[str | int, list[np.ndarray]] = {"natives": means}
    if tongue.kind == "keypoints" and any(tokens.sound in RHOTIC for tokens in own):
        for name, change in r_shapes().items():
            choices[name] = [m + change if t.sound in RHOTIC else m for m, t in zip(means, own, strict=True)]
    for index, reference in enumerate(references):
        if shapes := _as_said_by(reference, tongue, [tokens.sound for tokens in own]):
            choices[index] = shapes
    targets = {
        name: tuple(as_cued(shape, t.sound, roof, tongue.kind) for shape, t in zip(shapes, own, strict=True))
        for name, shapes in choices.items()
    }
    measured = (one for one in contrasts if second and set(map(ipa, one.phones)) == {sound, other})
    visible = [move for move in moves if tongue.kind == "keypoints" or move[0] != "tip"]
    built_in = [shapes[0] for name, shapes in targets.items() if isinstance(name, str)]
    correction = _correction(_within(first, flagged), built_in, visible)
    return Explanation(own, targets, roof, correction, next(map(state_of, measured), "unclear"))


def _as_said_by(reference: Reading, learner: Posed, sounds: Sequence[str]) -> list[np.ndarray]:
    """A native's mean movement for each sound, from the learner's resting shape; empty unless they have them all."""
    native = posed(reference)
    if native is None or native.kind != learner.kind:
        return []
    found = [tokens_of(native, sound) for sound in sounds]
    own_rest, their_rest = (in_drawing(tongue.speaker.rest, tongue.kind) for tongue in (learner, native))
    return [tokens.shapes.mean(axis=0) - their_rest + own_rest for tokens in found if tokens] if all(found) else []


def _within(tokens: Tokens, words: Sequence[Word]) -> Tokens:
    """Those in the words; or all, if those are too few."""
    inside = np.array([any(word.start <= time < word.end for word in words) for time in tokens.times])
    if inside.sum() < _FEWEST_TOKENS:
        return tokens
    return Tokens(tokens.sound, tokens.times[inside], tokens.shapes[inside], tokens.natives[inside])


def _correction(tokens: Tokens, targets: Sequence[np.ndarray], moves: Sequence[Move]) -> Correction | None:
    """The surest of the moves. It must hold against natives' measured shape, and against each kind of good one."""
    if len(tokens.shapes) < _FEWEST_TOKENS:
        return None
    found = []
    for part, direction in moves:
        needed, *drawn = (
            ((goal - tokens.shapes)[:, PARTS[part]].mean(axis=1) / DIRECTIONS[direction]).real
            for goal in (tokens.natives, *targets)
        )
        least = np.mean([needed, *drawn], axis=1).min() - 2 * needed.std(ddof=1) / np.sqrt(len(needed))
        if least > _NATIVES_STRAY:
            found.append((least, Correction((part, direction), len(needed), float(drawn[0].mean() / MM))))
    return max(found, key=lambda pair: pair[0])[1] if found else None
