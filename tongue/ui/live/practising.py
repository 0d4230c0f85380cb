"""The Practise page's end of the live route."""

import numpy as np

from tongue.core.errors import TongueError
from tongue.feedback.translation import ENGLISH, _, in_language
from tongue.live.devices import Packet
from tongue.live.drills import Prompt, drill_of
from tongue.live.overlay import Overlay
from tongue.live.practice import Listeners, NotCounted, Practice
from tongue.store.attempts import Try, delete_try
from tongue.store.database import Store
from tongue.store.palates import Palate, palate_of
from tongue.store.speakers import speakers
from tongue.ui.live import messages, tries
from tongue.ui.live.messages import Outbox
from tongue.ui.shared.callers import Viewer


class Practising:
    def __init__(self, store: Store, overlay: Overlay | None, outbox: Outbox, viewer: Viewer) -> None:
        self._store, self._overlay, self._outbox, self._viewer = store, overlay, outbox, viewer
        self._practice: Practice | None = None
        self._palate: Palate | None = None
        self._language = ENGLISH

    def obey(self, order: messages.Order) -> None:
        match order, self._practice:
            case messages.Practise() as wish, _:
                self._begin(wish)
            case messages.Listen(on), Practice() as practice:
                practice.listen(on)
            case messages.Aim(attempt), Practice() as practice:
                practice.aim_at(attempt)
            case messages.Refit(seconds), Practice() as practice if practice.targets:
                practice.targets.refit(seconds)
            case messages.Forget(attempt), Practice() as practice if not practice.alone:
                delete_try(self._store, practice.speaker, attempt)
            case messages.KeepPalate(int(student)) as traced, _ if self._viewer.role == "teacher":
                traced.apply(self._store, student)
                self._load_palate()

    def _begin(self, order: messages.Practise) -> None:
        alone, speaker = self._viewer.role != "teacher", speakers(self._store).get(order.student)
        if self._practice:
            self._practice.drill = None
        if speaker is None or speaker.role != "learner" or (alone and speaker.id != self._viewer.student):
            raise TongueError(_("You can add only to your own practice."))
        if (drill := drill_of(order.sound, order.words)) is None:
            raise TongueError(_("That word is not in the dictionary, or does not have this sound."))
        if self._practice is None or self._practice.speaker != speaker.id:
            self.close()
            listeners = Listeners(self._ready, self._judged, self._not_counted, self._stored, self._outbox.end)
            self._palate, self._practice = (
                None,
                Practice(self._store, speaker.id, self._overlay, listeners, alone=alone),
            )
            self._load_palate()
        self._language = order.language
        self._practice.begin(drill)

    def _load_palate(self) -> None:
        self._palate = palate_of(self._store, self._practice.speaker) if self._practice else None

    def _ready(self) -> None:
        self._outbox.tell("listening")

    def _not_counted(self, why: NotCounted) -> None:
        self._outbox.tell("notCounted", why=why)

    def _judged(self, prompt: Prompt, made: Try) -> None:
        assert self._practice is not None
        with in_language(self._language):
            shown = tries.shown_try(self._store, made, prompt.sound, self._practice.target(prompt))
        following = self._practice.prompt
        self._outbox.tell("judged", **shown, next=following and following.word.text)

    def _stored(self, attempt: int) -> None:
        self._outbox.tell("counted", attempt=attempt)

    def add_packet(self, packet: Packet) -> None:
        if self._practice:
            self._practice.add_packet(packet)

    def add_samples(self, time: float, samples: np.ndarray) -> None:
        if self._practice:
            self._practice.add_samples(time, samples)

    def lines(self) -> dict[str, np.ndarray | None]:
        """What is drawn on the live picture beside the contour."""
        practice, palate = self._practice, self._palate
        if practice is None or practice.targets is None:
            return {}
        placed = practice.targets.place(palate) if palate else None
        return {"target": practice.target(practice.prompt), "storedPalate": placed}

    def close(self) -> None:
        if self._practice:
            self._practice.close()
