"""The subcommands that work on files alone, and never touch the store."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from tongue.cli.common import Offset, Rate, Text, TextLanguage, Tip, Tracker, progress_bar
from tongue.core.errors import BadFile, TongueError
from tongue.core.notes import Note
from tongue.core.options import PRESETS, Accent, Options, Setup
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
            raise BadFile(path, "is also read or written by this command, so choose another name for the output")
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
            scanned, notes = scan_stills(source, options.setup), list[Note]()
        else:
            recording = open_recording(source, rate=fps, offset=offset)
            if recording.pictures is None and recording.contours is None:
                raise BadFile(source, "has only sound, and no picture")
            scanned, notes = scan(recording, options, progress=progress), list(recording.notes)
            if movie:
                from tongue.io.movie import write_overlay

                write_overlay(movie, recording, scanned.contours)
        draft.write_text(FORMATS[form][1](scanned.contours), encoding="utf-8", newline="")
    _print_lines([*notes, *scanned.notes])


@app.command()
def words(
    source: Annotated[Path, Argument(metavar="INPUT", help="A recording or a sound file.")],
    out: Annotated[Path, Option(help="The TextGrid to write.")],
    text: Text = None,
    fps: Rate = None,
) -> None:
    """Find each word and phone of the text in the recording's audio."""
    from tongue.io.files import open_recording
    from tongue.io.textgrid import write_words
    from tongue.speech.word_times import find_words

    _check_outputs([out], [source])
    options = Options(text, rate=fps)
    recording = open_recording(source, rate=fps)
    with progress_bar() as progress:
        found, timing = find_words(recording, options, progress)
    if timing == "none":
        raise BadFile(source, "has no speech in its sound" if recording.sound else "has no sound to find the words in")
    read = list(recording.files.values())
    if timing == "textgrid" and out.suffix.lower() == ".textgrid" and out.resolve() in map(Path.resolve, read):
        print(f"{out.name} has the words already, and is left as it is. To find them afresh, delete it first.")
        return
    _check_outputs([out], read)
    with saving(out) as draft:
        write_words(draft, found, recording.duration)
    _print_lines(recording.notes)


@app.command()
def compare(
    learner: Annotated[Path, Argument(metavar="LEARNER", help="The learner's recording, audio or contour file.")],
    result: Annotated[Path, Option("--json", help="The result to write.")],
    reference: Annotated[
        list[Path] | None, Option(help="A native speaker's recording; once for each. Default: the built-in model.")
    ] = None,
    text: Text = None,
    language: TextLanguage = None,
    features: Annotated[str, Option(help="contour or mutis.")] = "contour",
    stream: Annotated[
        str | None, Option(help="speaker, none, NM-KL and so on. Default: speaker, or NM-KL for MUTIS.")
    ] = None,
    tracker: Tracker = "keypoints",
    fps: Rate = None,
    offset: Annotated[
        float | None, Option(help="Seconds by which the learner's sound comes later than the picture. Default: found.")
    ] = None,
    accent: Annotated[Accent, Option(help="Which native pronunciations count as right.")] = "any",
    textgrid: Annotated[Path | None, Option(help="Also write the words, sounds and verdicts as a TextGrid.")] = None,
) -> None:
    """Find the words that a learner got wrong, by the audio and by the tongue."""
    from tongue import pipeline
    from tongue.cli.inputs import check_distinct, read_together
    from tongue.feedback.references import check_count
    from tongue.feedback.wording import counts
    from tongue.io.files import open_recording
    from tongue.io.textgrid import write_words
    from tongue.speech.word_times import check_text
    from tongue.trajectories.results import Method

    method, paths = Method.of(features, stream), [learner, *(reference or ())]
    options = [Options(text, tracker, rate=fps, offset=offset, accent=accent, language=language)]
    options += [Options(text, tracker, rate=fps, language=language)] * (len(paths) - 1)
    check_text(text)
    check_count(len(paths) - 1)
    recordings = [open_recording(p, rate=fps, offset=own.offset or 0) for p, own in zip(paths, options, strict=True)]
    check_distinct(recordings)
    _check_outputs([result, textgrid], [*paths, *(file for one in recordings for file in one.files.values())])
    with saving(result) as draft, progress_bar() as progress:
        mine, *theirs = read_together(recordings, options, progress, with_mutis=method.features == "mutis")
        found = pipeline.compare(mine, theirs, method=method)
        draft.write_text(json.dumps(found.to_json(), indent=1), encoding="utf-8")
        if textgrid:
            with saving(textgrid) as grid:
                write_words(grid, [j.word for j in found.words], mine.duration, [j.verdict for j in found.words])
    print(counts([judgement.verdict for judgement in found.words]))
    _print_lines([*(judgement.advice.sentence for judgement in found.flagged if judgement.advice), *found.notes])


def _print_lines(lines: Iterable[object]) -> None:
    for line in lines:
        print(line)
