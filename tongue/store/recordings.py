"""Stored recordings, and the readings in their media folders. A recording is a lesson's takes, joined."""

import wave
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT, Options
from tongue.core.reading import Reading
from tongue.core.signals import Contours
from tongue.feedback.results import VERSION
from tongue.io.audio import AUDIO_RATE
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.store import corrections, media
from tongue.store.database import Store
from tongue.store.pieces import DELETED, Pieces, decode, pieces_of
from tongue.store.speakers import Speaker, speakers

NO_TRACKER = "none"
"""The tracker of a recording that is audio alone."""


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
    """These, the hashes and the source are the first take's."""
    fingerprint: str
    """A hash of the pictures or contours."""
    companions: str
    """A hash of the files that came with them; empty for a recording from another school's set."""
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
    changed_since_release: bool
    """True if the student still sees it as it was before a retake or a new analysis."""
    accent: str
    pieces: Pieces
    targets: tuple[str, ...]
    """The sounds that the teacher chose to work on."""
    pooled: tuple[int, ...]
    """The other lessons that the teacher chose to count in its diagnosis."""
    comment: str
    """The teacher's, on the whole lesson."""
    takes: int
    wrong_text: bool
    """True if it has no words because none of it is of the text that was given."""
    older_method: bool
    """True if its words were found, or its lesson was compared, by an earlier version of the method."""

    def label(self, *, named: bool = True) -> str:
        return f"{self.speaker.label(named=named)}, {self.recorded_on}, {self.title}"

    def used_options(self) -> Options:
        return decode_options(self.options)

    @property
    def has_contours(self) -> bool:
        return self.tracker != NO_TRACKER

    @property
    def has_text(self) -> bool:
        return not self.wrong_text and self.used_options().text != NO_TEXT


@lru_cache(maxsize=256)
def decode_options(stored: str) -> Options:
    return msgspec.json.decode(stored, type=Options)


_ALL = """
    SELECT r.* EXCLUDE (words, release_key), coalesce(a.accent, '') AS accent, coalesce(t.takes, 1) AS takes,
        r.id IN (SELECT recording_id FROM kept_releases) AS changed_since_release,
        coalesce(t.wrong_text, false) AS wrong_text, coalesce(least(t.version, c.version) < ?, false) AS older_method
    FROM recordings r
    LEFT JOIN (
        SELECT recording_id, max(accent) AS accent
        FROM set_members JOIN reference_sets s ON s.id = reference_set_id GROUP BY ALL
    ) a ON a.recording_id = r.id
    LEFT JOIN (
        SELECT recording_id, count(*) AS takes, bool_and(wrong_text) AS wrong_text, min(version) AS version
        FROM takes GROUP BY ALL
    ) t ON t.recording_id = r.id
    LEFT JOIN comparisons c ON c.id = r.comparison_id
    ORDER BY recorded_on DESC, r.id DESC
"""


def recordings(store: Store) -> dict[int, Stored]:
    """Every recording, the newest first."""
    return store.remembered(_recordings)


def _recordings(store: Store) -> dict[int, Stored]:
    with store.unchanging():
        rows, people = store.rows(_ALL, VERSION), speakers(store)
    found = {}
    for row in rows:
        columns: dict[str, Any] = vars(row) | {"pieces": decode(row.pieces), "targets": tuple(row.targets)}
        columns["pooled"] = tuple(row.pooled)
        found[row.id] = Stored(speaker=people[columns.pop("speaker_id")], **columns)
    return found


def recording(store: Store, number: int) -> Stored:
    found = recordings(store).get(number)
    if found is None:
        raise TongueError(DELETED)
    return found


def with_fingerprint(store: Store, fingerprint: str) -> Stored | None:
    """The recording that has a take with these pictures or contours."""
    rows = store.rows("SELECT recording_id FROM takes WHERE fingerprint = ?", fingerprint)
    return recordings(store).get(rows[0].recording_id) if rows else None


