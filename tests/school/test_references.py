"""What lessons are compared with, as natives and sets come and go."""

import shutil
from datetime import date

import numpy as np
import pytest

from tests import made
from tests.school.conftest import DRILL
from tests.school.test_lessons import lesson_of, of
from tongue.articulation import matching
from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT, Options
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.roster import Person
from tongue.school import lessons, reanalysis
from tongue.school.intake import Addition, add
from tongue.school.lessons import catch_up, compare_stored, references_of
from tongue.store import boundaries, corrections, decisions, removal, sets
from tongue.store.comparisons import load_lesson
from tongue.store.exchange import export_set, import_set
from tongue.store.opening import open_store
from tongue.store.preferences import add_text, texts
from tongue.store.recordings import load_reading, recordings
from tongue.store.speakers import speakers


def learner_in(store, folder, name="Aiko", seed=4, text=DRILL, **more):
    return made.stored(store, made.contour_file(folder / f"{name}.csv", seed, text=text), name, **more)


def exported(store, path):
    export_set(store, sets.reference_sets(store)[0], path)
    return path


def test_a_lesson_with_no_natives_is_against_the_models_and_can_be_reviewed_and_released(store, tmp_path):
    learner_in(store, tmp_path)
    catch_up(store)
    lesson = lesson_of(store, "Aiko")
    compared = references_of(store, lesson)
    assert (lesson.references, len(compared)) == ([], len(lesson.comparison.curves.distances))
    assert [(one.reading.is_model, one.stored) for one in compared] == [(True, None)] * len(lesson.comparison.models)
    assert compared
    decisions.decide(store, lesson, [2], "confirmed", "r")
    decisions.release(store, lesson.learner.id)
    assert load_lesson(store, lesson.id).flagged_sounds(2) == ("r",)


def test_audio_alone_and_a_recording_with_no_words_are_lessons_too(drill, tmp_path, speech_model):
    made.contour_file(tmp_path / "heard.csv", 5, text=DRILL).unlink()
    (tmp_path / "heard.wav").write_bytes(wav_bytes(0.3 * np.sin(np.arange(4 * AUDIO_RATE)), AUDIO_RATE))
    made.stored(drill, tmp_path / "heard.wav", "Botan")
    learner_in(drill, tmp_path, "Chiyo", 6, options=Options(NO_TEXT))
    heard, tracked = lesson_of(drill, "Botan"), lesson_of(drill, "Chiyo")
    assert (heard.learner.has_contours, len(heard.words), len(heard.references), heard.comparison.peaks) == (
        False,
        8,
        2,
        (),
    )
    assert (tracked.words, tracked.tally, tracked.references, tracked.learner.title) == ([], {}, [], "no words")
    reanalysis.set_text(drill, tracked.learner.id, DRILL)
    assert (len(lesson_of(drill, "Chiyo").words), len(lesson_of(drill, "Chiyo").references)) == (8, 2)


def test_a_recording_of_another_text_is_kept_until_the_right_one_is_given(drill, tmp_path):
    add_text(drill, "Like it", f"{DRILL} now")
    path = made.contour_file(tmp_path / "b.csv", 5, text=DRILL)
    added = add(drill, Addition(str(path), Person("Botan"), date.today(), Options("Quite other words")))
    assert [problem.split()[0] for problem in added.problems] == ["b.csv"]
    lesson = lesson_of(drill, "Botan")
    assert (lesson.learner.wrong_text, lesson.words, lesson.references) == (True, [], [])
    reanalysis.set_text(drill, added.id, DRILL)
    lesson = lesson_of(drill, "Botan")
    assert (lesson.learner.wrong_text, len(lesson.references), lesson.learner.title) == (
        False,
        2,
        "see three red road…",
    )
    before = made.everything(drill)
    with pytest.raises(TongueError, match="text"):
        reanalysis.set_text(drill, added.id, "Quite other words")
    assert made.everything(drill) == before


def test_the_teachers_choice_of_the_models_outlasts_a_correction_and_a_new_native(drill, tmp_path):
    compare_stored(drill, of(drill, "Aiko"), [])
    lesson = lesson_of(drill, "Aiko")
    boundaries.move_word(drill, lesson, 2, lesson.words[2].start + 0.02, lesson.words[2].end)
    learner_in(drill, tmp_path, "Native 3", 3, role="native")
    catch_up(drill)
    assert (lesson_of(drill, "Aiko").references, lesson_of(drill, "Aiko").outdated) == ([], False)


