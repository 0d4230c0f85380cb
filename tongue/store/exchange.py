"""A reference set as one file, for schools to share. It holds no names and no original screens."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import count, groupby
from pathlib import Path

import msgspec
import numpy as np

from tongue.core.errors import BadFile, TongueError
from tongue.core.geometry import usable
from tongue.core.notes import public
from tongue.core.options import NO_TEXT, Options
from tongue.core.reading import Reading
from tongue.core.renaming import rename
from tongue.io.archive import unpack
from tongue.io.folders import name_key
from tongue.io.recording import check_file
from tongue.io.roster import Person
from tongue.speech import passage
from tongue.store import media, preferences, takes, version_1
from tongue.store.database import Store
from tongue.store.pieces import Piece
from tongue.store.recordings import Stored, load_reading, recording, with_fingerprint
from tongue.store.sets import ReferenceSet, add_to_set, find_set, reference_sets
from tongue.store.speakers import add_speaker, find_speaker
from tongue.tracking import frame_cache

SUFFIX = ".tongueset"
_FORMAT, _MANIFEST = 2, "set.json"
_FILES = (media.READING, media.PLAYBACK, media.FRAMES, media.SOUND)
_LONGEST_NAME = 150


@dataclass(frozen=True)
class _Member:
    speaker: int
    first_language: str
    recorded_on: date
    title: str
    fingerprint: str
    text: str | None = None
    """As it was typed, if it was."""
    version: int = 1
    """Of the method that found its words."""


@dataclass(frozen=True)
class _Manifest:
    format: int
    name: str
    accent: str
    simulated: bool
    members: list[_Member]


def export_set(store: Store, chosen: ReferenceSet, path: Path) -> None:
    members = [recording(store, number) for number in chosen.members]
    people = list(dict.fromkeys(r.speaker.id for r in members))

    def listed(stored: Stored) -> _Member:
        version = min(take.version for take in takes.takes(store, stored.id))
        speaker, text = (people.index(stored.speaker.id), stored.speaker.first_language), stored.used_options().text
        return _Member(*speaker, stored.recorded_on, stored.title, stored.fingerprint, text, version)

    manifest = _Manifest(_FORMAT, chosen.name, chosen.accent, chosen.simulated, list(map(listed, members)))
    with store.staging() as scratch, zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        for index, stored in enumerate(members):
            reading = load_reading(store, stored)
            media.save(scratch / media.READING, replace(reading, name="", notes=public(reading.notes)))
            folder = store.media / stored.media
            playback = media.load(folder / media.PLAYBACK, media.Playback)
            if playback.film_ends is not None:
                ends = frame_cache.copy_frames(folder / media.FRAMES, playback.film_ends, scratch / media.FRAMES)
                playback = replace(playback, film_ends=ends)
            media.save(scratch / media.PLAYBACK, playback)
            for name in (name for name in _FILES if (folder / name).exists()):
                file = folder / name if name == media.SOUND else scratch / name
                archive.write(file, f"{index}/{name}")


def import_set(store: Store, path: Path) -> str:
    """Add the set with its texts, all or nothing, and give its name. What is already stored is not stored again."""
    check_file(path)
    with store.staging() as scratch:
        manifest, readings = _read(path, scratch)
        with store.transaction():
            known = [with_fingerprint(store, member.fingerprint) for member in manifest.members]
            if any(r and (r.speaker.role != "native" or r.speaker.simulated != manifest.simulated) for r in known):
                raise BadFile(path, "holds a recording that is stored here as a learner's")
            same = _same_set(store, manifest, {r.id for r in known if r})
            name, accent = (same.name, same.accent) if same else (_unused_name(store, manifest), manifest.accent)
            speakers = {m.speaker: r.speaker.id for m, r in zip(manifest.members, known, strict=True) if r}
            for index, (member, stored) in enumerate(zip(manifest.members, known, strict=True)):
                if member.speaker not in speakers:
                    speakers[member.speaker] = _new_speaker(store, name, member, manifest.simulated)
                number = (
                    stored.id
                    if stored
                    else _add(store, member, speakers[member.speaker], readings[index], scratch / str(index))
                )
                add_to_set(store, number, name, accent, simulated=manifest.simulated)
                _add_text(store, member, readings[index], name)
    return name


def _read(path: Path, scratch: Path) -> tuple[_Manifest, list[Reading]]:
    """Leaves each member's media, in today's format, in a folder named by its index."""
    unpack(path, scratch / "set")
    try:
        listing = (scratch / "set" / _MANIFEST).read_bytes()
        if msgspec.json.decode(listing)["format"] > _FORMAT:
            raise BadFile(path, "was made by a newer version of Tongue, so update Tongue to open it")
        manifest = msgspec.json.decode(listing, type=_Manifest)
        if not 0 < len(manifest.members) == len({member.fingerprint for member in manifest.members}):
            raise ValueError("the members are none, or repeated")
        folders = [scratch / "set" / str(index) for index in range(len(manifest.members))]
        for folder in folders if manifest.format == 1 else ():
            old = msgspec.msgpack.decode((folder / media.READING).read_bytes())
            media.save(folder / media.READING, version_1.convert_reading(old))
        return manifest, [_checked(folder, scratch / folder.name) for folder in folders]
    except (
        FileNotFoundError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        msgspec.DecodeError,
    ) as error:
        raise BadFile(path, "is not a reference set made by Tongue, or it is damaged") from error


def _checked(source: Path, target: Path) -> Reading:
    """Move a member's files, once they have been seen to load and to agree."""
    reading, playback = media.load(source / media.READING, Reading), media.load(source / media.PLAYBACK, media.Playback)
    contours, ends = reading.contours, playback.film_ends
    frames = len(contours.times)
    if ends is not None and (len(ends) != frames or ends[-1] != (source / media.FRAMES).stat().st_size):
        raise ValueError("the frame cache does not fit")
    if contours.points.shape != (*contours.confidence.shape, 2) or {len(contours.frames), len(contours.points)} != {
        frames
    }:
        raise ValueError("the contours do not fit")
    if frames and not (len(usable(contours)[0]) and (np.diff(contours.times) > 0).all()):
        raise ValueError("the contours are unusable")
    list(map(str, reading.notes))  # a note that cannot be worded would break each page that shows it
    target.mkdir()
    for name in _FILES:
        if (source / name).is_file():
            rename(source / name, target / name)
    return reading


