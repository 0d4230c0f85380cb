"""Raw exports from Articulate Assistant Advanced (AAA), drawn as a fan."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from tongue.core.errors import BadFile
from tongue.io.recording import MAX_SIDE, Recording, check_extent, check_file, indexed
from tongue.io.text import parse_number, read_text

RADIUS = 320
"""Pixels from the fan's origin to its far edge."""

USUAL_DEPTH_MM = 80.0


@dataclass(frozen=True)
class Parameters:
    lines: int
    samples: int
    zero_offset: float
    angle: float
    rate: float
    first_time: float
    samples_per_mm: float | None
    """None where the file's value gives a depth that no tongue scan has."""


def read_parameters(path: Path) -> Parameters:
    pairs = (line.partition("=") for line in read_text(path).splitlines())
    values = {key.strip().lower(): parse_number(value.strip().strip('"')) for key, _, value in pairs}

    def number(key: str, low: float, high: float) -> float:
        value = values.get(key.lower())
        if value is None or not low <= value <= high:
            raise BadFile(path, f"has no usable {key}")
        return value

    if values.get("bitsperpixel", 8) != 8:
        raise BadFile(path, "describes samples that are not 8 bits each")
    lines, samples = int(number("NumVectors", 2, MAX_SIDE)), int(number("PixPerVector", 2, MAX_SIDE))
    per_mm = values.get("pixelspermm") or math.inf
    return Parameters(
        lines,
        samples,
        number("ZeroOffset", 0, 10 * MAX_SIDE),
        number("Angle", 1e-4, 1.1 * math.pi / lines),
        number("FramesPerSec", 1, 2000),
        number("TimeInSecsOfFirstFrame", -600, 600),
        per_mm if 50 <= samples / per_mm <= 250 else None,
    )


def read_prompt(path: Path) -> str:
    """The first line of a prompt file. The others hold a date and often a real name."""
    return " ".join(read_text(path).splitlines()[0].split()) if path.stat().st_size else ""


def read_ult(path: Path, parameter_file: Path | None) -> Recording:
    check_file(path)
    if parameter_file is None:
        raise BadFile(path, f"needs its parameter file, {path.stem}US.txt or {path.stem}.param, beside it")
    scan = read_parameters(parameter_file)
    size = scan.lines * scan.samples
    count, rest = divmod(path.stat().st_size, size)
    if rest:
        raise BadFile(
            path, f"is cut short, or does not go with {parameter_file.name}: it ends in the middle of a frame"
        )
    check_extent(path, count / scan.rate)

    scale = RADIUS / (scan.zero_offset + scan.samples)
    half_width = math.ceil(RADIUS * math.sin(min(math.pi / 2, scan.angle * scan.lines / 2)))
    x, y = np.meshgrid(np.arange(2 * half_width) - (half_width - 0.5), RADIUS - 1.0 - np.arange(RADIUS))
    sample = (np.hypot(x, y) / scale - scan.zero_offset).astype(np.float32)
    line = (np.arctan2(x, y) / scan.angle + (scan.lines - 1) / 2).astype(np.float32)
    average = (int(0.5 / scale) * 2 + 1, 1)

    def picture(index: int) -> np.ndarray:
        raw = np.fromfile(path, np.uint8, size, offset=index * size).reshape(scan.lines, scan.samples)
        return cv2.remap(cv2.blur(raw, average), sample, line, cv2.INTER_LINEAR)

    per_mm = scale * (scan.samples_per_mm or scan.samples / USUAL_DEPTH_MM)
    pictures = indexed(scan.first_time + np.arange(count) / scan.rate, picture)
    return Recording(
        path,
        scan.first_time + count / scan.rate,
        replace(pictures, probe=(half_width - 0.5, RADIUS - 1.0, per_mm)),
        mm_per_unit=1 / per_mm if scan.samples_per_mm else None,
    )
