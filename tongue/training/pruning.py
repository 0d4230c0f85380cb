"""Choose the channels that a smaller network keeps."""

import torch
from scipy.linalg import qr
from torch import Tensor


def most_telling(rows: Tensor, following: Tensor) -> Tensor:
    """The channels, in order of what each adds to those before it, as the following convolution reads them.

    `rows` are activations, (samples, channels), and `following` is that convolution's kernel.
    """
    weighted = (rows - rows.mean(0)) * following.transpose(0, 1).flatten(1).norm(dim=1)
    return torch.from_numpy(qr(weighted.numpy(), mode="r", pivoting=True)[1]).long()
