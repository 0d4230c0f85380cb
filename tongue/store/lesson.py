"""A lesson: a comparison, with the teacher's say on it. Every page takes its verdicts and counts from here."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tongue.core.signals import Word
from tongue.feedback.results import VERSION, Comparison, Verdict
from tongue.store.recordings import Stored
from tongue.store.word_reviews import Decision, Review

_FINE_WORDS_ASSUMED = 4
"""Fine words added to each tally when sounds are ranked, so that 1 of 1 does not outrank 7 of 9."""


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

    @property
    def importance(self) -> float:
        """A sound matters more the more words it spoils, and the more regularly it does."""
        return self.flagged**2 / (self.judged + _FINE_WORDS_ASSUMED)


def by_importance(tally: Mapping[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tally.items(), key=lambda item: (-item[1].importance, item[0])))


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

    def sounds(self, position: int) -> tuple[str, ...]:
        """A word's sounds in order, each once."""
        meant = [phone.sound for phone in self.comparison.words[position].phones]
        return tuple(dict.fromkeys([*meant, *self.review(position).confirmed_sounds]))

    def suspected_sounds(self, position: int) -> tuple[str, ...]:
        """The sounds that Tongue flagged in a word, whatever the teacher has said since."""
        return tuple(dict.fromkeys(phone.sound for phone in self.comparison.words[position].phones if phone.flagged))

    def flagged_sounds(self, position: int) -> tuple[str, ...]:
        review = self.review(position)
        wrong = {*self.suspected_sounds(position)} - {*review.dismissed_sounds} | {*review.confirmed_sounds}
        if review.decision == "dismissed" or not wrong:
            return ()
        return tuple(sound for sound in self.sounds(position) if sound in wrong)

    def decision(self, position: int, sound: str | None = None) -> Decision | None:
        """What the teacher decided about a word, or about one of its sounds."""
        review = self.review(position)
        if sound is None:
            all_dismissed = self.suspected_sounds(position) and not self.flagged_sounds(position)
            return review.decision or ("dismissed" if all_dismissed else None)
        if review.decision == "dismissed" or sound in review.dismissed_sounds:
            return "dismissed"
        as_a_whole = review.decision == "confirmed" and not review.confirmed_sounds
        return (
            "confirmed"
            if sound in review.confirmed_sounds or (as_a_whole and sound in self.flagged_sounds(position))
            else None
        )

    def verdict(self, position: int) -> Verdict:
        """A word's verdict, unless the teacher has overruled it."""
        decision = self.decision(position)
        if decision is None:
            return self.comparison.words[position].verdict
        return "different" if decision == "confirmed" else "ok"

    def sound_verdict(self, position: int, sound: str) -> Verdict:
        """different, ok or unclear. In a word that was flagged without naming a sound, no sound counts as fine."""
        flagged, judgement = self.flagged_sounds(position), self.comparison.words[position]
        if sound in flagged:
            return "different"
        if self.decision(position, sound) == "dismissed":
            return "ok"
        unjudged = any(phone.sound == sound and phone.verdict not in ("ok", "different") for phone in judgement.phones)
        unnamed = self.verdict(position) == "different" and not flagged
        return "unclear" if unjudged or unnamed or judgement.verdict not in ("ok", "different") else "ok"

    def instances(self, sound: str, verdict: Verdict | None = None) -> list[int]:
        """The positions of the words that have a sound; if `verdict` is given, of those in which it has that one."""
        return [i for i in self._positions.get(sound, []) if not verdict or self.sound_verdict(i, sound) == verdict]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for position in range(len(self.words)):
            for sound in self.sounds(position):
                found.setdefault(sound, []).append(position)
        return found

    @cached_property
    def tally(self) -> dict[str, Tally]:
        """By sound, the one that matters most first."""

        def count(sound: str) -> Tally:
            verdicts = {position: self.sound_verdict(position, sound) for position in self.instances(sound)}
            undecided = [i for i in verdicts if verdicts[i] == "different" and self.decision(i, sound) is None]
            counts = Counter(verdicts.values())
            return Tally(counts["different"], counts["ok"], counts["unclear"], len(undecided))

        return by_importance({sound: count(sound) for sound in self._positions})

    @cached_property
    def counts(self) -> Counter[Verdict]:
        """How many words have each verdict."""
        return Counter(map(self.verdict, range(len(self.words))))

    @property
    def sounds_to_work_on(self) -> list[str]:
        """The teacher's targets, then the other sounds that are flagged."""
        flagged = [sound for sound, tally in self.tally.items() if tally.flagged]
        return list(dict.fromkeys([*self.learner.targets, *flagged]))

    @property
    def to_practise(self) -> list[int]:
        """The positions of the flagged words: those that the teacher confirmed first, then the most different."""
        words = self.comparison.words
        flagged = [i for i in range(len(words)) if self.verdict(i) == "different"]
        return sorted(flagged, key=lambda i: (self.decision(i) is None, -(words[i].score or 0)))
