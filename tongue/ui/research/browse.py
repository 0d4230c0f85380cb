"""The researcher's filters, and the exhibits for one comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import streamlit as st

from tongue.core.errors import TongueError
from tongue.core.reading import Reading
from tongue.io.tables import as_csv, as_parquet
from tongue.school.jobs import Job, queue
from tongue.school.lessons import readings_of, tracings_of
from tongue.store import research
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import load_playback, load_reading
from tongue.store.speakers import speakers
from tongue.tracking.msd import agreement, spline
from tongue.trajectories import tables
from tongue.trajectories.results import FEATURES, STREAMS
from tongue.trajectories.warping import trajectories, warp_sentences
from tongue.ui.research import exhibits
from tongue.ui.review.curves import error_chart
from tongue.ui.review.exporting import exports
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.clips import picture_at
from tongue.ui.shared.parts import chart, download, notice, text
from tongue.ui.shared.wording import reference_names
from tongue.ui.shared.work import show_jobs
from tongue.ui.student.report import frames


def filters(store: Store, viewer: Viewer) -> research.Filters:
    people = dict(sorted(speakers(store).items())) if not viewer.sees_names else speakers(store)
    first, second = st.columns(4), st.columns(4)
    return research.Filters(
        tuple(
            first[0].multiselect(
                "Speaker", list(people), format_func=lambda n: people[n].label(named=viewer.sees_names)
            )
        ),
        tuple(first[1].multiselect("First language", sorted({s.first_language for s in people.values()} - {""}))),
        first[2].date_input("From", None, "1970-01-01"),
        first[3].date_input("Until", None, "1970-01-01"),
        tuple(second[0].multiselect("Sentence", range(1, research.most_sentences(store) + 1))),
        second[1].text_input("Word"),
        tuple(second[2].multiselect("Features", FEATURES)),
        tuple(second[3].multiselect("Stream", STREAMS)),
    )


def labels(comparisons: pd.DataFrame) -> dict[int, str]:
    return {
        row["comparison_id"]: f"{row.get('name', row['speaker'])}{' (simulated)' * row['simulated']}, "
        f"{row['recorded_on']:%Y-%m-%d}, {row['text']}: {row['features']}, {row['stream']}"
        for row in comparisons.to_dict("records")
    }


def offer(name: str, make: Callable[[], pd.DataFrame]) -> None:
    """Buttons that export a table."""
    with st.container(horizontal=True):
        download(f"{name} as CSV", f"{name}.csv", lambda: as_csv(make()))
        download(f"{name} as Parquet", f"{name}.parquet", lambda: as_parquet(make()))


@dataclass
class Exhibits:
    store: Store
    viewer: Viewer
    lesson: Lesson

    @cached_property
    def readings(self) -> list[Reading]:
        left = self.lesson.remaining_references
        if not left:
            raise TongueError("This needs the native recordings, which have been deleted.")
        return readings_of(self.store, self.lesson.learner, left)

    @cached_property
    def names(self) -> list[str]:
        others = zip(reference_names(self.lesson, named=self.viewer.sees_names), self.lesson.references, strict=True)
        return [self.lesson.learner.speaker.label(named=self.viewer.sees_names), *(name for name, r in others if r)]

    def show(self) -> None:
        views = {
            "Curves and frames": self.curves,
            "Streams": self.streams,
            "Trajectories": self.paths,
            "DTW path": self.warping,
            "Tongue shapes": self.shapes,
            "Trackers": self.trackers,
        }
        views[
            st.segmented_control(
                "Exhibit", list(views), default=next(iter(views)), required=True, label_visibility="collapsed"
            )
        ]()

    def curves(self) -> None:
        result, names = self.lesson.comparison, reference_names(self.lesson, named=self.viewer.sees_names)
        st.caption(
            "The four curves (the trajectory paper’s Figure 5), and the frames that a peak traces back to (Figure 6)."
        )
        for note in result.notes:
            notice("info", note)
        chart(error_chart(self.lesson, names))
        if result.peaks:
            words = ["" if peak.word is None else f": {result.words[peak.word].word.text}" for peak in result.peaks]
            rank = st.selectbox("Peak", range(len(words)), format_func=lambda i: f"Peak {i + 1}{words[i]}", width=300)
            labels = dict(
                zip((r.id for r in (self.lesson.learner, *self.lesson.references) if r), self.names, strict=True)
            )
            st.html(frames(self.store, self.lesson, result.peaks[rank].moment, labels, natives=3))
        offer("Curves", lambda: tables.curve_table(result.curves, self.names[0], names))

    def streams(self) -> None:
        if len(self.readings) < 3:
            raise TongueError("The table of streams needs a comparison with two native recordings or more.")
        natives = range(1, len(self.readings))
        left, right = st.columns(2)
        first = left.selectbox("Native B", natives, format_func=self.names.__getitem__)
        second = right.selectbox("Native C", [n for n in natives if n != first], format_func=self.names.__getitem__)
        table = tables.stream_table(
            [self.readings[i] for i in (0, first, second)], self.lesson.comparison.method.features
        )
        st.caption(
            "Mean DTW distance between the learner A and the natives (Table 2). The best has the lowest rank value."
        )
        st.dataframe(table.assign(best=np.where(table.best, "★ best", "")), hide_index=True)
        offer("Streams", lambda: table.assign(A=self.names[0], B=self.names[first], C=self.names[second]))

    def paths(self) -> None:
        method = self.lesson.comparison.method
        table = tables.principal_paths(self.readings, self.names, method)
        first, second, third = st.columns(3)
        sentence = first.selectbox("Sentence", sorted(set(table.sentence)), key="paths-sentence")
        speaker = second.selectbox("Words of", self.names)
        x, y = third.selectbox("Axes", [(1, 2), (1, 3), (2, 3)], format_func=lambda pair: f"{pair[0]} and {pair[1]}")
        rows, axes = table[table.sentence == sentence], (f"axis_{x}", f"axis_{y}")
        left, right = st.columns(2)
        with left:
            st.caption("By speaker (Figure 3)")
            chart(exhibits.paths(rows, "speaker", axes), key="by-speaker")
        with right:
            st.caption("By word (Figure 4)")
            chart(exhibits.paths(rows[rows.speaker == speaker], "word", axes), key="by-word")
        offer("Trajectories", lambda: table)
        shares = tables.contribution(self.readings, method.features)
        st.caption("The cumulative contribution of the axes that these speakers share, before the stream")
        chart(exhibits.contribution(shares))
        offer("Contribution", lambda: shares.assign(speakers=", ".join(self.names)))

    def warping(self) -> None:
        method = self.lesson.comparison.method
        left, right = st.columns(2)
        native = left.selectbox("Native", range(1, len(self.readings)), format_func=self.names.__getitem__)
        mine, theirs = (trajectories(self.readings, method)[i] for i in (0, native))
        pieces = list(warp_sentences(mine, theirs, method))
        if not pieces:
            raise TongueError("These two recordings have no words in common.")
        piece = pieces[
            right.selectbox(
                "Sentence",
                range(len(pieces)),
                format_func=lambda i: (
                    f"{pieces[i].sentence + 1}"
                    + " continued" * sum(p.sentence == pieces[i].sentence for p in pieces[:i])
                ),
            )
        ]
        st.caption("The path over the whole sentence, at 50 samples a second. Verdicts use a path inside each word.")
        chart(exhibits.cost_matrix(piece, self.names[0], self.names[native]))
        offer(
            "Path",
            lambda: tables.path_table(mine, theirs, pieces).assign(learner=self.names[0], native=self.names[native]),
        )

    def shapes(self) -> None:
        sounds = sorted({sound for reading in self.readings for sound, _, _ in tables.sounds_of(reading)})
        if not sounds:
            raise TongueError("These recordings have no word times, so their sounds are not known.")
        sound = st.selectbox("Sound", sounds, sounds.index("r") if "r" in sounds else 0, width=200)
        left, right = st.columns(2)
        with left:
            st.caption(
                "Mean contours at the middle of the sound, with one standard deviation; size and probe angle removed"
            )
            chart(exhibits.mean_contours(tables.mean_contours(self.readings, self.names, sound)))
            offer("Mean contours", lambda: tables.mean_contours(self.readings, self.names))
        with right:
            st.caption("Modified curvature index, NINFL and dorsum excursion of each token")
            st.dataframe(tables.shape_table(self.readings, self.names, sound), hide_index=True)
            offer("Shapes", lambda: tables.shape_table(self.readings, self.names))

    def trackers(self) -> None:
        stored = self.lesson.learner
        tracings, reading = tracings_of(self.store, stored), load_reading(self.store, stored)
        if stored.source and not {"keypoints", "edges", "autoencoder"} <= set(tracings):
            if self.viewer.role != "teacher":
                notice("info", "A teacher can run the other trackers on this recording, from this page.")
            elif not show_jobs(self.store, results=False) and st.button(
                "Run the other trackers on this recording", type="primary"
            ):
                queue(self.store).submit(Job("Running the other trackers", tracings=[stored.id]))
                st.rerun()
        left, right = st.columns(2)
        with left:
            times, window = reading.contours.times, load_playback(self.store, stored).window
            time = times[st.slider("Frame", 0, max(1, len(times) - 1), len(times) // 2) % len(times)]
            lines = {name: window.from_picture(spline(contours.at(time))) for name, contours in tracings.items()}
            chart(exhibits.overlay(picture_at(self.store, stored, time), lines))
        with right:
            unit, scale = "mm" if reading.mm_per_unit else "px", reading.mm_per_unit or 1
            columns = ["one", "other", "frames", f"msd_{unit}", f"city_block_msd_{unit}"]
            table = pd.DataFrame(agreement(tracings, (scale * reading.aspect, scale)), columns=columns)
            text(
                "The mean sum of distances between the tracings (the contour paper’s Table 5), on up to 100 frames. "
                "Millimetres rest on the scan’s depth.",
                style="quiet",
            )
            st.dataframe(table, hide_index=True)
            offer("Trackers", lambda: table.assign(speaker=self.names[0]))
        exports(self.store, self.lesson, named=self.viewer.sees_names)
