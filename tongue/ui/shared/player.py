"""A student's player: the learner beside a native speaker or a model, locked together along the DTW path."""

from collections.abc import Sequence
from dataclasses import dataclass

from tongue.store.database import Store
from tongue.ui.shared.clips import clip
from tongue.ui.shared.matching import Part
from tongue.ui.shared.parts import component, packed


@dataclass(frozen=True)
class PlayerWording:
    play: str = "Play"
    slow: str = "Slow"
    target: str = "target"
    picture: str = "The tongue: {}"
    """For screen readers, with the speaker's label in the braces."""


def player(
    store: Store,
    parts: Sequence[Part],
    labels: Sequence[str],
    at: float,
    *,
    key: str,
    wording: PlayerWording = PlayerWording(),
    tap: str | None = None,
) -> None:
    """It opens at the learner's time `at`. The learner's part is played at once for each new `tap`."""
    sources = [(part.stored and (part.stored.media, part.stored.revision), part.moments.sum()) for part in parts]
    data = {
        "clips": [clip(store, part, label) for part, label in zip(parts, labels, strict=True)],
        "at": at,
        "tap": tap,
        "wording": wording,
        "version": str([sources, labels, at, wording, [part.audio is None for part in parts]]),
    }
    component("player", packed(data), key=key)
