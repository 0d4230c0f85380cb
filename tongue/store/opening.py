"""Open the store: create it, bring it up to date, and tidy up after a crash."""

import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from tongue.core.errors import TongueError
from tongue.core.paths import home
from tongue.store.backup import back_up, dated_name
from tongue.store.database import DATABASE, Store
from tongue.store.migration import is_current, migrate

_opening = threading.Lock()


def open_store(folder: Path | None = None) -> Store:
    """The store in `folder`, or else the user's own."""
    with _opening:
        return _open((folder or home()).resolve())


def open_for_restoring() -> Store:
    """The user's store, even if its database is damaged or gone."""
    try:
        return open_store()
    except TongueError:
        store = Store(home().resolve())
        store.make_folders()
        return store


@cache
def _open(folder: Path) -> Store:
    store = Store(folder)
    with store.locked():
        current = store.path.exists() and is_current(store.path)
        store.make_folders()
        if not store.path.exists():
            if any(store.media.iterdir()):
                raise TongueError(f"{DATABASE} is missing from {folder}: put it back, or restore a backup.")
            with store.staging() as scratch:
                migrate(scratch / DATABASE)
                store.replace_with(scratch / DATABASE)
        elif not current:
            back_up(store, folder / "backups" / dated_name("before-upgrade"))
            migrate(store.path)
        with suppress(TongueError):  # a full disk must not keep results from being read
            store.settle()
    return store
