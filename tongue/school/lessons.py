"""Compare stored recordings, and keep the comparisons up to date."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tongue.core.errors import Busy, TongueError, explain
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.feedback.references import stand_ins
from tongue.feedback.results import Comparison
from tongue.pipeline import compare, recompare
from tongue.school.rescoring import rescored
from tongue.store import comparisons, corrections, recordings, sets
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import Stored
from tongue.store.word_reviews import reviews
from tongue.trajectories.carrying import with_word_times
from tongue.trajectories.results import Method


@dataclass(frozen=True, eq=False)
class Compared:
    """What one row of a lesson's curves is against."""

    reading: Reading
    stored: Stored | None
    """None for a built-in model."""


def readings_of(store: Store, learner: Stored, references: Sequence[Stored]) -> list[Reading]:
    """The learner and the references, corrected, each with word times if any of them has some."""
    stored = [learner, *references]
    first, *others = (recordings.load_reading(store, one) for one in stored)
    timed = zip(
        stored, with_word_times(first, others) if others else [_with_earlier_times(store, learner, first)], strict=True
    )
    return [
        corrections.with_boundaries(r, reviews(store, one.id, one.pieces, r.words)) if r.timing == "carried" else r
        for one, r in timed
    ]


def _with_earlier_times(store: Store, stored: Stored, reading: Reading) -> Reading:
    """A silent recording keeps the word times that it took from its references, even once they are deleted."""
    if len(reading.spans) or stored.comparison_id is None or not stored.has_text:
        return reading
    earlier = comparisons.load_lesson(store, stored.comparison_id)
    same_text = reading.assumed_text or [w.text for w in reading.words] == [w.text for w in earlier.words]
    if earlier.comparison.approximate and same_text:
        return replace(reading, words=tuple(earlier.words), timing="carried")
    return reading


def references_of(store: Store, lesson: Lesson) -> list[Compared | None]:
    """One for each row of the curves; None for a recording that has been deleted."""
    if lesson.comparison.models:
        return list(_models_for(recordings.load_reading(store, lesson.learner), tuple(lesson.words)))
    return [Compared(recordings.load_reading(store, r), r) if r else None for r in lesson.references]


@lru_cache(maxsize=4)
def _models_for(learner: Reading, words: tuple[Word, ...]) -> tuple[Compared, ...]:
    return tuple(Compared(model, None) for model in stand_ins(replace(learner, words=words), ()))


def draft_lesson(store: Store, learner: Stored, references: Sequence[Stored], method: Method = Method()) -> Lesson:
    """An up-to-date comparison, which is made if need be. With no references it is against the built-in models.

    Nothing is stored: `keep_lesson` does that.
    """
    learner, *references = (
        recordings.recording(store, r.id) for r in (learner, *sorted(references, key=lambda r: r.id))
    )
    if any(r.speaker.simulated != learner.speaker.simulated for r in references):
        raise TongueError("Simulated and real recordings cannot be compared with each other.")
    current = {how: number for how, (number, fresh) in comparisons.made_of(store, learner, references).items() if fresh}
    if method in current:
        return comparisons.load_lesson(store, current[method])
    if current:
        mine, *theirs = readings_of(store, learner, references)
        earlier = comparisons.load_lesson(store, min(current.values()))
        result = recompare(earlier.comparison, replace(mine, words=tuple(earlier.words)), theirs, method)
    else:
        result = _compare(store, learner, references, method)
    reviewed = reviews(store, learner.id, learner.pieces, [judgement.word for judgement in result.words])
    return Lesson(None, learner, list(references), result, reviewed, outdated=False)


def _compare(store: Store, learner: Stored, references: Sequence[Stored], method: Method) -> Comparison:
    mine, *theirs = readings_of(store, learner, references)
    return compare(rescored(store, learner, mine), theirs, method=method)


def rehearse(store: Store, lesson: Lesson) -> None:
    """Compare a lesson's recordings and store nothing. What is derived from each pair of readings is remembered, so a
    change of references is then quick."""
    with suppress(TongueError):  # a real comparison will say so
        if references := lesson.remaining_references or sets.usual_references(store, lesson.learner):
            _compare(store, lesson.learner, references, Method())


def keep_lesson(store: Store, lesson: Lesson, *, shown: bool = True) -> int:
    """Store a draft, and give its id. `shown` makes it the comparison that the recording's lesson shows."""
    if lesson.id is None:
        return comparisons.save_comparison(store, lesson, shown=shown)
    if shown and lesson.learner.comparison_id != lesson.id:
        comparisons.show(store, lesson.learner.id, lesson.id)
    return lesson.id


