"""Change whose a recording is, or its speaker's role, with all that follows from that."""

from tongue.io.roster import Role
from tongue.store import releases, removal, sets
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import Speaker


def set_role(store: Store, speaker: int, role: Role) -> None:
    with store.transaction():
        store.execute("UPDATE speakers SET role = ? WHERE id = ?", role, speaker)
        for stored in recordings(store).values():
            if stored.speaker.id == speaker:
                _take_role(store, stored, role)


def set_owner(store: Store, stored: Stored, owner: Speaker) -> None:
    """The former speaker's autoencoder may have learnt from the recording, so it goes."""
    with store.transaction():
        store.execute("UPDATE speakers SET model = NULL WHERE id = ?", stored.speaker.id)
        releases.take_back(store, stored.id)
        store.execute("UPDATE recordings SET speaker_id = ? WHERE id = ?", owner.id, stored.id)
        if owner.role != stored.speaker.role:
            _take_role(store, stored, owner.role)


def _take_role(store: Store, stored: Stored, role: Role) -> None:
    """Its own comparisons go. The teacher's decisions, comments and corrections stay."""
    _drop_comparisons(store, "recording_id = ?", stored.id)
    releases.take_back(store, stored.id)
    store.execute("UPDATE recordings SET reference_set_id = NULL WHERE id = ?", stored.id)
    if role == "native":
        sets.add_to_set(store, stored.id, "", "", simulated=stored.speaker.simulated)
        return
    _drop_comparisons(
        store,
        """id IN (SELECT comparison_id FROM comparison_references WHERE recording_id = ?)
        AND id NOT IN (SELECT comparison_id FROM recordings WHERE released AND comparison_id IS NOT NULL)""",
        stored.id,
    )
    removal.withdraw_references(store, [stored.id])


def _drop_comparisons(store: Store, condition: str, *values: object) -> None:
    numbers = [row.id for row in store.rows(f"SELECT id FROM comparisons WHERE {condition}", *values)]
    store.execute("UPDATE recordings SET comparison_id = NULL WHERE comparison_id IN ?", numbers)
    removal.delete_comparisons(store, numbers)