def update(store: Store, number: int, **columns: object) -> None:
    with store.transaction():
        pieces_of(store, number)
        changes = ", ".join(f"{name} = ?" for name in columns)
        store.execute(f"UPDATE recordings SET {changes} WHERE id = ?", *columns.values(), number)


def source_path(store: Store, stored: Stored) -> Path:
    """The first take's file."""
    if stored.source is None or stored.source_name is None:
        raise TongueError("This recording came without its original pictures, so it cannot be tracked again.")
    return store.media / stored.source / stored.source_name


def open_source(store: Store, stored: Stored, options: Options) -> Recording:
    """The first take. With the options that were used, its frames are on the audio's clock as its contours are."""
    offset = original_reading(store, stored).offset if options.offset is None else options.offset
    return open_recording(source_path(store, stored), rate=options.rate, offset=offset or 0)


def original_reading(store: Store, stored: Stored) -> Reading:
    """As the analysis left it."""
    return media.load(_file(store, stored.media, media.READING), Reading)


def load_reading(store: Store, stored: Stored) -> Reading:
    """With the teacher's corrections."""
    labels = stored.speaker.code, stored.accent
    return _corrected(store, stored.id, stored.media, stored.pieces, stored.revision, *labels)


@lru_cache(maxsize=24)
def _corrected(
    store: Store, number: int, folder: str, pieces: Pieces, _revision: int, code: str, accent: str
) -> Reading:
    reading = media.load(_file(store, folder, media.READING), Reading)
    return corrections.apply(store, number, pieces, replace(reading, name=f"The recording of {code}", accent=accent))


def load_playback(store: Store, stored: Stored) -> media.Playback:
    return media.load(_file(store, stored.media, media.PLAYBACK), media.Playback)


def audio_path(store: Store, stored: Stored) -> Path | None:
    """The lesson's WAV file; None if it is silent."""
    path = store.media / stored.media / media.SOUND
    return path if path.exists() else None


def samples_between(store: Store, stored: Stored, start: float, end: float) -> np.ndarray | None:
    """At `AUDIO_RATE`; None if the recording is silent. Silence stands in for whatever lies outside it."""
    if (path := audio_path(store, stored)) is None:
        return None
    first, last = round(start * AUDIO_RATE), round(end * AUDIO_RATE)
    samples = np.zeros(last - first)
    with wave.open(str(path)) as file:
        file.setpos(int(np.clip(first, 0, file.getnframes())))
        room = samples[max(0, -first) :]
        found = np.frombuffer(file.readframes(len(room)), "<i2")
        room[: len(found)] = found / 32767
    return samples


def _file(store: Store, folder: str, name: str) -> Path:
    if not (store.media / folder).exists():
        raise TongueError("That recording has been deleted or analysed again: open it afresh.")
    return store.media / folder / name


def load_tracings(store: Store, stored: Stored) -> dict[str, Contours]:
    """Other trackers' contours of the same frames."""
    rows = store.rows("FROM tracings WHERE recording_id = ? ORDER BY tracker", stored.id)
    return {row.tracker: media.load(store.media / row.media / media.TRACING, Contours) for row in rows}


def save_tracings(store: Store, number: int, folders: dict[str, Path]) -> None:
    """Replace them with those in some staged folders, by tracker."""
    with store.transaction():
        store.execute("DELETE FROM tracings WHERE recording_id = ?", number)
        rows = [{"recording_id": number, "tracker": name, "media": store.keep(path)} for name, path in folders.items()]
        store.insert("tracings", rows)


def save_model(store: Store, speaker: int, folder: Path) -> None:
    """Keep a staged folder as the speaker's autoencoder, if one was trained in it."""
    if (folder / media.MODEL).exists():
        with store.transaction():
            store.execute("UPDATE speakers SET model = ? WHERE id = ?", store.keep(folder), speaker)


def forget_readings() -> None:
    _corrected.cache_clear()
