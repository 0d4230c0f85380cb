"""Tidy tables of results across lessons, for researchers. They hold no name and nothing that a teacher wrote."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from tongue.feedback.results import VERSION
from tongue.store.database import Store
from tongue.trajectories.results import Method

Kind = Literal["comparisons", "words", "peaks"]
Ids = tuple[int, ...]


@dataclass(frozen=True)
class Filters:
    """Which comparisons of some lessons, and which of their words. An empty filter lets everything through."""

    others: bool = False
    """Whether to take every comparison of a lesson, and not only one."""
    sentences: tuple[int, ...] = ()
    word: str = ""
    method: Method | None = None
    """In place of the comparison that a lesson shows, the one by this method against the same references."""
    comparisons: Ids = ()


CURRENT = Filters()
"""The comparison that each lesson shows, whole."""

_AMONG = "IN (SELECT unnest(?::INTEGER[]))"

_WITH_TODAYS_REFERENCES = f"""
    (c.id = r.comparison_id OR c.revision = r.revision AND c.version = {VERSION} AND (
        SELECT list((recording_id, revision) ORDER BY recording_id)
        FROM comparison_references WHERE comparison_id = c.id
    ) IS NOT DISTINCT FROM (
        SELECT list((native.id, native.revision) ORDER BY native.id)
        FROM comparison_references shown JOIN recordings native ON native.id = shown.recording_id
        WHERE shown.comparison_id = r.comparison_id
    ))
"""
"""A comparison `c` is the one that its recording `r` shows, or is up to date with that one's references."""

_ONE_A_LESSON = "QUALIFY row_number() OVER (PARTITION BY r.id ORDER BY current DESC, c.id DESC) = 1"

_DESCRIBED = """
    SELECT chosen.*, coalesce(natives, IF(
        comparison_id IN (SELECT comparison_id FROM peaks), 'built-in models', 'none'
    )) AS "references"
    FROM chosen LEFT JOIN (
        SELECT used.comparison_id,
            string_agg(coalesce(s.code || ' (recording ' || r.id || ')', 'deleted'), '; ' ORDER BY position) AS natives
        FROM comparison_references used SEMI JOIN chosen USING (comparison_id)
        LEFT JOIN recordings r ON r.id = used.recording_id LEFT JOIN speakers s ON s.id = r.speaker_id GROUP BY ALL
    ) USING (comparison_id)
"""

_DECISION_ON_SOUND = """
    CASE WHEN list_contains(dismissed_sounds, sound) THEN 'dismissed'
        WHEN list_contains(confirmed_sounds, sound) THEN 'confirmed' END
"""
"""`Lesson.decision` of a `sound`, on a row of `reviewed_words`."""

_REVIEWED = "(SELECT * EXCLUDE (recording_id) FROM reviewed_words SEMI JOIN chosen USING (comparison_id))"

_SELECT: dict[Kind, str] = {
    "comparisons": f"""
        described.*, coalesce(words, 0) AS words, coalesce(flags, 0) AS flagged, mean_score
        FROM described LEFT JOIN (
            SELECT comparison_id, count(score) AS words, count_if(flagged)::INTEGER AS flags, avg(score) AS mean_score
            FROM {_REVIEWED} WHERE {{words}} GROUP BY ALL
        ) USING (comparison_id) ORDER BY comparison_id DESC""",
    "words": f"""
        described.*, position, sentence, word, start_time, end_time, native_duration, score, distance, verdict, basis,
            decision, flagged, array_to_string(flagged_sounds, ' ') AS flagged_sounds,
            array_to_string(wrong_sounds, ' ') AS wrong_sounds, part, direction
        FROM described JOIN {_REVIEWED} USING (comparison_id) WHERE {{words}} ORDER BY comparison_id DESC, position""",
    "peaks": f"""
        described.*, rank, time, frame, value, position, sentence, word, flagged
        FROM described JOIN peaks USING (comparison_id) LEFT JOIN {_REVIEWED} USING (comparison_id, position)
        WHERE {{words}} ORDER BY comparison_id DESC, rank""",
}


