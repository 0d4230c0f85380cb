"""A selection's lessons under one choice of features and stream."""

from collections.abc import Sequence

from tongue.core.errors import Busy, TongueError
from tongue.school.lessons import compare_stored
from tongue.school.studies.selection import ids
from tongue.store import research
from tongue.store.comparisons import load_lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.trajectories.results import Method


def lacking(store: Store, lessons: Sequence[Stored], method: Method) -> list[Stored]:
    """The compared lessons that have no comparison by a method against the references that they have today."""
    present = store.remembered(research.compared_by, ids(lessons), method)
    return [lesson for lesson in lessons if lesson.comparison_id is not None and lesson.id not in present]


def compare_by(store: Store, lesson: Stored, method: Method) -> str | None:
    """Store a lesson's comparison by a method beside the one that it shows, or say why it cannot have one."""
    assert lesson.comparison_id is not None
    try:
        references = load_lesson(store, lesson.comparison_id).remaining_references
        compare_stored(store, lesson, references, method, shown=False)
    except Busy:
        raise
    except TongueError as error:
        return str(error)
    return None
