"""The teacher's work is never lost, never lands on another word or person, and is counted alike everywhere."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from tests import made
from tests.school.conftest import DRILL
from tests.school.test_lessons import lesson_of, of
from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT
from tongue.feedback.results import PhoneJudgement
from tongue.io.roster import Person
from tongue.live.drills import sounds_to_practise
from tongue.school import reanalysis
from tongue.school.lessons import catch_up, keep_lesson
from tongue.store import boundaries, corrections, decisions, removal, reports
from tongue.store.comparisons import load_lesson
from tongue.store.recordings import load_reading
from tongue.store.tally import Tally

SEE, THREE, RED, ROAD, CALL, THICK, RAIN, GO = range(8)


def judged(store, verdicts):
    """Aiko's lesson with verdicts of the test's choosing: by position, a word's and those of some of its sounds."""
    lesson = lesson_of(store, "Aiko")
    words = []
    for position, judgement in enumerate(lesson.comparison.words):
        verdict, sounds = verdicts.get(position, ("ok", {}))
        phones = tuple(PhoneJudgement(p.phone, sounds.get(p.sound, "ok")) for p in judgement.phones)
        words.append(replace(judgement, verdict=verdict, phones=phones))
    keep_lesson(store, replace(lesson, id=None, comparison=replace(lesson.comparison, words=tuple(words))))
    return lesson_of(store, "Aiko")


WRONG = {
    THREE: ("different", {"θ": "different", "r": "different"}),
    RED: ("different", {"r": "different"}),
    ROAD: ("unclear", {"r": "unclear"}),
    CALL: ("ok", {"k": "unclear"}),
}


def agreed(store):
    """Aiko's lesson, once the queries over many lessons are seen to say the same of it."""
    lesson = lesson_of(store, "Aiko")
    assert reports.class_tallies(store)[lesson.learner.id] == lesson.tally
    queried = reports.evidence_of(store, [lesson.learner])[lesson.learner.id]
    assert (Counter(queried.tokens), queried.scale) == (Counter(lesson.evidence.tokens), lesson.evidence.scale)
    assert reports.word_counts(store, [lesson.learner])[lesson.learner.id] == lesson.counts
    rows = store.rows("FROM reviewed_words WHERE comparison_id = ? ORDER BY position", lesson.id)
    for row, word in zip(rows, lesson.reviewed, strict=True):
        assert (row.decision, set(row.wrong_sounds)) == (word.decision, set(word.flagged_sounds))
        decided = dict.fromkeys(row.confirmed_sounds, "confirmed") | dict.fromkeys(row.dismissed_sounds, "dismissed")
        assert list(map(decided.get, word.sounds)) == list(map(word.decision_on, word.sounds))
    return lesson


def test_unjudged_words_are_counted_apart(drill):
    judged(drill, WRONG)
    tally = agreed(drill).tally
    assert (tally["r"], tally["k"], tally["d"]) == (Tally(2, 1, 1, 2), Tally(0, 1, 1), Tally(0, 1, 1))


def test_dismissing_a_sound_leaves_the_words_other_flag(drill):
    lesson = judged(drill, WRONG)
    decisions.decide(drill, lesson, lesson.instances("r", "different"), "dismissed", "r")
    lesson = agreed(drill)
    assert (lesson.to_practise, lesson.flagged_sounds(THREE), lesson.tally["r"]) == ([THREE], ("θ",), Tally(0, 3, 1))
    decisions.decide(drill, lesson, [THREE], "confirmed", "θ")
    decisions.decide(drill, lesson, [THREE, RED], None, "r")
    tally = agreed(drill).tally
    assert (tally["r"], tally["θ"]) == (Tally(2, 1, 1, 2), Tally(1, 1, 0, 0))


def test_the_teachers_own_flag_names_its_sound_and_without_one_nothing_in_the_word_is_fine(drill):
    lesson = judged(drill, {})
    decisions.decide(drill, lesson, [THICK], "confirmed", "θ")
    decisions.decide(drill, lesson, [GO], "confirmed")
    lesson = agreed(drill)
    assert (lesson.tally["θ"], lesson.tally["ɡ"], lesson.counts["different"]) == (Tally(1, 1), Tally(0, 0, 1), 2)
    with pytest.raises(TongueError, match="“see” has no such sound"):
        decisions.decide(drill, lesson, [RED, SEE], "confirmed", "r")
    assert agreed(drill).verdict(RED) == "ok"


def test_every_count_agrees_after_any_decisions(drill):
    lesson, dice = judged(drill, WRONG), random.Random(0)
    for _ in range(20):
        position = dice.choice([THREE, THREE, RED, ROAD, CALL])
        sound, decision = dice.choice([None, *lesson.sounds(position)]), dice.choice(["confirmed", "dismissed", None])
        decisions.decide(drill, lesson, [position], decision, sound)
        now = agreed(drill)
        if decision and sound:
            assert now.sound_verdict(position, sound) == {"confirmed": "different", "dismissed": "ok"}[decision]
        elif decision:
            assert now.decision(position) == decision


