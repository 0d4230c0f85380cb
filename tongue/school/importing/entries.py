"""Everything in an upload, a folder or a zip: each recording, each class list, and why the rest cannot be used."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath

from tongue.core.errors import BadFile, explain
from tongue.core.signals import Word
from tongue.io import contours, roster
from tongue.io.archive import MAX_MEMBERS, unpack
from tongue.io.files import open_recording, why_unused
from tongue.io.folders import (
    find_recordings,
    is_clutter,
    lacks_its_pictures,
    namesakes,
    stem_of,
    unused_files,
)
from tongue.io.recording import NeedsRate
from tongue.school.importing.names import Place, is_class_folder

_DOCUMENTS = (".md", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".xlsx", ".jpg", ".jpeg", ".png")
_DEEPEST_ZIP = 2
MAX_ENTRIES = 2000


@dataclass(frozen=True)
class Entry:
    """A recording with its companion files, or something that is not used."""

    name: str
    """Its path as the teacher knows it, such as class.zip/Aiko/wolf.mp4."""
    path: Path
    place: Place
    saved_on: date
    problem: str = ""
    """Why it cannot be used, in a sentence."""
    harmless: bool = False
    """It is not used, but was plainly never meant as a recording."""
    needs_rate: bool = False
    duration: float = 0.0
    words: tuple[Word, ...] = ()
    """From its TextGrid."""
    prompt: str = ""
    has_pictures: bool = False
    has_contours: bool = False
    has_audio: bool = False
    companions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClassList:
    name: str
    people: dict[str, roster.Listed]
    problem: str = ""


@dataclass
class Survey:
    entries: list[Entry] = field(default_factory=list)
    lists: list[ClassList] = field(default_factory=list)

    def __add__(self, other: "Survey") -> "Survey":
        return Survey(self.entries + other.entries, self.lists + other.lists)


class Surveyor:
    """Looks through files, and unpacks zips into `scratch`; without that, a zip is refused. A file is opened only
    once, however often it is asked about."""

    def __init__(self, scratch: Path | None = None) -> None:
        self._scratch = scratch
        self._unpacked: dict[tuple[Path, int], tuple[Path, bool]] = {}
        self._opened: dict[tuple[Entry, int], Entry] = {}
        self._damaged: set[Path] = set()

    def survey(self, path: Path) -> Survey:
        """A class folder, or a zip of one."""
        path = path.resolve()
        if path.is_file() and path.suffix.lower() == ".zip":
            return self._zip(path, PurePosixPath(path.name), Place(), depth=1)
        if not path.is_dir():
            raise BadFile(path, "is neither a folder nor a zip" if path.exists() else "does not exist")
        found = self._folder(path, PurePosixPath(), Place(outer=(path.name,)), depth=0)
        if not found.entries and not found.lists:
            raise BadFile(path, "holds no recordings")
        return found

    def survey_uploads(self, folder: Path) -> Survey:
        """Files that were chosen one by one: the folder that holds them, and their dates, say nothing."""
        return self._folder(folder, PurePosixPath(), Place(), depth=0)

    def _folder(self, top: Path, shown: PurePosixPath, place: Place, depth: int) -> Survey:
        found, tables = Survey(), []
        for path, is_recording in _contents(top):
            inner = path.relative_to(top)
            name = shown.joinpath(*inner.parts) if inner.parts or shown.parts else PurePosixPath(top.name)
            here = place.inside(*inner.parts[:-1])
            if is_recording and path.suffix.lower() == ".zip":
                found += self._zip(path, name, here, depth + 1)
                continue
            entry = _entry(path, name, here, stem_of(path) if inner.parts else "")
            entry = self._if_damaged(self._open(entry) if is_recording else _unused(entry))
            if entry.problem and path.is_file() and path.suffix.lower() in roster.SUFFIXES:
                tables.append(entry)
            else:
                found.entries.append(entry)
        return found + _class_lists(tables)

    def _zip(self, path: Path, shown: PurePosixPath, place: Place, depth: int) -> Survey:
        """A zip that was chosen or uploaded is a class; one that lies in a class stands for a folder."""
        try:
            if depth > _DEEPEST_ZIP or self._scratch is None:
                raise BadFile(path, "is a zip that cannot be opened where it lies, so unpack it first")
            folder, sure = self._unpack(path)
            place = replace(place, garbled=place.garbled or not sure)
            wrappers = _wrappers(folder)
            if place.outer or place.folders:
                place = place if wrappers[:1] == [path.stem] else place.inside(path.stem)
            elif is_class_folder(folder.joinpath(*wrappers)):
                folder, shown = folder.joinpath(*wrappers), shown.joinpath(*wrappers)
                place = replace(place, outer=(path.stem, *wrappers))
            elif wrappers:
                place = replace(place, outer=(path.stem,), wrapped=True)
            else:
                place = replace(place.inside(path.stem), outer=(path.stem,), wrapped=True)
            found = self._folder(folder, shown, place, depth)
            if not found.entries and not found.lists:
                raise BadFile(path, "holds no recordings")
        except (BadFile, OSError) as error:
            return Survey([replace(_entry(path, shown, place, path.stem), problem=explain(error))])
        return found

    def _unpack(self, path: Path) -> tuple[Path, bool]:
        key = path, path.stat().st_mtime_ns
        if key not in self._unpacked:
            folder = Path(tempfile.mkdtemp(dir=self._scratch), path.stem.strip(". ") or "zip")
            folder.mkdir()
            self._unpacked[key] = folder, unpack(path, folder, damaged=self._damaged)
        return self._unpacked[key]

    def _if_damaged(self, entry: Entry) -> Entry:
        """A recording is not used without one of its files."""
        for path in sorted(self._damaged):
            if entry.path in (path, path.parent) or (path.parent, stem_of(path)) == (
                entry.path.parent,
                stem_of(entry.path),
            ):
                return replace(entry, problem=str(BadFile(path, "is damaged in the zip, so zip it again")))
        return entry

    def _open(self, entry: Entry) -> Entry:
        """It is opened again once a file has been put beside it or taken away, since that may be its companion."""
        key = entry, entry.path.parent.stat().st_mtime_ns
        if key not in self._opened:
            self._opened[key] = _described(entry)
        return self._opened[key]


def _contents(top: Path) -> list[tuple[Path, bool]]:
    """Each recording, with True; each file that goes with none, and each empty folder, with False."""
    if any(count > MAX_MEMBERS for count in accumulate(len(files) + 1 for _, _, files in os.walk(top))):
        raise BadFile(top, f"holds more than the limit of {MAX_MEMBERS:,} files")
    contents = list(islice(_walk(top), MAX_ENTRIES + 1))
    if len(contents) > MAX_ENTRIES:
        raise BadFile(top, f"holds more than the limit of {MAX_ENTRIES:,} recordings and stray files")
    return contents


def _walk(top: Path) -> Iterator[tuple[Path, bool]]:
    recordings = find_recordings(top)
    beside = defaultdict[Path, list[Path]](list)
    for path in recordings:
        beside[path.parent].append(path)
        beside[path].append(path)
        yield path, True
    for name, subfolders, files in os.walk(top):
        folder = Path(name)
        subfolders[:] = [inner for inner in subfolders if not is_clutter(folder / inner)]
        kept = [folder / file for file in files if not is_clutter(folder / file)]
        lists = [path for path in kept if roster.is_named_as_a_list(path) and path not in beside]
        yield from ((path, False) for path in sorted({*unused_files(folder, beside[folder]), *lists}))
        if folder != top and not subfolders and not kept:
            yield folder, False


def _wrappers(folder: Path) -> list[str]:
    """The folders around everything in a zip, outermost first. A folder of images is a recording, not one of them."""
    inner = [path for path in folder.iterdir() if not is_clutter(path)]
    if len(inner) != 1 or not inner[0].is_dir() or find_recordings(inner[0]) == inner:
        return []
    return [inner[0].name] if is_class_folder(inner[0]) else [inner[0].name, *_wrappers(inner[0])]


def _entry(path: Path, name: PurePosixPath, place: Place, stem: str) -> Entry:
    return Entry(str(name), path, replace(place, stem=stem), date.fromtimestamp(path.lstat().st_mtime))


def _described(entry: Entry) -> Entry:
    try:
        recording = open_recording(entry.path)
    except NeedsRate:
        traced = entry.path.suffix.lower() in contours.SUFFIXES
        return replace(entry, needs_rate=True, has_pictures=not traced, has_contours=traced)
    except Exception as error:  # one file's fault must not hide the others
        return replace(entry, problem=explain(error))
    others = [file for file in recording.files.values() if stem_of(file) == stem_of(entry.path) and file != entry.path]
    return replace(
        entry,
        duration=recording.duration,
        words=recording.words,
        prompt=recording.prompt,
        has_pictures=recording.pictures is not None,
        has_contours=recording.contours is not None,
        has_audio=recording.sound is not None,
        companions=tuple(file.name for file in others),
        notes=tuple(map(str, recording.notes)),
    )


def _unused(entry: Entry) -> Entry:
    path = entry.path
    if path.is_dir() and not path.is_symlink():
        return replace(entry, problem=str(BadFile(path, "is an empty folder")), harmless=True)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        return replace(entry, problem=str(BadFile(path, "cannot be read: if it is the class list, save it as .xlsx")))
    if path.suffix.lower() in _DOCUMENTS or roster.is_named_as_a_list(path):
        return replace(entry, problem=str(BadFile(path, "is not a recording")), harmless=True)
    try:
        problem = why_unused(path)
    except Exception as error:  # as for a recording
        problem = explain(error)
    is_a_note = path.suffix.lower() == ".txt" and not any(map(lacks_its_pictures, [path, *namesakes(path)]))
    return replace(entry, problem=problem, harmless=is_a_note)


def _class_lists(tables: list[Entry]) -> Survey:
    """Sort out the tables that are not recordings. Where none is called "class", any with a column of names is a
    class list."""
    found, any_called_so = Survey(), any(roster.is_named_as_a_list(entry.path) for entry in tables)
    for entry in tables:
        called_so = roster.is_named_as_a_list(entry.path)
        if not called_so and (any_called_so or entry.place.folders):
            found.entries.append(entry)
            continue
        try:
            found.lists.append(ClassList(entry.name, roster.read_class_list(entry.path)))
        except (BadFile, OSError) as error:
            if called_so or not isinstance(error, roster.NotAList):
                found.lists.append(ClassList(entry.name, {}, explain(error)))
            else:
                found.entries.append(entry)
    return found
