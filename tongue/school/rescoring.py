"""Judge again, from the stored audio, the words whose boundaries the teacher has moved."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tongue.core.options import Accent
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.io.audio import read_audio
from tongue.speech.acoustics import new_encoder
from tongue.speech.download import NotDownloaded
from tongue.speech.scoring import score
from tongue.speech.wav2vec2 import RATE
from tongue.store import recordings
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.store.word_reviews import Review, reviews

_CONTEXT = 3.0
"""Seconds on each side of a word that the speech model hears with it."""


def rescored(store: Store, stored: Stored, reading: Reading) -> Reading:
    """A corrected reading, with fresh audio evidence for each word that was moved or had to give way."""
    reviewed, audio = reviews(store, stored.id, stored.pieces, reading.words), recordings.audio_path(store, stored)
    if audio is None or not any(review.moved for review in reviewed.values()):
        return reading
    found = recordings.original_reading(store, stored).words
    if not any(phone.audio for word in found for phone in word.phones):  # too noisy, say, or never scored
        return reading
    words = list(reading.words)
    for position, word in enumerate(reading.words):
        if word.said and word != found[position]:
            with suppress(NotDownloaded):  # the word is then not judged by its audio, and the lesson still opens
                words[position] = _scored(audio, reading.words, position, reviewed, stored.used_options().accent)
    return replace(reading, words=tuple(words))


def _scored(audio: Path, words: Sequence[Word], position: int, reviewed: Mapping[int, Review], accent: Accent) -> Word:
    word = words[position]
    start, end = word.start - _CONTEXT, word.end + _CONTEXT
    near = [index for index, other in enumerate(words) if other.said and start <= other.start and other.end <= end]
    phones_placed = bool(reviewed.get(position, Review()).phone_boundaries)
    return _score_among(audio, tuple(words[i].unscored() for i in near), near.index(position), phones_placed, accent)


@lru_cache(maxsize=512)
def _score_among(audio: Path, words: tuple[Word, ...], index: int, phones_placed: bool, accent: Accent) -> Word:
    """Phones that merely stretched with their word lie in the wrong places, so they are looked for afresh. They are
    kept if the teacher placed them, or if the search would change which phones were meant."""
    word, samples = words[index], read_audio(audio, RATE)
    if samples is None:
        return word
    first, last = (round(time * RATE) for time in (max(0, word.start - _CONTEXT), word.end + _CONTEXT))
    heard, start, encoder = samples[first:last], first / RATE, new_encoder()
    around = [other.moved(other.start - start, other.end - start) for other in words]

    def with_evidence(own: Word) -> Word:
        scored = score(heard, [*around[:index], own, *around[index + 1 :]], accent=accent, encoder=encoder)[index]
        return replace(word, phones=scored.moved(word.start, word.end).phones)

    if not phones_placed:
        afresh = with_evidence(replace(around[index], phones=()))
        if [phone.symbol for phone in afresh.phones] == [phone.symbol for phone in word.phones]:
            return afresh
    return with_evidence(around[index])
