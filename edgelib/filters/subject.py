"""The step that every method shares: tell a picture's subject from what was added to it.

Bars, frames, stamps and faulty pixels say nothing of the subject's range, noise or edges, so those
are measured without them. What lies within any frame is cut into tiles, and two kinds are set aside
with their neighbours: *flat* tiles, which hold not even noise, and *outliers*, which are few and
far from the rest. The method still sees the whole picture.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgelib.filters.frames import WHOLE, Box, clear_of_frame, within_frame
from edgelib.filters.masks import fill_masked
from edgelib.filters.tiles import TILE, any_in_tile, tile_levels
from edgelib.pictures.checks import visible
from edgelib.runtime import in_threads, row_blocks

MARGIN = 2  # tiles round a patch that its own edge, once blurred, may reach
FEW = 0.05  # the share of tiles that may be outliers, and the least that can be a subject
BAR = 0.04  # a whole row of tiles that spans less of the range than this is flat
CONTRAST = 2.5  # an outlier has this many times the contrast that nine tiles in ten stay under
FAR = 4  # in subject's ranges: what lies this far outside is clipped
LEVELS = 24  # a subject with fewer grey levels is not stretched in full, or each would be an edge


class Subject(NamedTuple):
    """A picture made ready for a method.

    Attributes
    ----------
    picture : float32 (H, W) or (H, W, bands)
        The subject runs from 0 to 1. A patch may lie beyond, by `FAR` at most.
    where : bool (H, W), or None for everywhere
        The pixels on which to measure the noise and the reference gradient.
    valid : bool (H, W), or None for everywhere
        The pixels that are neither masked nor NaN.
    box : two slices
        The rows and columns within any bars or frame.
    """

    picture: np.ndarray
    where: np.ndarray | None
    valid: np.ndarray | None
    box: Box = WHOLE


def stretch(image: ArrayLike) -> np.ndarray:
    """The visible picture as float32 from 0 to 1, whatever its dtype, offset and contrast.

    Black and white are the extreme levels that two touching pixels of the subject reach: see
    `find_subject`. A hot pixel or a black bar is therefore clipped, but a thin line or a tiny
    object on a blank page keeps its contrast. A constant picture becomes all zeros.
    """
    picture, where, *_ = _find(visible(image), None)
    return picture if where is None else picture.clip(0, 1, out=picture)


def find_subject(image: ArrayLike, mask: ArrayLike | None = None) -> Subject:
    """Fill in what is masked, find the tiles of the subject, and stretch their range to 0 to 1."""
    filled, valid = fill_masked(image, mask)
    return _find(visible(filled), valid)


def _find(array: np.ndarray, valid: np.ndarray | None) -> Subject:
    array = array.view(np.uint8) if array.dtype == bool else array
    dark, light, spread = tile_levels(array)
    if (mended := _without_specks(array, dark, light)) is not array:
        array = mended
        dark, light, spread = tile_levels(array)
    least, most = dark.min(), light.max()
    if least >= most:  # there is nothing but lone pixels
        least, most = np.float64(array.min()) / 2, np.float64(array.max()) / 2
        return Subject(_rescale(array, least, most, least, most), valid, valid)

    box = within_frame(array, most - least)
    framed = box != WHOLE and (valid is None or valid[box].any())
    if framed and _shows_something(*(inside := tile_levels(array[box]))[:2]):
        dark, light, spread = inside
    else:
        box = WHOLE
    seen = np.ones(dark.shape, bool) if valid is None else any_in_tile(valid[box])
    tiles = _subject_tiles(dark, light, spread, seen)
    if tiles.all() and box == WHOLE:
        return Subject(_rescale(array, least, most, least, most), valid, valid)

    black, white = dark[tiles].min(), light[tiles].max()
    span = max(white - black, LEVELS * _level(2 * light[tiles]) / 2)
    black = max(min(black, most - span), least)
    picture = _rescale(array, black, min(black + span, most), least, most)
    where = np.zeros(array.shape[:2], bool)
    height, width = where[box].shape
    where[box] = tiles.repeat(TILE, 0).repeat(TILE, 1)[:height, :width]
    where = where if valid is None else where & valid
    clear = where & clear_of_frame(where.shape, box)
    return Subject(picture, clear if clear.any() else where, valid, box)


def _shows_something(dark: np.ndarray, light: np.ndarray) -> bool:
    """Whether some tile lies wholly above another. In mere noise none does."""
    return bool(dark.max() > light.min())


def _subject_tiles(
    dark: np.ndarray, light: np.ndarray, spread: np.ndarray, seen: np.ndarray
) -> np.ndarray:
    """The tiles that are `seen`, less the patches and their margins."""
    seen = _rest(seen, _no_data(dark, light))
    span = light[seen].max() - dark[seen].min()
    flat = spread <= 1e-4 * span
    for axis in (0, 1):  # a bar that is not quite flat, because noise came after it
        flat |= light.max(axis, keepdims=True) - dark.min(axis, keepdims=True) <= BAR * span
    rest = _rest(seen, flat)
    subject = _rest(rest, _outliers(dark, light, rest))
    if subject is seen or _shows_something(dark[subject], light[subject]):
        return subject
    # The rest is only noise, so the patches are the subject.
    return seen & ~flat if (seen & ~flat).any() else seen


def _rest(tiles: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """The `tiles` clear of the `patches`. A drawing is all patches, and so keeps every tile."""
    if not patches.any():
        return tiles
    near = patches.copy()
    for view in (near, near.T) * MARGIN:
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    rest = tiles & ~near
    return rest if rest.sum() >= max(FEW * tiles.sum(), 9) else tiles


def _no_data(dark: np.ndarray, light: np.ndarray) -> np.ndarray:
    """The tiles that touch a level, such as −9999, which lies far from all the others."""
    least, most = dark.min(), light.max()
    inner = [levels[(least < levels) & (levels < most)] for levels in (dark, light)]
    low = min(levels.min(initial=most) for levels in inner)
    high = max(levels.max(initial=least) for levels in inner)
    for black, white in (low, most), (least, high), (low, high):
        if 0 < white - black < (most - least) / (FAR + 1):
            return (dark < black) | (light > white)
    return np.zeros(dark.shape, bool)


def _usual_range(dark: np.ndarray, light: np.ndarray) -> tuple[float, float]:
    """The range of all but a few tiles. A level that fills a whole tile is always within it."""
    return min(_quantile(dark, FEW), light.min()), max(_quantile(light, 1 - FEW), dark.max())


def _outliers(dark: np.ndarray, light: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The tiles with levels far outside the usual range, or with far more than usual contrast."""
    black, white = _usual_range(dark[among], light[among])
    fence = (white - black) / 2
    beyond = (dark < black - fence) | (light > white + fence)
    contrast = light - dark
    usual = _quantile(contrast[among], 1 - 2 * FEW)
    solid = dark[among].max() - light[among].min()  # the outline of an object that fills a tile
    return beyond | (contrast > max(CONTRAST * usual, 1.2 * solid)) & (usual > 0)


