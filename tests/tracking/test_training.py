import numpy as np
import torch

from tests import made
from tongue.core.onnx_runtime import session
from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.export import export
from tongue.training.keypoints.labels import Labelled
from tongue.training.keypoints.network import KeypointNetwork
from tongue.training.keypoints.train import train


def test_a_short_training_gives_weights_that_the_tracker_can_run(tmp_path):
    frames, truth, _ = made.pictures(1, text="see")
    landmarks = [(160, 245), (250, 240), (240, 215)]
    labelled = [
        Labelled("simulated", tmp_path, f.picture, np.vstack([p, landmarks]), 0.4)
        for f, p in zip(frames, truth, strict=True)
    ]
    data, network = Augmenter(labelled, np.random.default_rng(0)), KeypointNetwork()
    before = network.heat.weight.detach().clone()
    [(_, loss, trained)] = train(network, data, steps=1, rate=1e-2)
    assert np.isfinite(loss)
    assert not torch.equal(trained.heat.weight, before)
    export(trained, data, tmp_path / "k.onnx")
    window = data.sample()[0][None].copy()
    points = session(tmp_path / "k.onnx").run(None, {"windows": window})[0]
    assert abs(points - trained(torch.from_numpy(window))[0].detach().numpy()).max() < 1
