"""The teacher's pages in a school that has no native recordings. The recordings are simulated."""

import itertools
import re
import time
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import served
from tests import made
from tests.browser.desk import LAPTOP, choose_word, click, click_peak, drag, drag_boundary, open_lesson, rested
from tests.browser.steps import downloaded, fine, go, press, sees
from tests.planting import plant
from tongue.articulation.results import Contrast
from tongue.core.options import NO_TEXT, Options
from tongue.feedback.results import VERSION
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.school.lessons import current_lesson, keep_lesson
from tongue.speech.passage import WOLF
from tongue.store.backup import back_up
from tongue.store.credentials import access_codes, issue_codes
from tongue.store.decisions import comment_on_lesson, release, set_targets
from tongue.store.diagnoses import lesson_diagnoses
from tongue.store.opening import open_store
from tongue.store.recordings import recording, recordings
from tongue.store.removal import delete_recordings

PHONE = {"width": 390, "height": 700}
_seeds = itertools.count(10)


class Classroom:
    def __init__(self, store, address, folder):
        self.store, self.address, self.folder = store, address, folder

    def add(self, name, sounds=(), text=made.TEXT, **changes):
        seed = next(_seeds)
        stored = made.stored(self.store, made.contour_file(self.folder / f"{seed}.csv", seed, text=text), name)
        return plant(self.store, stored.id, sounds, **changes).learner

    def lesson(self, stored):
        return current_lesson(self.store, recording(self.store, stored.id))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    store = open_store(tmp_path_factory.mktemp("classroom"))
    folder = tmp_path_factory.mktemp("files")
    first = made.stored(store, made.contour_file(folder / "first.csv", 1), "Aiko")
    with served(store.folder) as address:
        # A server compares what it finds when it starts, which would replace verdicts that are planted meanwhile.
        deadline = time.monotonic() + 60
        while recording(store, first.id).comparison_id is None:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        yield Classroom(store, address, folder)


@pytest.fixture
def room(running):
    """One server for all these tests, with no lesson left from the last."""
    delete_recordings(running.store, list(recordings(running.store)))
    return running


def test_fifty_flags_are_reviewed_and_released_in_ten_clicks(visitor, room):
    aiko = room.add("Aiko", {"r", "-r", "l", "-l", "θ", "ð", "v", "ɝ"}, WOLF)
    botan = room.add("Botan", {"r"})
    assert room.lesson(aiko).counts["different"] >= 50
    page = visitor(room.address)
    page.set_viewport_size(LAPTOP)
    sees(page, "To review: 2")
    page.evaluate("window.clicks = 0; addEventListener('click', event => (clicks += event.isTrusted), true)")
    press(page, "Start reviewing")
    rested(page)
    first, second, *_ = lesson_diagnoses(room.store, room.lesson(aiko))
    page.get_by_role("button", name="Play all").click()
    last = room.lesson(aiko).instances(first, "different")[2]
    page.wait_for_function("position => document.querySelector('.desk').desk.focus.position >= position", arg=last)
    click(page, f"This week’s target: {first}")
    for name in ("Confirm all", "Dismiss all", "Confirm all", "Confirm all", "Confirm these"):
        click(page, name)
    press(page, "Release and next")
    sees(page, "Aiko can now see the lesson")
    expect(page.locator(".screens figcaption").first).to_have_text("Botan")
    assert page.url.endswith(f"recording={botan.id}")
    assert page.evaluate("clicks") <= 10
    lesson = room.lesson(aiko)
    assert (lesson.learner.released, lesson.learner.targets) == (True, (first,))
    assert not any(tally.undecided for tally in lesson.tally.values())
    assert lesson.tally[second].flagged == 0 < lesson.tally[first].flagged
    assert not room.lesson(botan).learner.released


