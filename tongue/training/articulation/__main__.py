"""Fit the model of the native tongue, and write it and its limits to models/."""

from pathlib import Path
from typing import Annotated

import typer

from tongue.articulation import probe
from tongue.articulation.by_references import WEIGHTS_FILE
from tongue.articulation.model import MODEL_FILE
from tongue.core.paths import downloads
from tongue.explanation.targets import R_SHAPES_FILE
from tongue.feedback.calibration import FOLDER, save_fitted
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.display import peak_limit, r_shapes
from tongue.training.articulation.train import picture_limits, train
from tongue.training.articulation.vowels import fit_weights
from tongue.trajectories import peaks


def main(
    sentences: Annotated[Path, typer.Argument(help="The folder of native sentences, with clips.csv and phones.csv.")],
    vowels: Annotated[Path, typer.Argument(help="The folder of Italian vowels.")],
    cache: Annotated[Path | None, typer.Option(help="A folder in which to keep the clips' contours.")] = None,
) -> None:
    clips = load_clips(sentences, cache or downloads() / "contours")
    save_fitted(probe.LIMITS_FILE, picture_limits(clips))
    final = train(clips).final
    final.model.save(MODEL_FILE)
    save_fitted(FOLDER / "tongue.json", final.limits)
    save_fitted(WEIGHTS_FILE, fit_weights(vowels, final.limits))
    save_fitted(R_SHAPES_FILE, r_shapes(clips))  # these read the model that was just saved
    save_fitted(peaks.LIMIT_FILE, peak_limit(clips))
    print(final.model.weighing, {kind: round(natives.bias, 2) for kind, natives in final.model.natives.items()})


if __name__ == "__main__":
    typer.run(main)
