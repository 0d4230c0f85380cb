"""Fit how the tongue's evidence is added to the audio's, on native sentences with another phone claimed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import minimize

from tongue.articulation.assess import assess
from tongue.articulation.model import NativeModel
from tongue.articulation.results import WordEvidence
from tongue.core.paths import downloads
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.feedback.calibration import FOLDER, Joint, save_fitted
from tongue.io.files import open_recording
from tongue.speech.acoustics import new_encoder
from tongue.speech.scoring import score
from tongue.speech.wav2vec2 import RATE, Encoder
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.train import train
from tongue.training.articulation.trials import claimed_trials

_NATIVE_SHARE = 90
"""The percentile of natives' good words up to which a shape adds no doubt, and a word clearly sounds right."""


@dataclass(frozen=True)
class Case:
    speaker: str
    word: Word
    """With the audio's evidence."""
    seen: WordEvidence
    wrong: bool


def cases(sentences: Path, cache: Path) -> Iterator[Case]:
    """The spoken clips' words as said, and each trial's word. The tongue's model never saw its speaker."""
    clips = load_clips(sentences, cache)
    held_out = train(clips).held_out
    for clip in (clip for clip in clips if clip.spoken):
        samples, encoder = open_recording(sentences / clip.reading.name).audio(RATE), new_encoder()
        assert samples is not None
        model = held_out[clip.speaker]
        yield from (Case(clip.speaker, *both, False) for both in _evidence(clip.reading, model, samples, encoder))
        for trial in claimed_trials([clip], held_out):
            yield Case(clip.speaker, *_evidence(trial.reading, model, samples, encoder)[trial.word], True)


def _evidence(
    reading: Reading, model: NativeModel, samples: np.ndarray, encoder: Encoder
) -> list[tuple[Word, WordEvidence]]:
    heard = score(samples, reading.words, encoder=encoder)
    return list(zip(heard, assess(reading, model=model).words, strict=True))


def fit(found: Sequence[Case]) -> Joint:
    """The tongue's weight is its coefficient over the audio's, in a logistic regression on each word's worst phone."""
    audio, tongue = np.array([_worst(case) for case in found]).T
    wrong = np.array([case.wrong for case in found])
    sounds_right, neutral = (np.nanpercentile(log_odds[~wrong], _NATIVE_SHARE) for log_odds in (audio, tongue))
    heard = np.isfinite(audio)
    inputs = np.column_stack([audio, np.nan_to_num(tongue - neutral).clip(0), np.ones(len(found))])[heard]
    signs = np.where(wrong[heard], 1, -1)

    def log_loss(coefficients: np.ndarray) -> float:
        return float(np.logaddexp(0, -signs * (inputs @ coefficients)).mean())

    of_audio, of_tongue, _ = minimize(log_loss, np.zeros(3)).x
    weight = np.clip(of_tongue / of_audio, 0, 1)  # no more than the audio's, which alone has met learners' ratings
    return Joint(*np.round([weight, neutral, sounds_right], 3).tolist())


def _worst(case: Case) -> tuple[float, float]:
    """The highest log odds of a word's phones, by the audio and by the tongue; NaN where there are none."""
    audio, tongue = (
        max((evidence.log_odds for evidence in phones if evidence), default=np.nan)
        for phones in ([phone.audio for phone in case.word.phones], case.seen.phones)
    )
    return audio, tongue


def main(
    sentences: Annotated[Path, typer.Argument(help="The folder of native sentences, with clips.csv and phones.csv.")],
    cache: Annotated[Path | None, typer.Option(help="A folder in which to keep the clips' contours.")] = None,
) -> None:
    """Run this after training the speech heads or the tongue model."""
    joint = fit(list(cases(sentences, cache or downloads() / "contours")))
    save_fitted(FOLDER / "joint.json", joint)
    print(joint)


if __name__ == "__main__":
    typer.run(main)
