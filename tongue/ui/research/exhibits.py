"""The trajectory paper's exhibits for one comparison. Each is a figure, its numbers, and a caption that names both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tongue.core.errors import TongueError
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.school.lessons import readings_of, references_of
from tongue.school.studies.selection import results
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import Stored, load_playback
from tongue.store.research import Filters
from tongue.tracking import frame_cache
from tongue.tracking.msd import spline
from tongue.trajectories import tables
from tongue.trajectories.curves import by_word, local_costs
from tongue.trajectories.warping import Rows, Trajectory, sentence_rows, trajectories
from tongue.ui.research import charts
from tongue.ui.research.curves import error_chart
from tongue.ui.research.figures import plain
from tongue.ui.research.filters import sound_label
from tongue.ui.shared.clips import picture_at
from tongue.ui.shared.wording import reference_names

_SOURCE = ["comparison_id", "features", "stream", "version", "tracker", "references", "simulated"]
_MOST_CELLS = 300
_MOST_STILLS = 3


@dataclass(frozen=True, eq=False)
class Exhibit:
    name: str
    caption: str
    """What is drawn. `Exhibits.provenance` says which comparison it is of."""
    figure: go.Figure
    table: Callable[[], pd.DataFrame]
    code: str
    """Of the speaker after whom its files are named."""


@dataclass(frozen=True, eq=False)
class Speaker:
    """The learner, or a reference whose tongue there is."""

    name: str
    reading: Reading
    stored: Stored | None
    """None for a built-in model."""
    row: int = -1
    """A reference's, in the curves."""

    @property
    def code(self) -> str:
        return self.stored.speaker.code if self.stored else f"model-{self.row + 1}"


