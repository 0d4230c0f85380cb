"""What a browser's devices send: VP8 frames from the capture card, and blocks of samples from the microphone."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import av
import numpy as np

from tongue.core.errors import TongueError
from tongue.core.signals import Frame
from tongue.io.recording import MAX_SIDE
from tongue.io.video import Grey


class Packet(NamedTuple):
    """One encoded frame. It can be decoded only after all those since the last keyframe."""

    time: float
    data: bytes

    @property
    def is_keyframe(self) -> bool:
        return len(self.data) >= 10 and not self.data[0] & 1

    @property
    def size(self) -> tuple[int, int]:
        """A keyframe's width and height (RFC 6386, section 9.1)."""
        width, height = struct.unpack_from("<HH", self.data, 6)
        return width & 0x3FFF, height & 0x3FFF


class Decoder:
    """Grey pictures from consecutive packets, just as a video file of them would give."""

    def __init__(self) -> None:
        self._codec, self._grey = av.CodecContext.create("vp8", "r"), Grey()
        self._codec.thread_count = 1  # more threads would hold frames back

    def skip(self, packet: Packet) -> None:
        self._decode(packet)

    def picture(self, packet: Packet) -> np.ndarray:
        return self._grey(self._decode(packet))

    def _decode(self, packet: Packet) -> av.VideoFrame:
        if packet.is_keyframe and max(packet.size) > MAX_SIDE:
            raise TongueError(f"The picture is larger than the limit of {MAX_SIDE} pixels a side.")
        try:
            (frame,) = self._codec.decode(av.Packet(packet.data))
        except (av.FFmpegError, ValueError) as error:
            raise TongueError("The browser sent a picture that cannot be decoded.") from error
        return frame


def frames_in(packets: Iterable[Packet], start: float = -np.inf) -> Iterator[Frame]:
    """The frames from time `start` on. The first packet is a keyframe."""
    decoder = Decoder()
    for packet in packets:
        if packet.time >= start:
            yield Frame(packet.time, decoder.picture(packet))
        else:
            decoder.skip(packet)
