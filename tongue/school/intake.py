"""Bring recordings into the store: analyse in a scratch folder, then add rows and media in one step."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.options import TRACKERS, Options, Setup
from tongue.core.paths import DEMO
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Progress, part_of, silently
from tongue.io.audio import AUDIO_RATE, read_audio, wav_bytes
from tongue.io.files import copy_recording, open_recording, read_overlay
from tongue.io.recording import Recording
from tongue.io.roster import Person, date_of, read_class
from tongue.pipeline import TRACKING_SHARE, reading_of
from tongue.speech import passage
from tongue.store import corrections, media, preferences, recordings, sets
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.store.speakers import Speaker, add_speaker, check_role, find_speaker
from tongue.tracking import frame_cache
from tongue.tracking.scan import scan
from tongue.trajectories.mutis import mutis_of


@dataclass(frozen=True)
class Addition:
    """A recording to add, and whose it is."""

    path: str
    person: Person
    recorded_on: date
    options: Options = Options()
    reference_set: str = ""
    """The set that a native's recording joins, or that a learner's is compared with."""


def class_additions(
    folder: Path, options: Options = Options(), reference_set: str = ""
) -> tuple[list[Person], list[Addition]]:
    """The people on a class folder's list who have no recording yet, and its recordings."""
    listed, found = read_class(folder)
    additions = [
        Addition(str(path.absolute()), person, date_of(path), options, reference_set) for path, person in found
    ]
    recorded = {speaker for _, speaker in found}
    return [person for person in listed if person not in recorded], additions


def add(store: Store, addition: Addition, progress: Progress = silently) -> tuple[int, bool]:
    """The recording's id, and False if it was stored already. With other companion files, it is analysed again."""
    options, person = addition.options, addition.person
    if options.text is not None:
        passage.parse(options.text)
    recording = open_recording(addition.path, rate=options.rate, offset=options.offset or 0)
    fingerprint, companions = _fingerprints(recording)
    simulated = fingerprint in _demo_fingerprints()
    speaker = find_speaker(store, person.name, simulated=simulated)
    check_role(speaker, person)
    if known := _already(store, fingerprint, speaker, recording):
        if known.companions in ("", companions) or len(recording.files) == 1:
            return known.id, False
        _analyse_again(store, known, recording, known.used_options(), progress, new_companions=companions)
        return known.id, True
    if recording.pictures and options.setup == Setup() and store.rows("FROM scanners LIMIT 1"):
        options = replace(
            options, setup=preferences.remembered_setup(store, preferences.signature(recording.pictures.glimpse()))
        )

    with store.staging() as scratch:
        reading = _analyse(store, speaker, recording, options, scratch, progress, {})
        source = _copy_source(recording, scratch)
        with store.transaction():
            owner = add_speaker(store, person, simulated=simulated)
            if known := _already(store, fingerprint, find_speaker(store, person.name, simulated=simulated), recording):
                return known.id, False
            number, against = store.new_id(), sets.find_set(store, addition.reference_set, simulated=simulated)
            row = {
                "id": number,
                "speaker_id": owner,
                "recorded_on": addition.recorded_on,
                "title": _title(store, reading),
            }
            row |= {"fingerprint": fingerprint, "companions": companions}
            row |= {"media": store.keep(scratch / "media")} | _keep_source(store, source)
            row |= {"reference_set_id": against and against.id, "released": simulated and person.role == "learner"}
            store.insert("recordings", [row | recordings.describe(reading, options)])
            _keep_model(store, owner, scratch)
            if person.role == "native":
                sets.add_to_set(store, number, addition.reference_set, person.accent, simulated=simulated)
    return number, True


def reanalyse(store: Store, number: int, options: Options, progress: Progress = silently) -> None:
    """Analyse a stored recording again. The teacher's corrections stay."""
    stored = recordings.recording(store, number)
    recording = recordings.open_source(store, stored, options)
    _analyse_again(store, stored, recording, options, progress)


def trace_with_all(store: Store, number: int, progress: Progress = silently) -> None:
    """Keep the other trackers' contours of a recording, for comparing the trackers."""
    stored = recordings.recording(store, number)
    options = stored.used_options()
    recording = recordings.open_source(store, stored, options)
    others = [name for name in TRACKERS if name != options.tracker]
    with store.staging() as scratch:
        model = _borrow_model(store, stored.speaker, scratch) if "autoencoder" in others else None
        for index, name in enumerate(others):
            step = part_of(progress, index / len(others), (index + 1) / len(others))
            media.save(
                scratch / name / media.TRACING,
                scan(recording, replace(options, tracker=name), model=model, progress=step).contours,
            )
        with store.transaction():
            if recordings.recording(store, number).media == stored.media:
                store.execute("DELETE FROM tracings WHERE recording_id = ?", number)
                store.insert(
                    "tracings",
                    [{"recording_id": number, "tracker": n, "media": store.keep(scratch / n)} for n in others],
                )
                _keep_model(store, stored.speaker.id, scratch)


def _already(store: Store, fingerprint: str, speaker: Speaker | None, recording: Recording) -> Stored | None:
    known = recordings.with_fingerprint(store, fingerprint)
    if known and speaker and known.speaker.id != speaker.id:
        raise BadFile(recording.path, f"is already stored, as a recording of {known.speaker.name}")
    return known


