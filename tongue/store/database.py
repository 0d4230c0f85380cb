"""The store's folder: a DuckDB file that is held open only for a moment, and media folders that change with it.

A media folder is never changed. A marker in `unsettled/` is written before one is added and before its last row is
deleted; once the transaction is over, or after a crash, each marked folder that no row names is removed.
"""

import atexit
import json
import os
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar, cast

import duckdb
from filelock import FileLock, Timeout

from tongue.core.errors import NO_MEMORY, BadFile, Busy, DiskFull, TongueError
from tongue.core.renaming import rename
from tongue.io.saving import UNFINISHED, flush

if TYPE_CHECKING:
    import pandas

DATABASE = "tongue.duckdb"
PATIENCE = 8.0
"""Seconds to wait for another program to let go of the database."""

_LINGER = 0.25
"""Seconds for which a reading connection stays open, so that a page's questions share one opening."""

NEARLY_FULL = 16 * 1024**2
"""Free bytes. DuckDB gives no error number, and on Windows its words are in the user's language."""
_NO_ROOM = "No space left", "quota exceeded"

_SCRUB, _DRAFT = "scrub", "draft"
_UNREADABLE = duckdb.OperationalError, duckdb.FatalException, duckdb.SerializationException, duckdb.InternalException
_WINDOWS = os.name == "nt"
_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}

Row = SimpleNamespace
Value = TypeVar("Value")


def connect(path: Path, *, writing: bool) -> duckdb.DuckDBPyConnection:
    deadline, was_free = time.monotonic() + PATIENCE, False
    while True:
        try:
            return duckdb.connect(path, read_only=not writing, config=_OFFLINE)
        except (duckdb.IOException, duckdb.ConnectionException) as error:
            held = _is_held(path, error)
            if not held and not was_free:  # its holder may have let go just now
                was_free = True
                continue
            if not held:
                raise
            if time.monotonic() > deadline:
                raise Busy(f"Another program has {path.name} open: close it there, and try again.") from error
            was_free = False
            time.sleep(0.05)


def _is_held(path: Path, error: duckdb.Error) -> bool:
    """Whether opening failed because something else has the file. Windows says so in the user's language, so there the
    file itself is tried; elsewhere the words are DuckDB's own."""
    if isinstance(error, duckdb.ConnectionException):
        return True
    if not _WINDOWS:
        return "Could not set lock" in str(error)
    try:
        path.open("rb+").close()
    except OSError as refusal:
        return isinstance(refusal, PermissionError) and os.access(path, os.W_OK)
    return False


