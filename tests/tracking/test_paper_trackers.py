from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.data import DATA
from tests import made
from tongue.core.options import Options, Training
from tongue.io.files import open_recording
from tongue.school.reanalysis import reanalyse
from tongue.store.recordings import recording
from tongue.tracking.autoencoder import HEIGHT, WIDTH, examples, read_masks
from tongue.tracking.edges import CANDIDATES, COLUMNS, candidates, choose
from tongue.tracking.msd import agreement, coverage, distance_to
from tongue.tracking.rbm import RBM, Autoencoder
from tongue.tracking.scan import scan, shortfall

SMALL = Training(depth=2, width=100, batch=10, epochs=15)


@pytest.fixture(scope="module")
def joint():
    """A bar at some height as the image, and its lower edge as the mask."""
    heights = torch.randint(2, 9, (200, 1, 1), generator=torch.Generator().manual_seed(0))
    rows = torch.arange(10)[:, None].expand(10, 8)
    return torch.cat([((rows <= heights) & (rows > heights - 3)).flatten(1), (rows == heights).flatten(1)], 1).float()


def test_rbm_training_lowers_the_reconstruction_error(joint):
    machine = RBM(joint, 50, torch.Generator().manual_seed(0))
    before = machine.error(joint)
    errors = [machine.error(joint) for _ in machine.train(joint, 10, 10)]
    assert errors[-1] < errors[0] < before
    assert errors[-1] < before / 3


def test_the_second_phase_approaches_the_joint_features_and_changes_no_other_layer(joint):
    network = Autoencoder(80, SMALL)
    list(network.pretrain(joint))
    pretrained = network.error(joint)
    list(network.fine_tune(joint))
    assert network.error(joint) < pretrained
    before, target = deepcopy(network.state_dict()), network.encoder[0](joint).sigmoid()
    blinded = network.encoder[0](torch.cat([joint[:, :80], torch.zeros(200, 80)], 1)).sigmoid()
    list(network.translate(joint))
    assert (network.translational(joint[:, :80]).sigmoid() - target).abs().mean() < (blinded - target).abs().mean() / 3
    changed = {name for name, value in network.state_dict().items() if not torch.equal(value, before[name])}
    assert changed == {"translational.weight", "translational.bias"}
    assert (network.masks(joint[:, :80]) - joint[:, 80:]).abs().mean() < 0.02


def test_a_candidate_is_the_lower_edge_of_white():
    bright = np.zeros((COLUMNS, COLUMNS), np.float32)
    bright[20:24], bright[50:54] = 40, 90
    np.testing.assert_allclose(candidates(bright)[7, :2], [[53.5, 90], [23.5, 40]], atol=0.05)


def test_the_previous_frame_decides_and_else_the_neighbouring_columns():
    frame, nothing = np.full((COLUMNS, CANDIDATES, 2), np.nan), np.full(COLUMNS, np.nan)
    frame[:, :2] = [(30, 60), (60, 50)]
    frame[40, 0], frame[40, 2] = (5, 70), (31, 20)
    assert set(choose(frame, np.full(COLUMNS, 61.0))[:, 0]) == {60}
    assert set(choose(frame, nothing)[:, 0]) == {30, 31}


def test_a_mask_reads_back_to_a_fraction_of_a_pixel():
    rows = np.linspace(30.3, 60.7, COLUMNS)
    frame = np.full((1, COLUMNS, CANDIDATES, 2), np.nan)
    frame[0, :, 0] = np.column_stack([rows, np.full(COLUMNS, 50)])
    found = read_masks(examples([frame, np.zeros((1, HEIGHT, WIDTH))])[:, WIDTH * HEIGHT :])[0][0]
    np.testing.assert_allclose(found, (rows[1::3] + 0.5) * HEIGHT / COLUMNS - 0.5, atol=0.15)


@pytest.mark.parametrize("tracker", ["edges", "autoencoder"])
def test_each_follows_the_bright_part_of_the_tongue(videos, tracker):
    points = scan(open_recording(videos["other"]), Options(tracker=tracker, training=SMALL)).contours.points
    gaps = [distance_to(truth[3:8], found) for truth, found in zip(made.pictures(5)[1], points, strict=True)]
    assert np.mean(gaps) / made.scanner.PIXELS_PER_MM < 2


@made.needs_data
@pytest.mark.parametrize("name", ["aaa/File156.ult", "sentences/tal1-day6-271.mp4"])
def test_edges_follow_a_tongue_that_is_faint_or_hardly_moves(name):
    source = open_recording(DATA / name)
    edges, keypoints = scan(source, Options(tracker="edges")), scan(source)
    [(*_, distance, _)] = agreement({"edges": edges.contours, "keypoints": keypoints.contours}, [edges.mm_per_px] * 2)
    assert coverage(edges.contours.points, keypoints.contours.points) > 0.65
    assert distance < 5 and edges.notes == ()


def test_a_tracker_that_follows_little_of_the_tongue_says_so(videos, monkeypatch):
    source, options = open_recording(videos["other"]), Options(tracker="edges")
    whole = scan(source, options)
    points = whole.contours.points
    assert whole.notes == ()
    for failed in (points + (0, 60), np.where(np.arange(len(points))[:, None, None] % 3, np.nan, points)):
        assert shortfall("edges", replace(whole.contours, points=failed), points)
    monkeypatch.setattr("tongue.tracking.edges._REGION", 0.25)
    assert str(scan(source, options).notes[0]).startswith("The edges tracker follows only")


def test_a_speakers_model_is_kept_and_used_again(videos, store, monkeypatch):
    options = Options(tracker="autoencoder", training=SMALL)
    kept = made.stored(store, videos["other"], "A", options=options)
    monkeypatch.delattr(Autoencoder, "fit")
    reanalyse(store, kept.id, options)
    assert recording(store, kept.id).revision == 1
