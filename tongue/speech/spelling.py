"""The letters that spell each phone, and a guess at the phones of a word that no dictionary has."""

import re

from tongue.speech.readings import readings

_TABLE = """
CH ch tch t|SH sh tio ti ci ssi s ss ch c|TH th|DH th|NG ng n|ZH zh s si g|JH j dge dg g ge d
B b bb|D d dd ed|F f ff ph gh|G g gg gh gu x|HH h wh|K k c ck q ch cc x que|L l ll le|M m mm mb mn
N n nn kn gn|P p pp|R r rr wr rh|S s ss c sc ce x|T t tt ed th|V v f|W w wh u o|Y y i u e|Z z zz s se x
IY ee ea ie e y i ey ei|AY igh i y ie uy eye|EY ai ay eigh a ey ei ea|OW oa ow o oe ough|UW oo ew ue o u ou wo ui
AW ou ow|OY oi oy|AO au aw augh ough o a oo ou|ER er ir ur ear or ar ure our re r|AE a|EH e ea ai a ei
IH i y e a ea ee u|AA o a ea|AH u a e o i ou ai io|UH oo u o oul|AX u a e o i ou ai io
"""
SPELLINGS = {symbol: spellings for symbol, *spellings in map(str.split, re.split(r"[|\n]", _TABLE.strip()))}
"""Of each phone, with the most usual first."""
_USUAL = (
    {s: symbol for symbol, spellings in reversed(SPELLINGS.items()) for s in spellings}
    | {spellings[0]: symbol for symbol, spellings in reversed(SPELLINGS.items())}
    | {"c": "K", "x": "K", "ge": "JH"}
)
_CHUNK = re.compile(
    "|".join(
        sorted(
            (s for s in _USUAL if s not in {"ti", "ci", "si", "ed", "le", "se", "re", "wo", "gu", "ge"}),
            key=len,
            reverse=True,
        )
    )
)


def spoken(text: str) -> str:
    """A word as the letters a to z, with numbers spelled out."""
    return re.sub("[.']", "", "".join(parts(text)))


def parts(text: str) -> list[str]:
    """The words of a token's most usual reading."""
    return list(next(iter(readings(text)), ()))


def read_by_rule(letters: str) -> list[str]:
    sounded = re.sub(r"(?<=[aeiou][^aeiou])e$", "", letters)
    return [_USUAL[chunk] for chunk in _CHUNK.findall(sounded)]


def share_letters(symbols: list[str], letters: str) -> tuple[tuple[int, int], ...]:
    """The slice of `letters` that spells each phone: the cheapest way to share them out, in order."""
    best: dict[int, tuple[float, tuple[tuple[int, int], ...]]] = {0: (0.0, ())}
    for symbol in symbols:
        options = []
        for used, (cost, path) in best.items():
            for start in range(max(0, used - 1), min(used + 4, len(letters))):  # x spells two phones; some letters none
                known = [start + len(s) for s in SPELLINGS[symbol] if letters.startswith(s, start)]
                for end in known or [start + 1]:
                    price = cost + abs(start - used) + 3 * (not known)
                    options.append((price, end, (*path, (start, end))))
        best = {end: (price, path) for price, end, path in sorted(options, reverse=True)}
    return min((cost + len(letters) - used, path) for used, (cost, path) in best.items())[1] if best else ()
