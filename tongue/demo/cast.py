"""Who is in the simulated class, and the errors that are planted in their readings."""

from dataclasses import dataclass, field

from tongue.demo.articulation import Anatomy
from tongue.io.roster import Person
from tongue.speech.passage import WOLF, parse

_R, _L, _TH, _ER = ("R", "L"), ("L", "R"), ("TH", "S"), ("ER", "AA")


@dataclass(frozen=True)
class Take:
    person: Person
    voice: str
    anatomy: Anatomy
    day: str
    pace: float
    errors: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By word: the phone that is meant, and the one said in its place."""

    @property
    def planted(self) -> dict[int, tuple[str, str]]:
        return {i: self.errors[w.text.lower()] for i, w in enumerate(parse(WOLF)) if w.text.lower() in self.errors}


def _native(letter: str) -> Person:
    return Person(f"Native {letter}", "native", "English", "American")


_FIRST, _SECOND = Person("Learner A", "learner", "Japanese"), Person("Learner B", "learner", "Japanese")
_LASTING = {"ran": _R, "rushed": _R, "concern": _ER}

TAKES = [
    Take(_native("A"), "ljspeech", Anatomy(0.97, 0, 1.0, 1), "2026-10-05", 1.1),
    Take(_native("B"), "john", Anatomy(1.1, 6, 1.08, 2), "2026-10-05", 1.1),
    Take(_native("C"), "kristin", Anatomy(1.04, -5, 0.94, 3), "2026-10-05", 1.1),
    Take(
        _FIRST,
        "ljspeech",
        Anatomy(0.93, 4, 1.0, 4),
        "2026-10-12",
        1.3,
        _LASTING | {"raising": _R, "forest": _R, "heard": _ER, "thought": _TH, "later": _L, "little": _L},
    ),
    Take(_FIRST, "ljspeech", Anatomy(0.93, -2, 1.0, 4), "2026-11-16", 1.2, _LASTING),
    Take(
        _SECOND,
        "kristin",
        Anatomy(1.08, -7, 1.04, 5),
        "2026-11-16",
        1.3,
        {"heard": _ER, "concern": _ER, "thought": _TH, "flocks": _L, "little": _L, "later": _L},
    ),
]
