"""Word times from audio alone, on real speech."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.audio import Recording, recording_of
from benchmarks.data import DATA, SAME_WORDS
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.io.textgrid import read_words
from tongue.speech.accents import WEAK_WORDS
from tongue.speech.acoustics import new_encoder
from tongue.speech.align import align
from tongue.speech.encoder import RATE
from tongue.speech.passage import WOLF, parse
from tongue.training.speech import corpus
from tongue.training.speech.figures import Row, is_passed, share

_DELAY = 419
"""Samples: no whole number of frames."""
_LIST_WORDS = 6


def same_words(delays: int = 1) -> Row:
    """Each further delay adds 26 ms of silence to the start, which tips the cases that are close."""
    inside = []
    for stem in SAME_WORDS:
        path = DATA / "same-words" / f"{stem}.avi"
        samples, given = corpus.recorded(path)(), read_words(path.parent / "word-times" / f"{stem}.TextGrid")
        for delay in range(0, delays * _DELAY, _DELAY):
            found = align(np.pad(samples, (delay, 0)), parse("watch fishing gloves spider"), path)
            middles = [(word.start + word.end) / 2 - delay / RATE if word.said else np.nan for word in found]
            inside += [word.start <= middle <= word.end for word, middle in zip(given, middles, strict=True)]
    data = f"same-words at {delays} delays" if delays > 1 else "same-words"
    return {"data": f"{data}: middle inside the model-labelled interval", "words": len(inside), "right": sum(inside)}


def learner_audio() -> Row:
    """Passages of ten sentences, with every fourth left out of the text, in each of the four ways."""
    rows, inside = corpus.rows_of(DATA / "learner-audio" / "prompts.csv"), []
    for passage in (rows[start : start + 10] for start in range(0, len(rows), 10)):
        sounds = [corpus.recorded(DATA / "learner-audio" / row["file"])() for row in passage]
        edges, encoder = np.cumsum([0, *map(len, sounds)]) / RATE, new_encoder()
        for phase in range(4):
            kept = [i for i in range(len(passage)) if i % 4 != phase]
            text = parse(" ".join(f"{passage[i]['text']}." for i in kept))
            words = align(np.concatenate(sounds), text, Path("passage"), encoder=encoder)
            inside += [w.said and np.searchsorted(edges, (w.start + w.end) / 2) - 1 == kept[w.sentence] for w in words]
    return {"data": "learner-audio: in their own sentence", "words": len(inside), "right": share(inside)}


def _word_list(recording: Recording) -> list[tuple[str, np.ndarray]]:
    """Some different words that every rater passed, each cut out with a pause around it."""
    passed = [scored.word for scored in recording.scored() if is_passed(scored)]
    words = {word.text[:4]: word for word in passed if word.duration > 0.3 and word.text not in WEAK_WORDS}
    return [
        (word.text, np.pad(recording.samples[round(word.start * RATE) : round(word.end * RATE)], RATE // 3))
        for word in list(words.values())[:_LIST_WORDS]
    ]


def _sure(words: Sequence[Word]) -> list[int]:
    return [
        i
        for i, word in enumerate(words)
        if word.said and word.confidence >= shipped_calibration().audio.least_confidence
    ]


def retakes(every: int = 1) -> Iterator[Row]:
    """For each held-out learner: every one and every two words of a list that is cut from their sentences, and single
    sentences given as the Wolf passage and as another of their sentences."""
    found, invented, accepted = [], [], []
    for sentences in list(corpus.by_speaker(corpus.rated_learners(DATA, held_out=True)).values())[::every]:
        cut = _word_list(recording_of(sentences[-4:]))
        text, numbers = parse("\n".join(word for word, _ in cut)), range(len(cut))
        for said in [*combinations(numbers, 1), *list(combinations(numbers, 2))[::3]]:
            samples = np.concatenate([cut[number][1] for number in said])
            placed = _sure(Recording((), samples, np.zeros(0), new_encoder()).words(text))
            found += [number in placed for number in said]
            invented.append(not set(placed) <= set(said))
        for own, other in zip(sentences[-4:], sentences[-8:-4], strict=True):
            recording = recording_of([own])
            accepted += [
                any(w.said for w in recording.words(parse(claimed))) for claimed in (WOLF, " ".join(other.words))
            ]
    yield {"data": "retakes of one or two words of a list: found", "words": len(found), "right": share(found)}
    yield {"data": "those retakes: no word invented", "words": len(invented), "right": share(~np.array(invented))}
    yield {"data": "a sentence of another text: refused", "words": len(accepted), "right": share(~np.array(accepted))}
