"""What loudness and pitch say about a recording, before any model hears it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import irfft, rfft
from scipy.signal import butter, sosfilt

from tongue.speech.encoder import HOP, RATE

_STEADY, _NOISY = 6.0, 15.0
"""In dB of `contrast`: below the first there is only hum, hiss or a tone; below the second, words begin to be lost."""
_MUTED = -95.0
"""In dB: a frame that a recorder or an editor has set to zero."""
_SHORTEST_PERIOD, _LONGEST_PERIOD = RATE // 500, RATE // 70


def loudness(samples: np.ndarray) -> np.ndarray:
    """The level of each frame in dB, from 300 to 4,000 Hz. `samples` are at 16 kHz."""
    frames = np.resize(samples, (max(1, len(samples) // HOP), HOP))
    band = sosfilt(butter(2, [300, 4000], "band", fs=RATE, output="sos"), frames.ravel())
    return np.asarray(10 * np.log10(band.reshape(frames.shape).var(axis=1) + 1e-12))


def contrast(samples: np.ndarray) -> float:
    """The dB by which the loudest frames stand above the background."""
    levels = loudness(samples)
    levels = np.sort(levels[levels > _MUTED])
    if len(levels) < 5:
        return 0.0
    loudest = levels[-max(3, min(len(levels) // 20, 50)) :]
    return float(np.median(loudest) - np.percentile(levels, 10))


def is_steady(samples: np.ndarray) -> bool:
    """Whether the audio is too even to hold speech."""
    return contrast(samples) < _STEADY


def too_noisy(samples: np.ndarray) -> bool:
    """Whether there may be speech, but too little above the noise for its phones to be judged."""
    return _STEADY <= contrast(samples) < _NOISY


def voice(samples: np.ndarray) -> np.ndarray:
    """(frames, 2): pitch in octaves, by autocorrelation, and level in bels. They tell a teacher from the learner."""
    levels = loudness(samples)
    windows = sliding_window_view(np.pad(samples, (HOP, 2 * HOP)), 3 * HOP)[::HOP][: len(levels)]
    periods = [
        _SHORTEST_PERIOD + irfft(abs(rfft(block, 4 * HOP)) ** 1.3)[:, _SHORTEST_PERIOD:_LONGEST_PERIOD].argmax(axis=1)
        for block in np.array_split(windows, len(windows) // 1000 + 1)
    ]
    return np.column_stack([-np.log2(np.concatenate(periods)), levels / 10])
