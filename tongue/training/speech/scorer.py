"""Train the two networks that score each phone from its description."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tongue.speech.acoustics import CLASSES
from tongue.speech.description import MEASURES
from tongue.speech.scoring import SAID
from tongue.training.speech.examples import Example
from tongue.training.speech.recogniser import KEPT_COMPONENTS

_WIDTH, _BATCH = 96, 512
_FOR_SUBSTITUTION = {"native": 2.6, "annotated": 0.8, "japanese": 0.5, "katakana": 0.5, "synthetic": 0.5}
_FOR_DEGREE = {"native": 0.5, "rated": 1.0}
"""The say that a phone of each kind of speech has."""
_CLAIM_WEIGHT = 0.33
_ERROR_WEIGHTS = torch.tensor([1.0, 4.0])
"""Of a wrong phone and of an added vowel. Natives hardly ever add one, so that output can afford to be bolder."""
_RIGHT_BELOW, _WRONG_ABOVE = 0.05, 0.6
"""The raters' mean is stretched between these, so that it is nearer to a verdict."""


class _Network(nn.Module):
    """(phones, n) descriptions to logits: wrong, a vowel added, and each of `SAID`. `timbre` scales the principal
    components, with much of which the network learns its speakers by heart."""

    def __init__(self, size: int, timbre: float) -> None:
        super().__init__()
        self.timbre = timbre
        self.phone = nn.Sequential(nn.Dropout(0.25), nn.Linear(size - KEPT_COMPONENTS, _WIDTH))
        self.components = nn.Sequential(nn.Dropout(0.3), nn.Linear(KEPT_COMPONENTS, 2 * _WIDTH))
        self.measures = nn.Linear(2 * MEASURES, _WIDTH)
        self.heard, self.meant = nn.Linear(2 * len(CLASSES), _WIDTH), nn.Linear(len(CLASSES), _WIDTH)
        self.last = nn.Sequential(nn.GELU(), nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 2 + len(SAID)))

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        phone, components = descriptions[:, :-KEPT_COMPONENTS], descriptions[:, -KEPT_COMPONENTS:]
        meant, heard = phone[:, : len(CLASSES)], phone[:, len(CLASSES) : 3 * len(CLASSES)]
        timbre = self.timbre * self.components(components)
        # What was heard counts differently for each phone that is meant.
        by_phone = (self.heard(heard) + timbre[:, :_WIDTH]) * self.meant(meant)
        plain = self.phone(phone) + self.measures(phone[:, -2 * MEASURES :]) + timbre[:, _WIDTH:] / 2
        return torch.as_tensor(self.last(plain + by_phone))


class Scorer(nn.Module):
    """Gives the rows that `speech.scoring.evidence` takes.

    One network learns what was said from transcriptions and false claims. The other learns degree from the raters, who
    forgive an accent but notice a word that is garbled. As one network, they do both less well.
    """

    def __init__(self, substitution: _Network, degree: _Network) -> None:
        super().__init__()
        self.substitution, self.degree = substitution, degree
        self.degree_offset = 0.0
        """Puts the raters' log odds on the scale of the others. It is fitted with the limits."""

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        degree = self.degree(descriptions)[:, :1] + self.degree_offset
        return torch.cat([degree, self.substitution(descriptions)], dim=1)


def train(examples: Sequence[Example], seed: int) -> Scorer:
    substitution = _train(examples, _FOR_SUBSTITUTION, epochs=3, timbre=0.3, seed=seed)
    degree = _train([own for own in examples if not own.claimed], _FOR_DEGREE, epochs=2.5, timbre=0.6, seed=seed)
    return Scorer(substitution, degree).eval()


def _train(
    everything: Sequence[Example], say: Mapping[str, float], epochs: float, timbre: float, seed: int
) -> _Network:
    torch.manual_seed(seed)
    examples = [example for example in everything if example.kind in say]
    descriptions, wrong, added, said = (
        torch.from_numpy(np.concatenate([getattr(example, name) for example in examples]))
        for name in ("descriptions", "wrong", "added", "said")
    )
    if "rated" in say:
        wrong = ((wrong - _RIGHT_BELOW) / (_WRONG_ABOVE - _RIGHT_BELOW)).clamp(0, 1)
    truth = torch.column_stack([wrong, added]).float()
    weights = np.repeat(
        [say[own.kind] * (_CLAIM_WEIGHT if own.claimed else 1) for own in examples],
        [len(own.wrong) for own in examples],
    )
    steps = max(10, int(epochs * len(weights) / _BATCH))
    batches = np.random.default_rng(seed).choice(len(weights), (steps, _BATCH), p=weights / weights.sum())

    network = _Network(descriptions.shape[1], timbre)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.35, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps, pct_start=0.2)
    for batch in torch.from_numpy(batches):
        logits, own = network(descriptions[batch].float()), truth[batch]
        errors = ~own.isnan() * binary_cross_entropy_with_logits(
            logits[:, :2], own.nan_to_num(), pos_weight=_ERROR_WEIGHTS, reduction="none"
        )
        naming = cross_entropy(logits[:, 2:], said[batch], ignore_index=-1, reduction="none")
        loss = (errors.sum(dim=1) + 0.2 * naming * (own[:, 0] > 0)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network
