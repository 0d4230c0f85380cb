"""Praat TextGrids. praatio writes them; it reads neither the binary nor the chronological form, nor notices a
cut file."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from praatio import textgrid

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.signals import Word
from tongue.io.recording import check_file
from tongue.io.text import read_text
from tongue.io.tiers import Interval, Tier, words_in


def read_textgrid(path: Path) -> tuple[tuple[Word, ...], tuple[Note, ...]]:
    """The words, with their phones if there is a tier of them, and a note if the choice of tier was not plain."""
    check_file(path)
    tiers = _binary_tiers(path) if _is_binary(path) else _text_tiers(path)
    return words_in(tiers, [path.stem.replace("_", " "), path.parent.name])


def read_words(path: Path) -> tuple[Word, ...]:
    """The words of a TextGrid; empty if no tier is of words."""
    return read_textgrid(path)[0]


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12) == b"ooBinaryFile"


def _text_tiers(path: Path) -> list[Tier]:
    """Praat's long, short and chronological forms are all one sequence of strings and numbers."""
    text = read_text(path)
    token = r'"((?:[^"]|"")*)"|![^\n]*|(?<![^\s=])(-?\d*\.?\d+(?:[eE][-+]?\d+)?)(?!\S)'
    values = iter(
        [m[1].replace('""', '"') if m[1] is not None else m[2] for m in re.finditer(token, text) if m.lastindex]
    )
    tiers = list[Tier]()
    try:
        if "chronological" in next(values):
            heads = [[next(values) for _ in range(4)] for _ in range(int([next(values) for _ in range(3)][2]))]
            tiers = [Tier(name, []) for _, name, _, _ in heads]
            for number in values:
                tiers[int(number) - 1].intervals.append(_interval(values, heads[int(number) - 1][0]))
        elif next(values) == "TextGrid":
            for _ in range(int([next(values) for _ in range(3)][2])):
                kind, name, _, _, count = [next(values) for _ in range(5)]
                tiers.append(Tier(name, [_interval(values, kind) for _ in range(int(count))]))
        else:
            raise ValueError
    except (StopIteration, ValueError, IndexError) as error:
        raise BadFile(path, "is not a TextGrid, or it is damaged or cut short") from error
    return tiers


def _interval(values: Iterator[str], kind: str) -> Interval:
    start = float(next(values))
    return Interval(start, float(next(values)) if kind == "IntervalTier" else start, next(values))


def _binary_tiers(path: Path) -> list[Tier]:
    file = io.BytesIO(path.read_bytes()[12:])

    def take(layout: str) -> Any:
        return struct.unpack(layout, file.read(struct.calcsize(layout)))[0]

    def string(count: str) -> str:
        size = take(count)
        if size != 256 ** struct.calcsize(count) - 1:
            return str(take(f"{size}s").decode("latin-1"))
        units = b""
        for _ in range(take(count)):  # the count is of characters, and one beyond U+FFFF takes two units
            units += take("2s")
            units += take("2s") if 0xD8 <= units[-2] < 0xDC else b""
        return units.decode("utf-16-be")

    tiers = list[Tier]()
    try:
        if string("B") != "TextGrid":
            raise ValueError
        take("17s")
        for _ in range(take(">i")):
            kind, tier = string("B"), Tier(string(">H"), [])
            tiers.append(tier)
            take("16s")
            for _ in range(take(">i")):
                start = take(">d")
                tier.intervals.append(Interval(start, take(">d") if kind == "IntervalTier" else start, string(">H")))
    except (struct.error, ValueError) as error:
        raise BadFile(path, "is not a TextGrid, or it is damaged or cut short") from error
    return tiers


def write_words(path: Path, words: Sequence[Word], duration: float, verdicts: Sequence[str] = ()) -> None:
    """Write the tiers `words` and `phones`, and `verdicts` if there is one for each word."""
    tiers = {
        "words": [Interval(word.start, word.end, word.text) for word in words],
        "phones": [Interval(p.start, p.end, p.symbol) for word in words for p in word.phones],
    }
    if verdicts:
        tiers["verdicts"] = [Interval(w.start, w.end, verdict) for w, verdict in zip(words, verdicts, strict=True)]
    start, end = float(min([0, *(w.start for w in words)])), float(max([duration, *(w.end for w in words)]))
    grid = textgrid.Textgrid(start, end)
    for name, entries in tiers.items():
        grid.addTier(
            textgrid.IntervalTier(name, [(float(a), float(b), label) for a, b, label in entries if b > a], start, end)
        )
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