def test_a_decision_on_one_sound_changes_no_other_and_an_unclear_word_can_be_passed(drill):
    lesson = judged(drill, WRONG)
    decisions.decide(drill, lesson, [THREE], "confirmed", "θ")
    decisions.decide(drill, lesson, [ROAD], "dismissed")
    decisions.decide(drill, lesson, [RAIN], "confirmed", "r")
    before = agreed(drill)
    assert (before.verdict(ROAD), before.tally["r"]) == ("ok", Tally(3, 1, 0, 2))
    for sound, positions in (("r", [THREE, RED]), ("", [THREE, RAIN])):
        for decision in ("dismissed", None):
            decisions.decide(drill, lesson, positions, decision, sound)
        assert agreed(drill).reviewed == before.reviewed


def test_the_next_lesson_to_review_is_of_the_same_class(drill, tmp_path):
    for seed, (name, cohort) in enumerate([("Botan", "2B"), ("Chiyo", "1A"), ("Daichi", "2B")], 5):
        path = made.contour_file(tmp_path / f"{seed}.csv", seed, text="see")
        made.stored(drill, path, name, person=Person(name, cohort=cohort))
    assert reports.next_to_review(drill, of(drill, "Botan")).speaker.name == "Daichi"
    assert reports.next_to_review(drill, of(drill, "Chiyo")) is None


def test_two_lessons_of_one_day_are_never_added_together(drill, tmp_path):
    first = judged(drill, WRONG)
    second = made.stored(drill, made.contour_file(tmp_path / "again.csv", 5, text=DRILL), "Aiko")
    catch_up(drill)
    for number in (first.learner.id, second.id):
        decisions.release(drill, number)
    tallies = reports.student_tallies(drill, second.speaker.id)
    assert (list(tallies), tallies[first.learner.id]) == ([first.learner.id, second.id], first.tally)
    assert reports.class_tallies(drill) == {second.id: tallies[second.id]}


def test_the_wrong_text_and_then_the_right_one_loses_nothing(drill):
    lesson = judged(drill, WRONG)
    number = lesson.learner.id
    decisions.decide(drill, lesson, [THICK], "confirmed", "θ")
    decisions.annotate(drill, lesson, RED, "No tap", cue="Like a growl")
    boundaries.move_word(drill, lesson, GO, lesson.words[GO].start + 0.02, lesson.words[GO].end)
    before = lesson_of(drill, "Aiko")
    for text in ("see three lead load", NO_TEXT, f"now {DRILL}"):
        reanalysis.set_text(drill, number, text)
        if text == "see three lead load":
            assert not agreed(drill).reviews
    assert agreed(drill).review(RED + 1) == before.review(RED)
    reanalysis.set_text(drill, number, DRILL)
    assert (agreed(drill).reviews, agreed(drill).words) == (before.reviews, before.words)


def test_a_comment_from_a_page_that_is_out_of_date_lands_on_its_own_word(drill):
    stale = lesson_of(drill, "Aiko")
    decisions.decide(drill, stale, [RED], "confirmed", "r")
    reanalysis.set_text(drill, stale.learner.id, f"now {DRILL}")
    catch_up(drill)
    decisions.annotate(drill, stale, RED, "No tap")
    lesson = agreed(drill)
    assert ([i for i, review in lesson.reviews.items() if review.comment], lesson.flagged_sounds(RED + 1)) == (
        [RED + 1],
        ("r",),
    )


@pytest.mark.parametrize("order", [(RED, ROAD), (ROAD, RED)])
def test_neighbouring_moves_outlast_a_comment_and_a_new_analysis_and_can_be_reset(drill, order):
    found = lesson_of(drill, "Aiko").words
    red, road = found[RED], found[ROAD]
    spans = {RED: (red.start, road.start + 0.08), ROAD: (road.start + 0.03, road.end)}
    for position in order:
        boundaries.move_word(drill, lesson_of(drill, "Aiko"), position, *spans[position])
    lesson = lesson_of(drill, "Aiko")
    last = lesson.words[order[1]]
    assert (last.start, last.end) == pytest.approx(spans[order[1]])
    assert lesson.words[RED].end == lesson.words[ROAD].start
    decisions.annotate(drill, lesson, order[0], "A comment")
    reanalysis.set_text(drill, lesson.learner.id, DRILL)
    assert lesson_of(drill, "Aiko").words == lesson.words
    for position in order:
        boundaries.reset_word(drill, lesson, position)
    after = lesson_of(drill, "Aiko")
    assert (after.words, after.review(order[0]).comment, after.review(RED).moved) == (found, "A comment", False)


