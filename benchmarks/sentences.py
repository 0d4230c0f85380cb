"""The tongue alone on real sentences, with each speaker held out in turn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter

from benchmarks.data import DATA
from tongue.articulation.assess import assess
from tongue.articulation.gestures import VOWELS
from tongue.articulation.model import NativeModel
from tongue.articulation.offset import find_offset
from tongue.articulation.results import Contrast, WordEvidence
from tongue.articulation.tracing import Kind
from tongue.core.numerics import auc
from tongue.core.paths import downloads
from tongue.core.reading import Reading
from tongue.core.signals import Phone, Word
from tongue.explanation.contrast import state_of
from tongue.training.articulation.corpus import Clip, evenly_spaced, every_third_frame, load_clips, traced_as
from tongue.training.articulation.train import train
from tongue.training.articulation.trials import CLAIMS, claimed_trials, claiming, tokens

Row = dict[str, object]
Change = Callable[[Reading], Reading]

_SHORTEST = 0.05
"""Seconds: the shortest phone whose frames are replaced."""


@cache
def corpus() -> tuple[list[Clip], dict[str, NativeModel]]:
    """All the clips, and for each speaker who spoke aloud a model whose shapes, form and limits are from the others."""
    clips = load_clips(DATA / "sentences", downloads() / "contours")
    return clips, {speaker: judge.model for speaker, judge in train(clips).held_out.items()}


def spoken() -> Iterator[tuple[Clip, NativeModel]]:
    clips, held_out = corpus()
    return ((clip, held_out[clip.speaker]) for clip in clips if clip.spoken)


@dataclass(frozen=True)
class Scored:
    """A word's log odds, which are -inf if it was not judged."""

    speaker: str
    log_odds: float
    flagged: bool
    pair: str = ""
    """What was said and what was claimed; empty for a good word."""
    named: bool = False


def _scored(clip: Clip, word: WordEvidence, pair: str = "", named: bool = False) -> Scored:
    log_odds = -np.inf if word.log_odds is None else word.log_odds
    return Scored(clip.speaker, log_odds, log_odds > 0, pair, named)


def in_step(reading: Reading, model: NativeModel) -> Reading:
    return reading.with_offset(find_offset(reading, model))


def _auc(wrong: Sequence[Scored], good: Sequence[Scored]) -> str:
    return f"{auc([word.log_odds for word in wrong], [word.log_odds for word in good]):.3f}"


def _flagged(words: Sequence[Scored]) -> str:
    return f"{np.mean([word.flagged for word in words]):.1%} of {len(words)}"


def _summary(words: Sequence[Scored]) -> Row:
    wrong, good = [word for word in words if word.pair], [word for word in words if not word.pair]
    return {"AUC": _auc(wrong, good), "wrong words flagged": _flagged(wrong), "good words flagged": _flagged(good)}


def claimed(change: Change) -> list[Scored]:
    """Every good word, and every trial's wrong one. The offset is found afresh in each clip."""
    words = []
    for clip, model in spoken():
        good = in_step(change(clip.reading), model)
        words += [_scored(clip, word) for word in assess(good, model=model).words]
        for trial in claimed_trials([replace(clip, reading=good)]):
            word = assess(trial.reading, model=model).words[trial.word]
            phone = word.phones[trial.phone] if word.phones else None
            pair = "high, low vowel" if trial.said in VOWELS else ", ".join(sorted((trial.said, trial.claimed)))
            words.append(_scored(clip, word, pair, phone is not None and phone.instead == trial.said))
    return words


def _as(kind: Kind) -> Change:
    return lambda reading: traced_as(reading, kind, len(reading.contours.times))


@cache
def _from_video() -> list[Scored]:
    return claimed(_as("landmarks"))


def by_input() -> Iterator[Row]:
    yield {"input": "video"} | _summary(_from_video())
    changes: dict[str, Change] = {
        "video at 27 frames/s": every_third_frame,
        "video, with word times but no phone times": evenly_spaced,
        "the 11 keypoints alone, as in a CSV": _as("keypoints"),
        "a line of 30 points, with up to 15% missing at each end": _as("outline"),
        "video, with the tongue made unlike natives' everywhere": unlike_natives,
    }
    for name, change in changes.items():
        yield {"input": name} | _summary(claimed(change))


def by_pair() -> Iterator[Row]:
    good = [word for word in _from_video() if not word.pair]
    for pair in sorted({word.pair for word in _from_video()} - {""}):
        wrong = [word for word in _from_video() if word.pair == pair]
        named = f"{sum(word.flagged and word.named for word in wrong)} of {sum(word.flagged for word in wrong)}"
        yield {"pair": pair, "AUC": _auc(wrong, good), "flagged": _flagged(wrong), "named what was said": named}


def by_speaker() -> Iterator[Row]:
    for speaker in corpus()[1]:
        yield {"speaker": speaker} | _summary([word for word in _from_video() if word.speaker == speaker])


