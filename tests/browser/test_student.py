"""The student's page on a phone, in a school that has no native recordings. The recordings are simulated."""

import itertools
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, served
from benchmarks.simulated import timed
from tests import made
from tests.browser.desk import open_lesson
from tests.browser.steps import downloaded, fine, plays, press, sees
from tests.planting import plant
from tongue.core.options import NO_TEXT, Options
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.textgrid import write_words
from tongue.school.lessons import current_lesson
from tongue.speech import voice
from tongue.store import credentials
from tongue.store.decisions import annotate, decide, release, set_targets
from tongue.store.opening import open_store
from tongue.store.speakers import set_language, speakers

PHONE = 390
_seeds = itertools.count(30)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    store = open_store(tmp_path_factory.mktemp("students"))
    with served(store.folder) as address:
        yield store, address


def released(store, path, name, sounds=None, **more):
    stored = made.stored(store, path, name, **more)
    lesson = current_lesson(store, stored) if sounds is None else plant(store, stored.id, sounds, targets=sounds)
    release(store, stored.id)
    return lesson


def page_of(visitor, address, lesson):
    page = visitor(f"{address}/student?student={lesson.learner.speaker.id}&lesson={lesson.learner.id}", PHONE)
    expect(page.locator(".player").first).to_be_visible()
    fine(page)
    return page


def audio_file(path):
    words = timed(made.TEXT, next(_seeds))
    path.write_bytes(wav_bytes(0.3 * np.sin(np.arange(int((words[-1].end + 0.2) * AUDIO_RATE)) * 0.1), AUDIO_RATE))
    write_words(path.with_suffix(".TextGrid"), words, words[-1].end + 0.2)
    return path


def test_a_student_reads_hears_and_prints_a_lesson_in_both_languages(visitor, running, videos):
    store, address = running
    lesson = released(store, videos["learner"], "Aiko", ["r", "θ", "-l"])
    call = made.TEXT.split().index("call")
    decide(store, lesson, [call], "dismissed")
    set_targets(store, lesson.learner.id, ["r", "θ"])
    annotate(store, lesson, call, comment=made.AWKWARD)
    page = page_of(visitor, address, lesson)
    expect(page.locator("h3.focus")).to_have_text(["1“r” as in “red”", "2“th” as in “think”"])
    for words in (made.AWKWARD, "It sounded like a quick tap", "Computer tongue", "Your progress", "by an AI model"):
        sees(page, words)
    assert "native" not in page.locator(".st-key-student-en").inner_text().lower()
    plays(page, "Play: Me")
    if voice.ready():
        page.get_by_role("button", name="Play: Computer tongue and voice").first.click()
        page.wait_for_function("document.querySelector('figure.reference audio').played.length")
    page.locator(".passage").get_by_role("button", name="thick").click()
    sees(page, "“thick”: to work on")

    page.get_by_text("日本語").click()
    sees(page, "舌先ではじくラ行の音のように聞こえました")
    sees(page, "先生から")
    assert "練習すること" in downloaded(page, "印刷用に保存する")[1].decode()
    assert page.locator('[data-testid="stMain"]').evaluate("main => main.scrollWidth <= main.clientWidth")
    practise = page.get_by_role("link", name="この音を声に出して練習する")
    expect(practise).to_have_count(1)
    page.get_by_text("アドバイスを見る").click()
    practise.nth(1).click()
    expect(page).to_have_url(re.compile("/practise"))
    expect(page.get_by_role("combobox").nth(1)).to_have_value(re.compile("think"))
    fine(page)


def test_a_student_signs_in_in_japanese_and_the_choice_is_kept(visitor, store, tmp_path):
    student = released(store, made.contour_file(tmp_path / "a.csv", next(_seeds)), "Aiko", {"r"}).learner.speaker.id
    credentials.set_password(store, "teacher", "a teacher's password")
    credentials.issue_codes(store, [student])
    with served(store.folder, "--sign-in") as address:
        page = visitor(address, PHONE)
        page.get_by_text("日本語").click()
        page.get_by_role("textbox", name="自分のコードまたはパスワード").fill(speakers(store)[student].access_code)
        press(page, "ログイン")
        sees(page, "練習すること")
        sees(page, "ログアウト")
        assert speakers(store)[student].language == "ja"
        page.get_by_text("English").click()
        sees(page, "What to work on")
        sees(page, "Sign out")
        assert speakers(store)[student].language == "en"


def test_the_teacher_rewords_a_cue_twice_and_the_student_reads_it(visitor, running, tmp_path):
    store, address = running
    lesson = released(store, made.contour_file(tmp_path / "a.csv", next(_seeds)), "Chie", {"ʃ"})
    review = open_lesson(visitor, address, lesson.learner)
    review.get_by_role("button", name="Edit the cue for ʃ").click()
    for wording in ("Hush.", "Hush the <b>baby</b>."):
        review.get_by_role("textbox", name="English").fill(wording)
        review.keyboard.press("Tab")
        sees(review, "Saved for the whole class")
        fine(review)
    sees(page_of(visitor, address, lesson), "Hush the <b>baby</b>.")


def test_the_language_is_the_students_own_or_else_the_browsers(browser, running, tmp_path):
    store, address = running
    student = made.stored(store, made.contour_file(tmp_path / "a.csv", next(_seeds)), "Botan").speaker
    with browser.new_context(locale="ja-JP") as context:
        page = context.new_page()
        page.goto(f"{address}/student?student={student.id}")
        sees(page, "まだレッスンがありません")
        set_language(store, student.id, "en")
        page.reload()
        sees(page, "There is no lesson here yet")


@pytest.mark.parametrize("kind", ["no flags", "audio alone", "no words"])
def test_every_kind_of_lesson_can_be_played_and_printed(visitor, running, videos, tmp_path, kind):
    store, address = running
    if kind == "no flags":
        lesson, words = released(store, videos["other"], kind, ()), "No mistakes were found"
    elif kind == "audio alone":
        lesson, words = released(store, audio_file(tmp_path / "a.wav"), kind, {"θ"}), "It sounded like “s”"
    else:
        path = made.video(tmp_path / "a.mp4", next(_seeds), grid=False, text="see talk")
        lesson, words = released(store, path, kind, options=Options(text=NO_TEXT)), "No words were checked"
    page = page_of(visitor, address, lesson)
    sees(page, words)
    page.get_by_role("button", name="Play: Me").first.click()
    page.wait_for_function("document.querySelector('figure.learner audio').played.length")
    assert words in downloaded(page, "Save this lesson to print")[1].decode()
    fine(page)


def test_the_guide_shows_simulated_scans_and_the_drills(visitor, running):
    page = visitor(f"{running[1]}/guide", PHONE)
    sees(page, "These pictures are simulated")
    page.wait_for_function("[...document.querySelectorAll('.scans img')].filter(img => img.naturalWidth).length === 6")
    page.get_by_role("tab", name="Texts to read aloud").click()
    choose(page, "Read aloud", "Think or sink (pairs)")
    sees(page, "mouth, mouse")
