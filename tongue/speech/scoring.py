"""Judge each phone by its audio."""

from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT
from tongue.speech.phones import CONSONANTS, SYMBOLS


def _substitutes(meant: str) -> tuple[str, ...]:
    others = set(VOWELS if meant in VOWELS else CONSONANTS) - {meant, "DX"}
    if meant in ("R", "L"):
        others |= {"DX", "AX", "AA", "OW", "UW"}
    return (*sorted(others), LEFT_OUT)


SUBSTITUTES = {meant: _substitutes(meant) for meant in SYMBOLS if meant != "DX"}
"""What can be named as said instead: a vowel for a vowel, a consonant for a consonant, a tap or a vowel for r or l."""
