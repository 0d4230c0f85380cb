"""Words to listen to: a model of each, and rounds of "Which did you hear?"."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from tongue.io.audio import wav_for_playback
from tongue.live import voices
from tongue.store.database import Store
from tongue.store.listening import natives_who_say
from tongue.store.recordings import load_reading, samples_between

QUESTIONS = 8

_MARGIN = 0.08
"""Seconds around a native speaker's word, as far as the words beside it leave room."""


@dataclass(frozen=True)
class Example:
    speaker: int | str
    """A native speaker's id, or a synthetic voice's name."""
    audio: bytes
    """A WAV file."""

    @property
    def is_synthetic(self) -> bool:
        return isinstance(self.speaker, str)


@dataclass(frozen=True)
class Question:
    word: str
    choices: tuple[str, ...]
    example: Example


def model_of(store: Store, word: str) -> Example | None:
    """By one of the school's native speakers, or else by a synthetic voice."""
    natives = _by_natives(store, word)
    return _first(word, [*natives, *voices.available()], natives)


def listening_round(store: Store, pairs: Sequence[Sequence[str]], chance: random.Random) -> list[Question]:
    """Up to `QUESTIONS`, from minimal pairs. Each is said by whoever has been heard least, the natives first."""
    turns = Counter[int | str]()

    def question(word: str, other: str) -> Question | None:
        # A native who says only one of the two, or a pair of which only one is ever played, gives the answer away.
        natives, say_other = _by_natives(store, word), _by_natives(store, other)
        speakers: list[int | str] = [*(speaker for speaker in natives if speaker in say_other), *voices.available()]
        example = _first(word, sorted(speakers, key=turns.__getitem__), natives)
        if example is None or model_of(store, other) is None:
            return None
        turns[example.speaker] += 1
        return Question(word, tuple(sorted((word, other))), example)

    either_way = [order for first, second in pairs for order in ((first, second), (second, first))] * QUESTIONS
    chance.shuffle(either_way)
    return list(islice(filter(None, (question(*order) for order in either_way)), QUESTIONS))


def _first(word: str, speakers: Sequence[int | str], natives: dict[int, bytes]) -> Example | None:
    for speaker in speakers:
        if isinstance(speaker, int):
            return Example(speaker, natives[speaker])
        if speech := voices.spoken(word, [speaker]):
            return Example(speaker, wav_for_playback(speech[0]))
    return None


def _by_natives(store: Store, text: str) -> dict[int, bytes]:
    """By speaker: the longest token in their latest recording of the word, as a WAV file."""
    found: dict[int, bytes] = {}
    for stored in natives_who_say(store, text):
        if stored.speaker.id in found or stored.used_options().language == "other":
            continue
        said = [word for word in load_reading(store, stored).words if word.said]
        tokens = (word for word in said if word.text.lower() == text.lower())
        if token := max(tokens, key=lambda word: word.end - word.start, default=None):
            start = max([token.start - _MARGIN, *(word.end for word in said if word.end <= token.start)])
            end = min([token.end + _MARGIN, *(word.start for word in said if word.start >= token.end)])
            samples = samples_between(store, stored, start, end)
            if samples is not None and samples.any():
                found[stored.speaker.id] = wav_for_playback(samples)
    return found
