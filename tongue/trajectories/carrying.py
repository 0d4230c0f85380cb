"""Word times for a recording that has no speech, carried from another along the DTW path of their contours."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.core.dtw import per_frame, warp
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.speech.passage import pair
from tongue.trajectories.results import Method
from tongue.trajectories.streams import subtract_mean
from tongue.trajectories.warping import trajectories

_OFF_DIAGONAL = 0.3
"""A step's extra cost, in mean distances from the usual contour."""

_SQUEEZED = 0.25
"""A word that gets less than this share of its expected time was probably not said."""


def with_word_times(learner: Reading, references: Sequence[Reading]) -> list[Reading]:
    """The learner and the references. Any that has contours but no word times gets them from the one that has most."""
    filmed = [reading for reading in (*references, learner) if reading.has_contours and len(reading.spans)]
    if not filmed:
        return [learner, *references]
    source = max(filmed, key=lambda reading: (len(reading.spans), len(reading.contours.times)))
    return [r if len(r.spans) or not r.has_contours else _carried(source, r) for r in (learner, *references)]


def _carried(source: Reading, target: Reading) -> Reading:
    """Words that were asked for by name keep their list; the others take the source's."""
    carried = carry_words(source, target)
    if not target.words or target.assumed_text:
        return carried
    pairs = pair(target.words, carried.words)
    words = (replace(carried.words[pairs[i]], text=w.text) if i in pairs else w for i, w in enumerate(target.words))
    return replace(carried, words=tuple(words))


def carry_words(source: Reading, target: Reading) -> Reading:
    """`target` with the words of `source`, at the times that the DTW path gives them."""
    whole = trajectories([replace(source, words=()), replace(target, words=())], Method())
    source_times, target_times = (trajectory.samples.times for trajectory in whole)
    one, other = (subtract_mean(t.values) / (t.values.std(axis=0).sum() + 1e-9) for t in whole)
    path = warp(one, other, penalty=_OFF_DIAGONAL * float(np.linalg.norm(one, axis=1).mean()))
    matched_times = per_frame(path, target_times[path[:, 1]])
    pace = np.ptp(target_times) / np.ptp(source_times)

    def carried(word: Word) -> Word:
        start, end = np.interp([word.start, word.end], source_times, matched_times).tolist()
        confidence = 0.0 if end - start < _SQUEEZED * word.duration * pace else word.confidence
        return replace(word.unscored().moved(start, max(end, start + 1e-3)), confidence=confidence)

    words = tuple(carried(word) if word.said else replace(word, phones=()) for word in source.words)
    return replace(target, words=words, timing="carried")
