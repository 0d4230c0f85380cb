"""Train the network that says whether a saying on the search's path is really the learner's."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from tongue.speech.align import find_sayings
from tongue.training.speech.corpus import Kind
from tongue.training.speech.splices import Lesson, Reading, spliced

_WIDTH, _BATCH, _STEPS = 48, 256, 4000


class Verifier(nn.Module):
    """(sayings, n) descriptions to (sayings, 1) log odds."""

    def __init__(self, descriptions: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.spread = descriptions.mean(dim=0), descriptions.std(dim=0) + 1e-3
        self.layers = nn.Sequential(
            nn.Linear(len(self.mean), _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1)
        )

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.layers((descriptions - self.mean) / self.spread))


def lessons_of(
    readings: Mapping[tuple[Kind, str], Sequence[Reading]], count: int, rng: np.random.Generator
) -> Iterator[Lesson]:
    """`readings` are by kind of speech and speaker."""
    usable = {speaker: kept for speaker, own in readings.items() if len(kept := list(filter(None, own))) > 1}
    kinds, speakers = [kind for kind, _ in usable], list(usable.values())
    everyone = [reading for own in speakers for reading in own]
    sizes = np.sqrt([len(own) for own in speakers])
    drawn = rng.choice(len(speakers), count, p=sizes / sizes.sum())
    lessons = (spliced(speakers[index], everyone, kinds[index], rng) for index in drawn)
    return (lesson for lesson in lessons if lesson.words)


def labelled(lesson: Lesson) -> np.ndarray:
    """A row for each saying: its description, its weight, and whether the learner says its word in half of its frames.

    A long lesson's words weigh less, or the few words of lists and retakes would hardly count.
    """
    sayings, descriptions = find_sayings(lesson.frames, lesson.voice, lesson.words)
    texts = np.array([*(word.text for word in lesson.words), ""])
    is_real = [np.mean(texts[lesson.truth[own.start : own.end]] == texts[own.word]) >= 0.5 for own in sayings]
    return np.column_stack([descriptions, np.full(len(sayings), max(1, len(sayings)) ** -0.5), is_real])


def train(rows: np.ndarray, seed: int) -> Verifier:
    """`rows` are from `labelled`."""
    torch.manual_seed(seed)
    descriptions, is_real = torch.from_numpy(rows[:, :-2]).float(), torch.from_numpy(rows[:, -1:]).float()
    batches = np.random.default_rng(seed).choice(len(rows), (_STEPS, _BATCH), p=rows[:, -2] / rows[:, -2].sum())
    verifier = Verifier(descriptions)
    optimizer = torch.optim.AdamW(verifier.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=_STEPS)
    for batch in torch.from_numpy(batches):
        optimizer.zero_grad()
        binary_cross_entropy_with_logits(verifier(descriptions[batch]), is_real[batch]).backward()
        optimizer.step()
        schedule.step()
    return verifier.eval()
