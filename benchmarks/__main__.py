"""Print the figures that the manual quotes, as Markdown tables."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks.data import DATA
from tongue.core.options import PRESETS
from tongue.training.tables import markdown

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def show(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    print(f"\n{title}\n")
    for line in markdown(rows):
        print(line, flush=True)


@app.callback()
def check_data() -> None:
    if not DATA.is_dir():
        raise typer.BadParameter(f"The public recordings are not in {DATA}: set TONGUE_TEST_DATA.")


@app.command()
def tracker(
    overlays: Annotated[Path | None, typer.Option(help="A PNG to draw each scanner's clip in.")] = None,
) -> None:
    """The keypoint tracker's accuracy."""
    from benchmarks import tracking

    video = tracking.track_as_video()
    show("MSD on contours/val, by the path that video takes", tracking.by_speaker(video))
    show("By point, in mm", tracking.by_point(video))
    show("Confidence", [tracking.misses(video)])
    show("The same frames as stills", list(tracking.by_speaker(tracking.track_as_stills()))[-1:])
    show("The clips of scanners/: mean movement of the points, in mm", tracking.clips(overlays))


@app.command()
def audio() -> None:
    """Word times, verdicts and drills, from the audio alone."""
    from benchmarks import audio, drills, words

    show("Learners rated by people", [audio.learners()])
    show("Natives", [audio.native_accents(), *audio.other_natives()])
    show("Another word of a rhyming set claimed", audio.rhymes())
    show("The passage in katakana", map(audio.katakana, audio.KATAKANA_READINGS))
    show("Words found", [words.same_words(), words.same_words(16), words.learner_audio(), *words.retakes()])
    show("Drills on minimal pairs", drills.table())
    show("One try, looped", [drills.loops()])


@app.command()
def tongue() -> None:
    """The offset, and verdicts from the tongue alone."""
    from benchmarks import copies, sentences, vowels

    for title, table in sentences.TABLES.items():
        show(title, table())
    show("vowels/, it11 to it14 as the learners", vowels.by_condition())
    show("The same learners' distances under each stream: one swap in twelve words", vowels.by_stream())
    show("Each same-words video against altered copies of itself", copies.against_copies())
    show("Each same-words video and its copies against the model", copies.against_the_model())


@app.command()
def explanation() -> None:
    """The measured corrections, and where the peaks lie."""
    from benchmarks import explanation

    show("Corrections of natives' own sounds, and of sounds claimed as another throughout", explanation.corrections())
    show("The highest peak, when one phone's frames are replaced", explanation.highest_peaks())
    show("Peaks that are marked as beyond what natives show", explanation.marked_peaks())


@app.command()
def joint() -> None:
    """The audio and the tongue, alone and together."""
    from benchmarks.joint import alone_and_together

    show("Another phone claimed in native sentences", alone_and_together())


@app.command()
def autoencoder(
    preset: Literal["quick", "paper"] = "quick",
    sweeps: Annotated[bool, typer.Option("--sweeps", help="Run Tables 1 to 4 instead.")] = False,
) -> None:
    """The contour paper's tables."""
    from benchmarks import autoencoder as paper

    if sweeps:
        show("Tables 1 to 4: reconstruction error on held-out frames", paper.sweeps())
    else:
        show("Table 5, in mm", paper.table_five(PRESETS[preset]))


@app.command()
def speed(
    keep: Annotated[
        Path | None, typer.Option(help="A folder in which to keep the test recordings between runs.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(help="app, commands, school or large. Default: all.")] = None,
) -> None:
    """Timings, each beside its baseline. Run nothing else meanwhile."""
    from benchmarks import speed as timing

    show("Speed", timing.table(keep, only))


@app.command()
def live(
    short: Annotated[bool, typer.Option("--short", help="One minute's reading, and a few clips.")] = False,
) -> None:
    """Recording and practice, with files as the browser's devices. Run nothing else meanwhile."""
    from benchmarks import live as timing

    show("Live", timing.table(short=short))


@app.command()
def classroom(students: int = 30, tries: int = 20) -> None:
    """A class that practises at once. Run nothing else meanwhile."""
    from benchmarks.classroom import practise_together

    show("Simulated students who practise at once", [practise_together(students, tries)])


@app.command()
def study() -> None:
    """A study's exports and tables with 200 students. Run nothing else meanwhile."""
    from benchmarks import study as timing

    show("A study of 200 simulated students", timing.table())


app()
