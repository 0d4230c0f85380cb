"""Find the words of a text in a recording's sound."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile, TongueError
from tongue.core.signals import Progress, Word, silently
from tongue.speech import wav2vec2
from tongue.speech.phones import place, spoken
from tongue.speech.search import Attempt, search
from tongue.speech.wav2vec2 import GAP

_STEP = wav2vec2.HOP / wav2vec2.RATE
_LEAD = 2
"""Frames by which a sound begins before the model writes its letter."""


class NoSpeech(BadFile):
    """A sound track with nothing said in it."""


class WrongText(BadFile):
    """Audio in which some other text is read."""


def check_english(words: Sequence[Word]) -> None:
    for word in words:
        if not spoken(word.text):
            raise TongueError(
                f"“{word.text[:40]}” is not in English letters, and only English can be found in the sound: "
                "for another language, put a TextGrid beside the recording."
            )


def align(samples: np.ndarray, words: Sequence[Word], path: Path, progress: Progress = silently) -> tuple[Word, ...]:
    """`words` at the learner's last attempt at each, with phones. `samples` are at 16 kHz; `path` is named if they
    turn out to be of some other text."""
    check_english(words)
    heard = wav2vec2.listen(samples, progress)
    spellings = [spoken(word.text) for word in words]
    attempts = _credible(search(heard, spellings, [word.sentence for word in words]), words)
    likeliest = heard.argmax(axis=1)
    speech = int(((likeliest > GAP) & (np.diff(likeliest, prepend=0) != 0)).sum())
    if sum(len(a.onsets) * a.match for a in attempts) <= min(11, 0.4 * speech, 0.4 * len("".join(spellings))):
        opening = " ".join(word.text for word in words[:6]) + ("…" if len(words) > 6 else "")
        if speech <= 2:
            raise NoSpeech(path, "has no speech in its sound")
        raise WrongText(path, f"is a recording of some other text: the words “{opening}” were not heard in it")
    blocks = np.resize(samples, (len(heard), wav2vec2.HOP))
    loudness = 10 * np.log10(blocks.var(axis=1) + np.diff(blocks, axis=1).var(axis=1) + 1e-10)
    spans = _spans(attempts, likeliest, loudness)
    strangeness = _strangeness(samples, loudness, spans)
    tries = defaultdict(list)
    for index, attempt in enumerate(attempts):
        tries[attempt.word].append(index)

    placed, clock = list(words), 0.0
    for number, indices in sorted(tries.items()):
        own = [i for i in indices if strangeness[i] < max(1, 2 * strangeness[indices].min())]
        usable = [i for i in own if _in_order(i, attempts, tries) and spans[i, 0] * _STEP >= clock]
        if usable:
            index = usable[-1]
            start, clock = (spans[index] * _STEP).tolist()
            sure = attempts[index].match * (0.4 if strangeness[index] > 2 else 1)
            word = replace(words[number], start=start, end=clock, confidence=sure)
            placed[number] = place(word)
    return tuple(placed)


def _in_order(index: int, attempts: list[Attempt], tries: dict[int, list[int]]) -> bool:
    """False for a repeat that later words do not follow: going back for one word must not lose those after it."""
    word = attempts[index].word
    return index == tries[word][0] or all(later[-1] > index for other, later in tries.items() if other > word)


def _credible(attempts: list[Attempt], words: Sequence[Word]) -> list[Attempt]:
    """Drop runs of words that are too short or too poorly heard to be more than chance."""
    runs: list[list[Attempt]] = []
    for attempt in attempts:
        if not runs or abs(attempt.word - runs[-1][-1].word) > 3:
            runs.append([])
        runs[-1].append(attempt)

    def credible(run: list[Attempt]) -> bool:
        best = {a.word: a.match for a in sorted(run, key=lambda a: a.match)}
        first, last = words[min(best)].sentence, words[max(best)].sentence
        asked = sum(len(spoken(word.text)) for word in words if first <= word.sentence <= last)
        got = sum(len(spoken(words[i].text)) * match for i, match in best.items())
        found = sum(len(spoken(words[i].text)) for i in best)
        if got >= 0.5 * asked:
            return got >= 0.62 * found or got > 60
        return (got >= 0.3 * asked and got >= max(12, 0.7 * found)) or got >= max(20, 0.85 * found)

    return [attempt for run in runs if credible(run) for attempt in run]


def _spans(attempts: list[Attempt], likeliest: np.ndarray, loudness: np.ndarray) -> np.ndarray:
    """Each attempt's first frame and the frame after its last: its letters, widened for as long as the sound lasts."""
    letters = np.union1d(np.flatnonzero(likeliest > GAP), [frame for a in attempts for frame in (a.onsets[0], a.last)])
    quiet = np.percentile(loudness, 10)
    spans = np.zeros((len(attempts), 2), int)
    for span, attempt in zip(spans, attempts, strict=True):
        first, last = int(attempt.onsets[0]), attempt.last
        peak = loudness[max(0, first - _LEAD) : last + 3].max()
        loud = loudness > max(peak - 30, min(quiet + 6, peak - 6))
        before, after = letters[letters < first], letters[letters > last]
        start, end = max(0, first - _LEAD), last + 1
        while start > max(first - 8, before[-1] + 10 if len(before) else 0) and loud[start - 1]:
            start -= 1
        limit = after[0] - _LEAD if len(after) else len(loud)
        while end < min(last + 16, limit) and (loud[end] or limit - last < 7):
            end += 1
        span[:] = start, end
    spans[1:, 0] = np.maximum(spans[1:, 0], spans[:-1, 1])
    return spans


def _strangeness(samples: np.ndarray, loudness: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """How unlike the main speaker each span sounds, in pitch and loudness; over 1 suggests the teacher."""
    voices = []
    for start, end in spans:
        peak = start + int(loudness[start:end].argmax())
        vowel = samples[max(0, peak - 1) * wav2vec2.HOP : (peak + 3) * wav2vec2.HOP]
        echo = np.fft.irfft(abs(np.fft.rfft(vowel - vowel.mean(), 4096)) ** 1.3)
        voices.append((np.log2(32 + echo[32:230].argmax()) / 0.6, loudness[peak] / 12))
    return np.asarray(np.linalg.norm(voices - np.median(voices, axis=0), axis=1))
