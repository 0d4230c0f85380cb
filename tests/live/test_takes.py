"""Takes, from what a browser sends to a stored lesson."""

import queue
import shutil
from dataclasses import replace
from datetime import date
from functools import cache, partial

import numpy as np
import pytest

from benchmarks.devices import FRAME_RATE, in_a_room
from tests import made
from tests.live.sending import BLOCK, START, encoded, send
from tests.live.spoken import opening
from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT, Options
from tongue.io.audio import AUDIO_RATE
from tongue.io.files import open_recording
from tongue.io.roster import Person
from tongue.live import recorder as recorder_module
from tongue.live.journal import Journal, Label, unstored
from tongue.live.keeping import keep, keep_abandoned, setup_for
from tongue.live.overlay import Overlay
from tongue.live.recorder import Recorder
from tongue.live.take import Take
from tongue.pipeline import read
from tongue.school.lessons import current_lesson
from tongue.store import recordings, removal
from tongue.store.speakers import add_speaker, edit_speaker, speakers
from tongue.tracking.msd import msd

AIKO = Person("Aiko")
UNREAD = Label(AIKO, date(2027, 1, 4), Options(NO_TEXT))


@cache
def packets():
    return encoded(opening().pictures)


@pytest.fixture
def overlay(store):
    faults = []
    yield (running := Overlay(lambda _shown: None, faults.append, partial(setup_for, store, None)))
    running.close()
    assert faults == []


def crashed(store, frames, label=UNREAD):
    """The journal of a take of so many frames, as a crash leaves it."""
    journal = Journal.begin(store, add_speaker(store, AIKO), label)
    journal.add_samples(opening().samples[: len(frames) * BLOCK])
    for packet in frames:
        journal.add_packet(packet._replace(time=packet.time - START))
    journal.release()
    return journal


def test_a_take_keeps_every_frame_and_is_judged_as_its_own_file_would_be(store, overlay, speech_model):
    palate = ((100.0, 80.0), (150.0, 60.0), (200.0, 70.0))
    label = Label(AIKO, date(2027, 1, 4), Options(opening().text), palate=palate)
    take = Take(Journal.begin(store, 1, label), START, overlay)
    send(take, opening().samples, packets(), overlay)
    take.stop()
    assert take.scanned() is not None
    stored = recordings.recording(store, keep(store, take.journal, take).id)

    live, filed = recordings.original_reading(store, stored), read(recordings.source_path(store, stored), label.options)
    assert len(live.contours.times) == len(live.mutis.times) == len(packets())
    np.testing.assert_allclose(live.contours.times, filed.contours.times, atol=0.02)
    pairs = zip(live.contours.points[::5], filed.contours.points[::5], strict=True)
    assert np.mean([msd(a, b) for a, b in pairs]) * filed.mm_per_unit < 0.5
    assert [word.start for word in live.words] == pytest.approx([word.start for word in filed.words], abs=0.03)
    assert current_lesson(store, stored).counts["ok"] >= 18
    np.testing.assert_array_equal(recordings.load_playback(store, stored).overlays["palate"].points[0], palate)
    assert list(store.unstored.glob("*/*")) == []


def test_a_gap_in_the_audio_shifts_nothing_and_what_came_before_the_start_is_left_out(store, tmp_path):
    take, loud = Take(Journal.begin(store, 1, UNREAD), START, None), np.full(AUDIO_RATE, 0.5, np.float32)
    for time in (-2, -0.5, 2):
        take.add_samples(START + time, loud)
    take.stop()
    take.journal.write_recording(tmp_path / "take.mkv", with_frames=False)
    samples = open_recording(tmp_path / "take.mkv").audio(AUDIO_RATE)
    assert samples.reshape(6, -1).mean(axis=1) == pytest.approx([0.5, 0, 0, 0, 0.5, 0.5], abs=1e-3)


@pytest.mark.parametrize("lost", [1, 5, 700])
def test_a_journal_cut_in_mid_frame_gives_all_its_whole_frames(store, tmp_path, lost):
    journal = crashed(store, packets()[:20])
    for name in ("frames.ivf", "samples.pcm"):
        (journal.folder / name).write_bytes((journal.folder / name).read_bytes()[:-lost])
    journal.write_recording(tmp_path / "take.mkv", with_frames=True)
    times = [frame.time for frame in open_recording(tmp_path / "take.mkv").pictures.stream()]
    assert times == pytest.approx(np.arange(19) / FRAME_RATE, abs=1e-3)


def test_a_crashed_take_is_stored_once_even_if_storing_it_crashed_too(store, tmp_path):
    journal = crashed(store, packets()[:45])
    shutil.copytree(journal.folder, tmp_path / "journal")
    keep_abandoned(store)
    shutil.copytree(tmp_path / "journal", journal.folder)
    keep_abandoned(store)
    (stored,) = recordings.recordings(store).values()
    assert (stored.speaker.name, stored.takes) == ("Aiko", 1)
    assert len(recordings.original_reading(store, stored).contours.times) == 45
    assert list(unstored(store)) == []


