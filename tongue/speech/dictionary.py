"""Look words up in the CMU Pronouncing Dictionary, which is American."""

import re

from tongue.core.phonetics import dictionary
from tongue.speech.spelling import parts, read_by_rule, spoken

Entry = tuple[str, ...]
"""ARPAbet, with a digit for each vowel's stress."""

_BRITISH_SPELLINGS = (
    (r"(?<=..)our", "or"),
    (r"(?<=..[iy])s(?=e|ing|ation)", "z"),
    (r"(?<=[tb])re(?=s?$)", "er"),
    (r"ll(?=ed|ing|er|ous)", "l"),
    (r"ence(?=s?$)", "ense"),
    (r"(?<=gram)me", ""),
)
_VOICELESS = ("P", "T", "K", "F", "TH", "S", "SH", "CH")
_SIBILANTS = ("S", "Z", "SH", "ZH", "CH", "JH")


def _as_spelled(word: str) -> list[Entry]:
    lines = [dictionary().get(word + variant) for variant in ("", "(2)", "(3)", "(4)")]
    return [tuple(line.partition("#")[0].split()) for line in lines if line]


def _with_ending(stem: Entry, ending: str) -> Entry:
    last = stem[-1]
    if ending == "s":
        return stem + (("IH0", "Z") if last in _SIBILANTS else ("S",) if last in _VOICELESS else ("Z",))
    return stem + (("IH0", "D") if last in ("T", "D") else ("T",) if last in _VOICELESS else ("D",))


def listed(text: str) -> list[Entry]:
    """A word's entries, also if it is spelled the British way or has a regular ending; empty if there are none."""
    word = spoken(text)
    if found := _as_spelled(re.sub("[’‘ʼ´`]", "'", text.lower())):
        return found
    if len(pieces := parts(text)) > 1:
        entries = [listed(piece) for piece in pieces]
        return [tuple(phone for own in entries for phone in own[0])] if all(entries) else _as_spelled(word)
    if found := _as_spelled(word):
        return found
    for pattern, american in _BRITISH_SPELLINGS:
        if found := _as_spelled(re.sub(pattern, american, word)):
            return found
    for suffix, ending in (("s", "s"), ("es", "s"), ("ed", "d")):
        if word.endswith(suffix) and len(word) > 4 and (found := _as_spelled(word.removesuffix(suffix))):
            return [_with_ending(stem, ending) for stem in found]
    return []


def entries(text: str) -> list[Entry]:
    """As `listed`, but any word in English letters has one: it is read by rule if need be."""
    return listed(text) or [tuple(phone for piece in parts(text) for phone in _listed_or_guessed(piece))]


def _listed_or_guessed(word: str) -> Entry:
    return next(iter(listed(word)), None) or tuple(read_by_rule(word))
