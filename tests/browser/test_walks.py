"""A teacher who has native recordings, from stored videos to a released lesson; and the demo."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import STREAMLIT, choose, served
from benchmarks.data import DATA, SAME_WORDS
from tests import made
from tests.browser.desk import choose_word, click, click_peak, drag, drag_boundary, open_lesson, rested
from tests.browser.steps import PAGES, downloaded, fine, go, plays, press, sees
from tests.planting import plant
from tongue.demo.cast import TAKES
from tongue.school.lessons import current_lesson
from tongue.store.corrections import corrected_frames
from tongue.store.recordings import load_reading, recording, recordings
from tongue.store.removal import delete_recordings
from tongue.store.sets import possible_references
from tongue.store.speakers import speakers
from tongue.trajectories.results import STREAMS


def named(store, name):
    return next(stored for stored in recordings(store).values() if stored.speaker.name == name)


@pytest.fixture
def real_school(store, tmp_path):
    for stem, name, role in zip(SAME_WORDS, ("Aiko", "One", "Two"), ("learner", "native", "native"), strict=True):
        for source in (f"{stem}.avi", f"word-times/{stem}.TextGrid"):
            shutil.copy(DATA / "same-words" / source, tmp_path)
        made.stored(store, tmp_path / f"{stem}.avi", name, role)
    return store


@pytest.mark.parametrize("source", ["school", pytest.param("real_school", marks=made.needs_data)])
def test_peaks_show_their_frames_under_every_stream_and_after_a_restart(visitor, request, source):
    store = request.getfixturevalue(source)
    aiko = named(store, "Aiko")
    with served(store.folder) as address:
        page = open_lesson(visitor, address, aiko)
        for features, stream in [*(("contour", stream) for stream in reversed(STREAMS)), ("mutis", "NM-KL")]:
            label, option = ("Stream", stream) if features == "contour" else ("Features", "MUTIS")
            page.get_by_label(label).select_option(option)
            rested(page)
            lesson = current_lesson(store, aiko)
            assert (lesson.comparison.method.features, lesson.comparison.method.stream) == (features, stream)
            click_peak(page, lesson, 1)
        choose_word(page, next(lesson.words[i].text for i in (0, 1) if i != lesson.comparison.peaks[1].word))
        click_peak(page, lesson, 1)
    with served(store.folder, command=STREAMLIT) as address:
        page = open_lesson(visitor, address, aiko)
        expect(page.locator(".screens canvas")).to_have_count(3)
        expect(page.locator(".peak")).to_have_count(len(lesson.comparison.peaks))
        assert len(store.rows("FROM comparisons WHERE recording_id = ?", aiko.id)) == len(STREAMS) + 1


def test_the_teacher_chooses_references_corrects_exports_and_analyses_again(visitor, school):
    aiko = plant(school, named(school, "Aiko").id, {"r"}).learner
    with served(school.folder) as address:
        page = open_lesson(visitor, address, aiko)
        click(page, "Edit this word’s cue")
        page.get_by_label("In place of the class’s cue").fill("Growl a little")
        press(page, "Done")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert current_lesson(school, aiko).review(made.RAIN).cue == "Growl a little"

        page.get_by_text("Native speakers: 2 of 2").click()
        page.locator(".comparing").get_by_label("Nat One").uncheck()
        sees(page, "With one reference, peaks come from distance alone")
        expect(page.locator(".screens figcaption")).to_have_text(["Aiko", "Nat Two"])
        page.get_by_role("button", name="The whole set").click()
        expect(page.locator(".screens canvas")).to_have_count(3)
        rested(page)
        assert recording(school, aiko.id).comparison_id == aiko.comparison_id

        page.get_by_label("Native frames").check()
        plays(page, re.compile("▶ Play$"))
        screen = page.locator(".screens canvas").first
        frame = int(screen.get_attribute("data-frame")) - 2
        for _ in range(2):
            click(page, "Previous frame")
        page.get_by_label("Correct the contour").check()
        screen.scroll_into_view_if_needed()
        x, y = page.locator(".player").evaluate("({ playback: { screens: [{ clip, row }] } }) => clip.points[row][5]")
        box = screen.bounding_box()
        drag(page, (box["x"] + x * box["width"] / 256, box["y"] + y * box["width"] / 256), (0, -20))
        assert {number: moved for number, (_, moved) in corrected_frames(school, aiko.id).items()} == {frame: [5]}
        expect(screen).to_have_attribute("data-frame", str(frame))
        click(page, "Undo the corrections")
        assert not corrected_frames(school, aiko.id)
        expect(screen).to_have_attribute("data-frame", str(frame))

        page.get_by_label("Comment on this word").fill("Round your lips")
        name, report = downloaded(page, "Report")
        assert (name, b"Round your lips" in report) == ("Aiko-2027-01-04.html", True)
        page.get_by_text("Export", exact=True).click()
        assert b"ftyp" in downloaded(page, "Video with the contour")[1][:12]
        assert b'"verdicts"' in downloaded(page, "TextGrid")[1]

        page.get_by_text("Offset:").click()
        page.get_by_label("Seconds by which the audio comes later").fill("0.1")
        press(page, "Use this offset")
        sees(page, "the audio came 0.10 s later than the picture, as you set it")
        assert load_reading(school, recording(school, aiko.id)).offset == 0.1

        page.get_by_text("Analyse again, change the date").click()
        expect(page.locator("img.preview")).to_be_visible()
        fine(page)
        choose(page, "Tracker", "Edges")
        press(page, "Analyse again")
        sees(page, "traced by different trackers")
        expect(page.get_by_label("Comment on this word")).to_have_value("Round your lips")


def test_a_boundary_moves_though_the_natives_have_been_deleted(visitor, school):
    aiko = named(school, "Aiko")
    before = current_lesson(school, aiko).words[made.RAIN]
    delete_recordings(school, [named(school, name).id for name in ("Nat One", "Nat Two")])
    with served(school.folder) as address:
        page = open_lesson(visitor, address, aiko)
        sees(page, "a removed reference")
        choose_word(page, "rain")
        drag_boundary(page, "End of the word", -30)
        lesson = current_lesson(school, aiko)
        assert lesson.words[made.RAIN].end < before.end - 0.01
        expect(page.locator(".curves .legend")).to_contain_text(lesson.comparison.models[0])
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)


def test_an_empty_store_shows_what_tongue_does_and_no_page_is_a_dead_end(visitor, store):
    with served(store.folder) as address:
        page = visitor(address)
        sees(page, "Hear which words go wrong")
        press(page, "Try one recording of your own")
        expect(page).to_have_title("Upload · Tongue")
        go(page, "Review")
        sees(page, "There is nothing to review yet")
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The project built and installed elsewhere, over this environment's libraries."""
    folder, run = tmp_path_factory.mktemp("wheel"), [sys.executable, "-m"]
    subprocess.run([*run, "hatchling", "build", "-t", "wheel", "-d", folder], cwd=Path(__file__).parents[2], check=True)
    subprocess.run(
        [*run, "pip", "install", "-q", "--no-deps", "--target", folder / "site", *folder.glob("*.whl")], check=True
    )
    return folder / "site"


