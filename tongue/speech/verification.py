"""Utterance verification: which of the sayings on the search's path are the learner's, and which of them count."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.speech.search import Saying

WEIGHTS = SHIPPED / "models" / "speech-verifier.onnx"
"""From `describe` to the log odds that the learner was saying that word there."""
LEAST_PLACED = 0.25
"""The probability under which a word is called not said."""


def describe(
    sayings: Sequence[Saying], sizes: np.ndarray, sentences: np.ndarray, is_speech: np.ndarray, voice: np.ndarray
) -> np.ndarray:
    """(sayings, n): how well each was heard, alone and with its run through the text, its sentence and the recording.

    `sizes` and `sentences` are each word's number of phones and its sentence. `voice` is from `levels.voice`.
    """
    words, starts, ends = np.array([(saying.word, saying.start, saying.end) for saying in sayings]).T
    phones = np.array([len(saying.segments) for saying in sayings])
    heard = np.array([np.exp(saying.matches / 2).mean() for saying in sayings])
    speech = np.append(0, is_speech.cumsum())
    gap_starts, gap_ends = np.append(0, ends), np.append(starts, len(is_speech))
    talk = speech[gap_ends] - speech[gap_starts]
    steps = np.diff(words, prepend=-1, append=len(sizes))
    opens_sentence = np.diff(sentences, prepend=-1, append=-1) != 0
    pace = np.log((speech[ends] - speech[starts] + 1) / phones)

    def pooled(groups: np.ndarray) -> list[np.ndarray]:
        """Over each saying's group: how well it was heard, its size, and the share of its sentences that it holds."""
        size = np.bincount(groups, phones)[groups]
        asked = [
            sizes[np.isin(sentences, sentences[words[groups == group]])].sum() for group in range(groups.max() + 1)
        ]
        found = [sizes[np.unique(words[groups == group])].sum() for group in range(groups.max() + 1)]
        share = (found / np.maximum(asked, 1))[groups]
        return [np.bincount(groups, phones * heard)[groups] / size, np.log(size), share]

    runs = np.cumsum((steps[:-1] < 1) | (steps[:-1] > 3) | (talk[:-1] > ends - starts + 10))
    own_voice = np.array([_voice_of(voice[saying.start : saying.end]) for saying in sayings])
    departure = own_voice - np.median(own_voice.repeat(np.ceil(phones * heard**2).astype(int), axis=0), axis=0)
    run_departure = np.column_stack([np.bincount(runs, own)[runs] / np.bincount(runs)[runs] for own in departure.T])
    tries = np.bincount(words)[words]
    columns: list[ArrayLike] = [
        heard,
        [saying.matches.mean() for saying in sayings],
        [saying.matches.max() for saying in sayings],
        [np.mean([end - start == 1 for _, start, end in saying.segments]) for saying in sayings],
        np.log(phones),
        pace,
        pace - np.median(pace),
        np.minimum(pace - np.median(pace), 0) * np.minimum(heard - np.median(heard), 0),
        heard - np.median(heard),
        (speech[ends] - speech[starts]) / (ends - starts),
        *(np.log1p(own) for own in (talk[:-1], talk[1:], starts - gap_starts[:-1], gap_ends[1:] - ends)),
        *(own == 1 for own in (steps[:-1], steps[1:])),
        *(own < 1 for own in (steps[:-1], steps[1:])),
        opens_sentence[words],
        opens_sentence[words + 1],
        np.append(0, heard[:-1]) * (steps[:-1] == 1),
        np.append(heard[1:], 0) * (steps[1:] == 1),
        *pooled(runs),
        *pooled(sentences[words]),
        *pooled(np.zeros(len(words), int)),
        np.full(len(words), 1 - talk.sum() / max(1, speech[-1])),
        np.full(len(words), np.log(sizes.sum())),
        np.full(len(words), np.log1p(speech[-1])),
        np.log(tries),
        heard - [heard[words == word].max() for word in words],
        *abs(departure.T),
        *abs(run_departure.T),
        run_departure[:, 1],
    ]
    return np.column_stack(columns).astype(np.float32)


def _voice_of(voice: np.ndarray) -> np.ndarray:
    """The median pitch and level of a word's louder frames."""
    return np.asarray(np.median(voice[voice[:, 1] >= np.percentile(voice[:, 1], 70)], axis=0))


def probabilities(descriptions: np.ndarray) -> np.ndarray:
    return np.asarray(expit(session(WEIGHTS).run(None, {"sayings": descriptions})[0][:, 0]))


def last_sayings(words: np.ndarray, confidence: np.ndarray) -> list[int]:
    """The index of the saying that counts for each word: the one most likely to be the learner's last.

    `words` and `confidence` are by saying. The words must stay in order, and going back for one word must not lose
    those after it, so this is the chain with the most words.
    """
    worth, before = np.zeros(len(words)), np.full(len(words), -1)
    placed = confidence >= LEAST_PLACED
    for index in np.flatnonzero(placed):
        if len(earlier := np.flatnonzero(placed[:index] & (words[:index] < words[index]))):
            before[index] = earlier[worth[earlier].argmax()]
            worth[index] = worth[before[index]]
        later = confidence[index + 1 :][words[index + 1 :] == words[index]]
        worth[index] += 1 + confidence[index] * np.prod(1 - later)
    chain = [int(worth.argmax())] if placed.any() else []
    while chain and before[chain[-1]] >= 0:
        chain.append(int(before[chain[-1]]))
    return chain[::-1]
