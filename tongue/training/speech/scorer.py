"""Train the network that scores the phones of a phrase."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tongue.speech.description import CLASSES, MEANT, SUMMARIES, context, in_context
from tongue.speech.scoring import SAID
from tongue.training.speech.examples import Example

KEPT_COMPONENTS = 128
_WIDTH, _BATCH = 96, 700
"""A batch is counted in phones."""
_CLAIMS_ALONE = 0.5
"""Log odds: what is taken off a doubt that only the network of claims has."""

Piece = tuple[Example, slice, np.ndarray]
"""Some of an example's phones, and the context that they are heard in."""


class _Network(nn.Module):
    """(batch, phones, n) descriptions to logits: wrong, a vowel added, and each of `SAID`."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.phone = nn.Sequential(nn.Dropout(0.3), nn.Linear(size - KEPT_COMPONENTS, _WIDTH))
        self.voice = nn.Sequential(nn.Dropout(0.5), nn.Linear(KEPT_COMPONENTS, _WIDTH))
        self.voice_by_phone = nn.Sequential(nn.Dropout(0.3), nn.Linear(KEPT_COMPONENTS, _WIDTH))
        self.meant = nn.Linear(CLASSES, _WIDTH)
        self.summaries = nn.Linear(SUMMARIES.stop - SUMMARIES.start, _WIDTH)
        self.phrase = nn.GRU(_WIDTH, _WIDTH // 3, batch_first=True, bidirectional=True)
        self.last = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(_WIDTH + 2 * (_WIDTH // 3), _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 2 + len(SAID))
        )

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        phone, voice = descriptions[..., :-KEPT_COMPONENTS], descriptions[..., -KEPT_COMPONENTS:]
        # With much say, the components let the network learn each training speaker by heart.
        timbre = 0.15 * self.voice(voice) + 0.3 * self.voice_by_phone(voice) * self.meant(phone[..., MEANT])
        hidden = nn.functional.gelu(self.phone(phone) + self.summaries(phone[..., SUMMARIES]) + timbre)
        logits = self.last(torch.cat([hidden, self.phrase(hidden)[0]], dim=2))
        # What was said starts from what the classifier heard, whose silence stands for a phone left out.
        return torch.cat([logits[..., :2], logits[..., 2:] + 4 * phone[..., :CLASSES]], dim=2)


class Scorer(nn.Module):
    """Raters forgive a fluent speaker almost anything, so a network that learns from them alone misses a plain
    substitution. One that also learns from false claims finds those, but follows the raters less well."""

    def __init__(self, by_raters: _Network, by_claims: _Network) -> None:
        super().__init__()
        self.by_raters, self.by_claims = by_raters, by_claims

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        rated, claimed = self.by_raters(descriptions)[..., :1], self.by_claims(descriptions)
        wrong = torch.maximum(0.7 * rated + 0.3 * claimed[..., :1], claimed[..., :1] - _CLAIMS_ALONE)
        return torch.cat([wrong, claimed[..., 1:]], dim=2)

    def logits(self, descriptions: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return np.asarray(self.eval()(torch.from_numpy(descriptions).float()[None])[0])


def _pieces(examples: Sequence[Example], rng: np.random.Generator) -> list[Piece]:
    """Each example alone or amid its speaker's other sentences, and sometimes a word of it alone, as in a drill."""
    sentences = defaultdict(list)
    for example in examples:
        if not (example.claimed and example.utterance.rated):
            sentences[example.utterance.speaker].append(example.descriptions)
    pieces = []
    for example in examples:
        own, count = sentences[example.utterance.speaker], len(example.words)
        others = [own[index] for index in rng.permutation(len(own))[: rng.choice([0, 0, 3, 10, 19])]]
        size = count - count % 4 if count > 16 else count
        start = int(rng.integers(count - size + 1))
        pieces.append((example, slice(start, start + size), context([example.descriptions, *others])))
        if rng.random() < 0.5:
            word = np.flatnonzero(example.words == rng.choice(example.words))
            pieces.append((example, slice(word[0], word[-1] + 1), context([example.descriptions[word]])))
    return pieces


def _batches(pieces: Sequence[Piece], rng: np.random.Generator) -> list[list[Piece]]:
    """Pieces of one length in each batch, so that none is padded."""
    by_length = defaultdict(list)
    for piece in pieces:
        by_length[piece[1].stop - piece[1].start].append(piece)
    batches = [
        [own[index] for index in part]
        for length, own in by_length.items()
        for part in np.array_split(rng.permutation(len(own)), -(-len(own) * length // _BATCH))
    ]
    return [batches[index] for index in rng.permutation(len(batches))]


def _loss(network: _Network, batch: Sequence[Piece]) -> torch.Tensor:
    def stacked(name: str) -> torch.Tensor:
        return torch.from_numpy(np.stack([getattr(example, name)[rows] for example, rows, _ in batch]))

    def binary(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        return binary_cross_entropy_with_logits(logits, truth.nan_to_num(), reduction="none") * ~truth.isnan()

    descriptions = np.stack([in_context(example.descriptions[rows], recording) for example, rows, recording in batch])
    logits, wrong = network(torch.from_numpy(descriptions)), stacked("wrong").float()
    naming = cross_entropy(logits[..., 2:].transpose(1, 2), stacked("said"), ignore_index=-1, reduction="none")
    losses = (
        binary(logits[..., 0], wrong) * stacked("weights")
        + 0.1 * binary(logits[..., 1], stacked("added").float())
        + naming * torch.where(wrong == 1, 0.1, 0.01)
    )
    is_rated = torch.tensor([bool(example.utterance.rated) and not example.claimed for example, _, _ in batch])
    by_word = _word_loss(logits[..., 0], wrong, stacked("words"))[is_rated]
    return (losses.sum() + 0.5 * by_word.sum()) / _BATCH


def _word_loss(log_odds: torch.Tensor, wrong: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
    """A word is judged by its worst phone, so that is held to the word's worst rating. Its phones share the loss."""
    same_word = words[:, :, None] == words[:, None, :]
    worst = log_odds[:, None].masked_fill(~same_word, -30).amax(dim=2)
    rated = wrong.nan_to_num(-1)[:, None].masked_fill(~same_word, -1).amax(dim=2)
    truth = ((rated - 0.15) / 0.5).clamp(0, 1)  # from 0 at a rating of 1.7 to 1 at 0.7
    return binary_cross_entropy_with_logits(worst, truth, reduction="none") * (rated >= 0) / same_word.sum(dim=2)


def train(examples: Sequence[Example], epochs: int, seed: int) -> Scorer:
    unclaimed = [example for example in examples if not example.claimed]
    return Scorer(_train(unclaimed, epochs, seed), _train(examples, epochs, seed)).eval()


def _train(examples: Sequence[Example], epochs: int, seed: int) -> _Network:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    batches = [batch for _ in range(epochs) for batch in _batches(_pieces(examples, rng), rng)]
    network = _Network(examples[0].descriptions.shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        _loss(network, batch).backward()
        optimizer.step()
        schedule.step()
    return network
