"""Figures as the manual shows them."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np


def markdown(rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The lines of a table whose headings are the first row's keys."""
    for index, row in enumerate(rows):
        if not index:
            yield "| " + " | ".join(row) + " |"
            yield "|---" * len(row) + "|"
        cells = (f"{value:.2f}" if isinstance(value, float | np.floating) else str(value) for value in row.values())
        yield "| " + " | ".join(cells) + " |"
