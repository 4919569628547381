"""Mix the kinds of example, and cut batches of crops from a pool that is slowly renewed."""

import numpy as np
from numpy.random import Generator

from edgelib.filters.bands import input_bands
from tools.train import lettering, scenes, specimens
from tools.train.photographs import Photographs
from tools.train.spoiling import framed, recoloured, spoilt

POOL = 600  # examples held at once
RENEWAL = 3  # steps for each new example
# Each kind's share of the examples, and the most blur and noise that it can bear.
KINDS = {
    "photograph": (0.58, 3.0, 0.12),
    "face": (0.06, 1.5, 0.07),
    "portrait": (0.025, 1.0, 0.06),
    "shapes": (0.05, 0.0, 0.2),
    "pattern": (0.06, 0.0, 0.1),
    "cells": (0.1, 0.0, 0.02),
    "page": (0.05, 0.5, 0.08),
    "scan": (0.04, 0.0, 0.02),
    "blank": (0.02, 0.0, 0.5),
    "step": (0.015, 0.0, 0.1),
}


def draw(kind: str, photographs: Photographs, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A new spoilt picture of this kind, and its two maps as (2, H, W)."""
    makers = {"photograph": photographs.whole, "face": photographs.face, "page": lettering.page}
    makers |= {"cells": specimens.cells, "scan": specimens.scan}
    example = (makers.get(kind) or getattr(scenes, kind))(rng)
    if kind in ("photograph", "face"):
        example = recoloured(example, rng)
        if rng.random() < 0.05:
            example = lettering.captioned(example, rng)
        if rng.random() < 0.05:
            example = framed(example, rng)
    picture, (*_, blur, noise) = example.picture.astype(np.float32), KINDS[kind]
    if kind in ("shapes", "blank") and rng.random() < 0.4:
        picture += rng.uniform(0, 0.1) * rng.standard_normal((*picture.shape[:2], 1), np.float32)
    return spoilt(picture, rng, blur, noise), np.stack(example[1:])


class Pool:
    """Examples, ready to crop: float16 (H, W, 6), which is the four bands and the two maps.

    Each example and each batch has its own seed, so a run that is resumed sees the same crops.
    """

    def __init__(self, photographs: Photographs, seed: int, size: int = POOL) -> None:
        self.photographs, self.seed, self.size = photographs, seed, size
        self.ready: dict[int, np.ndarray] = {}

    def example(self, number: int) -> np.ndarray:
        """The example with this number, which is made when it is first wanted."""
        if number not in self.ready:
            rng = np.random.default_rng([self.seed, 0, number])
            kind = rng.choice(list(KINDS), p=[row[0] for row in KINDS.values()])
            levels, maps = draw(kind, self.photographs, rng)
            picture = (levels - levels.min()) / np.float32(max(np.ptp(levels), 1))
            self.ready[number] = np.stack([*input_bands(picture), *maps], -1, dtype=np.float16)
        return self.ready[number]

    def batch(self, step: int, count: int, side: int) -> np.ndarray:
        """Turned and mirrored crops, in blocks of 2×2 pixels: (count, side/2, side/2, 4, 6)."""
        rng, oldest = np.random.default_rng([self.seed, 1, step]), step // RENEWAL
        self.ready.pop(oldest - 1, None)
        crops = []
        for choice in oldest + rng.integers(self.size, size=count):
            example = self.example(int(choice))
            spare = np.array(example.shape[:2]) - side
            top, left = rng.integers(-side // 8, spare + side // 8).clip(0, spare)
            crop = example[top : top + side, left : left + side].view("V12")  # a pixel as one item
            crop = np.rot90(crop, rng.choice(4, p=[0.55, 0.15, 0.15, 0.15]))
            crop = crop[:, :: rng.choice([-1, 1])]
            crops.append(crop.reshape(side // 2, 2, side // 2, 2).swapaxes(1, 2))
        return np.array(crops).view(np.float16).reshape(count, side // 2, side // 2, 4, 6)
