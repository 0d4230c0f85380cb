"""One browser's connection to the live route: who it is, and where its orders and media go."""

import asyncio
import math
import time
from contextlib import suppress
from functools import partial

import msgspec
import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from tongue.core.errors import Busy, TongueError, explain
from tongue.feedback.translation import ENGLISH, _, in_language
from tongue.live.devices import Packet
from tongue.live.keeping import setup_for
from tongue.live.microphone import Block, Microphone
from tongue.live.overlay import Overlay, Shown
from tongue.store.opening import open_store
from tongue.ui.live import messages
from tongue.ui.live.messages import MEDIA, ORDERS, Hello, Outbox
from tongue.ui.live.practising import Practising
from tongue.ui.live.recording import Recording
from tongue.ui.shared.callers import Viewer, viewer_of

MOST_STUDENTS = 40
"""Practising on their own devices at one time."""

_HELLO_WITHIN, _CHECK_EVERY = 30, 3
"""Seconds."""
_MOST_ORDER, _MOST_SAMPLES, _MOST_FRAME = 100_000, 400_000, 8_000_000
"""Bytes."""
_RATES, _CHANNELS = range(8000, 192_001), range(1, 33)
_ORDERS_A_SECOND, _BLOCKS_A_SECOND, _HEAD_START = 6, 200, 20
"""What a student may send, on average since so many seconds before they connected."""

_students: dict[int, Outbox] = {}
"""The connection of each student who is practising."""


class Connection:
    """Made, fed and closed from one thread at a time, never the event loop's."""

    def __init__(self, socket: WebSocket, hello: Hello, outbox: Outbox) -> None:
        self.store, self._socket, self._hello, self._outbox = open_store(), socket, hello, outbox
        self.viewer = self._admitted()
        self._began, self._orders, self._blocks = time.monotonic(), 0, 0
        self._microphone: Microphone | None = None
        self._described: dict[str, object] = {}
        self._last_frame = -math.inf
        setup = partial(setup_for, self.store, hello.tip)
        self._overlay = Overlay(self._show, outbox.end, setup) if hello.pictures else None
        self._desk: Recording | Practising
        if hello.page == "record":
            self._desk = Recording(self.store, self._overlay, outbox, hello.tip)
        else:
            self._desk = Practising(self.store, self._overlay, outbox, self.viewer)

    def _admitted(self) -> Viewer:
        viewer = viewer_of(self.store, self._socket, self._hello.token)
        with_microphone_alone = self._hello.page == "practise" and not self._hello.pictures
        if viewer and (viewer.role == "teacher" or (viewer.role == "student" and with_microphone_alone)):
            return viewer
        raise TongueError(_("Sign in again to go on."))

    def check_access(self) -> None:
        with suppress(Busy):  # it is asked again soon
            self._admitted()

    def receive(self, message: str | bytes) -> None:
        if isinstance(message, str):
            self._orders += 1
            self._obey(_order_in(message))
        else:
            self._blocks += 1
            self._take_media(message)
        seconds = time.monotonic() - self._began + _HEAD_START
        too_many = self._orders > seconds * _ORDERS_A_SECOND or self._blocks > seconds * _BLOCKS_A_SECOND
        if too_many and self.viewer.role == "student":
            raise _not_understood()

    def _obey(self, order: messages.Order) -> None:
        if isinstance(order, messages.Ping):
            self._outbox.tell("receipt")
        elif isinstance(order, messages.Search) and self._overlay:
            self._overlay.search_again()
        else:
            self._release_samples()
            try:
                self._desk.obey(order)
            except TongueError as error:
                self._outbox.tell("refused", order=type(order).__name__, reason=str(error))

    def _take_media(self, message: bytes) -> None:
        if len(message) <= MEDIA.size:
            raise _not_understood()
        (moment, rate, channels), body = MEDIA.unpack_from(message), message[MEDIA.size :]
        if not abs(moment) < 1e10:
            raise _not_understood()
        if rate in _RATES and channels in _CHANNELS and len(body) <= _MOST_SAMPLES and len(body) % (2 * channels) == 0:
            self._take_samples(moment, rate, np.frombuffer(body, "<i2").reshape(-1, channels) / np.float32(32768))
        elif rate == 0 and self._overlay and len(body) <= _MOST_FRAME:
            self._last_frame = max(round(moment, 3), self._last_frame + 0.001)
            packet = Packet(self._last_frame, body)
            self._overlay.add(packet)
            self._desk.add_packet(packet)
        else:
            raise _not_understood()

    def _take_samples(self, moment: float, rate: int, samples: np.ndarray) -> None:
        if self._microphone is None or self._microphone.format != (rate, samples.shape[1]):
            self._release_samples()
            self._microphone = Microphone(rate, samples.shape[1])
        microphone = self._microphone
        self._pass_on(microphone.hear(moment, samples))
        now = {"channels": np.flatnonzero(microphone.weights).tolist(), "isNarrowBand": microphone.is_narrow_band}
        if now != self._described:
            self._described = now
            self._outbox.tell("microphone", **now)

    def _release_samples(self) -> None:
        if self._microphone:
            self._pass_on(self._microphone.release())

    def _pass_on(self, blocks: list[Block]) -> None:
        for moment, samples in blocks:
            self._desk.add_samples(moment, samples)

    def _show(self, shown: Shown) -> None:
        self._outbox.show(shown, self._desk.lines())

    def close(self) -> None:
        with suppress(TongueError, OSError):  # what ended the connection must not keep a take from being stored
            self._release_samples()
        self._desk.close()
        if self._overlay:
            self._overlay.close()


