"""The offset between audio and picture: the lag at which the tongue moves as the model says that these words do."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import correlate

from tongue.articulation.gestures import Gestures, gestures_of
from tongue.articulation.model import NativeModel, Natives, Weighing, shipped_model
from tongue.articulation.observation import MEMORY, STEP, pose_onto
from tongue.articulation.tracing import Tracing, kinds_of, tracing_of
from tongue.core.reading import Reading

REACH = 2.0
"""Seconds searched each way."""

IN_STEP = 0.025
"""Seconds: an offset this small is within the error of phone times, and is given as none."""

NEARLY_IN_STEP = 0.045
"""Seconds: judging puts an offset this small right by itself."""

_SUBSTEPS = 3
_MARGIN = 0.1
"""Seconds searched beyond `REACH`, so that a peak at its very end is whole."""

_STRAYING = 0.5
"""A learner's errors, or phone times that are guesses, may each leave only this share of a native's correlation."""

_AS_GOOD = 0.9
"""A repeated word fits at many lags. The smallest lag that fits this nearly as well as the best is taken."""


@dataclass(frozen=True, eq=False)
class Agreement:
    """Between the tongue and the model's, with the pictures moved later by each lag."""

    lags: np.ndarray
    fit: np.ndarray
    """(lags,): the correlation, in its standard errors."""
    samples: int
    """How many moments of speech there are to compare. A repeated word counts once, and a roughly timed one less."""

    def fits_anywhere(self, weighing: Weighing) -> bool:
        return bool(self.fit.max() > max(weighing.least_fit, self._too_weak(weighing)))

    def fits(self, weighing: Weighing) -> bool:
        """Among many lags one fits by chance more easily, so less is asked of the pictures as they are."""
        near = self.fit[abs(self.lags) <= NEARLY_IN_STEP].max()
        return self.fits_anywhere(weighing) or bool(near > max(weighing.least_near_fit, self._too_weak(weighing)))

    def _too_weak(self, weighing: Weighing) -> float:
        """In a long reading, a correlation can be far from chance and yet too slight to be the same words'."""
        return float(_STRAYING * weighing.weak_correlation * self.samples**0.5)

    def fails(self, weighing: Weighing) -> bool:
        """Nothing fits, though there is so much speech that it would be sure to if it belonged with these pictures."""
        return not self.fits(weighing) and weighing.weak_correlation * self.samples**0.5 > weighing.least_fit

    def peak(self) -> float:
        """The best lag, between the lags tried."""
        fit = np.pad(self.fit, 1, constant_values=-np.inf)
        peaks = np.flatnonzero((self.fit >= fit[:-2]) & (self.fit >= fit[2:]))
        good = peaks[self.fit[peaks] >= min(_AS_GOOD * self.fit.max(), self.fit.max())]
        best = good[abs(self.lags[good]).argmin()]
        if best in (0, len(self.lags) - 1):
            return float(self.lags[best])
        before, here, after = self.fit[best - 1 : best + 2]
        vertex = (after - before) / (2 * (2 * here - before - after) + 1e-12)
        return float(self.lags[best] + vertex * STEP / _SUBSTEPS)


def find_offset(reading: Reading, model: NativeModel | None = None) -> float | None:
    """Seconds by which the audio is later than the picture, on top of any offset that the reading has been given.

    0 if it cannot be looked for, as in other languages or in a word or two. None if nothing fits.
    """
    model, gestures, kinds = model or shipped_model(), gestures_of(reading.words), kinds_of(reading)
    if not len(gestures) or not kinds:
        return 0.0
    found = agreement(tracing_of(reading, kinds[0]), gestures, model.natives[kinds[0]], REACH + _MARGIN)
    if not found.fits(model.weighing):
        return None if found.fails(model.weighing) else 0.0
    lag = found.peak() if found.fits_anywhere(model.weighing) else 0.0
    return round(lag, 3) if abs(lag) > IN_STEP else 0.0


def agreement(tracing: Tracing, gestures: Gestures, natives: Natives, reach: float) -> Agreement:
    """Correlate the tongue's changes with the model's, at every lag within `reach` seconds."""
    tick = STEP / _SUBSTEPS
    steps = round(reach / tick)
    lags = np.arange(-steps, steps + 1) * tick
    ticks = np.arange(-steps, round((gestures.end.max() - gestures.start.min()) / tick) + _SUBSTEPS + steps + 1)
    times = gestures.start.min() + ticks * tick
    spoken = times[steps : len(times) - steps]

    model, speaking = _changes(natives.on_axes(natives.movement(gestures, spoken)), gestures.at(spoken) >= 0)
    points, seen = tracing.at(times, STEP)
    if not seen.any() or not speaking.any():
        return Agreement(lags, np.zeros(len(lags)), 0)
    usual = points[seen].mean(axis=0)
    tongue, seen = _changes(natives.on_axes((points - usual) * pose_onto(usual, natives.rest)[0]), seen)

    def summed(filmed: np.ndarray, modelled: np.ndarray) -> np.ndarray:
        """(lags, columns): the sum over time of each pair of columns' product."""
        pairs = zip(*(a.T for a in _same_width(filmed, modelled)), strict=True)
        return np.column_stack([correlate(a, b, "valid", "fft")[::-1] for a, b in pairs])

    count = summed(seen, speaking)[:, 0].clip(1)
    tongue_sum, model_sum = summed(tongue, speaking), summed(seen, model)
    product = summed(tongue, model).sum(axis=1) - (tongue_sum * model_sum).sum(axis=1) / count
    tongue_energy = summed((tongue**2).sum(axis=1), speaking)[:, 0] - (tongue_sum**2).sum(axis=1) / count
    model_energy = summed(seen, (model**2).sum(axis=1))[:, 0] - (model_sum**2).sum(axis=1) / count
    correlation = product / np.sqrt(tongue_energy.clip(1e-3) * model_energy.clip(1e-3))
    samples = min(speaking.sum() * _unrepeated(gestures), seen.sum()) / _SUBSTEPS
    if gestures.evenly_spaced:
        samples *= _STRAYING**2
    return Agreement(lags, correlation.clip(-1, 1) * np.sqrt(count / _SUBSTEPS), round(samples))


def _unrepeated(gestures: Gestures) -> float:
    """The share of the gestures that is left when each word is taken once."""
    words = {tuple(units) for units in np.split(gestures.unit, np.flatnonzero(np.diff(gestures.word)) + 1)}
    return sum(map(len, words)) / len(gestures)


def _changes(values: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What is new in each row since one `STEP` before, and where that is known. Elsewhere it is 0."""
    now, before = slice(_SUBSTEPS, None), slice(None, -_SUBSTEPS)
    both = known[now] & known[before]
    return (values[now] - np.exp(-STEP / MEMORY) * values[before]) * both[:, None], both


def _same_width(one: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
    tables = [a.reshape(len(a), -1).astype(float) for a in (one, other)]
    width = max(table.shape[1] for table in tables)
    return [np.broadcast_to(table, (len(table), width)) for table in tables]
