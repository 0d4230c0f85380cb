"""Start and stop the takes of one browser tab. A take is stored unless it is discarded, however it ends."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tongue.core.errors import TongueError, explain
from tongue.io.recording import MAX_SECONDS
from tongue.live.devices import Packet
from tongue.live.journal import Journal, Label
from tongue.live.keeping import keep
from tongue.live.overlay import Overlay
from tongue.live.take import Take
from tongue.school.intake import Added
from tongue.school.warming import warm_up_aside
from tongue.speech.word_times import check_text
from tongue.store.database import Store
from tongue.store.recordings import recording

LONGEST = MAX_SECONDS - 60
"""Seconds, after which a take stops by itself. The rest of a lesson's limit is room for retakes."""


class Recorder:
    """`report` hears, from another thread, what became of each take: the lesson, or why it was not stored."""

    def __init__(self, store: Store, overlay: Overlay | None, report: Callable[[Added | str], None]) -> None:
        self._store, self._overlay, self._report = store, overlay, report
        self._take: Take | None = None
        warm_up_aside()

    def start(self, speaker: int, label: Label, time: float) -> None:
        """While a take runs, this is the same click again, and does nothing."""
        if self._take:
            return
        check_text(label.options.text)
        lesson = None if label.lesson is None else recording(self._store, label.lesson)
        if lesson and lesson.speaker.id != speaker:
            raise TongueError(f"That lesson is {lesson.speaker.name}’s, so {label.person.name} cannot add to it.")
        if lesson and lesson.has_contours != bool(self._overlay):
            raise TongueError("A lesson’s takes must all have pictures, or all be audio alone: start a new lesson.")
        journal = Journal.begin(self._store, speaker, replace(label, with_pictures=bool(self._overlay)))
        self._take = Take(journal, time, self._overlay)

    def add_packet(self, packet: Packet) -> None:
        if take := self._running_at(packet.time):
            take.add_packet(packet)

    def add_samples(self, time: float, samples: np.ndarray) -> None:
        if take := self._running_at(time):
            take.add_samples(time, samples)

    def _running_at(self, time: float) -> Take | None:
        if self._take and time - self._take.origin > LONGEST:
            self.stop()
        return self._take

    def stop(self) -> None:
        take, self._take = self._take, None
        if take:
            take.stop()
            threading.Thread(target=self._keep, args=[take], daemon=True, name="tongue-take").start()

    def discard(self) -> None:
        take, self._take = self._take, None
        if take:
            take.stop(wanted=False)
            with suppress(OSError):
                take.scanned()
            take.journal.delete()

    def _keep(self, take: Take) -> None:
        try:
            self._report(keep(self._store, take.journal, take))
        except Exception as error:
            self._report(explain(error))
