"""Run the app on a free loopback port and open it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Page, WebSocket, sync_playwright
from playwright.sync_api import TimeoutError as Late
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

CHROMIUM = os.environ.get("TONGUE_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
SERVE = ("tongue", "serve", "--port")
STREAMLIT = ("streamlit", "run", "app.py", "--server.port")

_QUIET = "gpu quic background-networking component-update sync"
_PATIENCE = 120

_waiting: dict[Page, str] = {}
"""The message that each page needs next before its last request has been answered."""


@contextmanager
def served(
    home: Path,
    *more: str,
    command: Sequence[str] = SERVE,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    port: int = 0,
) -> Iterator[str]:
    """Gives the app's address. `command` is a module with its arguments, up to the port's number."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    variables = {**os.environ, "TONGUE_HOME": str(home), **(env or {})}
    with subprocess.Popen(
        [sys.executable, "-m", *command, str(port), *more], env=variables, cwd=cwd, stdin=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def chromium(*more: str) -> Iterator[Browser]:
    with sync_playwright() as driver:
        flags = ["--no-first-run", *more, *(f"--disable-{name}" for name in _QUIET.split())]
        with driver.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
            yield browser


def new_page(browser: Browser, width: int = 1366) -> Page:
    """A new visitor's page, whose talk with the server `settled` follows. The page itself shows a run only once the
    server has begun it."""
    page = browser.new_page(viewport={"width": width, "height": 1300})

    def sent(data: bytes | str) -> None:
        message = BackMsg.FromString(bytes(data))  # type: ignore[arg-type]
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            _waiting[page] = "new_session"

    def received(data: bytes | str) -> None:
        message = ForwardMsg.FromString(bytes(data))  # type: ignore[arg-type]
        if message.WhichOneof("type") == _waiting.get(page, ""):
            ended = message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            _waiting[page] = "" if ended else "script_finished"

    def follow(connection: WebSocket) -> None:
        if "_stcore" in connection.url:
            connection.on("framesent", sent)
            connection.on("framereceived", received)

    page.on("websocket", follow)
    return page


def settled(page: Page) -> None:
    """Wait until the page's script has run to its end, and its elements have loaded."""
    deadline = time.monotonic() + _PATIENCE
    page.wait_for_timeout(150)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    while _waiting.get(page):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{page.url} was not answered in {_PATIENCE} s.")
        page.wait_for_timeout(25)
    page.locator('[data-test-script-state="notRunning"] [data-testid="stElementContainer"]:visible').first.wait_for()
    page.locator('[data-testid*="Skeleton"]:visible').first.wait_for(state="detached")


def choose(page: Page, label: str, option: str, number: int = 0) -> None:
    """Pick, or type, an option of the `number`th select box that has this label."""
    box = page.get_by_role("combobox", name=label).nth(number)
    exact, loose = (page.get_by_role("option", name=option, exact=strictly) for strictly in (True, False))
    for tries_left in reversed(range(5)):
        box.click()
        box.fill(option)
        try:
            loose.first.wait_for(timeout=4000)
            (exact if exact.count() else loose).first.click(timeout=4000)
            break
        except Late:  # the list closes if the page scrolls or is redrawn meanwhile
            if not tries_left:
                raise
            page.keyboard.press("Escape")
    settled(page)
