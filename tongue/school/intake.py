"""Bring recordings into the store: analyse in a scratch folder, then add rows and media in one step."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options
from tongue.core.paths import DEMO
from tongue.core.reading import Reading
from tongue.core.signals import Progress, Word, part_of, silently
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.io.roster import Person
from tongue.school import analysis
from tongue.school.joining import join
from tongue.school.titles import chosen_in, title_of
from tongue.speech.word_times import check_text
from tongue.store import recordings, sets, takes
from tongue.store.corrections import with_boundaries
from tongue.store.database import Store
from tongue.store.pieces import Piece
from tongue.store.recordings import Stored
from tongue.store.speakers import Speaker, add_speaker, check_role, find_speaker
from tongue.store.takes import Analysis, Joined, Take
from tongue.store.word_reviews import reviews

MAX_TAKES = 200
_DEMO_REVIEWED_UNTIL = date(2026, 10, 31)
"""The demo class comes with its first lesson released, and with the later ones awaiting review."""
_joining = threading.Lock()


@dataclass(frozen=True)
class Addition:
    """A lesson to add, and whose it is."""

    path: str
    person: Person
    recorded_on: date
    options: Options = Options()
    reference_set: str = ""
    """The set that a native's recording joins, or that a learner's is compared with."""
    more_paths: tuple[str, ...] = ()
    """Its other files, in the order of recording: a later one replaces the words that it repeats."""
    lesson: int | None = None
    """The stored recording that the files are further takes of."""
    title: str = ""
    """If empty, it follows from the text."""


class Added(NamedTuple):
    id: int
    new: bool
    """False if every file was stored already."""
    problems: tuple[str, ...] = ()
    """A sentence for each file that was tracked and stored, but has no words because it is of another text."""


def add(store: Store, addition: Addition, progress: Progress = silently) -> Added:
    """Add a lesson, all or nothing. If some of its files are stored, the rest become further takes of that lesson; a
    stored file that comes with other companions is analysed again."""
    options, paths = addition.options, (addition.path, *addition.more_paths)
    check_text(options.text)
    _check_count(len(paths))
    files = {}
    for path in paths:
        recording = open_recording(path, rate=options.rate, offset=options.offset or 0)
        fingerprint, companions = analysis.fingerprints(recording)
        files[fingerprint] = recording, companions
    speaker = find_speaker(store, addition.person.name, simulated=_is_simulated(files))
    check_role(speaker, addition.person)
    lesson = _lesson_for(store, {key: file[0].path for key, file in files.items()}, speaker, addition.lesson)
    stored = {fingerprint: takes.take_with(store, fingerprint) for fingerprint in files}
    due = [(file[0], stored[key]) for key, file in files.items() if _is_due(stored[key], lesson, *file)]
    if lesson and not due:
        _join_set(store, lesson, addition)
        return Added(lesson.id, False)

    with store.staging() as scratch:
        analysis.borrow_model(store, speaker, scratch, lesson.used_options() if lesson else options)
        analyses = []
        for index, (recording, take) in enumerate(due):
            step = part_of(progress, index / len(due), (index + 1) / len(due))
            analyses.append(_analyse(store, recording, options, lesson, take, scratch, step))
        progress(1, "Storing the lesson")
        number = lesson.id if lesson else None
        added = keep(
            store, analyses, addition.person, addition.recorded_on, number, addition.reference_set, addition.title
        )
        if added.new:
            recordings.save_model(store, recordings.recording(store, added.id).speaker.id, scratch / "model")
    if lesson:
        _join_set(store, lesson, addition)
    return added


def _join_set(store: Store, lesson: Stored, addition: Addition) -> None:
    """A stored native recording that is brought again joins the set that is named, or the usual one if it has none."""
    in_a_set = any(lesson.id in one.members for one in sets.reference_sets(store))
    if lesson.speaker.role == "native" and (addition.reference_set.strip() or not in_a_set):
        simulated = lesson.speaker.simulated
        sets.add_to_set(store, lesson.id, addition.reference_set, addition.person.accent, simulated=simulated)


def keep(
    store: Store,
    analyses: Sequence[Analysis],
    person: Person,
    recorded_on: date,
    lesson: int | None = None,
    reference_set: str = "",
    title: str = "",
) -> Added:
    """Store takes that have been analysed, as a new lesson or as more of the recording `lesson`."""
    files = {new.fingerprint: Path("That recording") for new in analyses}
    simulated, problems = _is_simulated(files), tuple(new.wrong_text for new in analyses if new.wrong_text)
    ids = takes.new_ids(store, len(analyses))
    if lesson is not None:
        _lesson_for(store, files, find_speaker(store, person.name, simulated=simulated), lesson)
        stored = {take.fingerprint: take.id for take in takes.takes(store, lesson)}
        numbered = {stored.get(new.fingerprint, number): new for number, new in zip(ids, analyses, strict=True)}
        change_takes(store, lesson, numbered, title=title)
        return Added(lesson, True, problems)

    number, numbered = ids[0], dict(zip(ids, analyses, strict=True))
    with store.staging() as scratch:
        joined = _joined(
            store, number, {take: new.folder for take, new in numbered.items()}, scratch, analyses[0].options, title
        )
        with store.transaction():
            if meanwhile := _lesson_for(store, files, find_speaker(store, person.name, simulated=simulated), None):
                return Added(meanwhile.id, False)
            against = sets.find_set(store, reference_set, simulated=simulated)
            takes.add_recording(
                store,
                number,
                numbered,
                joined,
                speaker_id=add_speaker(store, person, simulated=simulated),
                recorded_on=recorded_on,
                reference_set_id=against and against.id,
                released=simulated and person.role == "learner" and recorded_on <= _DEMO_REVIEWED_UNTIL,
            )
            if person.role == "native":
                sets.add_to_set(store, number, reference_set, person.accent, simulated=simulated)
    return Added(number, True, problems)


def change_takes(
    store: Store, number: int, analyses: Mapping[int, Analysis], removed: Sequence[int] = (), title: str = ""
) -> None:
    """Add, replace or remove some takes of a stored recording, and join them all afresh."""
    with _joining, store.staging() as scratch:
        stored, before = recordings.recording(store, number), takes.takes(store, number)
        left = {take.id: take for take in before if take.id not in removed}
        folders = {n: store.media / take.media for n, take in left.items()} | {n: a.folder for n, a in analyses.items()}
        _check_count(len(folders))
        first = min(folders)
        options = analyses[first].options if first in analyses else left[first].used_options()
        if not title and options.text == stored.used_options().text:
            title = chosen_in(stored.title)
        joined = _joined(store, number, dict(sorted(folders.items())), scratch, options, title)
        with store.transaction(scrub=bool(removed)):
            if takes.takes(store, number) != before:
                raise TongueError("That recording was changed or deleted meanwhile, so try again.")
            takes.change_recording(store, number, analyses, joined, removed)


def known_words(store: Store, lesson: Stored | None) -> tuple[Word, ...]:
    """What a take of a lesson is of, if nothing else says."""
    reading = lesson and recordings.original_reading(store, lesson)
    return reading.words if reading and not reading.assumed_text else ()


def _joined(
    store: Store, number: int, folders: Mapping[int, Path], scratch: Path, options: Options, title: str
) -> Joined:
    def placing(take: int, reading: Reading) -> Reading:
        return with_boundaries(reading, reviews(store, number, (Piece(take),), reading.words))

    reading, pieces = join(folders, scratch / "joined", placing)
    folder = scratch / "joined" if len(folders) > 1 else None
    return Joined(reading, pieces, title_of(store, reading, options.text, title), folder)


def _analyse(
    store: Store,
    recording: Recording,
    options: Options,
    lesson: Stored | None,
    take: Take | None,
    scratch: Path,
    progress: Progress,
) -> Analysis:
    """A further take is of its lesson's text, and a stored one keeps its options, unless another text is given."""
    text = options.text
    if take:
        options = take.used_options()
        recording = open_recording(recording.path, rate=options.rate, offset=options.offset or 0)
    elif lesson:
        own = lesson.used_options()
        options = replace(options, text=own.text, language=own.language, accent=own.accent)
        options = replace(options, tracker=own.tracker, training=own.training)
    if text is not None:
        options = replace(options, text=text)
    analysed = analysis.analyse(recording, options, scratch, progress, known_words(store, lesson))
    if take:
        analysis.keep_overlays(store, take, analysed)
    return analysis.with_source(analysed, recording, scratch)


