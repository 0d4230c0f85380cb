"""Record and Practise, with files as Chromium's camera and microphone. The pictures and voices are simulated."""

import re
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.signal import resample_poly

from benchmarks.browser import CHROMIUM, choose, served, settled
from benchmarks.devices import Devices, choose_reading, stop, turn_on, wait_for_tongue, wait_until_recorded
from tests.browser.relay import relayed
from tests.browser.steps import fine, sees
from tests.live.sending import pulses
from tests.live.spoken import opening, practising, word
from tongue.io.audio import AUDIO_RATE
from tongue.io.files import open_recording
from tongue.school.lessons import current_lesson
from tongue.store import attempts, credentials, preferences
from tongue.store.palates import palate_of
from tongue.store.recordings import audio_path, load_playback, original_reading, recordings
from tongue.store.speakers import edit_speaker, find_speaker, speakers
from tongue.ui.shared.parts import web_file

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
    page = with_faults(visitor, f"{app(store)}/record")
    choose_reading(page, "Aiko", "Opening")
    return page


def with_faults(visitor, address, width=1366, more=""):
    """A page whose devices can be made to fail."""
    page = visitor("about:blank", width)
    page.add_init_script(Path(__file__).with_name("faulty_devices.js").read_text("utf-8") + more)
    page.goto(address)
    settled(page)
    return page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def eventually(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def draft_palate(page):
    click(page, "Trace the palate")
    page.wait_for_function(f"{LIVE}.scope.frames.filter(frame => frame.points).length > 10")
    click(page, "Freeze")
    for x, y in [(380, 120), (150, 130), (260, 100)]:
        page.locator(".live-scope canvas").click(position={"x": x, "y": y})


def test_a_reading_with_a_palate_and_a_retake(recorder, store, devices):
    page = recorder
    turn_on(page)
    settings = page.evaluate(f"{LIVE}.devices.capture.audio.getSettings()")
    assert not (settings["echoCancellation"] or settings["noiseSuppression"] or settings["autoGainControl"])
    wait_for_tongue(page)
    draft_palate(page)
    page.get_by_label("Who is reading").fill("Botan")
    expect(page.get_by_role("button", name="Keep the palate")).to_have_count(0)
    page.get_by_label("Who is reading").fill("Aiko")
    draft_palate(page)
    for key, row in {"Home": 0, "End": -1}.items():
        page.get_by_label("Wind back").press(key)
        page.wait_for_function(f"Number({LIVE}.scope.canvas.dataset.time) === {LIVE}.scope.frames.at({row}).time")
    click(page, "Keep the palate")

    click(page, "● Record Aiko")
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
    assert list(speakers(store)) == [first.speaker.id]
    assert len(palate_of(store, first.speaker.id).points) == 3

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


def lessons_by(store, name):
    return [stored for stored in recordings(store).values() if stored.speaker.name == name]


def seconds_of(store, stored):
    return open_recording(audio_path(store, stored)).duration


def test_an_interrupted_reading_is_carried_on_in_the_same_lesson(recorder, store, devices):
    page = recorder
    devices.play(opening().samples[: round(opening().second_starts * AUDIO_RATE)], 0.5)
    turn_on(page)
    click(page, "● Record Aiko")
    wait_until_recorded(page, 2 * opening().second_starts + 1)
    page.evaluate(f"{LIVE}.devices.capture.video.dispatchEvent(new Event('ended'))")
    sees(page, "A device was unplugged")
    sees(page, "Aiko’s take was interrupted. Record carries on with the same lesson.")
    (unplugged,) = recordings(store).values()
    assert original_reading(store, unplugged).contours.times[-1] > 1
    expect(page).to_have_url(re.compile(f"recording={unplugged.id}"))
    expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[1])

    turn_on(page)
    page.get_by_label("Picture").select_option(label="None: the microphone alone")
    choose_reading(page, "Botan", "Opening")
    click(page, "● Record Botan")
    wait_until_recorded(page, 2 * opening().second_starts + 1)
    page.reload()
    sees(page, "Botan’s last reading stopped before the end of the text.")
    click(page, "Carry on with it")
    devices.play(opening().samples[round(opening().second_starts * AUDIO_RATE) :], 0.5)
    turn_on(page)
    click(page, "● Record Botan")
    wait_until_recorded(page, 2 * (opening().duration - opening().second_starts) + 1)
    stop(page)
    (whole,) = lessons_by(store, "Botan")
    assert not whole.has_contours, "the choice of devices is remembered"
    assert whole.takes == 2
    assert sum(word.said for word in original_reading(store, whole).words) >= 18


