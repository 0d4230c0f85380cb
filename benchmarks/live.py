"""The live pages in Chromium, with clips of sentences/ as its camera and microphone. Run nothing else meanwhile."""

import csv
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Page
from scipy.spatial.distance import cdist

from benchmarks.browser import choose, new_page, served, settled
from benchmarks.data import DATA
from benchmarks.devices import (
    FRAME_RATE,
    Devices,
    captured,
    choose_reading,
    stop,
    turn_on,
    wait_for_tongue,
    wait_until_recorded,
)
from tongue.core.options import Options
from tongue.io.files import open_recording
from tongue.io.roster import Person
from tongue.pipeline import compare, read
from tongue.school.lessons import current_lesson
from tongue.speech import voice
from tongue.speech.passage import parse
from tongue.store import preferences, recordings
from tongue.store.database import Store
from tongue.store.opening import open_store
from tongue.store.speakers import add_speaker
from tongue.tracking.msd import msd

Row = dict[str, object]

_LOOPED = "03mn-016.mp4"
_LEAD_IN = 2
"""Seconds of quiet before and after a clip, in which Record and Stop are pressed."""

_RECORD_WHEN = """() => { const waiting = setInterval(() => {
    const record = document.querySelector('.live-main button.primary:enabled');
    if (record && CONDITION) { clearInterval(waiting); record.click(); } }, 20); }"""
_WATCH = """() => {
    const now = () => (performance.timeOrigin + performance.now()) / 1000;
    const root = document.querySelector('.live');
    const watch = (selector, what, heed) => new MutationObserver(heed).observe(document.querySelector(selector), what);
    const seen = window.seen = {frames: [], states: {}, tries: [], loud: 0};
    const canvas = root.querySelector('.live-scope canvas');
    watch('.live-scope canvas', {attributeFilter: ['data-time']}, () => {
        if (canvas.dataset.state === 'tracking') seen.frames.push([Number(canvas.dataset.time), now()]); });
    watch('.live', {attributeFilter: ['data-state']}, () => seen.states[root.dataset.state] ??= now());
    if (root.live.tries) watch('.live-marks', {childList: true}, () => seen.tries.push(now() - seen.loud));
    const {meter} = root.live.devices, show = meter.show.bind(meter);
    meter.show = peak => { if (peak > 0.01) seen.loud = now(); return show(peak); };
}"""
"""Notes when each contour is drawn, when the page changes state, and how long after the last sound each try shows."""


@dataclass(frozen=True)
class Studio:
    store: Store
    address: str
    devices: Devices
    page: Page

    def open_recorder(self, name: str, text: str) -> None:
        preferences.add_text(self.store, name, text)
        self.page.goto(f"{self.address}/record")
        settled(self.page)
        choose_reading(self.page, name, name)

    def record_when(self, condition: str = "true") -> None:
        """Turn on the devices. The page presses Record for itself, since Playwright might be late for a clip."""
        self.page.evaluate(_RECORD_WHEN.replace("CONDITION", condition))
        turn_on(self.page)
        self.page.locator('.live[data-state="recording"]').wait_for()

    def lesson_of(self, name: str) -> recordings.Stored:
        """The page is left, so that it does no more work."""
        self.page.goto("about:blank")
        return next(stored for stored in recordings.recordings(self.store).values() if stored.speaker.name == name)


@contextmanager
def studio() -> Iterator[Studio]:
    with tempfile.TemporaryDirectory() as folder:
        store, devices = open_store(Path(folder, "store")), Devices(Path(folder))
        _loop_clip(devices)
        with served(store.folder) as address, devices.browser() as browser:
            page = new_page(browser)
            page.set_viewport_size({"width": 1366, "height": 768})
            page.set_default_timeout(900_000)
            yield Studio(store, address, devices, page)


def _texts() -> dict[str, str]:
    """Of the clips that were spoken aloud."""
    with (DATA / "sentences" / "clips.csv").open(encoding="utf-8", newline="") as file:
        return {row["file"]: row["text"] for row in csv.DictReader(file) if row["sound"] == "real"}


def _loop_clip(devices: Devices) -> float:
    """Gives the seconds of one round."""
    _, pictures, samples = captured(open_recording(DATA / "sentences" / _LOOPED))
    devices.show(pictures)
    devices.play(samples)
    return len(pictures) / FRAME_RATE


def _megabytes() -> dict[str, float]:
    """The resident memory of the server and of Chromium, among this program's descendants."""
    listing = subprocess.check_output(["ps", "-e", "-o", "pid=,ppid=,rss=,comm="], text=True)
    processes = [line.split(maxsplit=3) for line in listing.splitlines()]
    family = {str(os.getpid())}
    while born := {pid for pid, parent, *_ in processes if parent in family} - family:
        family |= born
    own = [(name.lower(), int(size) / 1024) for pid, _, size, name in processes if pid in family - {str(os.getpid())}]
    programs = {"the server": "python", "Chromium": "chrom"}
    return {program: sum(size for name, size in own if sign in name) for program, sign in programs.items()}


def _row(measure: str, value: str, goal: str) -> Row:
    return {"measure": measure, "value": value, "goal": goal}


