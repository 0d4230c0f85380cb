"""Stored comparisons. Each is kept whole in a media folder, and its words and peaks go in tables to be queried."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from tongue.core.errors import TongueError
from tongue.core.signals import Word
from tongue.feedback.results import VERSION, Comparison
from tongue.speech.passage import pair
from tongue.store import media, pieces
from tongue.store.database import Row, Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import Stored, recordings, update
from tongue.store.removal import delete_comparisons
from tongue.store.result_rows import result_rows
from tongue.store.word_reviews import reviews, update_positions
from tongue.trajectories.results import Method

_MADE_FROM = """
    SELECT c.id, c.recording_id, c.revision, features, stream, version, c.media,
        coalesce(list(r ORDER BY position) FILTER (position IS NOT NULL), []) AS used
    FROM comparisons c LEFT JOIN comparison_references r ON r.comparison_id = c.id
"""


def made_of(store: Store, learner: Stored, references: Sequence[Stored]) -> dict[Method, tuple[int, bool]]:
    """The id of each method's newest comparison of these recordings, and whether it would come out the same now."""
    wanted, found = {r.id: r.revision for r in references}, {}
    for row in store.rows(f"{_MADE_FROM} WHERE c.recording_id = ? GROUP BY ALL ORDER BY c.id", learner.id):
        used = {reference["recording_id"]: reference["revision"] for reference in row.used}
        if set(used) == set(wanted):
            fresh = (used, row.revision, row.version) == (wanted, learner.revision, VERSION)
            found[Method(row.features, row.stream)] = row.id, fresh
    return found


def references_used(store: Store) -> dict[int, tuple[list[int | None], Method]]:
    """By recording, the references and the method of the comparison that its lesson shows."""
    rows = store.rows(f"{_MADE_FROM} WHERE c.id IN (SELECT comparison_id FROM recordings) GROUP BY ALL")
    return {row.recording_id: _recipe(row) for row in rows}


def outdated(store: Store) -> list[tuple[int, list[int | None], Method, bool]]:
    """What to compare again because a recording was corrected: the recording, its references (None once deleted), the
    method, and whether its lesson shows it. A released lesson heeds only its own recording."""
    rows = store.rows(
        f"""{_MADE_FROM} WHERE c.id IN (
            SELECT c.id FROM comparisons c JOIN recordings r ON r.id = recording_id AND r.revision <> c.revision
            UNION SELECT c.comparison_id FROM comparison_references c
            JOIN recordings r ON r.id = recording_id AND r.revision <> c.revision
            ANTI JOIN recordings given ON given.released AND given.comparison_id = c.comparison_id
        ) GROUP BY ALL ORDER BY c.id DESC"""
    )
    shown = {r.comparison_id for r in recordings(store).values()}
    return [(row.recording_id, *_recipe(row), row.id in shown) for row in rows]


def of_older_method(store: Store, recording: int) -> list[tuple[list[int | None], Method]]:
    """The references and the method of each comparison of a recording that an earlier version made."""
    rows = store.rows(f"{_MADE_FROM} WHERE c.recording_id = ? AND version < ? GROUP BY ALL", recording, VERSION)
    return list(map(_recipe, rows))


def text_has_changed(store: Store, learner: Stored) -> bool:
    """Whether the words said in a recording are other than when its lesson was last compared."""
    rows = store.rows(
        """SELECT r.words, (SELECT list(word ORDER BY position) FROM words w
            WHERE w.comparison_id = r.comparison_id AND start_time IS NOT NULL) AS compared
        FROM recordings r WHERE id = ?""",
        learner.id,
    )
    return any(not pair(list(map(Word, row.words)), list(map(Word, row.compared or []))) for row in rows)


def _recipe(row: Row) -> tuple[list[int | None], Method]:
    return [reference["recording_id"] for reference in row.used], Method(row.features, row.stream)


