"""The researcher's page."""

import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import served
from tests.browser.steps import downloaded, fine, press


def test_the_researcher_filters_words_and_downloads_each_exhibit(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/research")
        page.get_by_label("Word", exact=True).fill("rain")
        page.keyboard.press("Enter")
        page.get_by_text("words", exact=True).first.click()
        words = pd.read_parquet(io.BytesIO(downloaded(page, "Words as Parquet")[1]))
        assert sorted(words[words.role == "learner"].verdict) == ["different", "ok"]
        tables = {
            "Curves and frames": "Curves",
            "Streams": "Streams",
            "Trajectories": "Trajectories",
            "DTW path": "Path",
            "Tongue shapes": "Mean contours",
        }
        for exhibit, table in tables.items():
            page.get_by_text(exhibit, exact=True).click()
            assert downloaded(page, f"{table} as CSV")[1].count(b"\n") > 1
            fine(page)


def test_the_researcher_sets_the_three_trackers_side_by_side(visitor, school):
    with served(school.folder) as address:
        page = visitor(f"{address}/research")
        page.get_by_text("Trackers", exact=True).click()
        press(page, "Run the other trackers")
        expect(page.locator(".legendtext")).to_have_text(["keypoints", "autoencoder", "edges"], timeout=120_000)
        table = pd.read_csv(io.BytesIO(downloaded(page, "Trackers as CSV")[1]))
        assert len(table) == 3
        assert table.msd_mm.between(0.01, 6).all()
