"""Which files in a folder are recordings, and which are their companions. Names decide, and where a name says nothing,
the decoder does."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

from tongue.core.errors import BadFile
from tongue.io import audio, contours, images, video

CLASS_LIST = "class.csv"

Part = Literal["parameters", "audio", "textgrid", "prompt", "tracing", "palate"]

PICTURES = (*video.SUFFIXES, ".ult", ".dcm", ".dicom")
UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".filepart")
"""What a browser adds to a file's name until all of it has arrived."""

_TABLES = "|".join(suffix[1:] for suffix in contours.SUFFIXES)
_DEEPLABCUT = r"(?:dlc|deepcut)_[a-z].*"
_ENDINGS: dict[Part, str] = {
    "parameters": r"us\.txt|\.param",
    "audio": rf"(?:_track\d)?\.(?:{'|'.join(suffix[1:] for suffix in audio.SUFFIXES)})",
    "textgrid": r"\.textgrid",
    "prompt": r"\.txt",
    "palate": rf"[-_]palate\.(?:{_TABLES})",
    "tracing": rf"(?:[-_]splines|{_DEEPLABCUT})?\.(?:{_TABLES})",
}
"""What follows the recording's stem in the name of each kind of companion."""

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "dicomdir")
_MORE_THAN_PHOTOS = 20
"""Fewer images than this beside an audio file of another name are not taken for the frames of a recording."""


