"""The options and the progress bar that the subcommands share."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tongue.core.options import Language, Side, TrackerName

if TYPE_CHECKING:
    from tongue.core.signals import Progress

Text = Annotated[str | None, Option(help="What was read. Default: a TextGrid's words, else the Wolf passage.")]
TextLanguage = Annotated[Language | None, Option(help="The language of the text. Default: told by its spelling.")]
Tracker = Annotated[TrackerName, Option(help="How the tongue is found.")]
Tip = Annotated[Side | None, Option(help="The side of the picture that the tongue's tip is on. Default: found.")]
Rate = Annotated[
    float | None, Option("--fps", help="The frame rate of a folder of images, or of contours with no times.")
]
Offset = Annotated[float, Option(help="Seconds by which the sound comes later than the picture.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal. Elsewhere, only a download is announced."""
    if not sys.stderr.isatty():
        said: set[str] = set()

        def announce(_done: float, doing: str) -> None:
            if doing.startswith("Downloading") and doing not in said:
                said.add(doing)
                print(doing, file=sys.stderr)

        yield announce
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{percentage:3.0f}% |{bar:24}| {desc}") as bar:
        lock = threading.Lock()

        def show(done: float, doing: str) -> None:
            with lock:
                bar.n = done
                bar.set_description_str(doing)

        yield show
