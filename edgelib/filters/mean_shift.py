"""Mean-shift filtering in the joint domain of place and colour (Wang, Shin and Rhee, §II).

Each pixel is a point x = (row, column, colour). A window with its centre at y moves to the
weighted mean of the pixels::

    y ← Σ w x / Σ w

Let s be the distance from y to x in space, over h_s, and r that in colour, over h_r. Then w is 1
if s ≤ 1 and r ≤ 1, and otherwise 0. With the Gaussian kernel it is exp(−(s² + r²) / 2).
The method is Comaniciu and Meer's (2002). `_window_sums` does the adding.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from edgelib import runtime
from edgelib.arguments import number, position, whole
from edgelib.filters._window_sums import Window, prepare, window_sums
from edgelib.pictures.checks import as_picture

MAX_ITERATIONS = 10_000


def mean_shift(
    image: ArrayLike,
    spatial_radius: float = 7,
    range_radius: float = 0.08,
    *,
    kernel: str = "epanechnikov",
    tolerance: float = 0.01,
    max_iterations: int = 100,
    data_range: float | None = None,
) -> np.ndarray:
    """Give each pixel the colour of the density peak that it climbs to.

    The pixel's window, a disc in space times a ball in colour, moves to the mean of the original
    pixels inside it until it comes to rest.

    Parameters
    ----------
    image : (H, W) or (H, W, bands) array
        Any number of bands. Units follow `as_picture`.
    spatial_radius, range_radius : float
        h_s in pixels, and h_r in the picture's units.
    kernel : {"epanechnikov", "gaussian"}
        The first gives a plain mean over the window. For the second the radii are standard
        deviations and the disc reaches 3 h_s, which is about nine times the work.
    tolerance : float
        ε: a window rests after a step no longer than this, measured in radii.
    max_iterations : int
        The most steps that a window takes.

    Returns
    -------
    float32 array of the same shape

    Examples
    --------
    >>> mean_shift([[0, 10, 14, 14]], spatial_radius=4, range_radius=12)[0, 0].item()
    9.5
    """
    picture = as_picture(image, data_range)
    colours, window = prepare(picture, spatial_radius, range_radius, kernel)
    tolerance, limit = (
        number("tolerance", tolerance),
        whole("max_iterations", max_iterations, 0, MAX_ITERATIONS),
    )
    out = np.empty_like(colours)

    def filter_tile(tile: tuple[slice, slice]) -> None:
        points = np.empty((*colours[tile].shape[:2], 2 + colours.shape[2]), np.float32)
        points[..., 0], points[..., 1] = np.ogrid[tile]
        points[..., 2:] = colours[tile]
        _climb(colours, points.reshape(-1, points.shape[-1]), window, tolerance, limit)
        out[tile] = points[..., 2:] / window.colour_scale

    # Wide windows get small tiles, so that no tile takes long.
    side = int(np.clip(1500 / math.sqrt(window.rows * window.columns), 8, 100))
    rows, columns = (runtime.spans(length, side) for length in picture.shape[:2])
    tiles = [(slice(*down), slice(*across)) for down in rows for across in columns]
    runtime.in_threads(filter_tile, tiles, "Mean shift")
    return out.reshape(picture.shape)


def window_path(
    image: ArrayLike,
    start: tuple[int, int],
    spatial_radius: float = 7,
    range_radius: float = 0.08,
    *,
    kernel: str = "epanechnikov",
    tolerance: float = 0.01,
    max_iterations: int = 100,
    data_range: float | None = None,
) -> np.ndarray:
    """Follow the window of the pixel `start` through `mean_shift`, whose arguments these are.

    Returns float32 (k, 2 + bands): row, column and colour at the start and after each step.
    """
    picture = as_picture(image, data_range)
    colours, window = prepare(picture, spatial_radius, range_radius, kernel)
    start, tolerance = position("start", start, picture.shape), number("tolerance", tolerance)
    point = np.array([[*start, *colours[start]]], np.float32)
    radii = np.array(2 * [window.spatial_radius] + colours.shape[2] * [1])  # colours are scaled
    path = [point[0].copy()]
    for _ in range(whole("max_iterations", max_iterations, 0, MAX_ITERATIONS)):
        moving = _climb(colours, point, window, tolerance, 1)
        if (np.abs(point[0] - path[-1]) < 1e-4 * radii).all():
            path.pop()  # that was no step, but only rounding error
        path.append(point[0].copy())
        if not moving:
            break
    visited = np.array(path)
    visited[:, 2:] /= window.colour_scale
    return visited


@runtime.kernel
def _climb(
    colours: np.ndarray, points: np.ndarray, window: Window, tolerance: float, limit: int
) -> int:
    """Move each of `points` up to `limit` steps, in place. Return how many are still moving."""
    count, axes = points.shape
    moving, pulls = np.arange(count), np.empty((count, axes + 1), np.float32)
    per_radius = np.full(axes, 1 / window.range_radius, np.float32)
    per_radius[:2] = 1 / window.spatial_radius
    for _ in range(limit):
        if len(moving) == 0:
            break
        window_sums(colours, points, moving, window, pulls)
        still = 0
        for i in moving:
            total, step = max(pulls[i, axes], np.float32(1e-30)), np.float32(0)
            for axis in range(axes):
                centre = points[i, axis]
                points[i, axis] += pulls[i, axis] / total  # Σ w (x − y) / Σ w
                step += ((points[i, axis] - centre) * per_radius[axis]) ** 2
            moving[still] = i
            still += bool(step > tolerance**2)  # both are squared, and in radii
        moving = moving[:still]
    return len(moving)