def test_a_take_that_is_being_recorded_is_left_alone(store):
    journal = Journal.begin(store, 1, UNREAD)
    assert list(unstored(store)) == []
    journal.release()
    assert len(list(unstored(store))) == 1


def test_a_take_with_no_tongue_waits_with_its_reason_and_its_audio_can_be_kept(store):
    crashed(store, encoded([np.full((120, 160), 10 + index, np.uint8) for index in range(30)]))
    keep_abandoned(store)
    assert recordings.recordings(store) == {}
    for journal in unstored(store):
        assert journal.problem == "The take does not look like ultrasound of a tongue seen from the side."
        keep(store, journal, audio_alone=True)
    assert [stored.has_contours for stored in recordings.recordings(store).values()] == [False]


def test_deleting_a_student_deletes_their_unstored_takes(store):
    crashed(store, packets()[:20])
    removal.delete_speakers(store, [add_speaker(store, AIKO)])
    assert made.files_holding(store.folder, "Aiko") == []


def test_a_take_stops_by_itself_at_the_limit_and_a_discarded_or_tiny_one_leaves_nothing(store, monkeypatch):
    monkeypatch.setattr(recorder_module, "LONGEST", 1)
    recorder = Recorder(store, None, (reports := queue.Queue()).put)
    recorder.start(1, UNREAD, START)
    send(recorder, opening().samples[: AUDIO_RATE * 3 // 4])
    recorder.discard()
    recorder.start(1, UNREAD, START)
    recorder.stop()
    assert "shorter than half a second" in reports.get(timeout=60)
    assert recordings.recordings(store) == {}
    assert list(store.unstored.glob("*/*")) == []

    recorder.start(1, UNREAD, START)
    send(recorder, opening().samples)
    stored = recordings.recording(store, reports.get(timeout=60).id)
    assert open_recording(recordings.audio_path(store, stored)).duration == pytest.approx(1, abs=0.05)


def test_a_retake_with_no_pictures_is_refused_before_anything_is_said(school):
    lesson = next(stored for stored in recordings.recordings(school).values() if stored.speaker.name == "Aiko")
    with pytest.raises(TongueError, match="start a new lesson"):
        Recorder(school, None, print).start(
            lesson.speaker.id, Label(AIKO, date.today(), Options(made.TEXT), lesson.id), START
        )


def test_a_second_click_on_record_and_a_change_of_name_leave_one_take_of_one_student(store):
    aiko, recorder = add_speaker(store, AIKO), Recorder(store, None, (reports := queue.Queue()).put)
    recorder.start(aiko, UNREAD, START)
    send(recorder, opening().samples[:AUDIO_RATE])
    recorder.start(aiko, UNREAD, START + 1)
    edit_speaker(store, speakers(store)[aiko], "Aiko Tanaka", "")
    send(recorder, opening().samples[AUDIO_RATE : 2 * AUDIO_RATE], start=START + 1)
    recorder.stop()
    stored = recordings.recording(store, reports.get(timeout=60).id)
    assert stored.speaker.id == aiko
    assert open_recording(recordings.audio_path(store, stored)).duration == pytest.approx(2, abs=0.05)
    assert [speaker.name for speaker in speakers(store).values()] == ["Aiko Tanaka"]


def test_a_silent_retake_says_so_and_leaves_the_words(store, speech_model):
    aiko, recorder = add_speaker(store, AIKO), Recorder(store, None, (reports := queue.Queue()).put)

    def take(samples, lesson=None):
        recorder.start(aiko, Label(AIKO, date.today(), Options(opening().text), lesson), START)
        send(recorder, samples)
        recorder.stop()
        added = reports.get(timeout=120)
        return added, [word.said for word in current_lesson(store, recordings.recording(store, added.id)).words]

    first, said = take(opening().samples)
    assert first.problems == ()
    for silence in (in_a_room(1.5), np.zeros(AUDIO_RATE, np.float32)):
        retake, still_said = take(silence, first.id)
        assert (retake.id, still_said) == (first.id, said)
        assert "No word of the text was heard in this take" in retake.problems[0]


def test_a_take_whose_card_gave_nothing_waits_and_one_whose_card_stalled_says_so(store):
    filmed = replace(UNREAD, with_pictures=True)
    dead, stalled = crashed(store, [], filmed), crashed(store, packets()[:45], filmed)
    for journal in (dead, stalled):
        journal.add_samples(in_a_room(2.0))
    with pytest.raises(TongueError, match="gave no pictures"):
        keep(store, dead)
    assert recordings.recordings(store) == {}
    assert "No pictures came for 2 s" in keep(store, stalled).problems[0]
    assert [journal.needs_frames for journal in unstored(store)] == [True]


def test_a_waiting_take_does_not_go_to_whoever_has_its_students_id_after_a_restore(store):
    journal = crashed(store, packets()[:20])
    store.execute("UPDATE speakers SET name = 'Botan', identity = 'of another school'")
    assert recordings.recording(store, keep(store, journal, audio_alone=True).id).speaker.name == "Aiko"
