"""Word times from sound alone, on real speech."""

import csv
from pathlib import Path

import numpy as np

from benchmarks.data import DATA, SAME_WORDS
from tongue.io.audio import read_audio
from tongue.io.textgrid import read_words
from tongue.speech.align import align
from tongue.speech.passage import parse
from tongue.speech.wav2vec2 import RATE

_DELAY = 419
"""Samples: no whole number of frames."""


def _samples(path: Path) -> np.ndarray:
    samples = read_audio(path, RATE)
    assert samples is not None
    return samples


def same_words(delays: int = 1) -> dict[str, object]:
    """Each further delay adds 26 ms of silence to the start, which tips the cases that are close."""
    inside = []
    for stem in SAME_WORDS:
        path, given = (
            DATA / "same-words" / f"{stem}.avi",
            read_words(DATA / "same-words" / "word-times" / f"{stem}.TextGrid"),
        )
        samples = _samples(path)
        for delay in range(0, delays * _DELAY, _DELAY):
            found = align(np.pad(samples, (delay, 0)), parse("watch fishing gloves spider"), path)
            middles = [(word.start + word.end) / 2 - delay / RATE if word.said else np.nan for word in found]
            inside += [word.start <= middle <= word.end for word, middle in zip(given, middles, strict=True)]
    data = f"same-words at {delays} delays" if delays > 1 else "same-words"
    return {"data": f"{data}: middle inside the model-labelled interval", "words": len(inside), "right": sum(inside)}


def learner_audio() -> dict[str, object]:
    """Passages of ten sentences, with every fourth left out of the text, in each of the four ways."""
    with (DATA / "learner-audio" / "prompts.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    inside = []
    for passage in (rows[start : start + 10] for start in range(0, len(rows), 10)):
        sounds = [_samples(DATA / "learner-audio" / row["file"]) for row in passage]
        edges = np.cumsum([0, *map(len, sounds)]) / RATE
        for phase in range(4):
            kept = [i for i in range(len(passage)) if i % 4 != phase]
            words = align(
                np.concatenate(sounds), parse(" ".join(f"{passage[i]['text']}." for i in kept)), Path("passage")
            )
            inside += [w.said and np.searchsorted(edges, (w.start + w.end) / 2) - 1 == kept[w.sentence] for w in words]
    return {"data": "learner-audio: in their own sentence", "words": len(inside), "right": f"{np.mean(inside):.1%}"}
