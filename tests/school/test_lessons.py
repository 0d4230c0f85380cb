import shutil
import time
from dataclasses import replace
from datetime import date

import pytest

from tests import made
from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options, Setup
from tongue.feedback.results import VERSION
from tongue.io.roster import Person
from tongue.school import jobs, people, reanalysis
from tongue.school.intake import Addition
from tongue.school.lessons import catch_up, compare_stored, current_lesson, tracings_of
from tongue.store import boundaries, corrections, decisions, removal, reports, sets
from tongue.store.comparisons import load_lesson, outdated
from tongue.store.exchange import export_set, import_set
from tongue.store.opening import open_store
from tongue.store.recordings import load_reading, recordings, update
from tongue.store.speakers import find_speaker
from tongue.trajectories.results import Method


def of(store, name):
    return next(r for r in recordings(store).values() if r.speaker.name == name)


def lesson_of(store, name):
    return current_lesson(store, of(store, name))


def test_each_result_is_stored_once_with_what_made_it(school):
    aiko = of(school, "Aiko")
    natives = sets.usual_references(school, aiko)
    assert (lesson_of(school, "Aiko").to_practise, lesson_of(school, "Botan").to_practise) == ([made.RAIN], [])
    first = compare_stored(school, aiko, natives, Method("mutis", "NM-KL"))
    assert (
        compare_stored(school, aiko, natives[::-1], Method("mutis", "NM-KL"))
        == first
        == of(school, "Aiko").comparison_id
    )
    [row] = school.rows("FROM comparisons WHERE id = ?", first)
    assert (row.features, row.stream, row.version, row.tracker.split()[0]) == ("mutis", "NM-KL", VERSION, "keypoints")
    assert len(school.rows("FROM peaks WHERE comparison_id = ?", first)) == len(
        load_lesson(school, first).comparison.peaks
    )


def test_the_same_file_is_stored_once_and_a_bad_one_not_at_all(school, videos, tmp_path):
    before = made.everything(school)
    shutil.copy(videos["learner"], tmp_path / "renamed.mp4")
    assert made.stored(school, tmp_path / "renamed.mp4", " aiko ").id == of(school, "Aiko").id
    with pytest.raises(BadFile, match="already stored, as a recording of Aiko"):
        made.stored(school, videos["learner"], "Botan")
    (tmp_path / "cut.mp4").write_bytes(videos["learner"].read_bytes()[:50_000])
    with pytest.raises(BadFile):
        made.stored(school, tmp_path / "cut.mp4", "Chiyo")
    assert made.everything(school) == before
    assert not list(school.incoming.iterdir())


def test_a_silent_learner_takes_the_natives_words_until_a_textgrid_comes(school, tmp_path):
    path = made.video(tmp_path / "silent.mp4", 6, made.TAP, sound=False)
    path.with_suffix(".TextGrid").rename(tmp_path / "later")
    made.stored(school, path, "Chiyo")
    lesson = lesson_of(school, "Chiyo")
    assert lesson.comparison.approximate
    words = lesson.words
    boundaries.move_word(school, lesson, 1, words[1].start + 0.05, words[1].end)
    assert lesson_of(school, "Chiyo").comparison.words[1].word.start == pytest.approx(words[1].start + 0.05)
    (tmp_path / "later").rename(path.with_suffix(".TextGrid"))
    assert made.stored(school, path, "Chiyo").id == lesson.learner.id
    assert not lesson_of(school, "Chiyo").comparison.approximate


def test_results_follow_corrections_and_corrections_outlast_a_new_analysis(school):
    lesson = lesson_of(school, "Aiko")
    number, words = lesson.learner.id, lesson.words
    decisions.decide(school, lesson, [0], "confirmed")
    decisions.annotate(school, lesson, 0, "Smile more")
    decisions.decide(school, lesson, [made.RAIN], "dismissed")
    boundaries.move_word(school, lesson, made.RAIN, words[made.RAIN].phones[1].start + 0.03, words[4].start + 0.04)
    corrections.move_point(school, number, load_reading(school, lesson.learner).contours, 10, 5, (200, 100))
    assert outdated(school)
    catch_up(school)
    moved = load_lesson(school, lesson.id)
    assert not moved.outdated
    assert moved.comparison.words[made.RAIN].score != lesson.comparison.words[made.RAIN].score
    assert moved.comparison.words[4].word.start == pytest.approx(words[4].start + 0.04)

    reanalysis.reanalyse(school, number, Options(f"now {made.TEXT}", setup=Setup(tip="right")))
    after = lesson_of(school, "Aiko")
    assert (after.to_practise, after.review(1).comment) == ([1], "Smile more")
    assert after.comparison.words[made.RAIN + 1].word.start == moved.comparison.words[made.RAIN].word.start
    assert load_reading(school, after.learner).contours.points[10, 5].tolist() == [200, 100]
    assert set(tracings_of(school, after.learner)) == {"keypoints", "corrected"}
    assert reports.word_counts(school, [lesson_of(school, "Aiko").learner])[number]["different"] == 1
    assert school.media_in_use() == {folder.name for folder in school.media.iterdir()}


