"""A stretch of audio as a waveform and a spectrogram. Samples run from -1 to 1, at `AUDIO_RATE`."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tongue.io.audio import AUDIO_RATE

HIGHEST_HZ = 8000

_WINDOW = round(0.006 * AUDIO_RATE)
"""Short, for the wide-band picture in which formants show."""
_FFT_SIZE = 256
_PRE_EMPHASIS = 0.97
_RANGE_DB = 55
_QUIETEST_FULL_SCALE = 0.02
"""Quieter audio is not magnified, so that silence looks silent."""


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
