"""Audio and containers, on whichever PyAV is installed."""

import subprocess
import sys

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from tongue.core.errors import NO_MEMORY, BadFile
from tongue.core.signals import Frame
from tongue.io import audio
from tongue.io.channels import find_speech
from tongue.io.files import copy_recording, open_recording
from tongue.io.folders import find_recordings
from tongue.io.movie import write_movie

RATE, SECONDS = 48_000, 3
TIMES = np.arange(RATE * SECONDS) / RATE
NOISE = np.random.default_rng(0).normal(0, 0.2, len(TIMES))
NOT_SPEECH = {
    "silence": 0 * TIMES,
    "pulses": 0.8 * (TIMES * 60 % 1 < 0.1),
    "slow pulses": 0.8 * (TIMES * 23 % 1 < 0.02) * (TIMES > 0.5),
    "beeps": 0.8 * np.sin(2 * np.pi * 1000 * TIMES) * (TIMES * 2 % 1 < 0.3),
    "hum": 0.5 * np.sin(2 * np.pi * 50 * TIMES) + NOISE / 100,
    "hiss": NOISE,
}


def babble(seed=0):
    """A buzz through two resonances that move every 0.15 s."""
    rng, pieces = np.random.default_rng(seed), []
    for piece in np.split(1.0 * (np.arange(len(TIMES)) % 400 == 0), 20):
        for formant in (rng.uniform(300, 800), rng.uniform(900, 2500)):
            piece = lfilter([1, -1], [1, -1.98 * np.cos(2 * np.pi * formant / RATE), 0.98], piece)
        pieces.append(0.2 * piece / abs(piece).max())
    return np.concatenate(pieces)


SPEECH = babble()


def write(path, tracks=([SPEECH],), codec="flac", video=None, starts=(0, 0), title=None, **options):
    """Each track is a list of channels."""
    with av.open(str(path), "w", options=options) as file:
        if title:
            file.metadata["title"] = title
        picture = video and file.add_stream(video, 25, width=64, height=48, pix_fmt="yuv420p", gop_size=10)
        streams = [file.add_stream(codec, RATE, layout=["mono", "stereo"][len(track) - 1]) for track in tracks]
        for index in range(25 * SECONDS):
            if picture:
                grey = np.random.default_rng(index).integers(0, 256, (48, 64), np.uint8)
                file.mux(picture.encode(av.VideoFrame.from_ndarray(grey, "gray")))
            for stream, track, start in zip(streams, tracks, starts, strict=False):
                block = np.array([channel[1920 * index :][:1920] for channel in track], np.float32)
                frame = av.AudioFrame.from_ndarray(block, "fltp", stream.codec_context.layout.name)
                frame.sample_rate, frame.pts = RATE, 1920 * index + round(start * RATE)
                file.mux(stream.encode(frame))
        for stream in [*streams, *filter(None, [picture])]:
            file.mux(stream.encode(None))
    return path


def likeness(samples, wanted=SPEECH):
    size = min(len(samples), len(wanted))
    return abs(np.corrcoef(samples[:size], wanted[:size])[0, 1])


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.wav", "pcm_s16le", {}),
        ("a.flac", "flac", {}),
        ("a.aiff", "pcm_s16be", {}),
        ("a.mp3", "mp3", {}),
        ("a.m4a", "aac", {}),
        ("a.ogg", "libopus", {}),
        ("a.opus", "libopus", {}),
        ("a.aac", "aac", {}),
        ("a.mp4", "aac", {}),
        ("a.3gp", "aac", {}),
        ("a.webm", "libopus", {"live": "1"}),
    ],
)
def test_audio_alone_is_a_recording(tmp_path, name, codec, options):
    path = write(tmp_path / name, codec=codec, **options)
    assert find_recordings(tmp_path) == [path]
    for source in (path, copy_recording(open_recording(path), tmp_path / "store" / "source")):
        recording = open_recording(source, offset=0.5)
        assert (recording.pictures, recording.contours, recording.notes) == (None, None, ())
        assert recording.duration == pytest.approx(SECONDS, abs=0.06)
        delay = 1024 if name == "a.aac" else 0  # bare AAC does not say how long its encoder's lead-in is
        assert likeness(recording.audio(RATE)[delay:]) > 0.9


