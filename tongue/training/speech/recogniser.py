"""Train the network that recognises, in each frame, the phone that was said and the phone that was meant."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import gelu, nll_loss

from tongue.speech.acoustics import CLASSES, SILENCE, Frames
from tongue.training.speech.dataset import COMPONENTS, Utterance
from tongue.training.speech.labels import MEANT, SAID, UNKNOWN, Targets

KEPT_COMPONENTS = 128
"""How many of the principal components go on to the scorer."""
_WIDTH, _CHUNK, _BATCH = 256, 20, 48
_DRAWN = {"native": 1.0, "annotated": 1.3, "rated": 0.35, "japanese": 0.8, "katakana": 0.6, "synthetic": 0.6}
"""How often a frame of each kind of speech is drawn."""
_ERROR_WEIGHT = 3.0
"""Of a frame in which an annotator heard another phone. These are few, and the encoder leans to the word meant."""


class _Context(nn.Module):
    """Mixes each frame with those `reach` frames to each side."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach, self.norm, self.mix = reach, nn.LayerNorm(_WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        reach, padded = self.reach, nn.functional.pad(self.norm(hidden), (0, 0, self.reach, self.reach))
        around = torch.cat([padded[:, : -2 * reach], padded[:, reach:-reach], padded[:, 2 * reach :]], dim=2)
        return hidden + gelu(self.mix(around))


class Recogniser(nn.Sequential):
    """(batch, frames, components) to (batch, frames, 2, classes) log probabilities."""

    def __init__(self) -> None:
        super().__init__(
            nn.Linear(COMPONENTS, _WIDTH),
            nn.GELU(),
            nn.Dropout(0.15),
            _Context(1),
            _Context(2),
            nn.Dropout(0.1),
            nn.Linear(_WIDTH, 2 * len(CLASSES)),
            nn.Unflatten(2, (2, len(CLASSES))),
            nn.LogSoftmax(dim=3),
        )


class Ensemble(nn.Module):
    """(frames, components) to the rows of `Frames`, by the mean of some recognisers' log probabilities."""

    def __init__(self, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, components: torch.Tensor) -> torch.Tensor:
        mean = torch.cat([member(components[None]) for member in self.members]).mean(dim=0)
        return torch.cat([mean.softmax(dim=2).flatten(1), components[:, :KEPT_COMPONENTS]], dim=1)

    def frames(self, utterance: Utterance) -> Frames:
        with torch.no_grad():
            return Frames(self.eval()(torch.from_numpy(utterance.features).float()).numpy())


def train(utterances: Sequence[Utterance], targets: Sequence[Targets], epochs: float, seed: int) -> Recogniser:
    """On short chunks, few of which are silent. What was said may be any accepted phone, with a pull to the usual."""
    torch.manual_seed(seed)
    lengths = [len(utterance.features) for utterance in utterances]
    kinds = np.repeat([utterance.sentence.kind for utterance in utterances], lengths)
    labels = np.concatenate([own.labels for own in targets]).astype(np.int64)
    is_error = (kinds == "annotated") & (labels[:, SAID] != labels[:, MEANT]) & (labels[:, SAID] != UNKNOWN)
    interest = np.repeat([_DRAWN[utterance.sentence.kind] for utterance in utterances], lengths)
    interest = (interest * np.where(labels[:, MEANT] == SILENCE, 0.25, labels[:, MEANT] != UNKNOWN))[
        _CHUNK // 2 : -_CHUNK
    ]
    steps = max(10, int(epochs * interest.sum() / (_CHUNK * _BATCH)))
    starts = np.random.default_rng(seed).choice(len(interest), (steps, _BATCH), p=interest / interest.sum())
    rows = torch.from_numpy(np.concatenate([utterance.features for utterance in utterances]))
    accepted = torch.from_numpy(np.concatenate([own.accepted for own in targets]))
    weights = torch.from_numpy(np.where(is_error, _ERROR_WEIGHT, labels[:, SAID] != UNKNOWN)).float()
    classes = torch.from_numpy(labels)

    recogniser = Recogniser()
    optimizer = torch.optim.AdamW(recogniser.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps, pct_start=0.2)
    for batch in torch.from_numpy(starts):
        chunks = batch[:, None] + torch.arange(_CHUNK)
        output, chunks = recogniser(rows[chunks].float()).flatten(0, 1), chunks.flatten()
        usual = nll_loss(output[:, SAID], classes[chunks, SAID], ignore_index=UNKNOWN, reduction="none")
        any_accepted = -output[:, SAID].masked_fill(~accepted[chunks], -50).logsumexp(dim=1)
        said_loss = ((0.4 * usual + 0.6 * any_accepted) * weights[chunks]).mean()
        loss = said_loss + 0.5 * nll_loss(output[:, MEANT], classes[chunks, MEANT], ignore_index=UNKNOWN)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return recogniser.eval()
