"""Record and Practise, with files as Chromium's camera and microphone. The pictures and voices are simulated."""

import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, choose, served, settled
from benchmarks.devices import Devices, stop, turn_on, wait_for_tongue, wait_until_recorded
from tests.browser.steps import fine, sees
from tests.live.spoken import opening, practising, word
from tongue.io.audio import AUDIO_RATE
from tongue.school.lessons import current_lesson
from tongue.store import attempts, credentials, preferences
from tongue.store.recordings import load_playback, original_reading, recordings

LIVE = "document.querySelector('.live').live"


@pytest.fixture(scope="module")
def devices(tmp_path_factory):
    files = Devices(tmp_path_factory.mktemp("devices"))
    files.show(opening().pictures)
    files.play(opening().samples)
    return files


@pytest.fixture(scope="module")
def browser(devices):
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH: set TONGUE_CHROMIUM.")
    with devices.browser("--deny-permission-prompts", "--host-resolver-rules=MAP school.test 127.0.0.1") as launched:
        yield launched


@pytest.fixture
def app():
    """Starts the app on a store, and gives its address."""
    with ExitStack() as stack:
        yield lambda store, *more: stack.enter_context(served(store.folder, *more))


@pytest.fixture
def recorder(visitor, store, app, devices, speech_model):
    """The Record page, ready for Aiko to read two sentences."""
    preferences.add_text(store, "Opening", opening().text)
    devices.play(opening().samples)
    page = visitor(f"{app(store)}/record")
    settled(page)
    choose(page, "Who is reading", "Aiko")
    choose(page, "Text of a new lesson", "Opening")
    return page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def eventually(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def test_a_reading_with_a_palate_and_a_retake(recorder, store, devices):
    page = recorder
    turn_on(page)
    settings = page.evaluate(f"{LIVE}.devices.capture.audio.getSettings()")
    assert not (settings["echoCancellation"] or settings["noiseSuppression"] or settings["autoGainControl"])
    wait_for_tongue(page)
    click(page, "Trace the palate")
    click(page, "Freeze")
    for key, row in {"Home": 0, "End": -1}.items():
        page.get_by_label("Wind back").press(key)
        page.wait_for_function(f"Number({LIVE}.scope.canvas.dataset.time) === {LIVE}.scope.frames.at({row}).time")
    for x, y in [(380, 120), (150, 130), (260, 100)]:
        page.locator(".live-scope canvas").click(position={"x": x, "y": y})
    click(page, "Keep the palate")

    click(page, "● Record")
    expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[0])
    page.keyboard.press("Space")
    expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[1])
    wait_until_recorded(page, 2 * opening().duration)  # so that one whole reading is in it, wherever the file was
    stop(page)
    sees(page, "Review this lesson")
    (first,) = recordings(store).values()
    assert current_lesson(store, first).counts["missing"] <= 2
    assert page.locator(".live-sentences li .word.ok").count() == current_lesson(store, first).counts["ok"] > 10
    palate = load_playback(store, first).overlays["palate"].points[0]
    assert palate[0, 0] < palate[1, 0] < palate[2, 0]
    assert palate[1, 1] < palate[2, 1] < palate[0, 1]

    click(page, "Turn off")
    first_sentence = opening().samples[: round(opening().second_starts * AUDIO_RATE)]
    devices.play(first_sentence, 0.5)
    turn_on(page)
    click(page, "Retake sentence 1")
    wait_until_recorded(page, 2 * opening().second_starts + 1)
    stop(page)
    fine(page)
    (second,) = recordings(store).values()
    words = [word for word in current_lesson(store, second).words if word.said]
    takes = [next(piece.take for piece in second.pieces if word.start < piece.end) for word in words]
    assert second.takes == 2
    assert takes[-1] == first.pieces[0].take
    assert sum(take != takes[-1] for take, word in zip(takes, words, strict=True) if word.sentence == 0) >= 4
    assert len(words) >= 20


