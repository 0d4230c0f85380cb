"""Mean contours of two sets of tokens, and the teachers' decisions by sound."""

from dataclasses import replace

import numpy as np
import pytest

from tests.research.study import AFTER, BEFORE, CAR, LOOK, RAIN, RED, RICE, ROCK, SEE, add, lesson_of
from tongue.core.errors import TongueError
from tongue.school.lessons import current_lesson
from tongue.school.studies import agreement
from tongue.school.studies.contrast import NoTokens, Side, contrast, contrast_table, with_their_natives
from tongue.school.studies.selection import EVERYONE, Selection
from tongue.store.decisions import decide
from tongue.ui.research.contrast_charts import caption, difference, mean_contours

R = ("r",)


def test_before_and_after_of_one_learner_is_over_words_and_shows_her_palate(study):
    found = contrast(study, EVERYONE.lessons(study), Side(R, when="first"), Side(R, when="latest"))
    assert [[lesson.speaker.name for lesson in mean.lessons] for mean in found.means] == [["Aiko"], ["Aiko"]]
    assert found.means[0].lessons[0].recorded_on == BEFORE
    assert (found.difference.level, found.difference.units, found.means[0].tokens) == ("word", 6, 6)
    assert found.differs.any() and abs(found.difference.mean).max() > 2
    [palate] = found.palates
    assert palate[:, 1].max() > found.means[1].contour[:, 1].max()
    figure = mean_contours(found, ["A", "B"])
    assert [trace.name for trace in figure.data if trace.name] == ["A", "B", "palate"]
    assert "assumed mm" in figure.layout.xaxis.title.text and "mm" in difference(found).layout.yaxis.title.text
    assert "one lesson on each side" in caption(found, ["A", "B"]) and "Aiko" not in caption(found, ["A", "B"])
    table = contrast_table(study, found, ["A", "B"]).set_index("side")
    assert list(table.loc["difference"].differs) == list(found.differs)
    assert table.loc["A"].comparison_ids.iloc[0] == str(lesson_of(study, "Aiko", BEFORE).comparison_id)


@pytest.mark.parametrize(
    "sides",
    [
        (Side(R, when="first"), Side(R, when="latest")),
        (Side(R, Selection(role="learner", until=BEFORE)), Side(R, Selection(role="learner", since=AFTER))),
    ],
)
def test_before_and_after_are_of_the_same_people_and_name_the_rest(study, tmp_path, sides):
    add(study, tmp_path, "Botan", 12, day=AFTER, text="look late see talk")
    aiko, botan = (lesson_of(study, name).speaker for name in ("Aiko", "Botan"))
    found = contrast(study, Selection(speakers=(aiko.id, botan.id)).lessons(study), *sides)
    alone = contrast(study, Selection(speakers=(aiko.id,)).lessons(study), *sides)
    np.testing.assert_array_equal(found.difference.mean, alone.difference.mean)
    assert (found.left_out, alone.left_out) == ([botan], [])
    assert f"tokens on both sides: {botan.code}." in caption(found, "AB")
    assert set(contrast_table(study, found, "AB").left_out) == {botan.code}


def test_one_learner_is_set_against_their_references_and_never_against_themselves(study):
    own, alone = [lesson_of(study, "Botan")], [lesson_of(study, "Daiki")]
    assert {one.speaker.name for one in with_their_natives(study, own)} == {"Botan", "Native 1", "Native 2", "Native 3"}
    assert with_their_natives(study, alone) == alone
    with pytest.raises(NoTokens, match="very same tokens"):
        contrast(study, own, Side(R, Selection(role="learner")), Side(R))


def test_two_speakers_or_a_band_that_folds_are_drawn_as_their_own_lines(study):
    two = Selection(speakers=tuple(lesson_of(study, name).speaker.id for name in ("Aiko", "Botan")))
    found = contrast(study, EVERYONE.lessons(study), Side(R, two), Side(R, Selection(role="native")))
    learners, natives = found.means
    assert [trace.fill for trace in mean_contours(found, "AB").data[:5]] == [None, None, None, "toself", None]
    np.testing.assert_allclose(learners.members.mean(axis=0), learners.contour)
    assert "a thin line for each of the 2 speakers" in caption(found, "AB")
    assert not replace(natives, band=replace(natives.band, standard_error=np.full(11, 15.0))).has_band


