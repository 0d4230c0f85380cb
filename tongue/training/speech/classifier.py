"""Train the classifier of frames. No phone is timed by hand: it aligns its own training data, from a flat start."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import softmax
from torch import nn

from tongue.core.phonetics import VOWELS
from tongue.speech.acoustics import COLUMN, SILENCE
from tongue.speech.description import CLASSES
from tongue.speech.forced import Segment, Segments, force
from tongue.training.speech.utterances import COMPONENTS, Utterance

_WIDTH, _CHUNK, _BATCH = 256, 12, 64
WELL_RATED = 1.8
_NATIVE_WEIGHT = 2.0
"""Learners' well-rated phones are still accented, and there are many more of them."""
_LINEAR_COMPONENTS = 192

Alignment = list[Segments]


class Classifier(nn.Module):
    """(batch, frames, components) to (batch, frames, classes) logits. It sees one frame to each side."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Dropout(0.15), nn.Linear(COMPONENTS, _WIDTH), nn.GELU())
        self.context = nn.Linear(3 * _WIDTH, _WIDTH)
        self.last = nn.Sequential(nn.Dropout(0.15), nn.Linear(_WIDTH, CLASSES))

    def forward(self, components: torch.Tensor) -> torch.Tensor:
        hidden = self.first(components)
        padded = torch.cat([hidden[:, :1], hidden, hidden[:, -1:]], dim=1)
        around = torch.cat([padded[:, :-2], hidden, padded[:, 2:]], dim=2)
        return torch.as_tensor(self.last(hidden + nn.functional.gelu(self.context(around))))

    def probabilities(self, components: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return np.asarray(self.eval()(torch.from_numpy(components).float()[None])[0].softmax(dim=1))


def targets(utterance: Utterance, alignment: Alignment) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's class, or -1 where that is in doubt, and (frames, classes) for all that would be accepted."""
    labels = np.full(len(utterance.features), SILENCE if alignment else -1)
    accepted = np.zeros((len(labels), CLASSES), bool)
    for number, segments in enumerate(alignment):
        ratings = utterance.ratings(number, segments)
        if not ratings.min() >= 1:  # the neighbourhood of a misread word may hold anything
            around = labels[max(0, segments[0].start - 10) : segments[-1].added_end + 15]
            around[around == SILENCE] = -1
        for index, ((slot, start, end, added_end), rating) in enumerate(zip(segments, ratings, strict=True)):
            labels[start:added_end] = -1
            if rating >= WELL_RATED and not (slot.optional and end - start == 1):
                flapped = "DX" in slot.accepted and index + 1 < len(segments) and utterance.kind == "native"
                labels[start:end] = COLUMN["DX" if flapped else slot.symbol]
                accepted[start:end, [COLUMN[symbol] for symbol in slot.accepted]] = True
    accepted[labels == SILENCE, SILENCE] = True
    return labels, accepted


def flat_start(utterances: Sequence[Utterance]) -> list[Alignment]:
    """Spread the natives' phones evenly, then refit a linear classifier and realign by turns, widening to everyone."""
    chosen = [utterance for utterance in utterances if utterance.kind == "native"][:250]
    alignments = [_evenly(utterance) for utterance in chosen]
    for following in [chosen] * 6 + [utterances[::6]] * 2 + [utterances]:
        weights, bias = _discriminant(chosen, alignments)
        chosen = list(following)
        logits = (utterance.features[:, :_LINEAR_COMPONENTS] @ weights + bias for utterance in chosen)
        alignments = [force(softmax(own / 2, axis=1), u.said) for u, own in zip(chosen, logits, strict=True)]
    return alignments


def _evenly(utterance: Utterance) -> Alignment:
    words = [pronunciations[0] for pronunciations in utterance.said]
    lengths = np.cumsum([0] + [1.3 if slot.symbol in VOWELS else 1 for slots in words for slot in slots])
    edges = (9 + lengths / lengths[-1] * (len(utterance.features) - 18)).astype(int).tolist()
    spans = iter(zip(edges, edges[1:], edges[1:], strict=False))
    return [tuple(Segment(slot, *next(spans)) for slot in slots) for slots in words]


def _discriminant(utterances: Sequence[Utterance], alignments: Sequence[Alignment]) -> tuple[np.ndarray, np.ndarray]:
    """Gaussians with one covariance, as weights and biases."""
    labels = np.concatenate([targets(*pair)[0] for pair in zip(utterances, alignments, strict=True)])
    rows = np.concatenate([utterance.features[:, :_LINEAR_COMPONENTS] for utterance in utterances])
    rows, labels = rows[labels >= 0].astype(np.float32), labels[labels >= 0]
    means = np.array([rows[labels == label].sum(axis=0) / ((labels == label).sum() + 1) for label in range(CLASSES)])
    within = rows - means[labels].astype(np.float32)
    weights = np.linalg.solve(within.T @ within / len(rows) + 0.05 * np.eye(_LINEAR_COMPONENTS), means.T)
    return weights.astype(np.float32), (-0.5 * (means.T * weights).sum(axis=0)).astype(np.float32)


def train(utterances: Sequence[Utterance], alignments: Sequence[Alignment], epochs: float) -> Classifier:
    """On short chunks, few of which are silent. A frame may be any accepted phone, with a pull to the one meant."""
    torch.manual_seed(0)
    labelled = [targets(*pair) for pair in zip(utterances, alignments, strict=True)]
    labels, accepted = (torch.from_numpy(np.concatenate(part)) for part in zip(*labelled, strict=True))
    rows = torch.from_numpy(np.concatenate([utterance.features for utterance in utterances]))
    weights = np.concatenate([np.full(len(u.features), 1 if u.rated else _NATIVE_WEIGHT) for u in utterances])
    interest = (weights * np.where(labels == SILENCE, 0.2, labels >= 0))[_CHUNK // 2 : -_CHUNK]
    steps = int(epochs * interest.sum() / (_CHUNK * _BATCH))
    starts = np.random.default_rng(0).choice(len(interest), (steps, _BATCH), p=interest / interest.sum())

    classifier = Classifier()
    optimizer = torch.optim.AdamW(classifier.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=steps, pct_start=0.1)
    for batch in torch.from_numpy(starts):
        chunks = batch[:, None] + torch.arange(_CHUNK)
        known = labels[chunks] >= 0
        log_probabilities = classifier(rows[chunks].float())[known].log_softmax(dim=1)
        any_accepted = log_probabilities.masked_fill(~accepted[chunks][known], -1e4).logsumexp(dim=1)
        loss = 0.4 * nn.functional.nll_loss(log_probabilities, labels[chunks][known]) - 0.6 * any_accepted.mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return classifier.eval()
