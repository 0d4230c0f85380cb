"""What passes over the live route. `web/live/worker.js` is the other end.

The browser sends orders as JSON, `Hello` first, and media as `MEDIA` followed by a VP8 frame or 16-bit samples. The
server sends news as JSON, and each frame of the overlay as JSON, a zero byte and a JPEG.
"""

import asyncio
import struct
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from starlette.websockets import WebSocket

from tongue.core.options import Accent, Side
from tongue.live.overlay import Shown
from tongue.store.database import Store
from tongue.store.palates import Palate, delete_palate, save_palate
from tongue.ui.shared.parts import packed

MEDIA = struct.Struct("<dIH")
"""The time in seconds, and the samples' rate and number of interleaved channels; both are 0 for a frame."""

_MOST_WAITING = 100
Coordinate = Annotated[float, Meta(ge=-1e5, le=1e5)]
Line = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=50)]
Student = int | str
"""An id, or the name of somebody whom the page does not know."""


class Order(Struct, tag=True):
    pass


class Hello(Order):
    token: str
    page: Literal["record", "practise"]
    pictures: bool
    tip: Side | None = None
    language: str = "en"


class Search(Order):
    """Find the tongue afresh."""


class Ping(Order):
    """Asks for a receipt, which shows that all that was sent before it has been dealt with."""


class Record(Order):
    time: Annotated[float, Meta(ge=0, le=1e10)]
    student: Student
    text: str = ""
    accent: Accent = "any"
    lesson: int | None = None
    """A stored lesson has its own text and accent."""
    palate: Line = ()


class KeepPalate(Order):
    """As `Palate` has them. With no points, the student's palate is removed."""

    student: Student
    points: Line = ()
    tongue: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(min_length=11, max_length=11)] = ()

    def apply(self, store: Store, speaker: int) -> None:
        if self.points and self.tongue:
            save_palate(store, speaker, Palate(np.array(self.points), np.array(self.tongue)))
        else:
            delete_palate(store, speaker)


class Stop(Order):
    pass


class Discard(Order):
    pass


class Practise(Order):
    student: int
    sound: str
    words: tuple[str, ...]
    language: str = "en"


class Listen(Order):
    on: bool


class Aim(Order):
    attempt: int | None


class Refit(Order):
    seconds: Annotated[float, Meta(ge=1, le=60)]


class Forget(Order):
    attempt: Annotated[int, Meta(ge=0, lt=2**31)]


ORDERS = msgspec.json.Decoder(
    Hello | Search | Ping | Record | KeepPalate | Stop | Discard | Practise | Listen | Aim | Refit | Forget
)


class Outbox:
    """Any thread may send. News goes in order; a frame that is still waiting gives way to the next."""

    def __init__(self) -> None:
        self._loop, self._wake = asyncio.get_running_loop(), asyncio.Event()
        self._news: deque[str] = deque(maxlen=_MOST_WAITING)
        self._frame: deque[bytes] = deque(maxlen=1)
        self.is_ended = False

    def tell(self, kind: str, **values: object) -> None:
        self._news.append(packed({"type": kind, **values}).decode())
        self._signal()

    def show(self, shown: Shown, lines: Mapping[str, np.ndarray | None]) -> None:
        """Points are in pixels of the screen, where the picture's pixel (x, y) is at `origin + step * (x, y)`."""
        place = {"origin": shown.window.to_picture(np.zeros(2)), "step": shown.window.step}
        about = {"time": shown.time, "state": shown.state, "points": shown.points, **lines, **place}
        self._frame.append(packed(about) + b"\0" + shown.jpeg)
        self._signal()

    def end(self, reason: str) -> None:
        """Say why the connection ends, and end it."""
        if not self.is_ended:
            self.tell("ended", reason=reason)
            self.is_ended = True
            self._signal()

    def _signal(self) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._wake.set)

    async def deliver(self, socket: WebSocket) -> None:
        """Until `end`."""
        while self._news or not self.is_ended:
            await self._wake.wait()
            self._wake.clear()
            while self._news:
                await socket.send_text(self._news.popleft())
            if self._frame:
                await socket.send_bytes(self._frame.popleft())
