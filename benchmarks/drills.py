"""Minimal-pair drills, with no browser: what becomes of right tries, of wrong ones, and of another word altogether.

Each try is the last word of a recording of `rhyming-words`, cut from its carrier sentence. A wrong try is that word
when another of its set is asked for.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.audio import recording_of
from benchmarks.data import DATA
from benchmarks.devices import in_a_room
from tongue.core.signals import Word
from tongue.io.audio import AUDIO_RATE, Audio
from tongue.live.drills import Drill, Prompt, drill_of
from tongue.live.judging import judge_try
from tongue.live.pauses import Pauses
from tongue.speech.encoder import RATE
from tongue.speech.phones import place, sound_of
from tongue.training.speech import corpus

_FADE = 0.01
"""Seconds."""
_LOOPS = 20
_OUTCOMES = ("ok", "unclear", "different", "not counted")


@dataclass(frozen=True, eq=False)
class Token:
    speaker: str
    samples: np.ndarray
    drill: Drill
    """Its first word is the one that was said."""


def _drill(said: str, other: str) -> Drill | None:
    one, two = (place(Word(text, 0, 1)).phones for text in (said, other))
    differing = [own for own, theirs in zip(one, two, strict=False) if own.symbol != theirs.symbol]
    return drill_of(sound_of(differing[0]), [said, other]) if len(one) == len(two) and len(differing) == 1 else None


def tokens(every: int) -> Iterator[Token]:
    rng = np.random.default_rng(0)
    for sentence, others in corpus.rhyming_words(DATA)[::every]:
        drills = [drill for other in others if (drill := _drill(sentence.words[-1], other))]
        recording = recording_of([sentence])
        if drills and (word := recording.words()[-1]).said:
            cut = Audio(recording.samples[round((word.start - _FADE) * RATE) :], RATE).at(AUDIO_RATE)
            fade = (np.arange(len(cut)) / AUDIO_RATE / _FADE).clip(0, 1)
            yield Token(sentence.speaker, 0.5 * cut * fade / abs(cut).max(), drills[rng.integers(len(drills))])


def outcomes(stream: np.ndarray, prompt: Prompt) -> list[str]:
    """The verdict on each utterance in some audio."""
    tries = (judge_try(utterance, prompt) for utterance in Pauses().hear(0, stream))
    return [made.verdict if made else "not counted" for made in tries] or ["not counted"]


def table(every: int = 5) -> Iterator[dict[str, object]]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    found = list(tokens(every))
    for index, token in enumerate(found):
        own = {phone.symbol for phone in token.drill.prompts[0].word.phones}
        others = (other.drill.prompts[0] for other in [*found[index + 1 :], *found[:index]])
        asked = {
            "the word asked for": token.drill.prompts[0],
            "the pair's other word": token.drill.prompts[1],
            "an unrelated word": next(one for one in others if own.isdisjoint(p.symbol for p in one.word.phones)),
        }
        for said, prompt in asked.items():
            outcome = outcomes(in_a_room(0.5, token.samples, 0.5), prompt)[0]
            for talker in ("all", token.speaker):
                counts[talker, said][outcome] += 1
    for (talker, said), count in sorted(counts.items()):
        shares = {name: f"{count[name] / count.total():.1%}" for name in _OUTCOMES}
        yield {"talker": talker, "what was said": said, "tries": count.total(), **shares}


def loops(every: int = 89) -> dict[str, object]:
    """One try, twenty times in a stream with uneven pauses, as the word that it is and as the other of its pair."""
    rng, verdicts = np.random.default_rng(0), []
    for token in tokens(every):
        stream = in_a_room(0.5, *(part for _ in range(_LOOPS) for part in (token.samples, rng.uniform(0.5, 0.8))))
        verdicts += [set(outcomes(stream, prompt)) for prompt in token.drill.prompts]
    return {
        "tries looped": len(verdicts),
        "one verdict throughout": sum(len(own) == 1 for own in verdicts),
        "both right and wrong": sum({"ok", "different"} <= own for own in verdicts),
    }
