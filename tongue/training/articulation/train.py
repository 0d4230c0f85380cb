"""Fit the model, choose its form and set its limits. A held-out speaker's has all three from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product

import numpy as np

from tongue.articulation.assess import assess
from tongue.articulation.fit import speaker_of
from tongue.articulation.gestures import CONTRASTS, gestures_of
from tongue.articulation.likelihood_ratios import weigh_substitutes
from tongue.articulation.model import NativeModel, Natives, Shapes, Weighing
from tongue.articulation.offset import NEARLY_IN_STEP, REACH, agreement
from tongue.articulation.probe import STILL_WINDOWS, PictureLimits, even_points, movement, pose_shifts
from tongue.articulation.results import Contrast
from tongue.articulation.tracing import KINDS, Kind, kinds_of, tracing_of
from tongue.core.reading import Reading
from tongue.feedback.calibration import Limits
from tongue.training.articulation.corpus import Clip, every_third_frame, roughly_timed, traced_as
from tongue.training.articulation.regression import Sums, regress, sums_of
from tongue.training.articulation.trials import claimed_trials

FLAGGED, UNCLEAR = 0.0075, 0.05
"""The share of natives' words that the limits let be flagged, and be flagged or unclear. New speakers have more flagged
than those who set the limit, so it is well within the 2% that is acceptable."""

GROUPS = 3

FORMS = tuple(Weighing(*form) for form in product((60.0, 1e4), (0.05, 0.2), (0.5, 1.0)))
"""The stiffness, the weight of unusual substitutes and the least noise among which training chooses."""

_BEYOND_NATIVES = 1.25
_FALSE_FITS = 0.02
"""The share of other sentences' words that may be taken to fit a clip, at some lag."""


@dataclass(frozen=True, eq=False)
class Judge:
    model: NativeModel
    limits: Limits


@dataclass(frozen=True, eq=False)
class Trained:
    final: Judge
    held_out: dict[str, Judge]
    """For each speaker who spoke aloud."""


class _Measured:
    """A spoken clip under shapes that were learned without its speaker, before any limit is set."""

    def __init__(self, clip: Clip, natives: dict[Kind, Natives], others: Sequence[Clip]) -> None:
        self.clip, self._natives, self._others = clip, natives, others
        self.good_words, self.trials = cache(self._good_words), cache(self._trials)

    def _scores(self, reading: Reading, form: Weighing) -> list[float]:
        words = assess(reading, model=NativeModel(self._natives, (), form)).words
        return [word.log_odds for word in words if word.log_odds is not None]

    def _good_words(self, form: Weighing, kind: Kind, rough: bool = False) -> list[float]:
        """At the scanner's frame rate and at a capture card's; none if the clip cannot be traced in that way."""
        reading = roughly_timed(self.clip.reading) if rough else self.clip.reading
        if kind not in kinds_of(reading):
            return []
        traced = traced_as(reading, kind, len(reading.contours.times))
        return self._scores(traced, form) + self._scores(every_third_frame(traced), form)

    def _trials(self, form: Weighing) -> list[float]:
        """The log odds of each claimed phone, from the keypoints."""
        speaker = speaker_of(self.clip.reading, "keypoints", NativeModel(self._natives, (), form))
        assert speaker is not None
        scores = []
        for trial in claimed_trials([self.clip]):
            gestures = gestures_of(trial.reading.words)
            odds = weigh_substitutes(speaker, form, gestures.unit)[2]
            scores.append(np.logaddexp.reduce(odds[(gestures.word == trial.word) & (gestures.phone == trial.phone)][0]))
        return scores

    def contrasts(self, form: Weighing) -> tuple[Contrast, ...]:
        return assess(self.clip.reading, model=NativeModel(self._natives, (), form)).contrasts

    @cached_property
    def fits(self) -> tuple[float, list[tuple[float, float]]]:
        """The pictures' correlation with their own words; and their best fit to every other sentence's, at any lag and
        as they are."""
        reading, natives = self.clip.reading, self._natives["keypoints"]
        sources = [c.reading for c in self._others if c.reading.words[0].text != reading.words[0].text]
        tracing = tracing_of(reading, "keypoints")
        own, *others = (agreement(tracing, gestures_of(r.words), natives, REACH) for r in (reading, *sources))
        chance = [(found.fit.max(), found.fit[abs(found.lags) <= NEARLY_IN_STEP].max()) for found in others]
        return float(own.fit.max() / np.sqrt(own.samples)), chance