def with_frames_of(reading: Reading, spoiled: Phone | Word, source: Phone | Word) -> Reading:
    """The frames of one phone or word replaced by another's, stretched to fit."""
    contours = reading.contours
    inside = (contours.times >= spoiled.start) & (contours.times <= spoiled.end)
    stretched = np.interp(contours.times, (spoiled.start, spoiled.end), (source.start, source.end))
    rows = contours.nearest(np.where(inside, stretched, contours.times))
    marks = None if contours.landmarks is None else contours.landmarks[rows]
    shown = replace(contours, points=contours.points[rows], confidence=contours.confidence[rows], landmarks=marks)
    return replace(reading, contours=shown)


def replacements(reading: Reading) -> Iterator[tuple[int, Reading]]:
    """A word, and the reading with one of its phones' frames replaced by those of a phone that is claimed for it."""
    phones = {(i, j): reading.words[i].phones[j] for i, j in tokens(reading, *CLAIMS)}
    phones = {place: phone for place, phone in phones.items() if phone.end - phone.start >= _SHORTEST}
    for turn, ((word, _), phone) in enumerate(phones.items()):
        if sources := [other for other in phones.values() if other.symbol in CLAIMS[phone.symbol]]:
            yield word, with_frames_of(reading, phone, sources[turn % len(sources)])


def moved(reading: Reading, degrees: float, zoom: float, after: float = -np.inf) -> Reading:
    """Filmed with the probe turned and the picture zoomed about the tongue's middle, from a moment on."""
    contours = reading.contours
    middle = (contours.points @ (1, 1j)).mean()
    turn = np.where(contours.times > after, zoom * np.exp(1j * np.radians(degrees)), 1)[:, None]

    def change(points: np.ndarray) -> np.ndarray:
        turned = (points[..., :2] @ (1, 1j) - middle) * turn + middle
        return np.dstack([turned.real, turned.imag, points[..., 2:]])

    marks = None if contours.landmarks is None else change(contours.landmarks)
    return replace(reading, contours=replace(contours, points=change(contours.points), landmarks=marks))


def unlike_natives(reading: Reading, seed: int = 0) -> Reading:
    """A tongue that differs everywhere and says the same: it is bent, each point moves more or less, and it wavers."""
    rng, contours = np.random.default_rng(seed), reading.contours
    points = contours.points @ (1, 1j)
    usual, chord = points.mean(axis=0), abs(points[:, -1] - points[:, 0]).mean()

    def smooth(*shape: int) -> np.ndarray:
        values = gaussian_filter(rng.normal(size=(*shape, 2)) @ (1, 1j), (8, 2)[-len(shape) :])
        return np.asarray(values / abs(values).mean())

    bent = usual + 0.06 * chord * smooth(len(usual)) + 0.02 * chord * smooth(*points.shape)
    moved = bent + (points - usual) * (0.8 + 0.25 * smooth(len(usual)))
    return replace(reading, contours=replace(contours, points=np.dstack([moved.real, moved.imag])))


def replaced() -> Iterator[Row]:
    """One phone's frames replaced by those of another."""
    words = []
    for clip, model in spoken():
        words += [_scored(clip, word) for word in assess(clip.reading, model=model).words]
        for word, reading in replacements(clip.reading):
            words.append(_scored(clip, assess(reading, model=model).words[word], "replaced"))
    yield _summary(words)


def habits() -> Iterator[Row]:
    """Every instance of a phone claimed as another. The sound is named if one of its instances is flagged."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for clip, model in spoken():
        reading = in_step(clip.reading, model)
        for said, claims in CLAIMS.items():
            places = tokens(reading, said)
            for claim in claims if len(places) >= 3 else ():
                words = assess(claiming(reading, places, claim), model=model).words
                flagged = {i for i, word in enumerate(words) if _scored(clip, word).flagged}
                blamed = {(i, int(np.argmax([p.log_odds if p else -np.inf for p in words[i].phones]))) for i in flagged}
                wrong = {word for word, _ in places}
                for group in ("vowels" if said in VOWELS else f"{said} claimed as {claim}", "all"):
                    counts[group].update(readings=1, named=bool(blamed & set(places)), wrong=len(wrong))
                    counts[group].update(caught=len(flagged & wrong), good=len(words) - len(wrong))
                    counts[group].update(false=len(flagged - wrong))
    for group, n in sorted(counts.items(), key=lambda item: (item[0] == "all", item[0])):
        yield {
            "claim": group,
            "sound named": f"{n['named']} of {n['readings']}",
            "its words flagged": f"{n['caught'] / n['wrong']:.0%}",
            "other words flagged": f"{n['false'] / n['good']:.1%}",
        }


def offsets() -> Iterator[Row]:
    """The frames' times are moved; or the frames that an early picture would lack are cut off as well."""
    for name, cut in (("times moved", False), ("and frames before the audio's start or after its end lost", True)):
        errors = []
        for clip, model in spoken():
            contours = clip.reading.contours
            for added in np.linspace(-2, 2, 9):
                times = contours.times - added
                kept = (times >= 0) & (times <= contours.times[-1]) | (not cut)
                columns = {key: column[kept] for key, column in (vars(contours) | {"times": times}).items()}
                if np.ptp(times[kept], axis=0) > 0.5 if kept.any() else False:
                    found = find_offset(replace(clip.reading, contours=replace(contours, **columns)), model)
                    errors.append(np.inf if found is None else abs(found - added))
        within = f"{np.mean(np.array(errors) <= 0.05):.1%} of {len(errors)}"
        yield {"offset": name, "within 50 ms": within, "median error, ms": round(1000 * float(np.median(errors)))}


