"""A reference set as one file, for schools to share. It holds no names and no original screens."""

import shutil
import zipfile
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import msgspec
import numpy as np

from tongue.articulation.profile import profile_of
from tongue.core.errors import BadFile
from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.io.archive import unpack
from tongue.io.recording import check_file
from tongue.io.roster import Person
from tongue.store import media
from tongue.store.database import Store
from tongue.store.recordings import describe, load_reading, recording, with_fingerprint
from tongue.store.sets import ReferenceSet, add_to_set, find_set
from tongue.store.speakers import add_speaker, find_speaker

SUFFIX = ".tongueset"
_FORMAT, _MANIFEST = 1, "set.json"


@dataclass(frozen=True)
class _Member:
    speaker: int
    first_language: str
    recorded_on: date
    title: str
    fingerprint: str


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
    listed = [
        _Member(people.index(r.speaker.id), r.speaker.first_language, r.recorded_on, r.title, r.fingerprint)
        for r in members
    ]
    with store.staging() as scratch, zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.writestr(
            _MANIFEST, msgspec.json.encode(_Manifest(_FORMAT, chosen.name, chosen.accent, chosen.simulated, listed))
        )
        for index, stored in enumerate(members):
            media.save(scratch / media.READING, replace(load_reading(store, stored), name=""))
            for file in (store.media / stored.media).iterdir():
                archive.write(scratch / file.name if file.name == media.READING else file, f"{index}/{file.name}")


def import_set(store: Store, path: Path) -> str:
    """Add the set, all or nothing, and give its name. Recordings that are already stored are not stored again."""
    check_file(path)
    with store.staging() as scratch:
        unpack(path, scratch / "set")
        try:
            if msgspec.json.decode((scratch / "set" / _MANIFEST).read_bytes())["format"] > _FORMAT:
                raise BadFile(path, "was made by a newer version of Tongue, so update Tongue to open it")
            manifest = msgspec.json.decode((scratch / "set" / _MANIFEST).read_bytes(), type=_Manifest)
            columns = [_checked(scratch / "set" / str(i), scratch / str(i)) for i in range(len(manifest.members))]
        except (FileNotFoundError, EOFError, LookupError, TypeError, ValueError, msgspec.DecodeError) as error:
            raise BadFile(path, "is not a reference set made by Tongue, or it is damaged") from error
        with store.transaction():
            known = [with_fingerprint(store, member.fingerprint) for member in manifest.members]
            name, simulated = _unused_name(store, manifest, {r.id for r in known if r}), manifest.simulated
            speakers = {m.speaker: r.speaker.id for m, r in zip(manifest.members, known, strict=True) if r}
            for index, (member, stored) in enumerate(zip(manifest.members, known, strict=True)):
                if stored and (stored.speaker.role != "native" or stored.speaker.simulated != simulated):
                    raise BadFile(path, "holds a recording that is stored here as a learner's")
                if member.speaker not in speakers:
                    speakers[member.speaker] = _new_speaker(store, name, member, simulated)
                number = stored.id if stored else store.new_id()
                if not stored:
                    row = {
                        "id": number,
                        "speaker_id": speakers[member.speaker],
                        "media": store.keep(scratch / str(index)),
                    }
                    row |= {"recorded_on": member.recorded_on, "title": member.title, "fingerprint": member.fingerprint}
                    store.insert("recordings", [row | {"companions": ""} | columns[index]])
                add_to_set(store, number, name, manifest.accent, simulated=simulated)
    return name


def _checked(source: Path, target: Path) -> dict[str, object]:
    """Move a member's files, once they have been seen to load and to agree; give its columns."""
    reading, playback = media.load(source / media.READING, Reading), media.load(source / media.PLAYBACK, media.Playback)
    ends, count = playback.film_ends, len(reading.contours.times)
    if ends is not None and (len(ends) != count or ends[-1] != (source / media.FILM).stat().st_size):
        raise ValueError("the film does not fit")
    if not np.isfinite(profile_of(reading).heights).all() or len(reading.contours.frames) != count:
        raise ValueError("the contours are unusable")
    target.mkdir()
    for name in (media.READING, media.PLAYBACK, media.FILM, media.SOUND):
        if (source / name).is_file():
            shutil.move(source / name, target / name)
    return describe(reading, Options())


def _unused_name(store: Store, manifest: _Manifest, known: set[int]) -> str:
    """Another school's set must not be poured into one of ours that happens to have its name."""
    name, count = manifest.name.strip()[:150] or "Natives", 1
    while (same := find_set(store, name, simulated=manifest.simulated)) and not known & set(same.members):
        count += 1
        name = f"{manifest.name.strip()[:150]} {count}"
    return name


def _new_speaker(store: Store, name: str, member: _Member, simulated: bool) -> int:
    count = 1
    while find_speaker(store, f"{name}, speaker {count}", simulated=simulated):
        count += 1
    return add_speaker(store, Person(f"{name}, speaker {count}", "native", member.first_language), simulated=simulated)
