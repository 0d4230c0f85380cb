"""Bring a database file, and the media and jobs beside it, up to this version of the schema."""

from pathlib import Path

import duckdb

from tongue.core.errors import BadFile
from tongue.store import schema, version_1, version_2
from tongue.store.database import connect

CONVERSIONS = {2: version_1.convert, 3: version_2.convert}
"""What follows a migration's SQL, in the same transaction. Each is given the connection and the store's folder."""


def version_of(path: Path) -> int:
    """Reads without changing the file, and refuses one from a newer Tongue."""
    try:
        with connect(path, writing=False) as connection:
            version = int(connection.execute("SELECT max(version) FROM schema_version").fetchall()[0][0])
    except duckdb.Error as error:
        raise BadFile(path, "is damaged, or was made by a newer Tongue or by another program") from error
    if version > len(schema.MIGRATIONS):
        raise BadFile(path, "was made by a newer version of Tongue, so update Tongue to open it")
    return version


def is_current(path: Path) -> bool:
    return version_of(path) == len(schema.MIGRATIONS)


def migrate(path: Path) -> None:
    """Run the migrations that are due, in order, each whole or not at all. A missing file is created."""
    done = version_of(path) if path.exists() else 0
    with connect(path, writing=True) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)")
        for version, script in enumerate(schema.MIGRATIONS[done:], done + 1):
            connection.execute(f"BEGIN; {script}")
            if done and version in CONVERSIONS:
                CONVERSIONS[version](connection, path.parent)
            connection.execute(f"INSERT INTO schema_version VALUES ({version}); COMMIT")
        connection.execute("CHECKPOINT")
