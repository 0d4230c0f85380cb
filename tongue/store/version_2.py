"""Convert what format 2 stored: each comparison gets its rows of `tokens`."""

from contextlib import suppress
from pathlib import Path

import duckdb

from tongue.store import media
from tongue.store.version_1 import DAMAGED, add_rows


def convert(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """One damaged media file does not stop the upgrade."""
    for number, name in connection.execute("SELECT id, media FROM comparisons").fetchall():
        with suppress(*DAMAGED):
            add_rows(connection, "tokens", number, folder / "media" / name / media.COMPARISON)
