"""Evidence from the native model, for English phones."""

from dataclasses import replace

import numpy as np

from tongue.articulation.departure import departure_between
from tongue.articulation.fit import Fit, Speaker, modelled_points, speaker_of
from tongue.articulation.gestures import Gestures
from tongue.articulation.likelihood_ratios import by_substitute, contrasts, said_instead, weigh_substitutes
from tongue.articulation.model import NativeModel
from tongue.articulation.observation import moments_in
from tongue.articulation.results import Departure, TongueEvidence, Unseen, WordEvidence
from tongue.articulation.tracing import Kind, kinds_of, tracing_of
from tongue.core.geometry import POINTS, usable
from tongue.core.notes import Note
from tongue.core.reading import Reading
from tongue.core.signals import PhoneEvidence, nearest

_MOSTLY_SEEN = 0.6
_TOUCHING, _HURRIED = 0.025, 0.7


def by_model(learner: Reading, model: NativeModel) -> TongueEvidence:
    kind, count = kinds_of(learner)[0], len(learner.words)
    speaker = speaker_of(learner, kind, model)
    if speaker is None:
        return TongueEvidence.unseen(count, "faint")
    if speaker.out_of_step:
        return replace(TongueEvidence.unseen(count, "out_of_step"), notes=(Note("no_offset_fits"),))
    gestures = speaker.observation.gestures
    fitted, ratios, odds = weigh_substitutes(speaker, model.weighing)
    log_odds = np.logaddexp.reduce(odds, axis=1) + speaker.natives.bias
    if learner.timing == "carried" or gestures.evenly_spaced:
        log_odds += model.weighing.rough_times
    cut, visible = _at_the_edge(learner, gestures), np.isfinite(log_odds)
    judged = visible & (_well_seen(speaker, count) & ~cut)[gestures.word]

    def word_evidence(index: int) -> WordEvidence:
        own = {int(gestures.phone[i]): i for i in np.flatnonzero(judged & (gestures.word == index))}
        if not own:
            unseen: Unseen = "faint" if visible[gestures.word == index].any() else "not_visible"
            return WordEvidence(None, unseen="cut_off" if cut[index] else unseen)
        phones = {j: PhoneEvidence(float(log_odds[i]), said_instead(gestures.unit[i], odds[i])) for j, i in own.items()}
        return WordEvidence(
            max(phone.log_odds for phone in phones.values()),
            tuple(map(phones.get, range(len(learner.words[index].phones)))),
            ratios={j: by_substitute(gestures.unit[i], ratios[i]) for j, i in own.items()},
        )

    def measure(word: int, phone: int | None) -> Departure | None:
        asked = judged & (gestures.word == word) & ((gestures.phone == phone) | (phone is None))
        if not asked.any():
            return None
        return _departure(learner, kind, speaker, fitted, int(np.where(asked, log_odds, -np.inf).argmax()))

    words = tuple(map(word_evidence, range(count)))
    return TongueEvidence(words, measure, contrasts(speaker, fitted, model.weighing, judged))


def _at_the_edge(reading: Reading, gestures: Gestures) -> np.ndarray:
    """(words,): whether a word's phones may be squeezed into the part of it that was recorded. A last word is drawn out
    when it is whole, so one that ends with the recording is doubted only if it is hurried."""
    starts, ends, phones = np.array([(word.start, word.end, len(word.phones)) for word in reading.words]).T
    last_frame = reading.contours.times[-1] - (reading.offset or 0)
    hurried = ends - starts < _HURRIED * phones * np.mean(gestures.end - gestures.start)
    return np.asarray((starts < _TOUCHING) | ((abs(ends - last_frame) < _TOUCHING) & hurried))


def _well_seen(speaker: Speaker, words: int) -> np.ndarray:
    """(words,)."""
    gestures = speaker.observation.gestures
    wanted, seen = (
        np.bincount(gestures.word[gestures.at(times)], minlength=words)
        for times in (moments_in(gestures), speaker.observation.times)
    )
    return np.asarray(seen > _MOSTLY_SEEN * wanted)


def _departure(learner: Reading, kind: Kind, speaker: Speaker, fitted: Fit, gesture: int) -> Departure:
    """At the middle of a gesture."""
    seen = speaker.observation
    time = (seen.gestures.start[gesture] + seen.gestures.end[gesture]) / 2
    row = int(nearest(seen.times, time))
    mine, target = seen.points[row, :POINTS], modelled_points(speaker, fitted.gain, seen.times[row : row + 1])[0]
    times, _, confidence = usable(learner.contours)
    sure = confidence[nearest(times, seen.times[row] - speaker.lag)]
    sure = np.interp(np.linspace(0, 1, POINTS), np.linspace(0, 1, len(sure)), sure)
    tracing = tracing_of(learner, kind)
    squared, squared_target = (tracing.in_picture(points) * (learner.aspect, 1) for points in (mine, target))
    return departure_between(squared, squared_target, sure, float(time))
