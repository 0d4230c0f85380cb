"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tongue.core.errors import BadFile
from tongue.core.renaming import rename

UNFINISHED = "tongue-unfinished-"
"""How a draft's folder is named. It is not hidden, so that one left by a power cut is seen."""


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """Gives a temporary path that takes the place of `path` on success. It fails at once if `path` is unwritable."""
    if path.is_dir():
        raise BadFile(path, "is a folder, where a file is to be written")
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    target = path.resolve()
    folder = target.with_name(UNFINISHED + secrets.token_hex(4))
    try:
        folder.mkdir(parents=True)  # on Windows, tempfile would retry for hours in an unwritable folder
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error
    try:
        draft = folder / target.name
        yield draft
        flush(draft)
        rename(draft, target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def flush(path: Path) -> None:
    """Make sure that a file is on the disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
