from fractions import Fraction

import av
import numpy as np
import pytest

from tests import made
from tongue.core.errors import BadFile
from tongue.core.signals import Frame
from tongue.io.audio import read_audio
from tongue.io.files import open_recording
from tongue.io.movie import write_movie, write_overlay
from tongue.tracking.msd import msd
from tongue.tracking.scan import scan

CONTAINERS = {
    "a.mp4": ("libx264", "yuv420p"),
    "ten-bit.mp4": ("libx264", "yuv420p10le"),
    "a.mov": ("prores_ks", "yuv422p10le"),
    "a.avi": ("mjpeg", "yuvj420p"),
    "a.wmv": ("wmv2", "yuv420p"),
    "a.dv": ("dvvideo", "yuv411p"),
    "a.mkv": ("libx264", "yuv420p"),
    "a.webm": ("libvpx", "yuv420p"),
    "a.mpg": ("mpeg2video", "yuv420p"),
    "a.flv": ("flv", "yuv420p"),
}
PLAY_WHEN_CUT = ("a.mkv", "a.webm", "a.mpg", "a.flv")
RATE = Fraction(30000, 1001)


@pytest.fixture(scope="module")
def frames():
    return [np.pad(f.picture, ((100, 100), (160, 160))) for f in made.pictures(1, text="see dark shoe")[0]]


def encode(path, pictures, codec, pixels, rotation=0):
    with av.open(str(path), "w") as file:
        quick = {"libx264": {"preset": "ultrafast"}, "libvpx": {"deadline": "realtime", "cpu-used": "8"}}
        stream = file.add_stream(codec, RATE, bit_rate=8_000_000, options=quick.get(codec, {}))
        stream.height, stream.width = pictures[0].shape
        stream.pix_fmt = pixels
        if rotation:
            stream.set_display_rotation(rotation)
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "gray")))
        file.mux(stream.encode(None))
    return path


@pytest.fixture(scope="module")
def saved(frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("containers")
    return {name: encode(folder / name, frames, *how) for name, how in CONTAINERS.items()}


def test_every_container_gives_the_same_contours_and_times(saved):
    first, *others = (scan(open_recording(path)).contours for path in saved.values())
    for name, other in zip(list(saved)[1:], others, strict=True):
        assert abs(other.times - first.times).max() < 1 / 30, name
        mm = np.mean([msd(a, b) for a, b in zip(first.points, other.points, strict=True)]) / made.scanner.PIXELS_PER_MM
        assert mm < 0.5, name


@pytest.mark.parametrize("name", [name for name in CONTAINERS if name not in PLAY_WHEN_CUT])
@pytest.mark.parametrize("share", [0.37, 0.9])
def test_a_finished_file_cut_short_is_refused(saved, tmp_path, name, share):
    data = saved[name].read_bytes()
    (tmp_path / name).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(BadFile, match=f"{name}.*cut short"):
        list(open_recording(tmp_path / name).pictures.stream())


def test_a_rotated_video_comes_out_upright(frames, tmp_path):
    path = encode(tmp_path / "turned.mp4", [np.rot90(f, -1) for f in frames[:5]], "libx264", "yuv420p", 90)
    picture = next(open_recording(path).pictures.stream()).picture
    assert abs(picture.astype(int) - frames[0]).mean() < 2


def test_a_variable_rate_keeps_each_frames_time(frames, tmp_path):
    times = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.08, 20))
    write_movie(tmp_path / "v.mp4", map(Frame, times - times[0], frames), None)
    found = [frame.time for frame in open_recording(tmp_path / "v.mp4", offset=0.25).pictures.stream()]
    assert found == pytest.approx(times - times[0] + 0.25, abs=1e-3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Dear teacher, " * 100, "is not a video"),
        (b"ffconcat version 1.0\nfile other.mp4\n", "is not a video"),
    ],
    ids=["empty", "text", "playlist"],
)
def test_what_is_not_a_video_is_named_with_its_cause(saved, tmp_path, content, cause):
    (tmp_path / "other.mp4").write_bytes(saved["a.mp4"].read_bytes())
    (tmp_path / "lesson.mp4").write_bytes(content)
    with pytest.raises(BadFile, match=f"^lesson.mp4 {cause}"):
        open_recording(tmp_path / "lesson.mp4")


def test_too_long_a_video_is_refused_on_opening(frames, tmp_path):
    write_movie(tmp_path / "long.mp4", map(Frame, np.arange(30) * 40.0, frames), None)
    with pytest.raises(BadFile, match="the limit is 16"):
        open_recording(tmp_path / "long.mp4")


def test_the_overlay_keeps_frames_and_sound(videos, tmp_path):
    source = open_recording(videos["learner"])
    contours = scan(source).contours
    write_overlay(tmp_path / "drawn.mp4", source, contours)
    drawn = open_recording(tmp_path / "drawn.mp4")
    assert [f.time for f in drawn.pictures.stream()] == pytest.approx(contours.times, abs=1e-3)
    assert read_audio(drawn.sound, 8000).std() > 0.1
    with av.open(str(drawn.path)) as file:
        x, y = contours.points[0, 5].round().astype(int)
        red, _, blue = next(file.decode(video=0)).to_ndarray(format="rgb24")[y, x].astype(int)
    assert red > blue + 30
