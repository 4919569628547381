"""The trained network: a small U-Net (Ronneberger, Fischer and Brox, 2015).

It looks at the picture at a half, a quarter, an eighth and a sixteenth of its size. The coarse
levels judge whether there is an outline, and the fine ones say just where. `tools/train` fits it.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Resampling

from edgelib.filters import _winograd
from edgelib.filters.bands import input_bands
from edgelib.filters.cells import resize
from edgelib.filters.subject import find_subject
from edgelib.runtime import progress, spans
from edgelib.storage import bundled

WEIGHTS = bundled("data") / "learned.npz"
DEPTHS = (2, 2, 3, 4)  # layers in each level of the way down
COARSEST = 2 ** len(DEPTHS)  # pixels across one place of the last level
BORDER = 6  # pixels added all round, so that lines run straight to the picture's sides
MARGIN = 128  # no pixel farther off than this affects the answer
SECOND_LOOK = 1 / 3  # its weight in `two_looks`
TILE = 1536  # pixels across the part of a large picture that is worked on at once


@cache
def weights() -> dict[str, np.ndarray]:
    """Each layer's "NAME.filters", (3, 3, channels in, channels out), and "NAME.biases", in order.

    The first layer's 16 channels are the four `input_bands` of each pixel in a block of 2×2.

    >>> weights()["down_0_0.filters"].shape
    (3, 3, 16, 32)
    """
    with np.load(WEIGHTS, allow_pickle=False) as file:
        arrays = {name: file[name].astype(np.float32) for name in file.files}
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def log_odds(image: ArrayLike) -> np.ndarray:
    """The network's log-odds that each pixel of a picture is on an edge.

    Returns
    -------
    float32 (2, H, W)
        For an outline that a person would draw, and for any edge at all.
    """
    return two_looks(find_subject(image).picture)


def two_looks(picture: np.ndarray) -> np.ndarray:
    """`log_odds` for a stretched picture: a mean of its own, and its mirror image's at half size.

    The second look costs a quarter as much, sees twice as far, and makes other mistakes.
    """
    half = [max(round(side / 2), 1) for side in picture.shape[:2]]
    far = run(resize(picture[:, ::-1], half, Resampling.HAMMING))
    maps = run(picture)
    for own, other in zip(maps, far, strict=True):
        own += SECOND_LOOK * (resize(other[:, ::-1], own.shape) - own)
    return maps


def run(picture: np.ndarray, tile: int = TILE) -> np.ndarray:
    """One look at a stretched picture, a tile at a time so as to need little memory."""
    height, width = picture.shape[:2]
    borders = [(BORDER, BORDER + -(side + 2 * BORDER) % COARSEST) for side in (height, width)]
    bands = np.pad(input_bands(picture), [(0, 0), *borders], "symmetric")
    out = np.empty((2, *bands.shape[1:]), np.float32)
    tiles = list(product(*(spans(side, tile) for side in bands.shape[1:])))
    for (top, bottom), (left, right) in progress(tiles, "Network", len(tiles)):
        above, before = min(top, MARGIN), min(left, MARGIN)
        found = forward(bands[:, top - above : bottom + MARGIN, left - before : right + MARGIN])
        out[:, top:bottom, left:right] = found[:, above:, before:][
            :, : bottom - top, : right - left
        ]
    return out[:, BORDER : BORDER + height, BORDER : BORDER + width]


def forward(bands: np.ndarray) -> np.ndarray:
    """From (4, H, W) bands to (2, H, W) log-odds. The sides are multiples of `COARSEST`."""
    height, width = bands.shape[1] // 2, bands.shape[2] // 2
    x = bands.reshape(4, height, 2, width, 2).transpose(1, 3, 2, 4, 0).reshape(height, width, 16)
    skips = []
    for level, depth in enumerate(DEPTHS):
        if level:
            skips.append(x)
            x = x[::2] + x[1::2]
            x = (x[:, ::2] + x[:, 1::2]) / 4  # the mean of each block of 2×2
        for number in range(depth):
            x = layer(x, f"down_{level}_{number}")
    for level, skip in enumerate(reversed(skips)):
        wide = x.repeat(2, axis=1)
        skip[::2] += wide
        skip[1::2] += wide
        x = layer(skip, f"up_{level}")
    x = layer(x, "last", floor=-np.inf)
    return x.reshape(height, width, 2, 2, 2).transpose(4, 0, 2, 1, 3).reshape(2, *bands.shape[1:])


def layer(x: np.ndarray, name: str, floor: float = 0.0) -> np.ndarray:
    """One layer, on (H, W, channels). Outside the picture x is 0, and a floor of 0 is the ReLU.

    out[r, c] = max(floor, biases + Σᵢⱼ x[r + i − 1, c + j − 1] @ filters[i, j])
    """
    return _winograd.convolve(x, _prepared(name), weights()[f"{name}.biases"], floor)


@cache
def _prepared(name: str) -> np.ndarray:
    return _winograd.prepare(weights()[f"{name}.filters"])
