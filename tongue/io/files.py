"""Open any recording with its companion files, and find the recordings in a folder."""

import shutil
import tempfile
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.signals import Contours, Frame
from tongue.io import audio, contours, images, video
from tongue.io.archive import unpack
from tongue.io.recording import Recording, check_extent, check_file
from tongue.io.textgrid import read_words
from tongue.io.ult import read_prompt, read_ult

_PICTURES = (*video.SUFFIXES, ".ult", ".dcm", ".dicom")
_PARAMETERS = ("us.txt", ".param")
_SOUNDS = (*audio.SUFFIXES, "_track0.wav")
_TRACINGS = tuple(mark + suffix for mark in ("", "_splines", "-splines") for suffix in contours.SUFFIXES)
_PALATES = tuple(mark + suffix for mark in ("-palate", "_palate") for suffix in contours.SUFFIXES)
_COMPANIONS = (*_PARAMETERS, *_SOUNDS, *_TRACINGS, *_PALATES, ".textgrid", ".txt")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "dicomdir")
CLASS_LIST = "class.csv"


def open_recording(
    path: Path | str, *, rate: float | None = None, offset: float = 0.0, sound_only: bool = False
) -> Recording:
    """Open a video, raw export, cine loop, folder of images, contour file, or a zip of one of them.

    `rate` is the frame rate of a source that states none. `offset` is how many seconds later than the picture the
    sound comes. A sound file is accepted if `sound_only`.
    """
    path = Path(path)
    if path.suffix.lower() == ".zip" and not path.is_dir():
        check_file(path)
        folder = tempfile.TemporaryDirectory(prefix="tongue-")
        inside = Path(folder.name, path.stem)
        inside.mkdir()
        unpack(path, inside)
        found = find_recordings(inside)
        if len(found) != 1 or found[0].suffix.lower() == ".zip":
            raise BadFile(path, f"holds {len(found) or 'no'} recordings, where one is needed that is not itself a zip")
        return replace(open_recording(found[0], rate=rate, offset=offset), unpacked=folder)

    if not path.is_dir():
        check_file(path)
    beside = _companions(path.resolve() if path.is_dir() else path)

    def first(endings: tuple[str, ...]) -> Path | None:
        return next((beside[ending] for ending in endings if ending in beside), None)

    recording = _shifted(_read(path, rate, first(_PARAMETERS), sound_only), offset)
    if track := first(_SOUNDS):
        recording = replace(recording, sound=track)
    length = max(recording.duration, audio.audio_length(recording.sound) if recording.sound else 0)
    check_extent(path, length)
    words = recording.words
    if grid := first((".textgrid",)):
        words = read_words(grid) or words
        late = [word for word in words if (word.start + word.end) / 2 > length + 0.1]
        if late:
            cause = f"“{late[0].text[:40]}” ends at {late[0].end:.1f} s, and the recording at {length:.1f} s"
            raise BadFile(grid, f"does not fit {path.name}: {cause}")
    raw = path.suffix.lower() == ".ult"
    prompt = first((".txt",)) if raw else None
    tracing = first(_TRACINGS) if recording.pictures else None
    palate = first(_PALATES)
    used = [first(_PARAMETERS) if raw else None, track, grid, prompt, tracing, palate]
    files = recording.files or {".dcm" if _is_dicom(path) else path.suffix.lower(): path}
    return replace(
        recording,
        duration=length,
        words=words,
        prompt=read_prompt(prompt) if prompt else "",
        tracing=tracing,
        palate=palate,
        files=files | {ending: file for ending, file in beside.items() if file in used},
    )


def read_overlay(recording: Recording, path: Path, times: np.ndarray, offset: float = 0.0) -> Contours:
    """A tracing or a palate, in the units of the recording, whose frames lie at `times`."""
    overlay = contours.read_contours(path, times=times - offset)
    assert overlay.contours is not None
    points = overlay.contours.points
    if recording.pictures and overlay.mm_per_unit:
        if recording.pictures.probe is None:
            raise BadFile(path, f"is in millimetres from the probe, which cannot be placed on {recording.path.name}")
        x, y, per_mm = recording.pictures.probe
        points = points * per_mm + (x, y)
    return replace(overlay.contours, times=overlay.contours.times + offset, points=points)


