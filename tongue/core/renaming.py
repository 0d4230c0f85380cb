"""The one way in which a file or folder is renamed."""

import time
from pathlib import Path

PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 1, 2)
"""Seconds between tries."""


def rename(source: Path, target: Path) -> None:
    """Rename in one step, over any file that is there.

    Windows denies this while an antivirus program or the indexer is reading a file that has just been written.
    """
    for pause in PAUSES:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    source.replace(target)