def test_each_take_goes_to_the_student_whom_the_button_names_and_each_click_counts_once(recorder, store):
    page, name = recorder, recorder.get_by_label("Who is reading")
    page.evaluate("faults.cameraError = 'NotAllowedError'")
    turn_on(page)
    sees(page, "so this is the microphone alone")
    page.get_by_role("button", name="● Record Aiko").dblclick()
    expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[0])
    expect(name).to_be_disabled()
    page.get_by_role("button", name="Discard").dblclick()
    sees(page, "Discard all of Aiko’s take?")
    click(page, "Go on recording")
    page.locator(".live-sentence").click()
    page.keyboard.press("Space")
    expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[1])
    wait_until_recorded(page, opening().second_starts)
    page.get_by_role("button", name="Stop").dblclick()
    name.fill("Botan")  # with no Enter, while Aiko's take is analysed
    sees(page, "Aiko’s take has been stored.")
    settled(page)
    click(page, "● Record Botan")
    wait_until_recorded(page, opening().second_starts)
    stop(page)
    sees(page, "Botan’s take has been stored.")
    sees(page, "Review this lesson")

    (botans,) = lessons_by(store, "Botan")
    edit_speaker(store, botans.speaker, "Botan Sato", "")
    click(page, "● Record Botan")
    wait_until_recorded(page, opening().second_starts)
    stop(page)
    expect(name).to_have_value("Botan Sato")
    name.fill("aiko")  # over a student whose lesson is open
    click(page, "● Record Aiko")
    wait_until_recorded(page, 1)
    click(page, "Discard")
    click(page, "Yes, discard")
    sees(page, "Aiko’s take has been discarded.")
    eventually(lambda: not list(store.unstored.glob("*/*")))
    assert [(one.speaker.name, one.takes) for one in recordings(store).values()] == [("Botan Sato", 2), ("Aiko", 1)]
    assert len(speakers(store)) == 2


def test_what_has_stalled_is_named_and_nothing_is_lost_or_added(visitor, store, app, devices, speech_model):
    preferences.add_text(store, "Opening", opening().text)
    devices.play(opening().samples)
    with relayed(app(store)) as (address, flowing):
        page = with_faults(visitor, f"{address}/record")
        choose_reading(page, "Aiko", "Opening")
        page.evaluate("Object.assign(faults, {cardIsDead: true, encoderLag: 8000})")
        turn_on(page)
        alert = page.locator(".live .stalled")
        expect(alert).to_contain_text(["No pictures are coming from the capture card"])
        expect(page.get_by_role("button", name="● Record Aiko")).to_be_disabled()
        page.evaluate("faults.cardIsDead = false")
        wait_for_tongue(page)
        click(page, "● Record Aiko")
        click(page, "Freeze")
        page.keyboard.press("Space")
        expect(page.locator(".live-sentence .large")).to_have_text(opening().sentences[1])
        click(page, "Go live")

        for fault, message in {"cardIsDead": "No pictures", "microphoneIsMuted": "No audio is coming"}.items():
            page.evaluate(f"faults.{fault} = true")
            expect(alert).to_contain_text([message])
            expect(page.locator(".live-clock")).to_contain_text("Held up")
            if fault == "cardIsDead":
                expect(page.locator(".live-scope canvas")).to_have_attribute("data-state", "stalled")
            page.evaluate(f"faults.{fault} = false")
            expect(alert).to_have_count(0)
        flowing.clear()
        expect(alert).to_contain_text(["Tongue is not answering"])
        flowing.set()
        expect(alert).to_have_count(0)
        wait_until_recorded(page, opening().duration)
        lasted = page.evaluate(f"""() => {{ const live = {LIVE};
            live.controls.querySelector('.primary').click();
            return (performance.now() - live.began) / 1000; }}""")
        sees(page, "No pictures came for")
        (stored,) = recordings(store).values()
        assert seconds_of(store, stored) == pytest.approx(lasted, abs=1), "the encoder's lag adds no audio"


def test_the_worker_reports_each_stall_within_two_seconds_of_a_simulated_clock(visitor):
    delays = visitor("about:blank").evaluate(
        """async source => {
            const delayOf = async (cause, stallsAt) => {
                let time = 0, watch, socket, reported, nextFrame;
                const port = {}, flows = (name) => name !== cause || time < stallsAt;
                const frames = {[Symbol.asyncIterator]: () => ({next: () => new Promise(give => nextFrame = give)})};
                const mocks = {
                    onmessage: null,
                    performance: {timeOrigin: 0, now: () => time},
                    setInterval: (tick, every) => watch = () => time % every || tick(),
                    postMessage: (news) => { if (news.causes?.length) reported ??= [news.causes, time - stallsAt]; },
                    VideoEncoder: class { encodeQueueSize = 9; configure() {} },
                    WebSocket: class {
                        constructor() { socket = this; }
                        send(sent) {
                            if (String(sent).includes('Ping') && flows('noReceipts'))
                                this.onmessage({data: '{"type": "receipt"}'});
                        }
                    },
                };
                new Function(...Object.keys(mocks), source + '; return commands')(...Object.values(mocks))
                    .open({frames, port});
                socket.onmessage({data: '{"type": "ready"}'});
                for (; time < stallsAt + 5000; time += 20) {
                    if (flows('noFrames')) nextFrame({value: {timestamp: 1000 * time, close() {}}});
                    if (flows('noSamples')) port.onmessage({data: {channels: [[0]], rate: 50, end: time / 1000}});
                    for (let turn = 0; turn < 4; turn++) await null;
                    watch();
                }
                return [cause, ...reported];
            };
            const moments = [3000, 3020, 3220, 3420];
            const cases = ['noFrames', 'noSamples', 'noReceipts'].flatMap(cause => moments.map(at => [cause, at]));
            return Promise.all(cases.map(([cause, at]) => delayOf(cause, at)));
        }""",
        web_file("live/worker.js"),
    )
    assert len(delays) == 12
    for cause, reported, milliseconds in delays:
        assert reported == [cause]
        assert 0 < milliseconds <= 2000


