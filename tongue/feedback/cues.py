"""What to tell a learner about a sound: what was heard, how to make it, and words to try. The data is in data/cues/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

from tongue.articulation.results import Departure
from tongue.core.paths import SHIPPED
from tongue.core.signals import LEFT_OUT
from tongue.feedback.translation import N_, _
from tongue.speech.phones import ipa

CUES = SHIPPED / "data" / "cues"
ADDED = "added"
"""The topic of the cue for an added vowel, whichever sound it follows."""

CREDIT = N_("These tips were written by an AI model. If one seems strange, ask your teacher.")

MOVES = {
    ("tip", "raise"): N_("Lift the tip of your tongue a little more."),
    ("tip", "lower"): N_("Keep the tip of your tongue a little lower."),
    ("tip", "forward"): N_("Bring the tip of your tongue a little further forward."),
    ("tip", "back"): N_("Pull the tip of your tongue a little further back."),
    ("middle", "raise"): N_("Lift the middle of your tongue a little more."),
    ("middle", "lower"): N_("Keep the middle of your tongue a little lower."),
    ("back", "raise"): N_("Lift the back of your tongue a little more."),
    ("back", "lower"): N_("Keep the back of your tongue a little lower."),
    ("root", "back"): N_("Pull your whole tongue a little further back."),
    ("root", "forward"): N_("Bring your whole tongue a little further forward."),
}

Move = tuple[str, str]
"""A part of the tongue and a direction, as in a `Departure`."""


@dataclass(frozen=True)
class Sound:
    letters: str
    words: tuple[str, ...]
    """Easy words with the sound. The first names it."""
    how: str
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Confusion:
    of: tuple[tuple[str, str], ...]
    """Each is a sound, and what was said instead."""
    tip: str
    moves: tuple[Move, ...] | None = None
    pair: tuple[str, ...] = ()


@dataclass(frozen=True)
class CueBook:
    """data/cues/cues.toml, which describes its own fields."""

    sounds: dict[str, Sound]
    confusions: list[Confusion]
    families: list[dict[str, str]]
    added: Sound
    names: dict[str, str]


@dataclass(frozen=True)
class Cue:
    """In the language that was current when it was made."""

    topic: str
    """The sound, or `ADDED`."""
    heard: str
    """Empty if it is not known what was said instead."""
    how: str
    tip: str = ""
    """For this very confusion."""
    pair: tuple[str, ...] = ()
    """A word with the sound, and the word that the mistake would turn it into; empty if there is none."""
    words: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    """The measured corrections that agree with this cue."""
    edited: bool = False
    """Whether `how` is the teacher's own."""

    @property
    def practice(self) -> str:
        if self.pair:
            return _("Make these two sound different: “{right}” and “{wrong}”.", right=self.pair[0], wrong=self.pair[1])
        return _("Try these words: {words}.", words=", ".join(self.words)) if self.words else ""

    @property
    def text(self) -> str:
        return " ".join(part for part in (self.heard, self.how, self.tip, self.practice) if part)

    def measured(self, departure: Departure | None) -> str:
        """The measured correction in words; empty, and so not to be drawn, unless it is confident and agrees."""
        move = (departure.part, departure.direction) if departure else None
        return _(MOVES[move]) if move in self.moves and move else ""


@cache
def cue_book() -> CueBook:
    return msgspec.convert(tomllib.loads((CUES / "cues.toml").read_text("utf-8")), CueBook)


def topic_of(sound: str, instead: str | None = None, added: str | None = None) -> str:
    """What there is to learn: a sound that was right but for a vowel after it needs no lesson of its own."""
    return ADDED if added and not instead else sound


def cue_for(
    sound: str,
    instead: str | None = None,
    added: str | None = None,
    *,
    seen: bool = False,
    edits: Mapping[str, str] | None = None,
) -> Cue:
    """The cue for any sound and any mistake, in the current language.

    `sound` is as `speech.phones.sound_of` gives it, or a topic; `instead` and `added` are as in `PhoneEvidence`.
    `seen` says that only the tongue showed the mistake. `edits` is the teacher's own wording, by topic.
    """
    book, topic = cue_book(), topic_of(sound, instead, added)
    other = ipa(instead) if instead and ipa(instead) != sound.lstrip("-") else ""
    own = (edits or {}).get(topic, "")
    if topic == ADDED:
        heard = _("A small extra vowel slipped in after a consonant.")
        return Cue(ADDED, heard, own or _(book.added.how), pair=book.added.words, edited=bool(own))
    known, heard = book.sounds.get(sound), _heard(other, seen)
    if known is None:
        how = own or _("Ask your teacher to say this word for you, and copy it slowly.")
        return Cue(topic, heard, how, edited=bool(own))
    confusion = next((confusion for confusion in book.confusions if (sound, other) in confusion.of), None)
    pairs = ((family[sound], family[other]) for family in book.families if sound in family and other in family)
    pair = next(pairs, confusion.pair if confusion else ())
    if own:
        return Cue(topic, heard, own, pair=pair, words=known.words, edited=True)
    moves = confusion.moves if confusion and confusion.moves is not None else known.moves
    return Cue(topic, heard, _(known.how), _(confusion.tip) if confusion else "", pair, known.words, moves)


def topic_name(topic: str) -> str:
    """Such as ‘“th” as in “think”’, for people who do not read IPA."""
    book = cue_book()
    if topic in book.names:
        return _(book.names[topic])
    if known := book.sounds.get(topic):
        return _("“{letters}” as in “{word}”", letters=known.letters, word=known.words[0])
    return _("the sound “{label}”", label=topic) if topic else _("the whole word")


def _heard(other: str, seen: bool) -> str:
    if other == LEFT_OUT:
        return _("Your tongue did not seem to make this sound.") if seen else _("This sound could not be heard.")
    if other not in cue_book().sounds and other not in cue_book().names:
        return ""
    if seen:
        return _("Your tongue looked as it does for {other}.", other=topic_name(other))
    return _("It sounded like {other}.", other=topic_name(other))
