"""A student says a word again and again. Pauses cut the audio into tries, and each is judged, reported and stored."""

import io
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Literal

import numpy as np

from tongue.core.errors import TongueError, explain
from tongue.core.options import Accent
from tongue.feedback.translation import _
from tongue.io.audio import AUDIO_RATE
from tongue.io.recording import spread
from tongue.live.devices import Packet, frames_in
from tongue.live.drills import Drill, Prompt, lessons_of
from tongue.live.judging import judge_try
from tongue.live.overlay import Overlay
from tongue.live.pauses import LONGEST, PAUSE, Pauses, Utterance
from tongue.live.targets import Targets, best_row
from tongue.live.tracing import Tracing
from tongue.school.warming import warm_up
from tongue.store import attempts
from tongue.store.attempts import Filmed, Try
from tongue.store.database import Store
from tongue.tracking import frame_cache

TRIES_A_DAY = 300
MINUTES_AT_A_TIME = 30
"""These two limit a student alone, and not a teacher."""

_MOST_WAITING = 30
"""Utterances, which is about a minute's."""
_GLIMPSES = 48
"""Pictures of the last few tries, in which lettering is found. The tongue may move too little in one."""
_HEAD_START = 10
"""Seconds by which audio may run ahead of the clock, as it does after the network has stalled."""
_PACKETS_KEPT = LONGEST + 4
"""Seconds: a try, and the way back to a keyframe."""


NotCounted = Literal["unheard", "cutOff", "tooMany"]
"""Why: it was no try at the word, it began before Tongue listened, or too many others were waiting."""


@dataclass(frozen=True)
class Listeners:
    """Called from any thread. Of a drill that has been left they hear nothing, though its tries are still stored."""

    ready: Callable[[], None]
    """Once a drill has begun, and its first try can be judged at once."""
    judged: Callable[[Prompt, Try], None]
    not_counted: Callable[[NotCounted], None]
    stored: Callable[[int], None]
    """The id of the try that was last judged."""
    failed: Callable[[str], None]