def test_a_closed_tab_and_an_unplugged_device_keep_what_was_recorded(recorder, store):
    page = recorder
    turn_on(page)
    click(page, "● Record")
    wait_until_recorded(page, 2)
    page.evaluate(f"{LIVE}.devices.capture.video.dispatchEvent(new Event('ended'))")
    sees(page, "A device was unplugged")
    (unplugged,) = eventually(lambda: recordings(store)).values()
    assert original_reading(store, unplugged).contours.times[-1] > 1

    turn_on(page)
    page.get_by_label("Picture").select_option(label="None: the microphone alone")
    page.reload()
    settled(page)
    choose(page, "Who is reading", "Botan")
    choose(page, "Text of a new lesson", "Opening")
    turn_on(page)
    click(page, "● Record")
    wait_until_recorded(page, opening().second_starts)
    page.close()
    (closed,) = eventually(lambda: [one for one in recordings(store).values() if one.speaker.name == "Botan"])
    assert not closed.has_contours, "the choice of devices is remembered"
    assert sum(word.said for word in original_reading(store, closed).words) >= 6


def test_a_card_that_gives_few_pictures_is_pointed_out(recorder, devices, request):
    request.addfinalizer(lambda: devices.show(opening().pictures))
    devices.show(opening().pictures[::3], rate=10)
    turn_on(recorder)
    sees(recorder, "Fewer than 20 pictures a second")


def test_a_teacher_sees_tries_against_the_model_and_then_against_a_good_one(
    visitor, school, app, devices, speech_model
):
    devices.play(1.0, word("light"), 1.0, word("right"))
    page = visitor(f"{app(school)}/practise?sound=r&word=right / light")
    choose(page, "Word, or two words in turn", "right")
    turn_on(page)
    wait_for_tongue(page)
    expect(page.locator(".live-scope .target-key")).to_be_visible()
    sees(page, "It sounded like “l”")
    own = page.get_by_label("Target").locator("option").nth(1)
    expect(own).to_be_attached()
    click(page, "Pause")
    target = f"JSON.stringify({LIVE}.scope.frame.target)"
    models = page.evaluate(target)
    page.get_by_label("Target").select_option(index=1)
    page.wait_for_function(f"models => {target} !== models", arg=models)
    expect(page.locator(".live .screens figure")).to_have_count(2)
    page.locator(".live .screens button").last.click()
    page.wait_for_function("[...document.querySelectorAll('audio')].some(audio => audio.played.length)")
    fine(page)


def test_a_student_on_a_phone_reaches_only_their_own_practice(visitor, school, app, devices, speech_model):
    aiko, botan = (practising(school)[name].speaker.id for name in ("Aiko", "Botan"))
    devices.play(1.0, word("light"))
    address = app(school, "--sign-in")
    page = visitor("about:blank", 390)
    page.add_init_script("delete window.MediaStreamTrackProcessor")  # as in Safari and Firefox
    page.goto(f"{address}/practise?code={credentials.access_codes(school)[aiko]}&student={botan}&sound=r&word=red")
    sees(page, "300 tries a day")
    assert "Botan" not in page.content()
    page.evaluate(f"Object.assign({LIVE}.data.drill, {{student: {botan}, words: ['right']}})")
    turn_on(page)
    sees(page, "You can add only to your own practice")
    page.evaluate(f"{LIVE}.data.drill.student = {aiko}; {LIVE}.begin()")
    sees(page, "Not yet")
    assert eventually(lambda: attempts.practice_days(school, aiko))[0].different
    assert attempts.practice_days(school, botan) == []
    assert page.evaluate(f"{LIVE}.devices.capture.video ?? null") is None
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_says_what_to_do_with_no_permission_no_device_and_no_tls(browser, school, app):
    aiko = practising(school)["Aiko"].speaker.id
    link = f"{app(school, '--sign-in')}/practise?code={credentials.access_codes(school)[aiko]}"
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.goto(link)
        click(page, "Turn on the microphone")
        sees(page, "The browser is not allowed to use the microphone")
        page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => Promise.reject({name: 'NotFoundError'}) }")
        click(page, "Turn on the microphone")
        sees(page, "No microphone was found")
        page.goto(link.replace("127.0.0.1", "school.test"))
        sees(page, "only at an address that starts with https")
        expect(page.get_by_role("button", name="Turn on the microphone")).to_be_disabled()
