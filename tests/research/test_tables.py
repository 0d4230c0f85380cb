"""The tables of comparisons, words and peaks, and the exhibits' tables and charts."""

from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from benchmarks.simulated import reader
from tests.research.study import BEFORE, RAIN, TEXT, add, lesson_of
from tongue.school.lessons import catch_up, current_lesson
from tongue.school.studies.methods import compare_by, lacking
from tongue.school.studies.selection import EVERYONE, Selection, results
from tongue.store.decisions import decide
from tongue.store.research import Filters
from tongue.trajectories import tables
from tongue.trajectories.results import Method
from tongue.ui.research import charts
from tongue.ui.research.curves import error_chart
from tongue.ui.research.exhibits import sentence_choices
from tongue.ui.research.filters import merged
from tongue.ui.shared.parts import safe_name


def test_a_learner_counts_once_after_a_native_is_added(study, tmp_path):
    add(study, tmp_path, "Native 4", 11, role="native")
    catch_up(study)
    botan = [lesson_of(study, "Botan")]
    every = results(study, "comparisons", botan, Filters(others=True))
    assert list(zip(every.current, every.references.str.count("recording"), strict=True)) == [(True, 4), (False, 3)]
    for kind in ("comparisons", "words", "peaks"):
        table = results(study, kind, botan)
        assert set(table.comparison_id) == {botan[0].comparison_id}
        assert {"references", "flagged", "features", "stream", "version", "simulated"} <= set(table)
        assert "Botan" not in table.to_csv() and "Native" not in table.to_csv()


def test_any_stream_gives_one_row_a_lesson_against_todays_references(study, tmp_path):
    method = Method.of("contour", "NM-KL")

    def rows():
        lessons = EVERYONE.lessons(study)
        assert [compare_by(study, lesson, method) for lesson in lacking(study, lessons, method)].count(None) > 0
        assert lacking(study, lessons, method) == [] and EVERYONE.lessons(study) == lessons
        found, shown = (results(study, "comparisons", lessons, Filters(method=how)) for how in (method, None))
        assert set(found.stream) == {"NM-KL"} and not found.current.any()
        found, shown = (table.set_index("recording_id").sort_index() for table in (found, shown))
        pd.testing.assert_frame_equal(found[["references", "flagged"]], shown[["references", "flagged"]])
        return found

    botan = lesson_of(study, "Botan")
    assert rows().references[botan.id].count("recording") == 3
    add(study, tmp_path, "Native 4", 11, role="native")
    catch_up(study)
    assert rows().references[botan.id].count("recording") == 4
    assert "MUTIS needs pictures" in compare_by(study, lesson_of(study, "Botan"), Method.of("mutis"))


def test_a_saved_file_keeps_its_whole_ending():
    assert safe_name("study-20270104.csv.gz") == "study-20270104.csv.gz"
    assert safe_name("../Dr. Sato's set.tongueset") == "Dr-Sato-s-set.tongueset"


def test_flagged_is_after_the_teachers_say_and_the_filters_narrow(study):
    aiko = lesson_of(study, "Aiko", BEFORE)
    decide(study, current_lesson(study, aiko), [RAIN], "dismissed")
    words = results(study, "words", [aiko], Filters(word=" RAIN", sentences=(1,), method=Method()), named=True)
    [row] = words.itertuples()
    assert (row.name, row.verdict, row.decision, row.flagged) == ("Aiko", "different", "dismissed", False)
    for kind in ("comparisons", "words", "peaks"):
        assert results(study, kind, [aiko], Filters(word="' OR 1=1 --")).empty
        for nobody in (Selection(since=date(2028, 1, 1)), Selection(languages=("Thai",)), Selection(simulated=True)):
            assert results(study, kind, nobody.lessons(study)).empty


def test_languages_and_groups_stored_in_different_cases_are_one(study):
    study.execute("UPDATE speakers SET first_language = 'japanese ', cohort = 'PILOT' WHERE name = 'Botan'")
    lessons = EVERYONE.lessons(study)
    assert merged(lesson.speaker.first_language for lesson in lessons) == ["English", "Japanese"]
    chosen = Selection(languages=("Japanese",), groups=("pilot",)).lessons(study)
    assert {lesson.speaker.name for lesson in chosen} == {"Aiko", "Botan"}
    table = results(study, "comparisons", chosen)
    assert set(table.first_language) == {"Japanese"} and table.group.nunique() == 1


def broken(reading, words_a_line):
    return replace(reading, words=tuple(replace(w, sentence=i // words_a_line) for i, w in enumerate(reading.words)))


@pytest.fixture(scope="module")
def three():
    return [reader(4, {"R": "L"}, TEXT), reader(1, text=TEXT), reader(2, text=TEXT)]


def test_streams_cuts_every_pair_alike_however_the_natives_texts_break(three):
    learner, one, other = broken(three[0], 5), *three[1:]
    alike = tables.stream_table([learner, broken(one, 5), broken(other, 5)], "contour")
    pd.testing.assert_frame_equal(tables.stream_table([learner, broken(one, 1), broken(other, 3)], "contour"), alike)


def test_streams_measures_every_pair_on_the_same_words(three):
    short = [replace(reading, words=reading.words[:-3]) for reading in three]
    pd.testing.assert_frame_equal(
        tables.stream_table([short[0], *three[1:]], "contour"), tables.stream_table(short, "contour")
    )


def test_a_list_with_a_word_on_each_line_keeps_its_labels(three):
    table = tables.principal_paths([broken(reading, 1) for reading in three], ["A", "B", "C"], Method())
    choices = sentence_choices(table)
    assert list(choices)[:3] == ["The whole list", "1: red", "2: rain"]
    for label, words in (("The whole list", TEXT.split()), ("2: rain", ["rain"])):
        rows = table[table.sentence.isin(choices[label]) & (table.speaker == "A")]
        figure = charts.paths(rows, "word", (1, 2), "chords")
        assert figure.layout.showlegend and [trace.name for trace in figure.data] == words


def test_curves_have_a_time_axis_under_their_words(study):
    layout = error_chart(current_lesson(study, lesson_of(study, "Botan")), "BCD").to_dict()["layout"]
    assert layout["xaxis"]["title"]["text"] == "time (s)" and "tickvals" not in layout["xaxis"]
    assert "see" in layout["xaxis2"]["ticktext"]
