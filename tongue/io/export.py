"""Contours as text, in our format and in other programs'."""

from collections.abc import Callable, Iterator

import numpy as np

from tongue.core.signals import Contours

_DEEPLABCUT_PARTS = (
    "vallecula",
    *(f"tongue{part}{number}" for part in ("Root", "Body", "Dorsum", "Blade", "Tip") for number in (1, 2)),
)
_DEEPLABCUT_LANDMARKS = ("hyoid", "mandible", "shortTendon")


def _points(contours: Contours) -> Iterator[tuple[int, float, int, float, float, float]]:
    """Frame, time, point, x, y and confidence of each point that is not missing."""
    row, point = np.nonzero(np.isfinite(contours.points).all(axis=2))
    columns = (
        contours.frames[row],
        contours.times[row],
        point,
        *contours.points[row, point].T,
        contours.confidence[row, point],
    )
    return zip(*(column.tolist() for column in columns), strict=True)


def as_csv(contours: Contours) -> str:
    rows = (
        f"{frame},{time:.6f},{point},{x:.4f},{y:.4f},{sure:.4f}\n"
        for frame, time, point, x, y, sure in _points(contours)
    )
    return "frame,time,point,x,y,confidence\n" + "".join(rows)


def as_getcontours(contours: Contours) -> str:
    rows = (
        f"{frame + 1}\t{time:.6f}\t\t{point + 1}\t{x:.4f}\t{y:.4f}\n"
        for frame, time, point, x, y, _ in _points(contours)
    )
    return "FRAME\tTIME\tNOTE\tPOINT\tX\tY\n" + "".join(rows)


def as_deeplabcut(contours: Contours) -> str:
    table = np.dstack([contours.points, contours.confidence])
    count = table.shape[1]
    parts = list(_DEEPLABCUT_PARTS) if count == len(_DEEPLABCUT_PARTS) else [f"tongue{i + 1}" for i in range(count)]
    if contours.landmarks is not None:
        table, parts = np.hstack([table, contours.landmarks]), [*parts, *_DEEPLABCUT_LANDMARKS]
    rows = [
        ["scorer", *["Tongue"] * 3 * len(parts)],
        ["bodyparts", *np.repeat(parts, 3)],
        ["coords", *["x", "y", "likelihood"] * len(parts)],
    ]
    for frame, values in zip(contours.frames, table.reshape(len(table), -1).tolist(), strict=True):
        rows.append([str(frame), *(f"{value:.4f}".replace("nan", "") for value in values)])
    return "".join(",".join(row) + "\n" for row in rows)


FORMATS: dict[str, tuple[str, Callable[[Contours], str]]] = {
    "csv": (".csv", as_csv),
    "deeplabcut": (".csv", as_deeplabcut),
    "getcontours": (".tsv", as_getcontours),
}
"""Each format's suffix and writer."""
