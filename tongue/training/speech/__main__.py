"""Train the speech networks in two steps, and fit the limits on their scores. See models/speech.md."""

import pickle
from pathlib import Path
from typing import Annotated

import typer

from tongue.core.on_demand import ensure_torch
from tongue.core.paths import SHIPPED, downloads

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Data = Annotated[Path, typer.Argument(help="The folder that holds rated-learners/ and the other recordings.")]
Out = Annotated[Path | None, typer.Option(help="A folder to write to and read from, in place of the shipped models.")]
_WORK = "speech-training.pickle"


def _places(out: Path | None) -> tuple[Path, Path]:
    """The models' folder, and the file that passes from the first step to the second. No two folders share that."""
    if out is None or out.resolve() == (SHIPPED / "models").resolve():
        return SHIPPED / "models", downloads() / _WORK
    return out, out / _WORK


@app.command()
def recognisers(
    data: Data,
    out: Out = None,
    share: Annotated[float, typer.Option(min=0.01, max=1, help="Of the data. Less than 1 is a trial.")] = 1,
) -> None:
    """Encode the recordings, align their phones, and train the recognisers."""
    models, work = _places(out)
    if share < 1 and work.parent != models:
        raise typer.BadParameter("A trial must not replace the shipped models: give --out with another folder.")
    ensure_torch()
    from tongue.training.speech.folds import train_recognisers

    train_recognisers(data, models, work, share, typer.echo)


@app.command()
def scorers(data: Data, out: Out = None) -> None:
    """Train the scorers and the verifier on the recognisers' outputs, fit the limits, and print their figures."""
    models, work = _places(out)
    if not work.exists():
        raise typer.BadParameter("Run the recognisers command first, with the same --out.")
    ensure_torch()
    from tongue.training.speech.run import train_scorers

    train_scorers(data, models, pickle.loads(work.read_bytes()), typer.echo)


if __name__ == "__main__":
    app()
