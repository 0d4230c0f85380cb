"""Fit the model, and set its limits on speakers that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tongue.articulation.assess import assess
from tongue.articulation.gestures import gestures_of
from tongue.articulation.model import NativeModel, Shapes, Weighing
from tongue.articulation.offset import NEARLY_IN_STEP, REACH, agreement
from tongue.articulation.probe import STILL_WINDOWS, PictureLimits, even_points, movement, pose_shifts
from tongue.articulation.rivals import CONTRASTS
from tongue.articulation.tracing import KINDS, Kind, tracing_of
from tongue.training.articulation.corpus import Clip, evenly_spaced, every_third_frame, traced_as
from tongue.training.articulation.regression import Sums, regress, sums_of

FLAGGED, UNCLEAR = 0.015, 0.05
"""The share of natives' words that the limits let be flagged, and be flagged or unclear."""

GROUPS = 3

START = Weighing(
    temper=0.7,
    saturation=0.2,
    unusual=0.2,
    least_distance=2.6,
    least_noise=0.5,
    unknown_shape=-4.0,
    by_chance=1.5,
    habit=-2.6,
    shared=0.1,
    least_fit=0.0,
    least_near_fit=0.0,
    weak_correlation=0.0,
    rough_times=0.0,
    separations=np.ones(len(CONTRASTS)),
    separation_error=1.0,
    different_above=0.0,
)
"""The first nine were chosen on the held-out trials of docs/tongue.md. The limits are then set so that a word is
flagged at even odds; the rest are fitted below."""

_BEYOND_NATIVES = 1.25
_FALSE_FITS = 0.02
"""The share of other sentences' words that may be taken to fit a clip, at some lag."""


@dataclass(frozen=True, eq=False)
class Trained:
    model: NativeModel
    held_out: dict[str, NativeModel]
    """For each speaker who spoke aloud, a model with the same limits whose shapes were learned without them."""
    unclear_above: float


def picture_limits(clips: Sequence[Clip]) -> PictureLimits:
    """Half of the least that any native's tongue moves, and a quarter more than any seems to shift."""
    tongues = [even_points(clip.reading) for clip in clips]
    still = [min(movement(*tongue, seconds)[0].min() for tongue in tongues) / 2 for seconds in STILL_WINDOWS]
    shifts = [pose_shifts(*tongue) for tongue in tongues]
    sudden, gradual = np.max([(shift.sudden.max(), shift.lasting.max()) for shift in shifts], axis=0) * _BEYOND_NATIVES
    return PictureLimits(tuple(np.round(still, 5).tolist()), round(float(sudden), 2), round(float(gradual), 2))


def train(clips: Sequence[Clip], weighing: Weighing = START) -> Trained:
    spoken = [clip for clip in clips if clip.spoken]
    sums = {kind: sums_of(clips, kind) for kind in KINDS}
    held_out = {
        speaker: NativeModel({k: regress([s for s in sums[k] if s.speaker != speaker]) for k in KINDS}, (), weighing)
        for speaker in sorted({clip.speaker for clip in spoken})
    }
    weighing = _with_fit_limits(weighing, spoken, held_out)
    biases = dict.fromkeys(KINDS, 0.0)

    def adjusted(model: NativeModel) -> NativeModel:
        natives = {
            kind: replace(own, bias=biases[kind], shows_tip=kind != "outline") for kind, own in model.natives.items()
        }
        return replace(model, natives=natives, weighing=weighing)

    scores: dict[Kind, np.ndarray] = {}
    for _ in range(3):  # the odds of a habit do not move with the bias, so one step is not exact
        for kind in KINDS:
            scores[kind] = _good_words(spoken, kind, {name: adjusted(model) for name, model in held_out.items()})
            biases[kind] += weighing.different_above - float(np.quantile(scores[kind], 1 - FLAGGED))
    calibrated = {name: adjusted(model) for name, model in held_out.items()}
    rough = _good_words(
        [replace(clip, reading=evenly_spaced(clip.reading)) for clip in spoken], "keypoints", calibrated
    )
    rough_times = min(0.0, weighing.different_above - float(np.quantile(rough, 1 - FLAGGED)))
    weighing = _with_separations(replace(weighing, rough_times=rough_times), spoken, calibrated)
    model = NativeModel({kind: regress(sums[kind]) for kind in KINDS}, _groups(sums["keypoints"]), weighing)
    unclear_above = round(float(np.quantile(scores["keypoints"], 1 - UNCLEAR)), 2)
    return Trained(adjusted(model), {name: adjusted(model) for name, model in held_out.items()}, unclear_above)


def _good_words(clips: Sequence[Clip], kind: Kind, held_out: dict[str, NativeModel]) -> np.ndarray:
    """The log odds of natives' own words, at the scanner's frame rate and at a capture card's."""
    scores = []
    for seed, clip in enumerate(clips):
        for reading in (clip.reading, every_third_frame(clip.reading)):
            words = assess(traced_as(reading, kind, seed), model=held_out[clip.speaker]).words
            scores += [word.log_odds for word in words if word.log_odds is not None]
    return np.array(scores)


def _with_fit_limits(weighing: Weighing, clips: Sequence[Clip], held_out: dict[str, NativeModel]) -> Weighing:
    """Compare each clip's pictures with its own words, and with the words of every other sentence."""
    own, others = [], []
    for clip in clips:
        tracing, natives = tracing_of(clip.reading, "keypoints"), held_out[clip.speaker].natives["keypoints"]
        for source in clips:
            found = agreement(tracing, gestures_of(source.reading.words), natives, REACH)
            if source is clip:
                own.append(found.fit.max() / np.sqrt(found.samples))
            elif source.reading.words[0].text != clip.reading.words[0].text:
                others.append((found.fit.max(), found.fit[abs(found.lags) <= NEARLY_IN_STEP].max()))
    anywhere, near = np.quantile(others, 1 - _FALSE_FITS, axis=0).tolist()
    return replace(weighing, least_fit=anywhere, least_near_fit=near, weak_correlation=float(min(own)))


def _with_separations(weighing: Weighing, clips: Sequence[Clip], held_out: dict[str, NativeModel]) -> Weighing:
    """How far apart natives whom the model never saw keep each pair, and how much that varies."""
    found = [c for clip in clips for c in assess(clip.reading, model=held_out[clip.speaker]).contrasts]
    pairs = np.array([CONTRASTS.index(contrast.phones) for contrast in found])
    separations, errors = np.array([(contrast.separation, contrast.error) for contrast in found]).T
    usual = np.bincount(pairs, separations / errors**2) / np.bincount(pairs, 1 / errors**2)
    scatter = np.sqrt(np.mean(((separations - usual[pairs]) / errors) ** 2))
    return replace(weighing, separations=usual, separation_error=float(scatter))


def _groups(sums: Sequence[Sums]) -> tuple[Shapes, ...]:
    """Deal the speakers into groups with about as much speech each."""
    speech: dict[str, float] = {}
    for clip in sums:
        speech[clip.speaker] = speech.get(clip.speaker, 0) + clip.weight * clip.samples
    groups: list[list[str]] = [[] for _ in range(GROUPS)]
    for speaker in sorted(speech, key=lambda name: -speech[name]):
        min(groups, key=lambda group: sum(speech[name] for name in group)).append(speaker)
    fitted = (regress([clip for clip in sums if clip.speaker in group]) for group in groups)
    return tuple(Shapes(natives.rest, natives.targets) for natives in fitted)