def _add(store: Store, member: _Member, speaker: int, reading: Reading, folder: Path) -> int:
    number = store.new_id()
    take = takes.Analysis(folder, Options(member.text), member.fingerprint, companions="", version=member.version)
    joined = takes.Joined(reading, (Piece(number),), member.title)
    takes.add_recording(store, number, {number: take}, joined, speaker_id=speaker, recorded_on=member.recorded_on)
    return number


def _add_text(store: Store, member: _Member, reading: Reading, set_name: str) -> None:
    """Make a member's text one of the school's, unless it is that already, or is not an English text."""
    if reading.assumed_text or not reading.words or member.text == NO_TEXT:
        return
    sentences = groupby(reading.words, lambda word: word.sentence)
    text = member.text or "\n".join(" ".join(word.text for word in words) for _, words in sentences)
    texts = preferences.texts(store)
    with suppress(TongueError):
        words = passage.parse(text)
        least = len(words) if member.text else 0.8 * len(words)  # a TextGrid has its speaker's slips
        if not any(len(passage.pair(words, passage.parse(other))) >= least for other in texts.values()):
            title = member.title[:_LONGEST_NAME]
            preferences.add_text(store, f"{title} ({set_name[:40]})" if title in texts else title, text)


def _same_set(store: Store, manifest: _Manifest, known: set[int]) -> ReferenceSet | None:
    """The set that this file, or an earlier export of it, became, even if it has been renamed or edited since."""

    def likeness(one: ReferenceSet) -> tuple[bool, int, int]:
        return name_key(one.name) == name_key(manifest.name), len(known & set(one.members)), -len(one.members)

    return max((one for one in reference_sets(store) if known & set(one.members)), key=likeness, default=None)


def _unused_name(store: Store, manifest: _Manifest) -> str:
    """Another school's set must not be poured into one of ours that happens to have its name."""
    stem = manifest.name.strip()[:_LONGEST_NAME] or "Natives"
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not find_set(store, name, simulated=manifest.simulated))


def _new_speaker(store: Store, set_name: str, member: _Member, simulated: bool) -> int:
    names = (f"{set_name[:_LONGEST_NAME]}, speaker {number}" for number in count(1))
    name = next(name for name in names if not find_speaker(store, name, simulated=simulated))
    return add_speaker(store, Person(name, "native", member.first_language), simulated=simulated)
