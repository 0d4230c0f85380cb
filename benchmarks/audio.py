"""Words found and phones judged from text and audio alone, on speakers who were held out from all fitting."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit

from benchmarks.data import DATA
from tongue.core.numerics import auc
from tongue.core.phonetics import dictionary
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.speech.acoustics import new_encoder
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.dictionary import listed
from tongue.speech.levels import too_noisy
from tongue.speech.passage import parse
from tongue.speech.phones import CONFUSED
from tongue.speech.wav2vec2 import RATE, Encoder
from tongue.training.speech import corpus
from tongue.training.speech.augment import with_fan
from tongue.training.speech.corpus import Sentence, ratings_of
from tongue.training.speech.examples import JAPANESE

Row = dict[str, object]


@dataclass(frozen=True, eq=False)
class Take:
    """Sentences end to end, which are encoded once however many texts are claimed for them."""

    sentences: Sequence[Sentence]
    samples: np.ndarray
    edges: np.ndarray
    encoder: Encoder

    def words(self, text: Sequence[Word] | None = None) -> tuple[Word, ...]:
        """What the product finds; no word is said if it refuses the recording."""
        text = text or parse(" ".join(f"{sentence.text.replace('.', '')}." for sentence in self.sentences))
        try:
            return align(self.samples, text, self.sentences[0].path, encoder=self.encoder)
        except (NoSpeech, WrongText):
            return tuple(text)


def take_of(sentences: Sequence[Sentence], snr: float | None = None) -> Take:
    audio = [sentence.samples() for sentence in sentences]
    samples = np.concatenate(audio)
    if snr is not None:
        samples = with_fan(samples, snr, np.random.default_rng(len(samples)))
    return Take(sentences, samples, np.cumsum([0, *map(len, audio)]) / RATE, new_encoder())


def log_odds(word: Word) -> float:
    """The greatest of its phones'; the least possible for a word that was not judged."""
    return max((phone.audio.log_odds for phone in word.phones if phone.audio), default=-np.inf)


def is_flagged(word: Word) -> bool:
    limits = shipped_calibration().audio
    return word.confidence >= limits.least_confidence and log_odds(word) > limits.different_above


def _share(flags: Sequence[bool]) -> str:
    return f"{np.mean(flags):.1%}" if len(flags) else "-"


def learner_row(name: str, takes: Sequence[Take]) -> Row:
    """A wrong word that is not found or not judged counts as missed."""
    placed, false_flags = defaultdict(list), defaultdict(list)
    scores, ratings, good, wrong = [], [], [], []
    for take in takes:
        speaker = take.sentences[0].speaker
        for word, rated in zip(take.words(), (own for s in take.sentences for own in s.rated), strict=True):
            sentence = np.searchsorted(take.edges, (word.start + word.end) / 2) - 1
            placed[speaker].append(word.said and sentence == word.sentence)
            for phone, rating in zip(word.phones, ratings_of(rated, [p.symbol for p in word.phones]), strict=True):
                if phone.audio and np.isfinite(rating):
                    scores.append(expit(phone.audio.log_odds))
                    ratings.append(rating)
            if rated.good:
                good.append(word)
                false_flags[speaker].append(is_flagged(word))
            elif rated.wrong:
                wrong.append(word)
    return {
        "learners": name,
        "speakers": len(placed),
        "words in their sentence": _share([flag for own in placed.values() for flag in own]),
        "for the worst speaker": min(map(_share, placed.values()), key=lambda share: float(share[:-1])),
        "phone r": f"{-np.corrcoef(scores, ratings)[0, 1]:.3f}",
        "word AUC": f"{auc([*map(log_odds, wrong)], [*map(log_odds, good)]):.3f}",
        "wrong words flagged": f"{_share([*map(is_flagged, wrong)])} of {len(wrong)}",
        "or called missing": _share([not word.said for word in wrong]),
        "good words flagged": f"{_share([*map(is_flagged, good)])} of {len(good)}",
        "worst speaker's": "{} of {}".format(
            *max(((sum(f), len(f)) for f in false_flags.values()), key=lambda n: n[0] / n[1])
        ),
    }


