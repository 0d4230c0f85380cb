"""Each sees only what is theirs, and users' text stays text."""

import http.client
import io
import subprocess
import sys
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from benchmarks.browser import SERVE, STREAMLIT, served
from tests import made
from tests.browser.steps import PAGES, downloaded, fine, go, press, sees, sign_in
from tests.planting import plant
from tongue.core.paths import SHIPPED
from tongue.school.lessons import current_lesson
from tongue.store import credentials, decisions, preferences, sets
from tongue.store.recordings import recordings, update
from tongue.store.speakers import edit_speaker

NAMES = ("Aiko", "Botan", "Nat One", "Nat Two")


@pytest.fixture
def people(school):
    """Each one's recording, with both lessons released and both students given a code."""
    for stored in recordings(school).values():
        if stored.speaker.role == "learner":
            plant(school, stored.id, {"r"})
        update(school, stored.id, released=stored.speaker.role == "learner")
        credentials.issue_codes(school, [stored.speaker.id])
    return {stored.speaker.name: stored for stored in recordings(school).values()}


def watched(page):
    """Everything that the server sends this page from now on."""
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    return lambda: {name for name in NAMES if any(name.encode() in frame for frame in received)}


@pytest.mark.parametrize("command", [SERVE, STREAMLIT], ids=["serve", "streamlit"])
def test_a_foreign_host_is_rejected(store, command):
    with served(store.folder, command=command) as address:
        for host, status in {"localhost": 200, "elsewhere.example": 400}.items():
            connection = http.client.HTTPConnection(urlsplit(address).netloc)
            connection.request("GET", "/", headers={"Host": host})
            assert connection.getresponse().status == status
            connection.close()


@pytest.mark.parametrize("name", PAGES)
def test_listening_beyond_loopback_shows_nothing_without_a_password(school, monkeypatch, name):
    monkeypatch.setattr("streamlit.get_option", lambda _: "0.0.0.0")
    page = AppTest.from_file(SHIPPED / "pages" / f"{name or 'home'}.py", default_timeout=30).run()
    assert not page.exception
    assert "locked until a teacher sets a password" in page.main.get("html")[-1].proto.body
    assert not (page.button or page.selectbox or page.text_input)


def test_a_stranger_sees_nothing_at_any_direct_url_just_after_start_up(visitor, school, people):
    """Until app.py has run, Streamlit runs a page's file by itself."""
    credentials.set_password(school, "teacher", "teacher password")
    with served(school.folder, command=STREAMLIT, env={"TONGUE_SIGN_IN": "1"}) as address:
        page = visitor("about:blank")
        leaked = watched(page)
        for name in (*PAGES[1:], "home", ""):
            page.goto(f"{address}/{name}?recording={people['Aiko'].id}&student={people['Aiko'].speaker.id}")
            sees(page, "Sign in to Tongue")
        page.goto(f"{address}/student?code=WRONG")
        sees(page, "That password or code is not right")
        assert leaked() == set()
        sign_in(page, "teacher password")
        go(page, "Class")
        go(page, "References and texts")
        assert leaked() == set(NAMES)


def test_a_proxys_visitor_must_sign_in_even_by_default(school, browser):
    with (
        served(school.folder) as address,
        browser.new_context(extra_http_headers={"X-Forwarded-For": "127.0.0.1"}) as context,
    ):
        page = context.new_page()
        page.goto(address)
        sees(page, "locked until a teacher sets a password")