def test_the_teacher_pools_two_lessons_and_the_class_and_the_student_follow(visitor, room):
    text = "red rain rock rice road room very run"
    then, now = room.add("Aiko", {"r"}, text), room.add("Aiko", {"r"}, "see red go")
    release(room.store, then.id)
    page = open_lesson(visitor, room.address, now)
    sees(page, "None: no sound goes wrong regularly")
    pooling = page.get_by_label("Count these released lessons too")
    pooling.scroll_into_view_if_needed()  # scrolling closes its list
    rested(page)
    pooling.click()
    page.get_by_role("option", name="2027-01-04").last.click()
    expect(page.locator(".student-cards")).to_contain_text("It sounded like a quick tap")
    press(page, "Release")
    go(page, "Class")
    expect(page.locator('[data-habit="r"]')).to_contain_text("1 of 1 studentsAiko")
    assert 'data-habit="r"' in downloaded(page, "Class report")[1].decode()
    assert ",Aiko,2027-01-04," in downloaded(page, "Grades for Moodle")[1].decode()
    set_targets(room.store, now.id, ["r"])
    go(page, "Student")
    sees(page, "It sounded like a quick tap")
    sees(page, "too few words to tell")
    page.locator('[class*="st-key-then-and-now"] button').first.click()
    sees(page, "Then (Jan 4): red")
    sees(page, "Now (Jan 4): red")
    fine(page)


def counts_in(page):
    cells = page.locator("[data-sound][data-flagged]").evaluate_all("cells => cells.map(cell => cell.dataset)")
    return {cell["sound"]: (int(cell["flagged"]), int(cell["judged"])) for cell in cells if cell["flagged"] != "0"}


def test_class_review_student_and_the_report_agree_on_every_count(visitor, room):
    aiko = room.add("Aiko", {"r", "l"}, "red rain three right light look thought think go")
    page = open_lesson(visitor, room.address, aiko)
    assert counts_in(page) == {"r": (4, 4), "l": (2, 2)}
    choose_word(page, "rain")
    click(page, "Dismiss", ".word-panel")
    click(page, "Confirm the rest")
    choose_word(page, "look")
    click(page, "Take the flag off l")
    choose_word(page, "thought")
    click(page, "Flag θ")
    expect(page.locator(".standing")).to_have_text("Flagged by you")
    right = {"r": (3, 4), "l": (1, 2), "θ": (1, 3)}
    assert counts_in(page) == right
    sees(page, "5 of 9 words flagged")
    expect(page.locator(".passage .word.different")).to_have_count(5)
    set_targets(room.store, aiko.id, list(right))
    press(page, "Release")
    report = visitor("data:text/html,")
    report.set_content(downloaded(page, "Report")[1].decode())
    assert counts_in(report) == right
    expect(report.locator(".passage .word.different")).to_have_count(5)
    go(page, "Student")
    assert counts_in(page) == right
    go(page, "Class")
    sees(page, "5 flagged")
    for sound, (flagged, judged) in right.items():
        expect(page.locator(f'.heat-map [data-sound="{sound}"]')).to_have_text(f"{flagged} of {judged} ★")
    page.locator('.heat-map [data-sound="θ"] a').click()
    expect(page.locator(".sound.open [data-position]")).to_have_text(["thought"])
    expect(page.locator(".word-panel h3")).to_have_text("thought")


def test_a_comment_is_saved_without_enter(visitor, room):
    aiko = room.add("Aiko", {"r"})
    page = open_lesson(visitor, room.address, aiko)
    box = page.get_by_label("Comment on this word")
    box.fill(made.AWKWARD)
    choose_word(page, "shoe")
    expect(box).to_have_value("")
    box.fill("Left alone")
    expect(page.locator(".word-panel .saved")).to_have_text("Saved")
    choose_word(page, "rain")
    expect(box).to_have_value(made.AWKWARD)
    page.get_by_label("Comment on the whole lesson").fill("Typed as I left")
    go(page, "Guide")
    lesson = room.lesson(aiko)
    assert [review.comment for _, review in sorted(lesson.reviews.items()) if review.comment] == [
        "Left alone",
        made.AWKWARD,
    ]
    assert lesson.learner.comment == "Typed as I left"


def test_no_action_lands_on_another_student(visitor, room):
    aiko, botan, chie = (room.add(name, {"r"}) for name in ("Aiko", "Botan", "Chie"))
    page = open_lesson(visitor, room.address, botan)
    go(page, "Guide")
    go(page, "Review")
    expect(page.locator(".screens figcaption").first).to_have_text("Botan")
    rested(page)
    delete_recordings(room.store, [botan.id])
    press(page, "Release and next")
    sees(page, "That lesson has been deleted")
    expect(page.locator(".screens figcaption").first).to_have_text("Aiko")
    rested(page)
    page.get_by_text("Analyse again, change the date").click()
    press(page, "Delete this lesson")
    sees(page, "Delete Aiko, 2027-01-04")
    page.keyboard.press("Escape")
    delete_recordings(room.store, [aiko.id])
    page.get_by_role("button", name="Dismiss all").click()
    sees(page, "has been deleted")
    lesson = room.lesson(chie)
    assert (lesson.learner.released, lesson.reviews) == (False, {})


