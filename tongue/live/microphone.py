"""From a microphone's channels, as they arrive, to the speech in them. An interface may carry sync pulses as well."""

from collections import deque

import numpy as np
from scipy.signal import spectrogram

from tongue.io.audio import AUDIO_RATE, Resampler
from tongue.io.channels import is_silent, speech_weights, speechiness

_WINDOW = 6.0
"""Seconds that are searched for speech, and that are held back until there has been some."""
_SOME_SPEECH, _MUCH_SPEECH = 0.1, 2.0
"""Of `speechiness`: twice what a window of hiss gives, and about three words."""
_LOOK_EVERY, _LOOK_AGAIN_EVERY = 0.2, 3.0
"""Seconds, before and after there has been much speech."""
_TELEPHONE_BAND, _ABOVE_IT = (300, 3400), (4800, 7500)
"""Hz."""
_EMPTY_DB = -55
"""Midway between the dullest of the public recordings, -42, and the brightest of them cut to 8 kHz, -66."""

Block = tuple[float, np.ndarray]
"""The time of the first sample, and the samples."""


class Microphone:
    """Takes blocks of (samples, channels) at `rate`, and gives mono blocks at `AUDIO_RATE`."""

    def __init__(self, rate: int, channels: int) -> None:
        self.format = rate, channels
        self.weights = np.full(channels, 1 / channels, np.float32)
        """Each channel's share of the speech."""
        self.is_narrow_band = rate < 2 * _ABOVE_IT[1]
        self._rate, self._resample = rate, Resampler(rate, AUDIO_RATE)
        self._recent: deque[Block] = deque()
        self._held: deque[Block] = deque()
        self._most_speech, self._until_look = 0.0, 0.0

    def hear(self, time: float, samples: np.ndarray) -> list[Block]:
        """Which of several channels is the microphone shows only when somebody speaks. Until then the blocks come out
        late, so that the first word is taken from the right one too."""
        self._recent.append((time, samples))
        self._held.append((time, samples))
        while len(self._recent) > 1 and len(self._recent) * len(samples) > _WINDOW * self._rate:
            self._recent.popleft()
        self._until_look -= len(samples) / self._rate
        if self._until_look <= 0:
            self._look(np.concatenate([block for _, block in self._recent]))
        is_chosen = len(self.weights) == 1 or self._most_speech >= _SOME_SPEECH
        return self.release(0 if is_chosen else len(self._recent))

    def release(self, but_last: int = 0) -> list[Block]:
        """The blocks that were held back."""
        blocks = [self._held.popleft() for _ in range(len(self._held) - but_last)]
        return [(time, self._resample(samples @ self.weights)) for time, samples in blocks]

    def _look(self, track: np.ndarray) -> None:
        scores = np.array([0.0 if is_silent(channel) else speechiness(channel, self._rate) for channel in track.T])
        if scores.max() >= np.clip(self._most_speech, _SOME_SPEECH, _MUCH_SPEECH):
            self._most_speech, self.weights = float(scores.max()), speech_weights(track, scores)
            if self._most_speech >= _MUCH_SPEECH:
                self.is_narrow_band = is_narrow_band(track @ self.weights, self._rate)
        elif not self._most_speech:  # a microphone in a quiet room is fainter than pulses or hum
            faintest = np.argmin([np.inf if is_silent(channel) else np.ptp(channel) for channel in track.T])
            self.weights = np.eye(len(scores), dtype=np.float32)[faintest]
        is_settled = self._most_speech >= _MUCH_SPEECH or len(scores) == 1
        self._until_look = _LOOK_AGAIN_EVERY if is_settled else _LOOK_EVERY


def is_narrow_band(speech: np.ndarray, rate: int) -> bool:
    """Whether speech has come through a telephone's band, as from a Bluetooth headset. A browser may state its own
    rate for such a device, so the spectrum decides. A percentile of each band's power leaves out clicks."""
    hertz, _, power = spectrogram(speech, rate, "hann", nperseg=512, noverlap=0)
    bands = [power[(hertz >= low) & (hertz < high)].sum(axis=0) for low, high in (_TELEPHONE_BAND, _ABOVE_IT)]
    within, above = np.percentile(bands, 90, axis=1)
    return bool(above < within * 10 ** (_EMPTY_DB / 10))
