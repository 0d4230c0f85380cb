"""Open video and audio files, and tell whether one was written to its end."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import av

from tongue.core.errors import BadFile, undecodable
from tongue.io.recording import check_file

PYAV_VERSION = int(av.__version__.split(".")[0])

_CONTAINERS = "mov,avi,matroska,asf,dv,flv,mpeg,mpegts,wav,w64,flac,mp3,ogg,aiff,aac,amr,caf,au,wv,ac3"

# Before 19, PyAV fails on a title that is not UTF-8 unless told otherwise. From 19 on, it does not take the argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if PYAV_VERSION < 19 else {}

_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_EBML, _EBML_SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")


def open_media(path: Path) -> av.container.InputContainer:
    """Open a video or audio file. Playlists, which would make FFmpeg open other files or addresses, are refused."""
    check_file(path)
    allowed = {"format_whitelist": _CONTAINERS}  # given as `options`, this crashes PyAV 15 on FLV and MPEG
    try:
        container = av.open(str(path.resolve()), "r", container_options=allowed, **_ANY_METADATA)
    except av.FFmpegError as error:
        boxes = _mp4_boxes(path)
        if b"mdat" in boxes and b"moov" not in boxes:
            raise undecodable(
                path, "is cut short, or its recorder stopped before writing the index it needs"
            ) from error
        raise undecodable(path, "is not a video or sound file, or it is damaged or cut short") from error
    if _declared_size(path) > path.stat().st_size + 1:
        container.close()
        raise BadFile(path, "is cut short: it is smaller than its header says")
    return container


def whole_packets(container: av.container.InputContainer, *streams: av.stream.Stream) -> "Iterator[av.Packet[Any]]":
    """The packets of some streams, or of all, without any that the end of the file cut through."""
    return (packet for packet in container.demux(*streams) if packet.size and not packet.is_corrupt)


def end_of(stream: av.stream.Stream) -> "av.Packet[Any]":
    """The empty packet that makes a decoder give up the frames that it holds, with their times."""
    packet: av.Packet[Any] = av.Packet()
    if stream.time_base:
        packet.time_base = stream.time_base
    return packet


def is_unfinished(path: Path) -> bool:
    """Whether this is a Matroska, FLV or fragmented MP4 file that stops short, as when its recorder crashed.

    These formats are made to play up to where they stop.
    """
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(64)
        if head.startswith(_EBML):
            return _matroska_stops_short(file, size, is_webm=b"webm" in head)
        if head.startswith(b"FLV"):  # a whole file ends with the length of its last tag
            file.seek(-4, 2)
            length = int.from_bytes(file.read(4))
            file.seek(max(0, size - 4 - length) + 1)
            return int.from_bytes(file.read(3)) + 11 != length
    boxes = _mp4_boxes(path)
    return b"moof" in boxes and max(boxes.values()) > size


def _declared_size(path: Path) -> int:
    """The size that an AVI, WAV or WMV file says it has, else 0. FFmpeg plays these without complaint when cut."""
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return size if size < 0x7FFF0000 else 0  # a streamed file has a placeholder
    properties = head.find(_ASF_PROPERTIES)
    return int.from_bytes(head[properties + 40 : properties + 48], "little") if properties > 0 else 0


def _mp4_boxes(path: Path) -> dict[bytes, int]:
    """The byte at which the last top-level box of each type says that it ends; empty for a file that is no MP4."""
    ends, start = dict[bytes, int](), 0
    with path.open("rb") as file:
        while len(head := file.read(16)) >= 8 and (ends or head[4:8] == b"ftyp"):
            length = int.from_bytes(head[:4])
            length = int.from_bytes(head[8:]) if length == 1 else length
            ends[head[4:8]] = start = start + length
            if length < 8 or start > path.stat().st_size:
                break
            file.seek(start)
    return ends


def _matroska_stops_short(file: BinaryIO, size: int, is_webm: bool) -> bool:
    """Walk the elements. A recorder fills in the segment's length last, but a browser's WebM never has one."""
    place = 0
    while place < size:
        file.seek(place)
        head = file.read(12).ljust(12, b"\x80")
        if not head[0]:  # padding
            return False
        id_width = 9 - head[0].bit_length()
        width = 9 - head[id_width].bit_length()
        unknown = 2 ** (7 * width) - 1
        length = int.from_bytes(head[id_width : id_width + width]) & unknown
        place += id_width + width
        if head.startswith(_EBML_SEGMENT) and length != unknown:
            return length == 0 or place + length > size
        if head.startswith(_EBML_SEGMENT) and not is_webm:
            return True
        if length != unknown:
            place += length
    return place > size
