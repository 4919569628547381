"""Hysteresis thresholding (Canny, 1986): keep the weak pixels that are linked to a strong one."""

import numpy as np
from numpy.typing import ArrayLike

from edgelib.filters import _hysteresis_bits as bits
from edgelib.pictures.checks import as_maps


def link(weak: ArrayLike, strong: ArrayLike) -> np.ndarray:
    """The `strong` pixels, and every `weak` pixel joined to one by a chain of 8-neighbours.

    Start with the strong pixels as the edges, and repeat this until nothing changes::

        edges = edges | (weak & next_to(edges))

    >>> link([[1, 1, 0, 1]], [[0, 1, 0, 0]]).tolist()
    [[True, True, False, False]]
    """
    maybe, surely = as_maps(np.bool_, weak=weak, strong=strong)
    edges = bits.pack(surely)
    bits.grow(edges, bits.pack(maybe), np.arange(len(maybe)))
    return bits.unpack(edges, maybe.shape[1])
