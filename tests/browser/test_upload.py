"""Adding recordings, and putting right who is who."""

import shutil
from datetime import date

import msgspec
import openpyxl
from filelock import FileLock
from playwright.sync_api import expect

from benchmarks.browser import choose, served, settled
from tests import made
from tests.browser.steps import fine, go, press, sees
from tongue.core.options import Setup
from tongue.io.roster import Person
from tongue.school.jobs import Job
from tongue.store.preferences import scanner_setups
from tongue.store.recordings import recordings
from tongue.store.speakers import speakers


def choose_files(page, *files):
    settled(page)
    page.locator('input[type="file"]').set_input_files(files)


def cell(page, column, file):
    return page.get_by_label(f"{column} of {file}", exact=True)


def line(page, file):
    return page.locator(".who tbody", has=page.get_by_role("rowheader", name=file))


def messy_class(folder):
    """Five speakers: a native who is not marked as one, a sentence a file, a number for a name, no name at all, and
    two whole readings. Also a download that was cut off, and the teacher's notes."""
    made.contour_file(folder / "native1.csv", 1)
    made.contour_file(folder / "Aiko" / "sentence 1.csv", 2, text="see talk shoe rain")
    made.contour_file(folder / "Aiko" / "sentence 2.csv", 3, text="call thick two go")
    made.contour_file(folder / "s07" / "wolf.csv", 4)
    made.contour_file(folder / "learners" / "2027-01-11.csv", 5)
    made.contour_file(folder / "Emi" / "first.csv", 6)
    made.contour_file(folder / "Emi" / "second.csv", 7)
    (folder / "Emi" / "third.mp4.part").write_text("cut off")
    (folder / "notes.docx").write_text("notes")
    book = openpyxl.Workbook()
    for row in [["Name", "First language", "Language", "Group"], ["Aiko", "japanese", "日本語", "Control"], ["Fumi"]]:
        book.active.append(row)
    book.save(folder / "class.xlsx")
    return shutil.make_archive(str(folder.with_name("2B")), "zip", folder)


def test_a_messy_class_of_five_is_imported_by_correcting_the_table(visitor, store, tmp_path):
    archive = messy_class(tmp_path / "class")
    with served(store.folder) as address:
        page = visitor(f"{address}/upload")
        choose_files(page, archive)
        expect(line(page, "third.mp4.part")).to_contain_text("was not finished")
        expect(line(page, "sentence 2.csv")).to_contain_text("File 2 of the 2 that make one lesson")
        expect(line(page, "second.csv")).to_contain_text("A lesson of its own, beside")
        expect(line(page, "2027-01-11.csv")).to_contain_text("Who is the speaker?")
        press(page, "Add and analyse")
        sees(page, "The table has a question about")
        assert not speakers(store)

        line(page, "native1.csv").get_by_role("button", name="Native speaker").click()
        cell(page, "Speaker", "2B.zip/native1.csv").fill("")
        page.keyboard.type("Sam Lee")
        page.keyboard.press("Tab")
        page.keyboard.type("English", delay=60)  # while the server answers
        cell(page, "Accent", "2B.zip/native1.csv").fill("Scottish")
        cell(page, "Speaker", "2B.zip/s07/wolf.csv").fill("Botan")
        cell(page, "First language", "2B.zip/s07/wolf.csv").fill("Japanese")
        cell(page, "Date", "2B.zip/s07/wolf.csv").fill("2026-12-24")
        cell(page, "Text", "2B.zip/Emi/second.csv").select_option("None: just track it")
        page.get_by_text("More options").click()
        page.get_by_label("Study group", exact=True).fill("2B")
        page.keyboard.press("Enter")
        fine(page)
        go(page, "Guide")
        go(page, "Upload")
        expect(cell(page, "Speaker", "2B.zip/s07/wolf.csv")).to_have_value("Botan")
        cell(page, "Speaker", "2B.zip/learners/2027-01-11.csv").fill("Chiyo")
        page.get_by_role("button", name="Add and analyse").click()  # straight from the box, with no Enter
        sees(page, "6 analysed, 0 already stored, 1 failed")
        sees(page, "Emi: third.mp4.part is a download")

    stored = sorted(recordings(store).values(), key=lambda r: (r.speaker.name, r.has_text))
    assert stored[1].speaker.cohort == "2B"
    assert [(r.speaker.name, r.speaker.role, r.speaker.first_language, r.takes, r.has_text) for r in stored] == [
        ("Aiko", "learner", "Japanese", 2, True),
        ("Botan", "learner", "Japanese", 1, True),
        ("Chiyo", "learner", "", 1, True),
        ("Emi", "learner", "", 1, False),
        ("Emi", "learner", "", 1, True),
        ("Sam Lee", "native", "English", 1, True),
    ]
    assert (stored[0].speaker.language, stored[0].speaker.cohort, stored[-1].accent) == ("ja", "Control", "Scottish")
    assert [r.recorded_on for r in stored[1:3]] == [date(2026, 12, 24), date(2027, 1, 11)]
    assert "Fumi" in {speaker.name for speaker in speakers(store).values()}


