"""Open any recording with its companion files, copy one, and say why a file is none."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.signals import Contours, Frame
from tongue.io import audio, contours, folders, images, video
from tongue.io.archive import unpack
from tongue.io.folders import find_recordings, unused_files
from tongue.io.recording import Recording, check_extent, check_file
from tongue.io.textgrid import read_textgrid
from tongue.io.ult import read_prompt, read_ult


def open_recording(path: Path | str, *, rate: float | None = None, offset: float = 0.0) -> Recording:
    """Open a video, raw export, cine loop, folder of images, contour file, audio file, or a zip of one of them.

    `rate` is the frame rate of a source that states none. `offset` is how many seconds later than the picture the
    audio comes.
    """
    path = Path(path)
    if not path.is_dir():
        check_file(path)
    if path.suffix.lower() == ".zip" and not path.is_dir():
        return _open_zip(path, rate, offset)
    companions = folders.companions(path)
    beside = {part: file for part, (_, file) in companions.items()}

    recording = _shifted(_read(path, rate, beside.get("parameters")), offset)
    if "audio" in beside:
        track = audio.read_audio_file(beside["audio"])
        length = max(recording.duration, track.duration)
        recording = replace(recording, sound=track.sound, duration=length, notes=recording.notes or track.notes)
    check_extent(path, recording.duration)
    if "textgrid" in beside:
        recording = _with_words(recording, beside["textgrid"])
    own = recording.files or {".dcm" if folders.is_dicom(path) else path.suffix.lower(): path}
    return replace(
        recording,
        prompt=read_prompt(beside["prompt"]) if "prompt" in beside else "",
        tracing=beside.get("tracing") if recording.pictures else None,
        palate=beside.get("palate") if recording.pictures or recording.contours else None,
        files=own | dict(companions.values()),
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
    """Copy the pictures, audio and word times under a neutral name, leaving out names in headers; give the new path."""
    for ending, source in recording.files.items():
        target = Path(f"{stem}{ending}")
        target.parent.mkdir(parents=True, exist_ok=True)
        if ending == ".dcm":
            from tongue.io.dicom import copy_without_names

            copy_without_names(source, target)
        elif ending == ".txt":
            target.write_text(recording.prompt, encoding="utf-8")
        elif source == recording.path or source.suffix.lower() not in contours.SUFFIXES:  # tracings may hold names
            shutil.copyfile(source, target)
    return stem if stem.is_dir() else Path(f"{stem}{next(iter(recording.files))}")


def why_unused(path: Path) -> str:
    """One sentence about an entry that `unused_files` gives."""
    return str(BadFile(path, _cause_unused(path)))


def _cause_unused(path: Path) -> str:
    suffix, part, others = path.suffix.lower(), folders.part_of(path), folders.namesakes(path)
    if path.is_dir():
        return "is a link to a folder, which is not followed"
    if suffix in folders.UNFINISHED:
        return "is a download or copy that was not finished, so fetch it again"
    recording = next((p for p in folders.recordings_among([path, *others]) if p.suffix.lower() != ".zip"), None)
    if recording and (part != "parameters" or recording.suffix.lower() == ".ult"):
        if part is not None and (rival := folders.companions(recording).get(part)):
            return f"is not used, because {rival[1].name} goes with {recording.name} in its place"
        if recording != path:
            return f"is not one of the files that are read with {recording.name}"
    if sign := next((p for p in [path, *others] if folders.lacks_its_pictures(p)), None):
        if sign.suffix.lower() in folders.UNFINISHED:
            return f"goes with {sign.name}, a download or copy that was not finished"
        return f"is part of an AAA export whose pictures, {folders.stem_of(sign)}.ult, are missing"
    if part == "audio":
        return f"lies among the images of {path.parent.name}: name it {path.parent.name}{suffix} to use it with them"
    if part in ("textgrid", "palate"):
        return "has no recording of the same name beside it"
    if suffix in images.SUFFIXES:
        return "is a single picture, not a recording"
    try:
        open_recording(path)
    except BadFile as error:
        return error.cause if error.path == path else f"cannot be used: {str(error)[:-1]}"
    return "is not named as a recording is: give it its usual ending, such as .csv"


def _open_zip(path: Path, rate: float | None, offset: float) -> Recording:
    folder = tempfile.TemporaryDirectory(prefix="tongue-")
    inside = Path(folder.name, path.stem)
    inside.mkdir()
    unpack(path, inside)
    found = find_recordings(inside)
    unused = (file for inner in sorted(inside.glob("**/")) for file in unused_files(inner, found))
    if not found and (first := next(unused, None)):
        raise BadFile(path, f"holds no recordings: {why_unused(first)[:-1]}")
    if len(found) != 1 or found[0].suffix.lower() == ".zip":
        raise BadFile(path, f"holds {len(found) or 'no'} recordings, where one is needed that is not itself a zip")
    return replace(open_recording(found[0], rate=rate, offset=offset), unpacked=folder)


def _read(path: Path, rate: float | None, parameters: Path | None) -> Recording:
    suffix = path.suffix.lower()
    if path.is_dir():
        return images.read_image_folder(path, rate)
    if suffix == ".ult":
        return read_ult(path, parameters)
    if folders.is_dicom(path) or suffix in (".dcm", ".dicom"):
        from tongue.io.dicom import read_dicom

        return read_dicom(path, rate)
    if suffix in (*contours.SUFFIXES, ".txt"):
        return contours.read_contours(path, rate)
    if suffix in audio.SUFFIXES:
        return audio.read_audio_file(path)
    return video.read_video(path)


def _with_words(recording: Recording, textgrid: Path) -> Recording:
    words, notes = read_textgrid(textgrid)
    for word in words:
        if (word.start + word.end) / 2 > recording.duration + 0.1:
            cause = f"“{word.text[:40]}” ends at {word.end:.1f} s, and the recording at {recording.duration:.1f} s"
            raise BadFile(textgrid, f"does not fit {recording.path.name}: {cause}")
    return replace(recording, words=words or recording.words, notes=recording.notes + notes)


def _shifted(recording: Recording, offset: float) -> Recording:
    pictures, traced = recording.pictures, recording.contours
    if not offset or not (pictures or traced):
        return recording
    if pictures:
        stream = pictures.stream
        pictures = replace(pictures, stream=lambda: (Frame(time + offset, picture) for time, picture in stream()))
    traced = traced and replace(traced, times=traced.times + offset)
    duration = recording.duration + (max(offset, 0) if recording.sound else offset)
    return replace(recording, duration=duration, pictures=pictures, contours=traced)
