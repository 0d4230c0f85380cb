"""The study's export."""

import csv
import gzip
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import made
from tests.research.study import AFTER, BEFORE, LOOK, RAIN, RED, ROCK, SEE, lesson_of
from tongue.core.errors import TongueError
from tongue.io.tables import Nested, as_csv, long_csv, long_parquet
from tongue.school.lessons import current_lesson
from tongue.school.studies import long_form as exporting
from tongue.school.studies.long_form import long_form
from tongue.school.studies.selection import EVERYONE, Selection
from tongue.school.studies.tokens import scale_of
from tongue.store import corrections, decisions
from tongue.store.outlines import load_outlines
from tongue.store.recordings import load_reading
from tongue.store.speakers import edit_speaker


def exported(store, selection=EVERYONE, **how):
    return pd.read_parquet(io.BytesIO(long_parquet(long_form(store, selection.lessons(store), **how))))


def test_a_token_has_its_frames_points_in_mm_and_in_polar_form(study):
    aiko = lesson_of(study, "Aiko", BEFORE)
    table = exported(study, Selection(recordings=(aiko.id,)), moments=3)
    reading = load_reading(study, aiko)
    assert len(table) == 3 * 11 * sum(len(word.phones) for word in reading.words)
    rows = table[(table.word == "rain") & (table.phone == "R") & (table.proportion == 0.5)]
    first, phone = rows.iloc[0], reading.words[RAIN].phones[0]
    assert (first.speaker, first.group, first.first_language) == (aiko.speaker.code, "pilot", "Japanese")
    assert (first.recorded_on, first.place, first.ipa, first.position) == (BEFORE, "onset", "r", RAIN)
    assert (first.verdict, first.flagged, first.comparison_id) == ("different", True, aiko.comparison_id)
    assert first.time == pytest.approx((phone.start + phone.end) / 2, abs=1e-4)
    assert first.references.count("recording") == 3
    assert list(rows.point) == list(range(11))
    filmed = np.linalg.norm(np.diff(reading.contours.points[first.frame], axis=0), axis=1)
    steps = np.hypot(np.diff(rows.X), np.diff(rows.Y))
    assert steps == pytest.approx(filmed * steps.sum() / filmed.sum(), abs=0.03)  # the same shape
    assert rows.X.iloc[-1] > 0 > rows.X.iloc[0] and rows.Y.iloc[5] > rows.Y.iloc[0]
    assert list(table.radius * np.cos(table.angle)) == pytest.approx(list(table.X), abs=0.02)
    assert list(table.radius * np.sin(table.angle)) == pytest.approx(list(table.Y), abs=0.02)


def test_every_kind_of_lesson_is_exported_and_both_formats_agree(study, monkeypatch):
    monkeypatch.setattr(exporting, "_ROWS_AT_ONCE", 200)
    table = exported(study)
    rows = {name: table[table.recording_id == lesson_of(study, name).id] for name in ("Chiyo", "Daiki", "Emi")}
    assert rows["Chiyo"].token.is_unique and rows["Chiyo"].X.isna().all() and len(rows["Chiyo"]) > 20
    assert set(rows["Daiki"].references) == {"built-in models"}
    assert rows["Emi"].empty
    natives = table[table.role == "native"]
    assert natives.speaker.nunique() == 3 and natives.X.notna().all() and natives.verdict.isna().all()
    assert not table.duplicated(["token", "proportion", "point"]).any()
    assert set(table[table.word == "car"].query("phone == 'R'").place) == {"coda"}
    packed = long_csv(long_form(study, EVERYONE.lessons(study)), compressed=True)
    text = pd.read_csv(io.BytesIO(gzip.decompress(packed)))
    pd.testing.assert_frame_equal(text, pd.read_csv(io.StringIO(table.to_csv(index=False))), check_dtype=False)
    assert set(exported(study, sounds=("-r", "l")).ipa) == {"r", "l"}
    assert exported(study, Selection(role="native"), sounds=("l",)).speaker.nunique() == 3


