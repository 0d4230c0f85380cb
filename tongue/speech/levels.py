"""What loudness and pitch say about a recording, before any model hears it."""

import numpy as np
from scipy.signal import butter, sosfilt

from tongue.speech.wav2vec2 import HOP, RATE

_STEADY, _NOISY = 6.0, 15.0
"""In dB of `contrast`: below the first there is only hum, hiss or a tone; below the second, words begin to be lost."""
_MUTED = -95.0
"""In dB: a frame that a recorder or an editor has set to zero."""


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


def strangeness(samples: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """How unlike the main speaker each (start, end) in frames is, in pitch and loudness; over 1 for a teacher."""
    levels, voices = loudness(samples), []
    for start, end in spans:
        peak = start + int(levels[start:end].argmax())
        vowel = samples[max(0, peak - 1) * HOP : (peak + 3) * HOP]
        correlation = np.fft.irfft(abs(np.fft.rfft(vowel - vowel.mean(), 4096)) ** 1.3)
        period = 32 + correlation[32:230].argmax()  # in samples: 70 to 500 Hz
        voices.append((np.log2(period) / 0.6, levels[peak] / 12))
    return np.asarray(np.linalg.norm(voices - np.median(voices, axis=0), axis=1))