def test_phone_boundaries_move_and_stretch_with_their_word(drill):
    lesson = lesson_of(drill, "Aiko")
    start, end = lesson.words[RED].start, lesson.words[RED].end
    boundaries.move_phones(drill, lesson, RED, [start, start + 0.02, start + 0.1, end])
    lesson = lesson_of(drill, "Aiko")
    assert [phone.end - start for phone in lesson.words[RED].phones[:2]] == pytest.approx([0.02, 0.1])
    boundaries.move_word(drill, lesson, RED, start, (start + end) / 2)
    assert [p.end - start for p in lesson_of(drill, "Aiko").words[RED].phones[:2]] == pytest.approx([0.01, 0.05])
    for edges in ([start, end], [start, start + 0.1, start + 0.05, end], [start, float("nan"), end - 0.01, end]):
        with pytest.raises(TongueError):
            boundaries.move_phones(drill, lesson, RED, edges)
    for span in ((start, lesson.words[ROAD].end), (start, start), (float("nan"), end)):
        with pytest.raises(TongueError, match="cannot cover the words beside it"):
            boundaries.move_word(drill, lesson, RED, *span)


@pytest.mark.parametrize("position", [SEE, GO])
def test_a_word_can_be_put_anywhere_and_what_it_covered_comes_back(drill, position):
    found = lesson_of(drill, "Aiko").words
    boundaries.move_word(drill, lesson_of(drill, "Aiko"), CALL, found[CALL].start + 0.02, found[CALL].end - 0.02)
    span = found[CALL].start - 0.01, found[CALL].end + 0.01
    boundaries.put_word(drill, lesson_of(drill, "Aiko"), position, *span)
    lesson = lesson_of(drill, "Aiko")
    assert (lesson.words[position].start, lesson.words[position].end) == pytest.approx(span)
    assert (lesson.verdict(CALL), lesson.words[RED], len(lesson.comparison.peaks) > 0) == ("missing", found[RED], True)
    assert "different" not in [lesson.verdict(i) for i in (THREE, RED, RAIN)]
    boundaries.reset_word(drill, lesson, position)
    assert lesson_of(drill, "Aiko").words == found


def test_with_its_natives_deleted_a_moved_word_is_still_compared_again(drill, tmp_path):
    silent = made.contour_file(tmp_path / "silent.csv", 6, text=DRILL)
    silent.with_suffix(".TextGrid").unlink()
    made.stored(drill, silent, "Botan")
    catch_up(drill)
    removal.delete_speakers(drill, [of(drill, f"Native {n}").speaker.id for n in (1, 2)])
    for name in ("Aiko", "Botan"):
        lesson = lesson_of(drill, name)
        assert lesson.references == [None, None]
        boundaries.move_word(drill, lesson, RED, lesson.words[RED].start + 0.03, lesson.words[RED].end)
        after = lesson_of(drill, name)
        assert after.words[RED].start == pytest.approx(lesson.words[RED].start + 0.03)
        assert (after.references, after.outdated, after.words[GO].said) == ([], False, True)


def test_an_action_on_a_deleted_lesson_says_so_and_changes_nothing(drill):
    lesson = lesson_of(drill, "Aiko")
    number, contours, word = lesson.learner.id, load_reading(drill, lesson.learner).contours, lesson.words[RED]
    removal.delete_recordings(drill, [number])
    before = made.everything(drill)
    for action in (
        lambda: decisions.release(drill, number),
        lambda: decisions.set_targets(drill, number, ["r"]),
        lambda: decisions.comment_on_lesson(drill, number, "Good"),
        lambda: decisions.decide(drill, lesson, [RED], "confirmed"),
        lambda: decisions.annotate(drill, lesson, RED, "Good"),
        lambda: boundaries.move_word(drill, lesson, RED, word.start, word.end),
        lambda: boundaries.reset_word(drill, lesson, RED),
        lambda: corrections.move_point(drill, number, contours, 3, 3, (1, 1)),
        lambda: corrections.undo_points(drill, number, [3]),
        lambda: reanalysis.set_text(drill, number, DRILL),
        lambda: keep_lesson(drill, replace(lesson, id=None)),
        lambda: load_lesson(drill, lesson.id),
    ):
        with pytest.raises(TongueError, match="deleted"):
            action()
    assert made.everything(drill) == before


def test_lessons_await_review_by_day_and_name_and_targets_come_first(drill, tmp_path):
    for seed, (name, day) in enumerate([("Chiyo", 4), ("botan", 4), ("Zen", 3)], 5):
        path = made.contour_file(tmp_path / f"{seed}.csv", seed, text="see")
        made.stored(drill, path, name, recorded_on=date(2027, 1, day))
    assert [r.speaker.name for r in reports.awaiting_review(drill)] == ["Zen", "Aiko", "botan", "Chiyo"]
    aiko = judged(drill, WRONG).learner
    decisions.set_targets(drill, aiko.id, ["l", "θ"])
    decisions.release(drill, aiko.id)
    assert [reports.next_to_review(drill, of(drill, n)).speaker.name for n in ("Aiko", "Chiyo")] == ["botan", "Zen"]
    assert list(sounds_to_practise(drill, aiko.speaker.id, released_only=True)) == ["l", "θ", "r"]
