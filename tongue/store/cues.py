"""The teacher's own wording of cues, for the whole class."""

from tongue.core.errors import TongueError
from tongue.store.database import Store

MAX_CUE = 1000


def class_cues(store: Store, language: str) -> dict[str, str]:
    """By topic: the `edits` that `feedback.cues.cue_for` takes."""
    return {row.topic: row.text for row in store.rows("FROM cues WHERE language = ?", language)}


def set_class_cue(store: Store, topic: str, language: str, text: str) -> None:
    """An empty text brings the built-in cue back."""
    if len(text) > MAX_CUE:
        raise TongueError(f"A cue can have up to {MAX_CUE:,} characters.")
    with store.transaction():
        store.execute("DELETE FROM cues WHERE topic = ? AND language = ?", topic, language)
        if text.strip():
            store.insert("cues", [{"topic": topic, "language": language, "text": text.strip()}])
