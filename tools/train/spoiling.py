"""What happens to pictures on their way to us: other colours, borders, blur, noise and JPEG."""

import cv2
import numpy as np
from numpy.random import Generator

from edgelib.filters.bands import OPPONENT
from tools.train.canvas import between
from tools.train.examples import Example, blurred


def recoloured(example: Example, rng: Generator) -> Example:
    """The example with another gamma, saturation and hue, and sometimes dim or pale."""
    turn = rng.uniform(0, 2 * np.pi) if rng.random() < 0.35 else rng.normal(0, 0.2)
    cos, sin = between(rng, 0.5, 1.5) * np.array([np.cos(turn), np.sin(turn)])
    change = np.linalg.inv(OPPONENT) @ [[1, 0, 0], [0, cos, -sin], [0, sin, cos]] @ OPPONENT
    picture = cv2.transform(example.picture, change).clip(1e-4, 1) ** between(rng, 0.65, 1.5)
    if rng.random() < 0.1:
        gain = between(rng, 0.12, 0.6)
        picture = gain * picture + rng.random() * (1 - gain)
    return example._replace(picture=picture)


def framed(example: Example, rng: Generator) -> Example:
    """The example between two black or white bars, whose own edges are true."""
    picture, outlines, fine = (part.copy() for part in example)
    axis, width = rng.integers(2), rng.integers(6, 50)
    place = np.indices(outlines.shape)[axis]
    depth = np.minimum(place, place.max() - place) - width + 0.5
    picture[depth < 0] = rng.random() < 0.25
    for edges in (outlines, fine):
        np.maximum(edges * (depth > 0), np.exp(-np.minimum(depth**2, 30)), out=edges)
    return Example(picture, outlines, fine)


def spoilt(picture: np.ndarray, rng: Generator, blur: float, noise: float) -> np.ndarray:
    """The picture in 8 bits, perhaps grey, blurred, noisy and compressed.

    `blur` and `noise` are the greatest that may be added.
    """
    if rng.random() < 0.22:
        picture = picture @ OPPONENT[0]
    if rng.random() < 0.22:
        picture = blurred(picture, rng.uniform(0.25, 1) * blur)
    if rng.random() < 0.27:
        shape = picture.shape[:2] + (1,) * (picture.ndim - 2)
        grain = rng.standard_normal(shape if rng.random() < 0.3 else picture.shape, np.float32)
        grain = blurred(grain, rng.uniform(0.4, 1) * (rng.random() < 0.2)).reshape(grain.shape)
        if rng.random() < 0.15:  # speckle, which grows with the light
            grain = 3 * grain * picture
        picture = picture + rng.uniform(0.05, 1) * noise * min(np.ptp(picture) + 0.1, 1) * grain
    levels = np.rint(255 * picture.clip(0, 1)).astype(np.uint8)
    if rng.random() < 0.03:
        levels[rng.random(levels.shape[:2]) < between(rng, 0.0003, 0.02)] = rng.choice([0, 255])
    if rng.random() < 0.27:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(between(rng, 8, 70))]
        backwards = np.s_[..., :: -1 if levels.ndim == 3 else 1]  # OpenCV has blue first
        file = cv2.imencode(".jpg", levels[backwards], quality)[1]
        levels = np.asarray(cv2.imdecode(file, cv2.IMREAD_UNCHANGED))[backwards]
    return levels