def test_the_curves_are_against_models_and_a_click_needs_no_server(visitor, room):
    contrasts = (Contrast(("R", "L"), (9, 9), 0.05, 0.1), Contrast(("S", "SH"), (9, 9), 1.0, 0.1))
    aiko = room.add("Aiko", {"r"}, WOLF, contrasts=contrasts)
    page = open_lesson(visitor, room.address, aiko)
    sees(page, "Very likely wrong: heard")
    sees(page, "The tongue makes these alike: r / l.")
    sees(page, "The tongue keeps these apart: s / ʃ.")
    expect(page.locator(".screens figcaption")).to_have_text(["Aiko", re.compile("built.in")])
    expect(page.locator(".target-key").first).to_be_visible()
    target = page.locator(".explained form img:visible")
    page.get_by_text("Tip-up r").click()
    expect(target).to_have_attribute("alt", re.compile("Tip-up r: .*“red”"))
    click(page, "s / ʃ")
    expect(target).to_have_attribute("alt", re.compile("“sun”.*“ship”"))
    sees(page, "Your tongue has different shapes for")
    page.get_by_label("Native frames").check()
    expect(page.locator("figure.reference")).to_be_visible()
    click_peak(page, room.lesson(aiko), 0)
    expect(page.locator(".peak.usual")).to_have_count(
        sum(not p.beyond_natives for p in room.lesson(aiko).comparison.peaks)
    )
    page.get_by_label("Stream").select_option("NM-KL")
    rested(page)
    lesson = room.lesson(aiko)
    assert lesson.comparison.method.stream == "NM-KL"
    click_peak(page, lesson, 1)
    page.evaluate("document.querySelector('.desk').desk.server.setState = () => {}")
    page.get_by_role("button", name="Peak 5:").click()
    expect(page.locator(".screens canvas").first).to_have_attribute("data-frame", str(lesson.comparison.peaks[4].frame))


def test_boundaries_drag_and_can_be_reset(visitor, room):
    aiko = room.add("Aiko", {"r"})
    before = room.lesson(aiko).words[made.RAIN]
    page = open_lesson(visitor, room.address, aiko)
    drag_boundary(page, "End of the word", -30)
    shorter = room.lesson(aiko).words[made.RAIN]
    assert (shorter.start, shorter.end < before.end - 0.01) == (before.start, True)
    drag_boundary(page, "Boundary between r and eɪ", 20)
    moved = room.lesson(aiko).words[made.RAIN]
    assert (moved.end, moved.phones[0].end > shorter.phones[0].end + 0.01) == (shorter.end, True)
    click(page, "Reset the boundaries")
    assert room.lesson(aiko).words[made.RAIN] == before
    expect(page.get_by_role("button", name="Reset the boundaries")).to_have_count(0)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_drag_outlasts_the_answer_to_the_last_one_and_a_word_is_put_anywhere(visitor, room):
    aiko = room.add("Aiko", {"r"})
    lesson = room.lesson(aiko)
    judged = [replace(j, word=replace(j.word, confidence=0.1)) if j.advice else j for j in lesson.comparison.words]
    keep_lesson(room.store, replace(lesson, id=None, comparison=replace(lesson.comparison, words=tuple(judged))))
    before, page = lesson.words[made.RAIN], open_lesson(visitor, room.address, aiko)
    expect(page.locator(".passage .doubtful")).to_have_text(["rain"])
    sees(page, "Its place is doubtful")
    for name, pixels in (("Start of the word", 30), ("End of the word", -30)):
        x, y = middle(page.get_by_role("slider", name=name))
        page.mouse.move(x, y)
        page.mouse.down()
        rested(page)  # the answer to the first drag comes during the second
        page.mouse.move(x + pixels, y, steps=3)
        page.mouse.up()
    rested(page)
    moved = room.lesson(aiko).words[made.RAIN]
    assert moved.start - before.start == pytest.approx(before.end - moved.end, abs=0.003) != pytest.approx(0, abs=0.01)
    expect(page.locator(".doubtful")).to_have_count(0)

    page.get_by_label("Place in the recording").fill("0.5")
    rested(page)
    drag(page, middle(page.locator(".signal")), (60, 0))
    click(page, "Put “rain” here")
    put = room.lesson(aiko).words[made.RAIN]
    assert (put.start, put.end) == pytest.approx(
        (0.5, 0.5 + 3.6 * 60 / page.locator(".signal").bounding_box()["width"]), abs=0.01
    )
    expect(page.locator(".chosen .interval")).to_have_text("rain")