def test_the_teachers_say_is_the_lessons_and_no_name_or_comment_leaves(study):
    aiko = lesson_of(study, "Aiko", BEFORE)
    lesson = current_lesson(study, aiko)
    decisions.decide(study, lesson, [RED], "confirmed")
    decisions.decide(study, lesson, [RAIN], "dismissed")
    decisions.decide(study, lesson, [ROCK], "dismissed", "r")
    decisions.decide(study, lesson, [LOOK], "confirmed", "l")
    decisions.decide(study, lesson, [SEE], "confirmed")
    decisions.annotate(study, lesson, RED, "a private remark", "a private cue")
    decisions.comment_on_lesson(study, aiko.id, "a private summary")
    lesson, table = current_lesson(study, aiko), exported(study, Selection(recordings=(aiko.id,)))
    for row in table.drop_duplicates("token").itertuples():
        sound = lesson.comparison.words[row.position].phones[int(row.token.rpartition("_")[2])].sound
        assert (None if pd.isna(row.decision) else row.decision) == lesson.decision(row.position, sound)
        assert row.flagged == (sound in lesson.flagged_sounds(row.position))
    everything = long_csv(long_form(study, EVERYONE.lessons(study))).decode()
    assert not any(secret in everything for secret in ("Aiko", "Botan", "Chiyo", "Native 1", "private"))


def test_a_corrected_contour_is_exported_at_once_without_the_old_verdicts(study):
    aiko = lesson_of(study, "Aiko", AFTER)
    only = Selection(recordings=(aiko.id,))
    before, contours = exported(study, only), load_reading(study, aiko).contours
    frame = int(before.frame[0])
    corrections.move_point(study, aiko.id, contours, frame, 5, contours.points[frame, 5] - (0, 30))
    after = exported(study, only)
    assert after.Y[5] > before.Y[5] + 3 and after.Y[4] == pytest.approx(before.Y[4], abs=0.1)
    assert after.verdict.isna().all() and after.comparison_id.isna().all()


def test_each_lesson_says_what_its_millimetres_rest_on(study):
    aiko = lesson_of(study, "Aiko")
    scaled, filmed = replace(load_outlines(study, aiko), mm_per_unit=0.2), replace(aiko, tracker="keypoints 1")
    assert set(exported(study).scale.dropna()) == {"assumed size"}
    assert scale_of(filmed, scaled) == "assumed depth"
    assert scale_of(filmed, replace(scaled, scale_stated=True)) == scale_of(aiko, scaled) == "stated"
    assert scale_of(replace(filmed, options='{"setup":{"depth_mm":90}}'), scaled) == "stated"


def test_too_much_and_nothing_are_refused_in_words(study, monkeypatch):
    with pytest.raises(TongueError, match="no words"):
        exported(study, Selection(recordings=(lesson_of(study, "Emi").id,)))
    monkeypatch.setattr(exporting, "MAX_ROWS", 100)
    with pytest.raises(TongueError, match="up to 100 rows"):
        exported(study)


def test_a_group_that_looks_like_a_formula_stays_text(study):
    edit_speaker(study, lesson_of(study, "Aiko").speaker, "Aiko", "Japanese", cohort=made.AWKWARD[:40])
    table = pd.read_csv(io.BytesIO(long_csv(long_form(study, EVERYONE.lessons(study)))))
    assert f"'{made.AWKWARD[:40].strip()}" in set(table.group)


@given(st.lists(st.text('a,"\n\r=語 ', min_size=1), min_size=1, max_size=4))
def test_any_text_is_one_cell_of_a_csv_and_never_a_formula(texts):
    outer, parents = pd.DataFrame({"text": texts}), np.arange(len(texts)).repeat(2)
    written = long_csv([Nested((outer, pd.DataFrame({"value": parents + 0.25})), (parents,))])
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig"), newline=""))
    assert header == ["text", "value"]
    assert [[text.removeprefix("'"), value] for text, value in rows] == [[texts[i], f"{i}.25"] for i in parents]
    assert not any(text.lstrip().startswith("=") for text, _ in rows)
    assert as_csv(outer[:0]).decode("utf-8-sig") == "text\n"
