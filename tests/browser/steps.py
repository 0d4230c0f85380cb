"""What a user does, in a line each."""

from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import settled
from tongue.ui.shared import shell

PAGES = tuple(Path(path).stem.replace("home", "") for path in shell.PAGES)
"""Each page's address."""


def fine(page):
    """The page has finished, with no traceback and no reported problem."""
    settled(page)
    assert page.locator('[data-testid="stException"], .notice.error').all_inner_texts() == [], page.url


def press(page, name):
    settled(page)
    page.get_by_role("button", name=name).filter(visible=True).first.click()
    settled(page)


def go(page, title):
    page.locator(".st-key-menu").get_by_text(title, exact=True).click()
    expect(page).to_have_title(f"{title} · Tongue")
    fine(page)


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def downloaded(page, name):
    settled(page)
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).click()
    settled(page)
    return waiting.value.suggested_filename, waiting.value.path().read_bytes()


def plays(page, button):
    """Press play: every screen must move, and sound that is not silence must run."""
    settled(page)
    expect(page.locator(".screens canvas[data-frame]").nth(1)).to_be_visible()  # a component mounts after the run
    page.evaluate("""() => { window.seen = [...document.querySelectorAll('.screens canvas')].map(screen => {
        const shown = new Set();
        new MutationObserver(() => shown.add(screen.toDataURL())).observe(screen, {attributes: true});
        return shown; }) }""")
    for _ in range(20):  # a busy machine draws few frames each time
        page.get_by_role("button", name=button).first.click()
        page.wait_for_function("![...document.querySelectorAll('.player')].some(root => root.playback.playing)")
        if moved := page.evaluate("seen[0].size > 3 && seen[1].size > 3"):
            break
    assert moved
    loudest = page.wait_for_function("""async () => {
        const audio = [...document.querySelectorAll('audio')].find(a => a.played.length && a.played.end(0) > 0.1);
        const bytes = audio && await (await fetch(audio.src)).arrayBuffer();
        return bytes && Math.max(...new Int16Array(bytes, 44)); }""")
    assert loudest.json_value() > 1000


def sign_in(page, secret):
    page.get_by_label("Your personal code or password").fill(secret)
    press(page, "Sign in")
