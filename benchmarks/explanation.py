"""What is shown of real natives' sentences, as they are and with a known error. The shipped model has seen them all."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from benchmarks.data import DATA
from benchmarks.sentences import Row, replacements
from tongue.core.paths import downloads
from tongue.core.reading import Reading
from tongue.explanation.contrast import explain
from tongue.feedback.cues import cue_book, cue_for
from tongue.feedback.references import stand_ins
from tongue.pipeline import compare
from tongue.speech.phones import ipa
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.trials import claiming, tokens
from tongue.trajectories.curves import curves_of
from tongue.trajectories.peaks import find_peaks
from tongue.trajectories.results import STREAMS, Method

_CLAIMS = (("R", "L"), ("L", "R"), ("S", "SH"), ("T", "K"), ("K", "T"), ("IH", "AA"), ("IY", "AA"), ("AE", "IY"))
"""What was said, and what is claimed."""

_NEAR = 0.04
"""Seconds beyond a phone's ends within which a peak lies on it."""


@cache
def _readings() -> list[Reading]:
    return [clip.reading for clip in load_clips(DATA / "sentences", downloads() / "contours") if clip.spoken]


def _corrected(reading: Reading, sound: str, instead: str | None = None) -> list[bool]:
    """Whether a sound gets a correction; empty unless it has three tokens and its cue allows one."""
    moves = cue_for(sound, instead).moves
    found = explain(reading, sound, moves=moves)
    return [found.correction is not None] if found and moves and len(found.own[0].shapes) >= 3 else []


def corrections() -> Iterator[Row]:
    cases = {"as said": [one for r in _readings() for sound in cue_book().sounds for one in _corrected(r, sound)]}
    for said, claim in _CLAIMS:
        claimed = (claiming(claiming(r, tokens(r, claim), "HH"), tokens(r, said), claim) for r in _readings())
        cases[f"{ipa(said)} for {ipa(claim)}"] = [one for r in claimed for one in _corrected(r, ipa(claim), said)]
    yield {name: f"{sum(found)} of {len(found)}" for name, found in cases.items()}


@cache
def _replaced() -> list[tuple[Reading, float, float]]:
    """Every third replacement, with the times between which a peak lies on it."""
    found = []
    for reading in _readings():
        for _word, spoiled in islice(replacements(reading), 0, None, 3):
            times = reading.contours.times[(spoiled.contours.points != reading.contours.points).any(axis=(1, 2))]
            found.append((spoiled, times[0] - _NEAR, times[-1] + _NEAR))
    return found


def highest_peaks() -> Iterator[Row]:
    """Against the built-in models, for contours. MUTIS cannot be compared with a model."""
    hits = Counter[str]()
    for reading, start, end in _replaced():
        models = stand_ins(reading, ())
        for stream in STREAMS:
            peaks = find_peaks(curves_of(reading, models, Method("contour", stream)), reading, models)
            hits[stream] += any(start <= peak.moment <= end for peak in peaks[:1])
    chance = np.mean([(end - start) / np.diff(reading.spans).sum() for reading, start, end in _replaced()])
    shares = {stream: f"{hits[stream] / len(_replaced()):.0%}" for stream in STREAMS}
    yield {"trials": len(_replaced()), "by chance": f"{chance:.0%}", **shares}


def marked_peaks() -> Iterator[Row]:
    natives = [bool(peak.beyond_natives) for reading in _readings() for peak in compare(reading).peaks]
    found = [
        any(peak.beyond_natives and start <= peak.moment <= end for peak in compare(reading).peaks)
        for reading, start, end in _replaced()
    ]
    yield {"natives' peaks": f"{sum(natives)} of {len(natives)}", "replaced phones": f"{sum(found)} of {len(found)}"}
