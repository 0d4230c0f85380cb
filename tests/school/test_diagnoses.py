"""Cards, progress, the class's list and its grades, from verdicts that are planted in simulated lessons."""

import csv
import io
import itertools
import math
from dataclasses import replace
from datetime import date

import pytest

from tests import made
from tests.planting import plant
from tongue.feedback.diagnosis import ADDED, Token
from tongue.io.roster import Person
from tongue.io.tables import as_csv
from tongue.school.grades import grade_table
from tongue.school.lessons import current_lesson, keep_lesson
from tongue.school.people import move_recording
from tongue.store import decisions, media
from tongue.store.attempts import Try, add_try
from tongue.store.diagnoses import class_diagnoses, habits, lesson_diagnoses
from tongue.store.recordings import recording
from tongue.store.speakers import add_speaker, speakers
from tongue.store.tally import ReviewedWord
from tongue.ui.home.teaching import class_report, shared_habits, teaching_list
from tongue.ui.review.overview import Overview
from tongue.ui.student.focus import foci
from tongue.ui.student.progress import History
from tongue.ui.student.then_and_now import paired_sayings

TEXT = "red rain rock rice road room very run thick think thin thumb"
_seeds = itertools.count(60)


@pytest.fixture
def planted(store, tmp_path):
    def add(sounds, name="Aiko", day=4, text=TEXT, released=True, **more):
        path = made.contour_file(tmp_path / f"{(seed := next(_seeds))}.csv", seed, text=text)
        stored = made.stored(store, path, name, recorded_on=date(2027, 1, day), **more)
        plant(store, stored.id, sounds)
        decisions.release(store, stored.id, released)
        return current_lesson(store, stored)

    return add


def habits_of(store, lesson):
    return habits(lesson_diagnoses(store, current_lesson(store, lesson.learner)))


def test_a_confirmed_added_vowel_does_not_accuse_its_consonant():
    found = {"k": [Token("k", "book", -6), Token(ADDED, "book", 3, "UW")]}

    def margins(suspected, decision, tokens):
        word = ReviewedWord("different", ("k",), suspected, (), {"k": decision})
        return [token.margin for token in word.decided_tokens(tokens, "book")["k"]]

    assert margins(("k",), "confirmed", found) == [-6, math.inf]
    assert margins(("k",), "dismissed", found) == [-math.inf] * 2
    assert margins((), "confirmed", {"k": [Token("k", "book", -6), Token(ADDED, "book", -3)]}) == [math.inf, -3]
    assert margins((), "confirmed", {}) == [math.inf]


def test_one_flag_is_no_card_and_dismissing_a_habit_removes_its_card(store, planted):
    lesson = planted({"r", "v"})
    assert [focus.sound for focus in foci(store, lesson)] == ["r"]
    [shown] = [sound for sound in Overview(store, lesson).sounds if sound["sound"] == "r"]
    assert shown["finding"] == foci(store, lesson)[0].cue.heard == "It sounded like a quick tap of the tongue."
    decisions.decide(store, lesson, lesson.instances("r", "different"), "dismissed", "r")
    assert foci(store, current_lesson(store, lesson.learner)) == []


def test_only_the_students_own_released_lessons_are_pooled(store, planted):
    earlier, latest = planted({"r"}), planted({"r"}, day=11, text="see red go")
    assert habits_of(store, latest) == []
    decisions.set_pooled(store, latest.learner.id, [earlier.learner.id])
    assert habits_of(store, latest) == habits(class_diagnoses(store)[latest.learner.id]) == ["r"]
    decisions.release(store, earlier.learner.id, False)
    assert habits_of(store, latest) == habits(class_diagnoses(store)[latest.learner.id]) == []
    move_recording(store, earlier.learner.id, add_speaker(store, Person("Botan")))
    current_lesson(store, earlier.learner)
    decisions.release(store, earlier.learner.id)
    assert habits_of(store, latest) == []


def test_progress_says_better_worse_or_nothing_and_sets_the_same_word_beside_itself(store, planted):
    then, now = planted({"r"}), planted({"θ"}, day=11)
    planted({"r"}, day=18, released=False)
    history = History(store, then.learner.speaker.id)
    assert [history.progress(sound).change for sound in ("r", "θ", "v")] == ["better", "worse", "unknown"]
    assert history.foremost == ["θ", "r"]
    earlier, later = paired_sayings(then, now, "r")
    assert (earlier.position, earlier.flagged, later.flagged) == (later.position, True, False)


def test_lessons_that_were_judged_in_different_ways_are_not_compared(store, planted):
    then, _now = planted({"r"}), planted((), day=11)
    seen = tuple(replace(word, basis="seen") for word in then.comparison.words)
    for changes in ({"words": seen}, {"version": 1}):
        keep_lesson(store, replace(then, id=None, comparison=replace(then.comparison, **changes)))
        assert History(store, then.learner.speaker.id).progress("r") is None


def test_the_class_is_told_what_to_teach_and_whom_without_opening_media(store, planted, monkeypatch):
    for name, sounds in {"Aiko": {"r", "θ"}, made.AWKWARD: {"r"}, "Chie": {"v"}}.items():
        planted(sounds, name)
    monkeypatch.setattr(media, "load", None)
    students = [(recording(store, number), own) for number, own in class_diagnoses(store).items()]
    found = {one.sound: {stored.speaker.name for stored, _ in one.students} for one in shared_habits(students)}
    assert list(found.items()) == [("r", {"Aiko", made.AWKWARD}), ("θ", {"Aiko"})]
    for html in (teaching_list(students), class_report(made.AWKWARD, students, {})):
        assert ("2 of 3" in html, "<img" in html) == (True, False)
    assert teaching_list(students * 100).count("<a ") == 300
    assert " and 188 more" in class_report("2B", students * 100, {})


def test_grades_come_from_released_lessons_alone(store, planted):
    aiko = Person("Aiko", student_id="007", email="aiko@example.org")
    first, _second = planted({"r"}, person=aiko), planted((), day=11)
    planted({"r", "θ"}, day=18, released=False)
    planted({"r"}, made.AWKWARD, released=False)
    decisions.set_targets(store, first.learner.id, ["r"])
    for verdict in ("ok", "different"):
        add_try(store, first.learner.speaker.id, "r", Try(first.words[0], 0, verdict, None, None, None, b"", 1.0))
    table = as_csv(grade_table(store, list(speakers(store).values())))
    other, row = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert (row["ID number"], row["Email address"], row["Lesson date"]) == ("007", aiko.email, "2027-01-11")
    assert 0 <= float(row["Mark low"]) <= float(row["Mark"]) <= float(row["Mark high"]) <= 100
    assert (row["Target 1"], row["Target 1 change"]) == ("/r/", "better")
    assert int(row["Target 1 before"]) < 50 < int(row["Target 1 after"])
    assert (row["Practice tries"], row["Good tries"], row["Practice days"]) == ("2", "1", "1")
    assert (other["Name"], other["Mark"], other["Practice tries"]) == (f"'{made.AWKWARD}", "", "0")
