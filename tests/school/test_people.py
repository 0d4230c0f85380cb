"""Putting right who is who."""

import pytest

from tongue.core.errors import TongueError
from tongue.io.roster import Person
from tongue.school.lessons import catch_up, current_lesson
from tongue.school.people import correct_role, move_recording
from tongue.store import credentials, decisions
from tongue.store.recordings import recordings
from tongue.store.sets import reference_sets
from tongue.store.speakers import add_speaker, edit_speaker, find_speaker, speakers


def of(store, name):
    return next(r for r in recordings(store).values() if r.speaker.name == name)


def references(store, name):
    return [r and r.speaker.name for r in current_lesson(store, of(store, name)).references]


def test_a_learner_who_is_a_native_joins_the_references_and_loses_their_code(school):
    botan = of(school, "Botan")
    credentials.issue_codes(school, [botan.speaker.id])
    decisions.release(school, botan.id)
    correct_role(school, botan.speaker, "native")
    catch_up(school)
    now = of(school, "Botan")
    assert (now.speaker.role, now.speaker.access_code, now.released, now.comparison_id) == ("native", None, False, None)
    assert sorted(references(school, "Aiko")) == ["Botan", "Nat One", "Nat Two"]


def test_a_native_who_is_a_learner_is_nobodys_reference_and_a_released_lesson_keeps_its_result(school):
    decisions.release(school, of(school, "Aiko").id)
    before = current_lesson(school, of(school, "Aiko"))
    correct_role(school, find_speaker(school, "Nat One"), "learner")
    catch_up(school)
    assert references(school, "Botan") == references(school, "Nat One") == ["Nat Two"]
    assert references(school, "Aiko") == [None, "Nat Two"]
    assert current_lesson(school, of(school, "Aiko")).comparison.words == before.comparison.words
    assert [len(one.members) for one in reference_sets(school)] == [1]


def test_a_moved_recording_keeps_the_teachers_work_and_is_not_released_to_its_new_owner(school):
    lesson = current_lesson(school, of(school, "Aiko"))
    decisions.annotate(school, lesson, 0, comment="Smile more")
    decisions.release(school, lesson.learner.id)
    move_recording(school, lesson.learner.id, add_speaker(school, Person("Chiyo")))
    moved = current_lesson(school, of(school, "Chiyo"))
    assert (moved.learner.released, moved.review(0).comment) == (False, "Smile more")

    move_recording(school, lesson.learner.id, find_speaker(school, "Nat One").id)
    assert lesson.learner.id in reference_sets(school)[0].members
    with pytest.raises(TongueError, match="Simulated and real"):
        move_recording(school, lesson.learner.id, add_speaker(school, Person("Demo"), simulated=True))


def test_a_first_language_or_a_group_has_one_spelling(store):
    add_speaker(store, Person("Aiko", first_language="japanese", cohort="Control", language="ja"))
    add_speaker(store, Person("Botan", first_language=" JAPANESE ", cohort="control"))
    add_speaker(store, Person("Chiyo"))
    edit_speaker(store, find_speaker(store, "Chiyo"), "Chiyo", "japanese", cohort="CONTROL")
    add_speaker(store, Person("aiko", first_language="Korean", language="en"))
    assert {(s.first_language, s.cohort) for s in speakers(store).values()} == {("Japanese", "Control")}
    assert find_speaker(store, "Aiko").language == "ja"
