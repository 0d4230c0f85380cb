"""A student's homework on a phone, in Japanese, through the manual's own proxy. The student's voice is synthetic."""

import os
import re
import shutil
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, choose, served, settled
from benchmarks.devices import Devices, turn_on
from tests.browser.steps import downloaded, fine, go, press, sees, sign_in
from tests.live.spoken import fetch_voices, opening, word
from tongue.io.roster import Person
from tongue.live.examples import QUESTIONS
from tongue.school.jobs import statuses
from tongue.store import credentials
from tongue.store.attempts import practice_totals
from tongue.store.homework import homework_of
from tongue.store.preferences import add_text, typed_address
from tongue.store.recordings import recordings
from tongue.store.speakers import add_speaker

PHONE = 390
RECIPE = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text("utf-8")
ON_LOOPBACK = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
}
"""
HAS_PLAYED = "[...document.querySelectorAll('%s audio')].some(audio => audio.played.length && audio.duration > 0.2)"


@pytest.fixture(scope="module")
def devices(tmp_path_factory):
    return Devices(tmp_path_factory.mktemp("devices"))


@pytest.fixture(scope="module")
def browser(devices):
    if not (CHROMIUM and shutil.which("caddy")):
        pytest.skip("Chromium or Caddy is missing.")
    with devices.browser("--ignore-certificate-errors") as launched:
        yield launched


@contextmanager
def school_server(store, folder):
    options = re.search(r"run\.py serve --port 8501 (.*)", RECIPE)[1].split()
    with served(store.folder, *options) as upstream:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        site = re.search(r"```caddyfile\n(.*?)```", RECIPE, re.DOTALL)[1]
        site = site.replace("127.0.0.1:8501", upstream).replace("tongue.example.edu", f"127.0.0.1:{port}")
        (folder / "Caddyfile").write_text(ON_LOOPBACK + site)
        own = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        with subprocess.Popen(["caddy", "run"], cwd=folder, env=own) as proxy:
            try:
                deadline = time.monotonic() + 60
                while not list(folder.glob("caddy/certificates/*/*/*.crt")):
                    assert proxy.poll() is None
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
                yield f"https://127.0.0.1:{port}"
            finally:
                proxy.kill()


def scanned(cards):
    pictures = (np.frombuffer(b64decode(data), np.uint8) for data in re.findall('png;base64,(.*?)"', cards))
    return [decoded(cv2.imdecode(one, cv2.IMREAD_GRAYSCALE)) for one in pictures]


def decoded(picture):
    """OpenCV misses some good codes at one size or angle, so it looks at several, as a phone's camera does."""
    sizes = (cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST) for scale in (1, 2, 3))
    views = (np.rot90(np.pad(one, 20, constant_values=255), turns).copy() for one in sizes for turns in range(4))
    return next(filter(None, (cv2.QRCodeDetector().detectAndDecode(view)[0] for view in views)), "")


def fits(page):
    fine(page)
    assert page.locator('[data-testid="stMain"]').evaluate("main => main.scrollWidth <= main.clientWidth")


def listens(page):
    """Always chooses the first word, and gives the number of times that this was right."""
    page.get_by_text("どちらが聞こえましたか？").click()
    page.locator(".live-hearing").get_by_role("button", name="▶").click()
    page.wait_for_function(HAS_PLAYED % ".live")
    right = 0
    for question in range(1, QUESTIONS + 1):
        page.locator(".live-choices button").first.click()
        right += "正解です" in page.locator(".live-hearing .notice").inner_text()
        page.get_by_role("button", name="次へ" if question < QUESTIONS else "終わる").dblclick()
    sees(page, f"{QUESTIONS}問中{right}問正解")
    fits(page)
    return right


def practises(page, devices):
    devices.play(1.5, word("right"), 60.0)
    page.get_by_text("言ってみる").click()
    page.get_by_role("button", name="お手本を聞く：合成音声").click()
    page.wait_for_function(HAS_PLAYED % ".live")
    choose(page, "単語", "right / light")
    turn_on(page)
    page.wait_for_function("document.querySelector('.live').live.tries.all[0]?.attempt")
    fits(page)


