"""Stored recordings, and the readings in their media folders."""

from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from pathlib import Path

import msgspec

from tongue.core.errors import TongueError
from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.core.signals import Contours
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.store import corrections, media
from tongue.store.database import Store
from tongue.store.speakers import Speaker, speakers


@dataclass(frozen=True)
class Stored:
    id: int
    speaker: Speaker
    recorded_on: date
    title: str
    duration: float
    tracker: str
    timing: str
    options: str
    fingerprint: str
    """A hash of the pictures or contours."""
    companions: str
    """A hash of the files that came with them."""
    source: str | None
    """The media folder of the files as they came; None for contours alone, or from another school's set."""
    source_name: str | None
    media: str
    revision: int
    """Rises with each correction or re-analysis."""
    reference_set_id: int | None
    """The set that a learner is to be compared with, if the teacher named one."""
    comparison_id: int | None
    """The comparison that the lesson shows."""
    released: bool
    accent: str

    def label(self, *, named: bool = True) -> str:
        return f"{self.speaker.label(named=named)}, {self.recorded_on}, {self.title}"

    def used_options(self) -> Options:
        return msgspec.json.decode(self.options, type=Options)


_ALL = """
    SELECT r.* EXCLUDE (words), coalesce(a.accent, '') AS accent FROM recordings r LEFT JOIN (
        SELECT recording_id, max(accent) AS accent
        FROM set_members JOIN reference_sets s ON s.id = reference_set_id GROUP BY ALL
    ) a ON a.recording_id = r.id
    ORDER BY recorded_on DESC, id DESC
"""


def recordings(store: Store) -> dict[int, Stored]:
    """Every recording, the newest first."""
    return store.remembered(_recordings)


def _recordings(store: Store) -> dict[int, Stored]:
    with store.unchanging():
        rows, people = store.rows(_ALL), speakers(store)
    return {
        row.id: Stored(speaker=people[row.speaker_id], **{k: v for k, v in vars(row).items() if k != "speaker_id"})
        for row in rows
    }


def recording(store: Store, number: int) -> Stored:
    found = recordings(store).get(number)
    if found is None:
        raise TongueError("That recording has been deleted.")
    return found


def with_fingerprint(store: Store, fingerprint: str) -> Stored | None:
    return next((r for r in recordings(store).values() if r.fingerprint == fingerprint), None)


def describe(reading: Reading, options: Options) -> dict[str, object]:
    """The columns that come from an analysis."""
    said = [word for word in reading.words if word.said] or ([] if reading.assumed_text else list(reading.words))
    return {
        "words": [word.text for word in said],
        "duration": float(reading.contours.times[-1]),
        "tracker": reading.tracker,
        "timing": reading.timing,
        "options": msgspec.json.encode(options).decode(),
    }


def update(store: Store, number: int, **columns: object) -> None:
    store.execute(
        f"UPDATE recordings SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?", *columns.values(), number
    )


def source_path(store: Store, stored: Stored) -> Path:
    if stored.source is None or stored.source_name is None:
        raise TongueError("This recording came without its original pictures, so it cannot be analysed again.")
    return store.media / stored.source / stored.source_name


def open_source(store: Store, stored: Stored, options: Options) -> Recording:
    return open_recording(source_path(store, stored), rate=options.rate, offset=options.offset or 0)


def original_reading(store: Store, stored: Stored) -> Reading:
    """As the analysis left it."""
    return media.load(store.media / stored.media / media.READING, Reading)


def load_reading(store: Store, stored: Stored) -> Reading:
    """With the teacher's corrections."""
    return _corrected(store, stored.id, stored.media, stored.revision, stored.speaker.code, stored.accent)


@lru_cache(maxsize=12)
def _corrected(store: Store, number: int, folder: str, _revision: int, code: str, accent: str) -> Reading:
    reading = media.load(store.media / folder / media.READING, Reading)
    return corrections.apply(store, number, replace(reading, name=f"The recording of {code}", accent=accent))


def load_playback(store: Store, stored: Stored) -> media.Playback:
    return media.load(store.media / stored.media / media.PLAYBACK, media.Playback)


def load_tracings(store: Store, stored: Stored) -> dict[str, Contours]:
    """Other trackers' contours of the same frames."""
    rows = store.rows("FROM tracings WHERE recording_id = ? ORDER BY tracker", stored.id)
    return {row.tracker: media.load(store.media / row.media / media.TRACING, Contours) for row in rows}


def forget_readings() -> None:
    _corrected.cache_clear()
