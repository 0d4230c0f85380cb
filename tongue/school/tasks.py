"""The kinds of work in a job, each of one lesson."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tongue.core.errors import explain
from tongue.core.options import Options, Setup
from tongue.core.signals import Progress
from tongue.io.files import open_recording
from tongue.school import intake, reanalysis, scanners
from tongue.school.intake import Added, Addition
from tongue.school.outcomes import Failure, Outcome
from tongue.store import recordings
from tongue.store.database import Store


@dataclass(frozen=True, eq=False)
class Task:
    work: Callable[[Progress], Outcome]
    failure: Callable[[Exception], Failure]


def adding(store: Store, addition: Addition) -> Task:
    def failure(error: Exception) -> Failure:
        sentence = explain(error)
        if addition.more_paths:
            sentence += f" None of that lesson's {len(addition.more_paths) + 1} files was stored."
        return Failure(sentence, addition.person.name, Path(addition.path).name)

    return Task(partial(_add, store, addition), failure)


def reanalysing(store: Store, number: int, options: Options) -> Task:
    def work(progress: Progress) -> None:
        before = recordings.recording(store, number).used_options().setup
        reanalysis.reanalyse(store, number, options, progress)
        stored = recordings.recording(store, number)
        if options.setup != before and stored.source:
            scanners.remember_for(store, recordings.open_source(store, stored, options), options.setup)

    return _on_stored(store, number, work)


def setting_text(store: Store, number: int, text: str | None) -> Task:
    return _on_stored(store, number, partial(reanalysis.set_text, store, number, text, ""))


def tracing(store: Store, number: int) -> Task:
    return _on_stored(store, number, partial(reanalysis.trace_with_all, store, number))


def refreshing(store: Store, number: int) -> Task:
    return _on_stored(store, number, partial(reanalysis.refresh, store, number))


def _on_stored(store: Store, number: int, change: Callable[[Progress], None]) -> Task:
    def work(progress: Progress) -> Outcome:
        change(progress)
        return Outcome(done=[number])

    def failure(error: Exception) -> Failure:
        stored = recordings.recordings(store).get(number)
        return Failure(explain(error), stored.label() if stored else "", recording=number)

    return Task(work, failure)


def _add(store: Store, addition: Addition, progress: Progress) -> Outcome:
    options, path = addition.options, Path(addition.path)

    def add(used: Options) -> Added:
        return intake.add(store, replace(addition, options=used), progress)

    if options.setup == Setup():
        added, unfit = scanners.with_remembered(store, path, options, add)
    else:
        added, unfit = add(options), ""
        if added.new:
            scanners.remember_for(store, open_recording(path, rate=options.rate), options.setup)
    stored = recordings.recording(store, added.id)
    if not added.new and stored.wrong_text:  # brought again, presumably with the right text
        reanalysis.set_text(store, added.id, options.text, addition.title, progress)
        return Outcome(done=[added.id])
    return Outcome(
        done=[added.id] if added.new else [],
        skipped=[] if added.new else [added.id],
        failures=[Failure(problem, addition.person.name, path.name, added.id) for problem in added.problems],
        remarks=[f"{addition.person.name}: {unfit}"] if unfit else [],
    )
