"""Jobs: what they report, cancelling them, and the set-ups that they remember."""

import json
import time
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from tests import made
from tongue.core.options import Options, Setup
from tongue.io.files import open_recording
from tongue.io.roster import Person
from tongue.school import jobs, scanners
from tongue.school.intake import Addition
from tongue.school.outcomes import Failure, Outcome, decode_outcome, still_standing
from tongue.store.preferences import add_text
from tongue.store.recordings import recordings
from tongue.store.speakers import speakers
from tongue.tracking.scanners import signature

NO_TONGUE = Setup(box=(0, 0, 20, 20))


def adding(path, name, setup=Setup()):
    return Addition(str(path), Person(name), date(2027, 1, 4), Options(setup=setup))


def screen(path, change=np.asarray):
    return signature([change(picture) for picture in open_recording(path).pictures.glimpse()])


def finished(store):
    while not all(status.outcome for status in jobs.statuses(store)):
        time.sleep(0.05)
    return jobs.statuses(store)


def test_a_set_up_is_remembered_once_it_has_worked_and_for_that_scanner_alone(store, videos):
    outcome = jobs.run(store, jobs.Job("", [adding(videos["learner"], "Aiko", NO_TONGUE)]))
    assert "inside that crop" in str(outcome.failures[0])
    assert scanners.remembered(store, screen(videos["other"])) == Setup()

    setup = Setup(tip="right", depth_mm=90)
    jobs.run(store, jobs.Job("", [adding(videos["other"], "Botan"), adding(videos["learner"], "Aiko", setup)]))
    assert [stored.used_options().setup for stored in recordings(store).values()] == [setup, setup]
    assert scanners.remembered(store, screen(videos["other"], np.flipud)) == Setup()


def test_a_remembered_crop_that_does_not_fit_is_named_and_costs_no_recording(store, videos):
    scanners.remember(store, screen(videos["other"]), NO_TONGUE)
    outcome = jobs.run(store, jobs.Job("", [adding(videos["learner"], "Aiko")]))
    assert (len(outcome.done), outcome.failures) == (1, [])
    assert "remembered for the scanner does not fit learner.mp4" in outcome.remarks[0]


def test_a_job_that_is_cancelled_while_tracking_stores_nothing(store, videos):
    steps = []
    job = jobs.Job("", [adding(videos["learner"], "Aiko")], [Person("Botan")])
    outcome = jobs.run(
        store, job, lambda _, doing: steps.append(doing), cancelled=lambda: "Tracking the tongue" in steps
    )
    assert outcome == Outcome(cancelled=True)
    assert (speakers(store), list(store.media.iterdir()), list(store.incoming.iterdir())) == ({}, [], [])


def test_a_waiting_job_is_cancelled_at_once(store, tmp_path):
    path, queue = made.contour_file(tmp_path / "a.csv", 1), jobs.queue(store)
    with store.locked():  # holds up the first job
        queue.submit(jobs.Job("first", people=[Person("Aiko")]))
        queue.submit(jobs.Job("second", [adding(path, "Botan")]))
        queue.cancel(jobs.statuses(store)[1].name)
        assert jobs.statuses(store)[1].outcome.cancelled
    finished(store)
    assert [speaker.name for speaker in speakers(store).values()] == ["Aiko"]


