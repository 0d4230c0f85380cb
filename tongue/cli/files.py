"""The subcommands that work on files alone, and never touch the store."""

import json
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from tongue.cli.common import Offset, Rate, Text, Tip, Tracker, progress_bar
from tongue.core.errors import BadFile, TongueError
from tongue.core.options import PRESETS, Options, Setup
from tongue.io.saving import saving

app = Typer()

Source = Annotated[
    Path, Argument(metavar="INPUT", help="A video, AAA export, DICOM loop, folder of images, zip or contour file.")
]
Size = Annotated[int | None, Option(help="For the autoencoder. Default: the preset's.")]


def _check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise BadFile(path, "is named twice and would be overwritten, so choose another name for the output")
        taken.add(path.resolve())


@app.command()
def track(
    source: Source,
    out: Annotated[Path, Option(help="The contour file to write.")],
    tracker: Tracker = "keypoints",
    tip: Tip = None,
    stills: Annotated[bool, Option("--stills", help="INPUT is a folder of unrelated images.")] = False,
    crop: Annotated[
        tuple[int, int, int, int] | None, Option(help="The fan's left, top, right and bottom. Default: found.")
    ] = None,
    fps: Rate = None,
    offset: Offset = 0.0,
    form: Annotated[
        Literal["csv", "deeplabcut", "getcontours"], Option("--format", help="The contour file's format.")
    ] = "csv",
    video: Annotated[Path | None, Option(help="Also write an MP4 with the contour drawn.")] = None,
    preset: Annotated[Literal["quick", "paper"], Option(help="The autoencoder's settings.")] = "quick",
    depth: Size = None,
    width: Size = None,
    batch: Size = None,
    epochs: Size = None,
) -> None:
    """Find the tongue's contour in every frame."""
    from tongue.io.export import FORMATS
    from tongue.io.files import open_recording
    from tongue.tracking.scan import scan, scan_stills

    sizes = {"depth": depth, "width": width, "batch": batch, "epochs": epochs}
    training = replace(PRESETS[preset], **{name: value for name, value in sizes.items() if value is not None})
    options = Options(None, tracker, Setup(crop, tip), fps, offset, training)
    _check_outputs([out, video], [source])
    if stills and (tracker != "keypoints" or video):
        raise TongueError("Stills are tracked by the keypoints tracker only, and make no video.")
    with ExitStack() as stack:
        draft, progress = stack.enter_context(saving(out)), stack.enter_context(progress_bar())
        movie = video and stack.enter_context(saving(video))
        if stills:
            scanned = scan_stills(source, options.setup)
        else:
            recording = open_recording(source, rate=fps, offset=offset)
            scanned = scan(recording, options, progress=progress)
            if movie:
                from tongue.io.movie import write_overlay

                write_overlay(movie, recording, scanned.contours)
        draft.write_text(FORMATS[form][1](scanned.contours), encoding="utf-8", newline="")
    for note in scanned.notes:
        print(note)


@app.command()
def words(
    source: Annotated[Path, Argument(metavar="INPUT", help="A recording or a sound file.")],
    out: Annotated[Path, Option(help="The TextGrid to write.")],
    text: Text = None,
    fps: Rate = None,
) -> None:
    """Find each word and sound of the text in the recording's sound."""
    from tongue.io.files import open_recording
    from tongue.io.textgrid import write_words
    from tongue.pipeline import find_words

    _check_outputs([out], [source])
    with saving(out) as draft, progress_bar() as progress:
        recording = open_recording(source, rate=Options(rate=fps).rate)
        found, timing = find_words(recording, Options(text), progress)
        if timing == "none":
            raise BadFile(
                source, "has no speech in its sound" if recording.sound else "has no sound to find the words in"
            )
        write_words(draft, found, recording.duration)


@app.command()
def compare(
    learner: Annotated[Path, Argument(metavar="LEARNER", help="The learner's recording or contour file.")],
    reference: Annotated[list[Path], Option(help="A native speaker's recording. Give it once for each.")],
    result: Annotated[Path, Option("--json", help="The result to write.")],
    text: Text = None,
    features: Annotated[str, Option(help="contour or mutis.")] = "contour",
    stream: Annotated[
        str | None, Option(help="speaker, none, NM-KL and so on. Default: speaker, or NM-KL for MUTIS.")
    ] = None,
    tracker: Tracker = "keypoints",
    fps: Rate = None,
    textgrid: Annotated[Path | None, Option(help="Also write the words, sounds and verdicts as a TextGrid.")] = None,
) -> None:
    """Find the words in which a learner's tongue differs from native speakers'."""
    from tongue.feedback import compare as comparing
    from tongue.io.textgrid import write_words
    from tongue.pipeline import read_together
    from tongue.trajectories.results import Method

    method = Method.of(features, stream)
    comparing.check_count(len(reference))
    _check_outputs([result, textgrid], [learner, *reference])
    with saving(result) as draft, progress_bar() as progress:
        options = Options(text, tracker, rate=fps)
        mine, *theirs = read_together(
            [learner, *reference], options, with_mutis=method.features == "mutis", progress=progress
        )
        found = comparing.compare(mine, theirs, method=method)
        draft.write_text(json.dumps(found.to_json(), indent=1), encoding="utf-8")
        if textgrid:
            with saving(textgrid) as grid:
                write_words(
                    grid,
                    [j.word for j in found.words],
                    float(mine.contours.times[-1]),
                    [j.verdict for j in found.words],
                )
    print(f"{len(found.flagged)} of {len(found.words)} words differ.")
    print(*(j.advice.sentence for j in found.flagged if j.advice), *found.notes, sep="\n")
