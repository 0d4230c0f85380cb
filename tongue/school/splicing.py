"""Decide which take each word of a lesson comes from, and cut the takes into stretches that follow the text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.speech.passage import key

_MOST_OF_A_SENTENCE = 0.5


@dataclass(frozen=True)
class Stretch:
    take: int
    start: float
    end: float
    """Seconds on the take's clock."""
    words: dict[int, Word]
    """By position in the lesson's text, at the take's times."""


def splice(
    words: Mapping[int, Sequence[Word]], extents: Mapping[int, tuple[float, float]]
) -> tuple[list[Word], list[Stretch]]:
    """The lesson's text, with no times, and the stretches in order. Both arguments are by take, the earliest first.

    A later take replaces the words that it repeats, unless it is in doubt whether it does. Takes in which no word was
    found come last, whole.
    """
    spoken = {take: own for take, own in words.items() if any(word.said for word in own)}
    text = _whole_text(list((spoken or words).values()))
    said = _without_strays(text, {take: _located(own, text) for take, own in spoken.items()})
    takes, least = dict[int, int](), shipped_calibration().audio.least_confidence
    for take, own in said.items():
        takes |= {position: take for position, word in own.items() if position not in takes or word.confidence >= least}
    cuts = {take: _cuts(own, *extents[take]) for take, own in said.items()}
    stretches: list[Stretch] = []
    for position, take in sorted(takes.items()):
        start, end = cuts[take][position]
        word = {position: said[take][position]}
        if stretches and (stretches[-1].take, stretches[-1].end) == (take, start):
            stretches[-1] = replace(stretches[-1], end=end, words=stretches[-1].words | word)
        else:
            stretches.append(Stretch(take, start, end, word))
    return text, stretches + [Stretch(take, *extents[take], {}) for take in words if take not in spoken]


def start_of(words: Sequence[Word], text: Sequence[Word]) -> int | None:
    """Where `words` occur in `text`, together and in order; for choice, where a sentence starts."""
    run, keys = [key(word.text) for word in words], [key(word.text) for word in text]
    starts = [i for i in range(len(keys) - len(run) + 1) if run and keys[i : i + len(run)] == run]
    return min(starts, key=lambda i: i > 0 and text[i - 1].sentence == text[i].sentence, default=None)


def _whole_text(texts: Sequence[Sequence[Word]]) -> list[Word]:
    """The takes' texts end to end, less those that are part of another's."""
    whole: list[Word] = []
    for own in filter(None, texts):
        in_a_longer = any(len(other) > len(own) and start_of(own, other) is not None for other in texts)
        if not in_a_longer and start_of(own, whole) is None:
            renumbered = whole[-1].sentence + 1 - own[0].sentence if whole else 0
            whole += [Word(word.text, sentence=word.sentence + renumbered) for word in own]
    return whole


def _located(words: Sequence[Word], text: Sequence[Word]) -> dict[int, Word]:
    """The words that were said, by position in the text."""
    return {position: word for position, word in enumerate(words, start_of(words, text) or 0) if word.said}


def _without_strays(text: Sequence[Word], said: dict[int, dict[int, Word]]) -> dict[int, dict[int, Word]]:
    """A take of one sentence may run on into a word or two of another, which must not displace a full reading of it."""
    lengths = Counter(word.sentence for word in text)
    counts = {take: Counter(text[position].sentence for position in own) for take, own in said.items()}
    read = {take: {s for s, n in own.items() if n >= _MOST_OF_A_SENTENCE * lengths[s]} for take, own in counts.items()}
    read_by_any = set().union(*read.values())

    def is_stray(take: int, sentence: int) -> bool:
        return bool(read[take]) and sentence not in read[take] and sentence in read_by_any

    return {
        take: {position: word for position, word in own.items() if not is_stray(take, text[position].sentence)}
        for take, own in said.items()
    }


def _cuts(words: Mapping[int, Word], start: float, end: float) -> dict[int, tuple[float, float]]:
    """Each word's share of its take, which reaches half way to its neighbours."""
    order = sorted(words, key=lambda position: words[position].start)
    between = [(words[before].end + words[after].start) / 2 for before, after in pairwise(order)]
    return dict(zip(order, zip([start, *between], [*between, end], strict=True), strict=True))
