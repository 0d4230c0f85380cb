"""The keypoint network: three stages of ResNet-18, attention over the whole window, and heat maps."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue.tracking.window import SIDE

POINTS = 14
PRETRAINED = "timm/resnet18.a1_in1k"


def _conv(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class Residual(nn.Module):
    """ResNet's basic block, with the layer names of the pretrained file."""

    def __init__(self, inputs: int, outputs: int, *, small: bool) -> None:
        super().__init__()
        stride, inner = outputs // inputs, outputs // 2 if small else outputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, inner, 3, stride, 1, bias=False), nn.BatchNorm2d(inner)
        self.conv2, self.bn2 = nn.Conv2d(inner, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend([nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)])

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())) + self.downsample(x)).relu_()


class KeypointNetwork(nn.Module):
    """The small one has cells half as wide again, and half the channels inside each block: a quarter of the work."""

    def __init__(self, *, small: bool) -> None:
        super().__init__()
        stride = 6 if small else 4
        axis = torch.arange(SIDE // stride) * stride + (stride - 1) / 2
        self.centres = torch.stack(torch.meshgrid(axis, axis, indexing="xy"), -1).flatten(0, 1)
        """The window pixel (x, y) at the middle of each heat-map cell."""
        self.coarse_side = len(axis) // 4
        self.conv1, self.bn1 = nn.Conv2d(1, 64, 7, stride // 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(Residual(inputs, outputs, small=small), Residual(outputs, outputs, small=small))
            for inputs, outputs in ((64, 64), (64, 128), (128, 256))
        )
        self.narrow = _conv(256, 128, 1)
        self.position = nn.Parameter(0.3 * torch.randn(self.coarse_side**2, 128))
        self.attention = nn.Sequential(
            *(nn.TransformerEncoderLayer(128, 4, 256, 0.0, batch_first=True, norm_first=True) for _ in range(2))
        )
        self.side2, self.merge2 = _conv(128, 128, 1), _conv(128, 64, 3)
        self.side1, self.merge1 = _conv(64, 64, 1), _conv(64, 32, 3)
        self.heat = nn.Conv2d(32, POINTS, 3, padding=1)
        self.presence = nn.Linear(128, 1)
        self.error = nn.Sequential(nn.Linear(128 + 2 * POINTS, 64), nn.ReLU(), nn.Linear(64, POINTS))

    def load_pretrained(self) -> None:
        """Start the ResNet stages from ImageNet weights, which are downloaded."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        self.load_state_dict(weights, strict=False)

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From grey windows (n, SIDE, SIDE), 0 to 255: points (n, 14, 2), the log of each point's expected error in
        window pixels, the log-odds that an upright tongue faces right, and log heat maps (n, 14, cells, cells)."""
        x = windows[:, None].float()
        x = x - x.mean((2, 3), keepdim=True)
        x = x / ((x * x).mean((2, 3), keepdim=True).sqrt() + 2)
        fine = self.layer1(self.bn1(functional.max_pool2d(self.conv1(x), 2)).relu_())
        middle = self.layer2(fine)
        coarse = self.narrow(self.layer3(middle))
        tokens = self.attention(coarse.flatten(2).transpose(1, 2) + self.position)
        x = tokens.transpose(1, 2).reshape(-1, 128, self.coarse_side, self.coarse_side)
        x = self.merge2(functional.interpolate(x, scale_factor=2) + self.side2(middle))
        x = self.merge1(functional.interpolate(x, scale_factor=2) + self.side1(fine))
        logits = self.heat(x)
        heat = logits.flatten(2).softmax(2)
        points = heat @ self.centres
        spread = (heat @ self.centres**2 - points**2).clamp(min=0.25).log().flatten(1).detach() / 2 - 1
        summary = tokens.mean(1)
        error = self.error(torch.cat([summary.detach() / 4, spread], 1))
        return points, error, self.presence(summary)[:, 0], logits
