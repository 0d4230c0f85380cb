"""A video that is not ultrasound is a lesson only for its speech."""

import numpy as np
import pytest

from tests import made
from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.options import Options
from tongue.core.signals import Frame
from tongue.io.audio import AUDIO_RATE, read_audio
from tongue.io.movie import write_movie
from tongue.school.lessons import current_lesson
from tongue.store.recordings import recordings

TEXT = "They were three hundred yards apart."


def filmed(path, samples):
    stripes = np.tile(np.arange(320, dtype=np.uint8), (180, 1))
    count = len(samples) * 30 // AUDIO_RATE
    write_movie(path, [Frame(i / 30, np.roll(stripes, 5 * i, axis=1)) for i in range(count)], samples)
    return path


@made.needs_data
def test_one_with_speech_is_audio_alone_and_says_so(store, tmp_path, speech_model):
    speech = read_audio(made.DATA / "native-audio" / "bdl" / "arctic_a0031.ogg", AUDIO_RATE)
    stored = made.stored(store, filmed(tmp_path / "a.mp4", speech), "Fumi", options=Options(TEXT))
    lesson = current_lesson(store, stored)
    assert not stored.has_contours and [word.said for word in lesson.words] == [True] * 6
    assert Note("not_ultrasound") in lesson.comparison.remarks


def test_one_with_no_speech_is_refused(store, tmp_path, speech_model):
    hum = 0.3 * np.sin(np.arange(2 * AUDIO_RATE) * 0.1)
    with pytest.raises(BadFile, match="does not look like ultrasound"):
        made.stored(store, filmed(tmp_path / "a.mp4", hum), "Fumi", options=Options(TEXT))
    assert not recordings(store)
