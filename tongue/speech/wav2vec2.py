"""Hear letters in sound with wav2vec 2.0, which is downloaded once and then runs on this computer."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from tongue.core.errors import TongueError
from tongue.core.onnx_runtime import session
from tongue.core.paths import downloads
from tongue.core.signals import Progress, silently
from tongue.core.threads import CORES, on_all_cores

MODEL = "facebook/wav2vec2-base-960h"
RATE = 16_000
HOP = 320
ALPHABET = "_???|etaonihsrdlumwcfgypbvk'xjqz"
"""The model's outputs: no letter, three unused, the gap between words, then letters."""
GAP = ALPHABET.index("|")

_PIECE, _MARGIN = 400, 35
"""Frames heard at a time, and the context on each side of them."""


def weights() -> Path:
    return downloads() / "wav2vec2-base-960h-int8.onnx"


def fetch(progress: Progress = silently) -> Path:
    """Download the model and make it small and quick, unless that has been done."""
    target = weights()
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            folder = _download(progress)
            progress(0, "Preparing the speech model (first time only)")
            done = subprocess.run([sys.executable, "-m", "tongue.speech.convert", folder, target], capture_output=True)
            if done.returncode:
                cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise TongueError(f"The speech model could not be prepared in {target.parent} ({cause}).")
    return target


def _download(progress: Progress) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging, tqdm

    doing = f"Downloading the speech model {MODEL} from Hugging Face (380 MB, first time only)"

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(1, self.n / 378e6), doing)

    progress(0, doing)
    logging.set_verbosity_error()
    try:
        files = [hf_hub_download(MODEL, name, tqdm_class=Bar) for name in ("config.json", "model.safetensors")]
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        raise TongueError(
            "The speech model that finds the words could not be downloaded: connect to the internet once and try "
            "again, or put a TextGrid beside the recording."
        ) from error
    return Path(files[0]).parent


def listen(samples: np.ndarray, progress: Progress = silently) -> np.ndarray:
    """The log probability of each of `ALPHABET` in each 20 ms of sound at `RATE`: (frames, 32)."""
    network = session(fetch(progress))
    count = max(1, len(samples) // HOP)
    padded = np.pad(samples, (_MARGIN * HOP, (_MARGIN + 2) * HOP))
    pieces = -(-count // _PIECE)
    edges = np.linspace(0, count, (pieces + -pieces % min(CORES, pieces)) + 1).astype(int)

    def hear(piece: int) -> np.ndarray:
        start, end = edges[piece : piece + 2]
        sound = padded[start * HOP : (end + 2 * _MARGIN + 1) * HOP]
        sound = (sound - sound.mean()) / (sound.std() + 0.1 * samples.std() + 1e-7)
        return np.asarray(network.run(None, {"sound": sound[None].astype(np.float32)})[0][0, _MARGIN:][: end - start])

    heard = []
    for logits in on_all_cores(hear, range(len(edges) - 1)):
        heard.append(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
        progress(len(heard) / (len(edges) - 1), "Finding the words")
    return np.concatenate(heard)
