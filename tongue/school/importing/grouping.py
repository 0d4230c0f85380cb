"""Which of a speaker's files of one day and one text make one lesson.

A later file replaces the words that it repeats, so two whole readings must stay apart. Nothing has been heard yet:
a file is judged by its name, its TextGrid or prompt, or its length. One that could be a whole reading counts as one.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import median

from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT
from tongue.core.signals import Word
from tongue.school.importing.entries import Entry
from tongue.speech import passage

_FASTEST_WORDS_A_SECOND = 4.5
"""Well above reading aloud, which is about 2.5 to 3.5: a file that would need more cannot hold the whole text."""
_BRISK_WORDS_A_SECOND = 3.0
_MOST_OF_A_TEXT = 0.8
_SLOWEST_WORDS_A_SECOND, _SILENT_ENDS = 0.5, 10.0
_LONGEST_SENTENCE = 45
"""In words."""

_NAMED_AS_A_PART = re.compile(r"(?<![a-z])(?:retake|(?:sentence|sent|part)[\s_-]*\d)", re.IGNORECASE)


def is_retake(entry: Entry) -> bool:
    return "retake" in entry.place.stem.lower()


def lesson_numbers(entries: Sequence[Entry], text: str | None) -> list[int]:
    """For each file, in reading order, its lesson's number from 1. A part joins the lesson of the file before it."""
    words = _words(passage.WOLF if text is None else text)
    own_words = [_own_words(entry) for entry in entries]
    if text is None and all(own_words) and not all(_are_from(own, words) for own in own_words):
        return _by_own_words(entries, own_words)
    if _is_a_file_for_each_sentence(entries, words):
        return [1] * len(entries)
    numbers, number = [], 0
    for entry, own in zip(entries, own_words, strict=True):
        if number == 0 or not _is_part(entry, own, words):
            number += 1
        numbers.append(number)
    return numbers


def _is_a_file_for_each_sentence(entries: Sequence[Entry], words: Sequence[Word]) -> bool:
    """In a short text a slow sentence can take as long as a fast reading of it all, so the files are judged together:
    the usual one is too short for the text, and none is far longer."""
    if not words or not len(entries) == words[-1].sentence + 1 > 2:
        return False
    if any(entry.words or not entry.has_audio for entry in entries):
        return False
    usual, longest = median(entry.duration for entry in entries), max(entry.duration for entry in entries)
    return len(words) > _BRISK_WORDS_A_SECOND * usual and longest < 2.5 * usual


def _is_part(entry: Entry, own: Sequence[Word], words: Sequence[Word]) -> bool:
    if _NAMED_AS_A_PART.search(entry.place.stem):
        return True
    if pairs := passage.pair(own, words):
        return len(pairs) < _MOST_OF_A_TEXT * len(words)
    return entry.has_audio and not entry.words and len(words) > _FASTEST_WORDS_A_SECOND * entry.duration > 0


def _own_words(entry: Entry) -> Sequence[Word]:
    """Those of its TextGrid or prompt, unless they are too few to be all that it holds: a label, or chosen words."""
    words = entry.words or _words(entry.prompt)
    return words if entry.duration < _SILENT_ENDS + len(words) / _SLOWEST_WORDS_A_SECOND else ()


def _are_from(own: Sequence[Word], words: Sequence[Word]) -> bool:
    return len(passage.pair(own, words)) >= _MOST_OF_A_TEXT * len(own)


def _by_own_words(entries: Sequence[Entry], own_words: Sequence[Sequence[Word]]) -> list[int]:
    """With no text to go by, short files go together until one says again what the lesson already holds."""
    numbers, number = [], 0
    so_far: list[Sequence[Word]] = []
    for entry, own in zip(entries, own_words, strict=True):
        repeats = any(len(passage.pair(own, other)) >= _MOST_OF_A_TEXT * max(len(own), len(other)) for other in so_far)
        is_long = any(len(words) > _LONGEST_SENTENCE for words in (own, *so_far))
        if not so_far or ((repeats or is_long) and not is_retake(entry)):
            number, so_far = number + 1, []
        so_far.append(own)
        numbers.append(number)
    return numbers


def _words(text: str) -> tuple[Word, ...]:
    if text != NO_TEXT:
        with suppress(TongueError):  # a prompt may be empty
            return passage.parse(text)
    return ()