def test_a_failure_goes_once_it_is_put_right(store, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.csv").write_text("not contours")
    jobs.queue(store).submit(jobs.Job("", [adding(tmp_path / "a.csv", "Aiko"), adding(tmp_path / "b.csv", "Botan")]))
    assert len(finished(store)[0].outcome.failures) == 2
    jobs.run(store, jobs.Job("", [adding(made.contour_file(tmp_path / "a.csv", 1), "Aiko")]))
    assert [failure.speaker for failure in jobs.statuses(store)[0].outcome.failures] == ["Botan"]
    jobs.run(store, jobs.Job("", [adding(made.contour_file(tmp_path / "another.csv", 2), "Botan")]))
    assert [failure.file for failure in jobs.statuses(store)[0].outcome.failures] == ["b.csv"]
    jobs.run(store, jobs.Job("", [adding(made.contour_file(tmp_path / "b.csv", 3), "Botan")]))
    assert jobs.statuses(store) == []


def test_a_failure_stays_when_another_speakers_file_has_the_same_name():
    failures = [
        Failure("Bad.", "Aiko", "wolf.mp4"),
        Failure("Bad.", "Botan", "a.mp4"),
        Failure("Bad.", "Botan", "b.mp4"),
    ]
    later = [adding("Chiyo/wolf.mp4", "Chiyo"), adding("a.avi", "Botan")]
    assert still_standing(failures, later, Outcome()) == [failures[0], failures[2]]


def test_a_new_students_file_that_is_stored_under_another_name_is_named(school, videos):
    [failure] = jobs.run(school, jobs.Job("", [adding(videos["learner"], "Chiyo")])).failures
    assert str(failure) == "Chiyo: learner.mp4 is already stored, as a recording of Aiko."


def test_the_chosen_text_gives_the_title_and_holds_for_a_companion_that_comes_later(store, tmp_path):
    longer = f"{made.TEXT} now"
    add_text(store, "A list", made.TEXT)
    add_text(store, "B list", longer)
    path = made.video(tmp_path / "Aiko.mp4", 4, sound=False)
    path.with_suffix(".TextGrid").rename(tmp_path / "later")
    jobs.run(store, jobs.Job("", [replace(adding(path, "Aiko"), options=Options(longer))]))
    (tmp_path / "later").rename(path.with_suffix(".TextGrid"))
    jobs.run(store, jobs.Job("", [adding(path, "Aiko")]))
    [stored] = recordings(store).values()
    assert (stored.title, stored.timing, stored.used_options().text) == ("B list", "textgrid", longer)


def test_a_report_from_store_format_1_is_read():
    content = json.dumps({"done": [3], "skipped": [], "failures": ["Aiko: a.mp4 is empty."]}).encode()
    assert decode_outcome(content) == Outcome([3], [], [Failure("Aiko: a.mp4 is empty.")])


def test_the_command_shows_who_is_who_joins_sentences_and_names_what_it_leaves_out(store, tmp_path):
    sentences = ["see talk shoe", "rain call thick", "two go red", "led light right", "fan van boat"]
    for number, sentence in enumerate(sentences, 1):
        made.contour_file(tmp_path / "class" / "Aiko" / f"{number}.csv", number, text=sentence)
    made.contour_file(tmp_path / "class" / "native1.csv", 6)
    preview = made.tongue("import", tmp_path / "class", "--dry-run")
    assert "File 5 of the 5 that make one lesson." in preview.stdout
    assert (preview.returncode, speakers(store)) == (2, {})

    done = made.tongue("import", tmp_path / "class")
    assert "native1.csv was left out. Is native1 a learner or a native speaker?" in done.stderr
    [lesson] = recordings(store).values()
    assert (lesson.speaker.name, lesson.takes) == ("Aiko", 5)
    assert store.rows("SELECT words FROM recordings")[0].words == " ".join(sentences).split()


@pytest.mark.parametrize("released", [False, True])
def test_the_refresh_command_leaves_released_lessons_unless_asked(school, released):
    school.execute("UPDATE comparisons SET version = 0")
    school.execute(
        "UPDATE recordings SET released = true WHERE speaker_id IN (SELECT id FROM speakers WHERE name = 'Aiko')"
    )
    done = made.tongue("refresh", *["--released"] * released)
    assert done.returncode == 0, done.stderr
    older = [stored.speaker.name for stored in recordings(school).values() if stored.older_method]
    assert (older, "--released" in done.stdout) == (([], False) if released else (["Aiko"], True))
