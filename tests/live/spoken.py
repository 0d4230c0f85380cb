"""What the live tests share: simulated speech for the fake devices, and students who may practise."""

from dataclasses import dataclass
from functools import cache
from itertools import takewhile

import numpy as np
import pytest

from benchmarks.devices import FRAME_RATE, in_a_room
from tongue.core.paths import DEMO
from tongue.io.audio import AUDIO_RATE
from tongue.io.files import open_recording
from tongue.live.voices import VOICES
from tongue.speech import voice
from tongue.speech.download import NotDownloaded
from tongue.speech.passage import parse
from tongue.store import credentials, decisions
from tongue.store.recordings import recordings


@dataclass(frozen=True)
class Opening:
    pictures: list
    samples: np.ndarray
    sentences: tuple[str, str]
    second_starts: float

    @property
    def text(self):
        return " ".join(self.sentences)

    @property
    def duration(self):
        return len(self.pictures) / FRAME_RATE


@cache
def opening():
    """The first 22 words of a simulated native, as two sentences."""
    recording = open_recording(next((DEMO / "Native A").glob("*.mp4")))
    words = recording.words[:22]
    frames = list(takewhile(lambda frame: frame.time < words[-1].end + 0.1, recording.pictures.stream()))
    rows = np.searchsorted([frame.time for frame in frames], np.arange(0, frames[-1].time, 1 / FRAME_RATE) - 1e-3)
    samples = recording.audio(AUDIO_RATE)[: len(rows) * AUDIO_RATE // FRAME_RATE]
    sentences = tuple(" ".join(word.text for word in part) + "." for part in (words[:12], words[12:]))
    return Opening([frames[row].picture for row in rows], in_a_room(0.5 * samples), sentences, words[12].start)


@cache
def word(text):
    try:
        return 0.5 * voice.speak(voice.USUAL_VOICE, parse(text), {}, 1.15)[0]
    except NotDownloaded:
        pytest.skip("The voice cannot be downloaded here.")


def fetch_voices():
    try:
        for name in VOICES:
            voice.download(name)
    except NotDownloaded:
        pytest.skip("The voices cannot be downloaded here.")


def practising(school):
    """Each learner's lesson, released with the target r; they have codes, and the teacher a password."""
    lessons = {
        stored.speaker.name: stored for stored in recordings(school).values() if stored.speaker.role == "learner"
    }
    with school.transaction():
        for stored in lessons.values():
            decisions.set_targets(school, stored.id, ["r"])
            decisions.release(school, stored.id)
        credentials.issue_codes(school, [stored.speaker.id for stored in lessons.values()])
    credentials.set_password(school, "teacher", "teacher password")
    return lessons
