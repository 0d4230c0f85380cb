"""The `tongue` command. Each subcommand imports what it needs when it runs, which keeps `--help` quick."""

import io
import sys

import typer

from tongue.cli import files, school
from tongue.core.errors import explain, is_foreseen

app = typer.Typer(
    help="Compare a learner's tongue with native speakers', from ultrasound.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(files.app)
app.add_typer(school.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show must not stop the command
    try:
        app(prog_name="tongue")
    except Exception as error:
        if not is_foreseen(error):
            raise
        print(explain(error), file=sys.stderr)
        sys.exit(2)
