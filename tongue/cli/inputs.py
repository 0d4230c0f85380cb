"""Check and read the recordings that `tongue compare` is given."""

import filecmp
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from tongue.core.errors import BadFile
from tongue.core.options import Options
from tongue.core.reading import Reading
from tongue.core.signals import Progress, part_of
from tongue.io.recording import Recording
from tongue.pipeline import read_recording
from tongue.speech.align import WrongText


def check_distinct(recordings: Sequence[Recording]) -> None:
    """Refuse a recording that is given twice, under any name. The first is the learner's."""
    for (index, one), (_, other) in combinations(enumerate(recordings), 2):
        if one.files.keys() == other.files.keys() and all(
            filecmp.cmp(file, other.files[ending], shallow=False) for ending, file in one.files.items()
        ):
            if index == 0:
                raise BadFile(other.path, "is the learner's own recording, so it cannot be a reference")
            raise BadFile(other.path, f"is the same recording as the reference {one.path.name}, so give it once")


def read_together(
    recordings: Sequence[Recording], options: Sequence[Options], progress: Progress, *, with_mutis: bool
) -> list[Reading]:
    """Read a learner and references, each by its own options. A TextGrid beside one tells the text for the others."""
    teller = next((recording for recording in (*recordings[1:], recordings[0]) if recording.words), None)
    readings = []
    for index, (recording, own) in enumerate(zip(recordings, options, strict=True)):
        if recording.words and own.text is None and not recordings[0].sound:  # no audio is to be judged
            recording = replace(recording, sound=None)
        step = part_of(progress, index / len(recordings), (index + 1) / len(recordings))
        try:
            readings.append(read_recording(recording, own, step, teller.words if teller else (), with_mutis=with_mutis))
        except WrongText as error:
            if teller is None or own.text is not None:
                raise
            cause = f"has a TextGrid of another text than the one that is heard in {recording.path.name}"
            raise BadFile(teller.path, cause) from error
    return readings
