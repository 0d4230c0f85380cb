"""A take while it is recorded. All goes to the journal first; two threads then analyse it there, as far behind as
they must, so that little is left to do at Stop."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tongue.core.errors import explain
from tongue.core.options import NO_TEXT
from tongue.core.signals import Series
from tongue.io.audio import AUDIO_RATE, DROPOUT, Resampler
from tongue.io.recording import GLIMPSES
from tongue.live.devices import Packet, frames_in
from tongue.live.journal import Journal
from tongue.live.overlay import Overlay
from tongue.live.pauses import Pauses
from tongue.live.tracing import Tracing
from tongue.speech.acoustics import new_encoder
from tongue.speech.encoder import RATE
from tongue.store import media
from tongue.tracking import frame_cache
from tongue.tracking.scan import LEAST_PRESENCE, Scan
from tongue.tracking.view import find_view
from tongue.trajectories.mutis import DIMENSIONS, mutis_of

_GLIMPSE_EVERY = 0.2
"""Seconds of speech. A tongue at rest would be framed differently, and shows less of where the fan is."""
_BEHIND_OVERLAY = 6
"""Frames, by which time the overlay has either tracked a frame or passed it over."""
_MUTIS, _SPEECH = "mutis.f16", "speech.f32"


class Take:
    """`origin` is the time at which it starts. With no overlay it is audio alone."""

    def __init__(self, journal: Journal, origin: float, overlay: Overlay | None) -> None:
        self.journal, self.origin, self.encoder = journal, origin, new_encoder()
        self._overlay, self._pauses = overlay, Pauses()
        self._resample = Resampler(AUDIO_RATE, RATE)
        self._samples = self._packets = 0
        self._spoken: list[float] = []
        """The moments from whose frames the view is found."""
        self._changed, self._stopped = threading.Condition(), threading.Event()
        self._is_wanted, self._has_text = True, journal.label.options.text != NO_TEXT
        self._tracing: Tracing | None = None
        steps = [self._listen, self._trace] if overlay else [self._listen]
        self._threads = [threading.Thread(target=_logged, args=[step], daemon=True) for step in steps]
        for thread in self._threads:
            thread.start()

    def add_packet(self, packet: Packet) -> None:
        if self._packets or (packet.is_keyframe and packet.time >= self.origin):
            self.journal.add_packet(Packet(packet.time - self.origin, packet.data))
            with self._changed:
                self._packets += 1
                self._changed.notify()

    def add_samples(self, time: float, samples: np.ndarray) -> None:
        """At `AUDIO_RATE`."""
        gap = round((time - self.origin) * AUDIO_RATE) - self._samples
        if not self._samples or gap > DROPOUT * AUDIO_RATE:
            samples = np.pad(samples, (gap, 0)) if gap > 0 else samples[-gap:]
        samples = self.journal.add_samples(samples)
        with (self.journal.folder / _SPEECH).open("ab") as file:
            file.write(self._resample(samples).tobytes())
        self._samples += len(samples)
        if len(self._spoken) < GLIMPSES:
            self._note_speech(samples)

    def _note_speech(self, samples: np.ndarray) -> None:
        now = self._samples / AUDIO_RATE
        self._pauses.hear(now, samples)
        if self._pauses.is_speaking and now - max(self._spoken, default=0) >= _GLIMPSE_EVERY:
            self._spoken.append(now)

    def stop(self, *, wanted: bool = True) -> None:
        """Nothing more will be added."""
        with self._changed:
            self._is_wanted = wanted
            self._stopped.set()
            self._changed.notify()
        if self._overlay:
            self._overlay.unpin()

    def scanned(self) -> Scan | None:
        """Once stopped, wait for the analysis to end. None if the frames must be scanned as a file's would be: if too
        little was said to find the view meanwhile, or the tongue has left it since. The frame cache is in the journal.
        """
        for thread in self._threads:
            thread.join()
        tracing = self._tracing
        if tracing is None or not tracing.stayed_in_view():
            return None
        contours, view = tracing.contours(), tracing.view
        mutis = np.fromfile(self.journal.folder / _MUTIS, np.float16).reshape(-1, DIMENSIONS)
        mm_per_px = view.mm_per_px(self.journal.label.options.setup.depth_mm)
        return Scan(contours, tracing.tracker.name, view, mm_per_px, Series(contours.times, mutis), tracing.cache.ends)

    @property
    def _is_speech(self) -> bool:
        """Whether there are words to find in the audio."""
        return bool(self._spoken) and self._has_text

    def _listen(self) -> None:
        path = self.journal.folder / _SPEECH
        while not self._stopped.wait(1):
            self.journal.sync()
            if self._is_speech:
                count = path.stat().st_size // 4
                self.encoder.advance(np.memmap(path, np.float32, "r", shape=count))
        if self._is_wanted and self._is_speech:  # the last piece, while the take's file is being written
            self.encoder.encode(np.concatenate([np.fromfile(path, np.float32), self._resample.finish()]))

    @property
    def _can_find_view(self) -> bool:
        return self._packets > 0 and len(self._spoken) == GLIMPSES

    def _trace(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._can_find_view or self._stopped.is_set())
        if self._overlay is None or not self._can_find_view or not (glimpses := self._glimpses()):
            return
        setup, label, folder = self._overlay.setup_for(glimpses), self.journal.label, self.journal.folder
        view = find_view(glimpses, setup=setup)
        if view.presence < LEAST_PRESENCE:
            return
        self.journal.relabel(replace(label, options=replace(label.options, setup=setup)))
        with self._changed:
            if not self._stopped.is_set():
                self._overlay.use(view, pinned=True)
        with (folder / media.FRAMES).open("wb") as frames_file, (folder / _MUTIS).open("wb") as mutis:
            tracing = Tracing(view, self._overlay, self.origin, frame_cache.Writer(frames_file, view, glimpses))
            for time, picture in frames_in(self._arriving()):
                picture = view.clean(picture)
                tracing.add(time, picture)
                mutis.write(mutis_of(picture, view).tobytes())
        self._tracing = tracing if self._is_wanted else None

    def _glimpses(self) -> list[np.ndarray]:
        glimpses: list[np.ndarray] = []
        for time, picture in frames_in(self._arriving(), self._spoken[0]):
            if time >= self._spoken[len(glimpses)]:
                glimpses.append(picture)
            if len(glimpses) == GLIMPSES:
                break
        return glimpses

    def _arriving(self) -> Iterator[Packet]:
        """The journal's packets from the first, waiting for each."""
        packets, count = self.journal.packets(), 0
        while True:
            with self._changed:
                while self._packets <= count + _BEHIND_OVERLAY and not self._stopped.is_set():
                    self._changed.wait()
                if count == self._packets or not self._is_wanted:
                    return
            yield next(packets)
            count += 1


def _logged(step: Callable[[], None]) -> None:
    """Whatever fails here is done again from the journal after Stop, which reports it."""
    try:
        step()
    except Exception as error:
        explain(error)
