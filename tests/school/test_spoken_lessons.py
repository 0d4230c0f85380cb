"""Lessons of a real native speaker's audio, a file for each sentence."""

import csv
from datetime import date

import pytest

from benchmarks.data import DATA
from tests import made
from tests.school.test_lessons import lesson_of
from tongue.core.options import Options
from tongue.io.roster import Person
from tongue.school import reanalysis
from tongue.school.intake import Addition, add
from tongue.speech.passage import parse
from tongue.store import boundaries

pytestmark = [made.needs_data, pytest.mark.usefixtures("speech_model")]


def sentences(*numbers):
    with (DATA / "native-audio" / "prompts.csv").open(encoding="utf-8") as file:
        texts = {row["file"]: row["text"] for row in csv.DictReader(file)}
    names = [f"bdl/arctic_a{number:04}.ogg" for number in numbers]
    return [str(DATA / "native-audio" / name) for name in names], [texts[name] for name in names]


def test_five_sentences_in_any_order_are_one_lesson_even_if_the_text_was_wrong_at_first(store):
    (first, *more), _ = sentences(5, 3, 10, 8, 9)
    added = add(
        store,
        Addition(
            first,
            Person("Aiko"),
            date.today(),
            Options("Yellow submarines juggle pumpkins quietly."),
            more_paths=tuple(more),
        ),
    )
    assert (len(added.problems), lesson_of(store, "Aiko").words) == (5, [])
    reanalysis.set_text(store, added.id, text := " ".join(sentences(3, 5, 8, 9, 10)[1]))
    lesson = lesson_of(store, "Aiko")
    assert [word.text for word in lesson.words if word.said] == [word.text for word in parse(text)]
    assert [piece.take - added.id for piece in lesson.learner.pieces] == [1, 0, 3, 4, 2]
    assert (lesson.counts["different"], lesson.counts["ok"] > 0.8 * len(lesson.words)) == (0, True)


def test_a_moved_word_is_judged_again_by_the_audio_that_it_now_has(store):
    [path], [text] = sentences(3)
    add(store, Addition(path, Person("Aiko"), date.today(), Options(text)))
    found = lesson_of(store, "Aiko")
    shook = [word.text for word in found.words].index("shook")
    word = found.words[shook]
    boundaries.move_word(store, found, shook, word.start - 0.02, word.end + 0.02)
    nudged = lesson_of(store, "Aiko")
    assert [nudged.verdict(i) for i in (shook - 1, shook, shook + 1)] == ["ok"] * 3
    assert nudged.words[: shook - 1] == found.words[: shook - 1]
    boundaries.move_word(store, nudged, shook, word.end + 0.15, word.end + 0.4)
    assert lesson_of(store, "Aiko").verdict(shook) != "ok"
    boundaries.reset_word(store, found, shook)
    assert lesson_of(store, "Aiko").comparison.words == found.comparison.words
