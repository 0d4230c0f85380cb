import random
import shutil
import subprocess
import sys
import time
import zipfile
from datetime import date
from pathlib import Path

import duckdb
import pytest

from tests import made
from tongue.core.errors import BadFile, TongueError
from tongue.io.roster import Person
from tongue.school import jobs
from tongue.school.intake import Addition
from tongue.school.lessons import current_lesson
from tongue.store import database, opening, removal, schema
from tongue.store.backup import back_up, restore
from tongue.store.comparisons import load_lesson
from tongue.store.credentials import role_with_password
from tongue.store.opening import open_store
from tongue.store.preferences import add_text, texts
from tongue.store.recordings import load_playback, load_reading, recordings
from tongue.store.speakers import speakers

HERE = Path(__file__).parent
PARENTS = {"recording_id": "recordings", "comparison_id": "comparisons", "speaker_id": "speakers"}


def restarted(folder):
    opening._open.cache_clear()
    return open_store(folder)


def assert_whole(store, earlier):
    rows, files = made.everything(store)
    assert all(set(earlier[0][table]) <= set(rows[table]) for table in rows)
    assert earlier[1].items() <= files.items()
    assert store.media_in_use() == {folder.name for folder in store.media.iterdir()}
    assert not [path for path in store.incoming.iterdir() if path.is_dir()]
    for column in store.rows("FROM duckdb_columns() WHERE column_name IN ?", tuple(PARENTS)):
        name = column.column_name
        assert not store.rows(f"FROM {column.table_name} WHERE {name} NOT IN (SELECT id FROM {PARENTS[name]})")
    assert {r.speaker.id for r in recordings(store).values()} == set(speakers(store))
    assert all(len(load_reading(store, r).words) == 8 for r in recordings(store).values())
    for row in store.rows("SELECT id, (SELECT count(*) FROM words WHERE comparison_id = id) AS words FROM comparisons"):
        assert len(load_lesson(store, row.id).comparison.words) == row.words == 8


@pytest.fixture
def churn(tmp_path):
    for seed in (10, 11):
        made.contour_file(tmp_path / "passing" / f"{seed}.csv", seed)

    def start(limit=0):
        process = subprocess.Popen(
            [sys.executable, HERE / "churn.py", tmp_path / "passing", str(limit)], stdout=subprocess.PIPE, text=True
        )
        assert process.stdout.readline() == "ready\n"
        return process

    return start


def test_being_killed_at_random_moments_loses_nothing(school, churn):
    earlier, moments = made.everything(school), random.Random(0)
    for _ in range(12):
        with churn() as process:
            time.sleep(moments.uniform(0.3, 2))
            assert process.poll() is None
            process.kill()
        assert_whole(restarted(school.folder), earlier)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a process's files.")
@pytest.mark.parametrize(("limit", "refused"), [(1_000, "the rows"), (1_000_000, "the checkpoint")])
def test_a_disk_that_refuses_writes_loses_nothing(school, churn, limit, refused):
    earlier = made.everything(school)
    with churn(limit) as process:
        said = process.stdout.read()
    assert process.returncode == 0
    if refused == "the rows":
        assert "disk is not full" in said
    else:  # the work succeeds, and the log holds its rows
        assert said == ""
        assert Path(f"{school.path}.wal").stat().st_size > 0
    assert_whole(restarted(school.folder), earlier)
    assert len(speakers(restarted(school.folder))) == 4