def learners() -> Iterator[Row]:
    """Each held-out speaker's 20 sentences are one recording and one text."""
    takes = [take_of(sentences) for sentences in corpus.learners(DATA, held_out=True).values()]
    yield learner_row("all", takes)
    yield learner_row("children", [take for take in takes if take.sentences[0].child])
    yield learner_row("adults", [take for take in takes if not take.sentences[0].child])


@cache
def _spellings() -> dict[tuple[str, ...], str]:
    """A word for each pronunciation, among those that have only one."""
    plain = (word for word in dictionary() if word.isalpha() and f"{word}(2)" not in dictionary())
    return {_unstressed(dictionary()[word].partition("#")[0].split()): word for word in plain}


def _unstressed(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(label.rstrip("012") for label in labels)


def minimal_pairs(text: str) -> Iterator[tuple[str, str, str]]:
    """Words that differ from this one by a confusion of a consonant or a stressed vowel: (word, its phone, ours)."""
    if len(entries := listed(text)) != 1:
        return
    symbols = _unstressed(entries[0])
    for index, label in enumerate(entries[0]):
        for other in dict.fromkeys(CONFUSED[symbols[index]]) if label[-1] not in "02" else ():
            if word := _spellings().get((*symbols[:index], other, *symbols[index + 1 :])):
                yield word, other, symbols[index]


def native_row(name: str, takes: Sequence[Take], most_pairs: int) -> Row:
    """Each sentence as it is, and with one word of its text swapped for the other of a minimal pair."""
    own: dict[str, list[bool]] = defaultdict(list)
    caught: dict[bool, list[bool]] = {True: [], False: []}
    named, rng = [], np.random.default_rng(0)
    for take in takes:
        text = parse(take.sentences[0].text)
        own[take.sentences[0].speaker] += map(is_flagged, take.words(text))
        swaps = [(index, *pair) for index, word in enumerate(text) for pair in minimal_pairs(word.text)]
        for japanese in caught:
            kind = [swap for swap in swaps if (set(swap[2:]) in JAPANESE) == japanese]
            for index, other, _, said in (kind[chosen] for chosen in rng.permutation(len(kind))[:most_pairs]):
                word = take.words([*text[:index], replace(text[index], text=other), *text[index + 1 :]])[index]
                caught[japanese].append(is_flagged(word))
                if is_flagged(word):
                    worst = max((phone.audio for phone in word.phones if phone.audio), key=lambda e: e.log_odds)
                    named.append({"AX": "AH"}.get(worst.instead or "", worst.instead) == said)
    flags = [flag for speaker in own.values() for flag in speaker]
    return {
        "natives": name,
        "speakers": len(own),
        "own words flagged": f"{sum(flags)} of {len(flags)} ({_share(flags)})",
        "worst speaker's": "{} of {}".format(*max(((sum(f), len(f)) for f in own.values()), key=lambda n: n[0] / n[1])),
        "pairs flagged: Japanese learners' contrasts": f"{_share(caught[True])} of {len(caught[True])}",
        "other contrasts": f"{_share(caught[False])} of {len(caught[False])}",
        "of those, phone named": _share(named),
    }


def natives() -> Iterator[Row]:
    """Each sentence is a recording of its own."""
    american = [own for speaker, own in corpus.american_natives(DATA).items() if speaker != corpus.FITTED_NATIVE]
    yield native_row("native-audio (bdl)", [take_of([sentence]) for own in american for sentence in own], 1)
    others = corpus.ultrasound_natives(DATA).values()
    yield native_row("sentences, spoken", [take_of([sentence]) for own in others for sentence in own], 20)


def noise(sentences: int = 20) -> Iterator[Row]:
    """The held-out native's first sentences, with a simulated fan."""
    own = corpus.american_natives(DATA)["bdl"][:sentences]
    for snr in (15, 10, 5):
        takes = [take_of([sentence], snr) for sentence in own]
        words = [word for take in takes for word in take.words(parse(take.sentences[0].text))]
        yield {
            "speech over the fan": f"{snr} dB",
            "words found": _share([word.said for word in words]),
            "recordings too noisy": _share([too_noisy(take.samples) for take in takes]),
            "words flagged": f"{sum(map(is_flagged, words))} of {len(words)}",
        }
