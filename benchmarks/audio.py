"""Words found and phones judged from text and audio alone, on speakers whom no network was trained on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from benchmarks.data import DATA
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.diagnosis import overall, shipped_pooling
from tongue.speech.acoustics import new_encoder
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.encoder import RATE, Encoder
from tongue.speech.passage import WOLF, parse
from tongue.speech.phones import ipa
from tongue.training.speech import augment, corpus, pooling
from tongue.training.speech.corpus import Sentence
from tongue.training.speech.figures import Row, ScoredWord, flagged_share, is_passed, is_wrong, share, worst_speaker

KATAKANA_READINGS = {"slow": (0.6, -3, 2), "usual": (1, 0, 6), "fast": (1.3, -8, 9)}
"""The speed, the pitch in semitones, and the words between pauses."""
KATAKANA_SOUNDS = ("R", "L", "TH", "DH", "V", "ER", "+", "M", "N", "K", "P")


@dataclass(frozen=True, eq=False)
class Recording:
    """Sentences end to end, which are encoded once however many texts are claimed for them."""

    sentences: Sequence[Sentence]
    samples: np.ndarray
    edges: np.ndarray
    encoder: Encoder

    @property
    def text(self) -> list[Word]:
        return [Word(word, sentence=number) for number, own in enumerate(self.sentences) for word in own.words]

    def words(self, text: Sequence[Word] | None = None) -> tuple[Word, ...]:
        """What the product finds; no word is said if it refuses the recording."""
        try:
            return align(self.samples, text or self.text, Path("recording"), encoder=self.encoder)
        except (NoSpeech, WrongText):
            return tuple(text or self.text)

    def scored(self, text: Sequence[Word] | None = None) -> list[ScoredWord]:
        tokens = [own for sentence in self.sentences for own in sentence.tokens or [()] * len(sentence.words)]
        return [
            scored(word, self.sentences[0].speaker, own) for word, own in zip(self.words(text), tokens, strict=True)
        ]


def scored(word: Word, speaker: str = "", tokens: Sequence[corpus.Token] = ()) -> ScoredWord:
    """A word whose place is in doubt is not judged."""
    limits = shipped_calibration().audio
    judged = word if word.confidence >= limits.least_confidence else word.unscored()
    return ScoredWord(speaker, judged, tokens, limits.different_above)


def is_flagged(word: Word) -> bool:
    return scored(word).margin > 0


def recording_of(sentences: Sequence[Sentence], change: Callable[[np.ndarray], np.ndarray] = np.asarray) -> Recording:
    audio = [sentence.samples() for sentence in sentences]
    samples = change(np.concatenate(audio)).astype(np.float32)
    return Recording(sentences, samples, np.cumsum([0, *map(len, audio)]) / RATE, new_encoder())


def learners(every: int = 1) -> Row:
    """Each held-out speaker's 20 sentences are one recording. A wrong word that is not judged counts as missed."""
    words, placed, marks, totals = [], [], [], corpus.raters_totals(DATA)
    for speaker, sentences in list(corpus.by_speaker(corpus.rated_learners(DATA, held_out=True)).items())[::every]:
        recording = recording_of(sentences)
        own = recording.scored()
        found = [np.searchsorted(recording.edges, (one.word.start + one.word.end) / 2) - 1 for one in own]
        placed.append([one.word.said and at == one.word.sentence for one, at in zip(own, found, strict=True)])
        if mark := overall(pooling.reading_of(own).tokens):
            marks.append((mark.value, totals[speaker]))
        words += own
    wrong, passed = list(filter(is_wrong, words)), list(filter(is_passed, words))
    return {
        "speakers": len(placed),
        "words in their sentence": share(np.concatenate(placed)),
        "for the worst speaker": share(min(placed, key=lambda own: float(np.mean(own)))),
        "wrong words": len(wrong),
        "wrong words flagged": flagged_share(wrong),
        "passed words": len(passed),
        "passed words flagged": flagged_share(passed),
        "passed words flagged, for the worst": worst_speaker(passed),
        "r of the mark": f"{pooling.correlation(marks):.3f}",
    }


