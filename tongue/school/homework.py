"""Hand in a reading. It goes through the queue of jobs, and then awaits review like any lesson."""

import threading
from datetime import date
from pathlib import Path
from typing import Literal

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options
from tongue.feedback.translation import _
from tongue.io.audio import AUDIO_RATE, read_audio, wav_bytes
from tongue.school import jobs
from tongue.school.analysis import hash_of
from tongue.school.intake import Addition
from tongue.store.database import Store
from tongue.store.homework import Homework, homework_of, note_sending
from tongue.store.recordings import Stored, load_reading, recordings, with_fingerprint
from tongue.store.speakers import speaker_with

MOST_MINUTES, MOST_MEGABYTES, MOST_SENDINGS = 5, 10, 3
"""Of one reading. It can be sent again only if it gave no lesson, or none of its words was heard."""

_SHORTEST, _SLACK = 1, 5
"""Seconds. A browser stops a little after it is told to."""
_sending = threading.Lock()

State = Literal["missing", "analysing", "unusable", "handed in"]


def lesson_of(store: Store, homework: Homework) -> Stored | None:
    """The lesson that the reading became, for as long as it is this student's."""
    lesson = with_fingerprint(store, homework.fingerprint) if homework.fingerprint else None
    return lesson if lesson and lesson.speaker.id == homework.speaker_id else None


def state_of(store: Store, homework: Homework) -> State:
    if not homework.sendings:
        return "missing"
    waiting = (status.job for status in jobs.statuses(store) if status.outcome is None)
    if any(addition.path == _file_name(homework) for job in waiting for addition in job.additions):
        return "analysing"
    lesson = lesson_of(store, homework)
    is_heard = lesson and any(word.said for word in load_reading(store, lesson).words)
    return "handed in" if is_heard else "unusable"


def hand_in(store: Store, speaker: int, assignment: int, content: bytes) -> None:
    """`content` is a file as a browser records it. Only its audio is kept. A second click changes nothing."""
    with _sending, store.staging() as scratch:
        homework = next((one for one in homework_of(store, speaker) if one.assignment == assignment), None)
        if homework is None or not homework.text:
            raise TongueError(_("Your teacher has withdrawn this homework."))
        if state_of(store, homework) in ("analysing", "handed in"):
            return
        if homework.sendings >= MOST_SENDINGS:
            raise TongueError(_("This reading cannot be sent again. Ask your teacher."))
        path = scratch / "files" / _file_name(homework)
        path.parent.mkdir()
        path.write_bytes(_as_wav(content, scratch / "sent"))
        student, earlier = speaker_with(store, speaker), lesson_of(store, homework)
        latest = next((one for one in recordings(store).values() if one.speaker.id == speaker), None)
        options = Options(homework.text, accent=latest.used_options().accent if latest else "any")
        lesson = earlier.id if earlier else None
        addition = Addition(str(path), student.person(), date.today(), options, lesson=lesson, title=homework.title)
        note_sending(store, homework, hash_of([path]))
        jobs.queue(store).submit(jobs.Job(f"Homework from {student.name}", [addition], is_routine=True), path.parent)


def _file_name(homework: Homework) -> str:
    return f"homework {homework.assignment}-{homework.speaker_id}.wav"


def _as_wav(content: bytes, path: Path) -> bytes:
    too_long = TongueError(_("A reading can be up to {minutes} minutes long.", minutes=MOST_MINUTES))
    if len(content) > MOST_MEGABYTES * 1e6:
        raise too_long
    path.write_bytes(content)
    try:
        samples = read_audio(path, AUDIO_RATE)
    except BadFile as error:
        raise TongueError(_("That recording could not be read. Record it again.")) from error
    if samples is None or len(samples) < _SHORTEST * AUDIO_RATE:
        raise TongueError(_("That recording is silent or too short. Record it again."))
    if len(samples) > (60 * MOST_MINUTES + _SLACK) * AUDIO_RATE:
        raise too_long
    return wav_bytes(samples, AUDIO_RATE)