def _overlay_rows(page: Page, during: str) -> Iterator[Row]:
    times, drawn = np.array(page.evaluate("seen.frames")).T
    yield _row(f"Overlay {during}, frames/s", f"{(len(times) - 1) / np.ptp(times):.1f}", "28 or more")
    yield _row(f"From a frame to its contour {during}, 95%, ms", f"{1000 * np.quantile(drawn - times, 0.95):.0f}", "80")


def reading(at: Studio, minutes: int) -> Iterator[Row]:
    """One take, in which a clip goes round and round. The text is its sentence, as often as the limit on texts lets."""
    name, page, rounds = f"{minutes} minutes", at.page, round(60 * minutes / _loop_clip(at.devices))
    at.open_recorder(name, " ".join([f"{_texts()[_LOOPED]}."] * min(rounds, 70)))
    at.record_when("document.querySelector('canvas[data-state=tracking]')")
    page.evaluate(_WATCH)
    memory = []
    for minute in range(1, minutes + 1):
        wait_until_recorded(page, 60 * minute)
        memory.append(_megabytes())
    yield from _overlay_rows(page, f"in a take of {minutes} min")
    stop(page)
    waited = page.evaluate("seen.states.idle - seen.states.analysing")
    yield _row(f"From Stop to the verdicts on {minutes} min, s", f"{waited:.1f}", "3" if minutes == 1 else "")
    times = recordings.original_reading(at.store, at.lesson_of(name)).contours.times
    yield _row(
        "Frames stored, of those that the camera gave", f"{(len(times) - 1) / np.ptp(times) / FRAME_RATE:.1%}", "all"
    )
    for program in memory[0] if minutes > 1 else ():
        sizes = " ".join(f"{sizes[program]:.0f}" for sizes in memory)
        yield _row(f"Memory of {program} after each minute, MB", sizes, "flat")


def tries(at: Studio, count: int) -> Iterator[Row]:
    """A synthetic voice says “light” and “right” while the clip's pictures go round."""
    add_speaker(at.store, Person("Practising"))
    _loop_clip(at.devices)
    light, right = (0.5 * voice.speak(voice.USUAL_VOICE, parse(word), {}, 1.15)[0] for word in ("light", "right"))
    at.devices.play(1.5, light, 1.5, right)
    at.page.goto(f"{at.address}/practise?sound=r")
    choose(at.page, "Word, or two words in turn", "right")
    turn_on(at.page)
    wait_for_tongue(at.page)
    at.page.evaluate(_WATCH)
    at.page.wait_for_function("count => seen.tries.length >= count", arg=count)
    waits = at.page.evaluate("seen.tries")
    yield from _overlay_rows(at.page, "in practice")
    yield _row("From a try's end to its verdict, median and worst, s", f"{np.median(waits):.2f}, {max(waits):.2f}", "1")
    at.page.goto("about:blank")


def _live_and_uploaded(at: Studio, file: str, text: str) -> tuple[float, int, int]:
    """The mean MSD in mm between the two contours of each frame, the words with the same verdict, and all words."""
    path = DATA / "sentences" / file
    times, pictures, samples = captured(open_recording(path))
    lead_in = [pictures[min(index, len(pictures) - 1)] for index in range(_LEAD_IN * FRAME_RATE)][::-1]
    at.devices.show([*lead_in, *pictures, *pictures[::-1]])
    at.devices.play(_LEAD_IN, samples, 60)
    at.open_recorder(file, text)
    at.record_when()
    wait_until_recorded(at.page, _LEAD_IN + len(pictures) / FRAME_RATE)
    stop(at.page)
    stored = at.lesson_of(file)

    live, uploaded = recordings.original_reading(at.store, stored), read(path, Options(text))
    caught = recordings.open_source(at.store, stored, stored.used_options()).pictures
    assert caught is not None and uploaded.mm_per_unit is not None
    sent, came = (
        [cv2.resize(picture, (64, 48), interpolation=cv2.INTER_AREA).ravel() for picture in some]
        for some in (pictures, (frame.picture for frame in caught.stream()))
    )
    same_frames = times[cdist(came, sent).argmin(axis=1)] + (uploaded.offset or 0)
    pairs = zip(live.contours.points, uploaded.contours.points[uploaded.contours.nearest(same_frames)], strict=True)
    distance = float(np.mean([msd(one, other) for one, other in pairs])) * uploaded.mm_per_unit
    verdicts = list(zip(current_lesson(at.store, stored).comparison.words, compare(uploaded).words, strict=True))
    return distance, sum(one.verdict == other.verdict for one, other in verdicts), len(verdicts)


def against_uploads(at: Studio, most: int | None = None) -> Iterator[Row]:
    clips = list(_texts().items())[:most]
    distances, same, words = np.array([_live_and_uploaded(at, file, text) for file, text in clips]).T
    measure = f"Live against uploaded contours of {len(clips)} clips, mean and worst clip, mm"
    yield _row(measure, f"{distances.mean():.2f}, {distances.max():.2f}", "0.5")
    yield _row(f"Of their {words.sum():.0f} words, with the same verdict", f"{same.sum() / words.sum():.1%}", "95%")


def table(*, short: bool = False) -> Iterator[Row]:
    """About two minutes if `short`, and else twenty, ten of which are for the memory."""
    with studio() as at:
        yield from reading(at, 1)
        yield from tries(at, 5 if short else 20)
        yield from against_uploads(at, 2 if short else None)
        if not short:
            yield from reading(at, 10)
