"""The teacher's decisions, comments and corrections. They are kept apart from the analysis, and so outlast it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from tongue.core.errors import TongueError
from tongue.core.geometry import resample
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.speech.passage import pair
from tongue.speech.phones import with_phones
from tongue.store.database import Store

SHORTEST_WORD = 0.02
MAX_COMMENT = 2000


@dataclass(frozen=True)
class Review:
    decision: Literal["confirmed", "dismissed"] | None = None
    comment: str = ""
    start_time: float | None = None
    end_time: float | None = None


def reviews(store: Store, number: int, words: Sequence[Word]) -> dict[int, Review]:
    """By position in `words`."""
    return {
        row.position: Review(row.decision, row.comment, row.start_time, row.end_time)
        for row in store.rows("FROM word_reviews WHERE recording_id = ? ORDER BY rowid", number)
        if row.position < len(words) and words[row.position].text == row.word
    }


def review_word(store: Store, number: int, words: Sequence[Word], position: int, **changes: Any) -> None:
    """Change some fields of a word's `Review`."""
    with store.transaction():
        review = replace(reviews(store, number, words).get(position, Review()), **changes)
        if len(review.comment) > MAX_COMMENT:
            raise TongueError(f"A comment can have up to {MAX_COMMENT:,} characters.")
        store.execute("DELETE FROM word_reviews WHERE recording_id = ? AND position = ?", number, position)
        store.insert(
            "word_reviews",
            [{"recording_id": number, "position": position, "word": words[position].text} | asdict(review)],
        )
        if "start_time" in changes:
            revise(store, number)


def room_for(words: Sequence[Word], position: int, duration: float) -> tuple[float, float]:
    """How far a word's boundaries may move: its neighbours give way, but do not vanish."""
    before, after = [w for w in words[:position] if w.said], [w for w in words[position + 1 :] if w.said]
    return before[-1].start + SHORTEST_WORD if before else 0.0, after[0].end - SHORTEST_WORD if after else duration


def move_word(store: Store, number: int, words: Sequence[Word], position: int, start: float, end: float) -> None:
    low, high = room_for(words, position, np.inf)
    if not (low - 1e-6 <= start and end <= high + 1e-6 and end - start >= SHORTEST_WORD - 1e-6):
        raise TongueError("A word must last at least 0.02 s, and cannot cover the words beside it.")
    review_word(store, number, words, position, start_time=start, end_time=end)


def move_point(store: Store, number: int, contours: Contours, frame: int, point: int, place: Sequence[float]) -> None:
    """The frame's whole contour is kept, so that it still means something under another tracker."""
    points = contours.points[np.searchsorted(contours.frames, frame)].copy()
    points[point] = place
    with store.transaction():
        where = "contour_corrections WHERE recording_id = ? AND frame = ?"
        earlier = [
            i for row in store.rows(f"FROM {where}", number, frame) if len(row.points) == len(points) for i in row.moved
        ]
        store.execute(f"DELETE FROM {where}", number, frame)
        shape = [[None, None] if np.isnan(x + y) else [x, y] for x, y in points.tolist()]
        row = {"recording_id": number, "frame": frame, "points": shape, "moved": sorted({*earlier, point})}
        store.insert("contour_corrections", [row])
        revise(store, number)


def undo_points(store: Store, number: int, frames: Sequence[int]) -> None:
    with store.transaction():
        store.execute("DELETE FROM contour_corrections WHERE recording_id = ? AND frame IN ?", number, list(frames))
        revise(store, number)


def corrected_frames(store: Store, number: int) -> dict[int, tuple[np.ndarray, list[int]]]:
    """Each corrected frame's contour, and which of its points were moved."""
    rows = store.rows("FROM contour_corrections WHERE recording_id = ? ORDER BY frame", number)
    return {row.frame: (np.array(row.points, float), row.moved) for row in rows}


def revise(store: Store, number: int) -> None:
    store.execute("UPDATE recordings SET revision = revision + 1 WHERE id = ?", number)


def follow_text(store: Store, number: int, old: Sequence[Word], new: Sequence[Word]) -> None:
    """Move the reviews to the same words of a changed text."""
    pairs, kept = pair(old, new), reviews(store, number, old)
    store.execute("DELETE FROM word_reviews WHERE recording_id = ?", number)
    rows = [
        {"recording_id": number, "position": pairs[i], "word": new[pairs[i]].text} | asdict(review)
        for i, review in kept.items()
        if i in pairs
    ]
    store.insert("word_reviews", rows)


def apply(store: Store, number: int, reading: Reading) -> Reading:
    contours, fixed = reading.contours, corrected_frames(store, number)
    points, confidence = contours.points.copy(), contours.confidence.copy()
    for row in np.flatnonzero(np.isin(contours.frames, list(fixed))):
        shape, moved = fixed[int(contours.frames[row])]
        if len(shape) == points.shape[1]:
            points[row], confidence[row, moved] = shape, 1
        else:
            points[row], confidence[row] = resample(shape[None, np.isfinite(shape).all(axis=1)], points.shape[1])[0], 1
    reading = replace(reading, contours=replace(contours, points=points, confidence=confidence))
    return with_boundaries(store, number, reading) if len(reading.spans) else reading


def with_boundaries(store: Store, number: int, reading: Reading) -> Reading:
    words = list(reading.words)
    for position, review in reviews(store, number, words).items():
        start, end = review.start_time, review.end_time
        if start is None or end is None:
            continue
        for index, word in enumerate(words):
            if index == position:
                moved = replace(word.moved(start, end), confidence=1.0)
                words[index] = moved if word.said else with_phones([moved])[0]
            elif word.said and index < position and word.end > start:
                words[index] = word.moved(min(word.start, start), start)
            elif word.said and index > position and word.start < end:
                words[index] = word.moved(end, max(word.end, end))
    return reading if tuple(words) == reading.words else replace(reading, words=tuple(words))
