"""The researcher's page."""

import io
import re
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import choose, served
from benchmarks.inputs import enlarge
from tests.browser.steps import downloaded, fine, press, sees
from tests.research.study import BEFORE, first_study, lesson_of, study  # noqa: F401

EXHIBITS = {
    "Curves and frames": "Curves",
    "Streams": "Streams",
    "Trajectories": "By speaker",
    "DTW path": "Path",
    "Tongue shapes": "Contours",
}


def open_view(page, name):
    page.get_by_text(name, exact=True).first.click()
    fine(page)


def table(page, name):
    return pd.read_csv(io.BytesIO(downloaded(page, f"{name} as CSV")[1]))


def svg_text(page, name):
    file, content = downloaded(page, f"{name} as SVG")
    root = ElementTree.fromstring(content)
    assert file.endswith(".svg") and root.tag.endswith("svg") and root.findall(".//{*}path")
    return " ".join(root.itertext())


def test_each_exhibit_of_a_lesson_against_the_models_names_its_comparison(visitor, study):  # noqa: F811
    daiki, names = lesson_of(study, "Daiki"), set()
    with served(study.folder) as address:
        page = visitor(f"{address}/research?comparison={daiki.comparison_id}")
        figure = svg_text(page, "Curves")
        assert all(words in figure for words in ("time (s)", "frogs", f"Comparison {daiki.comparison_id}"))
        assert "The frames behind peak 1" in svg_text(page, "Frames")
        for exhibit, label in EXHIBITS.items():
            open_view(page, exhibit)
            assert f"Comparison {daiki.comparison_id}" in svg_text(page, label)
            name, content = downloaded(page, f"{label} as CSV")
            rows = pd.read_csv(io.BytesIO(content))
            assert set(zip(rows.comparison_id, rows.references, strict=True)) == {
                (daiki.comparison_id, "built-in models")
            }
            assert f"comparison-{daiki.comparison_id}" in name
            names.add(name)
        assert len(names) == len(EXHIBITS)

        choose(page, "Comparison", "Chiyo")
        sees(page, "This lesson is audio alone")
        choose(page, "Comparison", "Emi")
        for exhibit in EXHIBITS:
            open_view(page, exhibit)


def test_a_before_and_after_study_from_the_filters_to_the_files(visitor, study):  # noqa: F811
    with served(study.folder) as address:
        page = visitor(f"{address}/research")
        fine(page)
        choose(page, "Speaker", "Aiko")
        page.keyboard.press("Escape")
        expect(page.get_by_text("has been deleted")).to_have_count(0)
        page.get_by_label("Word", exact=True).fill("rain")
        page.keyboard.press("Enter")
        open_view(page, "words")
        assert sorted(pd.read_parquet(io.BytesIO(downloaded(page, "Words as Parquet")[1])).flagged) == [False, True]
        choose(page, "Stream", "DL-KL")
        assert list(table(page, "Words").stream) == ["DL-KL", "DL-KL"]

        open_view(page, "Mean contours")
        open_view(page, "Before and after")
        figure = svg_text(page, "Mean contours")
        assert all(words in figure for words in ("root to tip (assumed mm)", "palate", str(BEFORE)))
        assert "Aiko" not in figure
        open_view(page, "Learners and natives")
        sees(page, "B: r, natives")
        open_view(page, "Export for R")
        rows = table(page, "Study")
        assert (rows.speaker.nunique(), rows.recorded_on.nunique()) == (1, 2)
        open_view(page, "Teachers’ decisions")
        assert list(table(page, "Decisions").undecided) == [6]


def test_a_link_opens_its_comparison_however_old(visitor, study):  # noqa: F811
    botan = lesson_of(study, "Botan")
    enlarge(study, students=45, lessons=5, methods=1)
    with served(study.folder) as address:
        page = visitor(f"{address}/research?comparison={botan.comparison_id}")
        assert set(table(page, "Curves").learner) == {"Botan"}
        assert f"comparison={botan.comparison_id}" in page.url
        page.goto(f"{address}/research?comparison=999999")
        sees(page, "That comparison has been deleted")


def test_the_choice_of_simulated_speakers_outlasts_the_filters_and_a_reload(visitor, study):  # noqa: F811
    study.execute("UPDATE speakers SET simulated = true WHERE name IN ('Daiki', 'Emi')")
    daiki = lesson_of(study, "Daiki")
    with served(study.folder) as address:
        page = visitor(f"{address}/research?view=Trackers")
        open_view(page, "Simulated")
        choose(page, "Speaker", "Daiki")
        expect(page).to_have_url(re.compile(rf"traced={daiki.id}\b"))
        page.reload()  # which clears Speaker
        assert downloaded(page, "TextGrid")[0].startswith(f"{daiki.speaker.code}-recording-{daiki.id}-simulated")


def test_any_trackers_contours_of_a_recording_with_no_comparison_are_saved(visitor, school):
    native = lesson_of(school, "Nat One")
    assert native.comparison_id is None
    with served(school.folder) as address:
        page = visitor(f"{address}/research?traced={native.id}")
        open_view(page, "Trackers")
        press(page, "Run the other trackers")
        expect(page.locator(".legendtext")).to_have_text(["keypoints", "autoencoder", "edges"], timeout=240_000)
        found = table(page, "Trackers")
        assert len(found) == 3 and found.msd_mm.between(0.01, 6).all() and set(found.recording_id) == {native.id}
        own = downloaded(page, "Contours (CSV)")
        choose(page, "Contours of", "edges")
        other = downloaded(page, "Contours (CSV)")
        assert "keypoints" in own[0] and "edges" in other[0] and own[1] != other[1]