def test_on_a_scrolled_page_a_dragged_point_lands_under_the_pointer(visitor, room):
    aiko = room.add("Aiko", {"r"}, WOLF)
    page = open_lesson(visitor, room.address, aiko)
    page.get_by_label("Correct the contour").check()
    canvas, screen = page.locator(".screens canvas").first, "document.querySelector('.player').playback.screens[0]"
    for point, scroll in ((3, 150), (5, 60), (4, 190)):
        page.locator('[data-testid="stMain"]').evaluate(f"main => main.scrollTo(0, {scroll})")
        rested(page)
        box, held = canvas.bounding_box(), f"{screen}.clip.points[{screen}.row][{point}]"
        start = (np.array(page.evaluate(held)) + 0.5) * box["width"] / 256 + (box["x"], box["y"])
        end = start[0], max(box["y"] + 5, 8)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=4)
        page.wait_for_timeout(400)
        assert canvas.bounding_box() == box
        page.mouse.up()
        rested(page)
        assert canvas.bounding_box() == box
        landed = (np.array(page.evaluate(held)) + 0.5) * box["width"] / 256 + (box["x"], box["y"])
        assert landed == pytest.approx(end, abs=2)


def test_a_double_click_acts_once_and_undo_takes_back_only_its_own(visitor, room, tmp_path):
    botan, chie = (room.add(name, {"r", "l"}, "red rain right light look go") for name in ("Botan", "Chie"))
    room.add("Aiko")
    page = open_lesson(visitor, room.address, botan)

    def twice(name, counts=(1, 2)):
        page.mouse.move(*middle(page.get_by_role("button", name=name).filter(visible=True).first))
        for count in counts:
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(40)
        fine(page)

    choose_word(page, "rain")
    click(page, "Dismiss", ".word-panel")
    choose_word(page, "go")
    click(page, "Flag ɡ")
    before = room.lesson(botan).reviewed
    twice("Confirm the rest")
    rested(page)
    assert [room.lesson(botan).tally[sound].undecided for sound in "rl"] == [0, 2]
    page.locator(".sound .heading").first.click()
    click(page, "Undo", ".sounds")
    assert room.lesson(botan).reviewed == before
    twice("Release and next", (1, 1))  # as taps come
    expect(page.locator(".screens figcaption").first).to_have_text("Chie")
    assert [room.lesson(one).learner.released for one in (botan, chie)] == [True, False]
    go(page, "Student")
    expect(page.locator("h2.tongue").first).to_have_text("Chie")
    issue_codes(room.store, [botan.speaker.id])
    page.goto(f"{room.address}/student?code={access_codes(room.store)[botan.speaker.id]}")
    expect(page.locator("h2.tongue").first).to_have_text("Botan")

    back_up(room.store, tmp_path / "b.zip")
    go(page, "Settings")
    page.get_by_label("Backup file to restore").fill(str(tmp_path / "b.zip"))
    page.keyboard.press("Enter")
    press(page, "Restore")
    twice("Yes, restore")
    sees(page, "The backup has been restored")
    assert len(list((room.store.folder / "backups").iterdir())) == 1


def test_a_restart_does_not_bring_an_old_comment_back(visitor, store, tmp_path):
    aiko = Classroom(store, "", tmp_path).add("Aiko", {"r"})
    with served(store.folder) as address:
        page = open_lesson(visitor, address, aiko)
        page.get_by_label("Comment on the whole lesson").fill("Old")
        expect(page.locator(".side .saved")).to_have_text("Saved")
        rested(page)
    comment_on_lesson(store, aiko.id, "New")
    with served(store.folder, port=int(address.rpartition(":")[2])):
        expect(page.get_by_role("button", name="Release", exact=True)).to_be_enabled()
        press(page, "Release")
        sees(page, "Aiko can now see")
        assert recording(store, aiko.id).comment == "New"
        click(page, "Confirm all")
        assert current_lesson(store, aiko).decision(made.RAIN) == "confirmed"


