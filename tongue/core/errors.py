"""The one error that users see."""

import logging
from pathlib import Path


class TongueError(Exception):
    """Something a user can put right, said in one sentence."""


class Busy(TongueError):
    """Something else has the store, so the same work will succeed later."""


class BadFile(TongueError):
    """A file that cannot be used; the sentence starts with its name."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = Path(path), cause

    def __str__(self) -> str:
        return f"{self.path.name or self.path} {self.cause}."


def explain(error: Exception) -> str:
    """Any failure as one sentence. One that was not foreseen is also logged."""
    if isinstance(error, TongueError):
        return str(error)
    if isinstance(error, OSError):
        return f"{Path(str(error.filename or 'A file')).name} could not be read or written ({error.strerror or error})."
    logging.getLogger("tongue").error("A task failed", exc_info=error)
    return f"Tongue met a fault of its own ({type(error).__name__}); the window that started it has the details."
