"""From a file to a `Reading`: track the tongue, then find the words. `tongue.feedback.compare` goes on from there."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tongue.core.errors import TongueError
from tongue.core.options import NO_TEXT, Options
from tongue.core.reading import Reading, Timing
from tongue.core.signals import Progress, Word, part_of, silently
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.speech import passage, wav2vec2
from tongue.speech.align import NoSpeech, WrongText, align
from tongue.speech.phones import with_phones
from tongue.tracking.scan import Scan, scan
from tongue.trajectories.mutis import mutis_of

TRACKING_SHARE = 0.6


def read(path: Path | str, options: Options = Options(), *, progress: Progress = silently) -> Reading:
    """Track a recording and find its words."""
    return read_together([path], options, progress=progress)[0]


def read_together(
    paths: Sequence[Path | str], options: Options = Options(), *, with_mutis: bool = True, progress: Progress = silently
) -> list[Reading]:
    """Read recordings of one text. If none is given, a TextGrid beside one of them tells it for the others."""
    check_text(options.text)
    recordings = [open_recording(path, rate=options.rate, offset=options.offset or 0) for path in paths]
    known = next((r.words for r in [*recordings[1:], recordings[0]] if r.words), ())
    readings = []
    for index, recording in enumerate(recordings):
        own = part_of(progress, index / len(recordings), (index + 1) / len(recordings))
        scanned = scan(
            recording, options, describe=mutis_of if with_mutis else None, progress=part_of(own, 0, TRACKING_SHARE)
        )
        readings.append(reading_of(recording, scanned, options, part_of(own, TRACKING_SHARE, 1), known))
    return readings


def check_text(text: str | None) -> None:
    """Refuse a text that cannot be used, before any long work."""
    if text not in (None, NO_TEXT):
        passage.parse(text)


def reading_of(
    recording: Recording, scanned: Scan, options: Options, progress: Progress = silently, known: Sequence[Word] = ()
) -> Reading:
    """A scanned recording with its words, and its pictures in step with them."""
    return with_words(tracked(recording, scanned, options), recording, options, progress, known)


def tracked(recording: Recording, scanned: Scan, options: Options) -> Reading:
    """A reading with no words yet. The recording must have been opened with the options' offset, if they give one."""
    return Reading(
        recording.path.name,
        scanned.contours,
        mutis=scanned.mutis,
        aspect=recording.pictures.aspect if recording.pictures else 1.0,
        mm_per_unit=recording.mm_per_unit if scanned.mm_per_px is None else scanned.mm_per_px,
        tracker=scanned.tracker,
        notes=(*recording.notes, *scanned.notes),
        offset=options.offset or 0.0,
    )


def with_words(
    reading: Reading, recording: Recording, options: Options, progress: Progress = silently, known: Sequence[Word] = ()
) -> Reading:
    """Find and score the words afresh, and put the pictures in step with them. Nothing is tracked again."""
    words, timing = find_words(recording, options, progress, known)
    reading = replace(reading, words=words, timing=timing, assumed_text=options.text is None and timing == "none")
    return in_step(reading, options.offset)


def in_step(reading: Reading, offset: float | None) -> Reading:
    """Move the frames' times to the audio's clock, by `offset` in place of the one that they had. None finds it."""
    return reading.with_offset(offset or 0.0)


def find_words(
    recording: Recording, options: Options = Options(), progress: Progress = silently, known: Sequence[Word] = ()
) -> tuple[tuple[Word, ...], Timing]:
    """The words of the text at their times: a TextGrid's if there is one, else found in the sound, else none.

    With no text and no TextGrid, the text is the `known` words, a raw export's prompt or the built-in passage.
    """
    text = options.text
    if text == NO_TEXT:
        return (), "none"
    if recording.words and text is None:
        return with_phones(passage.with_sentences(recording.words)), "textgrid"
    untimed = passage.with_sentences([Word(word.text) for word in known])
    words = passage.parse(text) if text is not None else untimed or passage.parse(passage.WOLF)
    timed = passage.timed_from(words, recording.words)
    if any(word.said for word in timed):
        return with_phones(timed), "textgrid"
    samples = recording.audio(wav2vec2.RATE)
    if samples is not None:
        if recording.prompt and text is None and not known:
            with suppress(TongueError):  # a prompt is often only a label
                return align(samples, passage.parse(recording.prompt), recording.path, progress), "sound"
        with suppress(NoSpeech):
            return align(samples, words, recording.path, progress), "sound"
    if recording.words:
        raise WrongText(recording.path, "has word times that are not of the given text")
    return words, "none"