def picture_limits(clips: Sequence[Clip]) -> PictureLimits:
    """Half of the least that any native's tongue moves, and a quarter more than any seems to shift."""
    tongues = [even_points(clip.reading) for clip in clips]
    still = [min(movement(*tongue, seconds)[0].min() for tongue in tongues) / 2 for seconds in STILL_WINDOWS]
    shifts = [pose_shifts(*tongue) for tongue in tongues]
    sudden, gradual = np.max([(shift.sudden.max(), shift.lasting.max()) for shift in shifts], axis=0) * _BEYOND_NATIVES
    return PictureLimits(tuple(np.round(still, 5).tolist()), round(float(sudden), 2), round(float(gradual), 2))


def train(clips: Sequence[Clip]) -> Trained:
    spoken = [clip for clip in clips if clip.spoken]
    sums = {kind: sums_of(clips, kind) for kind in KINDS}

    def natives_without(speaker: str | None) -> dict[Kind, Natives]:
        learned = {kind: regress([clip for clip in sums[kind] if clip.speaker != speaker]) for kind in KINDS}
        return learned | {"outline": replace(learned["outline"], shows_tip=False)}

    natives = {speaker: natives_without(speaker) for speaker in sorted({clip.speaker for clip in spoken})}
    measured = [_Measured(clip, natives[clip.speaker], spoken) for clip in spoken]
    held_out = {
        speaker: _calibrated(own, (), [other for other in measured if other.clip.speaker != speaker])
        for speaker, own in natives.items()
    }
    return Trained(_calibrated(natives_without(None), _groups(sums["keypoints"]), measured), held_out)


def _calibrated(natives: dict[Kind, Natives], groups: tuple[Shapes, ...], measured: Sequence[_Measured]) -> Judge:
    """Choose the form, and set the limits so that a word is flagged at even odds."""
    form = max(FORMS, key=lambda form: _partial_auc(form, measured))

    def limit(kind: Kind, share: float = FLAGGED, rough: bool = False) -> float:
        scores = [score for clip in measured for score in clip.good_words(form, kind, rough)]
        return float(np.quantile(scores, 1 - share))

    anywhere, near = np.quantile([fit for clip in measured for fit in clip.fits[1]], 1 - _FALSE_FITS, axis=0).tolist()
    separations, separation_error = _separations([found for clip in measured for found in clip.contrasts(form)])
    weighing = replace(
        form,
        least_fit=anywhere,
        least_near_fit=near,
        weak_correlation=min(clip.fits[0] for clip in measured),
        rough_times=min(0.0, limit("keypoints") - limit("keypoints", rough=True)),
        separations=separations,
        separation_error=separation_error,
    )
    biased = {kind: replace(own, bias=-limit(kind)) for kind, own in natives.items()}
    limits = Limits(round(limit("keypoints", UNCLEAR) - limit("keypoints"), 2), 0.0)
    return Judge(NativeModel(biased, groups, weighing), limits)


def _partial_auc(form: Weighing, measured: Sequence[_Measured]) -> float:
    """The share of claimed phones that are flagged, on average over limits that flag up to a tenth of good words."""
    good = [score for clip in measured for score in clip.good_words(form, "keypoints", False)]
    wrong = np.array([score for clip in measured for score in clip.trials(form)])
    return float((wrong[:, None] > np.quantile(good, np.linspace(0.9, 1, 21))).mean())


def _separations(found: Sequence[Contrast]) -> tuple[list[float], float]:
    """How far apart natives whom the model never saw keep each pair, and how much that varies."""
    pairs = np.array([CONTRASTS.index(contrast.phones) for contrast in found])
    separations, errors = np.array([(contrast.separation, contrast.error) for contrast in found]).T
    usual = np.bincount(pairs, separations / errors**2) / np.bincount(pairs, 1 / errors**2)
    return usual.tolist(), float(np.sqrt(np.mean(((separations - usual[pairs]) / errors) ** 2)))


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
