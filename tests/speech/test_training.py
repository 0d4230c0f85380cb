"""The training commands, on a hundredth of the data."""

import msgspec
import pytest
from typer.testing import CliRunner

from benchmarks.data import DATA
from tests import made
from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.feedback.calibration import AudioLimits
from tongue.feedback.diagnosis import Pooling
from tongue.training.speech.__main__ import app


def shipped_files():
    return {path: path.read_bytes() for path in (SHIPPED / "models").rglob("*") if path.is_file()}


@pytest.mark.parametrize("out", [[], ["--out", str(SHIPPED / "models")]])
def test_a_trial_may_not_replace_the_shipped_models(out):
    done = CliRunner().invoke(app, ["recognisers", "data", "--share", "0.1", *out])
    assert (done.exit_code, "trial must not replace" in done.output) == (2, True)


@made.needs_data
def test_a_trial_writes_networks_of_the_shipped_shapes_and_nothing_else(speech_model, tmp_path):
    before = shipped_files()
    for step in (["recognisers", "--share", "0.015"], ["scorers"]):
        done = CliRunner().invoke(app, [*step, str(DATA), "--out", str(tmp_path)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
    assert shipped_files() == before
    for name in ("speech-phones.onnx", "speech-scorer.onnx", "speech-verifier.onnx"):
        trial, shipped = (session(folder / name).get_inputs()[0] for folder in (tmp_path, SHIPPED / "models"))
        assert (trial.name, trial.shape) == (shipped.name, shipped.shape)
    limits = msgspec.json.decode((tmp_path / "calibration" / "audio.json").read_bytes(), type=AudioLimits)
    assert limits.unclear_above < limits.different_above
    msgspec.json.decode((tmp_path / "calibration" / "diagnosis.json").read_bytes(), type=Pooling)
