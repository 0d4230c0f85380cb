"""What becomes of a word and its sounds once the teacher has decided, and how they are counted. Every page and every
report counts here. The view `reviewed_words` gives the same decisions to queries."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from tongue.feedback.diagnosis import Token
from tongue.feedback.results import VERSION, Verdict
from tongue.feedback.tokens import WordTokens
from tongue.speech.passage import key
from tongue.store.word_reviews import WHOLE_WORD, Decision

_DECIDED: dict[Decision, Verdict] = {"confirmed": "different", "dismissed": "ok"}


@dataclass(frozen=True)
class ReviewedWord:
    """Tongue's findings on a word, with the teacher's decisions."""

    found: Verdict
    sounds: tuple[str, ...]
    """Those meant, each once."""
    suspected_sounds: tuple[str, ...]
    """Those that Tongue flagged."""
    unjudged_sounds: tuple[str, ...]
    decisions: Mapping[str, Decision]
    """As `Review.decisions`."""

    def decision_on(self, sound: str) -> Decision | None:
        """A sound's own decision. Without one, a word that was passed has no wrong sound, and a word that was confirmed
        has those that Tongue flagged."""
        on_word = self.decisions.get(WHOLE_WORD)
        return self.decisions.get(sound, on_word if on_word == "dismissed" or sound in self.suspected_sounds else None)

    @cached_property
    def all_sounds(self) -> tuple[str, ...]:
        """Those meant, and any that the teacher flagged under another pronunciation of the word."""
        flagged = (sound for sound, decision in self.decisions.items() if sound and decision == "confirmed")
        return tuple(dict.fromkeys([*self.sounds, *flagged]))

    @cached_property
    def flagged_sounds(self) -> tuple[str, ...]:
        decided = ((sound, self.decision_on(sound)) for sound in self.all_sounds)
        return tuple(s for s, said in decided if said == "confirmed" or (said is None and s in self.suspected_sounds))

    @cached_property
    def decision(self) -> Decision | None:
        """On the word, as follows from its sounds."""
        if self.flagged_sounds:
            return "confirmed" if any(map(self.decision_on, self.flagged_sounds)) else None
        return "dismissed" if self.suspected_sounds else self.decisions.get(WHOLE_WORD)

    @property
    def verdict(self) -> Verdict:
        return _DECIDED[self.decision] if self.decision else self.found

    @cached_property
    def sound_verdicts(self) -> dict[str, Verdict]:
        """Each is different, ok or unclear. In a word that is flagged without naming a sound, none counts as fine."""
        unnamed = self.verdict == "different" and not self.flagged_sounds
        judged = self.found in ("ok", "different") and not unnamed

        def verdict(sound: str) -> Verdict:
            if sound in self.flagged_sounds:
                return "different"
            passed = self.decision_on(sound) == "dismissed"
            return "ok" if passed or (judged and sound not in self.unjudged_sounds) else "unclear"

        return {sound: verdict(sound) for sound in self.all_sounds}

    def decided_tokens(self, found: WordTokens, text: str) -> WordTokens:
        """With the teacher's decisions as certain. A confirmation is of the errors that Tongue flagged in a sound, or
        else of the sound itself. A word that the teacher flagged without naming a sound says nothing of any."""
        if self.decision == "confirmed" and not self.flagged_sounds:
            found = {}
        decided = dict(found)
        for sound in self.all_sounds:
            tokens = found.get(sound) or [Token(sound, key(text), 0.0)]
            if self.decision_on(sound) == "dismissed":
                decided[sound] = [token._replace(margin=-math.inf) for token in tokens]
            elif self.decision_on(sound) == "confirmed":
                likeliest = max(tokens, key=lambda token: (token.sound == sound, token.margin))
                wrong = [token for token in tokens if token.margin > 0] or [likeliest]
                decided[sound] = [token._replace(margin=math.inf) if token in wrong else token for token in tokens]
        return decided


@dataclass(frozen=True)
class Evidence:
    """A lesson's tokens, after the teacher's decisions."""

    tokens: tuple[Token, ...] = ()
    version: int = VERSION
    heard: bool = False
    """Whether the audio was judged, and not the tongue alone."""

    @property
    def scale(self) -> tuple[int, bool]:
        """Two lessons' rates can be compared only if this is the same."""
        return self.version, self.heard

    @property
    def can_be_marked(self) -> bool:
        return self.scale == (VERSION, True)

    def of_sound(self, sound: str) -> list[Token]:
        return [token for token in self.tokens if token.sound == sound]


@dataclass(frozen=True)
class Tally:
    """The words of one lesson that have a sound, by what became of that sound."""

    flagged: int = 0
    fine: int = 0
    unjudged: int = 0
    undecided: int = 0
    """The flagged ones that the teacher has not confirmed."""

    @property
    def judged(self) -> int:
        return self.flagged + self.fine


def tally_of(words: Iterable[ReviewedWord]) -> dict[str, Tally]:
    counts = defaultdict[str, Counter[str]](Counter)
    for word in words:
        for sound, verdict in word.sound_verdicts.items():
            counts[sound][verdict] += 1
        for sound in word.flagged_sounds:
            counts[sound]["undecided"] += word.decision_on(sound) is None
    return {s: Tally(n["different"], n["ok"], n["unclear"], n["undecided"]) for s, n in counts.items()}