def test_a_learner_differs_from_natives_only_if_the_sound_does(study):
    natives = Side(R, Selection(role="native"))

    def against_natives(lesson):
        return contrast(study, EVERYONE.lessons(study), Side(R, Selection(recordings=(lesson.id,))), natives)

    wrong, right = against_natives(lesson_of(study, "Aiko", BEFORE)), against_natives(lesson_of(study, "Botan"))
    assert (wrong.difference.level, wrong.means[1].band.units) == ("speaker", 3)
    assert (abs(wrong.difference.mean) > wrong.difference.margin()).any()
    assert not right.differs.any()
    assert abs(wrong.difference.mean).max() > 2 * abs(right.difference.mean).max()


def test_sides_by_verdict_and_those_that_cannot_be_drawn(study):
    lessons = EVERYONE.lessons(study)
    aiko = Selection(speakers=(lesson_of(study, "Aiko").speaker.id,))
    found = contrast(study, lessons, Side(R, aiko, which="flagged"), Side(("-r",), aiko, "latest", "fine"))
    assert [mean.tokens for mean in found.means] == [6, 1]
    assert np.isnan(found.means[1].band.margin()).all() and "no band" in caption(found, "AB")
    botan = Selection(speakers=(lesson_of(study, "Botan").speaker.id,))
    assert "their anatomy" in caption(contrast(study, lessons, Side(R, aiko), Side(R, botan)), "AB")
    assert "nothing of others" in caption(contrast(study, lessons, Side(R, botan), Side(("l",), botan)), "AB")
    with pytest.raises(NoTokens, match="Side B"):
        contrast(study, lessons, Side(R), Side(R, Selection(recordings=(lesson_of(study, "Chiyo").id,))))
    with pytest.raises(NoTokens, match="two different days"):
        contrast(study, lessons, Side(R, Selection(role="native"), "first"), Side(R))
    mixed = [replace(lessons[-1], speaker=replace(lessons[-1].speaker, simulated=True)), *lessons[:-1]]
    with pytest.raises(TongueError, match="Simulated and real"):
        contrast(study, mixed, Side(R), Side(("l",)))


def test_the_teachers_decisions_are_counted_by_sound(study):
    aiko, botan = (current_lesson(study, lesson_of(study, name, BEFORE)) for name in ("Aiko", "Botan"))
    decide(study, aiko, [RED, RAIN], "confirmed")
    decide(study, aiko, [ROCK], "confirmed", "r")
    decide(study, aiko, [RICE], "dismissed", "r")
    decide(study, aiko, [RICE], "confirmed", "s")
    decide(study, aiko, [CAR], "confirmed", "-r")
    decide(study, aiko, [SEE], "confirmed")
    decide(study, botan, [RED, LOOK], "dismissed")
    lessons = [aiko.learner, botan.learner]
    table = agreement.by_sound(study, lessons).set_index("sound")
    assert {sound: list(row) for sound, row in table[list(agreement.COUNTS)].iterrows()} == {
        "all sounds": [14, 3, 3, 8, 3],
        "r": [12, 3, 2, 7, 0],
        "l": [2, 0, 1, 1, 0],
        "s": [0, 0, 0, 0, 1],
        "-r": [0, 0, 0, 0, 1],
        "whole word": [0, 0, 0, 0, 1],
    }
    assert table.low["r"] < table.share_confirmed["r"] == 0.6 < table.high["r"]
    assert np.isnan(table.low["l"])
    assert agreement.with_lessons(study, lessons).query("sound == 'r'").references.str.contains("recording").all()
    assert agreement.by_sound(study, Selection(role="native").lessons(study)).empty
