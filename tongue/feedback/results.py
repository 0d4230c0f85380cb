"""What a comparison gives: codes and numbers. `tongue.feedback.wording` puts them into English."""

from dataclasses import dataclass
from typing import Any, Literal

from tongue.articulation.results import Contrast, Departure, Unseen
from tongue.core.notes import Note
from tongue.core.signals import LEFT_OUT, Phone, PhoneEvidence, Word
from tongue.feedback import wording
from tongue.feedback.calibration import Calibration
from tongue.feedback.cues import cue_for
from tongue.feedback.tokens import arpabet, diagnosis_json
from tongue.speech.phones import sound_of
from tongue.trajectories.results import Curves, Method, Peak

Verdict = Literal["ok", "different", "unclear", "missing"]
Reason = Literal["not_heard", "no_word_times", "weakly_aligned", "borderline", "no_evidence"] | Unseen
Basis = Literal["heard", "seen", "both"]

VERSION = 3
"""Raise this whenever the same recordings would give another result."""


@dataclass(frozen=True)
class PhoneJudgement:
    phone: Phone
    """As it was meant, with the audio's evidence."""
    verdict: Verdict
    score: float | None = None
    """The probability that the phone was wrong."""
    instead: str | None = None
    """For a phone that differs: the symbol of what was said instead, or `LEFT_OUT`."""
    added: str | None = None
    """For a phone that differs: the symbol of a vowel that was added after it."""
    tongue: PhoneEvidence | None = None

    @property
    def sound(self) -> str:
        return sound_of(self.phone)

    @property
    def flagged(self) -> bool:
        return self.verdict == "different"


@dataclass(frozen=True)
class Advice:
    """Where a word that differs went wrong."""

    word: str
    sound: str
    """Of the phone that was most wrong; empty if the word has no phones."""
    letters: str
    time: float
    """The moment at which it shows best."""
    instead: str | None = None
    added: str | None = None
    departure: Departure | None = None
    """None if the tongue was not seen."""
    seen: bool = True
    """Whether the tongue alone showed the error."""

    @property
    def ipa(self) -> str:
        return self.sound.removeprefix("-")

    @property
    def part(self) -> str:
        return self.departure.part if self.departure else ""

    @property
    def direction(self) -> str:
        return self.departure.direction if self.departure else ""

    @property
    def sentence(self) -> str:
        """The cue, and the measured correction if that agrees with it."""
        cue = cue_for(self.sound, self.instead, self.added, seen=self.seen)
        subject = f"The “{self.letters}” in “{self.word}”" if self.letters else f"“{self.word}”"
        return f"{subject}: {cue.text} {cue.measured(self.departure)}".strip()


@dataclass(frozen=True)
class Judgement:
    word: Word
    verdict: Verdict
    score: float | None = None
    """The probability that the word was wrong, whatever the stream."""
    reason: Reason | None = None
    """Why it is unclear or missing."""
    basis: Basis | None = None
    """The evidence that the verdict rests on."""
    native_duration: float | None = None
    phones: tuple[PhoneJudgement, ...] = ()
    advice: Advice | None = None
    distance: float | None = None
    """The word's mean distance from the references under the stream, over the median word's."""


@dataclass(frozen=True, eq=False)
class Comparison:
    method: Method
    curves: Curves
    """With no moments if the learner is audio alone."""
    peaks: tuple[Peak, ...]
    words: tuple[Judgement, ...]
    remarks: tuple[Note, ...]
    approximate: bool
    """Whether the word times were carried over from a reference."""
    version: int = VERSION
    calibration: Calibration | None = None
    offset: float | None = 0.0
    """The learner's `Reading.offset`."""
    contrasts: tuple[Contrast, ...] = ()
    models: tuple[str, ...] = ()
    """The names of the built-in models that the curves are against, if there were no native recordings."""

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.remarks))

    @property
    def flagged(self) -> list[Judgement]:
        """The words that differ, the most different first."""
        return sorted((j for j in self.words if j.verdict == "different"), key=lambda j: -(j.score or 0))

    def to_json(self) -> dict[str, Any]:
        return {
            "words": [_word_json(index, judgement) for index, judgement in enumerate(self.words)],
            **diagnosis_json(self.words, self.calibration),
            "peaks": [self._peak_json(peak) for peak in self.peaks],
            "offset": self.offset,
            "features": self.method.features,
            "stream": self.method.stream,
            "version": self.version,
            "approximate_times": self.approximate,
            "notes": list(self.notes),
        }

    def _peak_json(self, peak: Peak) -> dict[str, Any]:
        return {
            "time": peak.time,
            "frame": peak.frame,
            "value": peak.value,
            "word": None if peak.word is None else self.words[peak.word].word.text,
            "index": peak.word,
            "beyond_natives": peak.beyond_natives,
            "references": [match and {"time": match[0], "frame": match[1]} for match in peak.matches],
        }


def _word_json(index: int, judgement: Judgement) -> dict[str, Any]:
    word, advice = judgement.word, judgement.advice
    return {
        "index": index,
        "word": word.text,
        **_span(word),
        "score": judgement.score,
        "verdict": judgement.verdict,
        "distance": judgement.distance,
        "basis": judgement.basis,
        "reason": wording.reason(judgement.reason),
        "native_duration": judgement.native_duration,
        "sounds": [_phone_json(phone) for phone in judgement.phones],
        "advice": advice and {key: getattr(advice, key) for key in ("ipa", "letters", "part", "direction", "sentence")},
    }


def _phone_json(judged: PhoneJudgement) -> dict[str, Any]:
    return {
        "phone": arpabet(judged.phone.symbol),
        **_span(judged.phone),
        "score": judged.score,
        "verdict": judged.verdict,
        "heard": None if judged.instead == LEFT_OUT else arpabet(judged.instead),
        "left_out": judged.instead == LEFT_OUT,
        "added": arpabet(judged.added),
    }


def _span(said: Word | Phone) -> dict[str, float | None]:
    if said.end <= said.start:
        return {"start": None, "end": None}
    return {"start": round(said.start, 4), "end": round(said.end, 4)}
