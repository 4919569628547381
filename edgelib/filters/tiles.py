"""The darkest and lightest level in each tile of a picture, with lone pixels left out."""

import numpy as np

from edgelib.pictures.checks import KERNEL_LAYOUT
from edgelib.runtime import in_threads, inline, kernel, spans

TILE = 8  # pixels on a side


def tile_levels(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each tile's darkest and lightest level that two touching pixels reach, and its spread.

    Levels are halved, so that no difference of two can overflow. The spread is the widest range
    of any one band. It is 0 all along a side of the picture that is one colour: a thin frame.
    """
    exact = array.dtype if array.dtype in (np.uint8, np.float32) else np.float64
    bands = array[0, 0].size

    def extremes(block: tuple[int, int]) -> np.ndarray:
        rows = np.require(array[block[0] : block[1] + 1], exact, KERNEL_LAYOUT)
        return _extremes(rows.reshape(len(rows), -1), block[1] - block[0], bands)

    blocks = spans(len(array), TILE * max(2**15 // array[0].size, 1))
    dark, light = np.concatenate(in_threads(extremes, blocks, "Contrast"), axis=2)
    spread = (light - dark).max(axis=0)
    for side in (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]):
        if (array[side] == array[side][0]).all():
            spread[side] = 0
    return dark.min(axis=0), light.max(axis=0), spread


@kernel
def _extremes(rows: np.ndarray, height: int, bands: int) -> np.ndarray:
    """Half of each tile's dark and light level, as (2, bands, tiles down, tiles across).

    `rows` is (rows, W × bands), and may hold one row more than `height`.
    """
    width = rows.shape[1]
    out = np.empty((2, bands, -(-height // TILE), -(-width // (bands * TILE))))
    for top in range(0, height, TILE):
        below = rows[top + 1 if top + 1 < len(rows) else max(top - 1, 0)]
        dark, light = np.maximum(rows[top], below), np.minimum(rows[top], below)
        for y in range(top, min(top + TILE, height)):
            here, below = rows[y], rows[y + 1 if y + 1 < len(rows) else max(y - 1, 0)]
            _pairs(here, below, dark, light)
            _pairs(here[: width - bands], here[bands:], dark, light)
            _pairs(here[: width - bands], below[bands:], dark, light)
            _pairs(below[: width - bands], here[bands:], dark, light)
        for band in range(bands):
            for tile in range(out.shape[3]):
                first = tile * TILE * bands + band
                least, most = dark[first], light[first]
                for x in range(first, min((tile + 1) * TILE * bands, width), bands):
                    least, most = min(least, dark[np.uint64(x)]), max(most, light[np.uint64(x)])
                out[0, band, top // TILE, tile] = least / 2
                out[1, band, top // TILE, tile] = most / 2
    return out


@inline
def _pairs(first: np.ndarray, second: np.ndarray, dark: np.ndarray, light: np.ndarray) -> None:
    for x in range(len(first)):
        dark[x] = min(dark[x], max(first[x], second[x]))
        light[x] = max(light[x], min(first[x], second[x]))


def any_in_tile(marked: np.ndarray) -> np.ndarray:
    """For each tile, whether any of its pixels is `marked`."""
    for axis in (0, 1):
        marked = np.logical_or.reduceat(marked, range(0, marked.shape[axis], TILE), axis)
    return marked