def native_row(name: str, words: Sequence[ScoredWord]) -> Row:
    unclear = shipped_calibration().audio.unclear_above
    said = [word for word in words if word.word.said]
    habits = [bool(pooling.named_habits(own, shipped_pooling())) for own in pooling.readings_of(words)]
    return {
        "natives": name,
        "words": len(words),
        "flagged": flagged_share(words),
        "for the worst reader": worst_speaker(words),
        "unclear": share([not np.isfinite(word.margin) or unclear - word.limit < word.margin <= 0 for word in said]),
        "missing": share([not word.word.said for word in words]),
        "readings with a habit": f"{sum(habits)} of {len(habits)}",
    }


def native_accents(every: int = 1) -> Row:
    text = parse(corpus.ACCENTS_TEXT)
    readers = corpus.native_accents(DATA)[::every]
    return native_row("native-accents", [word for reader in readers for word in recording_of([reader]).scored(text)])


def other_natives(sentences: int = 60) -> Iterator[Row]:
    """The held-out American's sentences are joined in sixes, and damaged in simulated ways."""
    clips = corpus.ultrasound_natives(DATA)
    yield native_row("sentences, spoken", [word for clip in clips for word in recording_of([clip]).scored()])
    americans, rng = corpus.by_speaker(corpus.american_natives(DATA)), np.random.default_rng(0)
    talk = np.concatenate([sentence.samples() for sentence in americans["slt"][-8:]])
    damage: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "as recorded": np.asarray,
        "through a noise gate": lambda samples: augment.through_a_gate(samples, 10),
        "with a second voice at -15 dB": lambda samples: augment.with_second_voice(samples, talk, 15),
        "at 8 kHz": lambda samples: resample_poly(resample_poly(samples, 1, 2), 2, 1),
        "with a fan at -15 dB": lambda samples: augment.with_fan(samples, 15, rng),
    }
    for name, change in damage.items():
        sixes = (recording_of(americans["bdl"][first : first + 6], change) for first in range(0, sentences, 6))
        yield native_row(f"bdl, {name}", [word for recording in sixes for word in recording.scored()])


def rhymes(every: int = 1) -> Iterator[Row]:
    """Each recording's last word as it is, and with another word of its set claimed."""
    right, claimed, rng = defaultdict(list), defaultdict(list), np.random.default_rng(0)
    for sentence, others in corpus.rhyming_words(DATA)[::every]:
        recording = recording_of([sentence])
        other = [*recording.text[:-1], Word(str(rng.choice(others)))]
        for talker in ("all", sentence.speaker):
            right[talker].append(recording.scored()[-1])
            claimed[talker].append(recording.scored(other)[-1])
    for talker, own in right.items():
        yield {
            "rhyming-words": talker,
            "words": len(own),
            "claimed words flagged": flagged_share(claimed[talker]),
            "right words flagged": flagged_share(own),
        }


def katakana(name: str) -> Row:
    """The passage by Open JTalk's voice, which training has met, though not this text. A sound counts as flagged if the
    flag is for itself, or for + if it is for the vowel that was added."""
    from tongue.training.speech.japanese import katakana_reading

    text = parse(WOLF)
    words = recording_of([katakana_reading([word.text for word in text], *KATAKANA_READINGS[name])]).scored(text)
    flags = defaultdict(list)
    for word in words:
        tokens = pooling.reading_of([word]).tokens
        flagged = {token.sound for token in tokens if token.margin > 0}
        for symbol in {token.meant for token in word.tokens if token.wrong == 1 or token.meant in ("M", "N", "K", "P")}:
            flags[symbol].append(bool(flagged & _sounds_of(symbol)))
    found = share([word.word.said for word in words])
    return {"katakana (simulated)": name, "words found": found, **{own: share(flags[own]) for own in KATAKANA_SOUNDS}}


def _sounds_of(symbol: str) -> set[str]:
    return {ipa(symbol), f"-{ipa(symbol)}"}