def test_a_rehearsal_stores_nothing_and_leaves_no_pair_to_match(drill, monkeypatch):
    lesson, before = lesson_of(drill, "Aiko"), made.everything(drill)
    lessons.rehearse(drill, lesson)
    assert made.everything(drill) == before
    monkeypatch.setattr(matching, "_same_moments", None)
    fewer = lessons.draft_lesson(drill, lesson.learner, lesson.references[:1])
    assert len(fewer.comparison.curves.distances) == 1


def test_verdicts_depend_on_no_other_recording_of_the_school_or_the_speaker(drill, tmp_path):
    learner = learner_in(drill, tmp_path, "Botan", 5, "red red")

    def scores():
        return [word.score for word in lessons._compare(drill, learner, [], lessons.Method()).words]

    before = scores()
    learner_in(drill, tmp_path, "Other", 11, "red keys " * 6, role="native")
    learner_in(drill, tmp_path, "Botan", 6, "two red keys " * 6)
    assert scores() == before != [None, None]


def test_a_released_lesson_changes_only_when_the_teacher_corrects_it(drill, tmp_path):
    aiko, native = of(drill, "Aiko"), of(drill, "Native 1")
    decisions.release(drill, aiko.id)

    def as_the_student_has_it():
        lesson = load_lesson(drill, of(drill, "Aiko").comparison_id)
        [row] = drill.rows("SELECT media FROM comparisons WHERE id = ?", lesson.id)
        return row.media, [load_reading(drill, reference).words for reference in lesson.references]

    given = as_the_student_has_it()
    corrections.move_point(drill, native.id, load_reading(drill, native).contours, 40, 5, (200, 100))
    made.stored(
        drill, made.contour_file(tmp_path / "retake.csv", 9, text="see three"), "Native 1", "native", lesson=native.id
    )
    learner_in(drill, tmp_path, "Native 3", 3, role="native")
    catch_up(drill)
    lesson = lesson_of(drill, "Aiko")
    compare_stored(drill, aiko, lesson.remaining_references, shown=False)  # as the research page does
    assert as_the_student_has_it() == given

    boundaries.move_word(drill, lesson, 2, lesson.words[2].start + 0.02, lesson.words[2].end)
    catch_up(drill)
    assert load_lesson(drill, of(drill, "Aiko").comparison_id).words[2].start == pytest.approx(
        lesson.words[2].start + 0.02
    )
    assert len(drill.rows("FROM comparisons WHERE recording_id = ?", aiko.id)) == 1


def test_a_set_brings_its_text_and_its_natives_join_the_unreleased_lessons(drill, tmp_path):
    other = open_store(tmp_path / "other school")
    for seed, name in enumerate(("Aiko", "Botan"), 4):
        learner_in(other, tmp_path, name, seed)
    catch_up(other)
    decisions.release(other, of(other, "Botan").id)
    import_set(other, exported(drill, tmp_path / "ours.tongueset"))
    catch_up(other)
    assert DRILL in texts(other).values()
    assert [len(lesson_of(other, name).references) for name in ("Aiko", "Botan")] == [2, 0]


def test_importing_a_set_again_makes_no_duplicate_even_if_it_was_renamed_or_has_grown(drill, tmp_path):
    other = open_store(tmp_path / "other school")
    import_set(other, path := exported(drill, tmp_path / "ours.tongueset"))
    [chosen] = sets.reference_sets(other)
    sets.edit_set(other, chosen, "Theirs", "Scottish", chosen.members)
    before = made.everything(other)
    assert (import_set(other, path), made.everything(other)) == ("Theirs", before)
    learner_in(drill, tmp_path, "Native 3", 3, role="native")
    import_set(other, exported(drill, path))
    assert [(one.name, len(one.members)) for one in sets.reference_sets(other)] == [("Theirs", 3)]
    assert len(texts(other)) == len(texts(drill)) + 1


