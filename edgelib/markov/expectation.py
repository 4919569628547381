"""Eq. 9 of Ranjan et al.: the expected number of walkers on each pixel, with no sampling.

In one pass a pixel keeps the walkers who stay, and gains those who come from its neighbours::

    v(j) ← v(j) P(j, j) + Σ v(i) P(i, j)      over the 8 neighbours i of j

`_expectation_tiles` does the passes.
"""

import numpy as np

from edgelib.markov._expectation_tiles import repeat
from edgelib.markov.neighbours import DIRECTIONS


def push_forward(chances: np.ndarray, start: np.ndarray, passes: int) -> np.ndarray:
    """v Pᵗ, where chances[d, y, x] is the chance of leaving pixel (y, x) in direction d.

    It equals this loop:

    >>> rng = np.random.default_rng(0)
    >>> chances, start = rng.random((8, 5, 6), np.float32) / 8, rng.random((5, 6))
    >>> v = start
    >>> for _ in range(20):
    ...     leaving = v * chances
    ...     arriving = [np.roll(leaving[d], DIRECTIONS[d], axis=(0, 1)) for d in range(8)]
    ...     v = v - sum(leaving) + sum(arriving)
    >>> np.allclose(push_forward(chances, start, 20), v)
    True
    """
    return repeat(chances, _stays(chances), start, passes)


def pull_back(chances: np.ndarray, values: np.ndarray, passes: int) -> np.ndarray:
    """Pᵗ f, for each (H, W) plane f of `values`. It is Eq. 9 with every move reversed."""
    stays = _stays(chances)
    reverse = np.stack([np.roll(chances[7 - d], DIRECTIONS[7 - d], (0, 1)) for d in range(8)])
    return np.stack([repeat(reverse, stays, plane, passes) for plane in values])


def _stays(chances: np.ndarray) -> np.ndarray:
    """The chance of not moving. It is float64, so that no walker is lost to rounding."""
    return np.maximum(1 - chances.sum(axis=0, dtype=np.float64), 0)
