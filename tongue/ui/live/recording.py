"""The Record page's end of the live route."""

from dataclasses import replace
from datetime import date

import numpy as np

from tongue.core.errors import TongueError
from tongue.core.options import Options, Setup, Side
from tongue.io.roster import Person
from tongue.live.devices import Packet
from tongue.live.journal import Label
from tongue.live.overlay import Overlay
from tongue.live.recorder import Recorder
from tongue.school.intake import Added
from tongue.speech.passage import pair, parse
from tongue.store.comparisons import load_lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, original_reading, recording
from tongue.store.speakers import Speaker, add_speaker, find_speaker, speaker_with
from tongue.ui.live import messages
from tongue.ui.live.messages import Outbox


def verdicts_of(store: Store, stored: Stored) -> list[str]:
    """One for each word of the lesson's text. A native's words, which are not judged, are "said" or "missing"."""
    text = parse(stored.used_options().text or "")
    if stored.comparison_id:
        lesson = load_lesson(store, stored.comparison_id)
        words, verdicts = lesson.words, [str(lesson.verdict(position)) for position in range(len(lesson.words))]
    else:
        words = list(original_reading(store, stored).words)
        verdicts = ["said" if word.said else "missing" for word in words]
    pairs = pair(text, words)
    return [verdicts[pairs[position]] if position in pairs else "missing" for position in range(len(text))]


class Recording:
    def __init__(self, store: Store, overlay: Overlay | None, outbox: Outbox, tip: Side | None) -> None:
        self._store, self._outbox, self._tip = store, outbox, tip
        self._recorder = Recorder(store, overlay, self._report)

    def obey(self, order: messages.Order) -> None:
        match order:
            case messages.Record():
                self._start(order)
            case messages.KeepPalate(student):
                order.apply(self._store, self._reader(student).id)
            case messages.Stop():
                self._recorder.stop()
            case messages.Discard():
                self._recorder.discard()
            case _:
                raise TongueError("That cannot be done on the Record page.")

    def _reader(self, student: messages.Student) -> Speaker:
        """One who is new is added. The page is told their id, which outlasts a change of name."""
        if isinstance(student, int):
            return speaker_with(self._store, student)
        known = find_speaker(self._store, student)
        reader = known or speaker_with(self._store, add_speaker(self._store, Person(student)))
        self._outbox.tell("named", name=student, student=reader.id)
        return reader

    def _start(self, order: messages.Record) -> None:
        reader, options = self._reader(order.student), Options(order.text, accent=order.accent)
        if order.lesson is not None:
            own = recording(self._store, order.lesson).used_options()
            options = Options(own.text, accent=own.accent, language=own.language)
        options = replace(options, setup=Setup(tip=self._tip))
        label = Label(reader.person(), date.today(), options, order.lesson, order.palate)
        self._recorder.start(reader.id, label, round(order.time, 3))

    def _report(self, outcome: Added | str) -> None:
        if isinstance(outcome, str):
            self._outbox.tell("unstored", reason=outcome)
        else:
            lesson = recording(self._store, outcome.id)
            verdicts, name = verdicts_of(self._store, lesson), lesson.speaker.name
            self._outbox.tell("stored", lesson=lesson.id, name=name, verdicts=verdicts, problems=outcome.problems)

    def add_packet(self, packet: Packet) -> None:
        self._recorder.add_packet(packet)

    def add_samples(self, time: float, samples: np.ndarray) -> None:
        self._recorder.add_samples(time, samples)

    def lines(self) -> dict[str, np.ndarray | None]:
        """A reading has no target, and takes only a palate that was traced with the probe where it is."""
        return {}

    def close(self) -> None:
        self._recorder.stop()