def test_deleting_a_set_takes_what_came_in_its_file_and_leaves_the_schools_own(drill, tmp_path):
    other = open_store(tmp_path / "other school")
    import_set(other, exported(drill, tmp_path / "ours.tongueset"))
    for store, left in ((other, 0), (drill, 3)):
        [chosen] = sets.reference_sets(store)
        removal.delete_set(store, chosen.id)
        assert (sets.reference_sets(store), len(recordings(store)), len(speakers(store))) == ([], left, left)
        with pytest.raises(TongueError, match="has been deleted"):
            sets.edit_set(store, chosen, "Back", "", chosen.members)
    assert not list(other.media.iterdir())


def test_an_imported_recording_that_left_its_set_is_no_reference_and_goes_with_the_set(drill, tmp_path):
    other = open_store(tmp_path / "other school")
    import_set(other, exported(drill, tmp_path / "ours.tongueset"))
    aiko, [chosen] = learner_in(other, tmp_path), sets.reference_sets(other)
    sets.edit_set(other, chosen, chosen.name, "", chosen.members[:1])
    assert [native.id for native in sets.possible_references(other, aiko)] == chosen.members[:1]
    removal.delete_set(other, chosen.id)
    assert (list(recordings(other)), list(speakers(other))) == ([aiko.id], [aiko.speaker.id])


def test_stored_natives_make_a_new_set(store, tmp_path):
    one, other = (learner_in(store, tmp_path, f"Native {seed}", seed, role="native") for seed in (1, 2))

    def members():
        return {chosen.name: chosen.members for chosen in sets.reference_sets(store)}

    sets.new_set(store, "Glasgow", "Scottish", [other])
    assert members() == {"Natives": [one.id, other.id], "Glasgow": [other.id]}
    before = made.everything(store)
    for name, chosen in (("glasgow", [one]), ("", [other]), ("York", [])):
        with pytest.raises(TongueError, match="A reference set needs"):
            sets.new_set(store, name, "", chosen)
    assert made.everything(store) == before


def test_deleting_a_speaker_empties_every_table_and_folder_of_theirs(drill, tmp_path):
    before = made.everything(drill)
    botan = learner_in(drill, tmp_path, "Botan", 5)
    made.stored(drill, made.contour_file(tmp_path / "retake.csv", 5, text="red road"), "Botan", lesson=botan.id)
    lesson = lesson_of(drill, "Botan")
    decisions.annotate(drill, lesson, 2, "No tap")
    corrections.move_point(drill, botan.id, load_reading(drill, lesson.learner).contours, 4, 5, (200, 100))
    with drill.staging() as scratch, drill.transaction():
        shutil.copytree(drill.media / lesson.learner.media, scratch / "try")
        tried = {"id": 99, "made_at": "2027-01-04", "sound": "r", "word": "red", "verdict": "ok", "duration": 1}
        drill.insert("attempts", [tried | {"speaker_id": botan.speaker.id, "media": drill.keep(scratch / "try")}])
    (unstored := drill.unstored / str(botan.speaker.id) / "take").mkdir(parents=True)
    removal.delete_speakers(drill, [botan.speaker.id])
    assert (made.everything(drill), unstored.parent.exists()) == (before, False)


def test_a_native_who_was_stored_with_the_wrong_text_joins_once_it_is_put_right(drill, tmp_path):
    native = learner_in(drill, tmp_path, "Native 3", 3, role="native", options=Options("Quite other words"))
    catch_up(drill)
    assert len(lesson_of(drill, "Aiko").references) == 2
    reanalysis.set_text(drill, native.id, DRILL)
    catch_up(drill)
    assert len(lesson_of(drill, "Aiko").references) == 3


def test_a_native_who_is_brought_again_joins_the_named_set_or_the_usual_one(store, tmp_path):
    def sets_after_upload(**more):
        native = learner_in(store, tmp_path, "Native 1", 1, role="native", **more)
        assert all(chosen.members == [native.id] for chosen in sets.reference_sets(store))
        return [chosen.name for chosen in sets.reference_sets(store)]

    assert sets_after_upload(reference_set="York") == sets_after_upload() == ["York"]
    assert sets_after_upload(reference_set="Leeds") == ["York", "Leeds"]
    for chosen in sets.reference_sets(store):
        removal.delete_set(store, chosen.id)
    assert sets_after_upload() == ["Natives"]
