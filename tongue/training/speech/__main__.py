"""Train the speech model's two heads, and fit the limits on their scores. See models/speech.md."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tongue.core.on_demand import ensure_torch
from tongue.core.paths import SHIPPED, downloads
from tongue.feedback.calibration import save_fitted


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds rated-learners/ and native-audio/.")],
    cache: Annotated[Path | None, typer.Option(help="Where 3 GB of features are kept between runs.")] = None,
    out: Annotated[Path, typer.Option(help="The models folder to write to.")] = SHIPPED / "models",
    classifier_epochs: float = 7,
    scorer_epochs: int = 9,
) -> None:
    """Train the phone classifier and the scorer, and fit calibration/audio.json."""
    ensure_torch()
    from tongue.speech import acoustics, likeness, scoring
    from tongue.training.speech import classifier, export, fitting
    from tongue.training.speech.utterances import gather, principal_components

    typer.echo("Encoding the recordings")
    utterances = gather(data, cache or downloads() / "speech-features")
    projection = principal_components(utterances)
    for utterance in utterances:
        utterance.features = projection(utterance.features).astype(np.float16)

    typer.echo("Aligning the phones and training the classifier")
    alignments = classifier.flat_start(utterances)
    for epochs in (classifier_epochs / 3, classifier_epochs):
        probabilities = fitting.unheard_probabilities(utterances, alignments, epochs)
        alignments = fitting.realigned(utterances, probabilities)
    final = classifier.train(utterances, alignments, classifier_epochs)

    heard = list(map(fitting.as_frames, utterances, probabilities))
    prototypes = fitting.fit_prototypes(utterances, heard, alignments)
    examples = fitting.examples_of(utterances, heard, alignments, prototypes)
    scorers, unheard = fitting.fit_scorers(examples, scorer_epochs, typer.echo)
    limits = fitting.fit_limits(unheard)

    (out / "calibration").mkdir(parents=True, exist_ok=True)
    export.write_classifier(projection, final, out / acoustics.WEIGHTS.name)
    np.save(out / likeness.WEIGHTS.name, prototypes)
    export.write_scorers(scorers, examples[0].descriptions.shape[1], out / scoring.WEIGHTS.name)
    typer.echo(f"The learners that each scorer left out: {fitting.agreement(unheard)}")
    save_fitted(out / "calibration" / "audio.json", limits)
    typer.echo(limits)


if __name__ == "__main__":
    typer.run(main)
