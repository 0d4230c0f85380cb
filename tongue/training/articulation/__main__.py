"""Fit the model of the native tongue, and write it and its limits to models/."""

from pathlib import Path
from typing import Annotated

import typer

from tongue.articulation import probe
from tongue.articulation.model import MODEL_FILE
from tongue.core.paths import downloads
from tongue.feedback.calibration import FOLDER, Limits, save_fitted
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.train import picture_limits, train


def main(
    sentences: Annotated[Path, typer.Argument(help="The folder of native sentences, with clips.csv and phones.csv.")],
    cache: Annotated[Path | None, typer.Option(help="A folder in which to keep the clips' contours.")] = None,
) -> None:
    clips = load_clips(sentences, cache or downloads() / "contours")
    save_fitted(probe.LIMITS_FILE, picture_limits(clips))
    trained = train(clips)
    trained.model.save(MODEL_FILE)
    save_fitted(FOLDER / "tongue.json", Limits(trained.unclear_above, trained.model.weighing.different_above))
    print(trained.model.weighing, {kind: round(natives.bias, 2) for kind, natives in trained.model.natives.items()})


if __name__ == "__main__":
    typer.run(main)
