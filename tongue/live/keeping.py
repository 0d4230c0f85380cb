"""From a take's journal to a stored lesson. A take that cannot be stored stays in its journal, with the reason."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile, TongueError, explain
from tongue.core.options import NO_TEXT, Setup, Side
from tongue.core.reading import Reading
from tongue.core.renaming import rename
from tongue.core.signals import silently
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.io.roster import Person
from tongue.live.journal import Journal, unstored
from tongue.live.take import Take
from tongue.school import analysis, intake, scanners
from tongue.school.jobs import queue
from tongue.school.lessons import current_lesson
from tongue.store import media
from tongue.store.database import Store
from tongue.store.recordings import recording, recordings
from tongue.store.speakers import identities, speaker_with
from tongue.store.takes import Analysis
from tongue.tracking.scan import LEAST_PRESENCE
from tongue.tracking.scanners import signature
from tongue.tracking.view import find_view

_SHORTEST, _STALL = 0.5, 1.0
"""Seconds."""
_NAME = Path("The take")
"""In messages, in place of its file's."""


def setup_for(store: Store, tip: Side | None, glimpses: Sequence[np.ndarray]) -> Setup:
    """What is remembered of this scanner, if it fits these pictures. The tip is where the teacher says, if they do."""
    remembered = scanners.remembered(store, signature(glimpses))
    setup = replace(remembered, tip=tip or remembered.tip)
    if remembered == Setup() or find_view(glimpses, setup=setup).presence >= LEAST_PRESENCE:
        return setup
    return Setup(tip=tip)


def reader_of(store: Store, journal: Journal) -> Person:
    """As they are called now. The label's own serves if a restore has taken them away."""
    label = journal.label
    number = next((number for number, identity in identities(store).items() if identity == label.identity), None)
    return label.person if number is None else speaker_with(store, number).person()


def keep(store: Store, journal: Journal, take: Take | None = None, *, audio_alone: bool = False) -> intake.Added:
    """Store a take, compare its lesson, and delete the journal. `take` has done most of the work, if it is given."""
    try:
        if journal.duration < _SHORTEST:
            if take:
                take.scanned()
            journal.delete()
            raise TongueError("That take was shorter than half a second, so it was not kept.")
        added = _store(store, journal, take, journal.needs_frames and not audio_alone)
        journal.delete()
    except Exception as error:
        journal.note_problem(explain(error))
        raise
    finally:
        journal.release()
    stored = recording(store, added.id)
    if stored.speaker.role == "learner":
        with suppress(TongueError):  # the take is safe, and Review says why it has no verdicts
            current_lesson(store, stored)
    queue(store).wake()
    return added


def keep_abandoned(store: Store) -> None:
    """Store the takes that a crash has left. One that fails is listed on the Record page."""
    for journal in unstored(store):
        if not journal.problem:
            with suppress(Exception):
                keep(store, journal)


def _store(store: Store, journal: Journal, take: Take | None, with_frames: bool) -> intake.Added:
    if with_frames and not journal.has_frames:
        raise TongueError("The capture card gave no pictures during the take.")
    with store.staging() as scratch:
        analysed = _analyse(store, journal, take, with_frames, scratch)
        problems = tuple(_problems(journal, analysed, with_frames))
        label, person = journal.label, reader_of(store, journal)
        lesson = recordings(store).get(label.lesson or 0)
        joins = lesson and lesson.has_contours == with_frames and lesson.speaker.name == person.name
        added = intake.keep(store, [analysed], person, label.recorded_on, label.lesson if joins else None)
    return added._replace(problems=added.problems or problems)


def _problems(journal: Journal, analysed: Analysis, with_frames: bool) -> Iterator[str]:
    """Of this take by itself, which the lesson's earlier takes would hide."""
    words = media.load(analysed.folder / media.READING, Reading).words
    if analysed.options.text != NO_TEXT and not any(word.said for word in words):
        yield "No word of the text was heard in this take, so it changed none. Check the microphone, and record again."
    if with_frames and (stall := journal.longest_stall()) > _STALL:
        yield f"No pictures came for {stall:.0f} s of this take. Retake the sentences that were read meanwhile."


def _analyse(store: Store, journal: Journal, take: Take | None, with_frames: bool, scratch: Path) -> Analysis:
    source, folder = scratch / "source" / "recording.mkv", scratch / "take"
    source.parent.mkdir()
    journal.write_recording(source, with_frames=with_frames)
    scanned, encoder = (take.scanned(), take.encoder) if take else (None, None)
    label = journal.label
    options, palate = label.options, np.array(label.palate) if label.palate and with_frames else None
    try:
        if scanned:  # its pictures are not needed again
            opened = Recording(_NAME, journal.duration, sound=source, files={source.suffix: source})
            folder.mkdir()
            rename(journal.folder / media.FRAMES, folder / media.FRAMES)
            heard = analysis.listen(opened, options, encoder=encoder)
            analysed = analysis.assemble(opened, scanned, heard, folder, options, palate)
        else:
            opened = replace(open_recording(source), path=_NAME)
            if opened.pictures:
                options = replace(options, setup=setup_for(store, options.setup.tip, opened.pictures.glimpse()))
            analysed = analysis.analyse(opened, options, scratch, silently, (), palate, encoder)
    except BadFile as error:
        raise BadFile(_NAME, error.cause) from error
    return replace(analysed, source=source if with_frames else None)
