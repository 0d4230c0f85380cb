from dataclasses import replace

import pytest

import tongue
from benchmarks.simulated import reader
from tests import made
from tongue.articulation.model import can_say
from tongue.core.errors import TongueError
from tongue.core.options import Options
from tongue.core.signals import Phone, Word
from tongue.io.export import as_csv
from tongue.io.textgrid import write_words
from tongue.speech.language import in_language


@pytest.mark.parametrize(
    ("labels", "stated", "english", "notes"),
    [
        (made.TEXT, None, True, ["assumed_english"]),
        (made.TEXT, "other", False, []),
        ("a i si u e shi y o", None, False, ["assumed_other_language"]),
        ("zee tawk shoo rayn kawl thik tuu goh", "english", True, []),
    ],
)
def test_a_stated_language_is_used_and_an_assumed_one_is_noted(tmp_path, labels, stated, english, notes):
    spoken, path = reader(1, text=made.TEXT), tmp_path / "list.csv"
    path.write_text(as_csv(spoken.contours))
    words = [replace(word, text=label, phones=()) for word, label in zip(spoken.words, labels.split(), strict=True)]
    write_words(path.with_suffix(".TextGrid"), words, spoken.duration)
    reading = tongue.read(path, Options(language=stated))
    assert (can_say(reading), [note.code for note in reading.notes]) == (english, notes)


@pytest.mark.parametrize(
    ("text", "labels", "stated", "symbols"),
    [("she", "SH IY", "other", "/SH/ /IY/"), ("zhoog", "ʒ u ɡ", "english", "ZH UW G"), ("she", "SH IY", None, "SH IY")],
)
def test_a_phones_tier_follows_the_stated_language(text, labels, stated, symbols):
    phones = tuple(Phone(label, start, start + 1) for start, label in enumerate(labels.split()))
    [word] = in_language([Word(text, 0, len(phones), phones=phones)], stated)
    assert [phone.symbol for phone in word.phones] == symbols.split()


def test_an_unknown_language_is_refused():
    with pytest.raises(TongueError, match="english or other"):
        Options(language="Klingon")
