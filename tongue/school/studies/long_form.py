"""A study's export: a row for each point of the tongue, at each moment of each token."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from tongue.core.errors import TongueError
from tongue.core.geometry import POINTS
from tongue.core.signals import LEFT_OUT
from tongue.io.tables import Nested
from tongue.school.studies.selection import about, ids
from tongue.school.studies.tokens import Traced, sound_counts, tokens_of, trace
from tongue.store import research
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.trajectories.posing import polar

MAX_ROWS = 20_000_000
_ROWS_AT_ONCE = 100_000


def most_rows(store: Store, lessons: Sequence[Stored], sounds: tuple[str, ...] = (), moments: int = 1) -> int:
    """The export's length if the tongue is seen throughout."""
    counts = sound_counts(store, lessons)
    return sum(counts[sound] for sound in sounds or counts) * moments * POINTS


def long_form(
    store: Store, lessons: Sequence[Stored], sounds: tuple[str, ...] = (), moments: int = 1
) -> Iterator[Nested]:
    """The table in parts. One moment is the middle of the token, and more are spread from its start to its end.

    A moment at which the tongue is not seen has one row, with no point. No row names anybody.
    """
    rows = most_rows(store, lessons, sounds, moments)
    if not rows:
        raise TongueError("These lessons have no words to export.")
    if rows > MAX_ROWS:
        raise TongueError(f"An export can have up to {MAX_ROWS:,} rows: choose fewer lessons, sounds or moments.")
    proportions = np.linspace(0, 1, moments) if moments > 1 else np.array([0.5])
    tokens = tokens_of(store, lessons, sounds)
    described = _described(store, lessons)
    traced = trace(store, lessons, tokens, proportions.tolist())
    while batch := list(islice(traced, 1 + _ROWS_AT_ONCE * len(lessons) // rows)):
        own = tokens.iloc[batch[0].rows.start : batch[-1].rows.stop]
        yield _nested(described, own, batch, proportions)


def _described(store: Store, lessons: Sequence[Stored]) -> pd.DataFrame:
    """By recording. One that waits to be compared again names no comparison, as it has no verdicts."""
    methods = research.methods(store, tuple(research.up_to_date(store).intersection(ids(lessons))))
    methods = methods.astype(
        {"comparison_id": "Int32", "version": "Int32", "features": "str", "stream": "str", "references": "str"}
    )
    table = about(store, lessons).assign(tracker=[lesson.tracker for lesson in lessons])
    return table.merge(methods, on="recording_id", how="left").set_index("recording_id", drop=False)


def _nested(described: pd.DataFrame, tokens: pd.DataFrame, batch: Sequence[Traced], proportions: np.ndarray) -> Nested:
    lessons = described.loc[ids(one.lesson for one in batch), :].assign(
        scale=pd.array([one.scale for one in batch], "str"),
        chord_mm=[round(one.axes.chord_mm, 2) if one.axes else np.nan for one in batch],
    )
    lesson_of_token = np.repeat(np.arange(len(batch)), [one.rows.stop - one.rows.start for one in batch])

    frames, points, confidence = (
        np.concatenate([getattr(one.shapes, name) for one in batch]) for name in ("frames", "points", "confidence")
    )
    moments = pd.DataFrame(
        {
            "proportion": np.tile(proportions.round(4), len(tokens)),
            "time": np.concatenate([one.times for one in batch]).round(4),
            "frame": pd.array(frames, "Int32"),
        }
    )
    token_of_moment = np.repeat(np.arange(len(tokens)), len(proportions))

    seen = np.isfinite(frames)
    moment, point = np.nonzero(seen[:, None] | (np.arange(POINTS) == 0))
    places = points[moment, point]
    angle, radius = polar(places)
    measured = pd.DataFrame(
        {
            "point": pd.arrays.IntegerArray(point.astype(np.int8), ~seen[moment]),
            "X": places[:, 0].round(2),
            "Y": places[:, 1].round(2),
            "angle": angle.round(4),
            "radius": radius.round(2),
            "confidence": confidence[moment, point].astype(float).round(2),
        }
    )
    return Nested((lessons, _token_columns(tokens), moments, measured), (lesson_of_token, token_of_moment, moment))


def _token_columns(tokens: pd.DataFrame) -> pd.DataFrame:
    """No value starts with a hyphen, which a CSV file would have to guard."""
    recording, position, index = (tokens[name].astype("str") for name in ("recording_id", "position", "phone_index"))
    named = tokens.assign(
        token=recording + "_" + position + "_" + index,
        ipa=tokens.sound.str.removeprefix("-").where(tokens.phone.notna()),
        duration=(tokens.end_time - tokens.start_time).round(4),
        instead=tokens.instead.replace(LEFT_OUT, "nothing"),
    )
    said = ["token", "sentence", "position", "word", "phone", "ipa", "place", "duration"]
    scores = ["score", "audio_score", "tongue_score", "word_score"]
    judged = ["verdict", "word_verdict", "instead", "added", "decision", "flagged"]
    return named[said + scores + judged].round(dict.fromkeys(scores, 4))
