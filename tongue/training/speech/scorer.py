"""Train the network that scores the phones of a phrase."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tongue.speech.description import CLASSES
from tongue.speech.scoring import SAID
from tongue.training.speech.examples import Example

KEPT_COMPONENTS = 128
_WIDTH, _BATCH = 96, 32
CLAIM_WEIGHT = 0.4
SYN_WEIGHT = 0.4


class Scorer(nn.Module):
    """(batch, phones, n) descriptions to logits: wrong, a vowel added, and each of `SAID`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.phone = nn.Sequential(nn.Dropout(0.05), nn.Linear(size - KEPT_COMPONENTS, _WIDTH))
        self.voice = nn.Sequential(nn.Dropout(0.4), nn.Linear(KEPT_COMPONENTS, _WIDTH))
        self.phrase = nn.GRU(_WIDTH, _WIDTH // 3, batch_first=True, bidirectional=True)
        self.last = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(_WIDTH + 2 * (_WIDTH // 3), _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 2 + len(SAID))
        )

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        phone, voice = descriptions[..., :-KEPT_COMPONENTS], descriptions[..., -KEPT_COMPONENTS:]
        hidden = nn.functional.gelu(self.phone(phone) + 0.3 * self.voice(voice))
        logits = self.last(torch.cat([hidden, self.phrase(hidden)[0]], dim=2))
        # What was said starts from what the classifier heard, whose silence stands for a phone left out.
        return torch.cat([logits[..., :2], logits[..., 2:] + 4 * phone[..., :CLASSES]], dim=2)

    def logits(self, descriptions: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return np.asarray(self.eval()(torch.from_numpy(descriptions).float()[None])[0])


def _batches(examples: Sequence[Example], rng: np.random.Generator) -> list[list[tuple[Example, slice]]]:
    """Pieces of one length in each batch, so that none is padded. Some are single words, as in a drill."""
    by_length: dict[int, list[tuple[Example, slice]]] = {}
    for example in examples:
        word = np.flatnonzero(example.words == rng.choice(example.words))
        size = len(example.words)
        size -= size % 4 if size > 16 else 0
        start = int(rng.integers(len(example.words) - size + 1))
        for piece in (slice(start, start + size), slice(word[0], word[-1] + 1)):
            by_length.setdefault(piece.stop - piece.start, []).append((example, piece))
    batches = []
    for length, pieces in by_length.items():
        order = rng.permutation(len(pieces))
        for part in np.array_split(order, -(-len(order) * length // (_BATCH * 20))):
            batches.append([pieces[index] for index in part])
    return [batches[index] for index in rng.permutation(len(batches))]


def _weight(example: Example) -> float:
    if example.utterance.kind == "synthetic":
        return SYN_WEIGHT
    return CLAIM_WEIGHT if example.claimed else 1.0


def _loss(scorer: Scorer, batch: Sequence[tuple[Example, slice]]) -> torch.Tensor:
    def stacked(name: str) -> torch.Tensor:
        return torch.from_numpy(np.stack([getattr(example, name)[piece] for example, piece in batch]))

    def binary(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        return binary_cross_entropy_with_logits(logits, truth.nan_to_num(), reduction="none") * ~truth.isnan()

    logits, wrong = scorer(stacked("descriptions").float()), stacked("wrong").float()
    naming = cross_entropy(logits[..., 2:].transpose(1, 2), stacked("said"), ignore_index=-1, reduction="none")
    losses = binary(logits[..., 0], wrong) + 0.3 * binary(logits[..., 1], stacked("added").float())
    losses = losses + naming * torch.where(wrong == 1, 0.3, 0.03)
    return (losses * torch.tensor([_weight(example) for example, _ in batch])[:, None]).sum() / (_BATCH * 20)


def train(examples: Sequence[Example], epochs: int, seed: int) -> Scorer:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    batches = [batch for _ in range(epochs) for batch in _batches(examples, rng)]
    scorer = Scorer(examples[0].descriptions.shape[1])
    optimizer = torch.optim.AdamW(scorer.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        _loss(scorer, batch).backward()
        optimizer.step()
        schedule.step()
    return scorer.eval()
