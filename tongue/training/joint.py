"""Fit how the tongue's evidence is added to the audio's, on native sentences with another phone claimed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tongue.articulation.assess import assess
from tongue.articulation.model import NativeModel
from tongue.articulation.results import WordEvidence
from tongue.core.paths import downloads
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.feedback.calibration import FOLDER, Joint, Limits, save_fitted, shipped_calibration
from tongue.feedback.verdicts import tongue_support
from tongue.io.files import open_recording
from tongue.speech.acoustics import new_encoder
from tongue.speech.encoder import RATE, Encoder
from tongue.speech.scoring import score
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.train import train
from tongue.training.articulation.trials import claimed_trials
from tongue.training.logistic import logistic_regression

_NATIVE_SHARE = 90
"""The percentile of natives' good words, by the audio, up to which a word sounds right and is never flagged."""

_NATIVE_REACH = 99
"""The percentile of natives' good phones, by the tongue, up to which a shape adds no doubt."""


@dataclass(frozen=True)
class Case:
    speaker: str
    word: Word
    """With the audio's evidence."""
    seen: WordEvidence
    limits: Limits
    """The tongue's. Like its model, they were set without this speaker."""
    claimed: int | None = None
    """The index of the phone that was claimed in place of another; None for a good word."""


def cases(sentences: Path, cache: Path) -> Iterator[Case]:
    """The spoken clips' words as said, and each trial's word."""
    clips = load_clips(sentences, cache)
    held_out = train(clips).held_out
    for clip in (clip for clip in clips if clip.spoken):
        samples, encoder = open_recording(sentences / clip.reading.name).audio(RATE), new_encoder()
        assert samples is not None
        judge = held_out[clip.speaker]
        for word, seen in _evidence(clip.reading, judge.model, samples, encoder):
            yield Case(clip.speaker, word, seen, judge.limits)
        for trial in claimed_trials([clip]):
            word, seen = _evidence(trial.reading, judge.model, samples, encoder)[trial.word]
            yield Case(clip.speaker, word, seen, judge.limits, trial.phone)


def _evidence(
    reading: Reading, model: NativeModel, samples: np.ndarray, encoder: Encoder
) -> list[tuple[Word, WordEvidence]]:
    heard = score(samples, reading.words, encoder=encoder)
    return list(zip(heard, assess(reading, model=model).words, strict=True))


def fit(found: Sequence[Case], audio: Limits) -> Joint:
    """The tongue's weight is its coefficient over the audio's, in a logistic regression on claimed phones and the
    phones of good words. It and the most change are in the audio's own units, whatever those are."""
    rows = np.array(
        [
            (
                phone.audio.log_odds,
                tongue_support(phone.audio, case.seen.ratios.get(index, {})),
                1,
                index == case.claimed,
            )
            for case in found
            for index, phone in enumerate(case.word.phones)
            if phone.audio and case.claimed in (None, index)
        ]
    )
    of_audio, of_tongue, _ = logistic_regression(rows[:, :3], rows[:, 3] > 0)
    good = (
        [phone.audio.log_odds for phone in case.word.phones if phone.audio] for case in found if case.claimed is None
    )
    sounds_right = np.percentile([max(phones) for phones in good if phones], _NATIVE_SHARE)
    reach = max(0, np.percentile(rows[rows[:, 3] == 0, 1], _NATIVE_REACH))
    return Joint(*np.round([of_tongue / of_audio, reach, max(0, audio.different_above - sounds_right)], 3).tolist())


def main(
    sentences: Annotated[Path, typer.Argument(help="The folder of native sentences, with clips.csv and phones.csv.")],
    cache: Annotated[Path | None, typer.Option(help="A folder in which to keep the clips' contours.")] = None,
) -> None:
    """Run this after the audio's scorer or limits change, or the tongue's model."""
    joint = fit(list(cases(sentences, cache or downloads() / "contours")), shipped_calibration().audio)
    save_fitted(FOLDER / "joint.json", joint)
    print(joint)


if __name__ == "__main__":
    typer.run(main)
