"""Measure a picture's own scale: its strong edges and its grey level."""

import math

import numpy as np

from edgelib.filters.gradients import gaussian_weights
from edgelib.pictures.checks import KERNEL_LAYOUT
from edgelib.runtime import kernel, row_blocks

SAMPLE = 2**19  # pixels that suffice for a median or a quantile
LEAST_REFERENCE = 0.3  # of the largest gradient


def histogram_level(values: np.ndarray, share: float, where: np.ndarray | None = None) -> float:
    """The level at which the cumulative histogram of an (H, W) array reaches `share`.

    `where` is a bool map of the pixels that count.
    """
    step = math.ceil(math.sqrt(values.size / SAMPLE)) | 1  # odd, to avoid JPEG's 8×8 grid
    sample = values[::step, ::step].ravel()
    if where is not None:
        sample = sample[where[::step, ::step].ravel()]
    rank = max(math.ceil(share * sample.size) - 1, 0)
    return float(np.partition(sample, rank)[rank]) if sample.size else 0.0


def reference_gradient(magnitude: np.ndarray, where: np.ndarray | None = None) -> float:
    """The gradient of a strong edge in this picture: the 99th percentile of |∇f|.

    It is never less than 0.3 of the maximum, which serves a small object on a blank page. `where`
    is a bool map of the pixels that count.
    """
    largest = magnitude.max() if where is None else (magnitude * where).max()
    return max(histogram_level(magnitude, 0.99, where), LEAST_REFERENCE * float(largest))


def _lines(picture: np.ndarray) -> tuple[np.ndarray, int]:
    """The picture as float32 (H, W × bands), and the number of bands."""
    lines = np.require(picture, np.float32, KERNEL_LAYOUT).reshape(len(picture), -1)
    return lines, picture[0, 0].size


def grey_level(picture: np.ndarray) -> float:
    """The size of one grey level in a picture from 0 to 1: its smallest step between neighbours.

    A ramp stored in few levels is a flight of such steps, and they are not edges. We take the
    level to be 1/255 at least.
    """
    smallest, (lines, bands) = 1.0, _lines(picture)
    for top, bottom in row_blocks(picture.shape, 2**16):
        smallest = float(_least_steps(lines[top : bottom + 1], bands).min(initial=smallest))
        if smallest <= 1.001 / 255:
            break
    return max(smallest, 1 / 255)


@kernel
def _least_steps(lines: np.ndarray, bands: int) -> np.ndarray:
    """The smallest step in each column, down or to the right, that is more than rounding error."""
    least = np.ones(lines.shape[1], np.float32)
    for y in range(len(lines)):
        for other in (lines[min(y + 1, len(lines) - 1)], lines[y, bands:]):
            for x in range(len(other)):
                step = abs(other[x] - lines[y, x])
                least[x] = min(least[x], step if step > np.float32(1e-6) else np.float32(1))
    return least


def gradient_of_step(sigma: float) -> float:
    """The peak gradient of a step of height 1, after smoothing by `sigma`."""
    weights = np.pad(gaussian_weights(sigma), 1)
    return float(weights[len(weights) // 2 :][:2].sum() / 2)


def gradient_of_noise(sigma: float) -> float:
    """The standard deviation of gx or gy for white noise of size 1, after smoothing by `sigma`."""
    weights = gaussian_weights(sigma)
    across, along = np.convolve(weights, [1, 0, -1]), np.convolve(weights, [1, 2, 1])
    return float(np.linalg.norm(across) * np.linalg.norm(along) / 8)
