"""Why a word has no verdict, in English, for the command line, Python and the teacher's pages."""

_REASONS = {
    "not_heard": "This word was not heard.",
    "no_word_times": "There are no word times.",
    "weakly_aligned": "The word could not be found in the sound with certainty.",
    "borderline": "This word is at the edge of how much native speakers vary.",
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
