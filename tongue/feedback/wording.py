"""Verdicts in English, for the command line, Python and the teacher's pages."""

from collections import Counter
from collections.abc import Sequence

_REASONS = {
    "not_heard": "This word was not heard.",
    "no_word_times": "There are no word times.",
    "weakly_aligned": "The word could not be found in the sound with certainty.",
    "borderline": "This word is between right and wrong: the evidence is too weak to say.",
    "no_evidence": "Neither the audio nor the picture could be judged here.",
    "no_reference": "No reference has this word.",
    "faint": "The tongue, or the natives' word, could not be followed well enough here.",
    "frozen": "The picture is frozen here.",
    "natives_differ": "The native speakers differ from each other on this word.",
    "cut_off": "The recording starts or ends in this word.",
    "out_of_step": "The tongue does not move in step with the words.",
    "not_visible": "The picture cannot show how this word's sounds are made.",
}


def reason(code: str | None) -> str:
    return _REASONS[code] if code else ""


def counts(verdicts: Sequence[str]) -> str:
    count = Counter(verdicts)
    return (
        f"{count['different']} of {len(verdicts)} words differ; {count['ok']} fine, "
        f"{count['unclear']} could not be judged and {count['missing']} not heard."
    )
