"""Every exhibit of a comparison says what it draws, and draws what was stored."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from tests.research.study import BEFORE, lesson_of
from tongue.articulation.matching import sample
from tongue.articulation.profile import profile_of
from tongue.core.signals import Word
from tongue.school.lessons import current_lesson, draft_lesson, keep_lesson
from tongue.store.comparisons import load_lesson
from tongue.store.removal import delete_recordings
from tongue.trajectories.results import Method
from tongue.trajectories.warping import Trajectory
from tongue.ui.research import charts
from tongue.ui.research.exhibits import Exhibits

SENTENCE = "sentence 1: red rain rock rice road room…"


def drawn(trace, axis):
    values = np.array(trace[axis], float)
    return values[np.isfinite(values)]


@pytest.mark.parametrize("stream", ["speaker", "NM-KL"])
def test_each_caption_names_what_is_drawn_and_the_numbers_are_the_stored_comparisons(study, stream):
    shown = current_lesson(study, lesson_of(study, "Aiko", BEFORE))
    number = keep_lesson(study, draft_lesson(study, shown.learner, shown.references, Method(stream=stream)))
    delete_recordings(study, [shown.references[0].id])  # so that the speakers and the curves' rows are out of step
    lesson = load_lesson(study, number)
    exhibits, stored = Exhibits(study, lesson, named=True), lesson.comparison
    curves, part = stored.curves, next(iter(exhibits.parts_of_text))
    assert exhibits.names == ["Aiko", "Native 2", "Native 3"]
    assert f"Comparison {number}, of Aiko" in exhibits.provenance and f"{stream} stream" in exhibits.provenance

    def captioned(exhibit, *words, without=None):
        assert all(word in exhibit.caption for word in words), exhibit.caption
        assert not without or without not in exhibit.caption
        return exhibit

    exhibit = captioned(exhibits.curves(), *exhibits.names, "whole text")
    lines = {trace["name"]: trace for trace in exhibit.figure.data}
    np.testing.assert_allclose(drawn(lines["Distance to Native 3"], "y"), curves.distances[2], rtol=1e-6)
    np.testing.assert_allclose(drawn(lines["Distance × correlation"], "y"), curves.error, rtol=1e-6)
    assert list(lines["Peaks"]["x"]) == [peak.time for peak in stored.peaks]
    np.testing.assert_array_equal(exhibit.table().distance, curves.distances.ravel())

    peak = stored.peaks[1]
    frames = dict(zip(exhibits.names, [peak.frame, *(frame for _, frame in peak.matches[1:])], strict=True))
    each = [f"{name}, frame {frame} " for name, frame in frames.items()]
    exhibit = captioned(exhibits.frames(1), "peak 2", lesson.words[peak.word].text, *each)
    assert dict(exhibit.table()[["speaker", "frame"]].to_numpy()) == frames
    titles = {title.text for title in exhibit.figure.layout.annotations}
    assert titles == {f"{name}<br>frame {frame}" for name, frame in frames.items()}

    exhibit = captioned(exhibits.streams(2, 1), "Aiko (A), Native 3 (B) and Native 2 (C)", "contour features")
    table = exhibit.table().set_index("stream")
    assert [float(label) for label in exhibit.figure.data[0].text] == pytest.approx(list(table["A:B"]), rel=0.01)
    if stream != "speaker":  # which is not one of the paper's
        assert list(table.loc[stream, ["A:C", "A:B"]]) == pytest.approx(list(curves.distances[1:].mean(axis=1)))

    exhibit = captioned(exhibits.paths(part, (1, 3)), *exhibits.names, SENTENCE, "axes 1 and 3")
    own = exhibit.table().query("speaker == 'Aiko'")
    assert [trace.name for trace in exhibit.figure.data] == exhibits.names
    np.testing.assert_array_equal(own.time, curves.times)
    np.testing.assert_array_equal(drawn(exhibit.figure.data[0], "y"), own.axis_3)

    theirs = exhibit.table().query("speaker == 'Native 3' and word == 'red'")
    exhibit = captioned(exhibits.paths(part, (1, 2), 2), "each word of Native 3", SENTENCE, without="Aiko")
    assert exhibit.code == lesson.references[2].speaker.code and set(exhibit.table().speaker) == {"Native 3"}
    np.testing.assert_array_equal(drawn(exhibit.figure.data[0], "x"), theirs.axis_1)

    exhibit = captioned(exhibits.contribution(), *exhibits.names, "before the stream")
    np.testing.assert_array_equal(exhibit.figure.data[0].y, exhibit.table().cumulative_contribution)

    exhibit = captioned(exhibits.path(2, 0), "from Aiko to Native 3", SENTENCE, f"{curves.distances[2].mean():.3g}")
    table, (costs, path) = exhibit.table(), exhibit.figure.data
    np.testing.assert_array_equal(
        table[["time", "native_time", "cost"]].T, [curves.times, curves.matched[2], curves.distances[2]]
    )
    native_times = sample(exhibits.readings[2].words).times
    np.testing.assert_allclose(np.interp(path.y, range(len(native_times)), native_times), curves.matched[2], atol=0.02)
    under_the_path = costs.z[(path.y / costs.dy).round().astype(int), (path.x / costs.dx).round().astype(int)]
    assert np.median(abs(under_the_path / table.cost - 1)) < 0.1

    exhibit = captioned(exhibits.contours("r"), "“r”", "Aiko (n = 6)", "Native 3 (n = 6)", "one standard deviation")
    middles = [(p.start + p.end) / 2 for word in lesson.words[:6] for p in word.phones[:1]]
    profile = profile_of(exhibits.readings[0])
    mean = profile.outline(profile.at(np.array(middles))[0].mean(axis=0))
    np.testing.assert_allclose(exhibit.figure.data[1].y, mean[:, 1])
    np.testing.assert_allclose(exhibit.table().query("speaker == 'Aiko' and sound == 'r'").y, mean[:, 1])


def test_short_words_do_not_crowd_the_labels_of_the_path():
    edges = np.cumsum([0, *np.tile([0.05, 0.05, 0.05, 0.9], 6)])
    words = tuple(Word("a", start, end) for start, end in pairwise(edges))
    samples = sample(words)
    axis = charts.Axis("A", Trajectory(words, samples, samples.times), np.arange(len(samples.times)))
    path = pd.DataFrame({"time": samples.times, "native_time": samples.times})
    layout = charts.cost_matrix(np.ones((2, 2)), 1, path, axis, axis).layout
    assert len(layout.yaxis.tickvals) >= 6
    assert np.diff(layout.yaxis.tickvals).min() / len(samples.times) * layout.height / 2 > 12
