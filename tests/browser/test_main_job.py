"""From upload to peaks and frames. CI also runs this on the newest Python, in a default install, which has no torch."""

import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.browser import served, settled
from benchmarks.data import DATA, SAME_WORDS
from tests import made
from tests.browser.desk import click_peak, open_lesson
from tests.browser.steps import press
from tongue.school.lessons import current_lesson
from tongue.store.preferences import add_text
from tongue.store.recordings import recordings

NAMES = ("One", "Two", "Aiko")


@pytest.fixture
def three_videos(request, tmp_path):
    """The three children, whose words must be found in their audio; or, without the public data, simulated videos."""
    if not DATA.is_dir():
        return [made.video(tmp_path / f"{name}.mp4", seed) for seed, name in enumerate(NAMES)], made.TEXT
    request.getfixturevalue("speech_model")
    sources = [DATA / "same-words" / f"{stem}.avi" for stem in SAME_WORDS]
    copies = [shutil.copy(source, tmp_path / f"{name}.avi") for source, name in zip(sources, NAMES, strict=True)]
    return copies, "watch fishing gloves spider"


def test_three_videos_go_from_upload_to_peaks_and_frames(visitor, store, three_videos, tmp_path):
    videos, words = three_videos
    add_text(store, "Our words", words)
    with served(store.folder) as address:
        page = visitor(f"{address}/upload")
        settled(page)
        page.locator('input[type="file"]').set_input_files([*videos, *tmp_path.glob("*.TextGrid")])
        for video in videos:
            page.get_by_label(f"Text of {video.name}", exact=True).select_option("Our words")
            role = "learner" if video.stem == "Aiko" else "native"
            page.get_by_label(f"Role of {video.name}", exact=True).select_option(role)
            settled(page)
        press(page, "Add and analyse")
        expect(page.get_by_text(" already stored, ")).to_contain_text(
            "3 analysed, 0 already stored, 0 failed", timeout=300_000
        )
        [aiko] = [stored for stored in recordings(store).values() if stored.speaker.role == "learner"]
        lesson = current_lesson(store, aiko)
        assert [word.text for word in lesson.words if word.said] == words.split()
        page = open_lesson(visitor, address, aiko)
        expect(page.locator(".peak")).to_have_count(len(lesson.comparison.peaks))
        click_peak(page, lesson, 0)
        expect(page.locator(".screens canvas[data-frame]")).to_have_count(3)