def copy_recording(recording: Recording, stem: Path) -> Path:
    """Copy the pictures, sound and word times under a neutral name, leaving out names in headers; give the new path."""
    for ending, source in recording.files.items():
        target = Path(f"{stem}{ending}")
        target.parent.mkdir(parents=True, exist_ok=True)
        if ending == ".dcm":
            from tongue.io.dicom import copy_without_names

            copy_without_names(source, target)
        elif ending == ".txt":
            target.write_text(recording.prompt, encoding="utf-8")
        elif source not in (recording.tracing, recording.palate):  # such exports often have a column of names
            shutil.copyfile(source, target)
    return stem if stem.is_dir() else Path(f"{stem}{next(iter(recording.files))}")


def find_recordings(folder: Path) -> list[Path]:
    """Every recording under `folder`, without companions and clutter."""
    entries = sorted(p for p in folder.iterdir() if not is_clutter(p))
    files = [p for p in entries if p.is_file()]
    found = [p for p in files if p.suffix.lower() in (*_PICTURES, ".zip") or _is_dicom(p)]
    for inner in entries:
        found += find_recordings(inner) if inner.is_dir() and not inner.is_symlink() else []
    taken = {name_key(p.name if p.is_dir() else p.stem) + ending for p in found for ending in _TRACINGS} | {CLASS_LIST}
    tables = [p for p in files if p.suffix.lower() in contours.SUFFIXES and not name_key(p.name).endswith(_PALATES)]
    found += [p for p in tables if name_key(p.name) not in taken]
    if not found and sum(p.suffix.lower() in images.SUFFIXES for p in files) > 1:
        return [folder]
    return sorted(found)


def is_clutter(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or name_key(path.name) in _CLUTTER


def unused_files(folder: Path, recordings: list[Path]) -> list[Path]:
    """The files at the top of `folder` that are neither among its `recordings` nor their companions or frames."""
    used = {file for path in recordings for file in (path, *_companions(path).values())}
    frames = images.SUFFIXES if folder in recordings else ()
    return sorted(
        p for p in folder.iterdir() if p.is_file() and not (p in used or is_clutter(p) or p.suffix.lower() in frames)
    )


def why_unused(path: Path) -> str:
    """One sentence about a file that is neither a recording nor a companion of one."""
    if name_key(path.name).endswith((".textgrid", *_PARAMETERS, *_PALATES)):
        return str(BadFile(path, "has no recording of the same name beside it"))
    try:
        open_recording(path)
    except BadFile as error:
        return str(error)
    return str(BadFile(path, "is not named as a recording is: give it its usual ending, such as .mp4 or .csv"))


def name_key(name: str) -> str:
    """A name with its letter case, spacing and Unicode form set aside."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _companions(path: Path) -> dict[str, Path]:
    stem = name_key(path.name if path.is_dir() else path.stem)
    near = [*(path.iterdir() if path.is_dir() else []), *path.parent.iterdir()]
    names = {name_key(other.name): other for other in near if other != path}
    return {ending: names[stem + ending] for ending in _COMPANIONS if stem + ending in names}


def _is_dicom(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(132)[128:] == b"DICM"


def _read(path: Path, rate: float | None, parameters: Path | None, sound_only: bool) -> Recording:
    suffix = path.suffix.lower()
    if path.is_dir():
        return images.read_image_folder(path, rate)
    if suffix == ".ult":
        return read_ult(path, parameters)
    if _is_dicom(path) or suffix in (".dcm", ".dicom"):
        from tongue.io.dicom import read_dicom

        return read_dicom(path)
    if suffix in (*contours.SUFFIXES, ".txt"):
        return contours.read_contours(path, rate)
    if sound_only and suffix in audio.SUFFIXES:
        return Recording(path, audio.audio_length(path), sound=path)
    return video.read_video(path)


def _shifted(recording: Recording, offset: float) -> Recording:
    if not offset:
        return recording
    pictures, traced = recording.pictures, recording.contours
    if pictures:
        stream = pictures.stream
        pictures = replace(pictures, stream=lambda: (Frame(time + offset, picture) for time, picture in stream()))
    traced = traced and replace(traced, times=traced.times + offset)
    return replace(recording, duration=recording.duration + offset, pictures=pictures, contours=traced)
