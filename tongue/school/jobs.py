"""Long work, queued in the store's folder so that it outlasts a page, a browser and a restart."""

import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from tongue.core.errors import Busy, TongueError, explain
from tongue.core.options import Options, Setup
from tongue.core.renaming import rename
from tongue.core.signals import Progress, silently
from tongue.core.threads import CORES
from tongue.io.roster import Person
from tongue.io.saving import saving
from tongue.school import tasks
from tongue.school.intake import Addition
from tongue.school.lessons import catch_up
from tongue.school.outcomes import Failure, Outcome, decode_outcome, still_standing
from tongue.school.reanalysis import of_older_method
from tongue.store.database import Store
from tongue.store.speakers import add_speaker

_JOB, _OUTCOME, _FILES, _CANCEL, _RUNNING = "job.json", "outcome.json", "files", "cancel", "running.lock"


@dataclass(frozen=True)
class Job:
    title: str
    additions: list[Addition] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    """To add with no recording."""
    reanalyses: list[tuple[int, Options]] = field(default_factory=list)
    tracings: list[int] = field(default_factory=list)
    texts: list[tuple[int, str | None]] = field(default_factory=list)
    """Recordings whose words are to be found in another text, with no new tracking."""
    refresh: Literal["", "unreleased", "all"] = ""
    """Which of the results of an older method are to be redone."""
    left_out: list[Failure] = field(default_factory=list)
    """Files that were known to be unusable from the start."""
    is_routine: bool = False
    """Whether its report is dismissed unless something failed, since no teacher is waiting for it."""


@dataclass(frozen=True)
class Status:
    name: str
    job: Job
    outcome: Outcome | None
    done: float
    doing: str


class _Cancelled(Exception):
    """Raised from a task's `Progress`, to stop it before it stores anything."""


