"""The Muon optimiser (Jordan et al., 2024), in float32.

PyTorch's own works in bfloat16, which on most laptops takes as long as the rest of a step.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
SIZE = 0.2  # the root mean square of a step, in learning rates: about that of AdamW


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, but a matrix steps equally far in each of its singular directions."""

    def __init__(self, matrices: Iterable[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
            mean.lerp_(matrix.grad, 1 - MOMENTUM)
            way = _orthogonal(matrix.grad.lerp(mean, MOMENTUM)) * SIZE * max(matrix.shape) ** 0.5
            matrix -= group["lr"] * (way + group["decay"] * matrix)


def _orthogonal(wide: Tensor) -> Tensor:
    """Five Newton–Schulz steps bring every singular value near to 1."""
    wide = wide / wide.norm().clamp(min=1e-7)
    for _ in range(5):
        square = wide @ wide.T
        wide = 3.4445 * wide + (2.0315 * square @ square - 4.775 * square) @ wide
    return wide
