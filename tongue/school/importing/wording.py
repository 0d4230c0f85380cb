"""A plan in words, for the page's table and the command's."""

from tongue.school.importing.entries import ClassList, Entry
from tongue.school.importing.rows import Plan, Row


def contents(entry: Entry) -> str:
    """What a usable entry holds, such as "6.9 s, pictures, audio, with wolf.TextGrid"."""
    parts = [f"{entry.duration:.1f} s"] if entry.duration else []
    if entry.has_pictures or entry.has_contours:
        parts.append("pictures" if entry.has_pictures else "contours")
    if not entry.needs_rate:
        parts.append("no audio" if not entry.has_audio else "audio" if len(parts) > 1 else "audio alone")
    if entry.companions:
        parts.append("with " + ", ".join(entry.companions))
    return ", ".join(parts)


def list_contents(one: ClassList) -> str:
    count = len({line.person.name for line in one.people.values()})
    return one.problem or f"The class list, with {counted(count, 'name')}."


def unrecorded(plan: Plan) -> str:
    names = ", ".join(person.name for person in plan.unrecorded)
    return f"On the class list, and added with no recording from these files: {names}." if names else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def as_lines(plan: Plan) -> list[str]:
    """A line for each entry, with any remarks below it."""
    lines = [f"{one.name}: {list_contents(one)}" for one in plan.lists]
    for row in plan.rows:
        lines.append(f"{row.entry.name}: {_summary(row)}")
        lines += [f"    {remark}" for remark in row.remarks if row.ready]
    return [*lines, unrecorded(plan)] if plan.unrecorded else lines


def _summary(row: Row) -> str:
    if row.ready and row.person:
        return f"{row.speaker}, {row.person.role}, {row.recorded_on} ({contents(row.entry)})"
    return " ".join(["not used.", row.entry.problem or " ".join(question.sentence for question in row.questions)])