def run(
    store: Store,
    job: Job,
    progress: Progress = silently,
    files: Path = Path(),
    cancelled: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Do a job now, going on past whatever fails. Running it again after an interruption repeats no import."""
    rounds = _rounds(store, job, files)
    shares, interrupted = {task: 0.0 for one in rounds for task in one}, threading.Event()

    def attempt(task: tasks.Task) -> Outcome:
        def report(done: float, doing: str) -> None:
            if interrupted.is_set() or cancelled():
                raise _Cancelled
            shares[task] = done
            progress(sum(shares.values()) / len(shares), doing)

        try:
            report(0, "Starting")
            return task.work(report)
        except _Cancelled:
            return Outcome(cancelled=True)
        except Busy:
            raise
        except Exception as error:  # one recording's fault must not stop the class
            return Outcome(failures=[task.failure(error)])
        finally:
            shares[task] = 1

    with store.transaction():  # learn that the store is busy before the long work, not after
        pass
    outcome = Outcome(failures=list(job.left_out), cancelled=cancelled())
    with ThreadPoolExecutor(max(2, CORES // 2)) as pool:
        try:
            for one in rounds:
                outcome = sum(pool.map(attempt, one), outcome)
        finally:
            interrupted.set()  # after Ctrl-C, the tasks that are under way stop too
    for person in [] if outcome.cancelled else job.people:
        try:
            add_speaker(store, person)
        except TongueError as error:
            outcome.failures.append(Failure(str(error)))
    progress(1, "Comparing with the native speakers")
    catch_up(store)
    _forget_mended(store, job, outcome)
    return outcome


def _rounds(store: Store, job: Job, files: Path) -> list[list[tasks.Task]]:
    """The tasks of a round run side by side. Files with a corrected set-up come first, so that the rest of their
    scanner's can use it; natives come before learners."""
    placed = [_with_paths(addition, lambda path: files / path) for addition in job.additions]
    older = of_older_method(store, released=job.refresh == "all") if job.refresh else []
    additions = sorted(placed, key=lambda addition: addition.person.role != "native")
    return [
        [tasks.adding(store, addition) for addition in additions if addition.options.setup != Setup()],
        [tasks.adding(store, addition) for addition in additions if addition.options.setup == Setup()],
        [tasks.reanalysing(store, number, options) for number, options in job.reanalyses],
        [tasks.setting_text(store, number, text) for number, text in job.texts],
        [tasks.tracing(store, number) for number in job.tracings],
        *([tasks.refreshing(store, number)] for number in older),
    ]


def _with_paths(addition: Addition, moved: Callable[[Path], Path]) -> Addition:
    first, *more = (str(moved(Path(path))) for path in (addition.path, *addition.more_paths))
    return replace(addition, path=first, more_paths=tuple(more))


def _forget_mended(store: Store, job: Job, outcome: Outcome) -> None:
    """Take from earlier jobs' reports the failures that this job has put right, or has met again."""
    if outcome.cancelled:
        return
    for status in statuses(store):
        if status.outcome and status.outcome.failures:
            standing = still_standing(status.outcome.failures, job.additions, outcome)
            if not standing:
                dismiss(store, status)
            elif standing != status.outcome.failures:
                with suppress(OSError, TongueError):  # dismissed meanwhile
                    _finish(store.jobs / status.name, replace(status.outcome, failures=standing))


def _finish(folder: Path, outcome: Outcome) -> None:
    with saving(folder / _OUTCOME) as draft:
        draft.write_bytes(msgspec.json.encode(outcome))


class Queue:
    """A thread that does the store's jobs in order. Use `queue` to get it."""

    def __init__(self, store: Store) -> None:
        self.store, self._wake = store, threading.Event()
        self._progress: dict[str, tuple[float, str]] = {}
        threading.Thread(target=self._work, daemon=True, name="tongue-jobs").start()

    def submit(self, job: Job, files: Path | None = None) -> None:
        """Queue a job. The folder `files`, which holds its uploads, becomes the job's own."""

        def inside(uploads: Path, path: Path) -> Path:
            return path.relative_to(uploads) if path.is_relative_to(uploads) else path

        with self.store.staging() as scratch:
            folder = scratch / "job"
            folder.mkdir()
            if files:
                job = replace(job, additions=[_with_paths(a, partial(inside, files)) for a in job.additions])
                rename(files, folder / _FILES)
            with saving(folder / _JOB) as draft:
                draft.write_bytes(msgspec.json.encode(job))
            rename(folder, self.store.jobs / f"{time.time_ns()}-{scratch.name[:8]}")
        self.wake()

    def cancel(self, name: str) -> None:
        """Stop a job, here or in another copy of the app. The lessons that it has already stored stay."""
        folder = self.store.jobs / name
        with suppress(FileNotFoundError, Timeout):
            (folder / _CANCEL).touch()
            with FileLock(folder / _RUNNING, blocking=False):
                if not (folder / _OUTCOME).exists():
                    _finish(folder, Outcome(cancelled=True))
        self.wake()

    def wake(self) -> None:
        """Look for jobs, and for comparisons to bring up to date."""
        self._wake.set()

    def _work(self) -> None:
        while True:
            try:
                for status in statuses(self.store):
                    if status.outcome is None:
                        self._do(status)
                    if (self.store.jobs / status.name / _OUTCOME).exists():
                        shutil.rmtree(self.store.jobs / status.name / _FILES, ignore_errors=True)
                _dismiss_routine(self.store)
                catch_up(self.store)
            except Exception as error:  # a busy store or a full disk: the job stays, and is tried again
                self._progress = dict.fromkeys(
                    (job.name for job in self.store.jobs.glob("*")), (0.0, f"Waiting. {explain(error)}")
                )
                time.sleep(5)
                continue
            self._wake.wait()
            self._wake.clear()

    def _do(self, status: Status) -> None:
        folder = self.store.jobs / status.name

        def report(done: float, doing: str) -> None:
            self._progress[status.name] = done, doing

        if not (folder / _JOB).exists():  # cancelled and dismissed while it waited
            return
        with suppress(Timeout), FileLock(folder / _RUNNING, blocking=False):  # another copy of the app has it
            if not (folder / _OUTCOME).exists():
                _finish(folder, run(self.store, status.job, report, folder / _FILES, (folder / _CANCEL).exists))

    def statuses(self) -> list[Status]:
        """Every job that is waiting, running or not yet dismissed, in order."""
        known = [(s, self._progress.get(s.name, (s.done, s.doing))) for s in statuses(self.store)]
        return [replace(status, done=done, doing=doing) for status, (done, doing) in known]


def statuses(store: Store) -> list[Status]:
    found = []
    for folder in sorted(store.jobs.iterdir()):
        with suppress(FileNotFoundError, NotADirectoryError):  # dismissed meanwhile
            outcome = decode_outcome((folder / _OUTCOME).read_bytes()) if (folder / _OUTCOME).exists() else None
            job = msgspec.json.decode((folder / _JOB).read_bytes(), type=Job)
            found.append(Status(folder.name, job, outcome, 0, "Waiting"))
    return found


def dismiss(store: Store, status: Status) -> None:
    with store.staging() as scratch, suppress(FileNotFoundError):
        rename(store.jobs / status.name, scratch / "dismissed")


def _dismiss_routine(store: Store) -> None:
    for status in statuses(store):
        if status.job.is_routine and status.outcome and not status.outcome.failures:
            dismiss(store, status)


_starting = threading.Lock()
_queue = cache(Queue)


def queue(store: Store) -> Queue:
    """The store's queue, started if need be."""
    with _starting:
        return _queue(store)
