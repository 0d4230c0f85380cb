"""Named sets of native recordings, and which of them suit a learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tongue.core.errors import TongueError
from tongue.core.options import MAX_REFERENCES
from tongue.core.signals import Word
from tongue.io.folders import name_key
from tongue.io.roster import MAX_NAME
from tongue.speech.passage import pair
from tongue.store.database import Store
from tongue.store.pieces import pieces_of
from tongue.store.recordings import Stored, recordings


@dataclass(frozen=True)
class ReferenceSet:
    id: int
    name: str
    accent: str
    simulated: bool
    members: list[int]

    def label(self) -> str:
        label = self.name if self.accent in self.name else f"{self.name} ({self.accent})"
        return f"{label} (simulated)" if self.simulated else label


def reference_sets(store: Store) -> list[ReferenceSet]:
    rows = store.rows(
        """SELECT s.*, list(recording_id ORDER BY recording_id) AS members
        FROM reference_sets s JOIN set_members ON reference_set_id = id GROUP BY ALL ORDER BY id"""
    )
    return [ReferenceSet(**vars(row)) for row in rows]


def find_set(store: Store, name: str, *, simulated: bool = False) -> ReferenceSet | None:
    return next(
        (s for s in reference_sets(store) if name_key(s.name) == name_key(name) and s.simulated == simulated), None
    )


def add_to_set(store: Store, number: int, name: str, accent: str, *, simulated: bool) -> None:
    """A set with no name is called after its accent. A recording of another accent than the set's gets a set
    of its own."""
    accent = accent.strip()
    name = name.strip()[:MAX_NAME] or (f"{accent} natives" if accent else "Natives")
    with store.transaction():
        known = find_set(store, name, simulated=simulated)
        if known and accent and known.accent and name_key(accent) != name_key(known.accent):
            add_to_set(store, number, f"{name[: MAX_NAME // 2]} ({accent})", accent, simulated=simulated)
            return
        target = known.id if known else store.new_id()
        if not known:
            store.insert("reference_sets", [{"id": target, "name": name, "accent": accent, "simulated": simulated}])
        elif accent and not known.accent:
            edit_set(store, known, known.name, accent, known.members)
        if not known or number not in known.members:
            store.insert("set_members", [{"reference_set_id": target, "recording_id": number}])
            announce(store, [number])


def new_set(store: Store, name: str, accent: str, members: Sequence[Stored]) -> None:
    """Make a set of native recordings that are already stored."""
    kinds = {member.speaker.simulated for member in members}
    if len(kinds) > 1:
        raise TongueError("Simulated and real recordings cannot be in one reference set.")
    with store.transaction():
        empty = ReferenceSet(store.new_id(), "", "", any(kinds), [])
        store.insert("reference_sets", [{"id": empty.id, "name": "", "accent": "", "simulated": empty.simulated}])
        edit_set(store, empty, name, accent, [member.id for member in members])


def edit_set(store: Store, chosen: ReferenceSet, name: str, accent: str, members: list[int]) -> None:
    with store.transaction():
        other = find_set(store, name, simulated=chosen.simulated)
        if not 0 < len(name.strip()) <= MAX_NAME or (other and other.id != chosen.id):
            raise TongueError(f"A reference set needs a name of its own, of up to {MAX_NAME} characters.")
        if not members:
            raise TongueError("A reference set needs at least one recording.")
        if not store.rows("FROM reference_sets WHERE id = ?", chosen.id):
            raise TongueError("That reference set has been deleted.")
        for number in members:
            pieces_of(store, number)
        announce(store, [number for number in members if number not in chosen.members])
        store.execute(
            "UPDATE reference_sets SET name = ?, accent = ? WHERE id = ?", name.strip(), accent.strip(), chosen.id
        )
        store.execute("DELETE FROM set_members WHERE reference_set_id = ?", chosen.id)
        store.insert("set_members", [{"reference_set_id": chosen.id, "recording_id": number} for number in members])


def announce(store: Store, numbers: list[int]) -> None:
    """Have native recordings offered to the lessons."""
    store.insert("new_natives", [{"recording_id": number} for number in numbers])


def new_natives(store: Store) -> set[int]:
    """The recordings that have joined a set, and have not yet been offered to the lessons."""
    return {row.recording_id for row in store.rows("FROM new_natives")}


def settle_natives(store: Store, numbers: set[int]) -> None:
    store.execute("DELETE FROM new_natives WHERE recording_id IN ?", list(numbers))


def _natives_for(store: Store, learner: Stored) -> list[Stored]:
    """Other speakers' native recordings, oldest first: with a tongue to compare, or, if the learner is audio alone,
    with words to hear. Simulated and real recordings never meet, and another school's serve only while in a set."""
    in_sets = {number for one in store.remembered(reference_sets) for number in one.members}
    return [
        other
        for other in reversed(recordings(store).values())
        if other.speaker.role == "native"
        and other.speaker.id != learner.speaker.id
        and other.speaker.simulated == learner.speaker.simulated
        and (other.has_contours if learner.has_contours else other.timing != "none")
        and not other.wrong_text
        and (other.companions or other.id in in_sets)
    ]


def possible_references(store: Store, learner: Stored) -> list[Stored]:
    """Other speakers' native recordings of the same text."""
    if learner.wrong_text:
        return []
    texts = store.remembered(_native_texts)
    own = [tuple(row.words) for row in store.rows("SELECT words FROM recordings WHERE id = ?", learner.id)]
    return [other for other in _natives_for(store, learner) if own and _may_match(own[0], texts.get(other.id, ()))]


def _native_texts(store: Store) -> dict[int, tuple[str, ...]]:
    rows = store.rows("SELECT r.id, words FROM recordings r JOIN speakers s ON s.id = speaker_id WHERE role = 'native'")
    return {row.id: tuple(row.words) for row in rows}


@lru_cache(maxsize=1024)
def _may_match(text: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """A recording whose words are unknown may be of any text."""
    return not text or not other or bool(pair(list(map(Word, text)), list(map(Word, other))))


def usual_references(store: Store, learner: Stored) -> list[Stored]:
    """Those of the set that the teacher named, or else of the set that has most. None if it is only to be tracked."""
    possible = [r for r in possible_references(store, learner) if r.has_text] if learner.has_text else []
    by_set = {s.id: [r for r in possible if r.id in s.members] for s in reference_sets(store)}
    named = by_set.get(learner.reference_set_id or 0)
    return (named or max(by_set.values(), key=len, default=[]) or possible)[:MAX_REFERENCES]