def test_the_demo_from_an_installed_wheel(visitor, store, wheel, videos, tmp_path):
    env = {"PYTHONPATH": str(wheel)}
    where = subprocess.check_output(
        [sys.executable, "-c", "import tongue.core.paths as p; print(p.DEMO)"], env=env, cwd=tmp_path, text=True
    )
    assert Path(where.strip()).is_relative_to(wheel)
    compare = ["compare", videos["learner"], "--reference", videos["native one"], "--json", "r.json"]
    subprocess.run([wheel / "bin" / "tongue", *compare], env=env, cwd=tmp_path, check=True)
    words = json.loads((tmp_path / "r.json").read_bytes())["words"]
    assert [word["word"] for word in words if word["verdict"] == "different"] == ["rain"]
    with served(store.folder, env=env, cwd=tmp_path) as address:
        page = visitor(address)
        press(page, "Load the demo class")
        expect(page.get_by_role("button", name="Remove the demo class")).to_be_visible(timeout=300_000)
        expect(page.locator(".heat-map tbody tr")).to_have_count(2)
        sees(page, "To review: 2")
        for take in TAKES:
            [stored] = [
                r
                for r in recordings(store).values()
                if (r.speaker.name, str(r.recorded_on)) == (take.person.name, take.day)
            ]
            flagged = set(current_lesson(store, stored).to_practise)
            # The limits allow under 1% of a native's words to be flagged, which is one of the passage's.
            assert flagged >= set(take.planted), take
            assert len(flagged - set(take.planted)) <= 1, take
        assert (
            possible_references(
                store, made.stored(store, made.contour_file(tmp_path / "a.csv", 1, text="a poor boy"), "Real")
            )
            == []
        )
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)

        go(page, "Class")
        press(page, "Remove the demo class")
        press(page, "Yes, remove")
        sees(page, "has been removed")
        assert [speaker.name for speaker in speakers(store).values()] == ["Real"]
