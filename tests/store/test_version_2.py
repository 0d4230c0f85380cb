"""What format 2 added, in a backup and a reference set of simulated speakers. Never remake them."""

import shutil
from collections import Counter
from pathlib import Path

import duckdb
import pytest

from tongue.school.lessons import current_lesson
from tongue.store.backup import restore
from tongue.store.credentials import student_with_code
from tongue.store.exchange import import_set
from tongue.store.opening import open_store
from tongue.store.preferences import texts
from tongue.store.recordings import load_reading, recordings
from tongue.store.reports import evidence_of
from tongue.store.speakers import edit_speaker, speakers
from tongue.ui.student.focus import foci

FORMATS = Path(__file__).parent / "formats"


def test_takes_and_the_teachers_work_on_sounds_open_whole(store):
    restore(store, FORMATS / "version-2.zip")
    [stored] = [r for r in recordings(store).values() if r.speaker.name == "Retaken"]
    assert (stored.takes, len(stored.pieces), stored.targets, stored.comment) == (2, 3, ("k",), "Better")
    lesson, go = current_lesson(store, stored), load_reading(store, stored).words[3]
    assert (lesson.flagged_sounds(1), lesson.review(1).cue) == (("k",), "Lift the back")
    tokens = evidence_of(store, [stored])[stored.id].tokens
    assert Counter(tokens) == Counter(lesson.evidence.tokens) and len(tokens) > 3
    assert foci(store, lesson)[0].worst.position == 1
    assert go.phones[0].end - go.start == pytest.approx(0.05)


def test_a_lesson_that_was_taken_back_before_the_upgrade_is_not_released_by_an_old_backup(home):
    shutil.unpack_archive(FORMATS / "version-2.zip", home)
    with duckdb.connect(home / "tongue.duckdb") as old:
        assert old.execute("UPDATE recordings SET released = false WHERE released").fetchone()[0]
        old.execute("UPDATE speakers SET access_code = 'ABCD-EFGH-JKMN' WHERE name = 'Learner'")
    store = open_store(home)
    student = speakers(store)[student_with_code(store, "ABCD-EFGH-JKMN")]
    edit_speaker(store, student, "Renamed", "")
    restore(store, FORMATS / "version-2.zip")
    assert not any(stored.released for stored in recordings(store).values())
    assert student_with_code(store, "ABCD-EFGH-JKMN") == student.id


def test_a_reference_set_opens(store):
    assert import_set(store, FORMATS / "version-2.tongueset") == "American natives"
    assert [len(load_reading(store, stored).words) for stored in recordings(store).values()] == [4, 4]
    assert "see talk rain go" in texts(store).values()
