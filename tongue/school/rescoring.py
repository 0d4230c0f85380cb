"""Judge again, from the stored audio, the words whose boundaries the teacher has moved."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tongue.core.options import Accent
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.io.audio import read_audio
from tongue.speech.acoustics import Frames, new_encoder
from tongue.speech.description import REACH
from tongue.speech.download import NotDownloaded
from tongue.speech.encoder import HOP, RATE, STEP
from tongue.speech.phones import place
from tongue.speech.scoring import frame_span, score_word
from tongue.speech.search import MARGIN
from tongue.store import recordings
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.store.word_reviews import Review, reviews


def rescored(store: Store, stored: Stored, reading: Reading) -> Reading:
    """A corrected reading, with fresh audio evidence for each word that was moved or had to give way."""
    reviewed, audio = reviews(store, stored.id, stored.pieces, reading.words), recordings.audio_path(store, stored)
    if audio is None or not any(review.moved for review in reviewed.values()):
        return reading
    found = recordings.original_reading(store, stored).words
    if not any(phone.audio for word in found for phone in word.phones):  # too noisy, say, or never scored
        return reading
    words, accent = list(reading.words), stored.used_options().accent
    for position, word in enumerate(reading.words):
        if not word.said or word == found[position]:
            continue
        if _in_the_same_frames(word, found[position]):
            phones = zip(word.phones, found[position].phones, strict=True)
            words[position] = replace(word, phones=tuple(replace(new, audio=old.audio) for new, old in phones))
            continue
        phones_placed = bool(reviewed.get(position, Review()).phone_boundaries)
        with suppress(NotDownloaded):  # the word is then not judged by its audio, and the lesson still opens
            words[position] = _scored(audio, word.unscored(), phones_placed, accent)
    return replace(reading, words=tuple(words))


def _in_the_same_frames(word: Word, found: Word) -> bool:
    is_near = max(abs(word.start - found.start), abs(word.end - found.end)) < STEP / 2
    return is_near and [phone.symbol for phone in word.phones] == [phone.symbol for phone in found.phones]


@lru_cache(maxsize=512)
def _scored(audio: Path, word: Word, phones_placed: bool, accent: Accent) -> Word:
    """Phones that merely stretched with their word lie in the wrong places, so they are looked for afresh. They are
    kept if the teacher placed them, or if the search would change which phones were meant."""
    samples, (start, end) = read_audio(audio, RATE), frame_span(word)
    if samples is None or start >= len(samples) // HOP:
        return word
    first = max(0, start - MARGIN - REACH)
    frames = Frames(new_encoder().excerpt(samples, first, end + MARGIN + REACH))
    shifted = word.moved(word.start - first * STEP, word.end - first * STEP)

    def with_evidence(own: Word) -> Word:
        return replace(word, phones=score_word(own, frames, accent).moved(word.start, word.end).phones)

    if not phones_placed:
        afresh = with_evidence(place(shifted))
        if [phone.symbol for phone in afresh.phones] == [phone.symbol for phone in word.phones]:
            return afresh
    return with_evidence(shifted)