def quoted(path: Path) -> str:
    """A path as an SQL string, for the statements that take no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


class Store:
    """Use `tongue.store.opening.open_store` to get one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / DATABASE
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.media, self.incoming, self.unsettled, self.jobs = (
            folder / n for n in ("media", "incoming", "unsettled", "jobs")
        )
        self.unstored = folder / "unstored"
        """Takes that are being recorded, or that could not be stored yet, in a folder for each speaker's id."""
        self.keeping_media = FileLock(folder / "media.lock")
        """While this is held, no media is removed."""
        self._threads, self._processes = threading.RLock(), FileLock(folder / "store.lock", thread_local=False)
        self._local = threading.local()
        self._reader: duckdb.DuckDBPyConnection | None = None
        self._reading = ExitStack()
        self._remembered = lru_cache(maxsize=256)(lambda _stamp, read, *arguments: read(self, *arguments))
        atexit.register(self._close)

    def _close(self) -> None:
        """Keep other threads out for good: one that is inside DuckDB when Python exits aborts the process."""
        if self._threads.acquire(timeout=PATIENCE):
            self._stop_reading()

    def make_folders(self) -> None:
        for inner in (self.media, self.incoming, self.unsettled, self.jobs):
            inner.mkdir(exist_ok=True)

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """Keep other threads and processes of Tongue out, and put failures of the disk into words."""
        try:
            with self._threads, self._processes.acquire(3 * PATIENCE, poll_interval=0.005):
                yield
        except Timeout as error:
            raise Busy("Another copy of Tongue is busy with the store: try again in a moment.") from error
        except (OSError, *_UNREADABLE) as error:
            raise self._failure(error) from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """As `unchanging`, with no connection left open before or after, so that the file can be changed."""
        with self.unchanging():
            self._stop_reading()
            try:
                yield
            finally:
                self._stop_reading()

    def _failure(self, error: Exception) -> TongueError:
        if isinstance(error, duckdb.OutOfMemoryException):
            return TongueError(NO_MEMORY)
        if "Corrupt database" in str(error) or isinstance(error, duckdb.SerializationException):
            return BadFile(self.path, "is damaged, so restore a backup with “tongue restore”")
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0].rpartition(": ")[2]
        if isinstance(error, PermissionError):
            return TongueError(
                f"The store could not be read or written ({cause}): another program, such as an antivirus, may be "
                "holding one of its files, or its folder may be protected."
            )
        if any(words in str(error) for words in _NO_ROOM) or shutil.disk_usage(self.folder).free < NEARLY_FULL:
            return DiskFull(f"The store's disk is full ({cause}): free some space, and try again.")
        return TongueError(f"The store could not be read or written, so check that its disk is not full ({cause}).")

    @contextmanager
    def connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """This thread's transaction, or else a connection that only reads."""
        if self._in_transaction():
            yield self._local.writer
        else:
            with self.unchanging():
                yield self._reader or self._start_reading()

    def _start_reading(self) -> duckdb.DuckDBPyConnection:
        reader = connect(self.path, writing=False)
        self._reading.enter_context(self._processes.acquire())  # or another process could replace the file meanwhile
        self._reader = self._reading.enter_context(reader)
        timer = threading.Timer(_LINGER, self._stop_reading)
        self._reading.callback(timer.cancel)
        timer.daemon = True
        timer.start()
        return self._reader

    def _stop_reading(self) -> None:
        with self._threads:
            self._reader = None
            self._reading.close()

    @contextmanager
    def transaction(self, *, scrub: bool = False) -> Iterator[None]:
        """All or nothing, rows and media together. `scrub` then rewrites the file, so that deleted rows leave
        no trace."""
        if self._in_transaction():
            yield
            return
        with self.locked():
            used = None
            try:
                with connect(self.path, writing=True) as self._local.writer:
                    self._local.writer.begin()
                    before = self.media_in_use()
                    yield
                    after = self.media_in_use()
                    self.mark(*before - after, *[_SCRUB] * scrub)
                    self._local.writer.commit()
                    used = after
            finally:
                self._local.writer = None
                self._remembered.cache_clear()
                with suppress(TongueError):  # what cannot be tidied now stays marked
                    self.settle(used)

    def _in_transaction(self) -> bool:
        return getattr(self._local, "writer", None) is not None

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self.remembered(Store._fetch, sql, values)

    def remembered(self, read: Callable[..., Value], *arguments: object) -> Value:
        """`read(store, *arguments)`. Outside a transaction it is kept until the file changes, so leave it as it is."""
        if self._in_transaction():
            return read(self, *arguments)
        return cast(Value, self._remembered(self._stamp(), read, *arguments))

    def _stamp(self) -> object:
        state = self.path.stat()
        return state.st_mtime_ns, state.st_size, state.st_ino, Path(f"{self.path}.wal").exists() and time.monotonic()

    def _fetch(self, sql: str, values: tuple[object, ...]) -> list[Row]:
        with self.connection() as connection:
            answer = connection.execute(sql, values)
            names = [column[0] for column in answer.description]
            return [Row(**dict(zip(names, row, strict=True))) for row in answer.fetchall()]

    def table(self, sql: str, *values: object) -> "pandas.DataFrame":
        with self.connection() as connection:
            return connection.execute(sql, values).df()

    def execute(self, sql: str, *values: object) -> None:
        with self.transaction():
            self._local.writer.execute(sql, values)

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Add rows that all have the same columns, in one statement."""
        with self.transaction():
            types = {row.column_name: row.column_type for row in self.rows(f"DESCRIBE {table}")}
            if rows:
                shape, data = json.dumps([{name: types[name] for name in rows[0]}]), json.dumps(rows, default=str)
                self.execute(f"INSERT INTO {table} BY NAME SELECT unnest(from_json(?, ?), max_depth := 2)", data, shape)

    def new_id(self, sequence: str = "ids") -> int:
        return int(self.rows(f"SELECT nextval('{sequence}') AS id")[0].id)

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A scratch folder on the store's disk. It is removed afterwards, or at the next start after a crash."""
        folder = self.incoming / uuid.uuid4().hex
        try:
            with FileLock(folder.with_suffix(".lock"), thread_local=False):
                folder.mkdir()
                yield folder
        except (OSError, *_UNREADABLE) as error:
            raise self._failure(error) from error
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)

    def keep(self, staged: Path, name: str | None = None) -> str:
        """Inside a transaction, make a staged folder a media folder; a row must hold the name that this gives."""
        name = name or uuid.uuid4().hex
        for file in filter(Path.is_file, staged.rglob("*")):
            flush(file)
        self.mark(name)
        rename(staged, self.media / name)
        return name

    def mark(self, *names: str) -> None:
        for name in names:
            (self.unsettled / name).touch()

    def mark_draft(self, draft: Path) -> None:
        """While `keeping_media` is held: have a copy of the store that is being written elsewhere removed if this
        process is killed."""
        (self.unsettled / _DRAFT).write_bytes(os.fsencode(draft.parent))

    def media_in_use(self) -> set[str]:
        with self.locked(), self.connection() as connection:
            return {name for (name,) in connection.execute("FROM media_in_use").fetchall() if name}

    def settle(self, used: set[str] | None = None) -> None:
        """Finish what the markers ask for. `used` is the media in use, if the caller holds the lock and knows it."""
        with self.locked(), suppress(Timeout), self.keeping_media.acquire(blocking=False):
            self._remove_leftovers()
            markers = sorted(self.unsettled.iterdir(), key=lambda marker: marker.name == _SCRUB)
            used = self.media_in_use() if markers and used is None else used or set()
            for marker in markers:
                if marker.name == _SCRUB:
                    self._rewrite()
                elif marker.name not in used and (self.media / marker.name).exists():
                    shutil.rmtree(self.media / marker.name)
                marker.unlink()

    def _remove_leftovers(self) -> None:
        """Remove the scratch folders, and the unfinished backup, of any process that was killed."""
        marker = self.unsettled / _DRAFT
        if marker.exists():
            folder = Path(os.fsdecode(marker.read_bytes()))
            if folder.name.startswith(UNFINISHED):
                shutil.rmtree(folder, ignore_errors=True)
            marker.unlink()
        for folder in [path for path in self.incoming.iterdir() if path.is_dir()]:
            with suppress(Timeout):
                with FileLock(folder.with_suffix(".lock"), blocking=False):
                    shutil.rmtree(folder, ignore_errors=True)
                folder.with_suffix(".lock").unlink(missing_ok=True)

    def _rewrite(self) -> None:
        with self.staging() as folder:
            self.copy_to(folder / DATABASE)
            self.replace_with(folder / DATABASE)

    def copy_to(self, target: Path) -> None:
        """Write a new database that holds today's rows and nothing else."""
        with self.locked(), connect(self.path, writing=False), connect(target, writing=True) as copy:
            copy.execute(
                f"ATTACH {quoted(self.path)} AS old (READ_ONLY); COPY FROM DATABASE old TO {target.stem}; CHECKPOINT"
            )

    def replace_with(self, database: Path) -> None:
        """Put another database file in this one's place, in one step."""
        with self.locked():
            flush(database)
            if Path(f"{self.path}.wal").exists():  # its log must not be replayed into the new file
                with connect(self.path, writing=True) as connection:
                    connection.execute("CHECKPOINT")
            rename(database, self.path)
            self._remembered.cache_clear()
