"""Simulated lessons for the verifier: real sentences spliced with repeats, skips, retakes, other text and a teacher."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tongue.core.signals import Word
from tongue.speech import levels
from tongue.speech.accents import WEAK_WORDS
from tongue.speech.acoustics import CLASSES, COLUMN, SILENCE, Frames
from tongue.speech.phones import SYMBOLS
from tongue.speech.search import force
from tongue.training.speech.corpus import Kind, Sentence
from tongue.training.speech.examples import choices_of

_MOST_SLIPS, _LEARNERS_SLIPS = {"native": 0.2, "katakana": 0.1}, 0.04
"""The chance of a skip or a repeat after a word. It is low for learners, whose skipped word can hardly be told from a
swallowed one, so that they get the benefit of the doubt."""


class Clip(NamedTuple):
    """A word with the pause after it, or any other stretch of a recording."""

    text: str
    rows: np.ndarray
    """For each frame, the recogniser's two outputs and then `levels.voice`."""
    length: int
    """The frames of the word itself."""


Reading = list[Clip]
"""The words of a sentence."""


@dataclass(frozen=True, eq=False)
class Lesson:
    words: list[Word]
    frames: Frames
    voice: np.ndarray
    truth: np.ndarray
    """For each frame, the word that the learner is saying, or -1."""


