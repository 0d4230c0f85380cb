"""The teacher's corrections of contours, and how all corrections enter a reading. They outlast any new analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.model import can_say
from tongue.core.errors import TongueError
from tongue.core.geometry import resample
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.speech.phones import place
from tongue.store.database import Store
from tongue.store.pieces import Piece, Pieces, pieces_of
from tongue.store.word_reviews import Review, reviews

SHORTEST_WORD = 0.02
_OF_FRAME = "contour_corrections WHERE take_id = ? AND frame = ?"


def move_point(store: Store, number: int, contours: Contours, frame: int, point: int, place: Sequence[float]) -> None:
    """The frame's whole contour is kept, so that it still means something under another tracker."""
    points = contours.points[np.searchsorted(contours.frames, frame)].copy()
    points[point] = place
    with store.transaction():
        piece = _piece_with(pieces_of(store, number), frame)
        take, frame = piece.take, frame - piece.frames_before
        rows = store.rows(f"FROM {_OF_FRAME}", take, frame)
        moved = {point, *(i for row in rows if len(row.points) == len(points) for i in row.moved)}
        store.execute(f"DELETE FROM {_OF_FRAME}", take, frame)
        shape = [[None, None] if np.isnan(x + y) else [x, y] for x, y in piece.to_take(points).tolist()]
        row = {"recording_id": number, "take_id": take, "frame": frame, "points": shape, "moved": sorted(moved)}
        store.insert("contour_corrections", [row])
        revise(store, number)


def undo_points(store: Store, number: int, frames: Sequence[int]) -> None:
    with store.transaction():
        pieces = pieces_of(store, number)
        for frame in frames:
            piece = _piece_with(pieces, frame)
            store.execute(f"DELETE FROM {_OF_FRAME}", piece.take, frame - piece.frames_before)
        revise(store, number)


def _piece_with(pieces: Pieces, frame: int) -> Piece:
    for piece in pieces:
        if piece.has_frame(frame):
            return piece
    raise TongueError("That frame is no longer in the lesson.")


def corrected_frames(store: Store, number: int, pieces: Pieces = ()) -> dict[int, tuple[np.ndarray, list[int]]]:
    """By the lesson's frame number: each corrected contour (k, 2), and which of its points were moved."""
    rows = store.rows("FROM contour_corrections WHERE recording_id = ? ORDER BY frame", number)
    return {
        row.frame + piece.frames_before: (piece.to_lesson(np.array(row.points, float)), row.moved)
        for piece in (pieces or pieces_of(store, number) if rows else ())
        for row in rows
        if row.take_id == piece.take and piece.has_frame(row.frame + piece.frames_before)
    }


def revise(store: Store, number: int) -> None:
    store.execute("UPDATE recordings SET revision = revision + 1 WHERE id = ?", number)


def apply(store: Store, number: int, pieces: Pieces, reading: Reading) -> Reading:
    contours, fixed = reading.contours, corrected_frames(store, number, pieces)
    points, confidence = contours.points.copy(), contours.confidence.copy()
    for row in np.flatnonzero(np.isin(contours.frames, list(fixed))):
        shape, moved = fixed[int(contours.frames[row])]
        if len(shape) == points.shape[1]:
            points[row], confidence[row, moved] = shape, 1
        else:
            points[row], confidence[row] = resample(shape[None, np.isfinite(shape).all(axis=1)], points.shape[1])[0], 1
    reading = replace(reading, contours=replace(contours, points=points, confidence=confidence))
    return with_boundaries(reading, reviews(store, number, pieces, reading.words)) if len(reading.spans) else reading


def with_boundaries(reading: Reading, reviewed: Mapping[int, Review]) -> Reading:
    """The words where the teacher put them, and their neighbours making way.

    A phone that has moved loses its audio evidence, which was about another stretch of audio.
    """
    moved = {
        position: _placed(_with_phones(reading, position), review.start_time, review.end_time, review.phone_boundaries)
        for position, review in reviewed.items()
        if review.start_time is not None and review.end_time is not None
    }
    if not moved:
        return reading
    in_the_way = sorted(moved.values(), key=lambda word: word.start)
    words = (moved.get(position) or _giving_way(word, in_the_way) for position, word in enumerate(reading.words))
    return replace(reading, words=tuple(words))


def _with_phones(reading: Reading, position: int) -> Word:
    """A word that was not heard gets the dictionary's phones, unless its text is in another language."""
    word = reading.words[position]
    other_language = reading.timing == "textgrid" and not can_say(reading)
    return word if word.said or other_language else place(Word(word.text, 0, 1, word.sentence))


def _placed(word: Word, start: float, end: float, inside: Sequence[float] = ()) -> Word:
    placed = replace(word.moved(start, end), confidence=1.0)
    phones = placed.phones
    if inside and len(inside) == len(phones) - 1:
        spans = zip(phones, (start, *inside), (*inside, end), strict=True)
        phones = tuple(replace(phone, start=first, end=last) for phone, first, last in spans)
    return replace(placed, phones=phones).unscored()


def _giving_way(word: Word, others: Sequence[Word]) -> Word:
    """What is left of a word beside others that overlap it: the longer side of each."""
    start, end = word.start, word.end
    for other in others:
        if other.start < end and other.end > start:
            start, end = (start, other.start) if other.start - start > end - other.end else (other.end, end)
    if (start, end) == (word.start, word.end):
        return word
    if end <= start:
        return Word(word.text, sentence=word.sentence)
    return replace(_placed(word, start, end), confidence=word.confidence)
