"""Timings through the pages, the command line and Python, each beside a baseline from the same run."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import av
import cv2
from playwright.sync_api import Page
from skimage.feature import hog

from benchmarks import inputs
from benchmarks.browser import chromium, new_page, served, settled
from benchmarks.clicks import clicks
from tongue.core.options import Setup
from tongue.core.paths import DEMO
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.files import open_recording
from tongue.pipeline import compare, read
from tongue.speech.encoder import fetch
from tongue.store.opening import open_store
from tongue.tracking.scan import view_of
from tongue.trajectories.mutis import fan_of, mutis_of
from tongue.trajectories.results import FEATURES
from tongue.trajectories.tables import stream_table

Row = tuple[str, str, str, str]
"""The work, its time, its target and its baseline."""

RUNS = 5

PAGES = {
    "Class": ".heat-map",
    "Review": ".screens canvas[data-frame]",
    "Student": ".totals",
    "Research": "[data-testid=stDataFrame]",
    "Record": "text=Turn on the devices",
    "Practise": "text=Turn on the devices",
    "Upload": "input[type=file]",
    "Settings": "text=Back up everything",
    "References and texts": "text=Add the text",
    "Guide": ".scans",
}
"""What shows that each page has been drawn."""


def seconds(work: Callable[[], object], repeats: int = RUNS) -> float:
    """The median of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def run(*arguments: object, home: Path | None = None) -> float:
    """Run the command, and give its peak memory in GB."""
    variables = os.environ | ({"TONGUE_HOME": str(home)} if home else {})
    process = subprocess.Popen(
        [sys.executable, "-m", "tongue", *map(str, arguments)], env=variables, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def decode(path: Path) -> None:
    with av.open(str(path)) as file:
        file.streams.video[0].thread_type = "AUTO"
        for frame in file.decode(video=0):
            frame.to_ndarray(format="gray")


def commands(files: Path, scratch: Path) -> Iterator[Row]:
    minute = inputs.video(files / "minute" / "minute.mp4")
    decoding = seconds(partial(decode, minute))
    tracking = seconds(partial(run, "track", minute, "--out", scratch / "o.csv"))
    yield (
        "`tongue track` on a minute of 720x480",
        f"{tracking:.1f} s, {1800 / tracking:.0f} frames/s",
        "2.4 times decoding",
        f"decoding {decoding:.1f} s",
    )
    comparing = seconds(partial(run, "compare", minute, "--json", scratch / "o.json"))
    yield "`tongue compare` on it, with no references", f"{comparing:.1f} s", "", "its length, 60 s"
    yield "The same in Python", f"{seconds(lambda: compare(read(minute))):.1f} s", "", ""
    audio = scratch / "minute.wav"
    audio.write_bytes(wav_bytes(inputs.speech(3, 60), AUDIO_RATE))
    hearing = seconds(partial(run, "compare", audio, "--json", scratch / "o.json"))
    yield "`tongue compare` on its audio alone", f"{hearing:.1f} s", "", ""
    half = inputs.video(files / "half.mp4", seconds=30, rate=120, size=(320, 240))
    training = seconds(partial(run, "track", half, "--out", scratch / "o.csv", "--tracker", "autoencoder"), 1)
    yield "Training and tracking with the autoencoder: 30 s at 120 frames/s", f"{training:.0f} s", "180 s", ""

    recording = open_recording(minute)
    assert recording.pictures is not None
    pictures = recording.pictures.glimpse()
    view = view_of(recording, pictures, Setup())
    ours = 16 / seconds(lambda: [mutis_of(picture, view) for picture in pictures])
    theirs = 16 / seconds(lambda: [hog(cv2.medianBlur(fan_of(p, view), 3), 8, (32, 32), (3, 3)) for p in pictures])
    yield (
        "MUTIS features, on one core",
        f"{ours:.0f} frames/s",
        "",
        f"median filter and `hog` {theirs:.0f} frames/s",
    )
    readings = [read(path) for path in sorted(DEMO.glob("*/*.mp4"))[2:5]]
    for features in FEATURES:
        taken = seconds(partial(stream_table, readings, features), 1)
        yield f"Table 2 on the demo, {features}", f"{taken:.1f} s", "3 s", ""
    yield "`tongue --help`", f"{seconds(partial(run, '--help')):.2f} s", "0.5 s", ""


def app(files: Path, scratch: Path) -> Iterator[Row]:
    minute = inputs.video(files / "minute" / "minute.mp4")
    for speaker in range(3):
        inputs.video(files / "class" / "natives" / f"native {speaker}.mp4", speaker)
    run("import", files / "class", home=scratch / "natives")

    def upload(page: Page) -> None:
        page.locator('input[type="file"]').first.set_input_files(minute)
        page.get_by_role("button", name="Add and analyse").click()
        # A locator would look only twice a second.
        page.wait_for_function("document.querySelector('.notice.success')", polling=50, timeout=120_000)

    times = []
    with chromium() as browser:
        for number in range(RUNS):
            home = shutil.copytree(scratch / "natives", scratch / f"app {number}")
            with served(home) as address, new_page(browser) as page:
                page.goto(f"{address}/upload")
                settled(page)
                page.wait_for_timeout(3000)
                times.append(seconds(partial(upload, page), 1))
    work = "The same minute, from upload to stored verdicts against three references"
    yield work, f"{median(times):.1f} s", "6 s", f"decoding {seconds(partial(decode, minute)):.1f} s"


def _pages(page: Page) -> dict[str, float]:
    def visit(title: str) -> None:
        page.locator(".st-key-menu").get_by_text(title, exact=True).dispatch_event("click")
        page.wait_for_function(
            "title => document.title.startsWith(title) && !document.querySelector('[data-stale=true]')", arg=title
        )
        page.locator(PAGES[title]).first.wait_for(state="attached")

    def timed(title: str) -> float:
        settled(page)
        return seconds(partial(visit, title), 1)

    rounds = [{title: timed(title) for title in PAGES} for _ in range(RUNS)]
    return {title: median(times[title] for times in rounds) for title in PAGES}


def school(_files: Path, scratch: Path) -> Iterator[Row]:
    yield (
        "Loading the demo: six recordings, four minutes",
        f"{seconds(partial(run, 'demo', home=scratch / 'demo'), 1):.0f} s",
        "",
        "",
    )
    shutil.copytree(scratch / "demo", scratch / "large")
    inputs.enlarge(open_store(scratch / "large"))
    (scratch / "empty.py").write_text("import streamlit as st\nst.html('<p class=brand>Empty</p>')")
    empty = ("streamlit", "run", str(scratch / "empty.py"), "--server.headless", "true", "--server.port")
    with chromium() as browser:

        def launch(**how: tuple[str, ...]) -> None:
            with served(scratch / "new", **how) as address, browser.new_page() as page:  # type: ignore[arg-type]
                page.goto(address)
                page.locator("text=Load the demo class" if not how else ".brand").wait_for()

        yield (
            "Launch to first page",
            f"{seconds(launch):.1f} s",
            "3 s",
            f"an empty Streamlit app {seconds(partial(launch, command=empty)):.1f} s",
        )
        times = []
        for home in ("demo", "large"):
            with served(scratch / home) as address, new_page(browser) as page:
                page.goto(f"{address}/guide")
                times.append(_pages(page))
                if home == "large":
                    page.goto(f"{address}/review?recording=1000")
                    page.wait_for_timeout(3000)
                    yield from clicks(page)
    for title in PAGES:
        yield (
            f"{title} page, 200 students and 5,000 comparisons",
            f"{times[1][title]:.2f} s",
            "0.5 s",
            f"the demo store {times[0][title]:.2f} s",
        )


def large(files: Path, scratch: Path) -> Iterator[Row]:
    cases = {
        "a minute of 720x480": inputs.video(files / "minute" / "minute.mp4"),
        "ten minutes": inputs.video(files / "long" / "long.mp4", seconds=600),
        "a minute of 1080p at 60 frames/s": inputs.video(files / "fine" / "fine.mp4", size=(1920, 1080), rate=60),
        "a minute of `.ult`": inputs.raw_export(files / "raw" / "raw.ult"),
    }
    for name, path in cases.items():
        start, memory = time.perf_counter(), run("import", path.parent, home=scratch / path.stem)
        taken, pictures = time.perf_counter() - start, open_recording(path).pictures
        assert pictures is not None
        yield (
            f"`tongue import`: {name}",
            f"{taken:.0f} s, {1000 * taken / pictures.count:.1f} ms a frame, {memory:.2f} GB",
            "1.5 GB",
            "",
        )


def table(keep: Path | None, only: Iterable[str] | None) -> Iterator[dict[str, object]]:
    fetch()
    parts = {part.__name__: part for part in (app, commands, school, large)}
    with tempfile.TemporaryDirectory() as folder:
        for name in only or parts:
            for row in parts[name](keep or Path(folder, "files"), Path(folder)):
                yield dict(zip(("work", "measured", "target", "baseline"), row, strict=True))
