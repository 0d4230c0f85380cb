"""Remember the teacher's crop, side and depth for a scanner once they have worked, and use them for the next file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tongue.core.errors import BadFile
from tongue.core.options import Options, Setup
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.store import preferences
from tongue.store.database import Store
from tongue.tracking.scanners import same_scanner, signature

Result = TypeVar("Result")


def remembered(store: Store, screen: str) -> Setup:
    """The set-up kept for the scanner with this signature; an empty one if there is none."""
    kept = preferences.scanner_setups(store)
    return next((kept[other] for other in same_scanner(screen, list(kept))), Setup())


def remember(store: Store, screen: str, setup: Setup) -> None:
    """An empty `Setup` forgets the scanner."""
    with store.transaction():
        preferences.delete_scanners(store, same_scanner(screen, list(preferences.scanner_setups(store))))
        if setup != Setup():
            preferences.add_scanner(store, screen, setup)


def remember_for(store: Store, recording: Recording, setup: Setup) -> None:
    if recording.pictures:
        remember(store, signature(recording.pictures.glimpse()), setup)


def with_remembered(
    store: Store, path: Path, options: Options, analyse: Callable[[Options], Result]
) -> tuple[Result, str]:
    """Analyse a file with the set-up that is kept for its scanner, or afresh if that does not fit it. Gives the
    result, and a sentence if the set-up did not fit."""
    setup = Setup()
    if preferences.scanner_setups(store) and (pictures := open_recording(path, rate=options.rate).pictures):
        setup = remembered(store, signature(pictures.glimpse()))
    if setup == Setup():
        return analyse(options), ""
    try:
        return analyse(replace(options, setup=setup)), ""
    except BadFile:
        unfit = f"The crop or side remembered for the scanner does not fit {path.name}, so they were found afresh."
        return analyse(options), unfit
