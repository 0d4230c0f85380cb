"""Write a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tongue.core.errors import BadFile


@contextmanager
def saving(path: Path) -> Iterator[Path]:
    """Gives a temporary path that takes the place of `path` on success. It fails at once if `path` is unwritable."""
    if path.is_dir():
        raise BadFile(path, "is a folder, where a file is to be written")
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".tongue-", dir=target.parent)
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error
    with scratch as folder:
        draft = Path(folder, target.name)
        yield draft
        flush(draft)
        draft.replace(target)


def flush(path: Path) -> None:
    """Make sure that a file is on the disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
