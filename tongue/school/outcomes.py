"""What came of a job, and which of its failures a later job has put right."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from tongue.io.folders import name_key
from tongue.school.intake import Addition


@dataclass(frozen=True)
class Failure:
    """One sentence, and what it is about, so that it can go once that has been put right."""

    sentence: str
    speaker: str = ""
    file: str = ""
    recording: int | None = None

    def __str__(self) -> str:
        return f"{self.speaker}: {self.sentence}" if self.speaker else self.sentence


@dataclass
class Outcome:
    done: list[int] = field(default_factory=list)
    """The ids of the recordings that were added or analysed again."""
    skipped: list[int] = field(default_factory=list)
    """The ids of those that were stored already."""
    failures: list[Failure] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    cancelled: bool = False

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(
            self.done + other.done,
            self.skipped + other.skipped,
            self.failures + other.failures,
            self.remarks + other.remarks,
            self.cancelled or other.cancelled,
        )

    def summary(self) -> str:
        counts = f"{len(self.done)} analysed, {len(self.skipped)} already stored, {len(self.failures)} failed."
        return f"Cancelled. {counts}" if self.cancelled else counts


def decode_outcome(content: bytes) -> Outcome:
    """In store format 1, a failure was only its sentence."""
    fields = msgspec.json.decode(content)
    fields["failures"] = [{"sentence": one} if isinstance(one, str) else one for one in fields.get("failures", [])]
    return msgspec.convert(fields, Outcome)


def still_standing(failures: Sequence[Failure], additions: Sequence[Addition], later: Outcome) -> list[Failure]:
    """Those of an earlier job's failures that a later job, with these additions, has had no new try at.

    A new try is at the same recording, or at a file or zip of the same name.
    """
    tried = {(name_key(failure.speaker), _stem(failure.file)) for failure in later.failures if failure.file}
    for addition in additions:
        parts = [part for path in (addition.path, *addition.more_paths) for part in Path(path).parts]
        tried |= {(name_key(addition.person.name), _stem(part)) for part in parts}
    stems = {stem for _, stem in tried}
    recordings = {*later.done, *(failure.recording for failure in later.failures)}

    def was_tried(failure: Failure) -> bool:
        speaker, stem = name_key(failure.speaker), _stem(failure.file)
        if failure.recording is not None:
            return failure.recording in recordings
        if not speaker or failure.file.lower().endswith(".zip"):
            return bool(stem) and stem in stems
        return (speaker, stem) in tried

    return [failure for failure in failures if not was_tried(failure)]


def _stem(name: str) -> str:
    return name_key(name.split(".")[0])
