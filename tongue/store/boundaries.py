"""Moving the boundaries of words and phones. `corrections.with_boundaries` puts the moves into a reading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.core.errors import TongueError
from tongue.core.signals import Word
from tongue.store.corrections import SHORTEST_WORD, revise
from tongue.store.database import Store
from tongue.store.decisions import change_reviews
from tongue.store.lesson import Lesson
from tongue.store.pieces import piece_of
from tongue.store.word_reviews import Review, reviews

SHORTEST_PHONE = 0.005
_ROUNDING = 1e-6


def room_for(words: Sequence[Word], position: int, duration: float) -> tuple[float, float]:
    """How far a word's boundaries may move: its neighbours in time give way, but do not vanish."""
    word, others = words[position], [(i, w) for i, w in enumerate(words) if w.said and i != position]
    before = [w.start for i, w in others if (w.start < word.start if word.said else i < position)]
    after = [w.end for i, w in others if (w.start >= word.start if word.said else i > position)]
    return max(before) + SHORTEST_WORD if before else 0.0, min(after) - SHORTEST_WORD if after else duration


def move_word(store: Store, lesson: Lesson, position: int, start: float, end: float) -> None:
    """Its phones stretch with it."""
    _move(store, lesson, position, start, end, None)


def put_word(store: Store, lesson: Lesson, position: int, start: float, end: float) -> None:
    """Anywhere in the recording. The words that were there give way, and one that is covered counts as not said."""
    _move(store, lesson, position, start, end, None, anywhere=True)


def move_phones(store: Store, lesson: Lesson, position: int, edges: Sequence[float]) -> None:
    """`edges` are the word's start, each boundary between two of its phones, and its end."""
    if len(edges) != max(1, len(lesson.words[position].phones)) + 1:
        raise TongueError("Those boundaries are not this word’s: open the lesson again.")
    if not (np.diff(edges) >= SHORTEST_PHONE - _ROUNDING).all():
        raise TongueError(f"Each sound must last at least {SHORTEST_PHONE} s, and keep its place in the word.")
    _move(store, lesson, position, edges[0], edges[-1], tuple(map(float, edges[1:-1])))


def reset_word(store: Store, lesson: Lesson, position: int) -> None:
    """Give a word and its phones the boundaries that the analysis found."""
    with store.transaction():
        change_reviews(store, lesson, [position], lambda _, review: _unmoved(review))
        revise(store, lesson.learner.id)


def _move(
    store: Store,
    lesson: Lesson,
    position: int,
    start: float,
    end: float,
    inside: tuple[float, ...] | None,
    *,
    anywhere: bool = False,
) -> None:
    """A neighbour that was moved before gives way in its own row, so that the rows can be applied in any order."""
    with store.transaction():
        known = reviews(store, lesson.learner.id, lesson.learner.pieces, lesson.words)
        spans = {i: (r.start_time, r.end_time) for i, r in known.items() if r.start_time is not None and r.end_time}
        words = [word.moved(*spans[i]) if i in spans else word for i, word in enumerate(lesson.words)]
        last = max(lesson.learner.duration, words[position].end) + 1
        low, high = (0.0, last) if anywhere else room_for(words, position, last)
        if not (low - _ROUNDING <= start and end <= high + _ROUNDING and end - start >= SHORTEST_WORD - _ROUNDING):
            raise TongueError(f"A word must last at least {SHORTEST_WORD} s, and cannot cover the words beside it.")
        pieces, word = lesson.learner.pieces, lesson.words[position]
        if word.said and piece_of(pieces, word.moved(start, end)) != piece_of(pieces, word):
            raise TongueError("A word cannot be moved across the join between two of a lesson’s files.")

        def moved(index: int, review: Review) -> Review:
            if index == position:
                review = _stretched(review, float(start), float(end))
                return review if inside is None else replace(review, phone_boundaries=inside)
            other = words[index]
            first, last = (other.start, start) if other.start < start else (end, other.end)
            return _stretched(review, first, last) if first < last else _unmoved(review)

        overlapped = [i for i in spans if i != position and words[i].start < end and words[i].end > start]
        change_reviews(store, lesson, [position, *overlapped], moved)
        revise(store, lesson.learner.id)


def _unmoved(review: Review) -> Review:
    return replace(review, start_time=None, end_time=None, phone_boundaries=())


def _stretched(review: Review, start: float, end: float) -> Review:
    inside = np.interp(review.phone_boundaries, [review.start_time or 0, review.end_time or 0], [start, end])
    return replace(review, start_time=start, end_time=end, phone_boundaries=tuple(inside.tolist()))
