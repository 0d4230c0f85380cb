"""How the scores agree with annotators and raters. The training command and the benchmarks both measure with these."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tongue.core.signals import Word
from tongue.speech.acoustics import ADDED
from tongue.training.speech.corpus import Token, edit_alignment

Row = dict[str, object]


@dataclass(frozen=True, eq=False)
class ScoredWord:
    speaker: str
    word: Word
    """With the audio's evidence, unless it was not judged."""
    tokens: Sequence[Token] = ()
    """Its transcription. Empty for a native speaker."""
    limit: float = 0.0
    """The log odds above which a phone is flagged."""

    @cached_property
    def margins(self) -> np.ndarray:
        """For each phone, its log odds less the limit."""
        return np.array([phone.audio.log_odds - self.limit if phone.audio else -np.inf for phone in self.word.phones])

    @property
    def margin(self) -> float:
        return float(self.margins.max(initial=-np.inf))


class MarkedPhone(NamedTuple):
    speaker: str
    meant: str
    said: str | None
    """`ADDED` if it was right, but a phone was added after it."""
    marked: bool
    margin: float


def marked_phones(words: Sequence[ScoredWord]) -> Iterator[MarkedPhone]:
    """Each phone of the transcription. One that Tongue's pronunciation lacks is never flagged."""
    for word in words:
        places = [index for index, token in enumerate(word.tokens) if token.meant != ADDED]
        pairs = edit_alignment(
            [word.tokens[place].meant for place in places], [phone.symbol for phone in word.word.phones]
        )
        for index, place in enumerate(places):
            token, *later = word.tokens[place:]
            has_added = bool(later) and later[0].meant == ADDED
            said = ADDED if has_added and not token.wrong else token.said
            margin = word.margins[pairs[index]] if index in pairs else -np.inf
            yield MarkedPhone(word.speaker, token.meant, said, bool(token.wrong) or has_added, margin)


def best_f1(scores: np.ndarray, marked: np.ndarray) -> float:
    order = np.argsort(-scores, kind="stable")
    f1 = 2 * marked[order].cumsum() / (np.arange(1, len(order) + 1) + marked.sum())
    return float(f1[np.append(scores[order][1:] < scores[order][:-1], True)].max())


def detection(name: str, phones: Sequence[MarkedPhone]) -> Row:
    margins, marked = np.array([own.margin for own in phones]), np.array([own.marked for own in phones])
    return {
        "annotated-learners": name,
        "marked phones": int(marked.sum()),
        "flagged": share(margins[marked] > 0),
        "flags on marked phones": share(marked[margins > 0]),
        "best F1": f"{best_f1(margins, marked):.3f}",
    }


def by_phone_alone(phones: Sequence[MarkedPhone]) -> list[MarkedPhone]:
    """The baseline flags the phones that the other speakers have marked in more than a quarter of their tokens."""
    tokens, marks = Counter[object](), Counter[object]()
    for phone in phones:
        for group in (phone.meant, (phone.speaker, phone.meant)):
            tokens[group] += 1
            marks[group] += phone.marked

    def rate(speaker: str, meant: str) -> float:
        return (marks[meant] - marks[speaker, meant]) / max(1, tokens[meant] - tokens[speaker, meant])

    return [phone._replace(margin=rate(phone.speaker, phone.meant) - 0.25) for phone in phones]


def annotated_rows(words: Sequence[ScoredWord]) -> Iterator[Row]:
    phones = list(marked_phones(words))
    yield detection("all", phones)
    for speaker in sorted({phone.speaker for phone in phones}):
        yield detection(speaker, [phone for phone in phones if phone.speaker == speaker])
    yield detection("baseline: the phone meant alone", by_phone_alone(phones))


def substitution_rows(words: Sequence[ScoredWord], most: int = 20) -> Iterator[Row]:
    flags = defaultdict(list)
    for phone in marked_phones(words):
        if phone.marked:
            flags["a phone added" if phone.said == ADDED else f"{phone.meant} as {phone.said}"].append(phone.margin > 0)
    for name, own in sorted(flags.items(), key=lambda item: -len(item[1]))[:most]:
        yield {"marked": name, "phones": len(own), "flagged": share(own)}


def is_wrong(word: ScoredWord) -> bool:
    """Whether the raters' mean for a phone is under 1 of 2."""
    return max(token.wrong for token in word.tokens) > 0.5


def is_passed(word: ScoredWord) -> bool:
    """Whether every rater passed every phone."""
    return not any(token.wrong for token in word.tokens)


def share(flags: Sequence[bool] | np.ndarray) -> str:
    return f"{np.mean(flags):.1%}" if len(flags) else "-"


def flagged_share(words: Sequence[ScoredWord]) -> str:
    return share([word.margin > 0 for word in words])


def worst_speaker(words: Sequence[ScoredWord]) -> str:
    """The speaker with the greatest share of these words flagged, as "3 of 69"."""
    flags = defaultdict(list)
    for word in words:
        flags[word.speaker].append(word.margin > 0)
    worst = max(flags.values(), key=lambda own: float(np.mean(own)), default=[])
    return f"{sum(worst)} of {len(worst)}"
