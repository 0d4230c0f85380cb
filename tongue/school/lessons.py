"""Compare stored recordings, and keep the comparisons up to date."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager

import numpy as np

from tongue.core.errors import Busy, TongueError, explain
from tongue.core.reading import Reading
from tongue.core.signals import Contours
from tongue.feedback.compare import compare, recompare, with_word_times
from tongue.store import comparisons, corrections, recordings, sets
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.trajectories.results import Method


def readings_of(store: Store, learner: Stored, references: Sequence[Stored]) -> list[Reading]:
    """The learner and the references, corrected, each with word times if any of them has some."""
    stored = [learner, *references]
    first, *others = (recordings.load_reading(store, one) for one in stored)
    timed = zip(stored, with_word_times(first, others), strict=True)
    return [corrections.with_boundaries(store, one.id, r) if r.timing == "carried" else r for one, r in timed]


def draft_lesson(store: Store, learner: Stored, references: Sequence[Stored], method: Method = Method()) -> Lesson:
    """An up-to-date comparison, which is made if need be. Nothing is stored: `keep_lesson` does that."""
    if any(r.speaker.simulated != learner.speaker.simulated for r in references):
        raise TongueError("Simulated and real recordings cannot be compared with each other.")
    references = sorted(references, key=lambda r: r.id)
    current = {how: number for how, (number, fresh) in comparisons.made_of(store, learner, references).items() if fresh}
    if method in current:
        return comparisons.load_lesson(store, current[method])
    mine, *theirs = readings_of(store, learner, references)
    if current:
        result = recompare(comparisons.load_lesson(store, min(current.values())).comparison, mine, theirs, method)
    else:
        result = compare(mine, theirs, method=method)
    reviews = corrections.reviews(store, learner.id, [judgement.word for judgement in result.words])
    return Lesson(None, learner, list(references), result, reviews, outdated=False)


def keep_lesson(store: Store, lesson: Lesson, *, shown: bool = True) -> int:
    """Store a draft, and give its id. `shown` makes it the comparison that the recording's lesson shows."""
    if lesson.id is None:
        return comparisons.save_comparison(store, lesson, shown=shown)
    if shown and lesson.learner.comparison_id != lesson.id:
        recordings.update(store, lesson.learner.id, comparison_id=lesson.id)
    return lesson.id


def compare_stored(
    store: Store, learner: Stored, references: Sequence[Stored], method: Method = Method(), *, shown: bool = True
) -> int:
    return keep_lesson(store, draft_lesson(store, learner, references, method), shown=shown)


def current_lesson(store: Store, learner: Stored) -> Lesson | None:
    """The recording's lesson, first made or brought up to date if it can be. None if there is nothing to
    compare with."""
    if learner.comparison_id is None:
        references = sets.usual_references(store, learner)
        return comparisons.load_lesson(store, compare_stored(store, learner, references)) if references else None
    lesson = comparisons.load_lesson(store, learner.comparison_id)
    if not lesson.outdated:
        return lesson
    references = [
        r for r in sets.possible_references(store, learner) if r in lesson.references
    ] or sets.usual_references(store, learner)
    if not references:
        return lesson
    return comparisons.load_lesson(store, compare_stored(store, learner, references, lesson.comparison.method))


def catch_up(store: Store) -> None:
    """Compare the learners who have not been yet, and redo comparisons whose recordings have changed.

    One that cannot be made is left: its review page says why.
    """
    for stored in recordings.recordings(store).values():
        if stored.comparison_id is None and stored.speaker.role == "learner":
            with _if_possible():
                current_lesson(store, stored)
    for number, references, method in comparisons.outdated(store):
        with _if_possible():
            learner, *others = (recordings.recording(store, i) for i in (number, *references))
            compare_stored(store, learner, others, method, shown=False)


def take_up(store: Store, added: Set[int]) -> None:
    """Give native recordings that were just added to the lessons that used all the rest of their set. A lesson that
    has been released stays as the teacher saw it."""
    known = recordings.recordings(store)
    if not any(r.id in added and r.speaker.role == "native" for r in known.values()):
        return
    for stored in known.values():
        if stored.comparison_id is None or stored.released:
            continue
        with _if_possible():
            usual = {r.id: r for r in sets.usual_references(store, stored)}
            if added.isdisjoint(usual):
                continue
            lesson = comparisons.load_lesson(store, stored.comparison_id)
            if usual.keys() - added == {r and r.id for r in lesson.references}:
                compare_stored(store, stored, list(usual.values()), lesson.comparison.method)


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
    tracings = {
        stored.tracker.split()[0]: recordings.original_reading(store, stored).contours
    } | recordings.load_tracings(store, stored)
    tracings |= {name: c for name, c in recordings.load_playback(store, stored).overlays.items() if name == "imported"}
    now = recordings.load_reading(store, stored).contours
    rows = np.isin(now.frames, list(corrections.corrected_frames(store, stored.id)))
    if rows.any():
        tracings["corrected"] = Contours(now.frames[rows], now.times[rows], now.points[rows], now.confidence[rows])
    return tracings
