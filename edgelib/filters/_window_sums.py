"""The sums over each mean-shift window, arranged for the processor's vector instructions.

These are its tricks:

- A window's pixels are copied into one run of memory, which the windows of one row share.
- The windows are put in order of row by a counting sort.
- Grey and colour pictures need only one pass over a window.
- The Gaussian weight comes from a series, since `exp` treats one number at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from edgelib import runtime
from edgelib.arguments import choice, positive
from edgelib.filters.density import KERNELS

MAX_WINDOW = 255**2  # pixels
GAUSSIAN_REACH = 3  # the Gaussian window is cut off at this many spatial radii
LANES = 16  # the pixels that one turn of a vectorised loop takes
FAR_AWAY = 1e9  # a place that is in no window


class Window(NamedTuple):
    rows: int  # the box that holds the window's disc
    columns: int
    reach: float  # the disc's radius
    spatial_radius: float
    range_radius: float  # in scaled colour
    colour_scale: float
    gaussian: bool


def prepare(
    picture: np.ndarray, spatial_radius: float, range_radius: float, kernel: str
) -> tuple[np.ndarray, Window]:
    """Size the window, and scale colours so that their squares fit float32."""
    height, width = picture.shape[:2]
    h_s, h_r = positive("spatial_radius", spatial_radius), positive("range_radius", range_radius)
    gaussian = choice("kernel", kernel, KERNELS) == "gaussian"
    reach = min(h_s * GAUSSIAN_REACH if gaussian else h_s, height + width)
    rows, columns = min(int(2 * reach) + 1, height), min(int(2 * reach) + 1, width)
    if rows * columns > MAX_WINDOW:
        raise ValueError(
            f"spatial_radius={h_s:g} makes a window of {rows}×{columns} pixels, and the limit is "
            "255×255. Use a smaller radius on a smaller picture: read_image(path, max_side=1000)."
        )
    darkest, lightest = float(picture.min()), float(picture.max())
    spread = max(min(h_r, lightest - darkest), 1e-12 * max(-darkest, lightest), 1e-30)
    scale = 2.0 ** -math.floor(math.log2(spread))  # a power of two loses no digits
    h_s, h_r = np.clip([h_s, h_r * scale], 1e-15, 1e15).tolist()  # squares stay within float32
    window = Window(rows, columns, float(reach), h_s, h_r, scale, gaussian)
    return picture.reshape(height, width, -1) * np.float32(scale), window


@runtime.kernel
def window_sums(
    colours: np.ndarray, points: np.ndarray, which: np.ndarray, window: Window, pulls: np.ndarray
) -> None:
    """For each i in `which`, set pulls[i] to Σ w (x − points[i]) on each axis, and last Σ w."""
    height, width, _ = colours.shape
    corners, start, stop = np.empty((2, len(points)), np.int64), width, 0
    for i in which:
        top = min(max(math.ceil(points[i, 0] - window.reach), 0), height - window.rows)
        left = min(max(math.ceil(points[i, 1] - window.reach), 0), width - window.columns)
        corners[0, i], corners[1, i] = top, left
        start, stop = min(start, left), max(stop, left + window.columns)
    length = (stop - start) * window.rows + LANES
    strip, weights = (
        np.full((points.shape[1], length), FAR_AWAY, np.float32),
        np.empty(length, np.float32),
    )
    order = _sorted_by(corners[0], which)
    _sweep(colours, points, order, corners, window, start, strip, pulls, weights)


@runtime.inline
def _sweep(
    colours: np.ndarray,
    points: np.ndarray,
    order: np.ndarray,
    corners: np.ndarray,
    window: Window,
    start: int,
    strip: np.ndarray,
    pulls: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Find the pulls on the points in `order`, which runs from top to bottom.

    The rows that a window covers are copied into `strip` column by column, from column `start`
    on, so that its whole box is one long run of memory. Each row is copied once.
    """
    rows, bands, copied = window.rows, colours.shape[2], 0
    stop = start + (strip.shape[1] - LANES) // rows
    for i in order:
        top, left = corners[0, i], corners[1, i]
        for y in range(max(copied, top), top + rows):
            # The new row takes the place of the one that has left the window.
            row, slots = colours[y, start:stop], strip[:, y % rows :]
            for x in range(len(row)):
                slots[0, x * rows], slots[1, x * rows] = y, start + x
            for band in range(bands):
                for x in range(len(row)):
                    slots[2 + band, x * rows] = row[x, band]
        copied = top + rows
        # Whole vectors leave no slow remainder. The extra pixels are outside the disc.
        columns = min(int(points[i, 1] + window.reach + 0.01) + 1 - left, window.columns)
        first, size = np.uint64((left - start) * rows), -(-rows * columns // LANES) * LANES
        box = range(first, first + np.uint64(size))
        if bands == 1:
            _pull_at_once(strip, box, points[i], window, pulls[i], False)
        elif bands == 3:
            _pull_at_once(strip, box, points[i], window, pulls[i], True)
        else:
            _pull(strip, box, points[i], window, pulls[i], weights)


@runtime.inline_sums
def _pull(
    strip: np.ndarray,
    box: range,
    point: np.ndarray,
    window: Window,
    pulls: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Sum the weighted offsets from `point` of the pixels ``strip[:, box]``.

    `pulls` gets one sum for each axis, and last the sum of the weights.
    """
    for band in range(2, len(point)):  # first the squared distance in colour
        centre = point[band]
        for k in box:
            offset = strip[band, k] - centre
            weights[k] = offset * offset + (weights[k] if band > 2 else np.float32(0))
    total, y, x = np.float32(0), point[0], point[1]
    for k in box:
        dy, dx = strip[0, k] - y, strip[1, k] - x
        weights[k] = _weight(dy * dy + dx * dx, weights[k], window)
        total += weights[k]
    for axis in range(len(point)):
        centre, pull = point[axis], np.float32(0)
        for k in box:
            pull += weights[k] * (strip[axis, k] - centre)
        pulls[axis] = pull
    pulls[-1] = total


@runtime.inline_sums
def _pull_at_once(
    strip: np.ndarray, box: range, point: np.ndarray, window: Window, pulls: np.ndarray, rgb: bool
) -> None:
    """`_pull` for one band or three, with each sum in a register."""
    down = right = red = green = blue = total = np.float32(0)
    for k in box:
        dy, dx, dr = strip[0, k] - point[0], strip[1, k] - point[1], strip[2, k] - point[2]
        dg = strip[3, k] - point[3] if rgb else np.float32(0)
        db = strip[4, k] - point[4] if rgb else np.float32(0)
        w = _weight(dy * dy + dx * dx, dr * dr + dg * dg + db * db, window)
        down, right, total = down + w * dy, right + w * dx, total + w
        red, green, blue = red + w * dr, green + w * dg, blue + w * db
    pulls[0], pulls[1], pulls[2], pulls[-1] = down, right, red, total
    if rgb:
        pulls[3], pulls[4] = green, blue


@runtime.inline
def _weight(space: np.float32, colour: np.float32, window: Window) -> np.float32:
    """The weight of a pixel at these squared distances from the window's centre."""
    one, zero = np.float32(1), np.float32(0)
    disc, ball = np.float32(window.reach**2), np.float32(window.range_radius**2)
    if window.gaussian:
        per_space, per_colour = np.float32(window.spatial_radius**-2), one / ball
        weight = _bell(space * per_space + colour * per_colour)
    else:
        weight = one if colour <= ball else zero
    return weight if space <= disc else zero


@runtime.inline
def _bell(squared: np.float32) -> np.float32:
    """exp(−squared / 2) to about 1e-5, by a series and squaring."""
    x, one = min(squared, np.float32(40)) * np.float32(-1 / 32), np.float32(1)
    y = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
    for _ in range(4):
        y *= y
    return y


@runtime.kernel
def _sorted_by(keys: np.ndarray, items: np.ndarray) -> np.ndarray:
    """A counting sort, which suits keys that take only a few values."""
    least, most = keys[items[0]], keys[items[0]]
    for i in items:
        least, most = min(least, keys[i]), max(most, keys[i])
    places = np.zeros(most - least + 2, np.int64)
    for i in items:
        places[keys[i] - least + 1] += 1
    for key in range(1, len(places)):
        places[key] += places[key - 1]
    ordered = np.empty_like(items)
    for i in items:
        ordered[places[keys[i] - least]] = i
        places[keys[i] - least] += 1
    return ordered
