"""Giving a lesson to its student, and taking it back.

When a released lesson gets a retake or a new analysis, what was released is kept in `kept_releases`, and the student
sees that until the teacher releases the lesson again. Its references are rows of `comparison_references`, under its id.
"""

import uuid

from tongue.store.database import Store
from tongue.store.pieces import decode
from tongue.store.recordings import recording, update
from tongue.store.withdrawals import RELEASE_SECRET, withdraw


def release(store: Store, number: int) -> None:
    with store.transaction():
        if not recording(store, number).released:
            update(store, number, released=True, release_key=uuid.uuid4().hex)
        drop_kept(store, number)


def take_back(store: Store, number: int) -> None:
    """No backup will give the lesson to the student again."""
    with store.transaction():
        ended = store.rows(f"SELECT {RELEASE_SECRET} AS secret FROM recordings WHERE id = ? AND released", number)
        update(store, number, released=False)
        withdraw(store, [row.secret for row in ended])
        drop_kept(store, number)


def before_takes_change(store: Store, number: int, removed: set[int]) -> None:
    """Keep what the student sees. If that plays a take that is being removed for good, the lesson is taken back."""
    with store.transaction():
        stored = recording(store, number)
        if stored.released and not stored.changed_since_release:
            _keep(store, number)
        for kept in store.rows("SELECT pieces FROM kept_releases WHERE recording_id = ?", number):
            if removed & {piece.take for piece in decode(kept.pieces)}:
                take_back(store, number)


def _keep(store: Store, number: int) -> None:
    store.execute(
        """INSERT INTO kept_releases BY NAME SELECT nextval('ids') AS id, r.id AS recording_id, title, duration,
            r.media, pieces, c.media AS comparison_media
        FROM recordings r JOIN comparisons c ON c.id = r.comparison_id WHERE r.id = ?""",
        number,
    )
    store.execute(
        """INSERT INTO comparison_references SELECT used.* REPLACE (k.id AS comparison_id)
        FROM kept_releases k JOIN recordings r ON r.id = k.recording_id
        JOIN comparison_references used ON used.comparison_id = r.comparison_id WHERE r.id = ?""",
        number,
    )


def drop_kept(store: Store, number: int) -> None:
    """The student of a released lesson sees it as it is now."""
    kept = "FROM kept_releases WHERE recording_id = ?"
    with store.transaction():
        store.execute(f"DELETE FROM comparison_references WHERE comparison_id IN (SELECT id {kept})", number)
        store.execute(f"DELETE {kept}", number)
