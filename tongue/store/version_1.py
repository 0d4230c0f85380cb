"""Convert what format 1 stored: its media files, the rows that SQL cannot fill, and waiting jobs.

A media folder never changes, so each gets a successor with a name that follows from its own. Until the transaction
commits no row names the successors, and after a crash they are simply written again.
"""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from tongue.feedback.results import Comparison
from tongue.io.saving import flush, saving
from tongue.speech.phones import ipa
from tongue.store import media
from tongue.store.pieces import Piece, encode
from tongue.store.result_rows import result_rows

Fields = dict[str, Any]

DAMAGED = (FileNotFoundError, msgspec.DecodeError, LookupError, TypeError, ValueError)
_REASONS = {
    "This word was not heard.": "not_heard",
    "There are no word times.": "no_word_times",
    "No reference has this word.": "no_reference",
    "The tongue, or the natives' word, could not be followed well enough here.": "faint",
    "The word could not be found in the sound with certainty.": "weakly_aligned",
    "The native speakers differ from each other on this word.": "natives_differ",
    "This word is at the edge of how much native speakers vary.": "borderline",
}


def convert(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """One damaged media file does not stop the upgrade: it is carried over as it is."""
    rows = connection.execute("SELECT id, media, options FROM recordings").fetchall()
    texts = {}
    for number, name, stored in rows:
        options = _options(json.loads(stored))
        reading = _successor(folder, name, media.READING, partial(convert_reading, options=options))
        texts[number] = [word["text"] for word in reading.get("words", ())]
        connection.execute(
            "UPDATE recordings SET media = media || '-2', options = ?, pieces = ? WHERE id = ?",
            [json.dumps(options), encode((Piece(number),)), number],
        )
    for number, name in connection.execute("SELECT id, media FROM comparisons").fetchall():
        _successor(folder, name, media.COMPARISON, _comparison)
        with suppress(*DAMAGED):
            add_rows(connection, "phones", number, folder / "media" / f"{name}-2" / media.COMPARISON)
    connection.execute(_ROWS)
    _anchor_reviews(connection, texts)
    for job in folder.glob("jobs/*/job.json"):
        with suppress(*DAMAGED):
            _convert_job(job)


_ROWS = """
    UPDATE comparisons SET media = media || '-2';
    INSERT INTO takes BY NAME SELECT id, id AS recording_id, fingerprint, companions, options, source, source_name,
        media, 1 AS version, false AS wrong_text FROM recordings;
    UPDATE comparison_references c SET media = r.media, pieces = r.pieces FROM recordings r WHERE r.id = c.recording_id;
    UPDATE speakers s SET first_language = (
        SELECT min(o.first_language) FROM speakers o WHERE lower(o.first_language) = lower(s.first_language)
    );
    UPDATE words SET distance = score;
    UPDATE contour_corrections SET take_id = recording_id;
    UPDATE words w SET unjudged_sounds = p.sounds, basis = 'seen' FROM (
        SELECT comparison_id, position,
            coalesce(list(sound ORDER BY phone_index) FILTER (verdict = 'unclear'), []) AS sounds
        FROM phones GROUP BY ALL
    ) p WHERE (w.comparison_id, w.position) = (p.comparison_id, p.position);
"""


def convert_reading(reading: Fields, options: Fields | None = None) -> Fields:
    """Format 1 did not record in a reading what its options had done: the offset, and whether the scale was given."""
    offset, depth = (options["offset"], options["setup"]["depth_mm"]) if options else (None, None)
    scale_stated = bool(depth or (reading["tracker"] == "imported" and reading["mm_per_unit"]))
    return reading | {"notes": _notes(reading["notes"]), "offset": offset or 0.0, "scale_stated": scale_stated}


def _options(options: Fields) -> Fields:
    """An offset of 0 was the default, and so means that none was given."""
    return options | {"offset": options.get("offset") or None}


def _notes(sentences: list[str]) -> list[Fields]:
    return [{"code": "as_written", "values": [sentence]} for sentence in sentences]


def _comparison(old: Fields) -> Fields:
    kept = {name: old[name] for name in ("method", "curves", "peaks", "approximate", "version")}
    return kept | {"words": list(map(_judgement, old["words"])), "remarks": _notes(old["notes"])}


def _judgement(old: Fields) -> Fields:
    """Format 1 listed, in order, only the sounds that it had judged."""
    word, judged, phones = old["word"], list(old["sounds"]), []
    for phone in word["phones"]:
        verdict = "unclear"
        if judged and judged[0]["ipa"] == ipa(phone["symbol"]):
            verdict = "different" if judged.pop(0)["flagged"] else "ok"
        phones.append({"phone": phone, "verdict": verdict})
    if advice := old["advice"]:
        departure = {name: advice[name] for name in ("time", "part", "direction", "mine", "native")}
        advice = {name: advice[name] for name in ("time", "letters")} | {
            "sound": advice["ipa"],
            "word": word["text"],
            "departure": departure,
        }
    kept = {name: old[name] for name in ("word", "verdict", "score", "native_duration")}
    return kept | {
        "reason": _REASONS.get(old["reason"]),
        "basis": "seen",
        "distance": old["score"],
        "phones": phones,
        "advice": advice,
    }


def _successor(store: Path, name: str, changed: str, change: Callable[[Fields], Fields]) -> Fields:
    """Write the folder that follows a media folder, with one file converted; give that file's fields."""
    old, new, fields = store / "media" / name, store / "media" / f"{name}-2", {}
    if not old.is_dir():
        return {}
    (store / "unsettled").mkdir(exist_ok=True)
    for marker in (old, new):
        (store / "unsettled" / marker.name).touch()
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir()
    with suppress(*DAMAGED):
        fields = change(msgspec.msgpack.decode((old / changed).read_bytes()))
        media.save(new / changed, fields)
    for file in old.iterdir():
        if not (new / file.name).exists():
            media.share(file, new / file.name)
        flush(new / file.name)
    return fields


def add_rows(connection: duckdb.DuckDBPyConnection, table: str, number: int, path: Path) -> None:
    """Fill one table from a stored comparison's file."""
    import pandas

    if rows := result_rows(media.load(path, Comparison))[table]:
        connection.register("new_rows", pandas.DataFrame(rows).assign(comparison_id=number))
        connection.execute(f"INSERT INTO {table} BY NAME FROM new_rows")
        connection.unregister("new_rows")


def _anchor_reviews(connection: duckdb.DuckDBPyConnection, texts: dict[int, list[str]]) -> None:
    """Give each review the text that it was written on: its lesson's, or else its recording's."""
    query = "SELECT r.id, list(word ORDER BY position) FROM recordings r JOIN words USING (comparison_id) GROUP BY ALL"
    shown = dict(connection.execute(query).fetchall())
    rows = connection.execute("SELECT rowid, recording_id, position, word FROM word_reviews ORDER BY rowid").fetchall()
    anchors = []
    for row, number, position, word in rows:
        fitting = [text for text in (shown.get(number, []), texts.get(number, [])) if text[position:][:1] == [word]]
        anchors.append({"row": row, "text": fitting[0] if fitting else [""] * position + [word]})
    connection.execute(
        """UPDATE word_reviews v SET id = a.row - ?, text = a.text, text_position = position, take_id = recording_id
        FROM (SELECT unnest(from_json(?, '[{"row": "BIGINT", "text": "VARCHAR[]"}]'), max_depth := 2)) a
        WHERE v.rowid = a.row""",
        [rows[-1][0] + 1 if rows else 0, json.dumps(anchors)],  # negative ids keep their order, before every new one
    )


def _convert_job(path: Path) -> None:
    job = json.loads(path.read_bytes())
    job["additions"] = [addition | {"options": _options(addition["options"])} for addition in job["additions"]]
    job["reanalyses"] = [(number, _options(options)) for number, options in job["reanalyses"]]
    with saving(path) as draft:
        draft.write_text(json.dumps(job), encoding="utf-8")
