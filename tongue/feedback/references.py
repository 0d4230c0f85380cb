"""What a learner is compared with, and what there is to say about that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.model import builtin_references, can_say
from tongue.core.errors import TongueError
from tongue.core.notes import Note
from tongue.core.numerics import mean
from tongue.core.options import MAX_REFERENCES
from tongue.core.reading import Reading
from tongue.core.signals import Phone, Word
from tongue.speech.passage import said_by_both
from tongue.trajectories.results import Curves


def check_count(references: int) -> None:
    if references > MAX_REFERENCES:
        raise TongueError(f"A comparison takes up to {MAX_REFERENCES} native recordings.")


def check_texts(learner: Reading, references: Sequence[Reading]) -> None:
    """Refuse references of which none is of the learner's text."""
    strangers = _of_other_texts(learner, references)
    if strangers and len(strangers) == len(references):
        names = " or ".join(reference.name for reference in strangers)
        raise TongueError(f"{learner.name} has no words in common with {names}: they are of different texts.")


def _of_other_texts(learner: Reading, references: Sequence[Reading]) -> list[Reading]:
    if not len(learner.spans):
        return []
    return [r for r in references if len(r.spans) and not said_by_both(learner.words, r.words)]


def stand_ins(learner: Reading, references: Sequence[Reading]) -> list[Reading]:
    """The built-in models' readings of the learner's words, if there is a tongue to compare and no native's."""
    if any(r.has_contours for r in references) or not (learner.has_contours and can_say(learner)):
        return []
    return [model.reading_for(learner) for model in builtin_references()]


def excused(words: Sequence[Word], references: Sequence[Reading], fine_below: float) -> list[Word]:
    """Lower the log odds of each substitution that a native reference also makes, since that is an accent.

    The reference that makes it most clearly decides by how much: several who each share a little excuse only a little.
    """
    shared: dict[tuple[int, str, str | None, str | None], float] = {}
    for reference in references:
        for mine, theirs in said_by_both(words, reference.words):
            for phone in reference.words[theirs].phones:
                if phone.audio:
                    error = mine, phone.symbol, phone.audio.instead, phone.audio.added
                    shared[error] = max(shared.get(error, 0), phone.audio.log_odds - fine_below)

    def lowered(position: int, phone: Phone) -> Phone:
        audio = phone.audio
        excuse = audio and shared.get((position, phone.symbol, audio.instead, audio.added))
        return replace(phone, audio=audio.shifted(-excuse)) if audio and excuse else phone

    return [
        replace(word, phones=tuple(lowered(position, phone) for phone in word.phones))
        for position, word in enumerate(words)
    ]


def native_durations(learner: Reading, references: Sequence[Reading]) -> list[float | None]:
    """The mean length of each of the learner's words in the references, in seconds."""
    durations = np.full((len(references), len(learner.words)), np.nan)
    for row, reference in zip(durations, references, strict=True):
        for mine, theirs in said_by_both(learner.words, reference.words):
            row[mine] = reference.words[theirs].duration
    return [None if np.isnan(seconds) else seconds for seconds in mean(durations).round(4).tolist()]


def remarks_on(learner: Reading, references: Sequence[Reading], curves: Curves) -> list[Note]:
    """`references` are those that the curves are against."""
    accents = sorted({r.accent.strip().casefold(): r.accent.strip() for r in references if r.accent.strip()}.values())
    tracked = [reading for reading in (learner, *references) if reading.has_contours and not reading.is_model]
    trackers = {reading.tracker.split()[0] for reading in tracked} - {"imported"}
    offset = learner.offset or 0
    notes = {
        Note("audio_late" if offset > 0 else "audio_early", (abs(offset),)): offset != 0,
        Note("no_offset_fits"): learner.offset is None,
        Note("model_references"): any(reference.is_model for reference in references),
        **{Note("reference_unused", (stranger.name,)): True for stranger in _of_other_texts(learner, references)},
        Note("peaks_from_distance"): len(curves.times) and np.isnan(curves.correlation).all(),
        Note("carried_times"): any(reading.timing == "carried" for reading in (learner, *references)),
        Note("no_word_times"): not len(learner.spans),
        Note("mixed_accents", (", ".join(accents),)): len(accents) > 1,
        Note("mixed_trackers"): len(trackers) > 1,
    }
    return [note for note, applies in notes.items() if applies]
