"""Analyse one take into a staging folder. Nothing here changes the store."""

import hashlib
import shutil
import uuid
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Progress, Word, silently
from tongue.core.threads import side_by_side
from tongue.io.audio import AUDIO_RATE, wav_for_playback
from tongue.io.files import copy_recording, open_recording, read_overlay
from tongue.io.recording import Recording
from tongue.pipeline import tracked, with_words
from tongue.speech.align import WrongText
from tongue.speech.encoder import Encoder
from tongue.speech.word_times import ScoredWords, scored_words
from tongue.store import media
from tongue.store.database import Store
from tongue.store.speakers import Speaker
from tongue.store.takes import Analysis, Take
from tongue.tracking import frame_cache
from tongue.tracking.scan import NotUltrasound, Scan, scan
from tongue.tracking.window import Window
from tongue.trajectories.mutis import mutis_of


def analyse(
    recording: Recording,
    options: Options,
    scratch: Path,
    progress: Progress,
    known: Sequence[Word] = (),
    palate: np.ndarray | None = None,
    encoder: Encoder | None = None,
) -> Analysis:
    """Track a recording and find its words. If it is of another text, it is tracked all the same, and has no words.
    If its pictures are not ultrasound, as a camera's are not, it is audio alone, provided that it has speech.

    It must have been opened with the options' offset. An autoencoder is read from, and saved to, `scratch/model`.
    """
    folder = _new_folder(scratch)
    model = scratch / "model" / media.MODEL if options.tracker == "autoencoder" else None
    look = partial(scan, recording, options, describe=mutis_of, model=model)
    hear = partial(listen, recording, options, known=known, encoder=encoder)
    try:
        with (folder / media.FRAMES).open("wb") if recording.pictures else nullcontext() as frames:
            scanned, heard = side_by_side(lambda step: look(frames_file=frames, progress=step), hear, progress)
    except NotUltrasound:
        if not _is_speech(heard := hear(progress)):
            raise
        (folder / media.FRAMES).unlink()
        recording = replace(recording, pictures=None, notes=(*recording.notes, Note("not_ultrasound")))
        scanned = scan(recording, options)
    return assemble(recording, scanned, heard, folder, options, palate)


def _is_speech(heard: ScoredWords | WrongText) -> bool:
    return isinstance(heard, WrongText) or any(phone.audio for word in heard.words for phone in word.phones)


def listen(
    recording: Recording,
    options: Options,
    progress: Progress = silently,
    known: Sequence[Word] = (),
    encoder: Encoder | None = None,
) -> ScoredWords | WrongText:
    """A take's words, or why it has none. `encoder` may have worked ahead on the audio."""
    try:
        return scored_words(recording, options, progress, () if recording.prompt else known, encoder)
    except WrongText as error:
        return error


def assemble(
    recording: Recording,
    scanned: Scan,
    heard: ScoredWords | WrongText,
    folder: Path,
    options: Options,
    palate: np.ndarray | None = None,
) -> Analysis:
    """The rest of `analyse`, for a take that has been tracked and listened to, such as while it was being recorded.

    `folder` is on the store's disk, and already holds the frame cache, `media.FRAMES`, if there are pictures. `palate`
    is (k, 2), in pixels of the picture.
    """
    reading, complaint = _with_words(tracked(recording, scanned, options), heard, options)
    reading, overlays = _with_overlays(reading, recording)
    if palate is not None:
        overlays["palate"] = Contours(np.zeros(1, int), np.zeros(1), palate[None], np.ones((1, len(palate))))
    if scanned.view:
        height, width = scanned.view.keep.shape
        playback = media.Playback(frame_cache.window_for(scanned.view), scanned.frame_ends, overlays, (height, width))
    else:
        playback = media.Playback(_window_without_pictures(reading), overlays=overlays)
    _save(folder, reading, playback, recording.audio(AUDIO_RATE))
    if recording.words:
        media.save(folder / media.GIVEN_WORDS, recording.words)
    return Analysis(folder, options, *fingerprints(recording), wrong_text=complaint)


def find_words_again(
    store: Store, take: Take, options: Options, scratch: Path, progress: Progress, known: Sequence[Word] = ()
) -> Analysis:
    """Find and score a stored take's words, and its offset, with the contours and frames that it has."""
    old, folder = store.media / take.media, _new_folder(scratch)
    before, playback = media.load(old / media.READING, Reading), media.load(old / media.PLAYBACK, media.Playback)
    recording = open_take(store, take, options) if take.source else _without_source(old, before)
    reading, complaint = _with_words(before, listen(recording, options, progress, known), options)
    overlays = shifted(playback.overlays, (reading.offset or 0) - (before.offset or 0))
    _save(folder, reading, replace(playback, overlays=overlays), None)
    for file in old.iterdir():
        if not (folder / file.name).exists():
            media.share(file, folder / file.name)
    if recording.words and not (folder / media.GIVEN_WORDS).exists():
        media.save(folder / media.GIVEN_WORDS, recording.words)
    return Analysis(folder, options, take.fingerprint, take.companions, wrong_text=complaint)


