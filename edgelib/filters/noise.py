"""Measure a picture's noise, be it white, smeared over several pixels, or larger where it is light.

A second difference taken down and then across cancels shading and upright edges. The squares of
its nine weights sum to 36, so it multiplies white noise by 6. The mask is Immerkær's (1996).
"""

import math

import numpy as np

from edgelib.filters.levels import histogram_level
from edgelib.pictures.checks import KERNEL_LAYOUT
from edgelib.runtime import kernel

SECOND = (1, -2, 1)
SAMPLE = 2**14  # second differences that suffice for a median
MEDIAN, NINE_TENTHS = 6 * 0.6745, 6 * 1.645  # quantiles of their size, for white noise of size 1
CLASSES = 6  # of brightness, each with its own noise
TAIL = 1.25  # noise is normal, so both quantiles give its size to within this factor
BLOCK = 5  # grey levels of noise: enough to explain a step of 6 levels, at σ = 2
CREEP = 1.2  # smeared noise still grows by about this much after it has seemed to level off
# The growth that counts as levelling off, and the share of the range past which it is a pattern.
# Noise with no fine grain at all is smeared widely, so it levels off slowly, and later.
GRAINY, WIDE = (1.25, 0.3), (1.55, 0.6)


def noise_level(picture: np.ndarray, where: np.ndarray | None = None) -> float:
    """The standard deviation of white noise in a float picture, in its own units.

    It comes from the median second difference, which ignores the few pixels on edges. `where` is a
    bool (H, W) map of the pixels to measure.
    """
    if min(picture.shape[:2]) < 3:  # too narrow to difference both ways
        line = np.diff(picture, 2, axis=int(picture.shape[1] > picture.shape[0]))
        return float(np.median(np.abs(line))) / (0.6745 * math.sqrt(6)) if line.size > 16 else 0.0
    return _quantile(_second_differences(picture, where)[0], 0.5) / MEDIAN


def smeared_noise(picture: np.ndarray, where: np.ndarray | None = None) -> float:
    """The white noise that would disturb a blurred picture as much as its own noise does, or 0.

    The picture runs from 0 to 1.

    JPEG, enlarging and demosaicing smear noise, so that neighbours agree and `noise_level` misses
    it. So measure again on the means of 2×2, 4×4, … pixels, and multiply by 2, 4, …. For noise that
    figure stops growing, once the blocks are wider than the smear. For a scene it keeps growing,
    or a few large differences stand out from the rest.
    """
    if picture.ndim == 3:
        return max(smeared_noise(band, where) for band in np.moveaxis(picture, -1, 0))
    if not (level := _level_off(np.require(picture, np.float32, KERNEL_LAYOUT), where)):
        return 0.0
    # Noise needs room on both sides of the usual level. Small print, on white or black, has none.
    middle = histogram_level(picture[::5, ::5], 0.5, None if where is None else where[::5, ::5])
    return min(level, 2 * max(min(middle, 1 - middle), 0))


