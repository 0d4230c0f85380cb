"""Find the speech among a file's tracks and channels, which may also hold sync pulses, hum or nothing."""

from collections.abc import Sequence

import numpy as np

_WINDOW = 0.04
"""Seconds."""
_BAND_EDGES = (200, 500, 900, 1500, 2400, 3900)
"""Hz."""
_SMOOTHED, _APART = 2, 3
"""Windows that are averaged, and windows between the spectra that are compared: about a phone's length."""
_LOUD_DB, _FLOOR_DB, _STEADY_DB = 25, 18, 2
_AS_GOOD = 0.25
"""A track or channel with this share of the best one's speech counts as speech too."""


def is_silent(samples: np.ndarray) -> bool:
    return not samples.size or bool(np.ptp(samples) <= 2e-4)


def speechiness(samples: np.ndarray, rate: int) -> float:
    """How much the spectrum changes its shape between loud moments a phone apart, in dB seconds.

    Speech does so all the time. Pulses, beeps, hum and hiss keep one shape, however loud they are.
    """
    size = round(_WINDOW * rate)
    windows = samples[: len(samples) // size * size].reshape(-1, size)
    if len(windows) < _SMOOTHED + _APART:
        return 0.0
    edges = np.round(np.array([0, *_BAND_EDGES]) * _WINDOW).astype(int).clip(max=size // 2)
    taper = np.hanning(size).astype(np.float32)
    blocks = np.array_split(windows, len(windows) // 1000 + 1)
    power = np.vstack([np.add.reduceat(abs(np.fft.rfft(block * taper)) ** 2, edges, axis=1) for block in blocks])
    share = np.sqrt(power[:, 1:-1].sum() / (power.sum() + 1e-12))  # small where hum drowns a trace of the speech
    bands = np.lib.stride_tricks.sliding_window_view(power[:, 1:-1], _SMOOTHED, axis=0).mean(axis=2) + 1e-12
    level = 10 * np.log10(bands.sum(axis=1))
    shape = np.maximum(10 * np.log10(bands) - level[:, None], -_FLOOR_DB)
    loud = level > np.percentile(level, 98) - _LOUD_DB
    change = (shape[_APART:] - shape[:-_APART]).std(axis=1)[loud[_APART:] & loud[:-_APART]]
    return float(share * np.maximum(change - _STEADY_DB, 0).sum() * _WINDOW)


def find_speech(tracks: Sequence[np.ndarray], rate: int) -> tuple[int, np.ndarray] | None:
    """Which of some tracks, each (samples, channels), holds the speech, and that speech; None if all are silent.

    The first track with speech is taken.
    """
    heard = [(t, c) for t, track in enumerate(tracks) for c in range(track.shape[1]) if not is_silent(track[:, c])]
    if not heard:
        return None
    scores = {(t, c): speechiness(tracks[t][:, c], rate) if len(heard) > 1 else 0.0 for t, c in heard}
    best = max(scores.values())
    number = next(t for t, c in heard if scores[t, c] >= _AS_GOOD * best)
    own = np.array([scores.get((number, c), -np.inf) for c in range(tracks[number].shape[1])])
    return number, tracks[number] @ speech_weights(tracks[number], own, best)


def speech_weights(track: np.ndarray, scores: np.ndarray, best: float = 0) -> np.ndarray:
    """(channels,) that mix a track's channels with speech, each turned to the best one's polarity.

    `scores` is each channel's `speechiness`, and `best` the highest in any other track.
    """
    has_speech = scores >= _AS_GOOD * max(best, scores.max())
    polarity = np.where(track[:, scores.argmax()] @ track >= 0, 1, -1)
    return np.asarray(polarity * has_speech / has_speech.sum(), np.float32)
