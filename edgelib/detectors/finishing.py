"""What `detect` adds to every method to turn a strength into clean lines."""

import math
from typing import Any

import numpy as np

from edgelib.filters import levels
from edgelib.filters.canny import STRONG_NOISE, WEAK_NOISE
from edgelib.filters.cells import wide_blur
from edgelib.filters.gradients import Gradient, gradient
from edgelib.filters.hysteresis import link
from edgelib.filters.noise import block_noise, noise_by_brightness
from edgelib.filters.suppression import directions, suppress
from edgelib.filters.thinning import thin
from edgelib.pictures.checks import KERNEL_LAYOUT
from edgelib.runtime import in_threads, inline, kernel, row_blocks

PROMINENCE = 1.25  # grey levels; a step of one level is only the rounding of a smooth slope
LARGEST_LEVEL = 1 / 24  # so that the one step in a mask still counts
SHARPNESS = 0.2  # near an edge the gradient falls by this share; on smooth shading it does not
PLAIN = 0.9  # a blur keeps less than this share of a texture's mean gradient
WIDE = 6  # the σ, in pixels, over which that mean is taken
BORDER = 1.5  # within σ of the border a blur has fewer pixels to average, so noise is larger


def trace_lines(
    strength: np.ndarray,
    slope: Gradient,
    picture: np.ndarray,
    sigma: float,
    low: float,
    high: float,
    across: Gradient | None = None,
    *,
    subject: np.ndarray | None = None,
    source: np.ndarray | None = None,
) -> dict[str, np.ndarray]:
    """Non-maximum suppression, then `hysteresis` between `low` and `high`.

    A ridge must also be one that neither noise nor shading explains: see `significance`, whose
    other arguments these are. If `strength` comes from a filtered picture, pass that picture's
    gradient as `across`. Only strong ridges are then held to the original, since filtering
    reveals faint edges that it hides.

    Returns the stage "ridge", and those of `hysteresis`.
    """
    if across is None:
        ridge = suppress(strength, directions(slope))
    else:
        ridge = strength * crests(strength, across, slope, picture, sigma)
    weak = ridge > low
    sure = significance(weak, slope, picture, sigma, subject, source)
    if across is None:
        weak = sure > WEAK_NOISE
    return {"ridge": ridge} | hysteresis(weak, ridge > high, sure)


def crests(
    strength: np.ndarray, across: Gradient, slope: Gradient, picture: np.ndarray, sigma: float
) -> np.ndarray:
    """Non-maximum suppression, as a bool map, for a `strength` that comes from a filtered picture.

    Filters and cues are there to judge texture, and on a soft edge they peak at its two shoulders.
    So where the `picture` has no texture, the crest is that of its own `slope`. Texture shows in
    that blur takes away some of its gradient, where a lone edge's is only spread out.
    """
    mean = wide_blur(slope.magnitude, WIDE) + 1e-9
    kept = mean / (wide_blur(gradient(picture, 0).magnitude, math.hypot(WIDE, sigma)) + 1e-9)
    plain = ((kept - PLAIN) / (0.98 - PLAIN)).clip(0, 1)  # by degrees, or lines would break
    own = slope.magnitude * wide_blur(strength, WIDE) / mean
    return suppress(plain * own + (1 - plain) * strength, directions(across)) > 0


def hysteresis(
    weak: np.ndarray, strong: np.ndarray, sure: np.ndarray, floor: float = STRONG_NOISE
) -> dict[str, np.ndarray]:
    """Start from the `strong` pixels whose `significance`, `sure`, passes `floor`. Link, and thin.

    Returns the stages "significance", "weak", "strong", "linked" and "edges".
    """
    strong = strong & (sure > floor)
    linked = link(weak, strong)
    stages = {"significance": sure, "weak": weak, "strong": strong}
    return stages | {"linked": linked, "edges": thin(linked)}


