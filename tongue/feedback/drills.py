"""The built-in texts: the passage, and minimal pairs and short sentences for each contrast that learners confuse."""

from functools import cache

from tongue.core.paths import SHIPPED
from tongue.feedback.cues import ADDED
from tongue.speech.passage import WOLF, WOLF_TITLE

CONTRASTS = {
    "Right or light": ("r", "l", "-r", "-l"),
    "Think or sink": ("θ", "s"),
    "Breathe or breeze": ("ð", "z"),
    "Vest or best": ("v", "b"),
    "Fat or hat": ("f", "h"),
    "See or she": ("s", "ʃ"),
    "Sit or seat": ("ɪ", "i"),
    "Cat or cut": ("æ", "ʌ"),
    "Firm or farm": ("ɝ", "ɑ"),
    "Sport or support": (ADDED,),
}
"""The cue topics that each trains, its main one first. Each has two files in data/passages/."""


@cache
def built_in_texts() -> dict[str, str]:
    """By title, the passage first."""
    folder = SHIPPED / "data" / "passages"
    titles = [title for contrast in CONTRASTS for title in _titles(contrast)]
    return {WOLF_TITLE: WOLF} | {title: (folder / f"{title}.txt").read_text("utf-8").strip() for title in titles}


def drills_for(topic: str) -> list[str]:
    """The titles of the minimal pairs and of the sentences that train a sound; none if it has no drill."""
    having = [contrast for contrast, topics in CONTRASTS.items() if topic in topics]
    return _titles(min(having, key=lambda contrast: CONTRASTS[contrast].index(topic))) if having else []


def _titles(contrast: str) -> list[str]:
    return [f"{contrast} (pairs)", f"{contrast} (sentences)"]