def reading_of(sentence: Sentence, frames: Frames) -> Reading:
    sayings = force(frames.meant, choices_of(sentence))
    voice = levels.voice(sentence.samples())
    voice = voice[np.arange(len(frames)) * len(voice) // len(frames)]  # the frames may be of another speed
    rows = np.column_stack([frames.said, frames.meant, voice - [0, np.percentile(voice[:, 1], 90)]]).astype(np.float32)
    ends = [*(saying.start for saying in sayings[1:]), len(rows)]
    return [
        Clip(sentence.words[saying.word], rows[saying.start : end], saying.end - saying.start)
        for saying, end in zip(sayings, ends, strict=False)
    ]


class _Splicer:
    """Builds one lesson of a learner's readings. `others` are other speakers' readings, for a teacher's talk."""

    def __init__(self, own: Sequence[Reading], others: Sequence[Reading], rng: np.random.Generator) -> None:
        self.own, self.others, self.rng = [own[index] for index in rng.permutation(len(own))], others, rng
        self.pitch = np.median(np.concatenate([clip.rows[: clip.length, -2] for clip in self.own[0]]))
        self.teacher = np.array([rng.choice([-1, 1]) * rng.uniform(0.1, 1), rng.uniform(-2, 0.3)])
        """How the teacher's pitch and level differ from the learner's."""
        self.parts: list[tuple[np.ndarray, int]] = []
        self.pause()

    def _silence(self, frames: int) -> np.ndarray:
        silence = np.eye(len(CLASSES))[SILENCE] + 1e-4
        return np.tile([*silence, *silence, self.pitch, -4], (frames, 1))

    def pause(self) -> None:
        self.parts.append((self._silence(int(self.rng.integers(4, 40))), -1))

    def say(self, clip: Clip, number: int) -> None:
        self.parts += [(clip.rows[: clip.length], number), (clip.rows[clip.length :], -1)]

    def teacher_says(self, rows: np.ndarray) -> None:
        voice = rows[:, -2:] - [np.median(rows[:, -2]) - self.pitch, 0] + self.teacher
        self.parts.append((np.column_stack([rows[:, :-2], voice]), -1))

    def talk(self) -> None:
        """Some other text, by the learner or by the teacher."""
        if self.rng.random() < 0.35 and self.own:
            self.parts += [(clip.rows, -1) for clip in self.own.pop()]
        else:
            reading = self.others[int(self.rng.integers(len(self.others)))]
            self.teacher_says(np.concatenate([clip.rows for clip in reading[: self.rng.integers(1, 12)]]))
        self.pause()

    def passage(self, most_slips: float) -> list[Word]:
        rng = self.rng
        sentences = [self.own.pop() for _ in range(min(rng.choice([1, 1, 2, 4, 8]), len(self.own) - 1))]
        slips, talk = most_slips * rng.choice([0, 0.4, 1]), rng.choice([0, 0, 0.3])
        words: list[Word] = []
        for number, (reading, is_read) in enumerate(zip(sentences, self._read(len(sentences)), strict=True)):
            first = len(words)
            words += [Word(clip.text, sentence=number) for clip in reading]
            if rng.random() < talk:
                self.talk()
            for index in self._with_slips(len(reading), slips) if is_read else ():
                self.say(reading[index], first + index)
                if rng.random() < 0.03:  # the word is misread as another
                    words[first + index] = Word(self._any_word(), sentence=number)
        if rng.random() < talk:
            self.talk()
        return words

    def word_list(self) -> list[Word]:
        rng = self.rng
        clips = list(
            {clip.text: clip for own in self.own[:8] for clip in own if clip.text.lower() not in WEAK_WORDS}.values()
        )
        clips = [clips[index] for index in rng.permutation(len(clips))[: rng.choice([1, 1, 2, 4, 4, 8, 20])]]
        talk, on_one_line = rng.choice([0, 0, 0.3, 0.7]), rng.random() < 0.5
        self.own = self.own[8:]
        for number, (clip, is_read) in enumerate(zip(clips, self._read(len(clips)), strict=True)):
            for _ in range(is_read * rng.choice([1, 2, 3], p=[0.75, 0.2, 0.05])):
                if rng.random() < talk:
                    self.talk()
                self.say(self._attempt(clip), number)
                self.pause()
                if rng.random() < talk:
                    self.teacher_says(self._alone(clip))
                    self.pause()
        return [Word(clip.text, sentence=0 if on_one_line else number) for number, clip in enumerate(clips)]

    def _read(self, count: int) -> np.ndarray:
        """Which sentences or words are read: all, most, a retake of one or two, or none, and then some other text."""
        kind = self.rng.choice(["all", "most", "retake", "none"], p=[0.45, 0.15, 0.2, 0.2])
        if kind == "none":
            for _ in range(self.rng.integers(1, count + 1) if count < 6 else 5):
                if self.own:
                    reading = self.own.pop()
                    self.parts += [(clip.rows, -1) for clip in reading[: self.rng.choice([1, 2, 30, 30, 30])]]
                    self.pause()
        most = {"all": count, "most": -(-3 * count // 4), "retake": int(self.rng.integers(1, 3)), "none": 0}[kind]
        return np.asarray(self.rng.permutation(count) < most)

    def _with_slips(self, count: int, chance: float) -> Iterator[int]:
        """The words of a sentence in the order said, with a few skipped and some said again."""
        index = 0
        while index < count:
            yield index
            index += 1
            if self.rng.random() < chance:
                index = max(0, index + int(self.rng.choice([-5, -3, -2, -1, 1, 1, 1, 1, 2, 2, 3])))
                if self.rng.random() < 0.6:
                    self.pause()

    def _alone(self, clip: Clip) -> np.ndarray:
        """A word is slower when it is said by itself."""
        return np.asarray(clip.rows[np.arange(0, clip.length, self.rng.uniform(0.5, 1)).astype(int)])

    def _attempt(self, clip: Clip) -> Clip:
        """A learner's try at a word of a list. A phone is replaced by exchanging two classes, and there may be
        hesitations inside the word."""
        rng, rows = self.rng, self._alone(clip)
        for _ in range(rng.choice(3, p=[0.55, 0.33, 0.12]) if len(clip.text) > 4 else int(rng.random() < 0.4)):
            heard = rows[rng.integers(len(rows)), len(CLASSES) : 2 * len(CLASSES)].argmax()
            columns = len(CLASSES) + np.array([heard, COLUMN[rng.choice(SYMBOLS)]])
            rows[:, columns] = rows[:, columns[::-1]]
        for _ in range(rng.choice(3, p=[0.8, 0.12, 0.08]) if len(clip.text) > 4 else 0):
            rows = np.insert(rows, rng.integers(len(rows)), self._silence(int(rng.integers(5, 30))), axis=0)
        return Clip(clip.text, rows, len(rows))

    def _any_word(self) -> str:
        reading = self.others[int(self.rng.integers(len(self.others)))]
        return reading[self.rng.integers(len(reading))].text


def spliced(own: Sequence[Reading], others: Sequence[Reading], kind: Kind, rng: np.random.Generator) -> Lesson:
    """`own` are two readings or more."""
    splicer = _Splicer(own, others, rng)
    words = splicer.passage(_MOST_SLIPS.get(kind, _LEARNERS_SLIPS)) if rng.random() < 0.45 else splicer.word_list()
    rows = np.concatenate([part for part, _ in splicer.parts])
    truth = np.concatenate([np.full(len(part), number) for part, number in splicer.parts])
    return Lesson(words, Frames(rows[:, :-2]), rows[:, -2:], truth)
