"""The first step of training. The speakers are dealt into folds, and each fold gets a recogniser that never hears its
speakers, so that the second step can learn from honest outputs."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from tongue.core.threads import on_all_cores
from tongue.speech import acoustics
from tongue.speech.encoder import Encoder
from tongue.training.speech import corpus, dataset, export, labels, recogniser
from tongue.training.speech.dataset import Utterance
from tongue.training.speech.recogniser import Ensemble

FOLDS = 4
"""As many as there are annotated speakers."""
_EPOCHS = 4

Report = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Fold:
    left_out: list[Utterance]
    recogniser: Ensemble

    def clean(self, kind: str) -> list[Utterance]:
        return [utterance for utterance in self.left_out if utterance.clean and utterance.sentence.kind == kind]


def folds_of(utterances: Sequence[Utterance], report: Report) -> list[Fold]:
    """Align the phones, and train the recognisers."""
    report("Aligning the phones")
    first = Ensemble([recogniser.train(utterances, labels.flat_start(utterances), 1, seed=0)])
    targets = []
    for utterance in utterances:
        frames = first.frames(utterance)
        targets.append(labels.aligned(utterance, frames.meant if utterance.sentence.kind == "rated" else frames.said))
    speakers = sorted({(own.sentence.kind, own.sentence.speaker) for own in utterances})
    fold_of = np.array([speakers.index((own.sentence.kind, own.sentence.speaker)) % FOLDS for own in utterances])
    folds = []
    for fold in range(FOLDS):
        report(f"Training recogniser {fold + 1} of {FOLDS}")
        kept, left_out = (np.flatnonzero(own).tolist() for own in (fold_of != fold, fold_of == fold))
        trained = recogniser.train([utterances[i] for i in kept], [targets[i] for i in kept], _EPOCHS, fold)
        folds.append(Fold([utterances[index] for index in left_out], Ensemble([trained])))
    return folds


@dataclass(frozen=True, eq=False)
class Recognised:
    """What the first step leaves for the second."""

    share: float
    folds: list[Fold]
    natives: list[Utterance]
    """Those of native-accents, on whom the limits are set."""

    @property
    def recognisers(self) -> Ensemble:
        return Ensemble([member for fold in self.folds for member in fold.recogniser.members])


def train_recognisers(data: Path, out: Path, work: Path, share: float, report: Report) -> None:
    """Write the shipped recogniser into `out`, and the `Recognised` to `work`."""
    torch.set_num_threads(1)  # so that the sums do not depend on the number of cores
    rng = np.random.default_rng(0)
    report("Synthesizing speech")
    utterances, projection = dataset.encoded(dataset.training_sentences(data, share, rng), rng, report)
    readers = corpus.native_accents(data)[:: min(20, round(1 / share))]
    natives = list(on_all_cores(lambda own: Utterance(own, Encoder(projection).encode(own.samples()), True), readers))
    recognised = Recognised(share, folds_of(utterances, report), natives)
    for folder in (out, work.parent):
        folder.mkdir(parents=True, exist_ok=True)
    with work.open("wb") as file:
        pickle.dump(recognised, file, pickle.HIGHEST_PROTOCOL)
    export.write_recognisers(projection, recognised.recognisers, out / acoustics.WEIGHTS.name)
