"""Who is who in a folder or a zip. Nothing here is analysed, so the recordings are short sound files."""

import os
import shutil
import zipfile
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from tests import made
from tests.io.test_roster import zipped
from tongue.core.errors import BadFile
from tongue.core.options import NO_TEXT, Options
from tongue.core.signals import Word
from tongue.io.audio import wav_bytes
from tongue.io.roster import Person
from tongue.io.textgrid import write_words
from tongue.school import jobs
from tongue.school.importing import wording
from tongue.school.importing.entries import Surveyor
from tongue.school.importing.owners import owners_of
from tongue.school.importing.plan import job_for, make_plan
from tongue.school.importing.rows import Correction
from tongue.store.speakers import Speaker, speakers

SAVED = date(2026, 10, 5)
FIVE = "Red roses grow here. Blue boats sail by. Three thin cats sleep. Larry likes long lakes. Very few birds sing."
ASKS = "?"


def fill(folder, files):
    """`files` has a length in seconds for a recording, or else the file's text."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            path.write_bytes(wav_bytes(0.3 * np.sin(np.arange(content * 8000.0)), 8000))
        os.utime(path, (datetime(2026, 10, 5, 9).timestamp(),) * 2)
    return folder


@pytest.fixture
def survey(tmp_path):
    def look(files, as_zip=None, name="class"):
        folder = fill(tmp_path / "files" / name, files if isinstance(files, dict) else dict.fromkeys(files, 1))
        path = tmp_path / as_zip if as_zip else folder
        if as_zip:
            shutil.make_archive(str(path.with_suffix("")), "zip", folder)
        return Surveyor(tmp_path).survey(path)

    return look


def who(plan):
    """For each usable file: the speaker, with * for a native; or ASKS."""
    rows = [row for row in plan.rows if row.use]
    return [ASKS if row.questions else row.speaker + ("*" if row.person.role == "native" else "") for row in rows]


def stored(name, role):
    return Speaker(1, name, "S001", role, "", False, None, None)


def test_the_manuals_class_folder(survey):
    files = dict.fromkeys(["Natives/Sam/wolf.wav", "Aiko/2027-01-11.wav", "Aiko/2026-11-02/a.wav", "Botan.wav"], 1)
    files |= {"s07/x.wav": 1, "Aiko/.DS_Store": "x", "Class.CSV": "name,folder,group\nChiyo,S07,a\nSam,,\nDaiki,,b\n"}
    job = job_for(make_plan(survey(files)), "")
    assert {(a.person, a.recorded_on) for a in job.additions} == {
        (Person("Sam", "native"), SAVED),
        (Person("Aiko"), date(2027, 1, 11)),
        (Person("Aiko"), date(2026, 11, 2)),
        (Person("Botan"), SAVED),
        (Person("Chiyo", cohort="a"), SAVED),
    }
    assert (job.people, job.left_out) == ([Person("Daiki", cohort="b")], [])


@pytest.mark.parametrize(
    ("names", "as_zip", "expected"),
    [
        ("natives/A/words natives/B/words", "x.zip", "A* B*"),
        ("natives/A natives/B", "x.zip", "A* B*"),
        ("A/words B/words", "natives.zip", "A* B*"),
        ("A/words B/words", "class_and_natives.zip", "? ?"),
        ("A/words natives/B/words", "class_and_natives.zip", "A B*"),
        ("American_natives/A non-natives/B", None, "A* B"),
        ("C/lesson1 C/lesson2", "x.zip", "C C"),
        ("lesson1 lesson2", "Aiko.zip", "Aiko Aiko"),
        ("Aiko", "Aiko.zip", "Aiko"),
        ("3B/Aiko/x 3B/Botan/x", "x.zip", "Aiko Botan"),
        ("3B/Aiko 3B/Botan", "x.zip", "? ?"),
        ("Aiko Botan", "3B.zip", "? ?"),
        ("class/Aiko class/Botan", "x.zip", "Aiko Botan"),
        ("Learner/2027-01-11", None, "Learner"),
        ("learners/2027-01-11", None, "?"),
        ("lesson1 lesson2", None, "? ?"),
        ("week1/Aiko/x Botan/week2/x", None, "Botan Aiko"),
        ("Monday/Aiko/x", None, "?"),
        ("Aiko_2027-01-11 Botan_take2", None, "Aiko Botan"),
        ("2021004 S01 S02 Student1 Student2", None, "2021004 S01 S02 Student1 Student2"),
        ("Aiko_1 Aiko_2", None, "? ?"),
        ("native1 Nativeson", None, "? Nativeson"),
    ],
)
def test_names_tell_the_speaker_and_role_or_else_it_asks(survey, names, as_zip, expected):
    plan = make_plan(survey([f"{name}.wav" for name in names.split()], as_zip))
    assert who(plan) == expected.split()
    assert {row.recorded_on for row in plan.rows} <= {SAVED, date(2027, 1, 11)}
    assert len(job_for(plan, "").left_out) == expected.count(ASKS)


def test_a_folder_names_its_speaker_only_if_nothing_in_it_does(survey):
    assert who(make_plan(survey(["lesson1.wav", "lesson2.wav"], name="Aiko"))) == ["Aiko", "Aiko"]
    assert who(make_plan(survey(["Botan.wav", "lesson1.wav"], name="2B"))) == ["Botan", ASKS]


def test_a_stored_speaker_settles_a_doubt_and_never_takes_anothers_file(survey):
    store = [stored("Aiko", "learner"), stored("lesson1", "learner")]
    assert who(make_plan(survey(["2B/aiko.wav"], "x.zip"), store)) == ["Aiko"]
    found = survey(["Botan/lesson1.wav", "Chiyo/Aiko.wav", "Monday/Aiko/x.wav"], name="other")
    assert who(make_plan(found, store)) == ["Botan", ASKS, "Aiko"]


def test_two_lists_that_disagree_are_named(survey):
    found = survey({"a.csv": "name,role\nSam,native\n", "b.csv": "name,role\nSam,learner\n"})
    assert [one.problem for one in make_plan(found).lists] == ["", "b.csv and a.csv disagree about Sam."]


def test_too_many_files_are_refused_before_any_is_opened(survey, monkeypatch):
    monkeypatch.setattr("tongue.school.importing.entries.MAX_ENTRIES", 2)
    with pytest.raises(BadFile, match="more than the limit of 2 recordings"):
        survey(["a.wav", "b.wav", "c.wav"])


def test_one_answer_gives_each_file_its_own_value(survey):
    found = survey(["3B/Aiko.wav", "3B/Botan.wav"], "x.zip")
    rows = make_plan(found).rows
    assert rows[0].questions[0].sentence == rows[1].questions[0].sentence
    said = {row.entry.name: Correction(speaker=row.questions[0].answers["A folder of speakers"]) for row in rows}
    assert who(make_plan(found, corrections=said)) == ["Aiko", "Botan"]


def test_a_role_comes_from_folder_list_or_store_and_a_conflict_is_asked_about(survey):
    files = dict.fromkeys(["Kim.wav", "Lee.wav", "natives/Aiko.wav", "natives/Botan.wav", "natives/Sam.wav"], 1)
    found = survey(files | {"class.csv": "name,role\nSam,\nKim,\nBotan,learner\n"})
    store = [stored("kim", "native"), stored("Aiko", "learner")]
    assert who(make_plan(found, store)) == ["Kim*", "Lee", ASKS, ASKS, "Sam*"]
    said = {"natives/Aiko.wav": Correction(speaker="Aiko Smith"), "natives/Botan.wav": Correction(role="learner")}
    assert who(make_plan(found, store, corrections=said)) == ["Kim*", "Lee", "Aiko Smith*", "Botan", "Sam*"]


def test_a_list_with_no_roles_does_not_make_an_english_speaker_a_learner(survey):
    files = {"Aiko.wav": 1, "Sam.wav": 1, "2B.csv": "name,first language\nAiko,Japanese\nSam,English\n"}
    assert who(make_plan(survey(files))) == ["Aiko", ASKS]


def test_every_entry_is_used_or_named(survey, tmp_path):
    (tmp_path / "files" / "class" / "Empty").mkdir(parents=True)
    files = {"A/x.wav": 1, "B/x.mp4.part": "x", "C/xUS.txt": "x", "C/x.txt": "x", "C/x.wav": 1, "D.zip": "x"}
    plan = make_plan(survey(files | {"E/x.mp4": "x", "notes.docx": "x", "read me.txt": "x"}))
    assert {row.entry.name for row in plan.rows} == {*files, "E/x.mp4", "notes.docx", "read me.txt", "Empty"}
    assert len(wording.as_lines(plan)) == len(plan.rows)
    job = job_for(plan, "")
    assert [a.person.name for a in job.additions] == ["A"]
    assert sorted(failure.speaker for failure in job.left_out) == ["B", "C", "C", "C", "D", "E"]


@pytest.mark.parametrize("member", ["Botan/b.wav", "Botan/b.TextGrid"])
def test_a_damaged_member_of_a_zip_spoils_only_its_own_recording(tmp_path, member):
    folder = fill(tmp_path / "class", {"Aiko/a.wav": 1, "Botan/b.wav": 2, "Chiyo/c.wav": 3})
    write_words(folder / "Botan" / "b.TextGrid", [Word("see", 0.1, 0.5)], 2)
    archive = Path(shutil.make_archive(str(folder), "zip", folder))
    content, info = bytearray(archive.read_bytes()), zipfile.ZipFile(archive).getinfo(member)
    content[info.header_offset + info.compress_size] ^= 0xFF
    archive.write_bytes(content)
    job = job_for(make_plan(Surveyor(tmp_path).survey(archive)), "")
    assert [addition.person.name for addition in job.additions] == ["Aiko", "Chiyo"]
    assert list(map(str, job.left_out)) == [f"Botan: {Path(member).name} is damaged in the zip, so zip it again."]


def test_a_folder_that_is_imported_again_keeps_the_names_that_were_corrected(store, tmp_path):
    def imported(corrections=None):
        found = Surveyor(tmp_path).survey(tmp_path / "class")
        plan = make_plan(found, list(speakers(store).values()), Options(), corrections, owners_of(store, found.entries))
        return jobs.run(store, job_for(plan, "")).summary()

    made.contour_file(tmp_path / "class" / "aiko_t" / "2027-01-04.csv", 1)
    made.contour_file(tmp_path / "class" / "Sam" / "2027-01-04.csv", 2)
    imported(
        {"aiko_t/2027-01-04.csv": Correction(speaker="Aiko Tanaka"), "Sam/2027-01-04.csv": Correction(role="native")}
    )
    made.contour_file(tmp_path / "class" / "aiko_t" / "2027-01-11.csv", 3)
    assert imported() == "1 analysed, 2 already stored, 0 failed."
    assert [speaker.name for speaker in speakers(store).values()] == ["Aiko Tanaka", "Sam"]


def test_a_zip_in_a_class_folder_is_a_speakers_folder(survey, tmp_path):
    inner = fill(tmp_path / "inner", {"a.wav": 60, "b.wav": 60})
    shutil.make_archive(str(tmp_path / "files" / "class" / "Aiko"), "zip", inner)
    assert who(make_plan(survey(["Botan.wav"]))) == ["Botan", "Aiko", "Aiko"]


def test_a_name_that_may_be_garbled_is_asked_about(tmp_path):
    audio = (fill(tmp_path, {"a.wav": 1}) / "a.wav").read_bytes()
    plan = make_plan(Surveyor(tmp_path).survey(zipped(tmp_path / "a.zip", ["森/a.wav", "Ann/a.wav"], "cp932", audio)))
    assert who(plan) == ["Ann", ASKS]
    assert "UTF-8" in plan.rows[1].questions[0].sentence


def test_contours_with_no_times_wait_for_a_rate(survey):
    found = survey({"Aiko.con": "1 2 1 2\n3 4 3 4\n5 6 5 6\n"})
    assert who(make_plan(found)) == [ASKS]
    assert job_for(make_plan(found, options=Options(rate=25)), "").additions[0].options.rate == 25


@pytest.mark.parametrize(
    ("seconds", "text", "expected"),
    [
        ({"s1": 9, "s2": 9, "s10": 9, "s3": 9, "s4": 9}, None, ["s1 s2 s3 s4 s10"]),
        ({"a": 4, "b": 5, "c": 4, "d": 9, "e": 5}, FIVE, ["a b c d e"]),
        ({"a": 9, "b": 8, "c": 9, "d": 9, "e": 9}, FIVE, ["a", "b", "c", "d", "e"]),
        ({"a": 9, "b": 12}, FIVE, ["a", "b"]),
        ({"a": 60, "b": 90}, None, ["a", "b"]),
        ({"wolf": 90, "retake": 60}, None, ["wolf retake"]),
        ({"a": 90, "b": 9, "c": 90}, None, ["a b", "c"]),
        ({"part 1": 60, "part 2": 60}, None, ["part 1 part 2"]),
        ({"a": 9, "b": 9}, NO_TEXT, ["a", "b"]),
        ({"2027-01-11": 9, "2027-01-12": 9}, None, ["2027-01-11", "2027-01-12"]),
    ],
)
def test_parts_make_one_lesson_and_whole_readings_stay_apart(survey, seconds, text, expected):
    plan = make_plan(survey({f"Aiko/{name}.wav": length for name, length in seconds.items()}), options=Options(text))
    assert [" ".join(row.entry.path.stem for row in lesson) for lesson in plan.lessons()] == expected


def test_textgrids_join_files_until_one_repeats_and_the_teacher_has_the_last_word(survey, tmp_path):
    (folder := tmp_path / "files" / "class" / "Aiko").mkdir(parents=True)
    for name, text in {"a": "red roses grow", "b": "blue boats sail", "c": "red roses grow"}.items():
        write_words(folder / f"{name}.TextGrid", [Word(w, i, i + 1) for i, w in enumerate(text.split())], 3)
    found = survey({f"Aiko/{name}.wav": 3 for name in "abc"})
    assert [row.lesson for row in make_plan(found).rows] == [1, 1, 2]
    job = job_for(make_plan(found, corrections={"Aiko/c.wav": Correction(lesson=1)}), "")
    assert [len(addition.more_paths) for addition in job.additions] == [2]
