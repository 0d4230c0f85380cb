"""How soon Review answers a click, on the browser's clock. The lesson needs three native references."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.browser import settled

_FRAMES = "document.querySelector('.screens canvas').dataset.frame"
_CURVES = "[...document.querySelectorAll('.curves path')].map(path => path.getAttribute('d')).join()"


def rested(page: Page) -> None:
    """Wait until the desk has saved all that it was given, and has fetched all that it wants."""
    page.wait_for_function(
        """() => { const desk = document.querySelector('.desk')?.desk;
        return desk && desk.scenes.complete && !desk.server.outbox.length }"""
    )
    settled(page)


def _until_changed(control: Locator, watched: str, option: str | None = None) -> float:
    """Seconds from clicking a control, or choosing one of its options, until an expression has another value."""
    rested(control.page)
    script = f"""(control, option) => new Promise((done, fail) => {{
        const [before, start] = [{watched}, performance.now()];
        const look = () => {{
            const seconds = (performance.now() - start) / 1000;
            if ({watched} !== before) done(seconds);
            else if (seconds > 25) fail('nothing changed');
            else requestAnimationFrame(look); }};
        if (option === null) control.click();
        else {{ control.value = option; control.dispatchEvent(new Event('change')); }}
        requestAnimationFrame(look); }})"""
    return float(control.evaluate(script, option))


def clicks(page: Page) -> Iterator[tuple[str, str, str, str]]:
    """Rows of work, measurement, target and baseline, for a page that is open on Review."""
    rested(page)
    words, peaks, sounds = (page.locator(name) for name in (".passage button", ".peak", ".sound .heading"))
    times = {
        "A click on a word, until its frames show": [_until_changed(words.nth(i), _FRAMES) for i in range(10, 110, 20)],
        "A click on a sound": [_until_changed(sounds.nth(i % sounds.count()), _FRAMES) for i in range(1, 6)],
        "A click on a peak": [_until_changed(peaks.nth(i), _FRAMES) for i in range(1, 6)],
    }
    for work, seconds in times.items():
        yield work, f"{median(seconds):.2f} s", "0.1 s", ""

    stream = page.get_by_label("Stream")
    streams = [_until_changed(stream, _CURVES, name) for name in ("NM-KL", "none", "NM-DL", "NM-KL-DL", "NM-DL-KL")]
    yield "Changing the stream, until the new chart shows", f"{median(streams):.2f} s", "0.3 s", ""
    _until_changed(stream, _CURVES, "speaker")

    changes = []
    for native in page.locator(".comparing details input").all():
        changes.append(_until_changed(native, _CURVES))
        _until_changed(native, _CURVES)
    yield "Changing the references, first time in a lesson", f"{changes[0]:.2f} s", "0.3 s", ""
    yield "Changing them again", f"{median(changes[1:]):.2f} s", "0.3 s", ""
