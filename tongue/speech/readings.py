"""Text normalization: the usual ways to read out a number, a price, a unit, an abbreviation or an acronym."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice, product

Reading = tuple[str, ...]
"""Words in the letters a to z. A letter that is read by its name has a full stop, as in the dictionary."""

_MOST_READINGS, _MOST_DIGITS = 12, 12
_UNITS = {
    "km": "kilometer", "cm": "centimeter", "mm": "millimeter", "kg": "kilogram", "mg": "milligram",
    "ml": "milliliter", "lb": "pound", "lbs": "pound", "oz": "ounce", "min": "minute", "hr": "hour", "hrs": "hour",
}  # fmt: skip
ABBREVIATIONS = {
    "vs": ["versus"], "etc": ["et cetera"], "e.g": ["for example"], "i.e": ["that is"], "mr": ["mister"],
    "mrs": ["missus"], "ms": ["miz"], "dr": ["doctor", "drive"], "prof": ["professor"], "st": ["saint", "street"],
    "mt": ["mount"], "jr": ["junior"], "approx": ["approximately"], "a.m": [], "p.m": [], "u.s": [], "u.k": [],
    "jan": ["january"], "feb": ["february"], "apr": ["april"], "aug": ["august"], "sept": ["september"],
    "oct": ["october"], "nov": ["november"], "dec": ["december"],
}  # fmt: skip
"""The full stop after one of these ends no sentence."""
_SYMBOLS = {
    "%": ["percent"], "&": ["and"], "+": ["plus"], "=": ["equals"], "@": ["at"], "°": ["degrees"],
    "°c": ["degrees celsius", "degrees"], "°f": ["degrees fahrenheit", "degrees"], "mph": ["miles per hour"],
}  # fmt: skip
_CURRENCIES = {"$": ("dollar", "cent"), "£": ("pound", "pence"), "€": ("euro", "cent"), "¥": ("yen", "sen")}
_NUMBER = r"\d+(?:,\d{3})*"
_PIECE = re.compile(
    rf"""(?P<currency>[$£€¥])(?P<amount>{_NUMBER})(?:\.(?P<cents>\d\d))?(?!\.?\d)
    |(?P<hour>\d\d?):(?P<minute>\d\d)
    |(?P<whole>{_NUMBER})(?:\.(?P<decimals>\d+)|(?P<ending>st|nd|rd|th|s)\b)?
    |(?P<range>(?<=\d)-(?=\d))
    |(?P<letters>[a-z]+(?:\.[a-z]\b)*|°[cf]?|[%&+=@])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@lru_cache(maxsize=4096)
def readings(token: str) -> tuple[Reading, ...]:
    """The most usual first. There is none for a token in another script, such as a Japanese gloss."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", token) if not unicodedata.combining(char))
    pieces = [_ways(piece) for piece in _PIECE.finditer(re.sub("[’‘ʼ´`']", "", plain))]
    if not pieces:
        return ()
    # Whoever reads one part of a telephone number digit by digit reads the other so too.
    combinations = [
        *islice(product(*pieces), _MOST_READINGS),
        *([ways[-n % len(ways)] for ways in pieces] for n in (1, 2)),
    ]
    return tuple(dict.fromkeys(tuple(re.findall(r"[a-z.']+", " ".join(ways))) for ways in combinations))


def _ways(piece: re.Match[str]) -> list[str]:
    if piece["currency"]:
        ways = _price(*_CURRENCIES[piece["currency"]], piece["amount"], piece["cents"])
    elif piece["hour"]:
        minutes = ["o'clock", ""] if piece["minute"] == "00" else [_after_hundreds(piece["minute"])]
        ways = [f"{_in_words(piece['hour'])} {minute}" for minute in minutes]
    elif piece["decimals"]:
        ways = [f"{_cardinals(piece['whole'])[0]} point {digits}" for digits in _digit_by_digit(piece["decimals"])]
    elif piece["whole"]:
        ways = _number(piece["whole"], (piece["ending"] or "").lower())
    elif piece["range"]:
        ways = ["to", "", ""]
    else:
        ways = _letters(piece["letters"])
    return ways


def _letters(text: str) -> list[str]:
    word, by_name = text.lower(), " ".join(f"{letter}." for letter in text.lower() if letter != ".")
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    if word in _UNITS:
        return [f"{_UNITS[word]}s", _UNITS[word], word]
    meanings = ABBREVIATIONS.get(word, [])
    if "." in word:
        return [by_name, *meanings]
    return [word, *meanings, *([by_name] if text.isupper() and 2 <= len(text) <= 5 else [])]


def _in_words(digits: str, kind: str = "cardinal") -> str:
    from num2words import num2words

    return str(num2words(int(digits.replace(",", "")), to=kind))


def _digit_by_digit(digits: str) -> list[str]:
    names = " ".join(_in_words(digit) for digit in digits if digit != ",")
    return [names.replace("zero", "oh"), names]


def _after_hundreds(digits: str) -> str:
    """Two digits as in "nineteen oh five" and "room three fifteen"."""
    return "hundred" if digits == "00" else _digit_by_digit(digits)[0] if digits[0] == "0" else _in_words(digits)


def _cardinals(written: str) -> list[str]:
    digits = written.replace(",", "")
    if len(digits) > _MOST_DIGITS:
        return _digit_by_digit(digits)
    usual = _in_words(digits)
    ways = [usual, usual.replace(" and ", " "), re.sub(r"^one(?= (hundred|thousand|million))", "a", usual)]
    if len(digits) == 4 and digits[1] != "0":
        ways.append(f"{_in_words(digits[:2])} hundred {'' if digits[2:] == '00' else _in_words(digits[2:])}")
    return list(dict.fromkeys(ways))


def _number(written: str, ending: str) -> list[str]:
    ways = _cardinals(written)
    if len(written) > _MOST_DIGITS:
        return ways
    if ending in ("st", "nd", "rd", "th"):
        return [_in_words(written, "ordinal"), f"the {_in_words(written, 'ordinal')}"]
    if written.isdigit() and len(written) in (3, 4) and written[0] != "0" and not written.endswith("000"):
        in_pairs = f"{_in_words(written[:-2])} {_after_hundreds(written[-2:])}"
        ways = [in_pairs, *ways] if re.fullmatch(r"1[5-9]\d\d|20[1-9]\d", written) else [*ways, in_pairs]
    if ending:  # a decade
        return [re.sub("ys$", "ies", f"{way}s") for way in ways]
    if 1 <= int(written.replace(",", "")) <= 31:  # it may be a date
        return [*ways, *_number(written, "th")]
    return [*ways, *(_digit_by_digit(written) if written.isdigit() else [])]


def _price(unit: str, small_unit: str, amount: str, cents: str | None) -> list[str]:
    def counted(digits: str, name: str) -> str:
        return name if digits.lstrip("0") == "1" or name in ("yen", "sen", "pence") else f"{name}s"

    wholes = [f"{way} {counted(amount, unit)}" for way in _cardinals(amount)]
    if not cents or cents == "00":
        return [*wholes, f"{_cardinals(amount)[0]} {unit}"]
    small = f"{_in_words(cents)} {counted(cents, small_unit)}"
    short = [f"{_cardinals(amount)[0]} {_after_hundreds(cents)}", *([small] if amount == "0" else [])]
    return [*(f"{whole} {rest}" for whole in wholes[:2] for rest in (f"and {small}", small, _in_words(cents))), *short]
