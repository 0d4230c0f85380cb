"""Japanese speech as tries at English: real words, and English sentences in katakana by a synthetic voice.

The labels are not a listener's. They follow from one table of what Japanese speakers put in for each English phone.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import pyopenjtalk
from scipy.signal import resample_poly

from tongue.core.phonetics import VOWELS
from tongue.speech.acoustics import ADDED
from tongue.speech.encoder import RATE
from tongue.speech.phones import pronounce
from tongue.training.speech.corpus import Sentence, Token, recorded, rows_of

_CLASSES = {"N": "N", "h": "HH", "j": "JH", "ts": "T S", "cl": "", "pau": "", "sil": "", "I": "", "U": ""}
"""For those of Open JTalk's phones that are neither a class nor its capitals. I and U are devoiced vowels."""

_TRIES: dict[str, dict[str, float]] = {
    "r": {"R": 1, "L": 1},
    "f": {"F": 0.7},
    "S": {"S": 0, "TH": 1},
    "SH": {"SH": 0, "S": 1},
    "Z": {"Z": 0, "DH": 1},
    "JH": {"JH": 0, "Z": 1},
    "B": {"B": 0, "V": 1},
    "CH": {"CH": 0, "T": 1},
    "a": {"AA": 0, "AH": 0, "AX": 0, "AE": 0.7},
    "a a": {"AA": 0, "ER": 1},
    "i": {"IY": 0, "IH": 0.3},
    "i i": {"IY": 0, "IH": 1},
    "u": {"UH": 0, "UW": 0},
    "u u": {"UW": 0},
    "e": {"EH": 0},
    "e e": {"EY": 0.2},
    "o": {"AO": 0},
    "o o": {"AO": 0, "OW": 0.2},
}
"""The English phones that each Japanese one may be a try at, and how wrong it then is. Any other stands for itself."""

_KATAKANA = {
    "IY": "i i", "IH": "i", "EY": "e i", "EH": "e", "AE": "a", "AA": "a", "AO": "o o", "OW": "o o", "UH": "u",
    "UW": "u u", "AH": "a", "AX": "a", "ER": "a a", "AY": "a i", "AW": "a u", "OY": "o i",
    "TH": "s", "DH": "z", "V": "b", "L": "r", "HH": "h", "JH": "j", "ZH": "j", "NG": "N",
}  # fmt: skip
"""How loanwords adapt each English phone, where it is not by its own letters."""
_ADDED_VOWEL = {"t": "o", "d": "o", "ch": "i", "j": "i"}
"""After any other consonant it is u."""
_NEAREST_MORA = {"s i": "sh i", "z i": "j i", "h u": "f u", "w u": "u", "y i": "i"}
_DOUBLED, _SHORT = ("P", "T", "K", "D", "G", "CH", "SH", "JH"), ("IH", "EH", "AE", "AA", "AH", "UH")
"""The consonants that are doubled before an added vowel, and the vowels after which they are."""
_VOWELS = frozenset("aiueo")


def _phones(kana: str) -> list[str]:
    return str(pyopenjtalk.g2p(kana, use_vanilla=True)).split()


def _classes(phone: str) -> list[str]:
    if phone in _VOWELS | {"r", "f"}:
        return [phone]
    if len(phone) == 2 and phone[1] == "y":
        return [*_classes(phone[0]), "Y"]
    return _CLASSES.get(phone, phone.upper()).split()


def japanese_words(data: Path, rng: np.random.Generator) -> list[Sentence]:
    """Each phone is taken as a try at an English phone that is drawn at random, and some vowels as added ones."""
    folder, sentences = data / "japanese-words", []
    for number, row in enumerate(rows_of(folder / "words.csv")):
        katakana = "".join(chr(ord(kana) + 96) if "ぁ" <= kana <= "ゖ" else kana for kana in row["kana"])
        phones = " ".join(_phones(katakana)).replace("o u", "o o").replace("e i", "e e")  # spellings of long vowels
        classes = [name for phone in phones.split() for name in _classes(phone)]
        tokens = tuple(_as_tries(classes, rng))
        # The files do not say who speaks, so a fold holds out words, and not a voice.
        sentences.append(
            Sentence("japanese", f"japanese {number % 20}", ("",), recorded(folder / row["file"]), (tokens,))
        )
    return sentences


def _as_tries(classes: Sequence[str], rng: np.random.Generator) -> Iterator[Token]:
    runs = [(name, len(list(run))) for name, run in groupby(classes)]
    for index, (name, length) in enumerate(runs):
        before = runs[index - 1][0] if index else "a"
        after = runs[index + 1][0] if index + 1 < len(runs) else ""
        is_typical = name == _ADDED_VOWEL.get({"JH": "j"}.get(before, before.lower()), "u")
        can_be_added = name in _VOWELS and length == 1 and _VOWELS.isdisjoint((before, after)) and before != "Y"
        if can_be_added and rng.random() < (0.7 if is_typical else 0.08):
            yield Token(ADDED, name, 1)
        else:
            tries = _TRIES.get(f"{name} {name}" if length > 1 and name in _VOWELS else name, {name: 0})
            meant = str(rng.choice(list(tries)))
            yield Token(meant, name, tries[meant])


