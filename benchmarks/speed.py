"""Timings through the pages, the command line and Python, each beside a baseline from the same run."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import av
import cv2
from playwright.sync_api import Page
from skimage.feature import hog

from benchmarks import inputs
from benchmarks.browser import choose, chromium, new_page, served, settled
from tongue.core.options import Setup
from tongue.core.paths import DEMO
from tongue.core.threads import on_all_cores
from tongue.io.files import open_recording
from tongue.pipeline import read
from tongue.speech.wav2vec2 import fetch
from tongue.store.opening import open_store
from tongue.tracking.scan import view_of
from tongue.trajectories.mutis import fan_of, mutis
from tongue.trajectories.results import FEATURES
from tongue.trajectories.tables import stream_table

Row = tuple[str, str, str, str]
"""The work, its time, its target and its baseline."""

PAGES = {
    "Class": ".heatmaplayer image",
    "Review": ".screens canvas[data-frame]",
    "Student": ".screens canvas[data-frame]",
}
PAGES |= {
    "Research": ".scatterlayer .point",
    "Upload": "text=Videos, AAA exports",
    "Settings": "text=Back up everything",
}
PAGES |= {"References and texts": "text=Add the text", "Guide": "text=There was once"}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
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


def until_drawn(page: Page, act: Callable[[], object], selector: str) -> float:
    """Seconds, on the browser's clock, from the click in `act` until `selector` matches a new or moved element."""
    page.evaluate(
        """selector => {
        const place = element => String(element.getAttribute('transform'));
        const old = new Map([...document.querySelectorAll(selector)].map(element => [element, place(element)]));
        window.timing = new Promise((done, fail) => {
            let start;
            addEventListener('pointerdown', () => start = performance.now(), true);
            setTimeout(() => fail(`nothing new matched ${selector}`), 25000);
            const watcher = new MutationObserver(() => {
                const changed = [...document.querySelectorAll(selector)].some(e => old.get(e) !== place(e));
                if (!start || !changed) return;
                watcher.disconnect();
                requestAnimationFrame(() => done((performance.now() - start) / 1000)); });
            watcher.observe(document.body,
                {subtree: true, childList: true, attributeFilter: ['data-frame', 'transform']});
        }) }""",
        selector,
    )
    act()
    taken = float(page.evaluate("timing"))
    settled(page)
    page.wait_for_timeout(800)
    return taken


def commands(files: Path, scratch: Path) -> Iterator[Row]:
    minute = inputs.video(files / "minute" / "minute.mp4")
    decoding = seconds(partial(decode, minute), 3)
    tracking = seconds(partial(run, "track", minute, "--out", scratch / "o.csv"), 3)
    yield (
        "`tongue track` on a minute of 720x480",
        f"{tracking:.1f} s, {1800 / tracking:.0f} frames/s",
        "4 times decoding, or 300 frames/s",
        f"decoding {decoding:.1f} s",
    )
    yield "`tongue.read` on it, in Python", f"{seconds(partial(read, minute)):.1f} s", "", "its length, 60 s"
    half = inputs.video(files / "half.mp4", seconds=30, rate=120, size=(320, 240))
    training = seconds(partial(run, "track", half, "--out", scratch / "o.csv", "--tracker", "autoencoder"))
    yield "Training and tracking with the autoencoder: 30 s at 120 frames/s", f"{training:.0f} s", "180 s", ""

    recording = open_recording(minute)
    assert recording.pictures is not None
    pictures = recording.pictures.glimpse()
    view = view_of(recording, pictures, Setup())
    ours = 800 / seconds(lambda: list(on_all_cores(lambda _: [mutis(fan_of(p, view)) for p in pictures], range(50))), 3)
    theirs = 16 / seconds(lambda: [hog(cv2.medianBlur(fan_of(p, view), 3), 8, (32, 32), (3, 3)) for p in pictures], 3)
    yield (
        "MUTIS features",
        f"{ours:.0f} frames/s",
        "10 times the baseline",
        f"median filter and `hog` {theirs:.0f} frames/s",
    )
    readings = [read(path) for path in sorted(DEMO.glob("*/*.mp4"))[2:5]]
    for features in FEATURES:
        taken = seconds(partial(stream_table, [replace(reading) for reading in readings], features))
        yield f"Table 2 on the demo, {features}", f"{taken:.1f} s", "3 s", ""
    yield "`tongue --help`", f"{seconds(partial(run, '--help'), 5):.2f} s", "0.5 s", ""


