"""Write the demo class to data/demo. The voices are downloaded."""

import csv
from dataclasses import astuple, replace

import numpy as np

from tongue.core.paths import DEMO
from tongue.demo import scanner
from tongue.demo.articulation import tongue_shapes
from tongue.demo.cast import TAKES
from tongue.io.audio import AUDIO_RATE
from tongue.io.folders import CLASS_LIST
from tongue.io.movie import write_movie
from tongue.io.textgrid import write_words
from tongue.speech.passage import WOLF, parse
from tongue.speech.phones import pronounce
from tongue.speech.voice import speak

FRAME_RATE = 30


def main() -> None:
    for number, take in enumerate(TAKES):
        sound, words = speak(take.voice, parse(WOLF), take.planted, take.pace)
        times = np.arange(int(len(sound) / AUDIO_RATE * FRAME_RATE)) / FRAME_RATE
        shapes = tongue_shapes([phone for word in words for phone in word.phones], times, take.anatomy, number)
        path = DEMO / take.person.name / f"simulated {take.day}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_movie(path, scanner.frames(shapes, times, take.anatomy), sound, quality=26, preset="medium")
        for index, (meant, _) in take.planted.items():  # a TextGrid names the sound that was meant
            places = [i for i, (symbol, _, _) in enumerate(pronounce(words[index].text)) if symbol == meant]
            phones = tuple(replace(p, symbol=meant) if i in places else p for i, p in enumerate(words[index].phones))
            words[index] = replace(words[index], phones=phones)
        write_words(path.with_suffix(".TextGrid"), words, len(sound) / AUDIO_RATE)
    with (DEMO / CLASS_LIST).open("w", encoding="utf-8", newline="") as file:
        people = dict.fromkeys(astuple(take.person) for take in TAKES)
        csv.writer(file, lineterminator="\n").writerows([("name", "role", "first language", "accent"), *people])


if __name__ == "__main__":
    main()