def test_a_job_that_was_cut_off_resumes(store, videos):
    additions = [Addition(str(path), Person(name), date.today()) for name, path in videos.items()]
    script = f"""import datetime, time
from tongue.school.jobs import *
from tongue.core.options import *
from tongue.store.opening import open_store
queue(open_store()).submit({jobs.Job("all", additions)!r}); print(flush=True); time.sleep(60)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.kill()
    assert jobs.statuses(store)[0].outcome is None
    waiting = jobs.queue(restarted(store.folder))
    while not (outcome := waiting.statuses()[0].outcome):
        time.sleep(0.05)
    assert (outcome.failures, len(recordings(store))) == ([], 4)


def test_another_client_can_read_meanwhile_and_a_write_says_why_it_waits(school, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.2)
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script, school.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as client:
        client.stdout.readline()
        assert len(school.rows("FROM speakers")) == 4
        with pytest.raises(TongueError, match=r"Another program has tongue\.duckdb open"):
            add_text(school, "List", "red led")
        client.communicate(b"\n")
    add_text(school, "List", "red led")
    assert texts(school)["List"] == "red led"


def test_reading_lets_go_of_the_database_and_then_sees_what_another_process_did(school):
    assert len(speakers(school)) == 4
    assert made.tongue("delete", "Botan", "--yes").returncode == 0
    assert len(speakers(school)) == 3
    with database.connect(school.path, writing=True) as client:
        client.execute("INSERT INTO texts VALUES ('List', 'red led')")
    assert texts(school)["List"] == "red led"


def test_exiting_while_another_thread_reads_is_clean(store):
    script = """import threading, time
from tongue.store.opening import open_store
def read(store):
    while True:
        store.table("SELECT count(*) FROM range(300000)")
threading.Thread(target=read, args=[open_store()], daemon=True).start(); time.sleep(1)"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0


def test_restore_gives_everything_back_and_keeps_what_it_replaces(school, tmp_path):
    whole = made.everything(school)
    back_up(school, tmp_path / "b.zip")
    removal.delete_speakers(school, list(speakers(school))[:1])
    made.stored(school, made.contour_file(tmp_path / "new.csv", 9), "New")
    changed = made.everything(school)
    safety = restore(school, tmp_path / "b.zip")
    assert made.everything(school) == whole
    elsewhere = open_store(tmp_path / "another computer")
    assert restore(elsewhere, safety) is None
    assert made.everything(elsewhere) == changed
    (tmp_path / "cut.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:-999])
    with pytest.raises(BadFile, match="cut short"):
        restore(school, tmp_path / "cut.zip")
    assert made.everything(school) == whole


def test_a_damaged_database_is_refused_and_can_be_restored(school, tmp_path):
    whole = made.everything(school)
    back_up(school, tmp_path / "b.zip")
    school.path.write_bytes(b"damaged" * 2000)
    assert "tongue.duckdb is damaged" in made.tongue("list").stderr
    assert made.tongue("restore", tmp_path / "b.zip", "--yes").returncode == 0
    assert made.everything(school) == whole


def test_migrations_run_in_order_after_a_backup_and_a_newer_store_is_left_untouched(school, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE a (x INT)", "INSERT INTO a VALUES (7)"])
        assert restarted(school.folder).rows("FROM a")[0].x == 7
    [backup] = (school.folder / "backups").iterdir()
    before = school.path.read_bytes()
    with pytest.raises(BadFile, match="newer version of Tongue"):
        restarted(school.folder)
    assert school.path.read_bytes() == before
    with duckdb.connect(zipfile.ZipFile(backup).extract("tongue.duckdb", school.folder.parent)) as old:
        assert old.execute("SELECT max(version) FROM schema_version").fetchone() == (len(schema.MIGRATIONS),)


@pytest.mark.parametrize("fixture", sorted((HERE / "formats").glob("*.zip")), ids=lambda path: path.stem)
def test_a_store_of_each_released_format_opens_whole(fixture, home):
    """Each fixture is a backup of simulated speakers, made by the version that it is named after. Never remake one."""
    shutil.unpack_archive(fixture, home)
    store = open_store(home)
    [learner] = [r for r in recordings(store).values() if r.speaker.name == "Learner"]
    lesson = current_lesson(store, learner)
    assert [j.verdict for j in lesson.comparison.words] == ["ok", "ok", "different", "ok"]
    assert (lesson.decision(2), lesson.review(2).comment, learner.released) == (
        "confirmed",
        "Curl it back",
        True,
    )
    reading = load_reading(store, learner)
    assert reading.contours.points[3, 5].tolist() == [200, 130]
    assert (reading.mutis.values.shape[1], len(load_playback(store, learner).film_ends)) == (
        1872,
        len(reading.contours.times),
    )
    assert (learner.used_options().setup.tip, [r.accent for r in lesson.references]) == ("right", ["American"] * 2)
    assert (role_with_password(store, "fixture password"), texts(store)["List"]) == ("teacher", "see talk rain go")