def test_a_student_sees_only_their_own_and_a_researcher_only_codes(visitor, school, people):
    credentials.set_password(school, "teacher", "teacher password")
    credentials.set_password(school, "researcher", "researcher password")
    aiko, botan = people["Aiko"], people["Botan"]
    query = f"student={botan.speaker.id}&lesson={botan.id}&recording={botan.id}"
    query += f"&speaker={botan.speaker.id}&comparison={botan.comparison_id}"
    with served(school.folder, "--sign-in") as address:
        student = visitor("about:blank")
        leaked = watched(student)
        student.goto(f"{address}/student?code={aiko.speaker.access_code}")
        expect(student.locator(".player").first).to_be_visible()
        fine(student)
        student.wait_for_function("document.cookie.includes('tongue_pass')")
        for name in PAGES:
            student.goto(f"{address}/{name}?{query}")
            sees(student, "Sign out")
            fine(student)
        assert leaked() == {"Aiko"}

        researcher = visitor("about:blank")
        leaked = watched(researcher)
        researcher.goto(f"{address}/settings")
        sign_in(researcher, "researcher password")
        name, table = downloaded(researcher, "Comparisons as CSV")
        assert set(pd.read_csv(io.BytesIO(table)).speaker) == {aiko.speaker.code, botan.speaker.code}
        for exhibit in ("Streams", "Trajectories", "DTW path", "Tongue shapes", "Trackers"):
            researcher.get_by_text(exhibit, exact=True).click()
            fine(researcher)
        name, _ = downloaded(researcher, "Contours (CSV)")
        assert name.startswith("S00")
        expect(researcher.get_by_role("button", name="Run the other trackers")).to_have_count(0)
        assert leaked() == set()

        teacher = visitor(f"{address}/settings?person={aiko.speaker.id}")
        sign_in(teacher, "teacher password")
        assert aiko.speaker.access_code.encode() in downloaded(teacher, "Links and codes to print")[1]
        press(teacher, "Revoke the code")
        go(teacher, "Upload")
        expect(teacher.get_by_label("A folder on this computer")).to_have_count(0)
        student.reload()
        sees(student, "Sign in to Tongue")

        credentials.remove_researcher(school)
        sees(researcher, "Sign in to Tongue")
        press(teacher, "Sign out")
        teacher.reload()
        sees(teacher, "Sign in to Tongue")


def test_awkward_names_and_comments_stay_text(visitor, school, people):
    lesson = current_lesson(school, people["Aiko"])
    edit_speaker(school, people["Aiko"].speaker, made.AWKWARD, made.AWKWARD)
    edit_speaker(school, people["Nat One"].speaker, f"{made.AWKWARD} 2", "")
    [group] = sets.reference_sets(school)
    sets.edit_set(school, group, made.AWKWARD, "", group.members)
    preferences.add_text(school, made.AWKWARD, "<b>red</b> *led*")
    decisions.annotate(school, lesson, made.RAIN, made.AWKWARD)
    with served(school.folder) as address:
        page = visitor(address)
        for name in PAGES:
            page.goto(f"{address}/{name}?recording={lesson.learner.id}&comparison={lesson.id}")
            fine(page)
            if name in ("", "review", "student", "references"):
                sees(page, made.AWKWARD)
            expect(page.locator('img[src="x"], a[href*="//x"]')).to_have_count(0)
        go(page, "Research")
        assert f"'{made.AWKWARD}" in set(pd.read_csv(io.BytesIO(downloaded(page, "Comparisons as CSV")[1])).name)
        page.goto(f"{address}/review?recording={lesson.learner.id}")
        name, report = downloaded(page, "Report")
        assert name.startswith("1-1-img-src-x")
        page.set_content(report.decode())
        expect(page.locator("h1")).to_contain_text(made.AWKWARD)
        expect(page.locator(".comment")).to_have_text(f"“rain”: {made.AWKWARD}")


def test_ten_readers_during_an_import_and_writes_from_the_command_line(visitor, school, people, tmp_path):
    for seed in range(20, 23):
        made.video(tmp_path / "in app" / f"student {seed}.mp4", seed)
        made.contour_file(tmp_path / "typed" / f"speaker {seed}.csv", seed)
    with served(school.folder) as address:
        readers = [visitor(f"{address}/{name}", 700) for name in ("", "review", "student", "research", "settings") * 2]
        teacher = visitor(f"{address}/upload")
        teacher.get_by_label("A folder on this computer", exact=True).fill(str(tmp_path / "in app"))
        teacher.keyboard.press("Tab")
        with subprocess.Popen([sys.executable, "-m", "tongue", "import", tmp_path / "typed"]) as command:
            press(teacher, "Add and analyse")
            while True:
                for page in readers:
                    page.locator(".st-key-menu a:has(strong)").dispatch_event("click")
                for page in readers:
                    fine(page)
                if command.poll() is not None and teacher.get_by_text("3 analysed, 0 already stored, 0 failed").count():
                    break
                fine(teacher)
    assert command.returncode == 0
    assert sum(bool(r.comparison_id) for r in recordings(school).values()) == 8