def _lesson_for(store: Store, files: Mapping[str, Path], speaker: Speaker | None, chosen: int | None) -> Stored | None:
    """The stored lesson that some files, given by fingerprint, are to join. It must be this speaker's."""
    lesson = None if chosen is None else recordings.recording(store, chosen)
    if lesson and (speaker is None or lesson.speaker.id != speaker.id):
        raise TongueError(f"That lesson is {lesson.speaker.name}’s, so another speaker’s recording cannot join it.")
    for fingerprint, path in files.items():
        if known := recordings.with_fingerprint(store, fingerprint):
            if speaker is None or known.speaker.id != speaker.id:
                raise BadFile(path, f"is already stored, as a recording of {known.speaker.name}")
            if chosen not in (None, known.id):
                raise BadFile(path, f"is already stored, in the lesson of {known.recorded_on}")
            lesson = lesson or known
    return lesson


def _is_due(take: Take | None, lesson: Stored | None, recording: Recording, companions: str) -> bool:
    """Whether a file is new, or has come again with other companions."""
    if take is None or lesson is None:
        return True
    return take.recording_id == lesson.id and len(recording.files) > 1 and take.companions not in ("", companions)


def _check_count(files: int) -> None:
    if not 1 <= files <= MAX_TAKES:
        raise TongueError(f"A lesson needs from 1 to {MAX_TAKES} files.")


def _is_simulated(fingerprints: Mapping[str, object]) -> bool:
    return not _demo_fingerprints().isdisjoint(fingerprints)


@cache
def _demo_fingerprints() -> set[str]:
    """The demo's videos count as simulated however they come in."""
    return {analysis.hash_of([path]) for path in DEMO.rglob("*.mp4")}
