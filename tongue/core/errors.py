"""The one error that users see."""

import logging
import mmap
from pathlib import Path

NO_MEMORY = "The computer has too little memory free: close other programs, and try again."

_SPARE_MEMORY = 512 * 1024**2
"""Bytes: more than the decoder of the largest picture asks for at once."""


class TongueError(Exception):
    """Something a user can put right, said in one sentence."""


class Busy(TongueError):
    """Something else has the store, so the same work will succeed later."""


class DiskFull(TongueError):
    """Nothing is wrong with the store or the file, but there is no room to write."""


class BadFile(TongueError):
    """A file that cannot be used; the sentence starts with its name."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = Path(path), cause

    def __str__(self) -> str:
        return f"{self.path.name or self.path} {self.cause}."


def memory_is_short() -> bool:
    """Libraries fail in many ways for want of memory, and FFmpeg's decoders call it invalid data."""
    try:
        mmap.mmap(-1, _SPARE_MEMORY).close()
    except OSError:
        return True
    return False


def undecodable(path: Path, cause: str) -> Exception:
    """What to raise when a decoder has failed: the file is to blame only if there is memory to spare."""
    return MemoryError() if memory_is_short() else BadFile(path, cause)


def is_foreseen(error: Exception) -> bool:
    """Whether `explain` knows its cause."""
    return isinstance(error, TongueError | OSError | MemoryError) or memory_is_short()


def explain(error: Exception) -> str:
    """Any failure as one sentence. One that was not foreseen is also logged."""
    if isinstance(error, TongueError):
        return str(error)
    if isinstance(error, MemoryError) or memory_is_short():
        return NO_MEMORY
    if isinstance(error, OSError):
        return f"{Path(str(error.filename or 'A file')).name} could not be read or written ({error.strerror or error})."
    logging.getLogger("tongue").error("A task failed", exc_info=error)
    return f"Tongue met a fault of its own ({type(error).__name__}); the window that started it has the details."
