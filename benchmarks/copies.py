"""A real video against altered copies of itself, and against the native model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import DATA, SAME_WORDS
from benchmarks.sentences import with_frames_of
from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.core.signals import nearest
from tongue.feedback.results import Comparison
from tongue.io.files import open_recording
from tongue.io.recording import Recording, indexed
from tongue.io.textgrid import read_words
from tongue.pipeline import compare, in_step, read_recording


def _warp(degrees: float, zoom: float) -> Callable[[np.ndarray], np.ndarray]:
    return lambda p: cv2.warpAffine(
        p, cv2.getRotationMatrix2D((p.shape[1] / 2, len(p) / 2), degrees, zoom), p.shape[::-1]
    )


class Video:
    def __init__(self, stem: str) -> None:
        self.source = open_recording(DATA / "same-words" / f"{stem}.avi")
        assert self.source.pictures is not None
        times, self.pictures = zip(*self.source.pictures.stream(), strict=True)
        self.times, self.words = np.array(times), read_words(DATA / "same-words" / "word-times" / f"{stem}.TextGrid")

    def copy(
        self, change: Callable[[np.ndarray], np.ndarray] = np.asarray, *, slower: float = 1, rate: float = 60
    ) -> Reading:
        times = np.arange(self.times[0], self.times[-1], 1 / rate)
        rows = nearest(self.times, times)
        pictures = indexed(times * slower, lambda i: np.ascontiguousarray(change(self.pictures[rows[i]])))
        words = tuple(word.moved(word.start * slower, word.end * slower) for word in self.words)
        recording = Recording(self.source.path, self.source.duration * slower, pictures, words=words)
        return read_recording(recording, Options(), with_mutis=False)

    def variants(self) -> dict[str, Reading]:
        return {
            "turned 8°": self.copy(_warp(8, 1)),
            "zoomed 15%": self.copy(_warp(0, 1.15)),
            "mirrored": self.copy(np.fliplr),
            "darkened": self.copy(lambda picture: picture // 2),
            "slowed by 30%": self.copy(slower=1.3),
            "30 frames/s": self.copy(rate=30),
        }


@cache
def copies_of(stem: str) -> tuple[Reading, list[Reading]]:
    """A video as it is, and its altered copies."""
    video = Video(stem)
    return video.copy(), list(video.variants().values())


def _row(plain: Reading, clean: Sequence[Comparison], references: Sequence[Reading]) -> dict[str, object]:
    """Count the flags in `clean`; then replace each word by each other one, and compare with `references`."""
    first = flagged = others = 0
    swaps = list(permutations(range(len(plain.words)), 2))
    for target, source in swaps:
        swapped = with_frames_of(plain, plain.words[target], plain.words[source])
        result = compare(in_step(swapped, None), references)
        first += int(np.argmax([j.score or 0 for j in result.words]) == target)
        flagged += (hit := result.words[target].verdict == "different")
        others += len(result.flagged) - hit
    return {
        "video": Path(plain.name).stem,
        "unchanged words flagged": f"{sum(len(c.flagged) for c in clean)} of {len(plain.words) * len(clean)}",
        "replaced word first": f"{first} of {len(swaps)}",
        "and flagged": f"{flagged} of {len(swaps)}",
        "other words flagged": others,
    }


def against_copies() -> Iterator[dict[str, object]]:
    """With no phones, as in another language, since English is never judged against references."""
    for stem in SAME_WORDS:
        plain, *variants = (
            replace(reading, words=tuple(replace(word, phones=()) for word in reading.words))
            for reading in (copies_of(stem)[0], *copies_of(stem)[1])
        )
        clean = [compare(one, [plain]) for one in variants] + [compare(plain, [one]) for one in variants]
        yield _row(plain, [*clean, compare(plain, variants)], variants[:2])


def against_the_model() -> Iterator[dict[str, object]]:
    for plain, variants in map(copies_of, SAME_WORDS):
        yield _row(plain, [compare(reading) for reading in (plain, *variants)], ())
