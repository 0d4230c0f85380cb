import numpy as np
import pytest
import torch

from benchmarks.data import DATA
from tests import made
from tongue.core.onnx_runtime import session
from tongue.tracking.msd import msd
from tongue.tracking.network import WEIGHTS, predict
from tongue.tracking.window import Window
from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.export import export
from tongue.training.keypoints.guesses import guessed
from tongue.training.keypoints.labels import Labelled
from tongue.training.keypoints.network import KeypointNetwork
from tongue.training.keypoints.shrink import shrink, telling_half
from tongue.training.keypoints.train import train


def test_a_short_training_gives_weights_that_the_tracker_can_run(tmp_path):
    frames, truth, _ = made.pictures(1, text="see")
    landmarks = [(160, 245), (250, 240), (240, 215)]
    labelled = [
        Labelled("simulated", tmp_path, f.picture, np.vstack([p, landmarks]), 0.4)
        for f, p in zip(frames, truth, strict=True)
    ]
    data = Augmenter(labelled, np.random.default_rng(0))
    network = shrink(KeypointNetwork(small=False), data)
    before = network.heat.weight.detach().clone()
    reports = []
    trained = train(network, data, steps=1, rate=1e-2, report=reports.append)
    assert np.isfinite(float(reports[-1].split()[-1]))
    assert not torch.equal(trained.heat.weight, before)
    export(trained, data, tmp_path / "k.onnx")
    window = data.sample()[0][None].copy()
    points = session(tmp_path / "k.onnx").run(None, {"windows": window})[0]
    assert abs(points - trained(torch.from_numpy(window))[0].detach().numpy()).max() < 1


def test_channels_that_are_mixtures_of_others_are_pruned_without_loss():
    torch.manual_seed(0)
    activations = torch.einsum("nkyx,ki->niyx", torch.randn(20, 4, 6, 6), torch.randn(4, 8))
    kept, mixture = telling_half(activations, torch.randn(3, 8, 3, 3))
    assert torch.allclose(torch.einsum("nkyx,ki->niyx", activations[:, kept], mixture), activations, atol=1e-3)


@made.needs_data
@pytest.mark.parametrize("name", ["test_Telemed_MC42R20.mp4", "test_Ultrasonix-SonixTouch_C9_5_10.avi"])
def test_guessed_points_lie_on_the_cut_picture_whichever_way_the_tongue_faced(name):
    frame = next(guessed(DATA / "scanners" / name, WEIGHTS))
    again = predict([frame.picture], [Window(0, 0, 0).around(frame.points)]).points[0]
    assert frame.points[10, 0] > frame.points[0, 0]
    assert msd(frame.points[:11], again[:11]) < 2
