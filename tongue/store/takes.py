"""A lesson's takes: each file that was recorded for it, analysed on its own clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.feedback.results import VERSION
from tongue.store import corrections, media, pieces, releases
from tongue.store.database import Store
from tongue.store.recordings import NO_TRACKER, decode_options, recording, save_tracings, update
from tongue.store.sets import announce


@dataclass(frozen=True)
class Take:
    id: int
    recording_id: int
    fingerprint: str
    companions: str
    options: str
    source: str | None
    source_name: str | None
    media: str
    version: int
    """Of the method that found its words."""
    wrong_text: bool

    def used_options(self) -> Options:
        return decode_options(self.options)


@dataclass(frozen=True)
class Analysis:
    """A take that has been analysed in a staging folder, and is not yet stored."""

    folder: Path
    """Holds what a take's media folder does."""
    options: Options
    fingerprint: str
    companions: str
    source: Path | None = None
    """The file to track again from, in a staged folder of its own. With None, a stored take keeps the one it has."""
    wrong_text: str = ""
    """If it has no words because it is of another text, the sentence that says so."""
    version: int = VERSION


@dataclass(frozen=True, eq=False)
class Joined:
    """A lesson's takes as one recording."""

    reading: Reading
    pieces: pieces.Pieces
    title: str
    folder: Path | None = None
    """A staged media folder; None if the lesson is just its only take."""


@dataclass(frozen=True)
class _Offset:
    offset: float | None = 0.0


def takes(store: Store, number: int) -> list[Take]:
    """In the order in which they came. `Stored.pieces` says where each is heard in the lesson."""
    return [Take(**vars(row)) for row in store.rows("FROM takes WHERE recording_id = ? ORDER BY id", number)]


def offset_of(store: Store, take: Take) -> float | None:
    """As `Reading.offset`. Each take has its own."""
    return media.load_part(store.media / take.media / media.READING, _Offset).offset


def all_takes(store: Store) -> list[Take]:
    return [Take(**vars(row)) for row in store.rows("FROM takes")]


def take_with(store: Store, fingerprint: str) -> Take | None:
    return next((Take(**vars(row)) for row in store.rows("FROM takes WHERE fingerprint = ?", fingerprint)), None)


def new_ids(store: Store, count: int) -> list[int]:
    with store.transaction():
        return [store.new_id() for _ in range(count)]


def add_recording(
    store: Store, number: int, analyses: Mapping[int, Analysis], joined: Joined, **columns: object
) -> None:
    """Store a new recording with its takes, which are given under their ids."""
    with store.transaction():
        _save_takes(store, number, analyses)
        store.insert("recordings", [{"id": number, **columns, **_columns(store, number, joined)}])


def change_recording(
    store: Store, number: int, analyses: Mapping[int, Analysis], joined: Joined, removed: Sequence[int] = ()
) -> None:
    """Add takes to a recording, or replace or remove some. A removed take's comments stay with their words."""
    with store.transaction():
        had_no_text = not recording(store, number).has_text
        releases.before_takes_change(store, number, set(removed))
        store.execute("DELETE FROM takes WHERE id IN ?", list(removed))
        store.execute("DELETE FROM contour_corrections WHERE take_id IN ?", list(removed))
        _save_takes(store, number, analyses)
        update(store, number, **_columns(store, number, joined))
        save_tracings(store, number, {})
        corrections.revise(store, number)
        if had_no_text and store.rows("FROM set_members WHERE recording_id = ?", number):
            announce(store, [number])


def _save_takes(store: Store, number: int, analyses: Mapping[int, Analysis]) -> None:
    sources = {take.id: (take.source, take.source_name) for take in takes(store, number)}
    store.execute("DELETE FROM takes WHERE id IN ?", list(analyses))
    rows = []
    for take, new in analyses.items():
        source = (store.keep(new.source.parent), new.source.name) if new.source else sources.get(take, (None, None))
        options, folder = msgspec.json.encode(new.options).decode(), store.keep(new.folder)
        stored = Take(
            take, number, new.fingerprint, new.companions, options, *source, folder, new.version, bool(new.wrong_text)
        )
        rows.append(vars(stored))
    store.insert("takes", rows)


def _columns(store: Store, number: int, joined: Joined) -> dict[str, object]:
    """Those of a recording that come from its takes."""
    first, reading = takes(store, number)[0], joined.reading
    said = [word for word in reading.words if word.said] or ([] if reading.assumed_text else list(reading.words))
    return {
        name: getattr(first, name) for name in ("fingerprint", "companions", "options", "source", "source_name")
    } | {
        "title": joined.title,
        "words": [word.text for word in said],
        "duration": reading.duration,
        "tracker": reading.tracker if reading.has_contours else NO_TRACKER,
        "timing": reading.timing,
        "pieces": pieces.encode(joined.pieces),
        "media": store.keep(joined.folder) if joined.folder else first.media,
    }
