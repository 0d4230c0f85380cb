"""What was found in a lesson, in plain words for the teacher."""

from tongue.core.signals import LEFT_OUT
from tongue.explanation.contrast import State
from tongue.feedback.cues import topic_name
from tongue.feedback.results import Basis, Judgement, PhoneJudgement, Verdict
from tongue.feedback.wording import reason
from tongue.speech.phones import ipa
from tongue.store.lesson import Lesson

VERDICTS: dict[Verdict, str] = {"ok": "fine", "different": "flagged", "unclear": "unclear", "missing": "not said"}

_BASES: dict[Basis, str] = {"heard": "heard", "seen": "seen", "both": "heard and seen"}
_FINE: dict[Basis | None, str] = {
    "heard": "Sounds right",
    "seen": "The tongue looks right",
    "both": "Sounds and looks right",
    None: "No difference found",
}
_CERTAINTIES = ((0.9, "Very likely wrong"), (0.5, "Probably wrong"))
"""By the least probability."""

CONTRASTS: dict[State, str] = {
    "merged": "The tongue makes these alike",
    "unclear": "Too close to call",
    "apart": "The tongue keeps these apart",
}


def headline(lesson: Lesson) -> str:
    counts, total = lesson.counts, len(lesson.words)
    if not total:
        return "This recording has no words"
    if not counts["different"] + counts["ok"]:
        return "No word could be judged"
    others = [
        f"{counts[key]} {name}" for key, name in VERDICTS.items() if counts[key] and key in ("unclear", "missing")
    ]
    return ", ".join([f"{counts['different']} of {total} words flagged", *others])


def standing(lesson: Lesson, position: int) -> str:
    """A word's verdict, and what it rests on."""
    judgement, decision = lesson.comparison.words[position], lesson.decision(position)
    if judgement.verdict != "different":
        plain = {"ok": _FINE[judgement.basis], "unclear": "Unclear", "missing": "Not said"}[judgement.verdict]
        return {"confirmed": "Flagged by you", "dismissed": "Passed by you", None: plain}[decision]
    label = {"confirmed": "Confirmed", "dismissed": "Dismissed", None: _certainty(lesson, judgement)}[decision]
    return f"{label}: {_BASES[judgement.basis or 'seen']}"


def _certainty(lesson: Lesson, judgement: Judgement) -> str:
    if (
        lesson.comparison.calibration is None or judgement.score is None
    ):  # an older method's scores are not probabilities
        return "Different"
    return next((label for least, label in _CERTAINTIES if judgement.score >= least), "Possibly wrong")


def of_word(lesson: Lesson, position: int) -> str:
    judgement = lesson.comparison.words[position]
    wrong = [f"{phone.sound} {_mistake(phone, judgement.basis)}" for phone in judgement.phones if phone.flagged]
    if wrong:
        return "The " + ", and the ".join(dict.fromkeys(wrong)) + "."
    if judgement.verdict == "ok" and judgement.basis == "seen":
        return "The picture shows neither lips nor voice."
    return reason(judgement.reason)


def is_doubtful(lesson: Lesson, position: int) -> bool:
    """Whether the word may lie somewhere else than where it was found."""
    word, calibration = lesson.words[position], lesson.comparison.calibration
    return word.said and calibration is not None and word.confidence < calibration.audio.least_confidence


def durations(judgement: Judgement) -> str:
    natives = f"; natives take {judgement.native_duration:.2f} s" if judgement.native_duration else ""
    return f"It lasts {judgement.word.duration:.2f} s{natives}." if judgement.word.said else ""


def _mistake(phone: PhoneJudgement, basis: Basis | None) -> str:
    verb = "sounded" if basis in ("heard", "both") else "looked"
    if phone.instead == LEFT_OUT:
        return "was left out"
    if phone.instead:
        return f"{verb} like {topic_name(ipa(phone.instead))}"
    return "had a vowel added after it" if phone.added else f"{verb} wrong"
