"""The teacher's own wording of cues, for the whole class."""

from tongue.core.errors import TongueError
from tongue.feedback.translation import ENGLISH
from tongue.store.database import Store

MAX_CUE = 1000


def class_cues(store: Store, language: str) -> dict[str, str]:
    """By topic: the `edits` that `feedback.cues.cue_for` takes. An English one stands in until it is translated."""
    rows = store.rows("FROM cues WHERE language IN ? ORDER BY language = ?", (ENGLISH, language), language)
    return {row.topic: row.text for row in rows}


def set_class_cue(store: Store, topic: str, language: str, text: str) -> None:
    """An empty text removes the edit."""
    if len(text) > MAX_CUE:
        raise TongueError(f"A cue can have up to {MAX_CUE:,} characters.")
    with store.transaction():
        store.execute("DELETE FROM cues WHERE topic = ? AND language = ?", topic, language)
        if text.strip():
            store.insert("cues", [{"topic": topic, "language": language, "text": text.strip()}])
