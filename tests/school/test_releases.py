"""What a student sees changes only when a teacher releases it."""

import pytest

from tests import made
from tests.planting import plant
from tests.school.test_lessons import lesson_of, of
from tongue.io.roster import Person
from tongue.live.drills import sounds_to_practise
from tongue.school import people, reanalysis
from tongue.school.lessons import catch_up
from tongue.store import decisions, removal, reports, takes
from tongue.store.backup import back_up, restore
from tongue.store.comparisons import released_lesson
from tongue.store.opening import open_store
from tongue.store.speakers import add_speaker
from tongue.ui.student.report import lesson_report


@pytest.fixture
def aiko(drill):
    """A released lesson, with every r flagged and one of them dismissed."""
    lesson = plant(drill, of(drill, "Aiko").id, {"r"})
    decisions.decide(drill, lesson, [2], "dismissed")
    decisions.release(drill, lesson.learner.id)
    return of(drill, "Aiko")


def seen(store):
    """The report, with its pictures; the progress; and what may be practised."""
    stored = of(store, "Aiko")
    practised = sounds_to_practise(store, stored.speaker.id, released_only=True)
    report = lesson_report(store, released_lesson(store, stored))
    return report, reports.student_tallies(store, stored.speaker.id), list(practised)


def retake(store, stored, folder, seed=9):
    made.stored(store, made.contour_file(folder / f"{seed}.csv", seed, text="three red"), "Aiko", lesson=stored.id)
    catch_up(store)
    plant(store, stored.id, {"θ", "d"})


def only_media_in_use(store):
    return store.media_in_use() == {folder.name for folder in store.media.iterdir()}


def test_retakes_and_a_new_analysis_reach_the_student_only_when_released_again(drill, aiko, tmp_path):
    given = seen(drill)
    for seed in (9, 10):
        retake(drill, aiko, tmp_path, seed)
        assert seen(drill) == given
    assert [stored.id for stored in reports.awaiting_review(drill)] == [aiko.id]
    decisions.release(drill, aiko.id)
    given = seen(drill)
    assert (given[1], set(given[2])) == ({aiko.id: lesson_of(drill, "Aiko").tally}, {"θ", "d"})
    assert (reports.awaiting_review(drill), only_media_in_use(drill)) == ([], True)
    reanalysis.set_text(drill, aiko.id, "see three red")
    catch_up(drill)
    assert seen(drill) == given


def test_what_was_released_is_backed_up_and_goes_with_whatever_is_deleted(drill, aiko, tmp_path):
    retake(drill, aiko, tmp_path)
    back_up(drill, tmp_path / "b.zip")
    restore(elsewhere := open_store(tmp_path / "elsewhere"), tmp_path / "b.zip")
    assert seen(elsewhere) == seen(drill)
    removal.delete_speakers(drill, [of(drill, "Native 1").speaker.id])
    assert released_lesson(drill, of(drill, "Aiko")).references[0] is None
    reanalysis.remove_take(elsewhere, aiko.id, takes.takes(elsewhere, aiko.id)[0].id)
    assert not of(elsewhere, "Aiko").released
    assert not (elsewhere.media / aiko.media).exists()
    removal.delete_speakers(drill, [aiko.speaker.id])
    assert not drill.rows("FROM comparison_references")
    assert drill.media_in_use() == {of(drill, "Native 2").media}


@pytest.mark.parametrize("ending", ["taken back", "moved", "taken back, then damaged"])
def test_a_restore_does_not_release_again_what_was_taken_back_or_moved(drill, aiko, tmp_path, ending):
    retake(drill, aiko, tmp_path)
    back_up(drill, tmp_path / "b.zip")
    if ending == "moved":
        people.move_recording(drill, aiko.id, add_speaker(drill, Person("Botan")))
    else:
        decisions.release(drill, aiko.id, False)
    if "damaged" in ending:
        with drill.locked():
            drill.path.write_bytes(b"damaged" * 2000)
    restore(drill, tmp_path / "b.zip")
    assert (of(drill, "Aiko").released, of(drill, "Aiko").changed_since_release) == (False, False)
    assert only_media_in_use(drill)
    decisions.release(drill, aiko.id)
    restore(drill, restore(drill, tmp_path / "b.zip"))  # and undoing a restore takes nothing back
    assert of(drill, "Aiko").released
