"""`formats/full` holds a backup with a waiting job and a reference set, all of simulated speakers, made by the release
that had format 1; and, as JSON, what that release itself read from them. Never remake them."""

import json
import shutil
from pathlib import Path

import pytest

from tests import made
from tongue.school import jobs
from tongue.school.lessons import catch_up, current_lesson
from tongue.store import media, opening, reports, sets, takes, version_1
from tongue.store.backup import restore
from tongue.store.credentials import student_with_code
from tongue.store.exchange import import_set
from tongue.store.migration import version_of
from tongue.store.opening import open_store
from tongue.store.preferences import texts
from tongue.store.recordings import audio_path, load_playback, load_reading, recordings

FULL = Path(__file__).parent / "formats" / "full"
THEN = json.loads((FULL / "version-1.json").read_text("utf-8"))


def of(store, name):
    return next(r for r in recordings(store).values() if r.speaker.name == name)


def assert_as_it_was(store):
    catch_up(store)
    for name, then in THEN["lessons"].items():
        lesson = current_lesson(store, of(store, name))
        now, positions = lesson.comparison.to_json(), range(len(lesson.words))
        for word, earlier in zip(now["words"], then["words"], strict=True):
            same = ("word", "start", "end", "score", "verdict", "native_duration")
            assert [word[key] for key in same] == [earlier[key] for key in same]
            assert (earlier["advice"] or {}).items() <= (word["advice"] or {}).items()
        assert now["peaks"] == [peak | {"beyond_natives": None} for peak in then["peaks"]]
        assert (now["notes"], lesson.older_method) == (then["notes"], True)
        assert [lesson.verdict(i) for i in positions] == then["verdicts"]
        assert [lesson.review(i).comment for i in positions] == then["comments"]
        assert [list(lesson.suspected_sounds(i)) for i in positions] == then["flagged_sounds"]
        assert [r and r.speaker.name for r in lesson.references] == then["references"]
        assert reports.tallies(store, [lesson.learner])[lesson.learner.id] == lesson.tally
        tokens = reports.evidence_of(store, [lesson.learner])[lesson.learner.id].tokens
        assert sorted(tokens) == sorted(lesson.evidence.tokens)
        assert {token.sound for token in tokens if token.margin > 0} == {
            s for s, own in lesson.tally.items() if own.flagged
        }
    for query, rows in THEN["queries"].items():
        found = json.loads(json.dumps([list(vars(row).values()) for row in store.rows(query)], default=str))
        assert sorted(found, key=str) == sorted(rows, key=str)
    aiko, botan = of(store, "Aiko"), of(store, "Botan")
    assert (aiko.released, botan.released, student_with_code(store, THEN["code"])) == (True, False, aiko.speaker.id)
    reading = load_reading(store, aiko)
    assert reading.contours.points[3, 5].tolist() == [200, 130]
    assert reading.words[1].start == pytest.approx(THEN["lessons"]["Aiko"]["words"][1]["start"], abs=1e-4)
    assert (aiko.used_options().offset, reading.offset, botan.used_options().offset) == (0.02, 0.02, None)
    assert load_playback(store, aiko).film_ends[-1] == (store.media / aiko.media / media.FRAMES).stat().st_size
    assert audio_path(store, aiko)
    assert store.media_in_use() == {folder.name for folder in store.media.iterdir()}


def refreshed(store, which):
    return jobs.run(store, jobs.Job("Refreshing", refresh=which)).failures == []


@pytest.fixture
def old(home):
    shutil.unpack_archive(FULL / "version-1.zip", home)
    return home


def test_a_store_opens_whole_and_its_waiting_job_runs(old):
    store = open_store(old)
    assert_as_it_was(store)
    [waiting] = jobs.statuses(store)
    assert waiting.job.additions[0].options.offset is None
    assert jobs.run(store, waiting.job, files=store.jobs / waiting.name / "files").failures == []
    assert current_lesson(store, of(store, "Daiki")).counts.total() == 4


def test_a_backup_is_restored_whole_even_twice(store):
    for _ in range(2):
        restore(store, FULL / "version-1.zip")
    assert_as_it_was(store)


def test_an_upgrade_that_is_cut_off_changes_nothing_and_is_done_again(old, monkeypatch):
    before = {path: path.read_bytes() for path in old.glob("media/*/*")}
    with monkeypatch.context() as cut:
        cut.setattr(version_1, "_anchor_reviews", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            open_store(old)
    assert version_of(old / "tongue.duckdb") == 1
    assert all(path.read_bytes() == content for path, content in before.items())
    opening._open.cache_clear()
    assert_as_it_was(open_store(old))


def test_one_damaged_file_does_not_stop_the_upgrade(old):
    smallest = min(old.glob("media/*/comparison.msgpack"), key=lambda path: path.stat().st_size)
    smallest.write_bytes(b"damaged")
    store = open_store(old)
    assert current_lesson(store, of(store, "Botan")).review(2).comment == "Fine today"
    assert len(made.files_holding(store.media, "damaged")) == 1


def test_a_refresh_redoes_old_results_without_tracking_and_leaves_a_released_lesson(old, monkeypatch):
    store = open_store(old)
    monkeypatch.setattr("tongue.school.analysis.scan", None)
    given = current_lesson(store, of(store, "Aiko"))
    native_words = load_reading(store, given.references[0]).words
    assert refreshed(store, "unreleased")
    catch_up(store)
    assert [r.speaker.name for r in recordings(store).values() if r.older_method] == ["Aiko"]
    kept = current_lesson(store, of(store, "Aiko"))
    assert (kept.comparison.words, kept.comparison.version) == (given.comparison.words, 1)
    assert load_reading(store, kept.references[0]).words == native_words
    assert current_lesson(store, of(store, "Chiyo")).review(3).comment == "Rounder lips"
    botan = current_lesson(store, of(store, "Botan"))
    assert (botan.verdict(2), botan.review(2).comment, len(botan.references)) == ("ok", "Fine today", 2)

    assert refreshed(store, "all")
    aiko = current_lesson(store, of(store, "Aiko"))
    assert (aiko.older_method, aiko.learner.released, aiko.review(2).comment) == (False, True, "Curl it back")
    assert aiko.words[1].start == pytest.approx(given.words[1].start)
    assert not store.rows("FROM comparisons WHERE recording_id = ? AND version = 1", aiko.learner.id)


def test_a_reference_set_opens_with_its_text(store, tmp_path):
    import_set(store, FULL / "version-1.tongueset")
    [chosen] = sets.reference_sets(store)
    assert (chosen.accent, [takes.takes(store, number)[0].version for number in chosen.members]) == ("American", [1, 1])
    assert "see talk rain go" in texts(store).values()
    learner = made.stored(store, made.contour_file(tmp_path / "a.csv", 4, made.TAP, "see talk rain go"), "Aiko")
    assert len(current_lesson(store, learner).references) == 2
    assert refreshed(store, "unreleased")