def compare_stored(
    store: Store, learner: Stored, references: Sequence[Stored], method: Method = Method(), *, shown: bool = True
) -> int:
    return keep_lesson(store, draft_lesson(store, learner, references, method), shown=shown)


def current_lesson(store: Store, learner: Stored) -> Lesson:
    """The recording's lesson, first made or brought up to date if need be."""
    learner = recordings.recording(store, learner.id)
    if learner.comparison_id is None:
        return comparisons.load_lesson(store, compare_stored(store, learner, sets.usual_references(store, learner)))
    lesson = comparisons.load_lesson(store, learner.comparison_id)
    if not lesson.outdated:
        return lesson
    number = _compare_again(store, learner, lesson.reference_ids, lesson.comparison.method)
    return comparisons.load_lesson(store, number)


def _compare_again(store: Store, learner: Stored, used: Sequence[int | None], method: Method) -> int:
    """Renew what a lesson shows, with those of its references that still suit it; if none does, with the usual ones.

    A lesson that was against the built-in models stays so, unless its text is no longer the one that it had.
    """
    references = [r for r in sets.possible_references(store, learner) if r.id in used and learner.has_text]
    if not references and (used or comparisons.text_has_changed(store, learner)):
        references = sets.usual_references(store, learner)
    return compare_stored(store, learner, references, method)


def redo(store: Store, stored: Stored) -> None:
    """Make again, by today's method, a recording's lesson and its other comparisons whose references are all there."""
    older = comparisons.of_older_method(store, stored.id)
    if stored.comparison_id is not None:
        lesson = comparisons.load_lesson(store, stored.comparison_id)
        _compare_again(store, stored, lesson.reference_ids, lesson.comparison.method)
    for used, method in older:
        _compare_aside(store, stored.id, used, method)


def _compare_aside(store: Store, number: int, used: Sequence[int | None], method: Method) -> None:
    """Renew a comparison that no lesson shows. One that has lost a reference stays as it was."""
    if None not in used:
        with _if_possible():
            learner, *others = (recordings.recording(store, i) for i in (number, *filter(None, used)))
            compare_stored(store, learner, others, method, shown=False)


def catch_up(store: Store) -> None:
    """Compare the learners who have not been yet, offer new natives to the lessons, and redo comparisons whose
    recordings have changed. A lesson that has been released changes only if its own recording was corrected.

    One that cannot be made is left: its review page says why.
    """
    if added := sets.new_natives(store):
        _take_up(store, added)
        sets.settle_natives(store, added)
    for stored in recordings.recordings(store).values():
        if stored.comparison_id is None and stored.speaker.role == "learner":
            with _if_possible():
                current_lesson(store, stored)
    for number, used, method, shown in comparisons.outdated(store):
        if shown:
            with _if_possible():
                current_lesson(store, recordings.recording(store, number))
        else:
            _compare_aside(store, number, used, method)


def _take_up(store: Store, added: set[int]) -> None:
    """Give new native recordings to the unreleased lessons that used all the rest of their set."""
    for number, (used, method) in comparisons.references_used(store).items():
        with _if_possible():
            stored = recordings.recording(store, number)
            usual = [] if stored.released else sets.usual_references(store, stored)
            wanted, present = {r.id for r in usual}, set(used) - {None}
            if wanted - added <= present < wanted:
                compare_stored(store, stored, usual, method)


@contextmanager
def _if_possible() -> Iterator[None]:
    try:
        yield
    except Busy:
        raise
    except Exception as error:  # one lesson must not hold up the queue
        explain(error)


def tracings_of(store: Store, stored: Stored) -> dict[str, Contours]:
    """Every tracing of a recording's frames: each tracker's own, an imported one, and the frames that were
    corrected."""
    if not stored.has_contours:
        return {}
    tracings = {stored.tracker.split()[0]: recordings.original_reading(store, stored).contours}
    tracings |= recordings.load_tracings(store, stored)
    tracings |= {name: c for name, c in recordings.load_playback(store, stored).overlays.items() if name == "imported"}
    now = recordings.load_reading(store, stored).contours
    rows = np.isin(now.frames, list(corrections.corrected_frames(store, stored.id)))
    if rows.any():
        tracings["corrected"] = Contours(now.frames[rows], now.times[rows], now.points[rows], now.confidence[rows])
    return tracings
