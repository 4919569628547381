"""What the trained network is shown: four bands that a picture's gain and offset do not change."""

import numpy as np

from edgelib.filters.cells import enlarge, shrink
from edgelib.filters.gradients import blur
from edgelib.runtime import spans

# Brightness, red against green, and yellow against blue, from red, green and blue.
OPPONENT = np.array([[0.3, 0.55, 0.15], [0.8, -0.8, 0], [0.3, 0.3, -0.6]], np.float32)
SURROUND = 4.0  # cells: the width of the blur that is taken away
REMOVED = (1.0, 0.8, 0.8)  # shares of that blur; what is left tells sky from grass
NEARBY = 1.5  # cells: the width over which local contrast is measured
FLAT = 0.002  # contrast below this is half a grey level, and counts as none
TYPICAL = 70  # the percentile of local contrast that is the picture's unit


def input_bands(picture: np.ndarray) -> np.ndarray:
    """Three opponent colours less their surround, and brightness over its local contrast.

    The first three are in units of the picture's typical contrast, which a border or a stamp
    hardly moves. They pass through asinh, so that a faint edge and a bold one both fit.

    Parameters
    ----------
    picture : float32 (H, W) or (H, W, bands) array, from 0 to 1

    Returns
    -------
    float32 (4, H, W)
    """
    bands = np.zeros((4, *picture.shape[:2]), np.float32)
    pixels = picture.reshape(bands[0].size, -1)
    mixture = OPPONENT if pixels.shape[1] == 3 else _principal_axes(pixels)
    colours = bands[: len(mixture)]
    for start, stop in spans(len(pixels), 2**13):  # a longer product would wake NumPy's threads
        colours.reshape(len(colours), -1)[:, start:stop] = mixture @ pixels[start:stop].T
    energy = np.zeros(picture.shape[:2], np.float32)
    for band, share in zip(colours, REMOVED, strict=False):
        surround = enlarge(blur(shrink(band), SURROUND), band.shape)
        energy += (band - surround) ** 2
        band -= share * surround
    contrast = np.sqrt(blur(shrink(energy), NEARBY))
    busy = contrast[contrast > FLAT]
    unit = float(np.percentile(busy, TYPICAL)) if busy.size else FLAT
    np.divide(bands[0], enlarge(contrast + (0.1 * unit + FLAT), energy.shape), out=bands[3])
    colours *= 2 / unit
    for start, stop in spans(len(pixels), 2**15):  # np.arcsinh takes four times as long
        x = colours.reshape(len(colours), -1)[:, start:stop]
        np.copysign(np.log(np.abs(x) + np.sqrt(x * x + 1)), x, out=x)
    return bands


def _principal_axes(pixels: np.ndarray) -> np.ndarray:
    """Where bands are not RGB, up to three mixtures of them that vary most stand in for colour."""
    if pixels.shape[1] == 1:
        return np.ones((1, 1), np.float32)
    sample = pixels[:: len(pixels) // 2**16 | 1]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False).Vh[:3]
    return axes * np.where(axes.sum(axis=1, keepdims=True) < 0, -1, 1).astype(np.float32)