def hands_in(page, devices):
    devices.play(0.5, opening().samples, 60.0)
    page.get_by_role("button", name="録音する").dblclick()
    page.locator('.live[data-state="recording"]').wait_for()
    page.wait_for_timeout(1000 * (opening().duration + 1.5))
    page.get_by_role("button", name="止める").click()
    page.get_by_label("あなたの録音").evaluate("audio => audio.play()")
    page.wait_for_function(HAS_PLAYED % ".live")
    fits(page)
    page.get_by_role("button", name="先生に送る").dblclick()
    sees(page, "音読を先生に送りました")


def test_homework_is_set_done_on_a_phone_found_on_the_roster_and_released(
    visitor, store, devices, speech_model, tmp_path
):
    fetch_voices()
    aiko, botan = (add_speaker(store, Person(name, language="ja")) for name in ("Aiko", "Botan"))
    credentials.set_password(store, "teacher", "teacher password")
    credentials.issue_codes(store, [aiko, botan])
    add_text(store, "Week 1", opening().text)
    with school_server(store, tmp_path) as address:
        teacher = visitor(f"{address}/settings")
        sign_in(teacher, "teacher password")
        for typed, used in (("https://tongue.example.edu", "https://tongue.example.edu"), ("", address)):
            teacher.get_by_label("The address that students open").fill(typed)  # with no Enter
            links = scanned(downloaded(teacher, "Links and codes to print")[1].decode())
            assert links == [f"{used}/student?code={credentials.access_codes(store)[one]}" for one in (aiko, botan)]
            assert typed_address(store) == typed
        go(teacher, "Class")
        teacher.get_by_text("Homework", exact=True).click()
        choose(teacher, "Text to read", "Week 1")
        choose(teacher, "Sounds to practise", "“r” as in “red”")
        teacher.keyboard.press("Escape")
        teacher.get_by_role("button", name="Set this homework").dblclick()
        sees(teacher, "The homework is set for 2 of 2 students")

        phone = visitor(links[0], PHONE)
        sees(phone, "しめきり")
        phone.get_by_role("link", name="を練習する").click()
        right = listens(phone)
        practises(phone, devices)
        phone.get_by_role("link", name="レッスンにもどる").click()
        sees(phone, "聞き取りの正解")
        hands_in(phone, devices)

        row = teacher.locator(".roster tr", has_text="Aiko")
        deadline = time.monotonic() + 180
        while statuses(store):  # a hand-in that goes well leaves no message to clear
            assert time.monotonic() < deadline
            time.sleep(0.5)
        teacher.reload()
        teacher.get_by_text("Homework", exact=True).click()
        expect(row.locator("td").first).to_have_text("Handed in")
        cells = row.locator("td").all_inner_texts()
        assert (cells[1], cells[2][:3], cells[3]) == ("r", "1 (", f"{right} of {QUESTIONS} right")
        expect(teacher.locator(".roster tr", has_text="Botan").locator(".missing")).to_have_count(2)
        choose(teacher, "Play the tries of", "Aiko")
        teacher.locator(".clips audio").evaluate("audio => audio.play()")
        teacher.wait_for_function(HAS_PLAYED % ".clips")
        row.get_by_role("link").click()
        press(teacher, re.compile("^Release"))

        phone.reload()
        phone.locator(".passage").get_by_role("button", name="shepherd").click()
        phone.wait_for_function(HAS_PLAYED % "figure.learner")
        fits(phone)

        (lesson,) = recordings(store).values()
        other = visitor(links[1], PHONE)
        sees(other, "しめきり")
        other.wait_for_function("document.cookie.includes('tongue_pass')")  # or the next page asks for the code
        settled(other)
        for path in ("student", "practise", "review", ""):
            other.goto(f"{address}/{path}?student={aiko}&lesson={lesson.id}&recording={lesson.id}&sound=r&word=right")
            other.locator(".live").wait_for()
            settled(other)
            expect(other.locator(".roster, .passage, .screens figure, .progress, .notice.success")).to_have_count(0)
            assert "Aiko" not in other.content()
    assert [[one.sendings for one in homework_of(store, student)] for student in (aiko, botan)] == [[1], [0]]
    assert list(practice_totals(store)) == [aiko]
