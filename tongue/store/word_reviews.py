"""What the teacher has said of a lesson's words.

A row names its word by the text that the teacher saw and a place in that text, and finds it again in whatever text the
lesson has later. One whose word is gone waits, and comes back with the word.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Literal

from tongue.core.signals import Word
from tongue.speech.passage import pair
from tongue.store.database import Row, Store
from tongue.store.pieces import Pieces, piece_of, pieces_of

Decision = Literal["confirmed", "dismissed"]
WHOLE_WORD = ""
"""In place of a sound: the word as a whole."""

_BY_TEXT = """
    SELECT text, list(struct_pack(*COLUMNS(* EXCLUDE (text)))) AS reviews
    FROM word_reviews WHERE recording_id = ? GROUP BY text
"""


@dataclass(frozen=True)
class Review:
    decision: Decision | None = None
    """On the word as a whole."""
    comment: str = ""
    cue: str = ""
    """The teacher's own, in place of the usual one."""
    confirmed_sounds: tuple[str, ...] = ()
    dismissed_sounds: tuple[str, ...] = ()
    start_time: float | None = None
    end_time: float | None = None
    phone_boundaries: tuple[float, ...] = ()
    """Those inside the word, if they were moved."""

    @property
    def decisions(self) -> dict[str, Decision]:
        """The one decision on each sound, and on the `WHOLE_WORD`."""
        decisions: dict[str, Decision] = {WHOLE_WORD: self.decision} if self.decision else {}
        decisions |= dict.fromkeys(self.confirmed_sounds, "confirmed")
        return decisions | dict.fromkeys(self.dismissed_sounds, "dismissed")

    def with_decisions(self, decisions: Mapping[str, Decision | None]) -> "Review":
        def sounds(decision: Decision) -> tuple[str, ...]:
            return tuple(sound for sound in decisions if sound != WHOLE_WORD and decisions[sound] == decision)

        on_word = decisions.get(WHOLE_WORD)
        return replace(
            self, decision=on_word, confirmed_sounds=sounds("confirmed"), dismissed_sounds=sounds("dismissed")
        )

    @property
    def moved(self) -> bool:
        return self.start_time is not None

    def later_by(self, seconds: float) -> "Review":
        if self.start_time is None or self.end_time is None:
            return self
        start, end, *inside = (time + seconds for time in (self.start_time, self.end_time, *self.phone_boundaries))
        return replace(self, start_time=start, end_time=end, phone_boundaries=tuple(inside))


def reviews(store: Store, number: int, pieces: Pieces, words: Sequence[Word]) -> dict[int, Review]:
    """By position in `words`, on the lesson's clock. A word that was retaken keeps only its comment and its cue."""
    found: dict[int, Review] = {}
    placed = _placed(store, number, words)
    for position, row in placed:
        found[position] = Review(comment=row.comment, cue=row.cue)
    for position, row in placed:
        if _is_about(row, pieces, words[position]):
            found[position] = _on_lessons_clock(row, pieces)
    return found


def save_reviews(store: Store, number: int, pieces: Pieces, words: Sequence[Word], new: Mapping[int, Review]) -> None:
    """Replace the reviews of some of `words`. The words and pieces are those that the teacher was looking at."""
    with store.transaction():
        pieces_of(store, number)
        replaced = [row.id for i, row in _placed(store, number, words) if i in new and _is_about(row, pieces, words[i])]
        store.execute("DELETE FROM word_reviews WHERE id IN ?", replaced)
        ids = store.rows("SELECT nextval('ids') AS id FROM range(?)", len(new))
        text, rows = [word.text for word in words], []
        for numbered, (position, review) in zip(ids, new.items(), strict=True):
            word = words[position]
            if not word.said and review.start_time is not None and review.end_time is not None:
                word = word.moved(review.start_time, review.end_time)
            piece = piece_of(pieces, word)
            row = {"id": numbered.id, "recording_id": number, "take_id": piece.take if word.said else None}
            row |= {"word": word.text, "text": text, "text_position": position}
            rows.append(row | asdict(review.later_by(-piece.delay)))
        store.insert("word_reviews", rows)
        update_positions(store, number)


def update_positions(store: Store, number: int) -> None:
    """For queries, give each row its place among the words that the lesson shows now."""
    with store.transaction():
        if not store.rows("SELECT 1 FROM word_reviews WHERE recording_id = ? LIMIT 1", number):
            return
        shown = store.rows(
            """SELECT word, start_time, end_time FROM words
            WHERE comparison_id = (SELECT comparison_id FROM recordings WHERE id = ?) ORDER BY position""",
            number,
        )
        words = [Word(row.word, row.start_time or 0, row.end_time or 0) for row in shown]
        pieces = pieces_of(store, number)
        ids = {i: row.id for i, row in _placed(store, number, words) if _is_about(row, pieces, words[i])}
        store.execute("UPDATE word_reviews SET position = NULL WHERE recording_id = ?", number)
        store.execute(
            """UPDATE word_reviews v SET position = n.position, word = n.word FROM (
                SELECT unnest(?::INTEGER[]) AS id, unnest(?::INTEGER[]) AS position, unnest(?::VARCHAR[]) AS word
            ) n WHERE v.id = n.id""",
            list(ids.values()),
            list(ids),
            [words[position].text for position in ids],
        )


def _placed(store: Store, number: int, words: Sequence[Word]) -> list[tuple[int, Row]]:
    """The rows whose word is among `words`, each with its position there, the oldest first."""
    text = tuple(word.text for word in words)
    placed = []
    for written in store.rows(_BY_TEXT, number):
        positions = _pairs(tuple(written.text), text)
        rows = (Row(**columns) for columns in written.reviews)
        placed += [(positions[row.text_position], row) for row in rows if row.text_position in positions]
    return sorted(placed, key=lambda found: found[1].id)


@lru_cache(maxsize=64)
def _pairs(text: tuple[str, ...], other: tuple[str, ...]) -> dict[int, int]:
    return pair(list(map(Word, text)), list(map(Word, other)))


def _is_about(row: Row, pieces: Pieces, word: Word) -> bool:
    """Whether a row was written about this very utterance of its word, and not about another take's."""
    if row.take_id is None:  # the word had not been said, and so it was the text's word that was meant
        return row.decision is None or not word.said
    return not word.said or piece_of(pieces, word).take == row.take_id


def _on_lessons_clock(row: Row, pieces: Pieces) -> Review:
    review = Review(row.decision, row.comment, row.cue, tuple(row.confirmed_sounds), tuple(row.dismissed_sounds))
    if row.start_time is None:
        return review
    middle = (row.start_time + row.end_time) / 2
    for piece in pieces:
        if piece.take == row.take_id and piece.start <= middle + piece.delay < piece.end:
            inside = tuple(row.phone_boundaries)
            moved = replace(review, start_time=row.start_time, end_time=row.end_time, phone_boundaries=inside)
            return moved.later_by(piece.delay)
    return review
