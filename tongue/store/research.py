"""Tidy tables of results, for researchers."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Literal

from tongue.store.database import Store

if TYPE_CHECKING:
    import pandas

Kind = Literal["comparisons", "words", "peaks"]


@dataclass(frozen=True)
class Filters:
    """An empty filter lets everything through."""

    speakers: tuple[int, ...] = ()
    languages: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    sentences: tuple[int, ...] = ()
    word: str = ""
    features: tuple[str, ...] = ()
    streams: tuple[str, ...] = ()


def _where(conditions: dict[str, object]) -> tuple[str, list[object]]:
    given = {sql: value for sql, value in conditions.items() if value}
    return " AND ".join(["true", *given]), list(given.values())


def results(store: Store, kind: Kind, filters: Filters, *, named: bool, limit: int | None = None) -> "pandas.DataFrame":
    """A tidy table, the newest comparisons first. Unless `named`, speakers appear by code alone."""
    whole, values = _where(
        {
            "s.id IN ?": filters.speakers,
            "first_language IN ?": filters.languages,
            "recorded_on >= ?": filters.since,
            "recorded_on <= ?": filters.until,
            "features IN ?": filters.features,
            "stream IN ?": filters.streams,
        }
    )
    part, more = _where({"sentence IN ?": filters.sentences, "lower(word) = lower(?)": filters.word.strip()})
    newest = f"ORDER BY comparison_id DESC LIMIT {limit}" if limit else ""
    chosen = f"""
        WITH chosen AS (
            SELECT c.id AS comparison_id, {"s.name," * named} s.code AS speaker, role, first_language, simulated,
                recorded_on, title AS text, features, stream, version, c.tracker
            FROM comparisons c JOIN recordings r ON r.id = c.recording_id JOIN speakers s ON s.id = r.speaker_id
            WHERE {whole} {f"AND c.id IN (SELECT comparison_id FROM words WHERE {part})" if more else ""} {newest}
        )"""
    select = {
        "comparisons": f"""chosen.*, coalesce(words, 0) AS words, coalesce(flags, 0) AS flagged, mean_score
            FROM chosen LEFT JOIN (
                SELECT comparison_id, count(score) AS words, count_if(flagged)::INTEGER AS flags,
                    avg(score) AS mean_score
                FROM reviewed_words WHERE {part} AND comparison_id IN (SELECT comparison_id FROM chosen) GROUP BY ALL
            ) USING (comparison_id) ORDER BY comparison_id DESC""",
        "words": f"""chosen.*, position, sentence, word, start_time, end_time, native_duration, score,
                verdict, decision, array_to_string(flagged_sounds, ' ') AS flagged_sounds, part, direction
            FROM chosen JOIN reviewed_words USING (comparison_id) WHERE {part} ORDER BY comparison_id DESC, position""",
        "peaks": f"""chosen.*, rank, time, frame, value, position, sentence, word
            FROM chosen JOIN peaks USING (comparison_id) LEFT JOIN words USING (comparison_id, position)
            WHERE {part} ORDER BY comparison_id DESC, rank""",
    }[kind]
    if limit:
        return store.remembered(Store.table, f"{chosen} SELECT {select} LIMIT {limit}", *values, *more, *more)
    return store.table(f"{chosen} SELECT {select}", *values, *more, *more)


def most_sentences(store: Store) -> int:
    return int(store.rows("SELECT coalesce(max(sentence), 0) AS most FROM words")[0].most)
