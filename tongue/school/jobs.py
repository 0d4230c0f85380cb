"""Long work, queued in the store's folder so that it outlasts a page, a browser and a restart."""

import shutil
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from tongue.core.errors import Busy, TongueError, explain
from tongue.core.options import Options
from tongue.core.signals import Progress, silently
from tongue.core.threads import CORES
from tongue.io.files import name_key
from tongue.io.roster import Person
from tongue.io.saving import saving
from tongue.school import intake
from tongue.school.intake import Addition
from tongue.school.lessons import catch_up, take_up
from tongue.store import removal
from tongue.store.database import Store
from tongue.store.speakers import Speaker, add_speaker

_JOB, _OUTCOME, _FILES = "job.json", "outcome.json", "files"


@dataclass(frozen=True)
class Job:
    title: str
    additions: list[Addition] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    """To add with no recording."""
    reanalyses: list[tuple[int, Options]] = field(default_factory=list)
    tracings: list[int] = field(default_factory=list)


@dataclass
class Outcome:
    done: list[int] = field(default_factory=list)
    """The ids of the recordings that were added or analysed again."""
    skipped: list[int] = field(default_factory=list)
    """The ids of those that were stored already."""
    failures: list[str] = field(default_factory=list)

    def summary(self) -> str:
        return f"{len(self.done)} analysed, {len(self.skipped)} already stored, {len(self.failures)} failed."


@dataclass(frozen=True)
class Status:
    name: str
    job: Job
    outcome: Outcome | None
    done: float
    doing: str


def run(store: Store, job: Job, progress: Progress = silently, files: Path = Path()) -> Outcome:
    """Do a job now, going on past whatever fails. Running it again after an interruption repeats no import."""

    def again(work: Callable[..., None], number: int, *arguments: object) -> tuple[int, bool]:
        work(store, number, *arguments)
        return number, True

    additions = sorted(job.additions, key=lambda addition: addition.person.role != "native")
    tasks: list[tuple[str, Callable[[Progress], tuple[int, bool]]]] = [
        *((a.person.name, partial(intake.add, store, replace(a, path=str(files / a.path)))) for a in additions),
        *(("", partial(again, intake.reanalyse, number, options)) for number, options in job.reanalyses),
        *(("", partial(again, intake.trace_with_all, number)) for number in job.tracings),
    ]
    outcome, shares = Outcome(), [0.0] * len(tasks)

    def attempt(index: int) -> tuple[int, bool] | str:
        def report(done: float, doing: str) -> None:
            shares[index] = done
            progress(sum(shares) / len(shares), doing)

        who, task = tasks[index]
        try:
            return task(report)
        except Busy:
            raise
        except Exception as error:  # one recording's fault must not stop the class
            return f"{who}: " * bool(who) + explain(error)
        finally:
            shares[index] = 1

    with store.transaction():  # learn that the store is busy before the long work, not after
        pass
    with ThreadPoolExecutor(max(2, CORES // 2)) as pool:
        for result in pool.map(attempt, range(len(tasks))):
            if isinstance(result, str):
                outcome.failures.append(result)
            else:
                (outcome.done if result[1] else outcome.skipped).append(result[0])
    for person in job.people:
        try:
            add_speaker(store, person)
        except TongueError as error:
            outcome.failures.append(str(error))
    progress(1, "Comparing with the native speakers")
    take_up(store, set(outcome.done) - {number for number, _ in job.reanalyses} - set(job.tracings))
    catch_up(store)
    return outcome


class Queue:
    """A thread that does the store's jobs in order. Use `queue` to get it."""

    def __init__(self, store: Store) -> None:
        self.store, self._wake = store, threading.Event()
        self._progress: dict[str, tuple[float, str]] = {}
        threading.Thread(target=self._work, daemon=True, name="tongue-jobs").start()

    def submit(self, job: Job, files: Path | None = None) -> None:
        """Queue a job. The folder `files`, which holds its uploads, becomes the job's own."""
        with self.store.staging() as scratch:
            folder = scratch / "job"
            folder.mkdir()
            if files:
                inside = [replace(a, path=str(Path(a.path).relative_to(files))) for a in job.additions]
                job = replace(job, additions=inside)
                files.rename(folder / _FILES)
            with saving(folder / _JOB) as draft:
                draft.write_bytes(msgspec.json.encode(job))
            folder.rename(self.store.jobs / f"{time.time_ns()}-{scratch.name[:8]}")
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
                    shutil.rmtree(self.store.jobs / status.name / _FILES, ignore_errors=True)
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
        with suppress(Timeout), FileLock(folder / "running.lock", blocking=False):  # another copy of the app has it
            if not (folder / _OUTCOME).exists():
                outcome = run(
                    self.store, status.job, lambda *now: self._progress.update({status.name: now}), folder / _FILES
                )
                with saving(folder / _OUTCOME) as draft:
                    draft.write_bytes(msgspec.json.encode(outcome))

    def statuses(self) -> list[Status]:
        """Every job that is waiting, running or not yet dismissed, in order."""
        known = [(s, self._progress.get(s.name, (s.done, s.doing))) for s in statuses(self.store)]
        return [replace(status, done=done, doing=doing) for status, (done, doing) in known]


def statuses(store: Store) -> list[Status]:
    found = []
    for folder in sorted(store.jobs.iterdir()):
        with suppress(FileNotFoundError, NotADirectoryError):  # dismissed meanwhile
            finished = (folder / _OUTCOME).exists()
            outcome = msgspec.json.decode((folder / _OUTCOME).read_bytes(), type=Outcome) if finished else None
            found.append(
                Status(folder.name, msgspec.json.decode((folder / _JOB).read_bytes(), type=Job), outcome, 0, "Waiting")
            )
    return found


def dismiss(store: Store, status: Status) -> None:
    with store.staging() as scratch, suppress(FileNotFoundError):
        (store.jobs / status.name).rename(scratch / "dismissed")


def delete_speakers(store: Store, people: Sequence[Speaker]) -> None:
    """Delete people from the store, and the reports of finished jobs, which may name them."""
    names, known = {name_key(person.name) for person in people}, statuses(store)
    for status in known:
        mentioned = {name_key(p.name) for p in (*status.job.people, *(a.person for a in status.job.additions))}
        if status.outcome is None and names & mentioned:
            raise TongueError("Their recordings are still being added: wait until that has finished.")
    for status in known:
        if status.outcome:
            dismiss(store, status)
    removal.delete_speakers(store, [person.id for person in people])


_starting = threading.Lock()
_queue = cache(Queue)


def queue(store: Store) -> Queue:
    """The store's queue, started if need be."""
    with _starting:
        return _queue(store)