def test_a_later_native_joins_the_lessons_that_were_neither_released_nor_narrowed(school, tmp_path):
    chiyo = made.stored(school, made.contour_file(tmp_path / "chiyo.csv", 6), "Chiyo")
    compare_stored(school, chiyo, sets.usual_references(school, chiyo)[:1])
    update(school, of(school, "Botan").id, released=True)
    third = Addition(str(made.contour_file(tmp_path / "third.csv", 3)), Person("Nat Three", "native"), date.today())
    jobs.run(school, jobs.Job("third", [third]))
    assert [len(lesson_of(school, name).references) for name in ("Aiko", "Botan", "Chiyo")] == [3, 2, 1]


def test_deleting_a_student_leaves_no_trace_and_no_one_else_changes(store, videos, tmp_path):
    for name in ("native one", "native two"):
        made.stored(store, videos[name], name, "native")
    catch_up(store)
    before = made.everything(store)
    job = jobs.Job("Zxqvkw", [Addition(str(videos["learner"]), Person("Zxqvkw"), date.today())])
    jobs.queue(store).submit(job)
    with pytest.raises(TongueError, match="still being added"):
        people.delete_speakers(store, [replace(find_speaker(store, "native one"), id=0, name="Zxqvkw")])
    while not jobs.statuses(store)[0].outcome:
        time.sleep(0.05)
    lesson = lesson_of(store, "Zxqvkw")
    decisions.annotate(store, lesson, 0, "Zxqvkw!")
    assert made.files_holding(store.folder, "Zxqvkw")
    people.delete_speakers(store, [lesson.learner.speaker])
    assert made.everything(store) == before
    assert not made.files_holding(store.folder, "Zxqvkw")
    assert made.stored(store, videos["other"], "Next").speaker.code != lesson.learner.speaker.code


def test_deleting_a_reference_leaves_past_results_readable(school):
    before = lesson_of(school, "Aiko")
    removal.delete_speakers(school, [find_speaker(school, "Nat One").id])
    catch_up(school)
    after = lesson_of(school, "Aiko")
    assert [r and r.speaker.name for r in after.references] == [None, "Nat Two"]
    assert after.comparison.words == before.comparison.words


def test_a_reference_set_travels_without_names_and_gives_the_same_scores(school, videos, tmp_path):
    [chosen] = sets.reference_sets(school)
    sets.edit_set(school, chosen, "Our natives", "Scottish", chosen.members)
    export_set(school, sets.reference_sets(school)[0], path := tmp_path / "ours.tongueset")
    assert b"Nat One" not in path.read_bytes()
    other = open_store(tmp_path / "other school")
    assert import_set(other, path) == import_set(other, path) == "Our natives"
    assert [(s.accent, len(s.members)) for s in sets.reference_sets(other)] == [("Scottish", 2)]
    made.stored(other, videos["learner"], "Aiko")
    assert lesson_of(other, "Aiko").comparison.words == lesson_of(school, "Aiko").comparison.words
    with pytest.raises(BadFile, match="is not a reference set"):
        import_set(other, type(path)(shutil.make_archive(str(tmp_path / "x"), "zip", videos["other"].parent)))


def test_the_class_sees_a_flag_that_the_student_does_not_yet(school):
    aiko = of(school, "Aiko")
    flagged = [(n, sound) for n, own in reports.class_tallies(school).items() for sound in own if own[sound].flagged]
    assert (flagged, reports.student_tallies(school, aiko.speaker.id)) == ([(aiko.id, "r")], {})