def _where(conditions: dict[str, object]) -> tuple[str, list[object]]:
    given = {sql: value for sql, value in conditions.items() if value}
    return " AND ".join(["true", *given]), list(given.values())


def _chosen(recordings: Ids, filters: Filters, limit: int | None = None) -> tuple[str, list[object]]:
    """The start of a query, which names the comparisons `chosen`, and `described` with their references."""
    method = filters.method
    by_method = {"features = ?": method.features, "stream = ?": method.stream} if method else {}
    whole, values = _where({**by_method, "c.id IN ?": filters.comparisons})
    which = _WITH_TODAYS_REFERENCES if method else "c.id = r.comparison_id"
    words, more = _words(filters)
    sql = f"""
        WITH chosen AS MATERIALIZED (
            SELECT c.recording_id, c.id AS comparison_id, c.id IS NOT DISTINCT FROM r.comparison_id AS current,
                features, stream, version, c.tracker
            FROM comparisons c JOIN recordings r ON r.id = c.recording_id
            WHERE r.id {_AMONG} AND {whole} AND {"true" if filters.others else which}
                {f"AND c.id IN (SELECT comparison_id FROM words WHERE {words})" if more else ""}
            {_ONE_A_LESSON if method and not filters.others else ""}
            {f"ORDER BY c.id DESC LIMIT {limit}" if limit else ""}
        ), described AS ({_DESCRIBED})"""
    return sql, [recordings, *values, *more]


def _words(filters: Filters) -> tuple[str, list[object]]:
    return _where({"sentence IN ?": filters.sentences, "lower(word) = lower(?)": filters.word.strip()})


def _table(store: Store, sql: str, *values: object) -> pd.DataFrame:
    """By way of Arrow, which makes no Python object for each cell."""
    with store.connection() as connection:
        return connection.sql(sql, params=values).to_arrow_table().to_pandas()


def results(
    store: Store, kind: Kind, recordings: Ids, filters: Filters = CURRENT, limit: int | None = None
) -> pd.DataFrame:
    """A row for each comparison, word or peak of some recordings, the newest comparisons first."""
    (chosen, values), (words, more) = _chosen(recordings, filters, limit), _words(filters)
    sql = f"{chosen} SELECT {_SELECT[kind].format(words=words)}"
    if limit:
        return store.remembered(Store.table, f"{sql} LIMIT {limit}", *values, *more)
    return store.table(sql, *values, *more)


def methods(store: Store, recordings: Ids) -> pd.DataFrame:
    """The method and the references of the comparison that each recording shows."""
    chosen, values = _chosen(recordings, CURRENT)
    return store.table(f"{chosen} SELECT * EXCLUDE (current, tracker) FROM described", *values)


def compared_by(store: Store, recordings: Ids, method: Method) -> set[int]:
    """Those of the recordings that `results` has rows of, under a method."""
    chosen, values = _chosen(recordings, Filters(method=method))
    return {row.recording_id for row in store.rows(f"{chosen} SELECT recording_id FROM chosen", *values)}


def recording_of(store: Store, comparison: int) -> int | None:
    rows = store.rows("SELECT recording_id FROM comparisons WHERE id = ?", comparison)
    return rows[0].recording_id if rows else None


def most_sentences(store: Store) -> int:
    return int(store.rows("SELECT coalesce(max(sentence), 0) AS most FROM words")[0].most)


def up_to_date(store: Store) -> set[int]:
    """The recordings that have not been corrected or analysed again since they were last compared."""
    sql = "SELECT r.id FROM recordings r JOIN comparisons c ON c.id = r.comparison_id AND c.revision = r.revision"
    return {row.id for row in store.rows(sql)}


