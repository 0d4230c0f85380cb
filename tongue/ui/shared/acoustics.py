"""A stretch of audio as a waveform, a spectrogram and formants. Samples run from -1 to 1, at `AUDIO_RATE`."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import solve_toeplitz
from scipy.signal import resample_poly

from tongue.io.audio import AUDIO_RATE

HIGHEST_HZ = 8000

_WINDOW = round(0.006 * AUDIO_RATE)
"""Short, for the wide-band picture in which formants show."""
_FFT_SIZE = 256
_PRE_EMPHASIS = 0.97
_RANGE_DB = 55
_QUIETEST_FULL_SCALE = 0.02
"""Quieter audio is not magnified, so that silence looks silent."""

_FORMANT_RATE, _FORMANT_WINDOW, _POLES = 11_000, 275, 12
"""Up to 5.5 kHz, in windows of 25 ms, with two poles for each of five formants and two for the voice's slope."""
_WIDEST_FORMANT_HZ, _LOWEST_FORMANT_HZ = 500, 200
_VOICED_SHARE = 0.1
"""A window is taken for a vowel if it is this loud beside the loudest, and most of its energy is low."""


def waveform(samples: np.ndarray, columns: int) -> np.ndarray:
    """(columns,): the greatest amplitude in each slice of time, as a share of the greatest of all."""
    starts = np.linspace(0, len(samples), columns, endpoint=False).astype(int)
    levels = np.maximum.reduceat(abs(samples), starts)
    return np.asarray(levels / max(levels.max(), _QUIETEST_FULL_SCALE))


def spectrogram(samples: np.ndarray, columns: int) -> np.ndarray:
    """Grey bytes (frequencies, columns), darker where louder, with `HIGHEST_HZ` at the top."""
    emphasised = samples - _PRE_EMPHASIS * np.concatenate([samples[:1], samples[:-1]])
    centres = ((np.arange(columns) + 0.5) * len(samples) / columns).astype(int)
    frames = sliding_window_view(np.pad(emphasised, _WINDOW // 2), _WINDOW)[centres] * np.hanning(_WINDOW)
    shown = np.fft.rfftfreq(_FFT_SIZE, 1 / AUDIO_RATE) <= HIGHEST_HZ
    amplitude = abs(np.fft.rfft(frames, _FFT_SIZE))[:, shown]
    decibels = 20 * np.log10(amplitude / max(amplitude.max(), _QUIETEST_FULL_SCALE) + 1e-9)
    return np.asarray(255 * np.clip(-decibels / _RANGE_DB, 0, 1), np.uint8).T[::-1]


def spectrogram_jpeg(samples: np.ndarray, columns: int) -> bytes:
    return cv2.imencode(".jpg", spectrogram(samples, columns), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def formants(samples: np.ndarray, columns: int) -> np.ndarray:
    """(columns, 3): F1 to F3 in Hz by linear prediction; NaN where the audio is quiet or a hiss."""
    low = resample_poly(samples, _FORMANT_RATE, AUDIO_RATE)
    centres = ((np.arange(columns) + 0.5) * len(low) / columns).astype(int)
    frames = sliding_window_view(np.pad(low, _FORMANT_WINDOW // 2 + 1), _FORMANT_WINDOW + 1)[centres]
    levels = frames.std(axis=1)
    loud = levels > _VOICED_SHARE * max(levels.max(), _QUIETEST_FULL_SCALE)
    found = np.full((columns, 3), np.nan)
    for column in np.flatnonzero(loud & (np.diff(frames).std(axis=1) < levels)):
        frame = (frames[column, 1:] - _PRE_EMPHASIS * frames[column, :-1]) * np.hamming(_FORMANT_WINDOW)
        lags = np.correlate(frame, frame, "full")[_FORMANT_WINDOW - 1 : _FORMANT_WINDOW + _POLES]
        poles = np.roots([1, *-solve_toeplitz(lags[:-1], lags[1:])])
        hertz, widths = np.array([np.angle(poles) / 2, -np.log(abs(poles))]) * _FORMANT_RATE / np.pi
        resonances = np.sort(hertz[(hertz > _LOWEST_FORMANT_HZ) & (widths < _WIDEST_FORMANT_HZ)])[:3]
        found[column, : len(resonances)] = resonances
    return found
