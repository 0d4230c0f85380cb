"""Whose the files are that have been imported before. The store knows that better than their names do."""

from collections.abc import Sequence
from functools import lru_cache

from tongue.core.errors import TongueError
from tongue.io.files import open_recording
from tongue.school.analysis import fingerprints
from tongue.school.importing.entries import MAX_ENTRIES, Entry
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.store.speakers import Speaker
from tongue.store.takes import all_takes

_ANY_RATE = 30.0
"""Frames a second, to open a file that holds no times. Its fingerprint does not depend on them."""


def owners_of(store: Store, entries: Sequence[Entry]) -> dict[str, Speaker]:
    """By the name of each entry that is stored already."""
    known = recordings(store)
    owners = {
        take.fingerprint: known[take.recording_id].speaker for take in all_takes(store) if take.recording_id in known
    }
    usable = [entry for entry in entries if owners and not entry.problem]
    return {entry.name: owner for entry in usable if (owner := owners.get(_fingerprint(entry)))}


@lru_cache(maxsize=MAX_ENTRIES)
def _fingerprint(entry: Entry) -> str:
    try:
        return fingerprints(open_recording(entry.path, rate=_ANY_RATE if entry.needs_rate else None))[0]
    except (TongueError, OSError):  # importing it will say what is wrong
        return ""
