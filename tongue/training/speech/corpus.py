"""The real recordings, who is held out, and a cache of the frozen model's features."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tongue.io.audio import read_audio
from tongue.speech.phones import counterparts, symbol_of
from tongue.speech.wav2vec2 import HOP, RATE, Encoder

FITTED_NATIVE = "slt"
"""The only real native speaker who is trained on."""


@dataclass(frozen=True)
class RatedWord:
    phones: tuple[str, ...]
    """As the corpus expects them, with stress."""
    ratings: tuple[float, ...]
    """The five raters' mean for each: 2 right, 1 heavily accented, 0 wrong or missing."""

    @property
    def wrong(self) -> bool:
        return min(self.ratings) < 1

    @property
    def good(self) -> bool:
        return min(self.ratings) >= 1.5


@dataclass(frozen=True)
class Sentence:
    path: Path
    speaker: str
    text: str
    rated: tuple[RatedWord, ...] = ()
    """Empty for a native speaker."""
    child: bool = False

    def samples(self) -> np.ndarray:
        """At `RATE`, cut to whole frames."""
        samples = read_audio(self.path, RATE)
        assert samples is not None
        return samples[: len(samples) // HOP * HOP]


def ratings_of(word: RatedWord, symbols: Sequence[str]) -> np.ndarray:
    """A word's ratings, carried over to our own phones for it; NaN for a phone that the corpus does not expect."""
    pairs = counterparts(symbols, [symbol_of(label) for label in word.phones])
    return np.array([word.ratings[pairs[index]] if index in pairs else np.nan for index in range(len(symbols))])


Speakers = dict[str, list[Sentence]]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _by_speaker(sentences: Sequence[Sentence]) -> Speakers:
    speakers = defaultdict(list)
    for sentence in sentences:
        speakers[sentence.speaker].append(sentence)
    return dict(sorted(speakers.items()))


def learners(data: Path, *, held_out: bool) -> Speakers:
    """Every fifth speaker of rated-learners, in order of their numbers, is held out from all fitting."""
    folder, utterances = data / "rated-learners", defaultdict(list)
    for row in _rows(folder / "words.csv"):
        utterances[row["speaker"], row["utterance"]].append(row)
    sentences = [
        Sentence(
            folder / speaker / f"{utterance}.ogg",
            speaker,
            " ".join(row["word"] for row in rows),
            tuple(RatedWord(tuple(row["phones"].split()), tuple(map(float, row["scores"].split()))) for row in rows),
            child=int(rows[0]["age"]) < 16,
        )
        for (speaker, utterance), rows in utterances.items()
    ]
    everyone = enumerate(_by_speaker(sentences).items())
    return {speaker: own for index, (speaker, own) in everyone if (index % 5 == 2) == held_out}


def american_natives(data: Path) -> Speakers:
    folder = data / "native-audio"
    rows = _rows(folder / "prompts.csv")
    return _by_speaker([Sentence(folder / row["file"], row["file"].split("/")[0], row["text"]) for row in rows])


def ultrasound_natives(data: Path) -> Speakers:
    """The clips of sentences/ that were spoken aloud: British and other accents, recorded beside a scanner."""
    rows = [row for row in _rows(data / "sentences" / "clips.csv") if row["sound"] == "real"]
    return _by_speaker([Sentence(data / "sentences" / row["file"], row["speaker"], row["text"]) for row in rows])


Take = Sequence[np.ndarray]
"""The samples of sentences that are encoded end to end, as one recording."""


def features(cache: Path, name: str, takes: Callable[[], Sequence[Take]]) -> list[np.ndarray]:
    """(frames, 2304) in float16 for each sentence of `takes`, which are only made if `name` is not in the cache."""
    path, index = cache / f"{name}.npy", cache / f"{name}.frames.npy"
    if not index.exists():
        made = takes()
        encoded = [Encoder(lambda piece: piece.astype(np.float16)).encode(np.concatenate(take)) for take in made]
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, np.concatenate(encoded))
        np.save(index, [len(samples) // HOP for take in made for samples in take])
    return np.split(np.load(path, mmap_mode="r"), np.cumsum(np.load(index))[:-1])
