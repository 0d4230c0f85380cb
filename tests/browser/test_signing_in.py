"""Access that ends is gone from open pages and from history, and one person's sign-in does not disturb another's."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, served
from tests.browser.steps import downloaded, fine, go, press, sees, sign_in
from tests.planting import plant
from tongue.store import credentials, decisions, removal
from tongue.store.recordings import recordings

PROXY = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
        location / {{
            proxy_pass {upstream}; proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;
        }}
    }}
}}"""
"""It sends no forwarding header, so every visitor has one address and looks local: the worst case."""


@contextmanager
def proxied(upstream, folder):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(PROXY.format(port=port, upstream=upstream))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            while proxy.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield f"https://127.0.0.1:{port}"
        finally:
            proxy.kill()


def lesson_of(store, name):
    return next(stored for stored in recordings(store).values() if stored.speaker.name == name)


@pytest.fixture
def aiko(school):
    """Her released lesson. Both students have codes, and the teacher a password."""
    number = plant(school, lesson_of(school, "Aiko").id, {"r"}).learner.id
    decisions.release(school, number)
    credentials.issue_codes(school, [lesson_of(school, name).speaker.id for name in ("Aiko", "Botan")])
    credentials.set_password(school, "teacher", "teacher password")
    return lesson_of(school, "Aiko")


def signed_out(page):
    sees(page, "Sign in to Tongue")
    expect(page.locator(".player, audio, .st-key-menu")).to_have_count(0)


def test_back_does_not_undo_signing_out_and_withdrawn_access_clears_open_pages(visitor, school, aiko):
    with served(school.folder, "--sign-in") as address:
        link = f"{address}/student?code={aiko.speaker.access_code}"
        student = visitor(link)
        expect(student.locator(".player").first).to_be_visible()
        press(student, "Sign out")
        signed_out(student)
        history = student.context.new_cdp_session(student).send("Page.getNavigationHistory")["entries"]
        visited = [entry["url"] for entry in history if entry["url"].startswith(address)]
        assert visited and not [url for url in visited if aiko.speaker.access_code in url]
        for _ in visited[1:]:
            student.go_back()
            fine(student)
            signed_out(student)
        student.reload()
        signed_out(student)

        student.goto(link)
        expect(student.locator(".player").first).to_be_visible()
        teacher = visitor(address)
        sign_in(teacher, "teacher password")
        sees(teacher, "Botan")

        decisions.release(school, aiko.id, False)
        expect(student.locator(".player, audio")).to_have_count(0)
        sees(student, "Aiko")
        credentials.revoke_code(school, aiko.speaker.id)
        signed_out(student)
        credentials.set_password(school, "teacher", "another password")
        signed_out(teacher)
        expect(teacher.get_by_text("Botan")).to_have_count(0)


@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="nginx or openssl is missing.")
def test_signing_in_through_a_reverse_proxy_with_tls(visitor, school, aiko, tmp_path):
    with served(school.folder, "--sign-in") as upstream, proxied(upstream, tmp_path) as address:
        page = visitor("about:blank")
        page.context.new_cdp_session(page).send("Security.setIgnoreCertificateErrors", {"ignore": True})
        for _ in range(4):
            page.goto(f"{address}/student?code=AAAA-BBBB-CCCC")
            sees(page, "That password or code is not right")
        page.goto(f"{address}/settings")
        sign_in(page, "teacher password")
        sees(page, "tongue restore FILE")
        expect(page.get_by_label("Backup file to restore")).to_have_count(0)
        link = f"{address}/student?code={aiko.speaker.access_code}"
        assert link.encode() in downloaded(page, "Links and codes to print")[1]
        [cookie] = [cookie for cookie in page.context.cookies() if cookie["name"] == "tongue_pass"]
        assert (cookie["secure"], cookie["sameSite"]) == (True, "Strict")

        page.goto(link)  # as in another tab: a new session, with the teacher's cookie
        expect(page.locator(".player").first).to_be_visible()
        sees(page, "still signed in as teacher")
        expect(page.get_by_text("Botan")).to_have_count(0)
        press(page, "Sign out")
        signed_out(page)
        page.goto(f"{address}/settings")
        sees(page, "Password for the")


def test_settings_act_on_what_they_show(visitor, school, aiko):
    botan = lesson_of(school, "Botan").speaker
    with served(school.folder) as address:
        page = visitor(f"{address}/settings?person={botan.id}")
        page.get_by_text("researcher", exact=True).click()
        for again in ("mistyped", "researcher password"):
            fine(page) if again == "mistyped" else sees(page, "not the same")
            page.get_by_label("New password", exact=True).fill("researcher password")
            page.get_by_label("The same again", exact=True).fill(again)
            press(page, "Set the password")
        sees(page, "The researcher’s password is set")
        for role in ("teacher", "researcher"):
            assert credentials.role_with_password(school, f"{role} password") == role
        expect(page.get_by_label("The address that students open")).to_have_value(address)
        sees(page, "Only this computer can open that address")

        removal.delete_speakers(school, [botan.id])
        press(page, "Revoke the code")
        sees(page, aiko.speaker.access_code)
        assert credentials.access_codes(school) == {aiko.speaker.id: aiko.speaker.access_code}


def test_the_open_lesson_stays_open_after_back_or_another_page(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/review?recording={lesson_of(school, 'Aiko').id}")
        fine(page)
        choose(page, "Lesson", "Botan")
        botan = f"recording={lesson_of(school, 'Botan').id}"
        for come_back in (page.go_back, lambda: go(page, "Review")):
            go(page, "Guide")
            come_back()
            expect(page.locator(".screens figcaption").first).to_have_text("Botan")
            fine(page)
            assert urlsplit(page.url).query == botan


def test_the_teacher_sees_a_sets_pictures_before_it_is_exported(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/references")
        press(page, "Export the set")
        expect(page.locator(".set-pictures img")).to_have_count(8)
        name, content = downloaded(page, "save the file")
        assert (name.endswith(".tongueset"), content[:2]) == (True, b"PK")