def _level_off(picture: np.ndarray, where: np.ndarray | None) -> float:
    """The size at which the noise of ever larger blocks stops growing, or 0 if it does not."""
    sizes: list[float] = []
    normal: list[bool] = []
    for side in (1, 2, 4, 8, 16):
        differences = side * _second_differences(picture, where, SAMPLE // 4)[0]
        if len(differences) < 100:
            break
        sizes.append(_quantile(differences, 0.9) / NINE_TENTHS)  # JPEG may leave the median at 0
        normal.append(sizes[-1] < TAIL * _quantile(differences, 0.5) / MEDIAN)
        if side == 2 and normal[1] and sizes[1] < GRAINY[0] * sizes[0]:  # next to white
            return sizes[1] if sizes[0] < GRAINY[1] else 0.0
        if side > 2 and normal[-2]:
            before, now = sizes[-2:]
            growth, largest = WIDE if sizes[0] < before / 16 else GRAINY
            if now < growth * before and before < largest:
                return CREEP * max(before, (before + now) / 2)
        picture = _halve(picture)
        where = None if where is None else where[1::2, 1::2]
    return 0.0


def block_noise(picture: np.ndarray, level: float) -> float:
    """The white noise to allow for JPEG's blocks in a picture from 0 to 1, or 0 if none show.

    In a smooth picture JPEG drops most of the noise, and leaves scattered steps of a few grey
    levels between its blocks of 8×8 pixels. They matter only if the picture has few levels.
    `level` is its `grey_level`.
    """
    if not 1 / 200 < level < 0.3 or min(picture.shape[:2]) < 32:
        return 0.0
    for lines in (picture, picture.swapaxes(0, 1)):
        steps = np.abs(np.diff(lines[:: len(lines) // 32 | 1], axis=1))
        by_place = [steps[:, place::8].clip(0, 3 * level).mean() for place in range(8)]
        if np.count_nonzero(by_place) == 1 and steps.max() > 0.4:  # a mosaic of plain, bold squares
            return 0.0
        between = steps[:, np.argmax(by_place) :: 8].swapaxes(0, 1)
        if max(by_place) > 1.25 * np.median(by_place) and np.mean([s.any() for s in between]) > 0.7:
            return BLOCK * level
    return 0.0


def noise_by_brightness(
    picture: np.ndarray, where: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Rising levels of brightness, and the noise at each: speckle and shot noise grow with light.

    The noise is never less than `noise_level` or `smeared_noise`.
    """
    differences, brightness = _second_differences(picture, where)
    count = min(len(differences) // 1000, CLASSES)
    if count < 2:
        return np.zeros(1), np.array(
            [max(noise_level(picture, where), smeared_noise(picture, where))]
        )
    least = max(_quantile(differences, 0.5) / MEDIAN, smeared_noise(picture, where))
    order = np.argsort((255 * brightness.clip(0, 1)).astype(np.uint8), kind="stable")
    classes = order[len(order) % count :].reshape(count, -1)
    middle = classes.shape[1] // 2
    noise = np.partition(differences[classes], middle)[:, middle] / MEDIAN
    return brightness[classes[:, middle]].astype(float), np.maximum(noise, least, dtype=float)


def _quantile(values: np.ndarray, share: float) -> float:
    rank = max(math.ceil(share * len(values)) - 1, 0)
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0


def _as_bands(picture: np.ndarray) -> np.ndarray:
    return np.require(picture, np.float32, KERNEL_LAYOUT).reshape(*picture.shape[:2], -1)


def _second_differences(
    picture: np.ndarray, where: np.ndarray | None, sample: int = SAMPLE
) -> np.ndarray:
    """Their sizes at about `sample` places, and the brightness around each, as (2, n).

    That brightness is taken from 5 pixels away, or the strokes of print would make a class.
    """
    if min(picture.shape[:2]) < 3:
        return np.empty((2, 0), np.float32)
    share = 1.0 if where is None else max(float(where[::7, ::7].mean()), 0.01)
    step = math.ceil(math.sqrt(share * picture.size / sample)) | 1  # odd, to avoid JPEG's grid
    wanted = np.ones([-(-(side - 2) // step) for side in picture.shape[:2]], bool)
    if where is not None:
        wanted &= where[:-2:step, :-2:step] & where[2::step, 2::step]
    return _differences_at(_as_bands(picture), wanted, step)


@kernel
def _differences_at(picture: np.ndarray, wanted: np.ndarray, step: int) -> np.ndarray:
    out, count = np.empty((2, wanted.sum() * picture.shape[2]), np.float32), 0
    for row in range(len(wanted)):
        for column in range(wanted.shape[1]):
            for band in range(picture.shape[2] if wanted[row, column] else 0):
                difference = total = np.float32(0)
                for j in range(3):
                    y, far_y = step * row + j, min(max(step * row + 5 * j - 4, 0), len(picture) - 1)
                    for k in range(3):
                        x = step * column + k
                        far_x = min(max(step * column + 5 * k - 4, 0), picture.shape[1] - 1)
                        weight = np.float32(SECOND[j] * SECOND[k])
                        difference += weight * picture[np.uint64(y), np.uint64(x), band]
                        total += picture[np.uint64(far_y), np.uint64(far_x), band]
                out[0, count], out[1, count] = abs(difference), total / 9
                count += 1
    return out


@kernel
def _halve(plane: np.ndarray) -> np.ndarray:
    """The means of 2×2 pixels."""
    out = np.empty((len(plane) // 2, plane.shape[1] // 2), np.float32)
    for y in range(len(out)):
        upper, lower = plane[2 * y], plane[2 * y + 1]
        for x in range(out.shape[1]):
            total = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]
            out[y, x] = total * np.float32(0.25)
    return out
