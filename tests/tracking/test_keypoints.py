from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import skimage.data
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import tracking
from benchmarks.data import DATA, altered
from tests import made
from tongue.core.errors import BadFile
from tongue.core.options import Options, Setup
from tongue.io.files import open_recording
from tongue.io.recording import Recording, indexed
from tongue.tracking.msd import distance_to, msd
from tongue.tracking.network import Keypoints, predict
from tongue.tracking.scan import scan, view_of
from tongue.tracking.smoothing import smooth
from tongue.tracking.view import find_view
from tongue.tracking.window import Window

PER_MM = made.scanner.PIXELS_PER_MM


def recording_of(pictures):
    return Recording(Path("clip.mp4"), len(pictures) / 30, indexed(np.arange(len(pictures)) / 30, pictures.__getitem__))


@pytest.fixture(scope="module")
def clip():
    frames, truth, _ = made.pictures(2, text="see dark shoe call")
    pictures = [frame.picture for frame in frames]
    return pictures, truth, scan(recording_of(pictures))


def test_the_contour_lies_on_the_simulated_tongue_from_root_to_tip(clip):
    _, truth, scanned = clip
    assert np.mean([msd(a, b) for a, b in zip(scanned.contours.points, truth, strict=True)]) / PER_MM < 1.5
    assert (scanned.contours.points[:, 0, 0] < scanned.contours.points[:, -1, 0]).all()
    assert not scanned.notes


@pytest.mark.parametrize(
    ("change", "back", "aspect"),
    [
        (np.fliplr, lambda p: p * (-1, 1) + (399, 0), 1),
        (np.flipud, lambda p: p * (1, -1) + (0, 279), 1),
        (lambda p: np.pad(p, ((40, 300), (500, 60)), constant_values=255), lambda p: p - (500, 40), 1),
        (lambda p: cv2.resize(p, (600, 280)), lambda p: p / (1.5, 1), 1 / 1.5),
    ],
    ids=["mirrored", "upside-down", "white-frame", "narrow-pixels"],
)
def test_the_screens_layout_does_not_move_the_points(clip, change, back, aspect):
    recording = recording_of(clip[0])
    points = scan(
        replace(recording, pictures=replace(altered(recording.pictures, change), aspect=aspect))
    ).contours.points
    assert np.linalg.norm(back(points) - clip[2].contours.points, axis=2).mean() / PER_MM < 1


def test_an_interlaced_picture_is_tracked_on_one_field(clip):
    combed = [picture.copy() for picture in clip[0]]
    for picture, later in zip(combed, clip[0][3:], strict=False):
        picture[1::2] = later[1::2]
    scanned = scan(recording_of(combed))
    assert scanned.view.interlaced
    assert np.linalg.norm(scanned.contours.points - clip[2].contours.points, axis=2).mean() / PER_MM < 1


def test_a_lifted_probe_gets_low_confidence_and_a_poor_recording_says_so(clip):
    lifted = [np.where(np.arange(280)[:, None] > 228, picture, picture.clip(0, 12)) for picture in clip[0]]
    scanned = scan(recording_of(clip[0] + lifted + lifted[:10]))
    sure = scanned.contours.confidence.mean(axis=1)
    assert sure[: len(lifted)].min() > 0.4 > 0.15 > sure[len(lifted) :].max()
    assert [note.code for note in scanned.notes] == ["faint_tongue"]


@pytest.mark.parametrize(
    "picture",
    [
        lambda i: np.zeros((240, 320), np.uint8),
        lambda i: np.random.default_rng(i).integers(0, 256, (240, 320), np.uint8),
        lambda i: np.roll(skimage.data.rocket()[..., 1], 5 * i, 1),
        lambda i: cv2.circle(np.zeros((240, 320), np.uint8), (60 + 8 * i, 120), 40, 255, -1),
    ],
    ids=["black", "noise", "photograph", "ball"],
)
def test_what_is_not_a_tongue_is_refused(picture):
    with pytest.raises(BadFile, match=r"clip\.mp4 does not look like ultrasound of a tongue"):
        scan(recording_of([picture(i) for i in range(20)]))


def test_a_given_crop_and_depth_set_the_scale(clip):
    assert scan(recording_of(clip[0][:8]), Options(setup=Setup((0, 41, 390, 266), "right", 90))).mm_per_px == 0.4


def test_steadying_removes_a_jump_and_keeps_a_30_ms_gesture():
    times = np.arange(120) / 120
    points = np.zeros((120, 14, 2))
    points[:, 10, 1] = 10 * np.exp(-4 * np.log(2) * ((times - 0.5) / 0.03) ** 2)
    points[20, 3] = 40
    result = smooth(times, Keypoints(points, np.ones((120, 14)), np.ones(120)), np.ones(2)).points
    assert result[:, 10, 1].max() > 9
    assert abs(result[:, 3]).max() < 1


@given(st.floats(0.1, 9), st.integers(3, 30))
def test_msd_of_parallel_lines_is_their_gap(gap, count):
    line = np.column_stack([np.linspace(0, 50, count), np.zeros(count)])
    assert msd(line, line[::-1] + (0, gap)) == pytest.approx(gap)
    assert distance_to(line[[0, -1]] + (0, gap), line) == pytest.approx(gap)


@given(st.floats(40, 500), st.booleans(), st.booleans(), st.floats(0.8, 1.25))
def test_a_spot_is_cut_where_the_window_says(size, mirrored, upside_down, aspect):
    window = Window(305, 292, size, mirrored, upside_down, aspect)
    cut = window.cut(cv2.circle(np.zeros((600, 600), np.uint8), (300, 300), 6, 255, -1))
    centre = np.average(np.indices(cut.shape)[::-1].reshape(2, -1), axis=1, weights=cut.ravel())
    assert window.to_picture(centre) == pytest.approx([300, 300], abs=0.3)
    assert window.from_picture(window.to_picture(centre)) == pytest.approx(centre)


@made.needs_data
def test_accuracy_on_speakers_that_were_never_trained_on():
    tracked = tracking.track_as_video()
    assert tracked.mm.mean() <= 0.85
    assert np.percentile(tracked.mm, 95) <= 1.6


@made.needs_data
def test_every_real_scanner_is_tracked_with_no_option():
    for path in (p for p in (DATA / "scanners").iterdir() if p.suffix != ".TextGrid"):
        recording = open_recording(path)
        view = view_of(recording, recording.pictures.glimpse(), Setup())
        assert view.presence > 0.8, path.name
        assert view.window.mirrored == path.name.startswith(("desktop", "test_Ultrasonix")), path.name


def test_a_repeated_frame_gets_its_originals_points_and_a_new_one_its_own():
    frames, _, _ = made.pictures(1, text="see dark")
    first, second = frames[9].picture, frames[20].picture
    window = find_view([first, second]).window
    alone = [predict([picture], [window]).points[0] for picture in (first, second)]
    together = predict([first, first | 1, second, first], [window] * 4).points
    assert (together[1] == together[0]).all()
    assert np.allclose(together[[0, 2, 3]], [alone[0], alone[1], alone[0]], atol=0.01)
