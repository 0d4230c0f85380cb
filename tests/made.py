"""Small simulated recordings, and other things that tests make."""

import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.data import DATA
from benchmarks.simulated import anatomy, reader, timed
from tongue.demo import scanner
from tongue.demo.articulation import tongue_shapes
from tongue.io.audio import AUDIO_RATE
from tongue.io.export import as_csv
from tongue.io.movie import write_movie
from tongue.io.roster import Person
from tongue.io.textgrid import write_words
from tongue.school.intake import Addition, add
from tongue.store.recordings import recording

TEXT = "see talk shoe rain call thick two go"
RAIN = 3
TAP = {"R": "DX"}
AWKWARD = "=1+1 <img src=x onerror=alert(1)> **b** [l](http://x) '); DROP TABLE speakers;-- ../../up"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="The public recordings are absent: set TONGUE_TEST_DATA.")


def pictures(seed, changed=None, text=TEXT, rate=30):
    """Frames, the true contours in pixels, and the words."""
    words = timed(text, seed)
    times = np.arange(0, words[-1].end + 0.2, 1 / rate)
    phones = [phone for word in words for phone in word.phones]
    shapes = tongue_shapes(phones, times, anatomy(seed), said=changed)
    return list(scanner.frames(shapes, times, anatomy(seed))), scanner.to_screen(shapes), words


def video(path, seed, changed=None, *, grid=True, sound=True, text=TEXT):
    frames, _, words = pictures(seed, changed, text)
    path.parent.mkdir(parents=True, exist_ok=True)
    tone = 0.3 * np.sin(np.arange(len(frames) * AUDIO_RATE // 30) * 0.1)
    write_movie(path, frames, tone if sound else None)
    if grid:
        write_words(path.with_suffix(".TextGrid"), words, frames[-1].time)
    return path


def contour_file(path, seed, changed=None, text=TEXT):
    reading = reader(seed, changed, text)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_csv(reading.contours))
    write_words(path.with_suffix(".TextGrid"), reading.words, reading.contours.times[-1])
    return path


def stored(store, path, name, role="learner", **more):
    addition = Addition(str(path), Person(name, role), date(2027, 1, 4))
    return recording(store, add(store, replace(addition, **more))[0])


def tongue(*arguments, **options):
    command = [sys.executable, "-m", "tongue", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def everything(store):
    """All rows and all media, to compare before and after."""
    tables = [row.table_name for row in store.rows("FROM duckdb_tables()")]
    rows = {table: sorted(map(repr, store.rows(f"FROM {table}"))) for table in tables}
    return rows, {str(p.relative_to(store.media)): p.read_bytes() for p in store.media.rglob("*") if p.is_file()}


def files_holding(folder, text):
    return [p for p in folder.rglob("*") if text in p.name or (p.is_file() and text.encode() in p.read_bytes())]