def name_key(name: str) -> str:
    """A name with its letter case, spacing and Unicode form set aside."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def is_clutter(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or name_key(path.name) in _CLUTTER


def is_dicom(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(132)[128:] == b"DICM"


def stem_of(path: Path) -> str:
    """The name that a recording shares with its companions: X for X.mp4, X_splines.csv or XDLC_resnet50….csv."""
    if path.is_dir():
        return path.name
    name = path.stem if path.suffix.lower() in UNFINISHED else path.name
    ending = "|".join([*_ENDINGS.values(), rf"(?:{_DEEPLABCUT})?\.[^.]*"])
    found = re.fullmatch(rf"(.+?)(?:{ending})", name, re.IGNORECASE)
    return found[1] if found else name


def part_of(path: Path) -> Part | None:
    """What a file of this name would be to a recording."""
    return next((part for part, ending in _ENDINGS.items() if re.search(rf".(?:{ending})$", name_key(path.name))), None)


def companions(path: Path, near: Iterable[Path] | None = None) -> dict[Part, tuple[str, Path]]:
    """The files that are read with a recording, each with what follows the stem in its name.

    They are looked for among `near`, or else beside the recording, and also inside a folder of images.
    """
    path = path.resolve() if path.is_dir() and near is None else path
    stem, own = name_key(stem_of(path)), None if path.is_dir() else part_of(path)
    files = [*(path.parent.iterdir() if near is None else near), *(path.iterdir() if path.is_dir() else [])]
    keys = {name_key(file.name): file for file in files if file != path}
    endings = {key[len(stem) :]: file for key, file in keys.items() if key.startswith(stem) and file.is_file()}
    wanted: list[Part] = ["textgrid"]
    if own != "audio":
        wanted += ["audio", "palate"]
    if own is None:
        wanted += ["tracing"]
    if path.suffix.lower() == ".ult":
        wanted += ["parameters", "prompt"]
    found = {}
    for part in wanted:
        if fitting := [ending for ending in endings if re.fullmatch(_ENDINGS[part], ending)]:
            best = min(fitting, key=_preference)
            found[part] = best, endings[best]
    return found


def find_recordings(folder: Path) -> list[Path]:
    """Every recording under `folder`, without companions and clutter."""
    entries = sorted(p for p in folder.iterdir() if not is_clutter(p))
    inner = [path for p in entries if p.is_dir() and not p.is_symlink() for path in find_recordings(p)]
    files = [p for p in entries if p.is_file() and name_key(p.name) != CLASS_LIST]
    groups = _by_stem([*files, *(p for p in inner if p.parent == folder)])
    found = {*inner, *(path for group in groups.values() for path in recordings_among(group))}

    frames = sum(p.suffix.lower() in images.SUFFIXES for p in files)
    own = {file for _, file in companions(folder, []).values()} if frames > 1 else set()
    others = found - own
    only_audio = all(p.parent == folder and part_of(p) == "audio" for p in others)
    if frames > 1 and (not others or (only_audio and frames >= _MORE_THAN_PHOTOS)):
        return [folder]
    return sorted(found)


def unused_files(folder: Path, recordings: list[Path]) -> list[Path]:
    """The entries at the top of `folder` that are neither among `recordings` nor their companions or frames.

    Clutter, folders and the class list are not among them. A link to a folder, which is never followed, is.
    """
    entries = [p for p in folder.iterdir() if not is_clutter(p)]
    chosen, groups = set(recordings), _by_stem(entries)
    used = {p for p in entries if p in chosen or name_key(p.name) == CLASS_LIST}
    for path in used & chosen:
        if path.suffix.lower() != ".zip":
            used |= {file for _, file in companions(path, groups[name_key(stem_of(path))]).values()}
    if folder in chosen:
        used |= {p for p in entries if p.suffix.lower() in images.SUFFIXES}
        used |= {file for _, file in companions(folder, []).values()}
    return sorted(p for p in entries if p not in used and (p.is_symlink() or not p.is_dir()))


def namesakes(path: Path) -> list[Path]:
    """The other entries beside a file that share its stem."""
    return sorted(p for p in _by_stem(path.parent.iterdir())[name_key(stem_of(path))] if p != path)


def lacks_its_pictures(path: Path) -> bool:
    """Whether this file shows that pictures of the same name should be there: AAA's, or a download's."""
    from_aaa = part_of(path) == "parameters" or re.search(r"_track\d\.wav$", path.name, re.IGNORECASE)
    return bool(from_aaa) or path.suffix.lower() in UNFINISHED


def _by_stem(paths: Iterable[Path]) -> dict[str, list[Path]]:
    groups = defaultdict[str, list[Path]](list)
    for path in paths:
        groups[name_key(stem_of(path))].append(path)
        if part_of(path) == "parameters":  # Marcus.txt may be the prompt of Marcus.ult
            groups[name_key(path.stem)].append(path)
    return groups


def recordings_among(group: list[Path]) -> list[Path]:
    """Among files of one stem: the pictures, or else the contours, or else the audio."""
    zips = [p for p in group if p.is_file() and p.suffix.lower() == ".zip"]
    whole = [p for p in group if p.suffix.lower() not in UNFINISHED]
    pictures = [p for p in whole if p.is_dir() or p.suffix.lower() in PICTURES or is_dicom(p)]
    undrawn = [p for p in pictures if not re.search(_DEEPLABCUT, name_key(p.name))]  # not DeepLabCut's labelled copy
    tables = [p for p in whole if part_of(p) == "tracing"]
    from_deeplabcut = sorted((p for p in tables if re.search(_DEEPLABCUT, name_key(p.name))), key=str)
    tables = [p for p in tables if p not in from_deeplabcut[1:]]
    if pictures:
        return zips + (undrawn or pictures)
    if any(map(lacks_its_pictures, group)):
        return zips + tables
    tracks = sorted((p for p in whole if part_of(p) == "audio"), key=lambda p: _preference(p.name.lower()))
    unnamed = [
        p for p in whole if p.is_file() and not part_of(p) and p.suffix.lower() not in (".zip", *images.SUFFIXES)
    ]
    decoded = {p: _decodes_as(p, p.stat().st_mtime_ns, p.stat().st_size) for p in unnamed}
    videos, others = ([p for p in unnamed if decoded[p] == kind] for kind in ("video", "audio"))
    return zips + (videos or tables or [*tracks, *others][:1])


@lru_cache(maxsize=4096)
def _decodes_as(path: Path, _changed: int, _size: int) -> Literal["video", "audio"] | None:
    try:
        return "video" if video.read_video(path).pictures else "audio"
    except BadFile:
        return None


def _preference(ending: str) -> tuple[int, int, str]:
    """Plain names come before marked ones, and uncompressed audio before compressed."""
    mark, _, suffix = ending.rpartition(".")
    order = (*audio.SUFFIXES, *contours.SUFFIXES, f".{suffix}")
    return len(mark), order.index(f".{suffix}"), ending
