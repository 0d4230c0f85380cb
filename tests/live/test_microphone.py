"""The live audio is taken from the channels that an upload's would be."""

import numpy as np
import pytest
from scipy.signal import resample_poly

from benchmarks.devices import in_a_room
from tests.live.sending import BLOCK, pulses
from tests.live.spoken import opening
from tongue.io.audio import AUDIO_RATE
from tongue.io.channels import find_speech
from tongue.live.microphone import Microphone


def heard(track, rate=AUDIO_RATE):
    microphone, blocks = Microphone(rate, track.shape[1]), []
    for first in range(0, len(track), BLOCK):
        blocks += microphone.hear(first / rate, track[first : first + BLOCK].astype(np.float32))
    return microphone, blocks


OTHER_CHANNELS = {
    "frame pulses": lambda speech: pulses(len(speech)),
    "slow pulses with crosstalk": lambda speech: pulses(len(speech), 0.5) + 0.003 * speech,
    "hum": lambda speech: 0.3 * np.sin(2 * np.pi * 50 * np.arange(len(speech)) / AUDIO_RATE),
    "nothing": np.zeros_like,
    "the speech inverted": np.negative,
}


@pytest.mark.parametrize("other", OTHER_CHANNELS)
@pytest.mark.parametrize("side", [1, -1], ids=["left", "right"])
def test_the_speech_is_what_an_upload_would_find_from_its_first_word_on(other, side):
    speech = in_a_room(7.0, opening().samples)
    track = np.column_stack([speech, OTHER_CHANNELS[other](speech)][::side])
    _, blocks = heard(track)
    assert [time for time, _ in blocks] == [first / AUDIO_RATE for first in range(0, len(speech), BLOCK)]
    live = np.concatenate([samples for _, samples in blocks])
    np.testing.assert_allclose(live, find_speech([track], AUDIO_RATE)[1], atol=2e-3)


def test_audio_with_no_speech_is_held_back_only_until_it_is_asked_for():
    quiet = in_a_room(2.0)
    microphone, blocks = heard(np.column_stack([pulses(len(quiet)), quiet]))
    assert blocks == []
    np.testing.assert_allclose(np.concatenate([samples for _, samples in microphone.release()]), quiet, atol=1e-6)
    assert len(heard(quiet[:, None])[1]) == len(quiet) // BLOCK


@pytest.mark.parametrize(("device", "browser"), [(8000, 8000), (8000, 48_000), (16_000, 48_000), (24_000, 48_000)])
def test_a_headset_is_known_as_narrow_band_whatever_rate_the_browser_states(device, browser):
    samples = resample_poly(resample_poly(opening().samples, device, AUDIO_RATE), browser, device)
    assert heard((samples[:, None] * 32767).round() / 32767, browser)[0].is_narrow_band == (device == 8000)
