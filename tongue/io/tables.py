"""Tables for spreadsheets and statistics programs."""

import codecs
import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tongue.core.threads import on_all_cores

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. The byte-order mark is for Excel."""
    return long_csv([Nested((table,))])


def as_parquet(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False)


def _without_formulas(table: pd.DataFrame) -> pd.DataFrame:
    texts = table.select_dtypes(["object", "string", "category"]).columns
    return table.assign(
        **{name: table[name].astype("string").str.replace(_FORMULA, r"'\1", regex=True) for name in texts}
    )


@dataclass(frozen=True, eq=False)
class Nested:
    """Some rows of a long table, in which most cells repeat the row above. Each is held, and made into text, once."""

    levels: tuple[pd.DataFrame, ...]
    """From the outermost, such as lessons, to the innermost, which has a row for each row of the table."""
    parents: tuple[np.ndarray, ...] = ()
    """For each level but the first, the row of the level above that each of its rows belongs to."""


def long_csv(parts: Iterable[Nested], *, compressed: bool = False) -> bytes:
    """As `as_csv`, for one part or more. `compressed` gives a gzip file."""

    def packed(text: bytes | memoryview) -> bytes:
        return gzip.compress(text, compresslevel=1, mtime=0) if compressed else bytes(text)

    rest = iter(parts)
    first = next(rest)
    names = pd.DataFrame({name: [name] for level in first.levels for name in level.columns})
    header = codecs.BOM_UTF8 + _lines(Nested((names,)))
    return b"".join([packed(header), *on_all_cores(lambda part: packed(_lines(part)), chain([first], rest))])


def _lines(part: Nested) -> memoryview:
    if part.levels[-1].empty:
        return memoryview(b"")
    lines = _joined(_cells(part.levels[0]))
    for level, parents in zip(part.levels[1:], part.parents, strict=True):
        lines = _joined([lines.take(parents), *_cells(level)])
    lines = pc.binary_join_element_wise(lines, "", "\n")
    return memoryview(lines.buffers()[2])[: pc.sum(pc.binary_length(lines)).as_py()]


def _cells(table: pd.DataFrame) -> list[pa.Array]:
    def as_text(column: pa.Array) -> pa.Array:
        text = column.cast(pa.string())
        if pa.types.is_large_string(column.type) or pa.types.is_string(column.type):
            quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
            return pc.if_else(pc.match_substring_regex(text, r'[",\r\n]'), quoted, text)
        return pc.ascii_upper(text) if pa.types.is_boolean(column.type) else text

    return [as_text(column) for column in _columns(_without_formulas(table)).values()]


def _joined(cells: list[pa.Array]) -> pa.Array:
    return pc.binary_join_element_wise(*cells, ",", null_handling="replace")


def _columns(table: pd.DataFrame) -> dict[str, pa.Array]:
    converted = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    return {name: converted[name].combine_chunks() for name in converted.column_names}


def long_parquet(parts: Iterable[Nested]) -> bytes:
    """For one part or more. Text is stored as categories, which R reads as factors."""
    tables, file = on_all_cores(_flat, parts), pa.BufferOutputStream()
    first = next(tables)
    with pq.ParquetWriter(file, first.schema, write_statistics=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
    return bytes(file.getvalue())


def _flat(part: Nested) -> pa.Table:
    columns: dict[str, pa.Array] = {}
    rows = np.arange(len(part.levels[-1]))
    for level, parents in zip(reversed(part.levels), (*reversed(part.parents), None), strict=True):
        own = {
            name: (column.dictionary_encode() if pa.types.is_large_string(column.type) else column).take(rows)
            for name, column in _columns(level).items()
        }
        columns, rows = own | columns, rows if parents is None else parents[rows]
    return pa.table(columns)