def save_comparison(store: Store, lesson: Lesson, *, shown: bool) -> int:
    """Store it in place of any of the same recordings by the same method. `shown` makes it the lesson's own; without
    that, it never takes the place of one that a student has been given."""
    learner, references, result = lesson.learner, lesson.remaining_references, lesson.comparison
    with store.staging() as scratch:
        media.save(scratch / "result" / media.COMPARISON, result)
        with store.transaction():
            now = {row.id: row for row in store.rows("SELECT id, comparison_id, released, media FROM recordings")}
            if any(r.id not in now or now[r.id].media != r.media for r in (learner, *references)):
                raise TongueError("A recording was deleted or analysed again while it was being compared.")
            earlier, _ = made_of(store, learner, references).get(result.method, (None, False))
            is_shown = earlier is not None and earlier == now[learner.id].comparison_id
            if earlier is None or (is_shown and now[learner.id].released and not shown):
                number, is_shown = store.new_id(), False
            else:
                number = earlier
                delete_comparisons(store, [earlier])
            _insert(store, number, learner, references, result, store.keep(scratch / "result"))
            if shown or is_shown:
                show(store, learner.id, number)
    return number


def show(store: Store, recording: int, comparison: int) -> None:
    """Make a comparison the one that a recording's lesson shows. An earlier one of the same kind goes."""
    with store.transaction():
        made = {
            row.id: _recipe(row) for row in store.rows(f"{_MADE_FROM} WHERE c.recording_id = ? GROUP BY ALL", recording)
        }
        update(store, recording, comparison_id=comparison)
        if comparison not in made:
            raise TongueError("That comparison has been deleted.")
        if superseded := [number for number in made if number != comparison and made[number] == made[comparison]]:
            delete_comparisons(store, superseded)
        update_positions(store, recording)


def _insert(
    store: Store, number: int, learner: Stored, references: Sequence[Stored], result: Comparison, folder: str
) -> None:
    row = {"id": number, "recording_id": learner.id, "revision": learner.revision, "tracker": learner.tracker}
    row |= {"version": result.version, "made_at": datetime.now(), "notes": result.notes, "media": folder}
    store.insert("comparisons", [row | vars(result.method)])
    used: list[dict[str, object]] = [
        {
            "position": i,
            "recording_id": r.id,
            "revision": r.revision,
            "media": r.media,
            "pieces": pieces.encode(r.pieces),
        }
        for i, r in enumerate(references)
    ]
    for table, rows in (result_rows(result) | {"comparison_references": used}).items():
        store.insert(table, [{"comparison_id": number} | row for row in rows])


def load_lesson(store: Store, number: int) -> Lesson:
    """A stored comparison as it was made. Its references play as they were then, even if one was retaken since."""
    with store.unchanging():  # so that it is not replaced between its row and its file
        rows, known = store.rows(f"{_MADE_FROM} WHERE c.id = ? GROUP BY ALL", number), recordings(store)
        if not rows:
            raise TongueError("That comparison has been deleted.")
        row = rows[0]
        result = _load(store.media / row.media / media.COMPARISON)
    learner = known[row.recording_id]
    given = learner.released and learner.comparison_id == number
    changed = any(known[u["recording_id"]].revision != u["revision"] for u in row.used if u["recording_id"] in known)
    outdated = learner.revision != row.revision or (changed and not given)
    return _lesson(store, number, learner, row.used, result, outdated)


def released_lesson(store: Store, stored: Stored) -> Lesson:
    """A released lesson as its student sees it: as it was released, with the teacher's decisions and comments now."""
    with store.unchanging():
        for kept in store.rows("FROM kept_releases WHERE recording_id = ?", stored.id):
            then = replace(
                stored, title=kept.title, duration=kept.duration, media=kept.media, pieces=pieces.decode(kept.pieces)
            )
            used = store.rows("FROM comparison_references WHERE comparison_id = ? ORDER BY position", kept.id)
            result = _load(store.media / kept.comparison_media / media.COMPARISON)
            return _lesson(store, kept.id, then, list(map(vars, used)), result, outdated=False)
        return load_lesson(store, stored.comparison_id or 0)


def _lesson(
    store: Store, number: int, learner: Stored, used: Sequence[dict[str, Any]], result: Comparison, outdated: bool
) -> Lesson:
    """`used` are its rows of `comparison_references`."""
    known, references = recordings(store), []
    for row in used:
        now = known.get(row["recording_id"])
        references.append(now and replace(now, media=row["media"], pieces=pieces.decode(row["pieces"])))
    reviewed = reviews(store, learner.id, learner.pieces, [judgement.word for judgement in result.words])
    return Lesson(number, learner, references, result, reviewed, outdated)


@lru_cache(maxsize=8)
def _load(path: Path) -> Comparison:
    return media.load(path, Comparison)
