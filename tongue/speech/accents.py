"""Every way in which native speakers say a word: American and British, with weak forms, flaps and lost stops."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tongue.core.options import Accent
from tongue.core.phonetics import VOWELS, dictionary
from tongue.speech.dictionary import Entry, entries, listed
from tongue.speech.phones import counterparts, phones_of, symbol_of
from tongue.speech.readings import readings
from tongue.speech.spelling import spoken


class Slot(NamedTuple):
    """A phone that is meant."""

    symbol: str
    accepted: tuple[str, ...]
    """The symbol, and whatever else a native may say here."""
    stressed: bool = False
    optional: bool = False
    """Whether natives often leave it out."""
    may_pause: bool = False
    """Whether it ends one of several words that a token is read as."""


Pronunciation = tuple[Slot, ...]

WEAK_WORDS = frozenset(
    """a an the am are is was were be been has have had do does can could shall should will would must and but or nor
    as than that at for from in into of to some there he him his her she we me you your us them em it its it's just who
    if with""".split()
)
_BRITISH = {
    "tomato": "T AH0 M AA1 T OW2",
    "tomatoes": "T AH0 M AA1 T OW2 Z",
    "schedule": "SH EH1 D Y UW0 L",
    "vase": "V AA1 Z",
    "herb": "HH ER1 B",
    "leisure": "L EH1 ZH ER0",
    "zebra": "Z EH1 B R AH0",
    "vitamin": "V IH1 T AH0 M IH0 N",
    "privacy": "P R IH1 V AH0 S IY0",
    "garage": "G AE1 R IH0 JH",
    "clerk": "K L AA1 K",
    "ate": "EH1 T",
    "been": "B IY1 N",
    "what": "W AA1 T",
    "was": "W AA1 Z",
    "of": "AA1 V",
    "from": "F R AA1 M",
    "because": "B IH0 K AA1 Z",
    "one": "W AA1 N",
    "once": "W AA1 N S",
    "z": "Z EH1 D",
    "shone": "SH AA1 N",
    "yogurt": "Y AA1 G ER0 T",
    "process": "P R OW1 S EH2 S",
    "progress": "P R OW1 G R EH2 S",
    "mobile": "M OW1 B AY2 L",
    "fragile": "F R AE1 JH AY2 L",
    "missile": "M IH1 S AY2 L",
    "hostile": "HH AA1 S T AY2 L",
    "banana": "B AH0 N AA1 N AH0",
    "sure": "SH AO1 R",
    "poor": "P AO1 R",
}
"""Words that no rule below gives."""
_BATH = re.compile(
    r"(after|laugh|draft|craft|shaft|staff|half|halve|calf|graph|bath|path(?!o)|rather|[lr]ass(?!i)|pass(?![iae][gnov])"
    r"|[bcflmpv]ast(?!ic)|ask|[gcr]asp|[hdlrf]ance|[lrh]ant(?!i)|can'?t|aunt|[mM]and(?!a)|[xs]ampl|answer|branch|advan)"
)
"""Spellings whose short a is long in southern England."""
_LOT = re.compile(r"o|[wu]h?a")
_REDUCED = {"AX": ("IH", "AH", "UH"), "IH": ("AX", "IY"), "IY": ("IH",), "UW": ("UH", "AX"), "AH": ("AX", "IH")}


@lru_cache(maxsize=4096)
def pronunciations(text: str, accent: Accent = "any") -> tuple[Pronunciation, ...]:
    """The ways to say a token that differ in which phones are meant, with the most usual first.

    There are none if it cannot be read out.
    """
    ways = readings(text)
    found = list(_of_word(text, accent)) if ways and (len(ways[0]) == 1 or text.lower() in dictionary()) else []
    for reading in ways:
        if len(reading) > 1:
            words = [_of_word(word, accent) for word in reading]
            found += [_joined([own[0] for own in words]), _joined([min(own, key=len) for own in words])]
        elif reading != ways[0] and listed(reading[0]):
            found += _of_word(reading[0], accent)
    return tuple(slots for slots in dict.fromkeys(found) if slots)


def _joined(words: Sequence[Pronunciation]) -> Pronunciation:
    marked = [(*slots[:-1], slots[-1]._replace(may_pause=True)) for slots in words[:-1] if slots]
    return tuple(slot for slots in (*marked, words[-1]) for slot in slots)


def _of_word(text: str, accent: Accent) -> tuple[Pronunciation, ...]:
    american = entries(text)
    if accent == "american":
        found = american
    else:
        own = [tuple(_BRITISH[spoken(text)].split())] if spoken(text) in _BRITISH else []
        british = [form for entry in american + own for form in _british(entry, text)]
        linking = [(*form, "R") for entry in american if entry[-1:] == ("R",) for form in _british(entry, text)[:1]]
        found = american + british if accent == "any" else british + linking
    return tuple(dict.fromkeys(_slots(entry, text, accent) for entry in found))


def as_given(text: str, symbols: Sequence[str], accent: Accent = "any") -> Pronunciation:
    """Phones that someone else has chosen for a word. Their stress is taken from the likest dictionary entry."""

    def stressed_like(entry: Entry) -> tuple[int, Entry]:
        pairs = counterparts(symbols, [symbol_of(label) for label in entry])
        same = sum(symbols[i] == symbol_of(entry[j]) for i, j in pairs.items())
        stress = {i: entry[j][-1] for i, j in pairs.items() if entry[j][-1].isdigit()}
        labels = tuple(symbol + stress.get(i, "1") if symbol in VOWELS else symbol for i, symbol in enumerate(symbols))
        return same - abs(len(entry) - len(symbols)), labels

    for own in pronunciations(text, accent):
        if any(slot.may_pause for slot in own) and [slot.symbol for slot in own] == list(symbols):
            return own
    labels = max(map(stressed_like, entries(text)), key=lambda found: found[0])[1]
    slots = list(_slots(labels, text, accent))
    natives = [own for own in pronunciations(text, accent) if len(own) == len(slots)]
    if any(all(symbol in slot.accepted for symbol, slot in zip(symbols, own, strict=True)) for own in natives):
        # The native form that an annotator chose is no demand on the speaker, except in a stressed vowel ("read").
        for index, slot in enumerate(slots):
            others = (symbol for own in natives for symbol in own[index].accepted if not slot.stressed)
            slots[index] = slot._replace(accepted=tuple(dict.fromkeys((*slot.accepted, *others))))
    for index, symbol in enumerate(symbols):
        follows_vowel = index > 0 and symbols[index - 1] in VOWELS
        if accent != "american" and symbol == "R" and follows_vowel and VOWELS.isdisjoint(symbols[index + 1 :][:1]):
            slots[index] = Slot("R", tuple(dict.fromkeys(("R", "AX", *slots[index - 1].accepted))), optional=True)
    return tuple(slots)


def _british(entry: Entry, text: str) -> list[Entry]:
    """An American entry with no r but before a vowel, and then as it is also said in Britain."""
    plain = f" {' '.join(entry)} "
    plain = re.sub(r"(?<= (?:AA|AO|ER)\d) R(?! [AEIOU])", "", plain)
    plain = re.sub(r"(?<= IY\d| IH\d| EH\d| UH\d| UW\d| AY\d| AW\d) R(?! [AEIOU])", " AH0", plain)
    forms = [plain, re.sub(r"(?<= EH\d) AH0", "", plain), re.sub(r"(?: EH2 R| AO2 R)(?= IY0 $)", " AH0 R", plain)]
    if re.search(r"[tdn](u|ew|eu)", spoken(text)):
        forms.append(re.sub(r"(?<= [TDN])(?= UW)", " Y", plain))
    return [tuple(form.split()) for form in dict.fromkeys(forms)]


def _slots(entry: Entry, text: str, accent: Accent) -> Pronunciation:
    symbols = [symbol_of(label) for label in entry]
    weak = text.lower().replace("’", "'") in WEAK_WORDS
    spelled = [text[slice(*phone.letters)].lower() for phone in phones_of(text, symbols, [(0, 0)] * len(symbols))]
    slots = []
    for index, symbol in enumerate(symbols):
        before, after = symbols[index - 1] if index else "", symbols[index + 1] if index + 1 < len(entry) else ""
        stress = "0" if symbol == "AX" else entry[index][-1]
        if symbol in VOWELS:
            also = _reduced(symbol, stress, weak)
            if symbol == "ER" and stress == "0" and after in VOWELS:
                also += ("R",)  # "robbery" in two syllables
            if accent != "british" and symbol == "AO" and after != "R" and "r" not in text.lower():
                also += ("AA",)  # "caught" as "cot"
            if accent != "american":
                also += _british_vowels(symbol, stress, after, text, spelled[index])
            optional = symbol in ("AX", "IH") and stress == "0" and bool(before) and after in ("L", "N", "M", "R")
        else:
            next_is_stressed = after in VOWELS and entry[index + 1][-1] == "1"
            also = _assimilated(symbol, before, after, weak)
            if accent != "british" and symbol in ("T", "D") and before in (*VOWELS, "R") and not next_is_stressed:
                also += ("DX",) if after in (*VOWELS, "") else ()
            lost_stop = symbol in ("T", "D") and before not in (*VOWELS, "R", "L", "") and after not in (*VOWELS, "R")
            optional = lost_stop or (symbol in ("T", "D") and after == "TH") or (weak and symbol == "HH")
        slots.append(Slot(symbol, tuple(dict.fromkeys((symbol, *also))), stress == "1" and not weak, optional))
    return tuple(slots)


def _reduced(vowel: str, stress: str, weak: bool) -> tuple[str, ...]:
    if weak or stress == "0":
        return _REDUCED.get(vowel, ("AX",))
    return ("AX",) if stress == "2" and vowel in ("IH", "EH", "AE", "AH", "AA", "UH") else ()


def _british_vowels(vowel: str, stress: str, after: str, text: str, letters: str) -> tuple[str, ...]:
    if vowel == "AA" and after != "R" and _LOT.search(text.lower()) and "ar" not in text.lower():
        return ("AO",)
    if vowel == "AO" and after == "R" and letters == "o" and re.search("orr?[aeiy].", text.lower()):
        return ("AA",)  # "forest"
    if vowel == "AE" and _BATH.search(text.lower().replace("’", "'")):
        return ("AA",)
    if vowel == "EH" and after == "R" and letters == "a":
        return ("AE",)  # "marry"
    if vowel == "ER" and after in VOWELS:
        return ("AH",)  # "hurry"
    return ()


def _assimilated(consonant: str, before: str, after: str, weak: bool) -> tuple[str, ...]:
    if consonant == "N" and after in ("K", "G"):
        return ("NG",)
    if consonant in ("T", "D") and after in ("R", "Y"):
        return ("CH",) if consonant == "T" else ("JH",)
    if consonant in ("CH", "SH") and before in ("K", "N"):
        return ("CH", "SH")
    if weak and before and not after:
        return {"V": ("F",), "Z": ("S",), "DH": ("TH",), "TH": ("DH",)}.get(consonant, ())
    return ()
