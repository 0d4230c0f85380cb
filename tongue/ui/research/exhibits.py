"""The trajectory paper's exhibits for one comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tongue.core.errors import TongueError
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.feedback.references import stand_ins
from tongue.school.lessons import readings_of
from tongue.school.studies.selection import results
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.research import Filters
from tongue.trajectories import tables
from tongue.trajectories.warping import trajectories, warp_sentences
from tongue.ui.research import charts
from tongue.ui.research.curves import error_chart
from tongue.ui.research.filters import sound_label, sounds_in_order
from tongue.ui.research.saving import figure_button, table_buttons
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.parts import chart, notice
from tongue.ui.shared.wording import reference_names
from tongue.ui.student.report import frames

_SOURCE = ["comparison_id", "features", "stream", "version", "tracker", "references", "simulated"]


@dataclass
class Exhibits:
    store: Store
    viewer: Viewer
    lesson: Lesson

    @cached_property
    def row_names(self) -> list[str]:
        """One for each row of the curves."""
        return reference_names(self.lesson, named=self.viewer.sees_names)

    @cached_property
    def learner_name(self) -> str:
        return self.lesson.learner.speaker.label(named=self.viewer.sees_names)

    @cached_property
    def _speakers(self) -> list[tuple[str, Reading]]:
        """The learner, and those of the references whose tongues there are."""
        learner, *natives = readings_of(self.store, self.lesson.learner, self.lesson.remaining_references)
        if self.lesson.comparison.models:
            others = list(zip(self.row_names, stand_ins(learner, []), strict=False))
        else:
            names = [name for name, stored in zip(self.row_names, self.lesson.references, strict=True) if stored]
            others = [(name, native) for name, native in zip(names, natives, strict=True) if native.has_contours]
        return [(self.learner_name, learner), *others]

    @property
    def readings(self) -> list[Reading]:
        return [reading for _, reading in self._speakers]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._speakers]

    def show(self) -> None:
        if not self.lesson.learner.has_contours:
            notice("info", "This lesson is audio alone, so it has no curves. Its words are in the table above.")
            return
        views = {
            "Curves and frames": self.curves,
            "Streams": self.streams,
            "Trajectories": self.paths,
            "DTW path": self.warping,
            "Tongue shapes": self.shapes,
        }
        first = next(iter(views))
        views[st.segmented_control("Exhibit", views, default=first, required=True, label_visibility="collapsed")]()

    def has_references(self, least: int = 1) -> bool:
        """If it has too few, this says so."""
        if len(self.readings) > least:
            return True
        needed = "a reference" if least == 1 else "two references"
        deleted = " Some of its references have been deleted." if None in self.lesson.references else ""
        notice("info", f"This exhibit needs a comparison with the tongue of {needed}.{deleted}")
        return False

    @cached_property
    def source(self) -> dict[str, object]:
        """What every export of this comparison says of itself."""
        only = Filters(others=True, comparisons=(self.lesson.id or 0,))
        found = results(self.store, "comparisons", [self.lesson.learner], only, limit=1)
        if found.empty:
            raise TongueError("That comparison has been deleted.")
        return dict(found[_SOURCE].iloc[0])

    def offer(self, name: str, make: Callable[[], pd.DataFrame], *figures: tuple[str, go.Figure]) -> None:
        """Buttons for a table, and for some named figures."""
        learner, source = self.lesson.learner, self.source
        subject = f"{learner.speaker.code}-comparison-{self.lesson.id}" + ("-simulated" if source["simulated"] else "")
        caption = (
            f"{learner.label(named=self.viewer.sees_names)}. Comparison {self.lesson.id}: {source['features']} "
            f"features, {source['stream']} stream, method version {source['version']}, tracker {source['tracker']}. "
            f"References: {source['references']}."
        )
        with st.container(horizontal=True):
            table_buttons(name, lambda: _with_columns(make(), source), subject)
            for title, figure in figures:
                figure_button(title, figure, caption, subject)

    def curves(self) -> None:
        result = self.lesson.comparison
        for note in result.notes:
            notice("info", note)
        if not len(result.curves.times):
            notice("info", "There are no curves, since there was no tongue to compare this lesson with.")
            return
        st.caption(
            "The four curves (the trajectory paper’s Figure 5), and the frames that a peak traces back to (Figure 6)."
        )
        chart(figure := error_chart(self.lesson, self.row_names))
        if result.peaks:
            words = ["" if peak.word is None else f": {result.words[peak.word].word.text}" for peak in result.peaks]
            rank = st.selectbox("Peak", range(len(words)), format_func=lambda i: f"Peak {i + 1}{words[i]}", width=300)
            natives = zip(self.lesson.references, self.row_names, strict=False)
            labels = {stored.id: name for stored, name in natives if stored}
            labels[self.lesson.learner.id] = self.learner_name
            st.html(frames(self.store, self.lesson, result.peaks[rank].moment, labels, natives=3))
        self.offer(
            "Curves", lambda: tables.curve_table(result.curves, self.learner_name, self.row_names), ("Curves", figure)
        )

    def streams(self) -> None:
        if not self.has_references(2):
            return
        natives = range(1, len(self.readings))
        left, right = st.columns(2)
        first = left.selectbox("Native B", natives, format_func=self.names.__getitem__)
        second = right.selectbox("Native C", [n for n in natives if n != first], format_func=self.names.__getitem__)
        three = [self.readings[i] for i in (0, first, second)]
        table = tables.stream_table(three, self.lesson.comparison.method.features)
        st.caption(
            "Mean DTW distance between the learner A and the natives (Table 2). The best has the lowest rank value."
        )
        st.dataframe(table.assign(best=np.where(table.best, "★ best", "")), hide_index=True)
        self.offer("Streams", lambda: table.assign(A=self.names[0], B=self.names[first], C=self.names[second]))

    def paths(self) -> None:
        if not self.has_references():
            return
        method = self.lesson.comparison.method
        table = tables.principal_paths(self.readings, self.names, method)
        choices = sentence_choices(table)
        first, second, third = st.columns(3)
        rows = table[table.sentence.isin(choices[first.selectbox("Part of the text", choices)])]
        speaker = second.selectbox("Words of", self.names)
        x, y = third.selectbox("Axes", [(1, 2), (1, 3), (2, 3)], format_func=lambda pair: f"{pair[0]} and {pair[1]}")
        unit = charts.unit_of(method)
        by_speaker = charts.paths(rows, "speaker", (x, y), unit)
        by_word = charts.paths(rows[rows.speaker == speaker], "word", (x, y), unit)
        left, right = st.columns(2)
        with left:
            st.caption("By speaker (Figure 3)")
            chart(by_speaker, key="by-speaker")
        with right:
            st.caption("By word (Figure 4)")
            chart(by_word, key="by-word")
        self.offer("Trajectories", lambda: table, ("By speaker", by_speaker), ("By word", by_word))
        shares = tables.contribution(self.readings, method.features)
        st.caption("The cumulative contribution of the axes that these speakers share, before the stream")
        chart(figure := charts.contribution(shares))
        self.offer("Contribution", lambda: shares, ("Contribution", figure))

    def warping(self) -> None:
        if not self.has_references():
            return
        method = self.lesson.comparison.method
        left, right = st.columns(2)
        native = left.selectbox("Native", range(1, len(self.readings)), format_func=self.names.__getitem__)
        everyone = trajectories(self.readings, method)
        mine, theirs = everyone[0], everyone[native]
        pieces = list(warp_sentences(mine, theirs, method))
        if not pieces:
            notice("info", "These two recordings have no words in common.")
            return
        labels = [
            sentence_label(piece.sentence + 1, [mine.words[i] for i in np.unique(mine.samples.word[piece.rows[0]])])
            for piece in pieces
        ]
        index = right.selectbox("Part of the text", range(len(pieces)), format_func=labels.__getitem__)
        st.caption("The path over the whole sentence, with the pauses between its words left out.")
        chart(figure := charts.cost_matrix(pieces[index], (mine, theirs), (self.names[0], self.names[native])))
        self.offer(
            "Path",
            lambda: tables.path_table(mine, theirs, pieces).assign(learner=self.names[0], native=self.names[native]),
            ("Path", figure),
        )

    def shapes(self) -> None:
        sounds = sounds_in_order({sound for reading in self.readings for sound, _, _ in tables.sounds_of(reading)})
        if not sounds:
            notice("info", "This lesson has no word times, so its sounds are not known.")
            return
        sound = st.selectbox("Sound", sounds, sounds.index("r") if "r" in sounds else 0, sound_label, width=200)
        left, right = st.columns(2)
        with left:
            st.caption("Each speaker at the middle of the sound, with one standard deviation of their tokens")
            chart(figure := charts.own_contours(tables.mean_contours(self.readings, self.names, sound)))
        with right:
            st.caption("Modified curvature index, NINFL and dorsum excursion of each token")
            st.dataframe(tables.shape_table(self.readings, self.names, sound), hide_index=True)
        self.offer("Contours", lambda: tables.mean_contours(self.readings, self.names), ("Contours", figure))
        self.offer("Shapes", lambda: tables.shape_table(self.readings, self.names))


def _with_columns(table: pd.DataFrame, columns: dict[str, object]) -> pd.DataFrame:
    """A column that the table has of its own, as Streams has `stream`, stays."""
    return table.assign(**{name: value for name, value in columns.items() if name not in table})


def sentence_label(number: int, words: Sequence[Word]) -> str:
    opening = " ".join(word.text for word in words[:6])
    return f"{number}: {opening}…" if len(words) > 6 else f"{number}: {opening}"


def sentence_choices(paths: pd.DataFrame) -> dict[str, list[int]]:
    """By label, the numbers of the sentences to draw together. A list with a word on each line is drawn whole first."""
    learner = paths[paths.speaker == paths.speaker.iloc[0]].drop_duplicates("position")
    words = {int(number): list(map(Word, rows.word)) for number, rows in learner.groupby("sentence")}
    each = {sentence_label(number, own): [number] for number, own in words.items()}
    is_list = len(words) > 1 and np.median([len(own) for own in words.values()]) == 1
    return {"The whole list": list(words)} | each if is_list else each
