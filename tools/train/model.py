"""The network in PyTorch. `edgelib.filters.unet` runs the same layers without it."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

# The channels before and after each layer. Each level of the way down has half the last one's size.
DOWN = ((16, 32, 32), (32, 48, 48), (48, 64, 64, 64), (64, 96, 96, 96, 64))
UP = ((64, 48), (48, 32), (32, 32))
DROPOUT = 0.1  # the share of channels that are silenced at random in training


class Layer(nn.Module):
    """A 3×3 convolution, batch normalisation and ReLU. The weights are a matrix, as Muon needs."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.randn(after, 9 * before) / (9 * before) ** 0.5)
        self.norm = nn.BatchNorm2d(after, momentum=0.02)

    def filters(self) -> Tensor:
        """The weights as (after, before, 3, 3)."""
        return self.matrix.view(len(self.matrix), 3, 3, -1).permute(0, 3, 1, 2)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(functional.conv2d(x, self.filters(), padding=1)).relu()

    def folded(self) -> tuple[Tensor, Tensor]:
        """The filters and biases of one convolution that does the normalisation too."""
        norm = self.norm.state_dict()
        gain = norm["weight"] / (norm["running_var"] + self.norm.eps).sqrt()
        return self.filters() * gain.view(-1, 1, 1, 1), norm["bias"] - gain * norm["running_mean"]

    def unfold(self, filters: Tensor, biases: Tensor, x: Tensor) -> None:
        """Undo `folded`, with a normalisation that suits the typical input `x`."""
        gain = filters.flatten(1).norm(dim=1) + 1e-9
        self.filters().copy_(filters / gain.view(-1, 1, 1, 1))
        variance, mean = torch.var_mean(functional.conv2d(x, self.filters(), padding=1), (0, 2, 3))
        state = {"running_mean": mean, "running_var": variance, "bias": biases + gain * mean}
        state["weight"] = gain * (variance + self.norm.eps).sqrt()
        self.norm.load_state_dict(state, strict=False)


class UNet(nn.Module):
    """From four bands to two maps of log-odds, each with 2×2 pixels folded into channels."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(nn.Sequential(*map(Layer, row, row[1:])) for row in DOWN)
        self.up = nn.ModuleList(Layer(*row) for row in UP)
        self.last = nn.Conv2d(UP[-1][1], 8, 3, padding=1)
        nn.init.constant_(self.last.get_parameter("bias"), -2.5)  # edges are rare

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for level in self.down:
            x = level(functional.avg_pool2d(x, 2) if skips else x)
            if len(skips) >= 2:  # the coarse levels could learn 200 photographs by heart
                x = functional.dropout2d(x, DROPOUT, self.training)
            skips.append(x)
        for layer, skip in zip(self.up, skips[-2::-1], strict=True):
            x = layer(functional.interpolate(x, scale_factor=2) + skip)
        return self.last(x)

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "UNet":
        """The network of a weights file, for running only: its normalisation is in the filters."""
        network = cls()
        for name in [key.removesuffix(".filters") for key in arrays if key.endswith(".filters")]:
            filters = torch.tensor(arrays[f"{name}.filters"]).permute(3, 2, 0, 1)
            layer = nn.Conv2d(filters.shape[1], len(filters), 3, padding=1)
            layer.load_state_dict(
                {"weight": filters, "bias": torch.tensor(arrays[f"{name}.biases"])}
            )
            floor = nn.Identity() if name == "last" else nn.ReLU(inplace=True)
            network.set_submodule(name.replace("_", "."), nn.Sequential(layer, floor))
        return network.to(memory_format=torch.channels_last).eval()

    @torch.no_grad()
    def start_from(self, arrays: dict[str, np.ndarray], x: Tensor) -> None:
        """Take the weights of a file, to train them further on inputs such as `x`."""
        given = dict(self.from_arrays(arrays).named_modules())
        self.last.load_state_dict(given["last.0"].state_dict())
        names = {layer: name for name, layer in self.named_modules() if isinstance(layer, Layer)}

        def unfold(layer: Any, inputs: tuple[Tensor]) -> None:
            layer.unfold(*given[f"{names[layer]}.0"].parameters(), *inputs)

        hooks = [layer.register_forward_pre_hook(unfold) for layer in names]
        self.eval()(x)
        for hook in hooks:
            hook.remove()

    def arrays(self) -> dict[str, np.ndarray]:
        """What the weights file holds: float16 filters (3, 3, before, after), and biases."""
        layers = {
            name.replace(".", "_"): layer.folded()
            for name, layer in self.named_modules()
            if isinstance(layer, Layer)
        }
        layers["last"] = self.last.weight, self.last.get_parameter("bias")
        arrays = {}
        for name, (filters, biases) in layers.items():
            arrays[f"{name}.filters"] = filters.permute(2, 3, 1, 0).detach().half().numpy().copy()
            arrays[f"{name}.biases"] = biases.detach().half().numpy()
        return arrays