def keep_overlays(store: Store, take: Take, analysis: Analysis) -> None:
    """Give a new analysis of a take the overlays of the old one, since their files are not stored."""
    old, new = store.media / take.media, analysis.folder
    if overlays := media.load(old / media.PLAYBACK, media.Playback).overlays:
        before, after = (media.load(folder / media.READING, Reading).offset or 0 for folder in (old, new))
        playback = media.load(new / media.PLAYBACK, media.Playback)
        media.save(
            new / media.PLAYBACK, replace(playback, overlays=shifted(overlays, after - before) | playback.overlays)
        )


def shifted(overlays: dict[str, Contours], seconds: float) -> dict[str, Contours]:
    return {name: replace(contours, times=contours.times + seconds) for name, contours in overlays.items()}


def open_take(store: Store, take: Take, options: Options) -> Recording:
    if take.source is None or take.source_name is None:
        raise BadFile("This recording", "came without its original pictures, so it cannot be tracked again")
    recording = open_recording(
        store.media / take.source / take.source_name, rate=options.rate, offset=options.offset or 0
    )
    return replace(recording, path=Path("The recording"))


def with_source(analysis: Analysis, recording: Recording, scratch: Path) -> Analysis:
    """Pictures are kept for tracking again. A contour file is not: its points are all in the reading, and it may
    hold a name."""
    if not recording.pictures:
        return analysis
    return replace(analysis, source=copy_recording(recording, _new_folder(scratch) / "recording"))


def borrow_model(store: Store, speaker: Speaker | None, scratch: Path, options: Options) -> None:
    """Put the speaker's autoencoder in `scratch/model`, if it is to be used."""
    if options.tracker == "autoencoder" and speaker and speaker.model and (store.media / speaker.model).exists():
        shutil.copytree(store.media / speaker.model, scratch / "model", dirs_exist_ok=True)
    (scratch / "model").mkdir(exist_ok=True)


def fingerprints(recording: Recording) -> tuple[str, str]:
    """A hash of the pictures, contours or audio that are the recording, and one of the files that came with them."""
    files = list(recording.files.values())
    own = sum(ending.startswith("/") for ending in recording.files) or 1
    return hash_of(files[:own]), hash_of(files[own:])


def hash_of(files: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def _new_folder(scratch: Path) -> Path:
    folder = scratch / uuid.uuid4().hex
    folder.mkdir()
    return folder


def _with_words(reading: Reading, heard: ScoredWords | WrongText, options: Options) -> tuple[Reading, str]:
    """The reading, and why it has no words if it is of another text."""
    if isinstance(heard, WrongText):
        return replace(reading, words=(), timing="none", assumed_text=False), str(heard)
    return with_words(reading, heard, options), ""


def _with_overlays(reading: Reading, recording: Recording) -> tuple[Reading, dict[str, Contours]]:
    overlays = {}
    for name, path in {"imported": recording.tracing, "palate": recording.palate}.items():
        try:
            if path and reading.has_contours:
                overlays[name] = read_overlay(recording, path, reading.contours.times, reading.offset or 0)
        except BadFile as error:
            reading = replace(reading, notes=(*reading.notes, Note("companion_left_out", (error.cause,))))
    return reading, overlays


def _window_without_pictures(reading: Reading) -> Window:
    return (
        frame_cache.window_around(reading.contours) if reading.has_contours else Window(0, 0, 1, side=frame_cache.SIDE)
    )


def _save(folder: Path, reading: Reading, playback: media.Playback, samples: np.ndarray | None) -> None:
    """The reading loses its name, which is a file's and may be a person's."""
    media.save(folder / media.READING, replace(reading, name=""))
    media.save(folder / media.PLAYBACK, playback)
    if samples is not None and samples.any():
        (folder / media.SOUND).write_bytes(wav_for_playback(samples))


def _without_source(folder: Path, reading: Reading) -> Recording:
    """As much of a recording as finding its words needs, from a take's media folder."""
    if (folder / media.GIVEN_WORDS).exists():
        words = media.load(folder / media.GIVEN_WORDS, tuple[Word, ...])
    else:
        words = tuple(map(_as_given, reading.words)) if reading.timing == "textgrid" else ()
    audio = folder / media.SOUND if (folder / media.SOUND).exists() else None
    return Recording(Path("The recording"), reading.duration, sound=audio, words=tuple(w for w in words if w.said))


def _as_given(word: Word) -> Word:
    """Phones of equal length were filled in from the dictionary, and were not in the TextGrid."""
    lengths = [phone.end - phone.start for phone in word.phones]
    return replace(word, phones=()) if np.allclose(lengths, lengths[:1]) else word