def _without_specks(array: np.ndarray, dark: np.ndarray, light: np.ndarray) -> np.ndarray:
    """Give each cluster of up to four hot or dead pixels the median of its surroundings."""
    black, white = _usual_range(dark, light)
    low, high = 2 * black - white, 2 * white - black
    if black >= white or (low <= dark.min() and light.max() <= high):
        return array
    far = (array / 2 < low) | (array / 2 > high)
    y, x, *band = np.nonzero(far)
    down, right = np.indices((5, 5)).reshape(2, -1, 1) - 2
    around = ((y + down).clip(0, len(far) - 1), (x + right).clip(0, far.shape[1] - 1), *band)
    specks = far[around].sum(axis=0) <= 4
    mended = array.copy()
    mended[far] = np.where(specks, np.sort(array[around], axis=0)[12], array[far])
    return mended


def _quantile(values: np.ndarray, share: float) -> float:
    sample = values.ravel()[:: values.size // 2**13 | 1]
    rank = round(share * (sample.size - 1))
    return np.partition(sample, rank)[rank]


def _level(levels: np.ndarray) -> float:
    """One grey level, if these are whole numbers, or 8-bit levels in 16 bits or from 0 to 1."""
    sample = levels[:256].clip(-1e9, 1e9)
    steps = (
        step for step in (257, 1, 1 / 255) if np.abs((sample / step + 0.5) % 1 - 0.5).max() < 1e-4
    )
    return next(steps, 0.0)


def _rescale(
    array: np.ndarray, black: float, white: float, least: float, most: float
) -> np.ndarray:
    """Send `black` to 0 and `white` to 1, and clip at `least` and `most`. All four are halved."""
    span, precision = white - black, np.finfo("f4" if array.dtype == np.float32 else "f8").eps
    if span <= 8 * precision * max(abs(black), abs(white)):  # only rounding error
        return np.zeros(array.shape, np.float32)
    out = np.empty(array.shape, np.float32)
    if span < (most - least) / FAR:
        least, most = max(least, black - FAR * span), min(most, white + FAR * span)

    def rescale(rows: tuple[int, int]) -> None:
        part = np.multiply(array[slice(*rows)], 0.5, dtype=np.result_type(array.dtype, np.float32))
        part.clip(float(least), float(most), out=part)
        part -= float(black)
        np.divide(part, float(span), out=out[slice(*rows)])

    in_threads(rescale, row_blocks(array.shape, 2**15), "Contrast")
    return out