def test_corrections_outlast_a_removed_file_and_a_job_outlasts_the_browser(visitor, store, videos, tmp_path):
    (tmp_path / "bad.zip").write_text("not a zip")
    (tmp_path / "notes.mp4").write_text("not a video")
    good = [videos[name].with_suffix(end) for name in ("learner", "native one") for end in (".mp4", ".TextGrid")]
    with served(store.folder) as address:
        page = visitor(f"{address}/upload")
        choose_files(page, tmp_path / "bad.zip", tmp_path / "notes.mp4", *good)
        expect(line(page, "bad.zip")).to_contain_text("bad.zip is not a zip file")
        expect(line(page, "notes.mp4")).to_contain_text("notes.mp4 is not a video")
        expect(line(page, "native one.mp4")).to_contain_text("with native one.TextGrid")
        cell(page, "Speaker", "learner.mp4").click()
        page.keyboard.press("End")
        page.keyboard.type(" Tanaka")
        cell(page, "Role", "native one.mp4").select_option("native")
        for name in ("bad.zip", "notes.mp4"):
            press(page, f"Remove {name}")
            expect(line(page, name)).to_have_count(0)
        expect(cell(page, "Speaker", "learner.mp4")).to_have_value("learner Tanaka")

        expect(page.locator("img.preview")).to_be_visible()
        page.get_by_text("Correct the crop, side or depth").click()
        page.get_by_text("right", exact=True).click()
        settled(page)
        page.get_by_role("button", name="Add and analyse 2 recordings").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.close()
        page = visitor(f"{address}/upload")
        sees(page, "2 analysed, 0 already stored, 0 failed")
        press(page, "Clear this message")
        expect(page.locator(".notice")).to_have_count(0)
    assert {s.name: s.role for s in speakers(store).values()} == {"learner Tanaka": "learner", "native one": "native"}
    assert list(scanner_setups(store).values()) == [Setup(tip="right")]


def test_a_wrong_text_keeps_the_tracking_and_is_asked_for_again(visitor, store, tmp_path):
    path = made.video(tmp_path / "class" / "Aiko.mp4", 4, sound=False)
    with served(store.folder) as address:
        page = visitor(f"{address}/upload")
        page.get_by_label("A folder on this computer", exact=True).fill(str(path.parent))
        page.keyboard.press("Tab")
        expect(line(page, "Aiko.mp4")).to_be_visible()
        choose(page, "What was read", "Type or paste a text")
        page.get_by_label("The text", exact=True).fill("quite another list of things")
        page.get_by_role("button", name="Add and analyse").click()
        sees(page, "What did Aiko read?")
        [before] = recordings(store).values()
        settled(page)
        page.get_by_label("The text", exact=True).fill(made.TEXT)
        page.get_by_role("button", name="Use this text").click()
        sees(page, "Finding the words: 1 analysed")
        fine(page)
    [after] = recordings(store).values()
    assert (before.wrong_text, after.wrong_text, after.id) == (True, False, before.id)


def test_a_job_can_be_cancelled_from_any_page_that_shows_it(visitor, store):
    """The job is held as another copy of the app would hold it, so that it cannot finish first."""
    (folder := store.jobs / "1-waiting").mkdir()
    (folder / "job.json").write_bytes(msgspec.json.encode(Job("Class 2B", people=[Person("Aiko")])))
    with FileLock(folder / "running.lock") as held, served(store.folder) as address:
        page = visitor(address)
        expect(page.get_by_role("button", name="Cancel")).to_be_in_viewport()
        held.release()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
        go(page, "Upload")
        sees(page, "Class 2B: Cancelled")
    assert not speakers(store)


def test_a_role_is_corrected_and_a_recording_moved(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/settings")
        settled(page)
        choose(page, "Speaker", "Botan")
        press(page, "Make this a native speaker")
        press(page, "Yes, make")
        sees(page, "Botan is now a native speaker")
        choose(page, "Speaker", "Aiko")
        page.get_by_text("Move a recording to another speaker").click()
        choose(page, "Whose it is", "Chiyo")
        press(page, "Move the recording")
        press(page, "Yes, move")
        sees(page, "is now Chiyo’s")
        fine(page)
    owners = {r.speaker.name: r.speaker.role for r in recordings(school).values()}
    assert owners == {"Chiyo": "learner", "Botan": "native", "Nat One": "native", "Nat Two": "native"}
