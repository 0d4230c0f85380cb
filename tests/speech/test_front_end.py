import numpy as np
import pytest
import torch
from torch.nn.functional import mse_loss

from tongue.core.onnx_runtime import session
from tongue.speech.wav2vec2 import FRONT_END, HOP, standardized
from tongue.training.front_end.export import export
from tongue.training.front_end.network import WIDTH, FrontEnd
from tongue.training.front_end.shrink import shrink
from tongue.training.front_end.train import emphasis, train


def noise(pieces, frames):
    rng = np.random.default_rng(frames)
    return torch.from_numpy(np.stack([standardized(rng.normal(size=frames * HOP)) for _ in range(pieces)]))


@pytest.fixture
def large():
    torch.manual_seed(0)
    network = FrontEnd([12] * 6).requires_grad_(False)
    for conv in network.convs:
        torch.nn.init.kaiming_normal_(conv.weight)
    return network


@pytest.mark.parametrize("frames", [1, 2, 151])
def test_the_shipped_front_end_gives_a_finite_row_for_each_20_ms_even_of_silence(frames):
    for audio in (noise(1, frames)[0].numpy(), standardized(np.zeros(frames * HOP))):
        [found] = session(FRONT_END).run(None, {"audio": audio})
        assert found.shape == (frames, WIDTH)
        assert np.isfinite(found).all()


def test_shrinking_to_the_same_widths_loses_nothing(large):
    unheard = noise(2, 11)
    assert mse_loss(shrink(large, [12] * 6, noise(8, 40))(unheard), large(unheard)) < 1e-3


def test_training_mends_some_of_what_pruning_lost_and_is_exported_whole(large, tmp_path):
    audio = noise(8, 40)
    small, targets = shrink(large, [8] * 6, audio), large(audio)
    pruned = mse_loss(small(audio), targets)
    train(small, audio, targets, torch.eye(WIDTH), steps=60, report=print)
    assert mse_loss(small(audio), targets) < 0.95 * pruned
    export(small, tmp_path / "small.onnx")
    [found] = session(tmp_path / "small.onnx").run(None, {"audio": audio[0].numpy()})
    assert found == pytest.approx(small(audio)[0].detach().numpy(), abs=1e-3)


def test_errors_that_the_transformer_ignores_are_not_stretched():
    torch.manual_seed(0)
    stretch = emphasis(lambda features: features[..., :2], torch.randn(8, 50, 3))
    assert stretch.norm(dim=1).tolist() == pytest.approx([1.1, 1.1, 0], abs=0.1)
