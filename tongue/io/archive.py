"""Zip files, unpacked with care."""

import os
import re
import shutil
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath

from tongue.core.errors import BadFile, DiskFull
from tongue.io.recording import MAX_BYTES
from tongue.io.text import decode

MAX_MEMBERS = 200_000
_LOCKED, _UTF8_NAMES = 0x1, 0x800
_NOT_ON_WINDOWS = re.compile(r'[:<>"|?*]')
"""A Mac stores the slash in a name such as "2027/01/11" as a colon."""
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError


def unpack(
    path: Path,
    folder: Path,
    *,
    max_bytes: int = MAX_BYTES,
    max_members: int = MAX_MEMBERS,
    damaged: set[Path] | None = None,
) -> bool:
    """Unpack into `folder`, once the whole list of contents has passed. Each file keeps its date. A damaged member is
    an error, unless `damaged` is given: then it is added to that, and left as an empty file.

    False if the names' encoding could not be told for sure, so that those outside ASCII may be garbled.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size, free = sum(member.file_size for member in members), shutil.disk_usage(folder.parent).free
            if size > max_bytes or len(members) > max_members:
                raise BadFile(
                    path, f"unpacks to more than the limit of {max_bytes / 1024**3:.0f} GB or {max_members:,} files"
                )
            if size > free:
                raise DiskFull(f"The disk is too full to unpack {path.name}: free {(size - free) / 1e6 + 1:,.0f} MB.")
            if any(member.flag_bits & _LOCKED for member in members):
                raise BadFile(path, "is locked with a password")
            names, sure = _names(members)
            targets = [folder / _inside(path, name) for name in names]
            for member, target in zip(members, targets, strict=True):
                try:
                    _extract(archive, member, target)
                except _DAMAGE:
                    if damaged is None:
                        raise
                    target.write_bytes(b"")
                    damaged.add(target)
    except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        raise BadFile(path, f"holds two things that are both named {Path(error.filename).name}") from error
    except _DAMAGE as error:
        raise BadFile(path, "is not a zip file, or it is damaged or cut short") from error
    return sure


def _names(members: list[zipfile.ZipInfo]) -> tuple[list[str], bool]:
    """Names that are not marked as UTF-8 are in the code page of the computer that made the zip. They are decoded
    all at once, because one name is too short to tell it from."""
    unmarked = {member: member.orig_filename.split("/") for member in members if _is_unmarked(member)}
    pieces = sorted({piece for name in unmarked.values() for piece in name if not piece.isascii()})
    text, sure = decode("/".join(pieces).encode("cp437"), western="cp850")
    decoded = text.split("/")
    if len(decoded) != len(pieces) or not all(decoded):
        return [member.filename for member in members], not pieces
    meant = dict(zip(pieces, decoded, strict=True))
    names = {member: "/".join(meant.get(piece, piece) for piece in name) for member, name in unmarked.items()}
    return [names.get(member, member.filename) for member in members], sure


def _is_unmarked(member: zipfile.ZipInfo) -> bool:
    """A name can also be given as UTF-8 in an extra field, which `zipfile` then puts in its place."""
    return not member.flag_bits & _UTF8_NAMES and member.filename == member.orig_filename.replace(os.sep, "/")


def _inside(path: Path, name: str) -> PurePosixPath:
    name = name.replace("\\", "/")
    if re.match(r"([A-Za-z]:)?/", name) or ".." in name.split("/"):
        raise BadFile(path, "holds a file name that points outside the zip")
    return PurePosixPath(_NOT_ON_WINDOWS.sub("-", name))


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    if member.is_dir() or (member.filename.endswith("\\") and not member.file_size):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as source, target.open("xb") as file:
        shutil.copyfileobj(source, file)
    if member.date_time[0] > 1980:  # the format's first year stands for no date
        with suppress(ValueError):
            saved = datetime(*member.date_time).timestamp()
            os.utime(target, (saved, saved))
