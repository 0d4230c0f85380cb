"""The names by which the teacher and the researcher know a lesson's references."""

from tongue.store.lesson import Lesson
from tongue.ui.shared.shell import distinct


def model_name(name: str) -> str:
    return f"{name} (built-in model)" if "model" not in name.lower() else f"{name} (built in)"


def reference_names(lesson: Lesson, *, named: bool = True) -> list[str]:
    """One for each row of the curves."""
    if lesson.comparison.models:
        return [model_name(name) for name in lesson.comparison.models]
    labels = {i: r.speaker.label(named=named) if r else "a removed reference" for i, r in enumerate(lesson.references)}
    return list(distinct(labels).values())
