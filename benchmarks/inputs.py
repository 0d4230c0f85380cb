"""Recordings and stores of known sizes, for timing. They pair real pictures with synthetic speech, so their
verdicts mean nothing."""

import shutil
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import DATA, SAME_WORDS
from tongue.core.paths import DEMO
from tongue.core.signals import Frame
from tongue.io.audio import AUDIO_RATE, read_audio, wav_bytes
from tongue.io.files import open_recording
from tongue.io.movie import write_movie
from tongue.store.database import Store


def speech(speaker: int, seconds: int) -> np.ndarray:
    """The passage, once a minute."""
    samples = read_audio(sorted(DEMO.glob("*/*.mp4"))[-1 - speaker], AUDIO_RATE)
    assert samples is not None
    minute = np.pad(samples, (0, 60 * AUDIO_RATE - len(samples)))
    return np.resize(minute, seconds * AUDIO_RATE) + np.random.default_rng(0).normal(0, 0.002, seconds * AUDIO_RATE)


def video(path: Path, speaker: int = 3, seconds: int = 60, size: tuple[int, int] = (720, 480), rate: int = 30) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        source = open_recording(DATA / "same-words" / f"{SAME_WORDS[speaker % 3]}.avi").pictures
        assert source is not None
        loop = cycle([frame.picture for frame in source.stream()][:: 120 // rate])
        frames = (Frame(i / rate, cv2.resize(next(loop), size)) for i in range(seconds * rate))
        write_movie(path, frames, speech(speaker, seconds), quality=23)
    return path


def raw_export(path: Path) -> Path:
    """File156, repeated to last a minute."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        source = open_recording(DATA / "aaa" / "File156.ult")
        path.write_bytes(source.path.read_bytes() * round(60 / (source.duration - 0.6)))
        shutil.copy(DATA / "aaa" / "File156US.txt", path.with_suffix(".param"))
        path.with_suffix(".wav").write_bytes(wav_bytes(speech(3, 60), AUDIO_RATE))
    return path


def enlarge(store: Store, students: int = 200, lessons: int = 5, methods: int = 5) -> None:
    """Copy the rows of one of the store's lessons to many students. The copies share its media."""
    [lesson] = store.rows("FROM recordings WHERE comparison_id IS NOT NULL ORDER BY id LIMIT 1")
    each, number = lessons * methods, lesson.comparison_id
    copies = {
        "speakers": (
            "1000 + i AS id, 'Student ' || i AS name, 'X' || i AS code",
            students,
            f"id = {lesson.speaker_id}",
        ),
        "recordings": (
            f"1000 + i AS id, 1000 + i // {lessons} AS speaker_id, 'copy' || i AS fingerprint, "
            f"10000 + i * {methods} AS comparison_id, recorded_on + (i % {lessons} * 7)::INTEGER AS recorded_on",
            students * lessons,
            f"id = {lesson.id}",
        ),
        "comparisons": (
            f"10000 + i AS id, 1000 + i // {methods} AS recording_id, "
            "['speaker', 'DL', 'NM', 'DL-KL', 'KL-DL'][1 + i % 5] AS stream",
            students * each,
            f"id = {number}",
        ),
        **dict.fromkeys(
            ("words", "phones", "peaks", "comparison_references"),
            ("10000 + i AS comparison_id", students * each, f"comparison_id = {number}"),
        ),
    }
    with store.transaction():
        for table, (changes, count, where) in copies.items():
            store.execute(
                f"INSERT INTO {table} SELECT t.* REPLACE ({changes}) "
                f"FROM {table} t, range({count}) r(i) WHERE {where} ORDER BY i"
            )