@pytest.mark.parametrize(
    "tracks",
    [[[SPEECH, -SPEECH]], [[NOT_SPEECH["pulses"], SPEECH]], [[0 * SPEECH], [SPEECH]], [[NOISE, NOISE], [SPEECH]]],
    ids=["opposite-phase", "sync-pulses", "second-track", "noisy-first-track"],
)
def test_the_channel_or_track_with_the_speech_is_used(tmp_path, tracks):
    assert likeness(open_recording(write(tmp_path / "a.mkv", tracks, video="mpeg4")).audio(RATE)) > 0.99


def test_a_second_track_stays_on_the_pictures_clock(tmp_path):
    path = write(tmp_path / "a.mkv", [[0 * SPEECH], [SPEECH]], video="mpeg4", starts=(0, 0.5))
    recording = open_recording(path)
    assert next(recording.pictures.stream()).time == 0
    assert likeness(recording.audio(RATE)[RATE // 2 :]) > 0.99


@given(st.integers(0, 99), st.sampled_from(list(NOT_SPEECH)), st.floats(0.02, 1), st.sampled_from([1, -1]))
def test_quiet_speech_wins_over_whatever_is_loud_beside_it(seed, other, gain, order):
    speech = gain * babble(seed)
    _, found = find_speech([np.column_stack([speech, NOT_SPEECH[other]][::order])], RATE)
    assert np.array_equal(found, speech)


@pytest.mark.parametrize("other", NOT_SPEECH)
def test_a_trace_of_the_speech_does_not_bring_in_what_drowns_it(other):
    _, found = find_speech([np.column_stack([NOT_SPEECH[other] + SPEECH / 30, SPEECH])], RATE)
    assert likeness(found) > 0.99


def test_two_microphones_with_speech_are_both_heard():
    _, found = find_speech([np.column_stack([SPEECH, babble(1)])], RATE)
    assert min(likeness(found), likeness(found, babble(1))) > 0.5


def test_one_decoding_serves_every_rate(tmp_path):
    recording = open_recording(write(tmp_path / "a.flac"))
    assert len(recording.audio(audio.AUDIO_RATE)) == SECONDS * audio.AUDIO_RATE
    recording.path.unlink()
    assert likeness(recording.audio(16_000), SPEECH[::3]) > 0.95


def test_a_written_movie_reads_back(tmp_path):
    frames = [Frame(index / 25, np.full((48, 64), 100, np.uint8)) for index in range(10)]
    write_movie(tmp_path / "a.mp4", frames, SPEECH[::2], aspect=1.5)
    recording = open_recording(tmp_path / "a.mp4")
    assert (len(list(recording.pictures.stream())), recording.pictures.aspect) == (10, 1.5)
    assert likeness(recording.audio(RATE)) > 0.9


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "pcm_s16le"), ("a.mkv", "flac")])
def test_a_title_in_shift_jis_does_no_harm(tmp_path, name, codec):
    path = write(tmp_path / name, codec=codec, video="mpeg4", title="XXXXXXXX")
    path.write_bytes(path.read_bytes().replace(b"XXXXXXXX", "発音練習".encode("cp932")))
    recording = open_recording(path)
    assert len(list(recording.pictures.stream())) == 25 * SECONDS
    assert likeness(recording.audio(RATE)) > 0.99