def _analyse_again(
    store: Store,
    stored: Stored,
    recording: Recording,
    options: Options,
    progress: Progress,
    new_companions: str | None = None,
) -> None:
    with store.staging() as scratch:
        before = recordings.original_reading(store, stored)
        shift = (options.offset or 0) - (stored.used_options().offset or 0)
        overlays = {
            k: replace(c, times=c.times + shift) for k, c in recordings.load_playback(store, stored).overlays.items()
        }
        reading = _analyse(store, stored.speaker, recording, options, scratch, progress, overlays)
        source = _copy_source(recording, scratch) if new_companions else None
        with store.transaction():
            recordings.recording(store, stored.id)
            columns = recordings.describe(reading, options) | {
                "title": _title(store, reading),
                "media": store.keep(scratch / "media"),
            }
            columns |= {"companions": new_companions or stored.companions} | _keep_source(store, source)
            recordings.update(store, stored.id, **columns)
            if not (before.assumed_text or reading.assumed_text):
                corrections.follow_text(store, stored.id, before.words, reading.words)
            corrections.revise(store, stored.id)
            store.execute("DELETE FROM tracings WHERE recording_id = ?", stored.id)
            _keep_model(store, stored.speaker.id, scratch)


def _analyse(
    store: Store,
    speaker: Speaker | None,
    recording: Recording,
    options: Options,
    scratch: Path,
    progress: Progress,
    overlays: dict[str, Contours],
) -> Reading:
    """Fill `scratch/media`, and `scratch/model` if an autoencoder is used."""
    folder = scratch / "media"
    folder.mkdir()
    model = _borrow_model(store, speaker, scratch) if options.tracker == "autoencoder" else None
    with ExitStack() as stack:
        film_file = stack.enter_context((folder / media.FILM).open("wb")) if recording.pictures else None
        tracking = part_of(progress, 0, TRACKING_SHARE)
        scanned = scan(recording, options, describe=mutis_of, film_file=film_file, model=model, progress=tracking)
    reading = replace(reading_of(recording, scanned, options, part_of(progress, TRACKING_SHARE, 1)), name="")
    window = frame_cache.window_for(scanned.view) if scanned.view else frame_cache.window_around(reading.contours)
    for name, path in {"imported": recording.tracing, "palate": recording.palate}.items():
        try:
            overlays |= (
                {name: read_overlay(recording, path, reading.contours.times, reading.offset or 0)} if path else {}
            )
        except BadFile as error:
            reading = replace(reading, notes=(*reading.notes, Note("companion_left_out", (error.cause,))))
    media.save(folder / media.READING, reading)
    media.save(folder / media.PLAYBACK, media.Playback(window, scanned.film_ends, overlays))
    if recording.sound and (samples := read_audio(recording.sound, AUDIO_RATE)) is not None:
        (folder / media.SOUND).write_bytes(wav_bytes(samples * (0.9 / abs(samples).max()), AUDIO_RATE))
    return reading


def _copy_source(recording: Recording, scratch: Path) -> Path | None:
    """Pictures are kept for re-analysis. A contour file is not: its points are all in the reading, and it may
    hold a name."""
    return copy_recording(recording, scratch / "source" / "recording") if recording.pictures else None


def _keep_source(store: Store, source: Path | None) -> dict[str, object]:
    return {"source": store.keep(source.parent), "source_name": source.name} if source else {}


def _borrow_model(store: Store, speaker: Speaker | None, scratch: Path) -> Path:
    if speaker and speaker.model and (store.media / speaker.model).exists():
        shutil.copytree(store.media / speaker.model, scratch / "model")
    (scratch / "model").mkdir(exist_ok=True)
    return scratch / "model" / media.MODEL


def _keep_model(store: Store, speaker: int, scratch: Path) -> None:
    if (scratch / "model" / media.MODEL).exists():
        store.execute("UPDATE speakers SET model = ? WHERE id = ?", store.keep(scratch / "model"), speaker)


def _title(store: Store, reading: Reading) -> str:
    """The name of the text, with the sentence if only one was read; else its first words."""
    if reading.assumed_text:
        return "no words"
    sentences = {word.sentence for word in reading.words if word.said}
    part = f", sentence {min(sentences) + 1}" if len(sentences) == 1 and reading.words[-1].sentence else ""
    for title, text in preferences.texts(store).items():
        words = passage.parse(text)
        if len(passage.pair(reading.words, words)) >= 0.8 * max(len(words), len(reading.words)):
            return title + part
    return " ".join(word.text for word in reading.words[:4])[:60] + "…" * (len(reading.words) > 4)


def _hash(files: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def _fingerprints(recording: Recording) -> tuple[str, str]:
    files = list(recording.files.values())
    own = sum(ending.startswith("/") for ending in recording.files) or 1
    return _hash(files[:own]), _hash(files[own:])


@cache
def _demo_fingerprints() -> set[str]:
    """The demo's videos count as simulated however they come in."""
    return {_hash([path]) for path in DEMO.rglob("*.mp4")}
