"""A comparison as rows of the tables `words`, `phones`, `tokens` and `peaks`."""

from tongue.feedback.results import Comparison, Judgement, PhoneJudgement
from tongue.feedback.tokens import word_tokens
from tongue.trajectories.results import Peak

Columns = dict[str, object]


def result_rows(result: Comparison) -> dict[str, list[Columns]]:
    """By table. The rows lack only their `comparison_id`."""
    return {
        "words": [{"position": position} | _word(judgement) for position, judgement in enumerate(result.words)],
        "phones": [
            {"position": position, "phone_index": index} | _phone(judged)
            for position, judgement in enumerate(result.words)
            for index, judged in enumerate(judgement.phones)
        ],
        "tokens": [
            {"position": position, "phone_sound": sound} | token._asdict()
            for position, judgement in enumerate(result.words)
            for sound, tokens in word_tokens(judgement, result.calibration).items()
            for token in tokens
        ],
        "peaks": [{"rank": rank} | _peak(peak) for rank, peak in enumerate(result.peaks, 1)],
    }


def _word(judgement: Judgement) -> Columns:
    word, advice, phones = judgement.word, judgement.advice, judgement.phones
    return {
        "sentence": word.sentence + 1,
        "word": word.text,
        "start_time": word.start if word.said else None,
        "end_time": word.end if word.said else None,
        "native_duration": judgement.native_duration,
        "score": judgement.score,
        "distance": judgement.distance,
        "verdict": judgement.verdict,
        "basis": judgement.basis,
        "sounds": [phone.sound for phone in phones if phone.verdict in ("ok", "different")],
        "unjudged_sounds": [phone.sound for phone in phones if phone.verdict not in ("ok", "different")],
        "flagged_sounds": [phone.sound for phone in phones if phone.flagged],
        "part": advice and (advice.part or None),
        "direction": advice and (advice.direction or None),
    }


def _phone(judged: PhoneJudgement) -> Columns:
    phone = judged.phone
    return {
        "phone": phone.symbol,
        "sound": judged.sound,
        "place": phone.place,
        "start_time": phone.start,
        "end_time": phone.end,
        "verdict": judged.verdict,
        "score": judged.score,
        "audio_score": phone.audio and phone.audio.log_odds,
        "tongue_score": judged.tongue and judged.tongue.log_odds,
        "instead": judged.instead,
        "added": judged.added,
    }


def _peak(peak: Peak) -> Columns:
    frames = [match and match[1] for match in peak.matches]
    return {
        "time": peak.time,
        "frame": peak.frame,
        "value": peak.value,
        "position": peak.word,
        "reference_frames": frames,
    }
