"""A result's codes as English sentences, for the command line, Python and the teacher's pages."""

from tongue.core.signals import LEFT_OUT
from tongue.speech.phones import ipa, sound_name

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
_MOVES = {
    "raise": "raise the {} of your tongue",
    "lower": "lower the {} of your tongue",
    "back": "pull the {} of your tongue back, towards your throat",
    "forward": "bring the {} of your tongue forward, away from your throat",
}


def reason(code: str | None) -> str:
    return _REASONS[code] if code else ""


def advice(word: str, letters: str, instead: str | None, added: str | None, part: str, direction: str) -> str:
    """What was said, if that is known; else what to move."""
    subject = f"the “{letters}” in “{word}”" if letters else f"a sound in “{word}”"
    if instead == LEFT_OUT:
        return f"You left out {subject}."
    if instead:
        return f"You made {subject} like {sound_name(ipa(instead))}."
    if added:
        return f"You added a vowel after {subject}."
    where = f"For {subject}" if letters else f"In “{word}”"
    if part:
        return f"{where}, {_MOVES[direction].format(part)}."
    return f"{where}, listen to the native speaker, and copy them."
