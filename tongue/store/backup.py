"""The whole store as one zip file, and back again."""

import secrets
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import duckdb

from tongue.core.errors import BadFile, Busy, DiskFull, TongueError
from tongue.core.renaming import rename
from tongue.io.archive import unpack
from tongue.io.saving import saving
from tongue.store.database import DATABASE, Store
from tongue.store.migration import migrate, version_of
from tongue.store.recordings import forget_readings
from tongue.store.withdrawals import WITHDRAWN, Access, access_in, carry_over


def dated_name(occasion: str) -> str:
    """No two are the same, so that no backup takes the place of another."""
    return f"tongue-{occasion}-{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(3)}.zip"


def back_up(store: Store, path: Path) -> None:
    """The app stays usable meanwhile: only the copying of the database makes it wait."""
    if path.resolve().is_relative_to(store.folder) and path.resolve().parent != store.folder / "backups":
        raise BadFile(path, "would be inside the store, so choose another folder")
    store.settle()  # clears up after a backup that was killed
    with store.keeping_media, saving(path) as draft, store.staging() as scratch:
        store.mark_draft(draft)
        draft.touch(0o600)
        with store.locked():
            store.copy_to(scratch / DATABASE)
            files = [file for file in (*store.media.rglob("*"), store.folder / WITHDRAWN) if file.is_file()]
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.write(scratch / DATABASE, DATABASE, zipfile.ZIP_DEFLATED)
            for file in files:
                archive.write(file, file.relative_to(store.folder))
    store.settle()


def restore(store: Store, path: Path) -> Path | None:
    """Replace everything but the passwords and codes with a backup. If the store held any speaker, it is first backed
    up to the file returned."""
    if not path.is_file():
        raise BadFile(path, "does not exist")
    with store.staging() as scratch:
        unpack(path, scratch, max_bytes=sys.maxsize, max_members=10_000_000)
        if not (scratch / DATABASE).is_file():
            raise BadFile(path, "is not a backup made by Tongue")
        made_in_format = version_of(scratch / DATABASE)
        migrate(scratch / DATABASE)
        folders = {folder.name: folder for folder in (scratch / "media").glob("*")}
        needed = Store(scratch).media_in_use()
        if needed - set(folders):
            raise BadFile(path, "is a backup that lacks some of its recordings")
        present = Access()
        with _unless_damaged(), store.locked():
            present = access_in(store.path)
        safety = _set_aside(store)
        with store.locked():
            carry_over(store, present, scratch / DATABASE, made_in_format)
            store.mark(*needed, *store.media_in_use() if store.path.exists() else ())
            for name in needed:
                if not (store.media / name).exists():
                    store.keep(folders[name], name)
                else:  # the same files, unless some were lost
                    for file in filter(Path.is_file, folders[name].rglob("*")):
                        (store.media / file.relative_to(scratch / "media")).parent.mkdir(exist_ok=True)
                        rename(file, store.media / file.relative_to(scratch / "media"))
            store.replace_with(scratch / DATABASE)
            forget_readings()
            store.settle()
    return safety


def holds_anything(store: Store) -> bool:
    """A database that cannot be read may hold anything."""
    with _unless_damaged():
        return store.path.exists() and (
            bool(store.rows("FROM speakers LIMIT 1") or store.rows("FROM texts LIMIT 1")) or bool(store.media_in_use())
        )
    return True


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Damage can lie in any part of the file, and shows only when that part is read."""
    try:
        yield
    except (Busy, DiskFull):
        raise
    except (TongueError, duckdb.Error):
        pass


def _set_aside(store: Store) -> Path | None:
    """Back up what a restore would replace. A database that cannot be read is moved there whole, and its
    media stays."""
    if not holds_anything(store):
        return None
    safety = store.folder / "backups" / dated_name("before-restore")
    if _is_readable(store):
        back_up(store, safety)
        return safety
    safety = safety.with_suffix(".duckdb")
    safety.parent.mkdir(exist_ok=True)
    with store.locked():
        for file in store.folder.glob(f"{DATABASE}*"):
            rename(file, Path(f"{safety}{file.name.removeprefix(DATABASE)}"))
    return safety


def _is_readable(store: Store) -> bool:
    with _unless_damaged(), store.staging() as scratch:
        with store.locked():
            version_of(store.path)
        store.copy_to(scratch / DATABASE)
        return True
    return False
