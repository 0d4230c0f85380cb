"""Put right who is who, and delete people."""

from collections.abc import Sequence

from tongue.core.errors import TongueError
from tongue.io.folders import name_key
from tongue.io.roster import Role
from tongue.school import jobs
from tongue.store import credentials, recordings, removal, roles
from tongue.store.database import Store
from tongue.store.speakers import Speaker, speaker_with


def correct_role(store: Store, speaker: Speaker, role: Role) -> None:
    """Make a learner a native speaker, or the reverse, with all their recordings. `lessons.catch_up` then compares
    afresh the lessons that this affects."""
    _check_not_being_added(store, [speaker])
    with store.transaction():
        if speaker_with(store, speaker.id).role != role:
            credentials.revoke_code(store, speaker.id)
            roles.set_role(store, speaker.id, role)
    recordings.forget_readings()


def move_recording(store: Store, number: int, speaker: int) -> None:
    """Give a recording to another speaker. It is no longer released, so that nobody sees it before the teacher has."""
    with store.transaction():
        stored, owner = recordings.recording(store, number), speaker_with(store, speaker)
        if owner.simulated != stored.speaker.simulated:
            raise TongueError("Simulated and real speakers cannot share recordings.")
        if owner.id != stored.speaker.id:
            roles.set_owner(store, stored, owner)
    recordings.forget_readings()


def delete_speakers(store: Store, people: Sequence[Speaker]) -> None:
    """Delete people from the store, and the reports of finished jobs, which may name them."""
    _check_not_being_added(store, people)
    for status in jobs.statuses(store):
        if status.outcome:
            jobs.dismiss(store, status)
    removal.delete_speakers(store, [person.id for person in people])


def _check_not_being_added(store: Store, people: Sequence[Speaker]) -> None:
    names = {name_key(person.name) for person in people}
    for status in jobs.statuses(store):
        mentioned = {name_key(p.name) for p in (*status.job.people, *(a.person for a in status.job.additions))}
        if status.outcome is None and names & mentioned:
            raise TongueError("Their recordings are still being added: wait until that has finished, or cancel it.")