@dataclass
class Exhibits:
    """A speaker is chosen by their index in `speakers`, where the learner is 0."""

    store: Store
    lesson: Lesson
    named: bool

    @cached_property
    def speakers(self) -> list[Speaker]:
        lesson, names = self.lesson, reference_names(self.lesson, named=self.named)
        mine, *natives = readings_of(self.store, lesson.learner, lesson.remaining_references)
        learner = Speaker(lesson.learner.speaker.label(named=self.named), mine, lesson.learner)
        if lesson.comparison.models:
            models = enumerate(filter(None, references_of(self.store, lesson)))
            return [learner, *(Speaker(names[row], model.reading, None, row) for row, model in models)]
        rows = [row for row, stored in enumerate(lesson.references) if stored]
        others = [Speaker(names[r], native, lesson.references[r], r) for r, native in zip(rows, natives, strict=True)]
        return [learner, *(other for other in others if other.reading.has_contours)]

    @property
    def readings(self) -> list[Reading]:
        return [speaker.reading for speaker in self.speakers]

    @property
    def names(self) -> list[str]:
        return [speaker.name for speaker in self.speakers]

    @cached_property
    def source(self) -> dict[str, object]:
        """What every exported table says of its comparison."""
        only = Filters(others=True, comparisons=(self.lesson.id or 0,))
        found = results(self.store, "comparisons", [self.lesson.learner], only, limit=1)
        if found.empty:
            raise TongueError("That comparison has been deleted.")
        return dict(found[_SOURCE].iloc[0])

    @property
    def provenance(self) -> str:
        """What every saved figure says of its comparison."""
        source = self.source
        return (
            f"Comparison {self.lesson.id}, of {self.lesson.learner.label(named=self.named)}: {source['features']} "
            f"features, {source['stream']} stream, method version {source['version']}, tracker {source['tracker']}. "
            f"References: {source['references']}."
        )

    def _exhibit(
        self, name: str, caption: str, figure: go.Figure, table: Callable[[], pd.DataFrame], speaker: int = 0
    ) -> Exhibit:
        return Exhibit(name, caption, figure, table, self.speakers[speaker].code)

    def curves(self) -> Exhibit:
        curves, learner = self.lesson.comparison.curves, self.names[0]
        names = reference_names(self.lesson, named=self.named)
        product = ", their correlation and the product" if np.isfinite(curves.correlation).any() else ""
        caption = (
            f"The distances of {learner} to {', '.join(names)} over the whole text{product}. Diamonds are the peaks, "
            "by rank, and flagged words are shaded."
        )
        figure = error_chart(self.lesson, names)
        return self._exhibit("Curves", caption, figure, lambda: tables.curve_table(curves, learner, names))

    def frames(self, rank: int) -> Exhibit:
        """Those that a peak traces back to, in the learner and in the references that are nearest there."""
        peak, curves = self.lesson.comparison.peaks[rank], self.lesson.comparison.curves
        distances = curves.distances[:, abs(curves.times - peak.moment).argmin()]
        matched = [(other, *match) for other in self.speakers[1:] if (match := peak.matches[other.row])]
        nearest = sorted(matched, key=lambda found: distances[found[0].row])[:_MOST_STILLS]
        shown = [(self.speakers[0], peak.time, peak.frame), *nearest]
        word = "" if peak.word is None else f", in “{self.lesson.words[peak.word].text}”"
        each = "; ".join(f"{speaker.name}, frame {frame} at {time:.2f} s" for speaker, time, frame in shown)
        which = (
            f" These are the nearest {len(nearest)} of {len(matched)} references." if matched[len(nearest) :] else ""
        )
        caption = f"The frames behind peak {rank + 1}{word}: {each}.{which} The tip of the tongue is on the right."
        rows = [{"peak": rank + 1, "speaker": one.name, "time": time, "frame": frame} for one, time, frame in shown]
        figure = charts.stills([self._still(*one) for one in shown])
        return self._exhibit("Frames", caption, figure, lambda: pd.DataFrame(rows))

    def _still(self, speaker: Speaker, time: float, frame: int) -> charts.Still:
        contours = speaker.reading.contours
        if speaker.stored:
            window = load_playback(self.store, speaker.stored).window
            picture = picture_at(self.store, speaker.stored, time)
        else:
            window, picture = frame_cache.window_around(contours), np.zeros((frame_cache.SIDE,) * 2, np.uint8)
        contour = window.from_picture(spline(contours.points[contours.nearest(time)]))
        return charts.Still(f"{plain(speaker.name, 26)}<br>frame {frame}", picture, contour)

    def streams(self, first: int, second: int) -> Exhibit:
        features = self.lesson.comparison.method.features
        who = {letter: self.names[index] for letter, index in zip("ABC", (0, first, second), strict=True)}
        table = tables.stream_table(self.readings, features, (first, second))
        caption = (
            f"The mean DTW distance of {features} features under each stream, between {who['A']} (A), {who['B']} (B) "
            f"and {who['C']} (C), on the words that all three said. A star marks the lowest rank value."
        )
        return self._exhibit("Streams", caption, charts.streams(table), lambda: table.assign(**who))

    @cached_property
    def _paths(self) -> pd.DataFrame:
        return tables.principal_paths(self.readings, self.names, self.lesson.comparison.method)

    @cached_property
    def parts_of_text(self) -> dict[str, list[int]]:
        return sentence_choices(self._paths)

    def paths(self, part: str, axes: tuple[int, int], speaker: int | None = None) -> Exhibit:
        """A line for each speaker, or for each word of one `speaker`, in one of the `parts_of_text`."""
        method, sentences = self.lesson.comparison.method, self.parts_of_text[part]
        rows = self._paths[self._paths.sentence.isin(sentences)]
        if speaker is None:
            by, whose = "speaker", f"The trajectories of {', '.join(self.names)}"
        else:
            by, whose = "word", f"The trajectory of each word of {self.names[speaker]}"
            rows = rows[rows.speaker == self.names[speaker]]
        where = f"sentence {part}" if len(sentences) == 1 else part.lower()
        caption = f"{whose} in {where}, on principal axes {axes[0]} and {axes[1]} of all these speakers."
        if by_word(self.readings, method):
            caption += " Each speaker is turned, scaled and centred, but not mapped onto another."
        figure = charts.paths(rows, by, axes, charts.unit_of(method))
        table = self._paths if speaker is None else self._paths[self._paths.speaker == self.names[speaker]]
        return self._exhibit(f"By {by}", caption, figure, lambda: table, speaker or 0)

    def contribution(self) -> Exhibit:
        features = self.lesson.comparison.method.features
        shares = tables.contribution(self.readings, features)
        caption = (
            f"The cumulative contribution of the principal axes of {features} features that {', '.join(self.names)} "
            "share, over the whole text and before the stream."
        )
        return self._exhibit("Contribution", caption, charts.contribution(shares), lambda: shares)

    @cached_property
    def _trajectories(self) -> list[Trajectory]:
        return trajectories(self.readings, self.lesson.comparison.method)

    def sentences_with(self, native: int) -> list[tuple[str, Rows]]:
        """The label and the samples of each sentence that is matched to a reference."""
        mine = self._trajectories[0]
        return [
            (sentence_label(sentence + 1, [mine.words[i] for i in np.unique(mine.samples.word[rows[0]])]), rows)
            for sentence, rows in sentence_rows(mine, self._trajectories[native])
        ]

    def path(self, native: int, sentence: int) -> Exhibit:
        """The stored path behind the curves, in one of `sentences_with(native)`."""
        result, (label, rows) = self.lesson.comparison, self.sentences_with(native)[sentence]
        mine, theirs = (
            charts.Axis(self.names[i], self._trajectories[i], r) for i, r in zip((0, native), rows, strict=True)
        )
        table = tables.path_table(result.curves, self.speakers[native].row, mine.speaker)
        drawn = table[table.time.between(*mine.speaker.samples.times[rows[0][[0, -1]]])]
        step = 1 + max(map(len, rows)) // _MOST_CELLS
        costs = local_costs(self.readings, native, result.method, rows, step)
        caption = (
            f"The DTW path from {mine.name} to {theirs.name} in sentence {label}, over its local costs, with pauses "
            f"left out. The mean cost along it is {drawn.cost.mean():.3g}."
        )
        if by_word(self.readings, result.method):
            caption += " Each word is warped by itself."
        figure = charts.cost_matrix(costs, step, drawn, mine, theirs)
        return self._exhibit("Path", caption, figure, lambda: table.assign(learner=mine.name, native=theirs.name))

    def contours(self, sound: str) -> Exhibit:
        table = tables.mean_contours(self.readings, self.names, sound)
        counts = table.groupby("speaker", sort=False).tokens.first()
        each = ", ".join(f"{name} (n = {count})" for name, count in counts.items())
        caption = (
            f"The mean contour at the middle of “{sound_label(sound)}”, over the whole text, of {each}. A band is one "
            "standard deviation of that speaker’s tokens on each side."
        )
        figure = charts.own_contours(table)
        return self._exhibit("Contours", caption, figure, lambda: tables.mean_contours(self.readings, self.names))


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