@pytest.mark.parametrize("kind", ["audio alone", "no words"])
def test_a_bare_lesson_can_be_commented_on_printed_and_released(visitor, room, tmp_path, kind):
    path = made.contour_file(tmp_path / "a.csv", 3)
    if kind == "audio alone":
        path.unlink()
        (path := path.with_suffix(".wav")).write_bytes(
            wav_bytes(np.sin(np.arange(5 * AUDIO_RATE) / 10) / 3, AUDIO_RATE)
        )
    options = Options(NO_TEXT if kind == "no words" else None)
    stored = made.stored(room.store, path, "Aiko", options=options, recorded_on=date(2027, 1, 5))
    page = open_lesson(visitor, room.address, stored, PHONE)
    expect(page.locator(".passage .word")).to_have_count(0 if kind == "no words" else 8)
    expect(page.get_by_alt_text("Spectrogram")).to_have_count(0 if kind == "no words" else 1)
    click(page, "▶ Play")
    page.get_by_label("Comment on the whole lesson").fill("Well read")
    press(page, "Release")
    assert b"Well read" in downloaded(page, "Report")[1]
    assert page.locator('[data-testid="stMain"]').evaluate("main => main.scrollWidth <= main.clientWidth")
    go(page, "Student")
    sees(page, "Well read")


def test_a_retake_is_added_listed_and_removed(visitor, room, tmp_path):
    aiko = room.add("Aiko")
    before = room.lesson(aiko).words[made.RAIN].duration
    page = open_lesson(visitor, room.address, aiko)
    page.get_by_text("Files (1)").click()
    sees(page, "8 of the lesson’s 8 words")
    retake = made.contour_file(tmp_path / "again.csv", 2, text="shoe rain call")
    page.locator('input[type="file"]').set_input_files([retake, retake.with_suffix(".TextGrid")])
    press(page, "Add the retake")
    sees(page, "File 2: “shoe rain call”, 3 of the lesson’s 8 words")
    assert room.lesson(aiko).words[made.RAIN].duration != pytest.approx(before)
    page.get_by_role("button", name="Remove this file").last.click()
    press(page, "Yes, remove")
    sees(page, "File 2 has been removed from the lesson of Aiko")
    assert room.lesson(aiko).words[made.RAIN].duration == pytest.approx(before)


def test_results_of_an_older_method_are_marked_and_redone_in_one_click(visitor, room):
    aiko, botan = (room.add(name, {"r"}, version=VERSION - 1) for name in ("Aiko", "Botan"))
    release(room.store, botan.id)
    page = open_lesson(visitor, room.address, aiko)
    sees(page, "This lesson was judged by an older method")
    go(page, "Class")
    expect(page.locator(".lesson-cards a").first).to_contain_text("older method")
    sees(page, "Students can see 1 of them")
    press(page, "Redo them all")
    sees(page, "Load the demo class")
    expect(page.get_by_text("older method")).to_have_count(0)
    assert [room.lesson(one).comparison.version for one in (aiko, botan)] == [VERSION, VERSION]


def test_the_heat_map_keeps_its_headings_on_a_phone(visitor, room):
    for name in ("Aiko", "Botan", "Chie", "Daichi", "Emi", "Fumio"):
        room.add(name, {"r", "s", "t", "k", "ʃ", "θ", "ɡ"})
    page = visitor(room.address)
    page.set_viewport_size({"width": 390, "height": 260})
    table = page.locator(".heat-map")
    table.scroll_into_view_if_needed()
    fine(page)
    assert min(table.evaluate("map => (map.scrollTo(9999, 9999), [map.scrollLeft, map.scrollTop])")) > 20
    frame = table.bounding_box()
    assert table.locator("thead th").last.bounding_box()["y"] == pytest.approx(frame["y"], abs=1)
    assert table.locator("tbody th").last.bounding_box()["x"] == pytest.approx(frame["x"], abs=1)


@pytest.mark.parametrize("steps", ["ask(); press()", "press(); ask()"])
def test_a_click_is_not_lost_when_the_desk_asks_for_frames_at_that_moment(visitor, room, steps):
    page = open_lesson(visitor, room.address, room.add("Aiko", {"r"}))
    with page.expect_download(timeout=20_000) as waiting:
        page.get_by_role("button", name="Report").evaluate(f"""button => {{
            const [ask, press] = [() => document.querySelector('.desk').desk.server.want([]), () => button.click()];
            {steps} }}""")
    assert waiting.value.suggested_filename.startswith("Aiko")
