"""Texts as lists of words, and which words of two lists are the same ones."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from tongue.core.errors import TongueError
from tongue.core.paths import SHIPPED
from tongue.core.signals import Word
from tongue.speech.dictionary import listed
from tongue.speech.readings import ABBREVIATIONS

WOLF_TITLE = "The Boy Who Cried Wolf"
WOLF = (SHIPPED / "data" / "passages" / f"{WOLF_TITLE}.txt").read_text(encoding="utf-8").strip()
MAX_WORDS = 1000
MAX_LETTERS = 12 * MAX_WORDS

_LETTERS = r"[^\W_]+[\u0300-\u036f]*"
_JOINER = r"['’‘ʼ´`\-]|(?<=\d)[.,:](?=\d)|(?<=\b[A-Za-z])\.(?=[A-Za-z]\b)|(?<=[\u0300-\u036f])"
_WORD = re.compile(rf"(?:[$£€¥](?=\d))?{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*(?:%|°[CF]?)?|[%&+=@]")
_ABBREVIATED = "".join(rf"(?<!\b{re.escape(short)})" for short in ABBREVIATIONS)
_STOP = re.compile(rf"{_ABBREVIATED}[.!?]+[\"”’')]*\s+|\n\s*\n", re.IGNORECASE)
_INVISIBLE = re.compile(r"\u00ad\s*\n\s*|[\u00ad\u200b-\u200d\u2060\ufeff]")
_BROKEN_WORD = re.compile(r"([A-Za-z]+)-[ \t\r]*\n\s*([a-z]+)")
_CHANGE_OF_SCRIPT = re.compile(r"(?<=[A-Za-z])(?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff])(?=[A-Za-z])")
_ITEM_NUMBER = re.compile(r"^\s*(?:0\d{1,3}[.)]?[ \t]+|\d{1,4}\t\s*)(?=[^\W\d])", re.MULTILINE)
_NUMBERING = re.compile(r"^\s*\d{1,3}[.)]\s+(?=\S)", re.MULTILINE)


def parse(text: str) -> tuple[Word, ...]:
    """The words of a passage or a word list. In a text with no full stops, each line counts as a sentence."""
    too_long = TongueError(f"The text is longer than the limit of {MAX_WORDS:,} words or {MAX_LETTERS:,} characters.")
    if len(text) > MAX_LETTERS:
        raise too_long
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\u2010", "-").strip()
    text = _ITEM_NUMBER.sub("", _CHANGE_OF_SCRIPT.sub(" ", _BROKEN_WORD.sub(_mended, text)))
    if len(_NUMBERING.findall(text)) > 1:
        text = _NUMBERING.sub("", text)
    pieces = _STOP.split(text) if re.search(r"[.!?]", text) else text.splitlines()
    sentences = [found for piece in pieces if (found := _WORD.findall(piece))]
    words = tuple(Word(word, sentence=i) for i, sentence in enumerate(sentences) for word in sentence)
    if not words:
        raise TongueError("The text has no words.")
    if len(words) > MAX_WORDS:
        raise too_long
    return words


def _mended(broken: re.Match[str]) -> str:
    """A word that a line's end has divided keeps its hyphen only if it is no word without it."""
    whole = broken[1] + broken[2]
    return whole if listed(whole) else f"{broken[1]}-{broken[2]}"


def unjudged(words: Sequence[Word]) -> list[str]:
    """The different tokens whose pronunciation is unknown, so that the audio will not judge them."""
    return list(dict.fromkeys(word.text for word in words if not listed(word.text)))


def other_printing(words: Sequence[Word]) -> list[str]:
    """For each word, what other printings of the built-in passage have in its place; mostly nothing."""
    keys = [key(word.text) for word in words]
    pairs = zip(keys, [*keys[1:], ""], strict=True)
    return [{("field", "next"): "fields", ("fields", "next"): "field"}.get(pair, "") for pair in pairs]


def key(text: str) -> str:
    """A word with its case and punctuation set aside."""
    return re.sub(r"[\W_ʼ]", "", unicodedata.normalize("NFKC", text).casefold()) or text


def pair(words: Sequence[Word], others: Sequence[Word]) -> dict[int, int]:
    """The index in `others` of each of `words` that is there. Lists in different orders pair up by label.

    Two texts that share only a few small words have no pairs.
    """
    one, other = [key(word.text) for word in words], [key(word.text) for word in others]
    if one == other:
        return {i: i for i in range(len(one))}
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    pairs = {i + k: j + k for i, j, size in blocks for k in range(size)}
    spare = defaultdict(list)
    for j in sorted(set(range(len(other))) - set(pairs.values())):
        spare[other[j]].append(j)
    for i, label in enumerate(one):
        if i not in pairs and spare[label] and one.count(label) == other.count(label):
            pairs[i] = spare[label].pop(0)
    return dict(sorted(pairs.items())) if len(pairs) >= 0.5 * min(len(one), len(other)) else {}


def timed_from(words: Sequence[Word], timed: Sequence[Word]) -> tuple[Word, ...]:
    """`words` at the times that a TextGrid gives them. Of a word said twice running, the last attempt counts."""
    pairs = pair(words, timed)
    taken = set(pairs.values())
    for i, j in pairs.items():
        while j + 1 < len(timed) and j + 1 not in taken and key(timed[j + 1].text) == key(timed[j].text):
            pairs[i] = j = j + 1
    return tuple(
        replace(timed[pairs[i]], text=word.text, sentence=word.sentence) if i in pairs else word
        for i, word in enumerate(words)
    )


def with_sentences(timed: Sequence[Word]) -> tuple[Word, ...]:
    """A TextGrid's words, numbered by sentence if they are the built-in passage's."""
    wolf = parse(WOLF)
    pairs = pair(timed, wolf) if len(timed) > 8 else {}
    sentence, numbered = 0, []
    for i, word in enumerate(timed):
        sentence = wolf[pairs[i]].sentence if i in pairs else sentence
        numbered.append(replace(word, sentence=sentence))
    return tuple(numbered)


def said_by_both(words: Sequence[Word], others: Sequence[Word]) -> list[tuple[int, int]]:
    """The index in each list of every word that both readings said, in the order of `words`."""
    return [(i, j) for i, j in pair(words, others).items() if words[i].said and others[j].said]
