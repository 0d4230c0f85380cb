"""From a file to a `Reading`: track the tongue, then find the words. `tongue.feedback.compare` goes on from there."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options
from tongue.core.reading import Reading, Timing
from tongue.core.signals import Progress, Word, part_of, silently
from tongue.io.audio import read_audio
from tongue.io.files import open_recording
from tongue.io.recording import Recording
from tongue.speech import passage, wav2vec2
from tongue.speech.align import NoSpeech, align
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
    if options.text is not None:
        passage.parse(options.text)
    recordings = [open_recording(path, rate=options.rate, offset=options.offset) for path in paths]
    known = next((r.words for r in [*recordings[1:], recordings[0]] if r.words), ())
    readings = []
    for index, recording in enumerate(recordings):
        own = part_of(progress, index / len(recordings), (index + 1) / len(recordings))
        scanned = scan(
            recording, options, describe=mutis_of if with_mutis else None, progress=part_of(own, 0, TRACKING_SHARE)
        )
        readings.append(reading_of(recording, scanned, options.text, part_of(own, TRACKING_SHARE, 1), known))
    return readings


def reading_of(
    recording: Recording, scanned: Scan, text: str | None, progress: Progress = silently, known: Sequence[Word] = ()
) -> Reading:
    words, timing = find_words(recording, text, progress, known)
    return Reading(
        recording.path.name,
        scanned.contours,
        words,
        timing,
        scanned.mutis,
        recording.pictures.aspect if recording.pictures else 1.0,
        recording.mm_per_unit if scanned.mm_per_px is None else scanned.mm_per_px,
        scanned.tracker,
        notes=scanned.notes,
        assumed_text=text is None and timing == "none",
    )


def find_words(
    recording: Recording, text: str | None = None, progress: Progress = silently, known: Sequence[Word] = ()
) -> tuple[tuple[Word, ...], Timing]:
    """The words of the text at their times: a TextGrid's if there is one, else found in the sound, else none.

    With no `text` and no TextGrid, the text is the `known` words, a raw export's prompt or the built-in passage.
    """
    if recording.words and text is None:
        return with_phones(passage.with_sentences(recording.words)), "textgrid"
    untimed = passage.with_sentences([Word(word.text) for word in known])
    words = passage.parse(text) if text is not None else untimed or passage.parse(passage.WOLF)
    timed = passage.timed_from(words, recording.words)
    if any(word.said for word in timed):
        return with_phones(timed), "textgrid"
    samples = read_audio(recording.sound, wav2vec2.RATE) if recording.sound else None
    if samples is not None:
        if recording.prompt and text is None and not known:
            with suppress(TongueError):  # a prompt is often only a label
                return align(samples, passage.parse(recording.prompt), recording.path, progress), "sound"
        with suppress(NoSpeech):
            return align(samples, words, recording.path, progress), "sound"
    if recording.words:
        raise BadFile(recording.path, "has word times that are not of the given text")
    return words, "none"