_SPOKEN = f"""
    SELECT r.id AS recording_id, w.* EXCLUDE (recording_id)
    FROM recordings r JOIN reviewed_words w USING (comparison_id) WHERE r.id {_AMONG} AND start_time IS NOT NULL
"""


def word_spans(store: Store, recordings: Ids) -> pd.DataFrame:
    """`recording_id`, `start_time` and `end_time` of each word that was said."""
    return _table(store, f"SELECT recording_id, start_time, end_time FROM ({_SPOKEN})", recordings)


def tokens(store: Store, recordings: Ids, sounds: tuple[str, ...] = ()) -> pd.DataFrame:
    """A row for each phone that was said in some compared lessons. A word with no phones is one token, and its own
    sound."""
    wanted, values = _where({"sound IN ?": sounds})
    sql = f"""
        WITH tokens AS (
            SELECT recording_id, sentence, position, word, coalesce(phone_index, 0) AS phone_index, phone,
                coalesce(p.sound, lower(word)) AS sound, nullif(place, '') AS place,
                coalesce(p.start_time, w.start_time) AS start_time, coalesce(p.end_time, w.end_time) AS end_time,
                coalesce(p.verdict, w.verdict) AS verdict, p.score, audio_score, tongue_score, instead, added,
                w.verdict AS word_verdict, w.score AS word_score,
                decision, flagged, flagged_sounds, wrong_sounds, confirmed_sounds, dismissed_sounds
            FROM ({_SPOKEN}) w LEFT JOIN phones p USING (comparison_id, position)
        )
        SELECT * EXCLUDE (flagged_sounds, wrong_sounds, confirmed_sounds, dismissed_sounds) REPLACE (
            IF(phone IS NULL, decision, {_DECISION_ON_SOUND}) AS decision,
            IF(phone IS NULL, flagged, list_contains(wrong_sounds, sound)
                AND (verdict = 'different' OR NOT list_contains(flagged_sounds, sound))) AS flagged
        ) FROM tokens WHERE {wanted}"""
    return _table(store, sql, recordings, *values)


def sound_counts(store: Store, recordings: Ids) -> dict[str, int]:
    """How many tokens `tokens` has of each sound."""
    sql = f"""
        SELECT coalesce(sound, lower(word)) AS sound, count(*) AS tokens
        FROM (SELECT comparison_id FROM recordings WHERE id {_AMONG}) JOIN words w USING (comparison_id)
        LEFT JOIN phones USING (comparison_id, position) WHERE w.start_time IS NOT NULL GROUP BY ALL"""
    return {row.sound: row.tokens for row in store.rows(sql, recordings)}


def decisions(store: Store, recordings: Ids) -> pd.DataFrame:
    """By recording and sound, the words that Tongue flagged, what the teacher made of those, and the teacher's own
    flags. The sound is empty where a word was flagged as a whole."""
    sql = f"""
        WITH marked AS (
            SELECT *, unnest(IF(
                len(flagged_sounds) + len(confirmed_sounds) = 0, [''], list_distinct(flagged_sounds || confirmed_sounds)
            )) AS sound
            FROM reviewed_words WHERE comparison_id IN (SELECT comparison_id FROM recordings WHERE id {_AMONG})
                AND (verdict = 'different' OR decision = 'confirmed')
        ), decided AS (
            SELECT recording_id, sound, IF(sound = '', decision, {_DECISION_ON_SOUND}) AS said,
                IF(sound = '', verdict = 'different', list_contains(flagged_sounds, sound)) AS by_tongue
            FROM marked
        )
        SELECT recording_id, sound, count(*) FILTER (by_tongue) AS flagged,
            count(*) FILTER (by_tongue AND said = 'confirmed') AS confirmed,
            count(*) FILTER (by_tongue AND said = 'dismissed') AS dismissed,
            count(*) FILTER (by_tongue AND said IS NULL) AS undecided,
            count(*) FILTER (NOT by_tongue AND said = 'confirmed') AS added
        FROM decided GROUP BY ALL"""
    return store.remembered(_table, sql, recordings)
