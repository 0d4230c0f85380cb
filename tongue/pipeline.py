"""The whole method. `read` takes a file to a `Reading`, and `compare` takes readings to verdicts, curves and peaks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tongue.articulation.assess import assess
from tongue.articulation.offset import find_offset
from tongue.core.options import Options
from tongue.core.reading import Reading, Reference
from tongue.core.signals import Progress, Word, silently
from tongue.core.threads import side_by_side
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.references import check_count, check_texts, excused, native_durations, remarks_on, stand_ins
from tongue.feedback.results import Comparison
from tongue.feedback.verdicts import judge
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.speech.language import ASSUMED
from tongue.speech.word_times import NO_MODEL, NOISY, ScoredWords, check_text, scored_words
from tongue.tracking.scan import Scan, scan
from tongue.trajectories.carrying import with_word_times
from tongue.trajectories.curves import beyond_natives, curves_of, word_distances
from tongue.trajectories.mutis import mutis_of
from tongue.trajectories.peaks import find_peaks
from tongue.trajectories.results import Curves, Method


def read(path: Path | str, options: Options = Options(), *, progress: Progress = silently) -> Reading:
    """Track a recording, find and score its words, and put its pictures in step with them."""
    check_text(options.text)
    return read_recording(open_recording(path, rate=options.rate, offset=options.offset or 0), options, progress)


def read_recording(
    recording: Recording,
    options: Options,
    progress: Progress = silently,
    known: Sequence[Word] = (),
    *,
    with_mutis: bool = True,
) -> Reading:
    """`read`, for a recording that was opened with the options' offset. `known` is the text if nothing tells it."""
    describe = mutis_of if with_mutis else None
    scanned, scored = side_by_side(
        lambda step: scan(recording, options, describe=describe, progress=step),
        lambda step: scored_words(recording, options, step, known),
        progress,
    )
    return with_words(tracked(recording, scanned, options), scored, options)


def tracked(recording: Recording, scanned: Scan, options: Options) -> Reading:
    """A reading with no words yet."""
    return Reading(
        recording.path.name,
        scanned.contours,
        mutis=scanned.mutis,
        aspect=recording.pictures.aspect if recording.pictures else 1.0,
        mm_per_unit=recording.mm_per_unit if scanned.mm_per_px is None else scanned.mm_per_px,
        tracker=scanned.tracker,
        notes=(*recording.notes, *scanned.notes),
        offset=options.offset or 0.0,
        scale_stated=bool(recording.mm_per_unit or options.setup.depth_mm),
    )


def with_words(reading: Reading, scored: ScoredWords, options: Options) -> Reading:
    """A reading with these words in place of any that it had, and its pictures in step with them."""
    words, timing, remarks = scored
    notes = (*(note for note in reading.notes if note not in (NOISY, NO_MODEL, *ASSUMED.values())), *remarks)
    assumed = options.text is None and timing == "none"
    return in_step(replace(reading, words=words, timing=timing, notes=notes, assumed_text=assumed), options.offset)


def in_step(reading: Reading, offset: float | None) -> Reading:
    """Move the frames' times to the audio's clock, by `offset` in place of the one that they had. None finds it."""
    if offset is None and reading.has_contours:
        return reading.with_offset(find_offset(reading.with_offset(0)))
    return reading.with_offset(offset or 0)


def compare(learner: Reading, references: Sequence[Reference] = (), *, method: Method = Method()) -> Comparison:
    """Judge each word of a learner's reading, and find where the tongue parts from the references'.

    With no references, the built-in models stand in. The result depends on nothing but the arguments. The method shapes
    only the curves and the peaks, so that no choice of stream can accuse a good word.
    """
    check_count(len(references))
    learner, *readings = with_word_times(learner, [reference.reading_for(learner) for reference in references])
    check_texts(learner, readings)
    spoken = [reading for reading in readings if not reading.is_model]
    tongue = assess(learner, [r for r in spoken if r.has_contours])
    calibration = shipped_calibration()
    judgements = judge(excused(learner.words, spoken, calibration.audio.unclear_above), tongue, calibration)

    durations = native_durations(learner, spoken)
    verdicts = Comparison(
        method,
        Curves.empty(0),
        (),
        tuple(replace(judged, native_duration=usual) for judged, usual in zip(judgements, durations, strict=True)),
        (*learner.notes, *tongue.notes),
        approximate=learner.timing == "carried",
        calibration=calibration,
        offset=learner.offset,
        contrasts=tongue.contrasts,
    )
    against = stand_ins(learner, readings) or readings
    compared = _with_curves(verdicts, learner, against, method)
    return replace(compared, remarks=(*verdicts.remarks, *remarks_on(learner, against, compared.curves)))


def recompare(earlier: Comparison, learner: Reading, references: Sequence[Reading], method: Method) -> Comparison:
    """The curves and peaks by `method`, with the verdicts of an earlier comparison of the same readings."""
    learner, *references = with_word_times(learner, references)
    return _with_curves(earlier, learner, stand_ins(learner, references) or references, method)


def _with_curves(earlier: Comparison, learner: Reading, references: Sequence[Reading], method: Method) -> Comparison:
    curves = curves_of(learner, references, method)
    distances = word_distances(learner.words, curves)
    beyond = beyond_natives(curves, references, method) if len(curves.times) else None
    return replace(
        earlier,
        method=method,
        curves=curves,
        peaks=find_peaks(curves, learner, references, beyond),
        words=tuple(replace(judged, distance=far) for judged, far in zip(earlier.words, distances, strict=True)),
        models=tuple(reference.name for reference in references if reference.is_model),
    )