@pytest.mark.parametrize(
    ("name", "video", "codec", "options"),
    [
        ("a.mp4", "libx264", "aac", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", "libx264", "aac", {}),
        ("a.webm", "libvpx", "libopus", {}),
        ("browser.webm", "libvpx", "libopus", {"live": "1"}),
        ("a.flv", "libx264", "aac", {}),
        ("a.mpg", "mpeg2video", "mp2", {}),
        ("a.ts", "libx264", "aac", {}),
    ],
)
def test_a_recording_that_was_never_finished_is_used_and_says_where_it_ends(tmp_path, name, video, codec, options):
    path = write(tmp_path / name, codec=codec, video=video, **options)
    whole, data = open_recording(path), path.read_bytes()
    times, samples = [frame.time for frame in whole.pictures.stream()], whole.audio(RATE)
    assert (whole.notes, len(times), len(samples) / RATE) == ((), 25 * SECONDS, pytest.approx(SECONDS, abs=0.06))
    assert np.percentile(abs(times - np.arange(len(times)) * 0.04 - times[0]), 80) < 0.002
    assert times[-1] - times[0] == pytest.approx(SECONDS - 0.04, abs=0.002)
    for share in (0.51, 0.62, 0.73, 0.84):
        path.write_bytes(data[: int(share * len(data))])
        cut = open_recording(path)
        ((code, (end,)),) = [(note.code, note.values) for note in cut.notes]
        last = [frame.time for frame in cut.pictures.stream()][-1]
        assert code == "ends_early"
        assert 0.6 < end == pytest.approx(min(last, len(cut.audio(RATE)) / RATE), abs=0.15)
        assert likeness(cut.audio(RATE), samples) > 0.95


def test_a_matroska_file_left_open_between_two_frames_is_noticed(tmp_path):
    recording = open_recording(write(tmp_path / "a.mkv", video="mpeg4", live="1"))
    assert [note.code for note in recording.notes] == ["ends_early"]


def test_an_mp4_with_no_index_is_refused_with_that_cause(tmp_path):
    path = write(tmp_path / "a.mp4", codec="aac", video="mpeg4")
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(BadFile, match="recorder stopped before writing the index"):
        open_recording(path)


@pytest.mark.parametrize(
    ("name", "written_as", "codec"),
    [
        ("a.caf", "a.caf", "alac"),
        ("a.qta", "a.mov", "aac"),
        ("a.3ga", "a.3gp", "aac"),
        ("a.weba", "a.webm", "libopus"),
        ("a.memo", "a.m4a", "aac"),
        ("a", "a.flac", "flac"),
    ],
)
def test_a_phones_recording_is_read_whatever_its_ending(tmp_path, name, written_as, codec):
    path = write(tmp_path / written_as, codec=codec).rename(tmp_path / name)
    (tmp_path / "notes.memo").write_bytes(np.random.default_rng(0).bytes(50_000))
    assert find_recordings(tmp_path) == [path]
    (tmp_path / "kept").mkdir()
    copy = copy_recording(open_recording(path), tmp_path / "kept" / "recording")
    assert open_recording(copy).audio(RATE).std() == pytest.approx(SPEECH.std(), rel=0.25)


def test_amr_is_read(tmp_path):
    """FFmpeg has no encoder for it here, but any bits make a frame."""
    frames = [b"\x3c" + np.random.default_rng(seed).bytes(31) for seed in range(100)]
    (tmp_path / "a.amr").write_bytes(b"#!AMR\n" + b"".join(frames))
    assert len(open_recording(find_recordings(tmp_path)[0]).audio(8000)) == 16_000


def test_a_video_with_a_strange_ending_is_a_recording_unless_a_usual_one_has_its_name(tmp_path):
    strange = write(tmp_path / "a.mkv", video="mpeg4").rename(tmp_path / "a.lrv")
    write(tmp_path / "a.flac")
    assert find_recordings(tmp_path) == [strange]
    usual = write(tmp_path / "a.mkv", video="mpeg4")
    assert find_recordings(tmp_path) == [usual]


_WITH_LITTLE_MEMORY = """
import resource, sys
from tongue.cli import main
from tongue.io import video
from tongue.tracking import scan

def glimpse(*arguments, real=video._glimpse):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 10**6,) * 2)
    return real(*arguments)

video._glimpse = glimpse
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on a process's address space.")
def test_a_good_video_is_not_called_damaged_when_memory_runs_out(tmp_path):
    write_movie(tmp_path / "a.mp4", [Frame(i / 30, np.full((1080, 1920), i, np.uint8)) for i in range(12)], None)
    command = [sys.executable, "-c", _WITH_LITTLE_MEMORY, "track", "a.mp4", "--out", "a.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.strip()) == (2, NO_MEMORY)
