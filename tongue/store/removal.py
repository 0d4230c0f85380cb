"""Delete things with all that belongs to them. Media goes with its last row."""

import shutil
from collections.abc import Sequence

from tongue.core.errors import TongueError
from tongue.store.credentials import revoke_code
from tongue.store.database import Store
from tongue.store.recordings import forget_readings


def delete_comparisons(store: Store, numbers: Sequence[int]) -> None:
    with store.transaction():
        for table in ("words", "phones", "tokens", "peaks", "comparison_references"):
            store.execute(f"DELETE FROM {table} WHERE comparison_id IN ?", list(numbers))
        store.execute("DELETE FROM comparisons WHERE id IN ?", list(numbers))


def withdraw_references(store: Store, numbers: Sequence[int]) -> None:
    """Recordings serve as references no longer. Comparisons that used one keep their results, and lose its frames."""
    chosen = list(numbers)
    with store.transaction():
        store.execute(
            "UPDATE comparison_references SET recording_id = NULL, media = NULL, pieces = NULL WHERE recording_id IN ?",
            chosen,
        )
        for table in ("set_members", "new_natives"):
            store.execute(f"DELETE FROM {table} WHERE recording_id IN ?", chosen)
        _drop_empty_sets(store)


def delete_recordings(store: Store, numbers: Sequence[int]) -> None:
    chosen = list(numbers)
    with store.transaction(scrub=True):
        for table in ("comparisons", "kept_releases"):
            delete_comparisons(store, _ids(store, f"{table} WHERE recording_id IN ?", chosen))
        withdraw_references(store, chosen)
        store.execute(
            "UPDATE speakers SET model = NULL WHERE id IN (SELECT speaker_id FROM recordings WHERE id IN ?)", chosen
        )
        _delete_rows_with(store, "recording_id", chosen)
        store.execute("DELETE FROM recordings WHERE id IN ?", chosen)
    forget_readings()


def delete_speakers(store: Store, numbers: Sequence[int]) -> None:
    with store.transaction(scrub=True):
        for number in numbers:
            revoke_code(store, number)
        delete_recordings(store, _ids(store, "recordings WHERE speaker_id IN ?", list(numbers)))
        _delete_rows_with(store, "speaker_id", list(numbers))
        store.execute("DELETE FROM speakers WHERE id IN ?", list(numbers))
        for number in numbers:
            shutil.rmtree(store.unstored / str(number), ignore_errors=True)


def delete_set(store: Store, number: int) -> None:
    """Recordings that came in another school's file and are in no other set go too, even if they were taken out of
    this one earlier, and so do their speakers. The school's own stay."""
    with store.transaction(scrub=True):
        if not _ids(store, "reference_sets WHERE id = ?", number):
            raise TongueError("That reference set has been deleted.")
        store.execute("DELETE FROM set_members WHERE reference_set_id = ?", number)
        imported = store.rows(
            "FROM recordings WHERE companions = '' AND id NOT IN (SELECT recording_id FROM set_members)"
        )
        delete_recordings(store, [row.id for row in imported])
        left_with_nothing = "speakers WHERE id IN ? AND id NOT IN (SELECT speaker_id FROM recordings)"
        delete_speakers(store, _ids(store, left_with_nothing, [row.speaker_id for row in imported]))


def _drop_empty_sets(store: Store) -> None:
    store.execute("DELETE FROM reference_sets WHERE id NOT IN (SELECT reference_set_id FROM set_members)")
    store.execute(
        "UPDATE recordings SET reference_set_id = NULL WHERE reference_set_id NOT IN (SELECT id FROM reference_sets)"
    )


def _ids(store: Store, rows: str, *values: object) -> list[int]:
    return [row.id for row in store.rows(f"SELECT id FROM {rows}", *values)]


def _delete_rows_with(store: Store, column: str, numbers: list[int]) -> None:
    """From every table that has the column, so that a new table cannot be forgotten."""
    tables = "SELECT table_name FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid) WHERE column_name = ?"
    for row in store.rows(tables, column):
        store.execute(f"DELETE FROM {row.table_name} WHERE {column} IN ?", numbers)
