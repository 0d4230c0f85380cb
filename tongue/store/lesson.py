"""A lesson: a comparison, with the teacher's say on it. Every page takes its verdicts and counts from here."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tongue.core.signals import Word
from tongue.feedback.diagnosis import Token
from tongue.feedback.results import VERSION, Comparison, Judgement, Verdict
from tongue.feedback.tokens import WordTokens, was_heard, word_tokens
from tongue.store.recordings import Stored
from tongue.store.tally import Evidence, ReviewedWord, Tally, tally_of
from tongue.store.word_reviews import Decision, Review


class Saying(NamedTuple):
    """A token, and where it is."""

    position: int
    phone_sound: str
    """The token's own sound; for an added vowel, that of the phone before it."""
    token: Token

    @property
    def flagged(self) -> bool:
        return self.token.margin > 0


@dataclass(frozen=True, eq=False)
class Lesson:
    id: int | None
    """The comparison's; None until it is stored."""
    learner: Stored
    references: list[Stored | None]
    """None for one that has been deleted. Empty if the curves are against the built-in models."""
    comparison: Comparison
    reviews: dict[int, Review]
    outdated: bool
    """Whether a recording has been corrected or analysed again since. A released lesson heeds only its own."""

    @cached_property
    def words(self) -> list[Word]:
        return [judgement.word for judgement in self.comparison.words]

    @property
    def remaining_references(self) -> list[Stored]:
        return [r for r in self.references if r]

    @property
    def reference_ids(self) -> list[int | None]:
        return [r.id if r else None for r in self.references]

    @property
    def older_method(self) -> bool:
        return self.learner.older_method or self.comparison.version < VERSION

    def review(self, position: int) -> Review:
        return self.reviews.get(position, Review())

    @cached_property
    def reviewed(self) -> list[ReviewedWord]:
        return [reviewed_word(judgement, self.review(i)) for i, judgement in enumerate(self.comparison.words)]

    def sounds(self, position: int) -> tuple[str, ...]:
        """A word's sounds in order, each once."""
        return self.reviewed[position].all_sounds

    def suspected_sounds(self, position: int) -> tuple[str, ...]:
        """The sounds that Tongue flagged in a word, whatever the teacher has said since."""
        return self.reviewed[position].suspected_sounds

    def flagged_sounds(self, position: int) -> tuple[str, ...]:
        return self.reviewed[position].flagged_sounds

    def decision(self, position: int, sound: str | None = None) -> Decision | None:
        """What the teacher decided about a word, or about one of its sounds."""
        word = self.reviewed[position]
        return word.decision_on(sound) if sound else word.decision

    def verdict(self, position: int) -> Verdict:
        """A word's verdict, unless the teacher has overruled it."""
        return self.reviewed[position].verdict

    def sound_verdict(self, position: int, sound: str) -> Verdict:
        return self.reviewed[position].sound_verdicts[sound]

    def own_cue(self, position: int) -> str:
        """The teacher's cue for this word alone, for as long as the word is flagged."""
        return self.review(position).cue if self.verdict(position) == "different" else ""

    def instances(self, sound: str, verdict: Verdict | None = None) -> list[int]:
        """The positions of the words that have a sound; if `verdict` is given, of those in which it has that one."""
        verdicts = (word.sound_verdicts.get(sound) for word in self.reviewed)
        return [position for position, own in enumerate(verdicts) if own and verdict in (None, own)]

    @cached_property
    def tally(self) -> dict[str, Tally]:
        return tally_of(self.reviewed)

    @cached_property
    def tokens(self) -> list[WordTokens]:
        """For each word, after the teacher's decisions."""
        result = self.comparison
        return [
            word.decided_tokens(word_tokens(judgement, result.calibration), judgement.word.text)
            for word, judgement in zip(self.reviewed, result.words, strict=True)
        ]

    def sayings(self, sound: str) -> list[Saying]:
        """Of a sound of the diagnosis, in the words that were said."""
        said = (position for position, word in enumerate(self.words) if word.said)
        by_phone = ((position, *own) for position in said for own in self.tokens[position].items())
        return [Saying(i, phone, token) for i, phone, tokens in by_phone for token in tokens if token.sound == sound]

    @cached_property
    def evidence(self) -> Evidence:
        tokens = tuple(token for word in self.tokens for own in word.values() for token in own)
        return Evidence(tokens, self.comparison.version, was_heard(self.comparison.words))

    @cached_property
    def counts(self) -> Counter[Verdict]:
        """How many words have each verdict."""
        return Counter(map(self.verdict, range(len(self.words))))

    @property
    def to_practise(self) -> list[int]:
        """The positions of the flagged words: those that the teacher confirmed first, then the most different."""
        words = self.comparison.words
        flagged = [i for i in range(len(words)) if self.verdict(i) == "different"]
        return sorted(flagged, key=lambda i: (self.decision(i) is None, -(words[i].score or 0)))


def reviewed_word(judgement: Judgement, review: Review) -> ReviewedWord:
    phones = judgement.phones
    return ReviewedWord(
        judgement.verdict,
        sounds=tuple(dict.fromkeys(phone.sound for phone in phones)),
        suspected_sounds=tuple(dict.fromkeys(phone.sound for phone in phones if phone.flagged)),
        unjudged_sounds=tuple(phone.sound for phone in phones if phone.verdict not in ("ok", "different")),
        decisions=review.decisions,
    )
