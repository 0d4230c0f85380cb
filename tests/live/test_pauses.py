import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.devices import in_a_room
from tongue.io.audio import AUDIO_RATE
from tongue.live.pauses import LONGEST, MARGIN, PAUSE, Pauses
from tongue.speech.encoder import STEP


def buzz(seconds, gain=0.2):
    return gain * np.sin(2 * np.pi * 700 * np.arange(round(seconds * AUDIO_RATE)) / AUDIO_RATE)


def spans(samples, block=960):
    pauses = Pauses()
    blocks = ((50 + first / AUDIO_RATE, samples[first : first + block]) for first in range(0, len(samples), block))
    heard = [utterance for time, part in blocks for utterance in pauses.hear(time, part)]
    return [(round(one.time + one.start - 50, 2), round(one.time + one.end - 50, 2)) for one in heard]


@given(st.integers(50, 30_000), st.floats(0.02, 0.9))
def test_utterances_do_not_depend_on_the_blocks_or_the_gain(block, gain):
    samples = in_a_room(0.5, buzz(0.4, gain), 0.6, buzz(0.3, gain), 0.5)
    assert spans(samples, block) == [(0.5, 0.9), (1.5, 1.8)]


def test_a_stops_closure_does_not_cut_a_word():
    assert spans(in_a_room(0.5, buzz(0.3), 0.25, buzz(0.05, 0.05), 0.5)) == [(0.5, 1.1)]


@pytest.mark.parametrize("noise", [buzz(0.03, 0.9), buzz(LONGEST + 0.5), buzz(12), buzz(0.4, 0.002)])
def test_a_click_long_talk_a_hum_and_a_murmur_are_no_tries(noise):
    assert spans(in_a_room(1.0, noise, 1.0)) == []


def test_a_word_is_found_over_a_scanners_hum():
    samples = in_a_room(1.0, buzz(0.4), 0.6)
    assert spans(samples + 0.05 * np.sin(2 * np.pi * 100 * np.arange(len(samples)) / AUDIO_RATE)) == [(1.0, 1.4)]


def test_an_utterance_comes_with_its_margins_as_soon_as_the_pause_is_over():
    (heard,) = Pauses().hear(0, in_a_room(0.5, buzz(0.4), PAUSE + 0.01))
    frame = round(STEP * AUDIO_RATE)
    assert 0 <= round((0.4 + 2 * MARGIN) * AUDIO_RATE) - len(heard.samples) < frame
    assert abs(heard.samples).argmax() % frame == 0


@pytest.mark.parametrize(
    "opening", [[buzz(0.4)], [0.05, buzz(0.4)], [buzz(0.2, 0.03), buzz(0.3)]], ids=["at once", "soon", "growing louder"]
)
def test_speech_that_is_there_from_the_start_is_never_a_whole_utterance(opening):
    *cut, second = Pauses().hear(0, in_a_room(*opening, 0.5, buzz(0.4), 0.5))
    assert [utterance.is_whole for utterance in cut] in ([], [False])
    assert second.is_whole
