"""torch, which only the autoencoder and training need, is fetched into Tongue's cache when one of them first runs."""

import importlib
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from shutil import rmtree

from filelock import FileLock

from tongue.core.errors import TongueError
from tongue.core.paths import downloads
from tongue.core.renaming import rename
from tongue.core.signals import Progress, silently

TORCH = "torch>=2.9,<=2.13.0"

_CPU_BUILDS = ("--index-url", "https://download.pytorch.org/whl/cpu", "--retries", "1")
SOURCES = (_CPU_BUILDS, ()) if sys.platform == "linux" else ((),)
"""pip's options for each place to try. On Linux the usual index has only builds with CUDA, which is 3 GB."""


def ensure_torch(progress: Progress = silently) -> None:
    """Make `import torch` work. One that is installed already, such as a GPU build, is left to serve."""
    if find_spec("torch"):
        return
    folder = downloads() / f"torch-{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            progress(0, "Downloading PyTorch (first time only)")
            _install(folder)
    sys.path.append(str(folder))  # last, so that its copies of shared libraries do not hide Tongue's
    importlib.invalidate_caches()


def _install(folder: Path) -> None:
    """The folder appears whole or not at all."""
    draft = Path(f"{folder}.partial")
    install = [sys.executable, "-m", "pip", "install", "--no-input", "--no-cache-dir", "--only-binary", ":all:"]
    for source in SOURCES:
        rmtree(draft, ignore_errors=True)
        done = subprocess.run(
            [*install, "--target", draft, *source, TORCH], capture_output=True, text=True, errors="replace"
        )
        if done.returncode == 0:
            rename(draft, folder)
            return
    rmtree(draft, ignore_errors=True)
    cause = next((line for line in reversed(done.stderr.splitlines()) if line.startswith("ERROR")), "pip failed")
    raise TongueError(
        "The autoencoder and training need PyTorch, which could not be downloaded: it needs the internet once, and "
        f"is not made for Intel Macs ({cause.removeprefix('ERROR: ')})."
    )
