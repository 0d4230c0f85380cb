"""The teacher's own texts and choices, and the corrections remembered for each scanner."""

from collections.abc import Sequence

import msgspec

from tongue.core.errors import TongueError
from tongue.core.options import Setup
from tongue.feedback.drills import built_in_texts
from tongue.io.roster import MAX_NAME
from tongue.speech import passage
from tongue.speech.align import check_english
from tongue.store.database import Store


def texts(store: Store) -> dict[str, str]:
    """By title, the built-in passage first."""
    return built_in_texts() | {row.title: row.text for row in store.rows("FROM texts ORDER BY title")}


def add_text(store: Store, title: str, text: str) -> None:
    check_english(passage.parse(text))
    title = " ".join(title.split())
    with store.transaction():
        if not 0 < len(title) <= MAX_NAME or title in texts(store):
            raise TongueError(f"A text needs a title of its own, of up to {MAX_NAME} characters.")
        store.insert("texts", [{"title": title, "text": text.strip()}])


def delete_text(store: Store, title: str) -> None:
    store.execute("DELETE FROM texts WHERE title = ?", title)


def shows_ipa(store: Store) -> bool:
    """Whether students see a sound's IPA beside its key word."""
    return bool(store.rows("FROM switches_on WHERE name = 'ipa'"))


def set_shows_ipa(store: Store, on: bool) -> None:
    with store.transaction():
        store.execute("DELETE FROM switches_on WHERE name = 'ipa'")
        store.insert("switches_on", [{"name": "ipa"}] if on else [])


def typed_address(store: Store) -> str:
    """What the teacher has said that students' links begin with; empty if Tongue is to find it."""
    return next((row.address for row in store.rows("FROM class_address")), "")


def set_typed_address(store: Store, address: str) -> None:
    with store.transaction():
        store.execute("DELETE FROM class_address")
        store.insert("class_address", [{"address": address}])


def scanner_setups(store: Store) -> dict[str, Setup]:
    """By the signature of the scanner's screen."""
    return {row.signature: msgspec.json.decode(row.setup, type=Setup) for row in store.rows("FROM scanners")}


def add_scanner(store: Store, screen: str, setup: Setup) -> None:
    with store.transaction():
        row = {"id": store.new_id(), "signature": screen, "setup": msgspec.json.encode(setup).decode()}
        store.insert("scanners", [row])


def delete_scanners(store: Store, screens: Sequence[str]) -> None:
    store.execute("DELETE FROM scanners WHERE signature IN ?", list(screens))
