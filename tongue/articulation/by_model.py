"""Evidence from the native model, for English phones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import logsumexp

from tongue.articulation.departure import departure_between
from tongue.articulation.examples import Example, example_of, native_of, sharpened
from tongue.articulation.fit import Anatomy, Fit, Speaker, fit, speaker_of
from tongue.articulation.gestures import Gestures
from tongue.articulation.model import NativeModel, Weighing
from tongue.articulation.observation import moments_in
from tongue.articulation.results import Departure, TongueEvidence, Unseen, WordEvidence
from tongue.articulation.rivals import contrasts, log_ratios, rival_odds, said_instead, unknown_shape
from tongue.articulation.target import target_points
from tongue.articulation.tracing import Kind, kinds_of, tracing_of
from tongue.core.geometry import POINTS, usable
from tongue.core.notes import Note
from tongue.core.reading import Reading
from tongue.core.signals import PhoneEvidence, nearest

_MOSTLY_SEEN = 0.6
_TOUCHING, _HURRIED = 0.025, 0.7
_NEIGHBOURS = 2
"""A wrong phone bends this many phones on each side."""


def by_model(
    learner: Reading,
    references: Sequence[Reading],
    natives: Sequence[Reading],
    anatomy: Anatomy | None,
    model: NativeModel,
) -> TongueEvidence:
    kind, weighing = _shared_kind(learner, references), model.weighing
    speaker = speaker_of(learner, kind, model, anatomy)
    if speaker is None:
        return TongueEvidence.unseen(len(learner.words), "faint")
    if speaker.in_step.fails(weighing):
        return replace(TongueEvidence.unseen(len(learner.words), "out_of_step"), notes=(Note("no_offset_fits"),))
    gestures = speaker.observation.gestures
    targets = sharpened(kind, model, [*references, *natives])
    examples = [
        example_of(learner, speaker, reference, native, targets)
        for reference in references
        if (native := native_of(reference, kind, model))
    ]
    fitted, odds, unknown = _odds(speaker, targets, examples, weighing)
    log_odds = total = np.logaddexp(logsumexp(odds, axis=1), unknown)
    if examples:  # one native's quirk can look like the rule, so the doubt that references add counts half
        log_odds = np.minimum(total, (total + logsumexp(_odds(speaker, targets, (), weighing)[1], axis=1)) / 2)
    if learner.timing == "carried" or gestures.evenly_spaced:
        log_odds = log_odds + weighing.rough_times
    cut = _at_the_edge(learner, gestures)
    judged = np.isfinite(log_odds) & (_well_seen(speaker, len(learner.words)) & ~cut)[gestures.word]

    phones: list[list[PhoneEvidence | None]] = [[None] * len(word.phones) for word in learner.words]
    for i in np.flatnonzero(judged):
        instead = said_instead(gestures.unit[i], odds[i], total[i])
        phones[gestures.word[i]][gestures.phone[i]] = PhoneEvidence(float(log_odds[i]), instead)
    showable = np.bincount(gestures.word, np.isfinite(log_odds), len(phones)) > 0
    words = tuple(
        _word(own, "cut_off" if cut[index] else "faint" if showable[index] else "not_visible")
        for index, own in enumerate(phones)
    )

    def measure(word: int, phone: int | None) -> Departure | None:
        asked = judged & (gestures.word == word) & ((gestures.phone == phone) | (phone is None))
        if not asked.any():
            return None
        return _departure(learner, kind, speaker, fitted, int(np.where(asked, log_odds, -np.inf).argmax()))

    return TongueEvidence(words, measure, contrasts(speaker, fitted, weighing, judged))


def _shared_kind(learner: Reading, references: Sequence[Reading]) -> Kind:
    """The learner's most telling kind. Landmarks are given up if a reference has only the keypoints."""
    best = kinds_of(learner)[0]
    if best == "landmarks" and any(kinds_of(reference)[:1] == ("keypoints",) for reference in references):
        return "keypoints"
    return best


