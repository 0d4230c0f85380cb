"""Zip files, unpacked with care."""

import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from tongue.core.errors import BadFile
from tongue.io.recording import MAX_BYTES
from tongue.io.text import decode

MAX_MEMBERS = 200_000
_UTF8_NAMES = 0x800


def unpack(path: Path, folder: Path, *, max_bytes: int = MAX_BYTES, max_members: int = MAX_MEMBERS) -> None:
    """Unpack into `folder`, once the whole list of contents has passed."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > max_bytes or len(members) > max_members:
                raise BadFile(
                    path, f"unpacks to more than the limit of {max_bytes / 1024**3:.0f} GB or {max_members:,} files"
                )
            for member, name in [(member, _name(path, member)) for member in members]:
                if not member.is_dir():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as source, (folder / name).open("wb") as target:
                        shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, FileExistsError, IsADirectoryError) as error:
        raise BadFile(path, "is not a zip file, or it is damaged or cut short") from error


def _name(path: Path, member: zipfile.ZipInfo) -> PurePosixPath:
    if member.flag_bits & 1:
        raise BadFile(path, "is locked with a password")
    text = member.filename if member.flag_bits & _UTF8_NAMES else decode(member.orig_filename.encode("cp437"))
    name = PurePosixPath((text or member.filename).replace("\\", "/"))
    if name.is_absolute() or any(part == ".." or ":" in part for part in name.parts):
        raise BadFile(path, "holds a file name that points outside the zip")
    return name
