"""Bring the stores that earlier versions kept under Windows' AppData to where the store is now.

The Microsoft Store's Python redirects new folders under AppData into its own package, which other Pythons do not see
and which is deleted with it. So there may be several stores, one for each Python that was used.
"""

import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from tongue.core.errors import TongueError
from tongue.core.renaming import rename

_PLACES = ("Tongue", "Packages/*Python*/LocalCache/Local/Tongue")
_DOWNLOADS = "Cache"


def bring_along(app_data: Path, home: Path) -> None:
    """The store with most media becomes `home`, unless that is in use; any other goes among its backups.

    Each is moved by one rename, so it is always whole in one place, and no copy of it is left behind.
    """
    if not _stores_under(app_data):
        return
    with FileLock(home.with_name(".tongue-moving.lock")):
        for store in _stores_under(app_data):
            with suppress(OSError):
                home.rmdir()  # if it is empty
            aside = (home / "backups" / f"earlier store {number}" for number in count(1))
            target = next(path for path in aside if not path.exists()) if home.exists() else home
            _move(store, target)
            print(f"The store in {store} has been moved to {target}.", file=sys.stderr)


def _stores_under(app_data: Path) -> list[Path]:
    """By their real paths, the one with most media first."""
    found = {database.resolve().parent for place in _PLACES for database in app_data.glob(f"{place}/tongue.duckdb")}
    return sorted(found, key=lambda store: (-len(list(store.glob("media/*"))), store))


def _move(store: Path, target: Path) -> None:
    try:
        target.parent.mkdir(exist_ok=True)
        rename(store, target)
    except OSError as error:
        raise TongueError(
            f"The store in {store} could not be moved to {target} ({error.strerror}): close any other Tongue and "
            "start again, or move the folder yourself."
        ) from error
    with suppress(OSError):  # the downloads lay inside the store, and can be fetched again
        store.mkdir()
        rename(target / _DOWNLOADS, store / _DOWNLOADS)