def _at_the_edge(reading: Reading, gestures: Gestures) -> np.ndarray:
    """(words,): whether a word's phones may be squeezed into the part of it that was recorded. A last word is drawn out
    when it is whole, so one that ends with the recording is doubted only if it is hurried."""
    starts, ends, phones = np.array([(word.start, word.end, len(word.phones)) for word in reading.words]).T
    last_frame = reading.contours.times[-1] - (reading.offset or 0)
    hurried = ends - starts < _HURRIED * phones * np.mean(gestures.end - gestures.start)
    return np.asarray((starts < _TOUCHING) | ((abs(ends - last_frame) < _TOUCHING) & hurried))


def _odds(
    speaker: Speaker, targets: np.ndarray, examples: Sequence[Example], weighing: Weighing
) -> tuple[Fit, np.ndarray, np.ndarray]:
    """The fit; the log odds of each rival, (phones, units); and those of a shape that is no phone's, (phones,)."""
    meant, residuals = speaker.observation.gestures.unit, [example.residual for example in examples]
    theirs = np.array([np.full((len(meant), len(targets)), np.nan), *(example.ratios for example in examples)])
    excused = np.nan_to_num(np.fmax.reduce(theirs) - weighing.by_chance).clip(0)  # to match any one native is enough
    has_example = np.isfinite(theirs[:, :, 0]).any(axis=0)

    def evidence(units: np.ndarray) -> tuple[Fit, np.ndarray, np.ndarray]:
        fitted = fit(speaker, targets, units, residuals)
        unknown = np.where(has_example, unknown_shape(speaker, fitted, weighing) + weighing.unknown_shape, -np.inf)
        return fitted, log_ratios(speaker, fitted, weighing) - excused, unknown + speaker.natives.bias

    fitted, ratios, unknown = evidence(meant)
    odds = rival_odds(meant, ratios, speaker.natives, weighing)
    worst = odds.max(axis=1)
    culprits = (worst > weighing.different_above) & (worst == maximum_filter1d(worst, 2 * _NEIGHBOURS + 1))
    if culprits.any():  # suppose that those were said, and see what is left against their neighbours
        _, ratios_after, unknown_after = evidence(np.where(culprits, odds.argmax(axis=1), meant))
        bent = maximum_filter1d(culprits, 2 * _NEIGHBOURS + 1) & ~culprits
        ratios[bent], unknown[bent] = np.minimum(ratios, ratios_after)[bent], np.minimum(unknown, unknown_after)[bent]
        odds = rival_odds(meant, ratios, speaker.natives, weighing)
    return fitted, odds, np.where(np.isfinite(odds).any(axis=1), unknown, -np.inf)


def _well_seen(speaker: Speaker, words: int) -> np.ndarray:
    """(words,)."""
    gestures = speaker.observation.gestures
    wanted, seen = (
        np.bincount(gestures.word[gestures.at(times)], minlength=words)
        for times in (moments_in(gestures), speaker.observation.times)
    )
    return np.asarray(seen > _MOSTLY_SEEN * wanted)


def _word(phones: Sequence[PhoneEvidence | None], otherwise: Unseen) -> WordEvidence:
    """A word is wrong if any of its phones is."""
    log_odds = [phone.log_odds for phone in phones if phone]
    if not log_odds:
        return WordEvidence(None, unseen=otherwise)
    return WordEvidence(float(np.logaddexp.reduce(log_odds)), tuple(phones))


def _departure(learner: Reading, kind: Kind, speaker: Speaker, fitted: Fit, gesture: int) -> Departure:
    """At the middle of a gesture."""
    seen = speaker.observation
    time = (seen.gestures.start[gesture] + seen.gestures.end[gesture]) / 2
    row = int(nearest(seen.times, time))
    mine, target = seen.points[row, :POINTS], target_points(speaker, fitted, seen.times[row : row + 1])[0]
    times, _, confidence = usable(learner.contours)
    sure = confidence[nearest(times, seen.times[row] - speaker.lag)]
    sure = np.interp(np.linspace(0, 1, POINTS), np.linspace(0, 1, len(sure)), sure)
    tracing = tracing_of(learner, kind)
    squared, squared_target = (tracing.in_picture(points) * (learner.aspect, 1) for points in (mine, target))
    return departure_between(squared, squared_target, sure, float(time))
