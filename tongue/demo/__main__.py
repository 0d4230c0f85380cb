"""Write the demo class to data/demo. The voices are downloaded."""

import csv
from dataclasses import astuple, replace

import numpy as np

from tongue.core.paths import DEMO
from tongue.core.signals import Word
from tongue.demo import scanner
from tongue.demo.articulation import tongue_shapes
from tongue.demo.cast import TAKES
from tongue.io.audio import AUDIO_RATE
from tongue.io.folders import CLASS_LIST
from tongue.io.movie import write_movie
from tongue.io.textgrid import write_words
from tongue.speech.passage import WOLF, parse
from tongue.speech.voice import meant, speak

FRAME_RATE = 30


def _as_meant(word: Word, voice: str) -> Word:
    """A TextGrid names the phones that were meant, not those that were said."""
    phones = zip(word.phones, meant(word.text, voice), strict=True)
    return replace(word, phones=tuple(replace(phone, symbol=slot.symbol) for phone, slot in phones))


def main() -> None:
    for number, take in enumerate(TAKES):
        audio, words = speak(take.voice, parse(WOLF), take.planted, take.pace)
        times = np.arange(int(len(audio) / AUDIO_RATE * FRAME_RATE)) / FRAME_RATE
        shapes = tongue_shapes([phone for word in words for phone in word.phones], times, take.anatomy, number)
        path = DEMO / take.person.name / f"simulated {take.day}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_movie(path, scanner.frames(shapes, times, take.anatomy), audio, quality=26, preset="medium")
        words = [_as_meant(word, take.voice) for word in words]
        write_words(path.with_suffix(".TextGrid"), words, len(audio) / AUDIO_RATE)
    with (DEMO / CLASS_LIST).open("w", encoding="utf-8", newline="") as file:
        people = dict.fromkeys(astuple(take.person)[:6] for take in TAKES)
        csv.writer(file, lineterminator="\n").writerows(
            [("name", "role", "first language", "accent", "language", "group"), *people]
        )


if __name__ == "__main__":
    main()
