"""What a school's own native speakers add to the model: their accent's targets, and their way with the same words."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from tongue.articulation.evidence import is_an_example
from tongue.articulation.fit import Fit, Speaker, by_unit, fit, seconds_seen, speaker_of
from tongue.articulation.gestures import UNITS, Gestures
from tongue.articulation.model import NativeModel
from tongue.articulation.observation import STEP
from tongue.articulation.rivals import log_ratios
from tongue.articulation.tracing import Kind, kinds_of
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import nearest
from tongue.speech.passage import said_by_both
from tongue.speech.phones import counterparts

_WORTH = 0.4
"""What a school's recording counts for beside one that the model learned from: nobody has checked its phone times."""

_MOST_SECONDS = 30.0
"""One native counts for no more speech than this, so that their own habits do not become the model's."""


@dataclass(frozen=True, eq=False)
class Native:
    """A native's reading, against the built-in targets."""

    speaker: Speaker
    fitted: Fit
    ratios: np.ndarray
    """(phones, units), from `log_ratios`."""
    precision: np.ndarray
    """(2 * units, 2 * units): how firmly this reading shows each target."""
    pull: np.ndarray
    """(2 * units, dimensions): which way it would move them."""


@dataclass(frozen=True, eq=False)
class Example:
    """A reference, laid on the learner's gestures."""

    residual: np.ndarray
    """(n, dimensions) at the learner's moments; 0 where the reference lacks the phone."""
    ratios: np.ndarray
    """(phones, units): the reference's own, in the same phone; NaN where it lacks it."""


@per_reading
def _known(_reading: Reading) -> WeakKeyDictionary[NativeModel, dict[Kind, Native | None]]:
    return WeakKeyDictionary()


def native_of(reading: Reading, kind: Kind, model: NativeModel) -> Native | None:
    """None if the reading cannot teach anything: it is traced in another way, not English, or not in step."""
    known = _known(reading).setdefault(model, {})
    if kind not in known:
        usable = kind in kinds_of(reading) and reading.offset is not None
        speaker = speaker_of(reading, kind, model) if usable else None
        known[kind] = _native(speaker, model) if speaker and not speaker.in_step.fails(model.weighing) else None
    return known[kind]


def _native(speaker: Speaker, model: NativeModel) -> Native:
    fitted = fit(speaker, speaker.natives.on_axes(speaker.natives.targets))
    active = by_unit(speaker.observation) * fitted.vigour
    weighted = speaker.observation.weighted(active).T * min(1, _MOST_SECONDS / seconds_seen(speaker))
    weighted *= _WORTH / max(fitted.noise, 1)
    ratios = log_ratios(speaker, fitted, model.weighing)
    return Native(speaker, fitted, ratios, weighted @ active, weighted @ fitted.residual)


def sharpened(kind: Kind, model: NativeModel, readings: Sequence[Reading]) -> np.ndarray:
    """(units, 2, dimensions): the targets, as if these natives had been among those that the model learned from."""
    built_in = model.natives[kind]
    natives = [native for reading in dict.fromkeys(readings) if (native := native_of(reading, kind, model))]
    targets = built_in.on_axes(built_in.targets)
    if not natives:
        return targets
    precision, pull = built_in.precision + sum(n.precision for n in natives), sum(n.pull for n in natives)
    return np.asarray(targets + np.linalg.solve(precision, pull).reshape(len(UNITS), 2, -1))


def example_of(learner: Reading, speaker: Speaker, reference: Reading, native: Native, targets: np.ndarray) -> Example:
    mine, theirs = speaker.observation, native.speaker.observation
    twin = _twins(learner, mine.gestures, reference, theirs.gestures)
    own = mine.gestures.at(mine.times)
    other = twin[own]
    progress = (mine.times - mine.gestures.start[own]) / (mine.gestures.end - mine.gestures.start)[own]
    moments = theirs.gestures.start[other] + progress * (theirs.gestures.end - theirs.gestures.start)[other]
    shown = (other >= 0) & (abs(theirs.times[nearest(theirs.times, moments)] - moments) <= STEP)

    strayed = fit(native.speaker, targets).residual
    strayed = strayed - theirs.slow_part(strayed, theirs.times)
    residual = np.column_stack([np.interp(moments, theirs.times, column) for column in strayed.T]) * shown[:, None]
    has_twin = np.bincount(own, shown, len(twin)) > np.bincount(own, minlength=len(twin)) / 2
    same_unit = has_twin & (theirs.gestures.unit[twin] == mine.gestures.unit)
    return Example(residual, np.where(same_unit[:, None], native.ratios[twin], np.nan))


def _twins(learner: Reading, mine: Gestures, reference: Reading, theirs: Gestures) -> np.ndarray:
    """For each of the learner's gestures, the reference's in the same place of the same word, or -1."""
    their_index = {place: i for i, place in enumerate(zip(theirs.word.tolist(), theirs.phone.tolist(), strict=True))}
    twins: dict[tuple[int, int], int] = {}
    for i, j in said_by_both(learner.words, reference.words):
        if is_an_example(reference, j):
            symbols = ([phone.symbol for phone in word.phones] for word in (learner.words[i], reference.words[j]))
            twins |= {(i, own): their_index.get((j, other), -1) for own, other in counterparts(*symbols).items()}
    return np.array([twins.get(place, -1) for place in zip(mine.word.tolist(), mine.phone.tolist(), strict=True)])
