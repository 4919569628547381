"""Canny's stages in one sweep down the picture, for thresholds that are known beforehand.

The arithmetic is that of the separate stages. But each stage keeps only the few rows that the next
one needs, so nothing leaves the processor's cache.
"""

import numpy as np
from numpy.typing import ArrayLike

from edgelib.filters._gradient_rows import blur_row, repeat_ends, sobel_row
from edgelib.filters._hysteresis_bits import blank, grow, mark_above, unpack
from edgelib.filters.gradients import row_weights, sobel_gain
from edgelib.filters.suppression import direction_of, is_peak
from edgelib.pictures.checks import KERNEL_LAYOUT, to_grey, visible
from edgelib.runtime import THREADS, in_threads, inline, kernel, row_blocks


def canny_by_rows(
    image: ArrayLike, sigma: float, low: float, high: float, data_range: float | None
) -> np.ndarray:
    """The "edges" of `canny_stages`, bit for bit."""
    array = visible(image)
    if array.ndim == 2 and array.dtype == np.uint8 and data_range is None:
        picture, white = np.require(array, np.uint8, KERNEL_LAYOUT), 255  # scaled row by row
    else:
        picture, white = to_grey(array, data_range), 1
    weights = row_weights(sigma)
    gains = [sobel_gain(length, sigma) for length in picture.shape]
    weak, edges = blank(picture.shape), blank(picture.shape)

    def sweep(rows: tuple[int, int]) -> None:
        top, bottom = rows
        maybe, surely = (blank((bottom - top, picture.shape[1])) for _ in range(2))
        _sweep(picture, white, weights, *gains, low, high, maybe, surely, top, bottom)
        grow(surely, maybe, np.arange(bottom - top))
        weak[top + 1 : bottom + 1], edges[top + 1 : bottom + 1] = maybe[1:-1], surely[1:-1]

    blocks = row_blocks(picture.shape, min(max(picture.size // THREADS, 2**17), 2**19))
    in_threads(sweep, blocks, "Canny")
    grow(edges, weak, np.array([(top, bottom - 1) for top, bottom in blocks]).ravel())  # the seams
    return unpack(edges, picture.shape[1])


@kernel
def _sweep(
    picture: np.ndarray,
    white: int,
    weights: np.ndarray,
    gain_y: np.ndarray,
    gain_x: np.ndarray,
    low: float,
    high: float,
    weak: np.ndarray,
    strong: np.ndarray,
    top: int,
    bottom: int,
) -> None:
    """Mark the weak and strong ridges of these rows. Row y of a stage is its row y % len(stage)."""
    height, width = picture.shape
    radius = len(weights) // 2
    grey, blurred = np.empty((len(weights), width), np.float32), np.empty((3, width), np.float32)
    gy, gx = np.empty((2, width), np.float32), np.empty((2, width), np.float32)
    magnitude = np.empty((3, width + 2), np.float32)
    line, lines = np.empty(width + 2 * radius, np.float32), np.empty((2, width + 2), np.float32)
    ridge = np.zeros(width + 63, np.float32)
    for front in range(max(top - 2 - radius, 0), bottom + 2 + radius):
        if front < height:
            _convert(picture[front], white, grey[front % len(grey)])
        y = front - radius  # each stage follows as closely as its mask allows
        if max(top - 2, 0) <= y < height:
            blur_row(grey, y, height, weights, line, blurred[y % 3])
        y -= 1
        if max(top - 1, 0) <= y < height:
            size = magnitude[y % 3]
            sobel_row(blurred, y, gain_y, gain_x, lines, gy[y % 2], gx[y % 2], size[1:])
            repeat_ends(size)
        y -= 1
        if top <= y:
            up, down = magnitude[max(y - 1, 0) % 3], magnitude[min(y + 1, height - 1) % 3]
            _suppress(up, magnitude[y % 3], down, gy[y % 2], gx[y % 2], ridge)
            mark_above(ridge, np.float32(low), weak[y - top + 1])
            mark_above(ridge, np.float32(high), strong[y - top + 1])


@inline
def _convert(row: np.ndarray, white: int, out: np.ndarray) -> None:
    for x in range(len(out)):
        out[x] = np.float32(row[x]) / np.float32(white)


@inline
def _suppress(
    up: np.ndarray,
    here: np.ndarray,
    down: np.ndarray,
    gy: np.ndarray,
    gx: np.ndarray,
    out: np.ndarray,
) -> None:
    for x in range(len(gy)):
        value = here[x + 1]
        out[x] = value if is_peak(up, here, down, x, direction_of(gy[x], gx[x])) else np.float32(0)