def significance(
    where: np.ndarray,
    slope: Gradient,
    picture: np.ndarray,
    sigma: float,
    subject: np.ndarray | None = None,
    source: np.ndarray | None = None,
) -> np.ndarray:
    """The height of the gradient's ridge at the pixels `where`, in deviations of the noise.

    The height is measured from the slope that the ridge stands on. Elsewhere the result is 0.

    `slope` is the gradient, at this `sigma`, of a `picture` from `find_subject`, and the noise is
    measured on its `subject`. The result is also 0 unless the gradient falls away on both sides,
    within 2σ + 2 pixels (6 at least), by a fifth and by more than a step of one grey level would
    give. Anything less is a slope, not an edge. If `picture` is the brightness of a colour
    picture, pass that as `source`, since only there can a grey level be seen.
    """
    source = picture if source is None else source
    level = levels.grey_level(source)
    least_drop = PROMINENCE * min(level, LARGEST_LEVEL) * levels.gradient_of_step(sigma)
    grey, (brightness, noise) = _noise(picture, subject)
    least = max(block_noise(source, level) * math.sqrt(picture[0, 0].size), 1e-4)
    noise = np.maximum(noise, least) * levels.gradient_of_noise(sigma)
    table = np.interp(np.linspace(0, 1, 256), brightness, noise)
    reach = max(math.ceil(2 * sigma) + 2, 6)
    out = np.zeros(where.shape, np.float32)

    def fill(rows: tuple[int, int]) -> None:
        _significance(where, *slope, picture.ndim == 2, reach, least_drop, grey, table, out, *rows)

    in_threads(fill, row_blocks(out.shape), "Significance")
    rim = math.ceil(sigma)
    for lines in (out, out.T):
        lines[:rim] /= BORDER
        lines[len(lines) - rim :] /= BORDER
    return out


def _noise(
    picture: np.ndarray, subject: np.ndarray | None
) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
    """The brightness, and `noise_by_brightness` as it shows in the gradient of all the bands."""
    if picture.ndim == 2:
        return np.require(picture, np.float32, KERNEL_LAYOUT), noise_by_brightness(picture, subject)
    bands = picture.shape[2]
    grey = picture @ np.full(bands, 1 / bands, np.float32)
    brightness, shared = noise_by_brightness(grey, subject)
    own = np.interp(brightness, *noise_by_brightness(picture, subject))
    # Noise that the bands share adds up in full. Each band's own noise adds up by about this much.
    own *= (math.sqrt(2) + math.sqrt(bands)) / (math.sqrt(2) + 1)
    return grey, (brightness, np.maximum(math.sqrt(bands) * shared, own))


@kernel
def _significance(
    where: np.ndarray,
    gy: np.ndarray,
    gx: np.ndarray,
    magnitude: np.ndarray,
    signed: bool,
    reach: int,
    least_drop: float,
    grey: np.ndarray,
    noise: np.ndarray,
    out: np.ndarray,
    top: int,
    bottom: int,
) -> None:
    for y in range(top, bottom):
        for x in np.flatnonzero(where[y]):
            peak = magnitude[y, x]
            if peak > least_drop:
                down, right = np.float64(gy[y, x]) / peak, np.float64(gx[y, x]) / peak
                level = peak - max(least_drop, SHARPNESS * peak)
                ahead = _falls(magnitude, level, y, x, down, right, reach)
                behind = _falls(magnitude, level, y, x, -down, -right, reach)
                if ahead and behind:
                    ground = _ground(gy, gx, signed, y, x, reach * down, reach * right) / reach
                    height = max(peak - max(ground, 0.0), least_drop)
                    out[y, x] = height / noise[int(255 * _brightness(grey, y, x))]


@inline
def _ground(
    gy: np.ndarray, gx: np.ndarray, signed: bool, y: int, x: int, down: float, right: float
) -> float:
    """The mean of gradient · (down, right), at three points on each side of the ridge."""
    total = 0.0
    for side in (-1, 1):
        for along in (-1, 0, 1):
            at = _step(gy, y, x, side * down + along * right, side * right - along * down)
            slope = gy[at] * down + gx[at] * right
            total += slope if signed else abs(slope)  # a colour gradient has no sign
    return total / 6


@inline
def _brightness(grey: np.ndarray, y: int, x: int) -> float:
    """The mean of 3×3 pixels, kept within 0 to 1."""
    total = 0.0
    for row in (max(y - 1, 0), y, min(y + 1, grey.shape[0] - 1)):
        for column in (max(x - 1, 0), x, min(x + 1, grey.shape[1] - 1)):
            total += grey[np.uint64(row), np.uint64(column)]
    return min(max(total / 9, 0.0), 1.0)


@inline
def _falls(
    magnitude: np.ndarray, level: float, y: int, x: int, down: float, right: float, reach: int
) -> bool:
    """Whether `magnitude` gets below `level` within `reach` pixels in this direction."""
    for distance in range(reach, 0, -1):  # the farthest pixel usually settles it
        if magnitude[_step(magnitude, y, x, distance * down, distance * right)] < level:
            return True
    return False


@inline
def _step(plane: np.ndarray, y: int, x: int, down: float, right: float) -> tuple[Any, Any]:
    """The pixel of `plane` that is nearest to (y + down, x + right)."""
    row = min(max(y + int(np.rint(down)), 0), plane.shape[0] - 1)
    column = min(max(x + int(np.rint(right)), 0), plane.shape[1] - 1)
    return np.uint64(row), np.uint64(column)
