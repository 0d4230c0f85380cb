"""Tell speech from the room's noise by its level, and cut it into utterances at the pauses."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from tongue.io.audio import AUDIO_RATE
from tongue.speech.encoder import STEP

PAUSE = 0.35
"""Seconds of quiet that end an utterance. The closure of a slow, careful stop is shorter."""
LONGEST = 3.0
"""Seconds. A longer utterance is talk, and no try at a word."""
MARGIN = 0.2
"""Seconds of audio kept on each side of an utterance."""

_BLOCK = 0.01
_SHORTEST = 0.12
"""Seconds that must be loud: a click or a knock is shorter."""
_NOISE_BLOCKS = 500
_LEAD_IN = 15
"""Blocks of quiet that show an utterance to have been heard from its start."""
_ABOVE_NOISE_DB, _PEAK_ABOVE_NOISE_DB, _BELOW_PEAK_DB, _SILENCE_DB = 8, 14, 32, -75
_SAMPLES = round(_BLOCK * AUDIO_RATE)


@dataclass(frozen=True, eq=False)
class Utterance:
    time: float
    """Of the first sample."""
    samples: np.ndarray
    """At `AUDIO_RATE`, with `MARGIN` on each side."""
    start: float
    end: float
    """Of the speech, in seconds from the first sample."""
    is_whole: bool = True
    """False if it had begun when listening did."""


class Pauses:
    def __init__(self) -> None:
        self._spare = np.zeros(0, np.float32)
        self._blocks: deque[np.ndarray] = deque(maxlen=round((LONGEST + PAUSE + 2 * MARGIN) / _BLOCK))
        self._levels: deque[float] = deque(maxlen=_NOISE_BLOCKS)
        self._length = self._quiet = 0
        """Blocks since the utterance began, or 0; and since its last loud one."""
        self._peak = -np.inf
        self._listened = 0
        """Blocks since the start, or since `restart`."""

    @property
    def is_in_utterance(self) -> bool:
        return self._length > 0

    @property
    def is_speaking(self) -> bool:
        return self._length * _BLOCK >= _SHORTEST and not self._quiet

    def restart(self) -> None:
        """Forget the utterance that is under way, and listen from here."""
        self._listened = 0
        self._end_utterance()

    def _end_utterance(self) -> None:
        self._length, self._quiet, self._peak = 0, 0, -np.inf

    def hear(self, time: float, samples: np.ndarray) -> list[Utterance]:
        """The utterances that end in these samples, the first of which is at `time`."""
        time -= len(self._spare) / AUDIO_RATE
        samples = np.concatenate([self._spare, samples])
        count = len(samples) // _SAMPLES
        self._spare, ended = samples[count * _SAMPLES :], []
        for index, block in enumerate(samples[: count * _SAMPLES].reshape(count, _SAMPLES)):
            if utterance := self._step(block, time + (index + 1) * _BLOCK):
                ended.append(utterance)
        return ended

    def _step(self, block: np.ndarray, now: float) -> Utterance | None:
        level = _level(block)
        self._listened += 1
        self._blocks.append(block)
        self._levels.append(level)
        noise = sorted(self._levels)[len(self._levels) // 10]
        if level > max(noise + _ABOVE_NOISE_DB, self._peak - _BELOW_PEAK_DB):
            self._length, self._quiet, self._peak = self._length + 1, 0, max(self._peak, level)
        elif self._length:
            self._length, self._quiet = self._length + 1, self._quiet + 1
        if self._quiet * _BLOCK < PAUSE:
            return None
        length, peak = self._length, self._peak
        self._end_utterance()
        if length * _BLOCK > LONGEST + PAUSE or peak < noise + _PEAK_ABOVE_NOISE_DB:
            return None
        return self._cut(length, max(noise + _ABOVE_NOISE_DB, peak - _BELOW_PEAK_DB), now)

    def _cut(self, length: int, least_level: float, now: float) -> Utterance | None:
        """From the last `length` blocks. Only now is the peak known, beside which a breath before it is quiet."""
        levels = np.array(self._levels)[-len(self._blocks) :]
        loud = len(levels) - length + np.flatnonzero(levels[-length:] > least_level)
        if len(loud) * _BLOCK < _SHORTEST:
            return None
        margin = round(MARGIN / _BLOCK)
        first, last = max(0, int(loud[0]) - margin), int(loud[-1]) + 1 + margin
        samples = np.concatenate(list(self._blocks)[first:last])
        # The speech model's frames are laid from the loudest sample, so that they fall alike wherever the try began.
        spare = int(abs(samples).argmax()) % round(STEP * AUDIO_RATE)
        samples, origin = samples[spare:], first * _BLOCK + spare / AUDIO_RATE
        start, end = max(0, loud[0] * _BLOCK - origin), (loud[-1] + 1) * _BLOCK - origin
        is_whole = len(levels) - _onset(levels[: loud[0] + 1] > least_level) + _LEAD_IN <= self._listened
        return Utterance(now - len(levels) * _BLOCK + origin, samples, float(start), float(end), is_whole)


def _onset(is_loud: np.ndarray) -> int:
    """The first loud block after the last pause. Speech that was there from the start was taken for noise at first."""
    loud = np.flatnonzero(is_loud)
    return int(loud[np.diff(loud, prepend=-np.inf) * _BLOCK > PAUSE][-1])


def _level(block: np.ndarray) -> float:
    """In dB. Mostly of the differences between samples, which lifts a weak fricative over a scanner's hum."""
    power = 0.03 * block.var() + np.diff(block).var()
    return float(10 * np.log10(power + 10 ** (_SILENCE_DB / 10)))