def _not_understood() -> TongueError:
    return TongueError(_("The page sent something that Tongue cannot use. Load it again."))


def _order_in(message: str | None) -> messages.Order:
    if message and len(message) <= _MOST_ORDER:
        with suppress(msgspec.DecodeError):
            order: messages.Order = ORDERS.decode(message)
            return order
    raise _not_understood()


async def serve(socket: WebSocket) -> None:
    """Nothing but a refusal is sent before the browser's `Hello` has shown who it is."""
    await socket.accept()
    outbox = Outbox()
    conversing = asyncio.create_task(_converse(socket, outbox))
    with suppress(WebSocketDisconnect, RuntimeError):  # the browser has gone
        await outbox.deliver(socket)
        await socket.close()
    await conversing


async def _converse(socket: WebSocket, outbox: Outbox) -> None:
    language, connection = ENGLISH, None
    try:
        hello = _order_in((await asyncio.wait_for(socket.receive(), _HELLO_WITHIN)).get("text"))
        if not isinstance(hello, Hello):
            raise _not_understood()
        with in_language(language := hello.language):
            connection = await run_in_threadpool(Connection, socket, hello, outbox)
            _seat(connection.viewer.student, outbox)
            outbox.tell("ready")
            await _feed(socket, connection, outbox)
    except TimeoutError:
        pass
    except Exception as error:
        outbox.end(explain(error))
    finally:
        with in_language(language):
            outbox.end(_("The connection to Tongue was lost."))
        if connection:
            if connection.viewer.student and _students.get(connection.viewer.student) is outbox:
                del _students[connection.viewer.student]
            await run_in_threadpool(connection.close)


def _seat(student: int | None, outbox: Outbox) -> None:
    """A student practises in one place at a time, the latest."""
    if student is None:
        return
    if student in _students:
        _students[student].end(_("You have started to practise in another window."))
    elif len(_students) >= MOST_STUDENTS:
        raise TongueError(_("Many students are practising now. Try again in a few minutes."))
    _students[student] = outbox


async def _feed(socket: WebSocket, connection: Connection, outbox: Outbox) -> None:
    watching = asyncio.create_task(_watch(connection, outbox))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive" and not outbox.is_ended:
            text = message.get("text")
            await run_in_threadpool(connection.receive, message["bytes"] if text is None else text)
    finally:
        watching.cancel()


async def _watch(connection: Connection, outbox: Outbox) -> None:
    """Access can be withdrawn while a connection lasts."""
    try:
        while True:
            await asyncio.sleep(_CHECK_EVERY)
            await run_in_threadpool(connection.check_access)
    except Exception as error:
        outbox.end(explain(error))
