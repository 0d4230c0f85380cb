"""Named sets of native recordings, and which of them suit a learner."""

from dataclasses import dataclass

from tongue.core.errors import TongueError
from tongue.core.signals import Word
from tongue.feedback.compare import MAX_REFERENCES
from tongue.io.roster import MAX_NAME, name_key
from tongue.speech.passage import pair
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings


@dataclass(frozen=True)
class ReferenceSet:
    id: int
    name: str
    accent: str
    simulated: bool
    members: list[int]

    def label(self) -> str:
        return self.name + f" ({self.accent})" * (self.accent not in self.name) + " (simulated)" * self.simulated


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


def edit_set(store: Store, chosen: ReferenceSet, name: str, accent: str, members: list[int]) -> None:
    with store.transaction():
        other = find_set(store, name, simulated=chosen.simulated)
        if not 0 < len(name.strip()) <= MAX_NAME or (other and other.id != chosen.id):
            raise TongueError(f"A reference set needs a name of its own, of up to {MAX_NAME} characters.")
        if not members:
            raise TongueError("A reference set needs at least one recording.")
        store.execute(
            "UPDATE reference_sets SET name = ?, accent = ? WHERE id = ?", name.strip(), accent.strip(), chosen.id
        )
        store.execute("DELETE FROM set_members WHERE reference_set_id = ?", chosen.id)
        store.insert("set_members", [{"reference_set_id": chosen.id, "recording_id": number} for number in members])


def possible_references(store: Store, learner: Stored) -> list[Stored]:
    """Other speakers' native recordings of the same text. Simulated and real recordings never meet."""
    query = (
        "SELECT r.id, words FROM recordings r JOIN speakers s ON s.id = speaker_id WHERE role = 'native' OR r.id = ?"
    )
    texts = {row.id: [Word(text) for text in row.words] for row in store.rows(query, learner.id)}
    own = texts.get(learner.id)
    return [
        other
        for other in reversed(recordings(store).values())
        if other.speaker.role == "native"
        and other.speaker.id != learner.speaker.id
        and other.speaker.simulated == learner.speaker.simulated
        and (not own or not texts.get(other.id) or pair(own, texts[other.id]))
    ]


def usual_references(store: Store, learner: Stored) -> list[Stored]:
    """Those of the set that the teacher named, or else of the set that has most."""
    possible = possible_references(store, learner)
    by_set = {s.id: [r for r in possible if r.id in s.members] for s in reference_sets(store)}
    return (by_set.get(learner.reference_set_id or 0) or max(by_set.values(), key=len, default=[]) or possible)[
        :MAX_REFERENCES
    ]
