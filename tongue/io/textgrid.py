"""Praat TextGrids. praatio writes them; it reads neither the binary nor the chronological form, nor notices a
cut file."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from praatio import textgrid
from praatio.utilities.constants import Interval

from tongue.core.errors import BadFile
from tongue.core.signals import Phone, Word
from tongue.io.text import read_text

_WORDS = re.compile(r"(.*\W)?(words?|ort(-mau)?|orthography)", re.IGNORECASE)
_PHONES = re.compile(r"(.*\W)?(phones?|phonemes?|segments?|mau)", re.IGNORECASE)
_SILENCE = re.compile(r"|sp|sil|spn|<.*>|\{.*\}|\[.*\]|\W+|_+", re.IGNORECASE)

Tiers = dict[str, list[tuple[float, float, str]]]


def read_words(path: Path) -> tuple[Word, ...]:
    """The words, with their phones if there is a tier of them; empty if no tier is of words."""
    tiers = _binary_tiers(path) if _is_binary(path) else _text_tiers(path)

    def entries(pattern: re.Pattern[str]) -> list[tuple[float, float, str]]:
        names = sorted((n for n in tiers if pattern.fullmatch(n.strip())), key=lambda n: n.lower() != "words")
        found = [(start, end, label.strip()) for start, end, label in (tiers[names[0]] if names else [])]
        return sorted(entry for entry in found if not _SILENCE.fullmatch(entry[2]) and entry[1] > entry[0])

    phones = entries(_PHONES)
    return tuple(
        Word(
            label,
            start,
            end,
            phones=tuple(Phone(s, max(a, start), min(b, end)) for a, b, s in phones if start <= (a + b) / 2 < end),
        )
        for start, end, label in entries(_WORDS)
    )


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12) == b"ooBinaryFile"


def _text_tiers(path: Path) -> Tiers:
    """Praat's long, short and chronological forms are all one sequence of strings and numbers."""
    text = read_text(path)
    token = r'"((?:[^"]|"")*)"|![^\n]*|(?<![^\s=])(-?\d*\.?\d+(?:[eE][-+]?\d+)?)(?!\S)'
    values = iter(
        [m[1].replace('""', '"') if m[1] is not None else m[2] for m in re.finditer(token, text) if m.lastindex]
    )
    tiers: Tiers = {}
    try:
        if "chronological" in next(values):
            heads = [[next(values) for _ in range(4)] for _ in range(int([next(values) for _ in range(3)][2]))]
            for number in values:
                kind, name = heads[int(number) - 1][:2]
                _read_entry(values, kind, tiers.setdefault(name, []))
        elif next(values) == "TextGrid":
            for _ in range(int([next(values) for _ in range(3)][2])):
                kind, name, _, _, count = [next(values) for _ in range(5)]
                for _ in range(int(count)):
                    _read_entry(values, kind, tiers.setdefault(name, []))
        else:
            raise ValueError
    except (StopIteration, ValueError, IndexError) as error:
        raise BadFile(path, "is not a TextGrid, or it is damaged or cut short") from error
    return tiers


def _read_entry(values: Iterator[str], kind: str, tier: list[tuple[float, float, str]]) -> None:
    start = float(next(values))
    tier.append((start, float(next(values)) if kind == "IntervalTier" else start, next(values)))


def _binary_tiers(path: Path) -> Tiers:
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

    tiers: Tiers = {}
    try:
        if string("B") != "TextGrid":
            raise ValueError
        take("17s")
        for _ in range(take(">i")):
            kind, tier = string("B"), tiers.setdefault(string(">H"), [])
            take("16s")
            for _ in range(take(">i")):
                start = take(">d")
                tier.append((start, take(">d") if kind == "IntervalTier" else start, string(">H")))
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
            textgrid.IntervalTier(
                name, [Interval(float(a), float(b), label) for a, b, label in entries if b > a], start, end
            )
        )
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
