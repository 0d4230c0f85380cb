"""The teacher's own texts, and the corrections remembered for each scanner."""

from collections.abc import Sequence

import cv2
import msgspec
import numpy as np

from tongue.core.errors import TongueError
from tongue.core.options import Setup
from tongue.io.roster import MAX_NAME
from tongue.speech import passage
from tongue.speech.align import check_english
from tongue.store.database import Store

_CELLS = (32, 24)


def texts(store: Store) -> dict[str, str]:
    """By title, the built-in passage first."""
    return {passage.WOLF_TITLE: passage.WOLF} | {row.title: row.text for row in store.rows("FROM texts ORDER BY title")}


def add_text(store: Store, title: str, text: str) -> None:
    check_english(passage.parse(text))
    title = " ".join(title.split())
    with store.transaction():
        if not 0 < len(title) <= MAX_NAME or title in texts(store):
            raise TongueError(f"A text needs a title of its own, of up to {MAX_NAME} characters.")
        store.insert("texts", [{"title": title, "text": text.strip()}])


def delete_text(store: Store, title: str) -> None:
    store.execute("DELETE FROM texts WHERE title = ?", title)


def signature(glimpses: Sequence[np.ndarray]) -> str:
    """A scanner's screen without its speaker: its size, and which parts of it are dark, drawn or moving."""
    darkest, brightest = np.minimum.reduce(glimpses), np.maximum.reduce(glimpses)
    kinds = [brightest < 12, (darkest >= 12) & (brightest - darkest < 4), brightest - darkest >= 4]
    shares = [cv2.resize(kind.astype(np.float32), _CELLS, interpolation=cv2.INTER_AREA) for kind in kinds]
    return f"{darkest.shape[1]}x{darkest.shape[0]} " + "".join(map(str, np.argmax(shares, axis=0).ravel()))


def _same_scanner(store: Store, screen: str) -> list[tuple[int, str]]:
    def unlike(other: str) -> float:
        same_size = other.split()[0] == screen.split()[0]
        return float(np.mean([a != b for a, b in zip(other, screen, strict=True)])) if same_size else 1

    rows = sorted(store.rows("FROM scanners"), key=lambda row: unlike(row.signature))
    return [(row.id, row.setup) for row in rows if unlike(row.signature) < 0.08]


def remembered_setup(store: Store, screen: str) -> Setup:
    found = _same_scanner(store, screen)
    return msgspec.json.decode(found[0][1], type=Setup) if found else Setup()


def remember_setup(store: Store, screen: str, setup: Setup) -> None:
    """An empty `Setup` forgets the scanner."""
    with store.transaction():
        store.execute("DELETE FROM scanners WHERE id IN ?", [number for number, _ in _same_scanner(store, screen)])
        if setup != Setup():
            store.insert(
                "scanners", [{"id": store.new_id(), "signature": screen, "setup": msgspec.json.encode(setup).decode()}]
            )