def app(files: Path, scratch: Path) -> Iterator[Row]:
    minute = inputs.video(files / "minute" / "minute.mp4")
    for speaker in range(3):
        inputs.video(files / "class" / "natives" / f"native {speaker}.mp4", speaker)
    run("import", files / "class", home=scratch / "app")
    with served(scratch / "app") as address, chromium() as browser:
        page = new_page(browser)
        page.goto(f"{address}/upload")
        settled(page)
        page.wait_for_timeout(2000)
        button = page.get_by_role("button", name="Add and analyse")
        preview = seconds(partial(page.locator('input[type="file"]').first.set_input_files, minute))
        preview += seconds(button.wait_for)
        settled(page)
        analysis = until_drawn(page, button.click, ".notice.success")
    baseline = f"decoding {seconds(partial(decode, minute), 3):.1f} s; its length, 60 s"
    yield "A minute of 720x480 in the app: upload and preview", f"{preview:.1f} s", "", ""
    yield "From there to stored verdicts against three references", f"{analysis:.1f} s", "12 s", baseline


def _clicks(page: Page) -> Iterator[Row]:
    drawn = ".screens figure:last-child canvas[data-frame]"
    words = [until_drawn(page, page.locator("button.word").nth(i).click, drawn) for i in range(10, 110, 14)]
    yield "A click on a word, until its frames show", f"{median(words):.2f} s", "0.3 s", ""
    peaks = [
        until_drawn(page, partial(page.locator(".scatterlayer .point").nth(i).click, force=True), drawn)
        for i in range(1, 6)
    ]
    yield "A click on a peak", f"{median(peaks):.2f} s", "0.3 s", ""
    chart = ".scatterlayer .point"
    streams = [
        until_drawn(page, partial(choose, page, "Stream", name), chart)
        for name in ("NM-KL", "none", "NM-DL", "NM-KL-DL", "NM-DL-KL")
    ]
    yield "Changing the stream, until the new chart shows", f"{median(streams):.2f} s", "0.5 s", ""
    choose(page, "Stream", "speaker")

    def drop(name: str) -> None:
        page.locator('[data-testid="stMultiSelect"]').get_by_role("button", name=f"Remove {name}").click()

    changes = []
    for name in ("Native A", "Native B", "Native C"):
        changes.append(until_drawn(page, partial(drop, name), chart))
        choose(page, "Native speakers to compare with", name)
        page.keyboard.press("Escape")
        page.wait_for_timeout(800)
    yield "Changing the references, first time in a lesson", f"{changes[0]:.2f} s", "0.5 s", ""
    yield "Changing them again", f"{median(changes[1:]):.2f} s", "0.5 s", ""


def _pages(page: Page) -> dict[str, float]:
    def visit(title: str) -> None:
        page.locator(".st-key-menu").get_by_text(title, exact=True).dispatch_event("click")
        page.wait_for_function(
            "title => document.title.startsWith(title) && !document.querySelector('[data-stale=true]')", arg=title
        )
        page.locator(PAGES[title]).first.wait_for(state="attached")

    rounds = [{title: (settled(page), seconds(partial(visit, title)))[1] for title in PAGES} for _ in range(3)]  # type: ignore[func-returns-value]
    return {title: median(times[title] for times in rounds) for title in PAGES}


def school(_files: Path, scratch: Path) -> Iterator[Row]:
    yield (
        "Loading the demo: six recordings, four minutes",
        f"{seconds(partial(run, 'demo', home=scratch / 'demo')):.0f} s",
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
            f"{seconds(launch, 3):.1f} s",
            "3 s",
            f"an empty Streamlit app {seconds(partial(launch, command=empty), 3):.1f} s",
        )
        times = []
        for home in ("demo", "large"):
            with served(scratch / home) as address, new_page(browser) as page:
                page.goto(f"{address}/guide")
                times.append(_pages(page))
                if home == "large":
                    page.goto(f"{address}/review?recording=1000")
                    page.wait_for_timeout(3000)
                    yield from _clicks(page)
    for title in PAGES:
        yield (
            f"{title} page, 200 students and 5,000 comparisons",
            f"{times[1][title]:.2f} s",
            "1 s",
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
