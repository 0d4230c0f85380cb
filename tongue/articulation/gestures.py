"""The phones of a reading as gestures of the tongue, which overlap in time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from tongue.core.signals import Word

FEATURES = {
    "IY": "vowel high front tense",
    "IH": "vowel high front",
    "EY": "vowel mid front to-front",
    "EH": "vowel mid front",
    "AE": "vowel low front",
    "AH": "vowel mid central",
    "AX": "vowel mid central reduced",
    "AA": "vowel low back",
    "AO": "vowel mid back round",
    "OW": "vowel mid back round to-back",
    "UH": "vowel high back round",
    "UW": "vowel high back round tense",
    "ER": "vowel mid rhotic",
    "AY": "vowel low to-front",
    "AW": "vowel low to-back",
    "OY": "vowel mid back round to-front",
    "W": "high back round",
    "Y": "high front tense",
    "L": "coronal lateral",
    "-L": "lateral back",
    "R": "coronal rhotic",
    "-R": "rhotic",
    "HH": "breath",
    "N": "coronal alveolar",
    **dict.fromkeys(("P", "B", "M"), "labial bilabial"),
    **dict.fromkeys(("F", "V"), "labial labiodental"),
    **dict.fromkeys(("TH", "DH"), "coronal dental"),
    **dict.fromkeys(("T", "D"), "coronal alveolar stop"),
    **dict.fromkeys(("S", "Z"), "coronal alveolar sibilant groove"),
    **dict.fromkeys(("SH", "ZH"), "coronal postalveolar sibilant"),
    **dict.fromkeys(("CH", "JH"), "coronal postalveolar sibilant affricate"),
    **dict.fromkeys(("K", "G", "NG"), "velar"),
}
"""The units that have a target of their own: ARPAbet's phones, with "-L" and "-R" where no vowel follows. Units that
share a phonetic feature share what is learned of it."""

UNITS = tuple(FEATURES)
UNIT = {name: index for index, name in enumerate(UNITS)}
VOWELS = frozenset(name for name, features in FEATURES.items() if "vowel" in features.split())
CONTRASTS = (("R", "L"), ("S", "SH"), ("S", "TH"), ("IH", "IY"), ("AE", "AH"))

_BLUR = 0.022
"""Seconds: the Gaussian that softens a phone's edges."""

_TAIL, _TAIL_SECONDS = 0.2, 0.07
"""A phone also pulls at the tongue from a distance: this strongly at its edges, and dying away in this time."""

_DOMINANCE = {"labial": 0.1, "breath": 0.1, "reduced": 0.3, "vowel": 0.8}
"""How strongly a unit with this feature pulls, against a lingual consonant's 1. A weak one takes its neighbours' shape,
since the tongue goes where the pulls balance."""

_PULL = np.array([next((v for k, v in _DOMINANCE.items() if k in FEATURES[name].split()), 1.0) for name in UNITS])
_PULL_OF_REST = 0.02

_SAME_GESTURE = {"DX": "D", "AXR": "ER"}
_ADJOINING, _SAME_LENGTH = 0.03, 0.002
"""Seconds."""

_FEW = 0.2
_LEAST_ENGLISH = 0.8


@dataclass(frozen=True, eq=False)
class Gestures:
    """One for each English phone that was said. Each array is (phones,)."""

    word: np.ndarray
    phone: np.ndarray
    """The index within its word."""
    unit: np.ndarray
    """The index in `UNITS`."""
    start: np.ndarray
    end: np.ndarray

    def __len__(self) -> int:
        return len(self.unit)

    @property
    def evenly_spaced(self) -> bool:
        """Whether phones mostly last just as long as their neighbours in the word, so that their times are guesses."""
        unequal = abs(np.diff(self.end - self.start))[np.diff(self.word) == 0] > _SAME_LENGTH
        return bool(unequal.sum() < _FEW * len(unequal))

    def at(self, times: np.ndarray) -> np.ndarray:
        """The gesture that each time falls in, or -1."""
        if not len(self):
            return np.full(len(times), -1)
        order = np.argsort(self.start)  # a retake can put words out of order
        latest = order[(np.searchsorted(self.start[order], times, "right") - 1).clip(0)]
        return np.where((times >= self.start[latest]) & (times < self.end[latest]), latest, -1)

    def activation(self, times: np.ndarray) -> sparse.csr_array:
        """(times, 2 * phones), for rising times. Column 2i is how far gesture i holds the tongue, from 0 to 1. Column
        2i + 1 is its glide: negative in its first half and positive in its second."""
        reach = 5 * _TAIL_SECONDS
        first, last = np.searchsorted(times, self.start - reach), np.searchsorted(times, self.end + reach)
        counts = last - first
        gesture = np.repeat(np.arange(len(self)), counts)
        row = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        begun, half_done, done = (
            ndtr((times[row] - moment[gesture]) / _BLUR)
            for moment in (self.start, (self.start + self.end) / 2, self.end)
        )
        distance = np.maximum(self.start[gesture] - times[row], times[row] - self.end[gesture]).clip(0)
        pull = _PULL[self.unit[gesture]] * (begun - done + _TAIL * np.exp(-distance / _TAIL_SECONDS))
        hold = pull / (np.bincount(row, pull, len(times))[row] + _PULL_OF_REST)
        glide = hold * (half_done - 0.5)
        cells = np.tile(row, 2), np.concatenate([2 * gesture, 2 * gesture + 1])
        return sparse.csr_array((np.concatenate([hold, glide]), cells), shape=(len(times), 2 * len(self)))


def gestures_of(words: Sequence[Word]) -> Gestures:
    """The words' gestures; none if their phones are not English."""
    said = [
        (index, place, plain(phone.symbol), phone.start, phone.end)
        for index, word in enumerate(words)
        if word.said
        for place, phone in enumerate(word.phones)
        if phone.end > phone.start
    ]
    known = [row for row in said if row[2] in UNIT]
    if len(known) < _LEAST_ENGLISH * len(said):
        known = []
    rows = []
    for number, (index, place, symbol, start, end) in enumerate(known):
        following = known[number + 1 : number + 2]
        before_vowel = any(name in VOWELS and abs(onset - end) < _ADJOINING for _, _, name, onset, _ in following)
        unit = f"-{symbol}" if symbol in ("L", "R") and not before_vowel else symbol
        rows.append((index, place, UNIT[unit], start, end))
    table = np.array(rows, float).reshape(-1, 5).T
    return Gestures(table[0].astype(int), table[1].astype(int), table[2].astype(int), table[3], table[4])


def plain(symbol: str) -> str:
    """The ARPAbet symbol of the gesture that makes a phone. The tongue makes a tap as a short D."""
    unstressed = symbol.rstrip("012")
    return _SAME_GESTURE.get(unstressed, unstressed)


def symbol_of(unit: int) -> str:
    return UNITS[unit].lstrip("-")
