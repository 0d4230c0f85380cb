"""Each kind of user, from an empty store to their answer."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import STREAMLIT, choose, served, settled
from benchmarks.data import DATA, SAME_WORDS
from tests import made
from tests.browser.steps import PAGES, downloaded, fine, go, plays, press, sees
from tongue.demo.cast import TAKES
from tongue.school.lessons import current_lesson
from tongue.store.recordings import recordings
from tongue.store.sets import possible_references
from tongue.store.speakers import speakers
from tongue.trajectories.results import STREAMS


def upload(page, files, natives):
    page.locator('input[type="file"]').first.set_input_files(files)
    count = sum(file.suffix != ".TextGrid" for file in files)
    expect(page.locator("img.preview")).to_have_count(count)
    settled(page)
    for index in natives:
        page.get_by_text("Native speaker", exact=True).nth(index).click()
        settled(page)
    page.get_by_role("button", name=f"Add and analyse {count}").click()


def click_peak(page, lesson, rank):
    """The click must bring up the frames that the peak traces back to."""
    peak = lesson.comparison.peaks[rank]
    page.wait_for_function(
        "values => String(document.querySelector('.js-plotly-plot')?._fullData?.at(-1).y) === String(values)",
        arg=[peak.value for peak in lesson.comparison.peaks],
    )
    settled(page)
    page.locator(".scatterlayer .points .point").nth(rank).click(force=True, delay=50)
    for frame in (peak.frame, *(frame for _, frame in peak.matches)):
        expect(page.locator(f'.screens canvas[data-frame="{frame}"]').first).to_be_visible()
    fine(page)


@pytest.mark.parametrize("source", ["simulated", pytest.param("real", marks=made.needs_data)])
def test_from_upload_to_peaks_and_frames_under_every_stream_and_after_a_restart(visitor, store, videos, source):
    if source == "real":
        files = [
            DATA / "same-words" / name for stem in SAME_WORDS for name in (f"{stem}.avi", f"word-times/{stem}.TextGrid")
        ]
    else:
        files = [videos[name].with_suffix(suffix) for name in list(videos)[:3] for suffix in (".mp4", ".TextGrid")]
    with served(store.folder) as address:
        page = visitor(f"{address}/upload")
        upload(page, files, natives=(1, 2))
        page.get_by_role("progressbar").first.wait_for()
        page.close()
        page = visitor(f"{address}/upload")
        sees(page, "3 analysed, 0 already stored, 0 failed")
        go(page, "Review")
        for features, stream in [*(("contour", stream) for stream in reversed(STREAMS)), ("mutis", "NM-KL")]:
            choose(page, *(("Stream", stream) if features == "contour" else ("Features", "MUTIS")))
            lesson = current_lesson(store, next(r for r in recordings(store).values() if r.speaker.role == "learner"))
            assert (lesson.comparison.method.features, lesson.comparison.method.stream) == (features, stream)
            click_peak(page, lesson, 1)
        word = next(i for i in (0, 1) if i != lesson.comparison.peaks[1].word)
        page.locator("button.word").nth(word).click()
        sees(page, f"{lesson.comparison.words[word].word.text}: ")
        click_peak(page, lesson, 1)
    with served(store.folder, command=STREAMLIT) as address:
        page = visitor(f"{address}/review")
        expect(page.locator(".screens canvas")).to_have_count(3)
        expect(page.locator(".scatterlayer .points .point")).to_have_count(len(lesson.comparison.peaks))
        assert len(store.rows("FROM comparisons")) == len(STREAMS) + 1


def test_the_teacher_corrects_and_releases_and_the_student_sees_it(visitor, school):
    aiko = next(r for r in recordings(school).values() if r.speaker.name == "Aiko")
    with served(school.folder) as address:
        page = visitor(f"{address}/student")
        sees(page, "There is no lesson here yet")
        page.goto(f"{address}/review?recording={aiko.id}")
        sees(page, "rain: different")
        press(page, "Remove Nat One")
        sees(page, "With one reference, peaks come from distance alone")
        choose(page, "Native speakers to compare with", "The whole set")
        page.keyboard.press("Escape")
        expect(page.get_by_role("button", name="Remove Nat")).to_have_count(2)
        assert recordings(school)[aiko.id].comparison_id == aiko.comparison_id
        plays(page, "Play")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        screen = page.locator(".screens canvas").first
        last = int(screen.get_attribute("data-frame"))
        press(page, "Previous frame")
        expect(screen).to_have_attribute("data-frame", str(last - 1))

        page.get_by_label("Correct the contour").check()
        x, y = page.evaluate(
            "() => { const s = document.querySelector('.player').player.screens[0]; return s.clip.points[s.row][5] }"
        )
        box = screen.bounding_box()
        x, y = box["x"] + x * box["width"] / 256, box["y"] + y * box["width"] / 256
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 20, steps=3)
        page.mouse.up()
        sees(page, "Undo the contour corrections")
        assert [(row.frame, row.moved) for row in school.rows("FROM contour_corrections")] == [(last - 1, [5])]
        settled(page)
        expect(screen).to_have_attribute("data-frame", str(last - 1))

        page.get_by_text("Move the word’s boundaries").click()
        page.get_by_role("slider", name="Start and end").last.press("ArrowLeft")
        page.wait_for_timeout(400)
        press(page, "Move and compare again")
        assert school.rows("FROM word_reviews")[0].end_time is not None
        press(page, "Dismiss")
        sees(page, "0 of 8 words differ")
        page.locator(".passage").get_by_text("shoe").click()
        sees(page, "shoe: no tongue difference seen")
        press(page, "Flag this word")
        page.get_by_label("Comment for the student").fill("Round your lips")
        page.keyboard.press("Enter")
        settled(page)
        press(page, "Release to the student")
        name, report = downloaded(page, "Report")
        assert name == "Aiko-2027-01-04.html"
        assert b"Round your lips" in report
        assert b'src="data:image' in report
        assert b"http" not in report.split(b"<body")[0]
        page.get_by_text("Export", exact=True).click()
        assert b"ftyp" in downloaded(page, "Video with the contour")[1][:12]
        assert b'"verdicts"' in downloaded(page, "TextGrid")[1]

        page.get_by_text("Analyse again, change the date").click()
        expect(page.locator("img.preview")).to_be_visible()
        settled(page)
        choose(page, "Tracker", "Edges")
        press(page, "Analyse again")
        sees(page, "traced by different trackers")
        go(page, "Student")
        sees(page, "Your teacher: Round your lips")
        expect(page.locator("h2.tongue")).to_have_text(["shoe"])


def test_no_state_is_a_dead_end(visitor, store, videos, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "class").mkdir()
    shutil.copy(tmp_path / "notes.mp4", tmp_path / "class")
    with served(store.folder) as address:
        page = visitor(address)
        sees(page, "Record two or more native speakers")
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)
        go(page, "Upload")
        page.locator('input[type="file"]').first.set_input_files(tmp_path / "notes.mp4")
        sees(page, "notes.mp4 is not a video")
        page.reload()
        page.get_by_role("tab", name="Import a class").click()
        page.get_by_label("A folder on this computer").fill(str(tmp_path / "class"))
        page.keyboard.press("Tab")
        press(page, "Import the class")
        sees(page, "0 analysed, 0 already stored, 1 failed")
        assert not speakers(store)
        press(page, "Clear this message")

        made.stored(store, made.contour_file(tmp_path / "a.csv", 4, made.TAP), "Aiko")
        go(page, "Review")
        sees(page, "needs other native speakers")
        made.stored(store, videos["native one"], "Sam", "native")
        page.reload()
        sees(page, "With one reference, peaks come from distance alone")
        go(page, "Settings")
        choose(page, "Speaker", "Sam")
        press(page, "Delete this speaker")
        press(page, "Yes, delete")
        sees(page, "has been deleted")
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
    assert b"1 of 8 words differ" in subprocess.check_output(
        [wheel / "bin" / "tongue", *compare], env=env, cwd=tmp_path
    )
    with served(store.folder, env=env, cwd=tmp_path) as address:
        page = visitor(address)
        press(page, "Load the demo class")
        expect(page.get_by_role("button", name="Remove the demo class")).to_be_visible(timeout=300_000)
        sees(page, "5 of 17")
        for take in TAKES:
            [stored] = [
                r
                for r in recordings(store).values()
                if (r.speaker.name, str(r.recorded_on)) == (take.person.name, take.day)
            ]
            assert set(current_lesson(store, stored).to_practise) == set(take.planted), take
        assert (
            possible_references(
                store, made.stored(store, made.contour_file(tmp_path / "a.csv", 1, text="a poor boy"), "Real")
            )
            == []
        )
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)

        phone = visitor(f"{address}/student", width=390)
        sees(phone, "For the “er” in “shepherd”")
        sees(phone, "simulated data")
        sees(phone, "Your progress")
        plays(phone, "Native")
        assert phone.locator('[data-testid="stMain"]').evaluate("main => main.scrollWidth <= main.clientWidth")

        go(page, "Research")
        page.get_by_label("Word", exact=True).fill("dark")
        page.keyboard.press("Enter")
        page.get_by_text("words", exact=True).first.click()
        words = pd.read_parquet(io.BytesIO(downloaded(page, "Words as Parquet")[1]))
        assert words.groupby("role").verdict.unique().map(list).to_dict() == {
            "learner": ["different"],
            "native": ["ok"],
        }
        assert words.simulated.all()
        tables = {
            "Curves and frames": "Curves",
            "Streams": "Streams",
            "Trajectories": "Trajectories",
            "DTW path": "Path",
            "Tongue shapes": "Mean contours",
        }
        for exhibit, table in tables.items():
            page.get_by_text(exhibit, exact=True).click()
            assert b"(simulated)" in downloaded(page, f"{table} as CSV")[1]
            fine(page)

        go(page, "Class")
        press(page, "Remove the demo class")
        press(page, "Yes, remove")
        sees(page, "has been removed")
        assert [speaker.name for speaker in speakers(store).values()] == ["Real"]


def test_the_researcher_sets_the_three_trackers_side_by_side(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/research")
        page.get_by_text("Trackers", exact=True).click()
        press(page, "Run the other trackers")
        expect(page.locator(".legendtext")).to_have_text(["keypoints", "autoencoder", "edges"], timeout=120_000)
        table = pd.read_csv(io.BytesIO(downloaded(page, "Trackers as CSV")[1]))
        assert len(table) == 3
        assert table.msd_mm.between(0.01, 6).all()
