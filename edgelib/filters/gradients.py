"""Gaussian smoothing, the Sobel gradient, and one gradient from several bands or blurs."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgelib.arguments import number
from edgelib.filters import _gradient_rows
from edgelib.pictures.checks import as_picture
from edgelib.runtime import in_threads, kernel, row_blocks

MAX_SIGMA = 100


class Gradient(NamedTuple):
    """Change per pixel down the rows (`gy`), along them (`gx`), and its size. Each is (H, W)."""

    gy: np.ndarray
    gx: np.ndarray
    magnitude: np.ndarray


def gaussian_weights(sigma: float = 1.0) -> np.ndarray:
    """One row of the Gaussian mask, summing to 1 and cut off short of 3σ.

    The mask is this row's outer product with itself. At σ = 1 it is the first paper's 5×5 mask.

    >>> gaussian_weights(1.0).round(3).tolist()
    [0.054, 0.244, 0.403, 0.244, 0.054]
    """
    if number("sigma", sigma, 0, MAX_SIGMA) < 0.1:
        return np.ones(1)
    radius = max(math.ceil(3 * sigma) - 1, 1)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    return weights / weights.sum()


def smooth(image: ArrayLike, sigma: float = 1.0, *, data_range: float | None = None) -> np.ndarray:
    """Blur each band with a Gaussian of `sigma` pixels, mirroring the picture at its border.

    Returns float32 of the same shape. Units follow `as_picture`, and ``sigma=0`` only copies.
    """
    picture = as_picture(image, data_range)
    blurred = [blur(band, sigma) for band in _bands(picture)]
    return blurred[0] if picture.ndim == 2 else np.stack(blurred, axis=-1)


def gradient(image: ArrayLike, sigma: float = 1.0, *, data_range: float | None = None) -> Gradient:
    """Smooth, then take Sobel differences.

    Parameters
    ----------
    image : (H, W) or (H, W, bands) array
        Units follow `as_picture`. With several bands the result is the colour gradient: the
        direction in which the colour changes fastest, and that rate. Its sign has no meaning.
    sigma : float
        The Gaussian's width in pixels; 0 for no smoothing.

    Returns
    -------
    Gradient
        Per pixel (Sobel ÷ 8), and exact on a linear ramp right up to the border.

    Examples
    --------
    >>> ramp = 2.0 * np.arange(5) * np.ones((3, 1))
    >>> gradient(ramp).gx[0].round(3).tolist()
    [2.0, 2.0, 2.0, 2.0, 2.0]
    """
    picture = as_picture(image, data_range)
    slopes = (sobel(blur(band, sigma), sigma) for band in _bands(picture))
    if picture.ndim == 2 or picture.shape[2] == 1:
        return next(slopes)
    return _joined(slopes)


def octave_gradient(picture: np.ndarray, sigma: float, scales: int) -> Gradient:
    """The colour gradient over the blurs σ, 2σ, 4σ, …, of which there are `scales`.

    The gradients are joined as those of a picture's bands are. Each is multiplied by its own σ,
    so a clean step scores alike at every scale. The fine scale places an edge, and the coarse
    ones, at which texture has faded, say how much it matters.
    """
    widths = [sigma * 2**octave for octave in range(scales)]
    return _joined([width * part for part in gradient(picture, width)[:2]] for width in widths)


def _joined(slopes: Iterable[Sequence[np.ndarray]]) -> Gradient:
    """Di Zenzo's gradient (1986): the leading eigenvector of the structure tensor Σ g gᵀ."""
    for count, (gy, gx, *_) in enumerate(slopes):
        if count == 0:
            yy, xx, xy = (np.zeros_like(gy) for _ in range(3))
        yy += gy * gy
        xx += gx * gx
        xy += gy * gx
    in_threads(lambda rows: _steepest(yy, xx, xy, *rows), row_blocks(yy.shape), "Gradient")
    return Gradient(yy, xx, xy)


def blur(grey: np.ndarray, sigma: float) -> np.ndarray:
    """`smooth` for one band that has already been checked."""
    weights = row_weights(sigma)
    out = np.empty_like(grey)
    blocks = row_blocks(grey.shape)
    in_threads(lambda rows: _gradient_rows.blur(grey, weights, out, *rows), blocks, "Smoothing")
    return out


def sobel(blurred: np.ndarray, sigma: float) -> Gradient:
    """The gradient of one band that `blur` has smoothed with this `sigma`, by Sobel's masks::

         | -1  0  1 |              | -1 -2 -1 |
    gx = | -2  0  2 | / 8     gy = |  0  0  0 | / 8     magnitude = sqrt(gx² + gy²)
         | -1  0  1 |              |  1  2  1 |
    """
    gains = [sobel_gain(length, sigma) for length in blurred.shape]
    out = Gradient(*(np.empty_like(blurred) for _ in range(3)))
    blocks = row_blocks(blurred.shape)
    in_threads(lambda rows: _gradient_rows.sobel(blurred, *gains, *out, *rows), blocks, "Gradient")
    return out


def _bands(picture: np.ndarray) -> list[np.ndarray]:
    return [np.ascontiguousarray(band) for band in np.moveaxis(np.atleast_3d(picture), -1, 0)]


def row_weights(sigma: float) -> np.ndarray:
    """`gaussian_weights` as the kernels take them: float32, and filled out with 0 to five."""
    return _row_weights(number("sigma", sigma, 0, MAX_SIGMA))


@lru_cache(16)
def _row_weights(sigma: float) -> np.ndarray:
    weights = gaussian_weights(sigma).astype(np.float32)
    return weights if len(weights) >= 5 else np.pad(weights, (5 - len(weights)) // 2)


def sobel_gain(length: int, sigma: float) -> np.ndarray:
    """The factor that turns a Sobel sum into a slope: 1/8, and more near the border.

    Mirroring flattens a ramp at the border. We measure by how much, and undo it.
    """
    return _sobel_gain(length, number("sigma", sigma, 0, MAX_SIGMA))


@lru_cache(16)
def _sobel_gain(length: int, sigma: float) -> np.ndarray:
    weights = gaussian_weights(sigma)
    ramp = np.arange(length)
    places = np.arange(-(len(weights) // 2), length + len(weights) // 2) % (2 * length)
    blurred = np.convolve(np.minimum(places, 2 * length - 1 - places), weights, "valid")
    rise = blurred[np.minimum(ramp + 1, length - 1)] - blurred[np.maximum(ramp - 1, 0)]
    return (0.25 / np.maximum(rise, 0.01)).astype(np.float32)


@kernel
def _steepest(yy: np.ndarray, xx: np.ndarray, xy: np.ndarray, top: int, bottom: int) -> None:
    """Replace the matrix [[yy, xy], [xy, xx]] by its leading eigenvector, as (gy, gx, length)."""
    for y in range(top, bottom):
        for x in range(yy.shape[1]):
            a, b, c = np.float64(yy[y, x]), np.float64(xx[y, x]), np.float64(xy[y, x])
            gap = np.sqrt((a - b) ** 2 + 4 * c * c)
            rate = 0.5 * (a + b + gap)
            down = min(max(0.5 + 0.5 * (a - b) / gap, 0.0), 1.0) if gap > 0 else 0.0
            yy[y, x] = np.copysign(np.sqrt(rate * down), c)
            xx[y, x] = np.sqrt(rate * (1 - down))
            xy[y, x] = np.sqrt(rate)
