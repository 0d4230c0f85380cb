"""Every number that decides a verdict. Each part is fitted by a command, and the whole is saved with each result."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from tongue.core.paths import SHIPPED

FOLDER = SHIPPED / "models" / "calibration"


@dataclass(frozen=True)
class Limits:
    """On the log odds that a word was wrong."""

    unclear_above: float
    different_above: float


@dataclass(frozen=True)
class AudioLimits(Limits):
    least_confidence: float
    """A word that was placed with less confidence is not judged."""


@dataclass(frozen=True)
class Joint:
    """How the tongue's log likelihood ratio moves the audio's log odds. The audio's limits then apply to the sum."""

    tongue_weight: float
    natives_reach: float = 0.0
    """Natives' own phones lean this far towards a substitute, so only a greater ratio adds to the odds."""
    most_change: float = 0.0
    """Either way. It is too little to flag a phone that sounds right, since many shapes make a good one."""


@dataclass(frozen=True)
class Calibration:
    audio: AudioLimits
    tongue: Limits
    joint: Joint


@cache
def shipped_calibration() -> Calibration:
    parts = {path.stem: msgspec.json.decode(path.read_bytes()) for path in FOLDER.glob("*.json")}
    return msgspec.convert(parts, Calibration)


def save_fitted(path: Path, numbers: object) -> None:
    """Write a dataclass of fitted numbers as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(numbers)) + b"\n")