@cache
def _moras() -> dict[str, str]:
    """The katakana for each mora's phones."""
    plain = [chr(code) for code in range(ord("ア"), ord("ン") + 1) if chr(code) not in "ィゥェォッャュョヮヰヱヲヂヅ"]
    compound = "ティ ディ トゥ ドゥ ファ フィ フェ フォ ウィ ウェ ウォ シェ チェ ジェ イェ".split()
    compound += [first + second for first in "シチジ" for second in "ャュョ"]
    return {" ".join(_phones(kana)).replace("I", "i").replace("U", "u"): kana for kana in plain + compound}


def in_katakana(word: str) -> tuple[str, tuple[Token, ...]]:
    """An English word as a loanword, and what becomes of each of its phones."""
    phones = pronounce(word)
    symbols, adapted = [symbol for symbol, _, _ in phones], []
    for index, (symbol, first, last) in enumerate(phones):
        before_vowel = not VOWELS.isdisjoint(symbols[index + 1 : index + 2])
        said = _KATAKANA.get(symbol, symbol.lower()).split()
        if symbol in ("AA", "AX") and word[first:last].lower() == "o" and symbols[index + 1 : index + 2] != ["R"]:
            said = ["o"]
        elif not before_vowel and symbol in ("R", "N"):
            said = ["a" if symbol == "R" else "N"]
        adapted.append((symbol, said))
        if not before_vowel and said[-1] not in _VOWELS | {"N"}:
            adapted.append((ADDED, [_ADDED_VOWEL.get(said[-1], "u")]))

    kana, consonant, tokens = "", [], []
    for index, (symbol, said) in enumerate(adapted):
        if said[0] not in _VOWELS | {"N"}:
            *consonant, _ = _NEAREST_MORA.get(mora := f"{said[0]} {adapted[index + 1][1][0]}", mora).split()
            said = consonant or [adapted[index + 1][1][0]]
            if symbol in _DOUBLED and adapted[index + 1][0] == ADDED and index and adapted[index - 1][0] in _SHORT:
                kana += "ッ"
        else:
            kana += _moras()[" ".join([*consonant, said[0]])]
            kana += "".join("ー" if vowel == said[0] else _moras()[vowel] for vowel in said[1:])
            consonant = []
        tokens.append(_adapted_token(symbol, said))
    return kana, tuple(tokens)


def _adapted_token(meant: str, said: Sequence[str]) -> Token:
    """A diphthong, or an m, n or ŋ, is taken to be said as it was meant. An r that became a vowel is an accent."""
    [name] = _classes(said[0])
    if meant == ADDED:
        return Token(meant, name, 1)
    if len(set(said)) > 1 or meant == "NG":
        return Token(meant, meant, 0)
    wrong = _TRIES.get(" ".join(said) if len(said) > 1 else name, {}).get(meant, 0 if name == meant else np.nan)
    return Token(meant, name, wrong)


def katakana_reading(words: Sequence[str], speed: float = 1, semitones: float = 0, phrase: int = 4) -> Sentence:
    """By Open JTalk's voice, which pauses after every `phrase` words. An added vowel that it devoices is no error."""
    adapted = [in_katakana(word) for word in words]
    text = "".join(kana + ("、" if (index + 1) % phrase == 0 else "") for index, (kana, _) in enumerate(adapted))
    labels = pyopenjtalk.extract_fullcontext(text, use_vanilla=True)
    vowels = [phone for label in labels if (phone := label.split("-")[1].split("+")[0]).lower() in _VOWELS]
    devoiced = iter(vowel.isupper() for vowel in vowels)
    tokens = []
    for _, own in adapted:
        kept = []
        for token in own:
            count = len(_KATAKANA[token.meant].split()) if token.meant in VOWELS else int(token.meant == ADDED)
            count += token.meant == "R" and token.said == "a"
            own_vowels = list(islice(devoiced, count))
            if not any(own_vowels):
                kept.append(token)
            elif token.meant != ADDED:
                kept.append(Token(token.meant, None, np.nan))
        tokens.append(tuple(kept))
    return Sentence("katakana", "mei", tuple(words), partial(_synthesized, labels, speed, semitones), tuple(tokens))


def _synthesized(labels: list[str], speed: float, semitones: float) -> np.ndarray:
    samples, rate = pyopenjtalk.synthesize(labels, speed, semitones)
    return np.asarray(resample_poly(samples / 2**15, RATE, rate), np.float32)