class Practice:
    """`alone` is for a student who is signed in as themselves."""

    def __init__(self, store: Store, speaker: int, overlay: Overlay | None, listeners: Listeners, *, alone: bool):
        self.store, self.speaker, self.alone = store, speaker, alone
        self.drill: Drill | None = None
        self.is_listening = True
        self._overlay, self._listeners, self._pauses = overlay, listeners, Pauses()
        self._packets: deque[Packet] = deque()
        self._glimpses: deque[np.ndarray] = deque(maxlen=_GLIMPSES)
        self._asked: Prompt | None = None
        """The word that was on show when the student began to speak."""
        self._next_sample = -np.inf
        self._judging, self._room = ThreadPoolExecutor(1, "tongue-tries"), threading.Semaphore(_MOST_WAITING)
        self._began, self._heard, self._turn = time.monotonic(), 0.0, 0
        lessons = lessons_of(store, speaker, released_only=alone)
        self._accent: Accent = lessons[0].used_options().accent if lessons else "any"
        self.targets = Targets(overlay) if overlay else None
        if overlay:
            overlay.expect_another_student()

    @property
    def prompt(self) -> Prompt | None:
        """The word that is to be said next. A pair goes on to its other word after a good try."""
        drill = self.drill
        return drill.prompts[self._turn % len(drill.prompts)] if drill else None

    def begin(self, drill: Drill) -> None:
        self.check()
        self.drill, self._turn = drill, 0
        self._pauses.restart()
        self.aim_at(None)
        self._judging.submit(self._get_ready)

    def _get_ready(self) -> None:
        try:
            warm_up()
            self._listeners.ready()
        except Exception as error:
            self._listeners.failed(explain(error))

    def check(self) -> None:
        """Raise if this student may not make another try."""
        if not self.alone:
            return
        today = [day for day in attempts.practice_days(self.store, self.speaker) if day.day == date.today()]
        if sum(day.tries for day in today) >= TRIES_A_DAY:
            raise TongueError(_("You have made today’s {tries} tries. Rest, and go on tomorrow.", tries=TRIES_A_DAY))

    def listen(self, is_listening: bool) -> None:
        """What was being said meanwhile is dropped, such as a try played back through the loudspeaker."""
        if is_listening != self.is_listening:
            self.is_listening = is_listening
            self._pauses.restart()

    def target(self, prompt: Prompt | None) -> np.ndarray | None:
        """(k, 2) in pixels of the screen, if there is one."""
        drill = self.drill
        return self.targets.chosen(prompt, drill.sound) if self.targets and prompt and drill else None

    def aim_at(self, attempt: int | None) -> None:
        """Take one of this student's good tries at the sound as the target; with any other, the model."""
        if self.targets and self.drill:
            kept = attempts.kept_attempts(self.store, self.speaker, self.drill.sound)
            good = next((one for one in kept if one.id == attempt and one.verdict == "ok"), None)
            self.targets.own = attempts.load_try(self.store, good).filmed if good else None

    def add_packet(self, packet: Packet) -> None:
        self._packets.append(packet)
        while self._packets[0].time < packet.time - _PACKETS_KEPT:
            self._packets.popleft()

    def add_samples(self, moment: float, samples: np.ndarray) -> None:
        self._heard += len(samples) / AUDIO_RATE
        if self.alone:
            self._check_clock()
        if moment > self._next_sample + PAUSE:  # the microphone had stopped
            self._pauses.restart()
        self._next_sample = moment + len(samples) / AUDIO_RATE
        if not self._pauses.is_in_utterance:
            self._asked = self.prompt
        for utterance in self._pauses.hear(moment, samples):
            if self.is_listening and self.drill and self._asked:
                self._queue(utterance, self.drill, self._asked)

    def _queue(self, utterance: Utterance, drill: Drill, prompt: Prompt) -> None:
        if not utterance.is_whole:
            self._listeners.not_counted("cutOff")
        elif not self._room.acquire(blocking=False):
            self._listeners.not_counted("tooMany")
        else:
            self._judging.submit(copy_context().run, self._judge, utterance, drill, prompt, list(self._packets))

    def _check_clock(self) -> None:
        elapsed = time.monotonic() - self._began
        if self._heard > elapsed + _HEAD_START:
            raise TongueError(_("The audio came faster than it can be spoken, so practice has stopped."))
        if elapsed > 60 * MINUTES_AT_A_TIME:
            raise TongueError(_("Practice stops after {minutes} minutes. Take a break.", minutes=MINUTES_AT_A_TIME))

    def close(self, *, wait: bool = False) -> None:
        """Tries that have been said are still judged and stored."""
        self._judging.shutdown(wait=wait)

    def _judge(self, utterance: Utterance, drill: Drill, prompt: Prompt, packets: list[Packet]) -> None:
        try:
            self.check()
            if (made := judge_try(utterance, prompt, self._accent)) is None:
                if drill is self.drill:
                    self._listeners.not_counted("unheard")
                return
            if drill is self.drill:
                made = replace(made, filmed=self._traced(utterance, packets, prompt, made))
            if drill is self.drill:  # tracing takes a while
                if made.verdict == "ok" and prompt is self.prompt:
                    self._turn += 1
                self._listeners.judged(prompt, made)
            attempt = attempts.add_try(self.store, self.speaker, prompt.sound, made)
            if drill is self.drill:
                self._listeners.stored(attempt)
        except Exception as error:
            self._listeners.failed(explain(error))
        finally:
            self._room.release()

    def _traced(self, utterance: Utterance, packets: list[Packet], prompt: Prompt, made: Try) -> Filmed | None:
        """Every frame of the try, whichever of them the overlay passed over."""
        overlay, view = self._overlay, self._overlay.view if self._overlay else None
        keyframes = [packet.time for packet in packets if packet.is_keyframe]
        if overlay is None or view is None or self.targets is None or not keyframes:
            return None
        first = max((moment for moment in keyframes if moment <= utterance.time), default=keyframes[0])
        needed = [packet for packet in packets if first <= packet.time < utterance.time + made.duration]
        frames, usual = list(frames_in(needed, utterance.time)), self.targets.usual()
        if usual is None or len(frames) < 2:
            return None
        self._glimpses.extend(frames[row].picture for row in spread(len(frames)))
        cache = frame_cache.Writer(frames_file := io.BytesIO(), view, self._glimpses)
        tracing = Tracing(view, overlay, utterance.time, cache)
        for moment, picture in frames:
            tracing.add(moment - utterance.time, view.clean(picture))
        contours = tracing.contours()
        pictures = tuple(frames_file.getvalue()[start:end] for start, end in pairwise([0, *cache.ends]))
        row = best_row(contours, made.word.phones[made.phone], self.targets.of_model(prompt))
        return Filmed(contours, pictures, frame_cache.window_for(view), row, usual)
