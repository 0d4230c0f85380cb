"""Start the small front end from the most telling channels of the published one."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from tongue.training.front_end.network import WIDTH, FrontEnd, some_moments, windows_of
from tongue.training.pruning import most_telling


@torch.no_grad()
def shrink(large: FrontEnd, widths: Sequence[int], audio: Tensor) -> FrontEnd:
    """Each layer is fitted by least squares to the kept channels, from what the small layers before it give."""
    small = FrontEnd(widths)
    theirs = mine = audio[:, None]
    for index, conv in enumerate(small.convs):
        sums = large.layers[index](theirs)
        theirs, kept = functional.gelu(sums), torch.arange(WIDTH)
        if index < len(widths):
            kept = most_telling(some_moments(theirs, 6000), large.convs[index + 1].weight)[: widths[index]]
        if index == 0:
            small.layers[0].load_state_dict({name: own[kept] for name, own in large.layers[0].state_dict().items()})
        else:
            weight, bias = _regression(windows_of(conv, mine).double(), some_moments(sums[:, kept]).double())
            conv.load_state_dict({"weight": weight.T.reshape(conv.weight.shape), "bias": bias})
        mine = functional.gelu(small.layers[index](mine))
    return small


def _regression(inputs: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
    centred = inputs - inputs.mean(0)
    gram = centred.T @ centred
    weight = torch.linalg.solve(gram + torch.diag(1e-4 * gram.diag() + 1e-12), centred.T @ outputs)
    return weight, outputs.mean(0) - inputs.mean(0) @ weight
