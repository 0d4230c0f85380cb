"""What a lesson is called."""

import re

from tongue.core.reading import Reading
from tongue.speech import passage
from tongue.store import preferences
from tongue.store.database import Store

_NO_WORDS = "no words"
_PART = re.compile(r", sentence \d+$")
_MOSTLY = 0.8


def title_of(store: Store, reading: Reading, text: str | None, chosen: str = "") -> str:
    """The title that the teacher chose, or else the text's; with the sentence, if only one was read."""
    name = chosen or _name(store, reading, exactly=text is not None)
    sentences = {word.sentence for word in reading.words if word.said}
    if len(sentences) == 1 and reading.words[-1].sentence:
        return f"{name}, sentence {min(sentences) + 1}"
    return name


def chosen_in(title: str) -> str:
    """The part of a lesson's title that stays for as long as its text does."""
    return "" if title == _NO_WORDS or title.endswith("…") else _PART.sub("", title)


def _name(store: Store, reading: Reading, *, exactly: bool) -> str:
    """A text that was given is that text, however like another it is. A TextGrid may have a few words more or less."""
    if reading.assumed_text or not reading.words:
        return _NO_WORDS
    shares = {}
    for title, text in preferences.texts(store).items():
        words = passage.parse(text)
        shares[title] = len(passage.pair(reading.words, words)) / max(len(words), len(reading.words))
    nearest = max(shares, key=shares.__getitem__)
    if shares[nearest] >= (1 if exactly else _MOSTLY):
        return nearest
    opening = " ".join(word.text for word in reading.words[:4])[:60]
    return f"{opening}…" if len(reading.words) > 4 else opening