def other_words() -> Iterator[Row]:
    """Each clip's pictures with the words of the next clip of another sentence."""
    cases, found, flagged, words = list(spoken()), Counter[str](), 0, 0
    for (clip, model), (other, _) in zip(cases, cases[5:] + cases[:5], strict=True):
        reading = in_step(replace(clip.reading, words=other.reading.words), model)
        found["nothing fits" if reading.offset is None else "judged"] += 1
        judged = [_scored(clip, word) for word in assess(reading, model=model).words]
        flagged, words = flagged + sum(word.flagged for word in judged), words + len(judged)
    yield {**found, "words flagged": f"{flagged} of {words}"}


def contrasts() -> Iterator[Row]:
    """Natives' own separations, and a merged pair's: half the tokens of one phone are claimed as the other."""
    kept: dict[tuple[str, str], list[Contrast]] = defaultdict(list)
    merged: dict[tuple[str, str], list[Contrast]] = defaultdict(list)
    for clip, model in spoken():
        reading = in_step(clip.reading, model)
        for contrast in assess(reading, model=model).contrasts:
            kept[contrast.phones].append(contrast)
            one, other = contrast.phones
            without = claiming(reading, tokens(reading, other), "HH")
            same = assess(claiming(without, tokens(reading, one)[::2], other), model=model).contrasts
            merged[contrast.phones] += [found for found in same if found.phones == contrast.phones]
    for pair, found in kept.items():
        row: Row = {"pair": ", ".join(pair)}
        for name, group in (("natives", found), ("merged", merged[pair])):
            middle = np.median([contrast.separation for contrast in group]) if group else np.nan
            row[f"{name}: median separation"] = f"{middle:.2f} of {len(group)}"
        yield row | {"natives called merged": list(map(state_of, found)).count("merged")}


def faults() -> Iterator[Row]:
    """A fault in the middle of each clip of three seconds or more. New flags are those that the clip did not have."""

    def frozen(reading: Reading, middle: float) -> Reading:
        contours = reading.contours
        held = np.where(abs(contours.times - middle) < 0.6, contours.nearest(middle - 0.6), contours.frames)
        return replace(reading, contours=replace(contours, points=contours.points[held], landmarks=None))

    kinds: dict[str, Callable[[Reading, float], Reading]] = {
        "none": lambda reading, _: reading,
        "frozen for 1.2 s": frozen,
        "probe turned by 10°": lambda reading, middle: moved(reading, 10, 1, middle),
        "probe turned by 4°": lambda reading, middle: moved(reading, 4, 1, middle),
        "zoomed by 25%": lambda reading, middle: moved(reading, 0, 1.25, middle),
        "every third word lost": lambda reading, _: replace(
            reading, words=tuple(w if i % 3 else replace(w, start=0, end=0) for i, w in enumerate(reading.words))
        ),
    }
    for name, fault in kinds.items():
        n = Counter[str]()
        for clip, model in spoken():
            if clip.reading.spans[-1, 1] - clip.reading.spans[0, 0] >= 3:
                before = assess(in_step(clip.reading, model), model=model).words
                faulty = in_step(fault(clip.reading, float(np.median(clip.reading.spans))), model)
                after = assess(faulty, model=model)
                pairs = zip(before, after.words, strict=True)
                new = sum(_scored(clip, b).flagged and not _scored(clip, a).flagged for a, b in pairs)
                n.update(clips=1, words=len(before), noted=bool(after.notes), new=new)
        yield {
            "fault": name,
            "noted": f"{n['noted']} of {n['clips']}",
            "new flags": f"{n['new']} of {n['words']}",
        }


TABLES: dict[str, Callable[[], Iterator[Row]]] = {
    "Another phone claimed, with no references": by_input,
    "From video, by pair": by_pair,
    "From video, by speaker": by_speaker,
    "One phone's frames replaced": replaced,
    "Every instance of a phone claimed wrongly, three or more": habits,
    "Offsets from -2 to 2 s": offsets,
    "Another sentence's words": other_words,
    "Contrasts": contrasts,
    "Faults of the picture": faults,
}
