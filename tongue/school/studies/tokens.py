"""The tokens of many lessons, and the tongue's shape in each. A token is one phone as one speaker said it once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tongue.core.signals import Word
from tongue.school.studies.selection import ids
from tongue.speech.phones import sound_of
from tongue.store import research
from tongue.store.database import Store
from tongue.store.outlines import Outlines, load_outlines
from tongue.store.recordings import Stored, load_reading
from tongue.trajectories.posing import Axes, Shapes, axes_of, shapes_at

MIDDLE = (0.5,)
ASSUMED_DEPTH, ASSUMED_SIZE, STATED = "assumed depth", "assumed size", "stated"

_PLAIN = ["recording_id", "sentence", "position", "word", "phone_index", "phone", "sound", "place"]
_SPAN = ["start_time", "end_time"]


@dataclass(frozen=True, eq=False)
class Traced:
    """One lesson's tokens."""

    lesson: Stored
    rows: slice
    """Of the table of tokens."""
    times: np.ndarray
    """(tokens * moments,), token by token."""
    shapes: Shapes
    """At those times, in mm on `axes`."""
    axes: Axes | None = None
    """None if the tongue is not seen, or is out of step with the audio."""
    scale: str | None = None
    """What the millimetres rest on."""


def tokens_of(store: Store, lessons: Sequence[Stored], sounds: tuple[str, ...] = ()) -> pd.DataFrame:
    """As `store.research.tokens`, by recording and in the text's order. Those of a native, or of a lesson that waits
    to be compared, have no verdicts."""
    compared, others = _by_source(store, lessons)
    table = research.tokens(store, ids(compared), sounds).astype({"flagged": "boolean"})
    plain = pd.DataFrame([row for lesson in others for row in _plain_tokens(store, lesson)], columns=_PLAIN + _SPAN)
    plain = plain[plain.sound.isin(sounds)] if sounds else plain
    table = pd.concat([table, plain.astype(table.dtypes[plain.columns])])
    return table.sort_values(["recording_id", "position", "phone_index"], ignore_index=True)


def sound_counts(store: Store, lessons: Sequence[Stored]) -> Counter[str]:
    """How many tokens there are of each sound."""
    return store.remembered(_sound_counts, *(tuple(part) for part in _by_source(store, lessons)))


def _sound_counts(store: Store, compared: Sequence[Stored], others: Sequence[Stored]) -> Counter[str]:
    plain = Counter(str(row[_PLAIN.index("sound")]) for lesson in others for row in _plain_tokens(store, lesson))
    return Counter(research.sound_counts(store, ids(compared))) + plain


def _by_source(store: Store, lessons: Sequence[Stored]) -> tuple[list[Stored], list[Stored]]:
    """The lessons whose words are in the tables, and those whose words are only in their readings."""
    fresh = research.up_to_date(store)
    return [one for one in lessons if one.id in fresh], [one for one in lessons if one.id not in fresh]


def _plain_tokens(store: Store, lesson: Stored) -> Iterator[tuple[object, ...]]:
    def phones(word: Word) -> list[tuple[object, ...]]:
        own = [(p.symbol, sound_of(p), p.place or None, p.start, p.end) for p in word.phones]
        return [*own] or [(None, word.text.lower(), None, word.start, word.end)]

    for position, word in enumerate(load_reading(store, lesson).words):
        for index, phone in enumerate(phones(word) if word.said else ()):
            yield lesson.id, word.sentence + 1, position, word.text, index, *phone


def trace(
    store: Store, lessons: Sequence[Stored], tokens: pd.DataFrame, moments: Sequence[float] = MIDDLE
) -> Iterator[Traced]:
    """Each lesson's shapes, at these shares of the way through each of its rows of `tokens`, in that table's order."""
    numbers, (starts, ends) = tokens.recording_id.to_numpy(), tokens[_SPAN].to_numpy().T
    present = set(np.unique(numbers).tolist())
    lessons = sorted((lesson for lesson in lessons if lesson.id in present), key=lambda lesson: lesson.id)
    words = research.word_spans(store, ids(_by_source(store, lessons)[0]))
    edges, rows_of = words[_SPAN].to_numpy(), words.groupby("recording_id").indices
    for lesson in lessons:
        rows = slice(*np.searchsorted(numbers, [lesson.id, lesson.id + 1]))
        times = (starts[rows, None] + (ends[rows] - starts[rows])[:, None] * moments).ravel()
        outlines = load_outlines(store, lesson)
        spans = edges[rows_of[lesson.id]] if lesson.id in rows_of else load_reading(store, lesson).spans
        axes = axes_of(outlines.contours, spans, outlines.aspect, outlines.mm_per_unit)
        if axes is None or outlines.offset is None:
            yield Traced(lesson, rows, times, Shapes.unseen(len(times)))
        else:
            filmed = shapes_at(outlines.contours, times, outlines.aspect)
            shapes = Shapes(filmed.frames, axes.to_mm(filmed.points), filmed.confidence)
            yield Traced(lesson, rows, times, shapes, axes, scale_of(lesson, outlines))


def scale_of(lesson: Stored, outlines: Outlines) -> str:
    """What a lesson's millimetres rest on."""
    if not outlines.mm_per_unit:
        return ASSUMED_SIZE
    stated = outlines.scale_stated or lesson.tracker == "imported" or lesson.used_options().setup.depth_mm
    return STATED if stated else ASSUMED_DEPTH
