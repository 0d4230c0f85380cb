"""A student's pages and practice in Firefox, at a phone's width, in Japanese. Pictures and voices are simulated."""

import shutil
import tempfile
from pathlib import Path

import pytest

from benchmarks.browser import served
from benchmarks.devices import Devices
from tests.browser.firefox import FIREFOX, firefox, until
from tests.live.spoken import practising, word
from tests.planting import plant
from tongue.feedback.translation import _, in_language
from tongue.store import attempts, credentials, decisions

FITS = "(main => main.scrollWidth <= main.clientWidth)(document.querySelector('[data-testid=stMain]'))"
PLAYED = "[...document.querySelectorAll('audio')].some(audio => audio.played.length && audio.played.end(0) > 0.1)"
DRAWN = """[...document.querySelectorAll('.screens canvas[data-frame]')].some(canvas =>
    new Set(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data).size > 50)"""


@pytest.fixture
def tab():
    if not (FIREFOX and shutil.which("pulseaudio") and shutil.which("paplay")):
        pytest.skip("Firefox or PulseAudio is not on the PATH: set TONGUE_FIREFOX.")
    # A socket's path must be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, firefox(Path(folder)) as opened:
        yield opened


def test_a_student_follows_their_link_plays_their_lesson_and_practises(tab, school, tmp_path, speech_model):
    lesson, devices = practising(school)["Aiko"], Devices(tmp_path)
    plant(school, lesson.id, {"r"}, targets=["r"])
    decisions.release(school, lesson.id)
    aiko = lesson.speaker.id
    with served(school.folder, "--sign-in") as address, in_language("ja"):
        tab.do("browsingContext.navigate", url=f"{address}/student?code={credentials.access_codes(school)[aiko]}")
        tab.sees("練習すること")
        tab.wait_for(DRAWN)
        tab.click(".player button", "▶")
        tab.wait_for(PLAYED)
        assert tab.value(FITS)
        tab.click("a", _("Practise this sound aloud"))
        tab.sees(_("Turn on the microphone"))

        tab.do("browsingContext.navigate", url=f"{address}/practise?sound=r&word=red")
        tab.click("button", _("Turn on the microphone"))
        tab.sees(_("Say this word. Wait a moment, and say it again."))
        for said, verdict in {"led": "different", "red": "ok"}.items():
            devices.play(1.0, word(said), 1.0, word(said), 1.0)
            tab.hears(devices.microphone)
            tab.wait_for(f"document.querySelector('.live-marks .{verdict}')")
        tab.click(".live .screens button")
        tab.wait_for(PLAYED)
        assert tab.value(FITS)
        until(
            lambda: any(day.ok and day.different for day in attempts.practice_days(school, aiko)), lambda: "Not stored"
        )
        assert tab.script_errors == []