def test_the_meter_and_the_take_follow_the_speech_beside_sync_pulses(recorder, store, devices):
    page, speech = recorder, opening().samples
    page.evaluate("faults.cameraError = 'NotReadableError'")
    devices.play_channels(pulses(len(speech)), speech)
    turn_on(page)
    click(page, "● Record Aiko")
    wait_until_recorded(page, 2 * opening().duration)
    assert page.locator(".live-meter.clipping").count() == 0
    stop(page)
    (stored,) = recordings(store).values()
    assert current_lesson(store, stored).counts["ok"] >= 18
    click(page, "Turn off")
    devices.play_channels((12 * speech).clip(-1, 1), 0.3 * pulses(len(speech)))
    turn_on(page)
    expect(page.locator(".live-meter.clipping")).to_be_visible()


def test_a_phone_stays_awake_and_says_when_its_audio_is_paused_or_narrow(visitor, school, app, devices, speech_model):
    aiko = practising(school)["Aiko"].speaker.id
    devices.play_channels(resample_poly(resample_poly(opening().samples, 1, 3), 3, 1))
    link = f"{app(school, '--sign-in')}/practise?code={credentials.access_codes(school)[aiko]}"
    page = with_faults(visitor, link, 390, "delete window.MediaStreamTrackProcessor; faults.hasNoOutput = true")
    turn_on(page)
    alert = page.locator(".live .stalled")
    expect(alert).to_contain_text(["The browser has paused the audio"])
    sees(page, "Not listening.")
    page.evaluate("faults.hasNoOutput = false")
    alert.click()
    sees(page, "only telephone quality")
    page.evaluate("faults.contexts[0].suspend()")
    page.wait_for_function("faults.contexts[0].state === 'running'")
    expect(alert).to_have_count(0)

    locks = "faults.wakeLocks.map(lock => lock.released)"
    assert page.evaluate(locks) == [False]
    page.evaluate("faults.wakeLocks[0].release(); document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate(locks) == [True, False]
    click(page, "Turn off")
    assert page.evaluate(locks) == [True, True]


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
    page.get_by_role("button", name="Pause").dblclick()
    sees(page, "Not listening.")
    target = f"JSON.stringify({LIVE}.scope.frame.target)"
    models = page.evaluate(target)
    page.get_by_label("Target").select_option(index=1)
    page.wait_for_function(f"models => {target} !== models", arg=models)
    expect(page.locator(".live .screens figure")).to_have_count(2)
    page.locator(".live .screens button").last.click()
    page.wait_for_function("[...document.querySelectorAll('audio')].some(audio => audio.played.length)")
    fine(page)

    draft_palate(page)
    click(page, "Keep the palate")
    traced = np.array(page.evaluate(f"{LIVE}.scope.palate"))
    aiko, botan = (find_speaker(school, name).id for name in ("Aiko", "Botan"))
    assert eventually(lambda: palate_of(school, aiko))
    assert palate_of(school, botan) is None
    page.reload()
    turn_on(page)
    placed = page.wait_for_function(f"{LIVE}.scope.frame?.storedPalate").json_value()
    assert np.linalg.norm(placed - traced, axis=1).max() < 0.25 * np.ptp(traced[:, 0])
    choose(page, "Who is practising", "Botan")
    expect(page.locator(".live-name")).to_have_text("Botan")
    expect(page.get_by_role("button", name="Remove the palate")).to_have_count(0)


def test_a_student_on_a_phone_reaches_only_their_own_practice(visitor, school, app, devices, speech_model):
    aiko, botan = (practising(school)[name].speaker.id for name in ("Aiko", "Botan"))
    devices.play(1.0, word("light"))
    address = app(school, "--sign-in")
    page = visitor("about:blank", 390)
    page.add_init_script("delete window.MediaStreamTrackProcessor")  # as in Safari and Firefox
    page.goto(f"{address}/practise?code={credentials.access_codes(school)[aiko]}&student={botan}&sound=r&word=red")
    sees(page, "300 tries a day")
    page.locator(".live").wait_for()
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
