"""Drawn examples from the laboratory and the clinic: cells, and slices through a body."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.train.canvas import FINE, GRID, SIDE, Canvas, between, blob, clouds, colour, to_pixels
from tools.train.examples import Example, blurred


def cells(rng: Generator) -> Example:
    """Mottled cells, alone or in clumps, that differ up to twentyfold in brightness."""
    radius, canvas = between(rng, 4.5, 30), Canvas(0)
    spread = between(rng, 1.3, 3) if rng.random() < 0.5 else between(rng, 3, 20)
    canvas.regions, reach = _packed(rng, radius)
    levels = spread ** -rng.random(canvas.regions.max() + 1)
    if rng.random() < 0.4:  # a few are dividing, and outshine the rest
        levels = np.where(rng.random(len(levels)) < 0.06, 1, levels / between(rng, 2, 6))
    levels[0], dimmest = 0, levels.min()
    dome = 1 - rng.uniform(0, 0.6) * np.minimum(reach, 1) ** rng.uniform(2, 6)
    mottle = between(rng, 0.02, 0.2) * clouds(rng, between(rng, 1.5, 2 + radius / 3))
    mottle += rng.uniform(0, 0.12) * clouds(rng, radius)
    mottle += rng.choice([-0.5, 0, 0, 0.8]) * (clouds(rng, 2 + radius / 5) - 1.3).clip(0, 1)
    canvas.picture += 0.8 * to_pixels(levels[canvas.regions] * dome)[..., None] * np.exp(mottle)
    glow = rng.uniform(0, 0.25) * blurred(canvas.picture, between(rng, 3, 10))
    haze = rng.uniform(0, 0.2 * dimmest) * clouds(rng, between(rng, 40, 150))
    canvas.picture = 0.8 * (canvas.picture + glow) + haze + 0.06
    if rng.random() < 0.2:  # the tissue between them takes up some stain
        fibres = clouds(rng, between(rng, 2, 6)) + clouds(rng, between(rng, 6, 25))
        fibres = 0.15 + rng.uniform(0.01, 0.05) * fibres
        canvas.picture += fibres * colour(rng, 0.6) * dimmest**0.5
    example = canvas.finish(rng.uniform(0.5, 1 + radius / 12))
    photons = blurred(rng.standard_normal((SIDE, SIDE), np.float32), rng.uniform(0, 0.8))[..., None]
    grain = between(rng, 0.035, 0.35) * dimmest**0.5 * np.sqrt(example.picture.clip(0, 0.3))
    stain = rng.permutation([1, *rng.random(2) ** 2]) if rng.random() < 0.4 else np.ones(3)
    light = ((example.picture + grain * photons) * stain).astype(np.float32)
    return example._replace(picture=(0.9 - light if rng.random() < 0.25 else light).clip(0, 1))


def _packed(rng: Generator, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """Numbered ellipses on the grid, and how far out each point is in its own: 1 on the rim.

    Where two overlap, a point goes to the one in which it is less far out.
    """
    regions, reach = np.zeros((GRID, GRID), np.uint16), np.ones((GRID, GRID), np.float32)
    warp = np.dstack([clouds(rng, radius), clouds(rng, radius)]) * radius * between(rng, 0.01, 0.12)
    warp += np.indices((SIDE, SIDE)).transpose(2, 1, 0)
    place = cv2.resize(warp, (GRID, GRID)).view(np.complex64)[..., 0]
    cling, squeeze, flattest = rng.uniform(0, 0.7), rng.uniform(0.03, 0.2), rng.uniform(0.45, 0.8)
    centres: list[complex] = []
    for _ in range(int(between(rng, 0.08, 1) * (SIDE / radius) ** 2 / 2) + 3):
        centre, size = complex(*rng.uniform(0, SIDE, 2)), radius * between(rng, 0.75, 1.3)
        if centres and rng.random() < cling:
            away = rng.uniform(1.1, 1.9) * radius * np.exp(1j * rng.uniform(0, 7))
            centre = centres[rng.integers(len(centres))] + complex(away)
        box = tuple(
            slice(*(max(round(FINE * (middle + k * size)), 0) for k in (-1.3, 1.3)))
            for middle in (centre.imag, centre.real)
        )
        turned = (place[box] - centre) * complex(np.exp(1j * rng.uniform(0, 7)) / size)
        out = np.hypot(turned.real, turned.imag / rng.uniform(flattest, flattest + 0.25))
        if np.count_nonzero(regions[box][out < 1]) < squeeze * np.count_nonzero(out < 1):
            centres.append(centre)
            regions[box][out < reach[box]] = len(centres)
            np.minimum(reach[box], out, out=reach[box])
    return regions, reach


def scan(rng: Generator) -> Example:
    """A slice through a body: organs of low contrast, air, and bones that may be thin or holed."""
    tissue, size, middle = rng.uniform(0.2, 0.55), between(rng, 75, 200), np.full(2, SIDE / 2)
    grain = between(rng, 0.001, 0.02) * clouds(rng, between(rng, 1, 3.5))
    spongy = between(rng, 0.005, 0.04) * clouds(rng, between(rng, 2, 6))
    canvas, body = Canvas(0.03), blob(rng, (0, 0), size, rng.uniform(0.7, 1), 0.06)
    canvas.paint(middle + body, tissue - 0.04)
    if rng.random() < 0.5:  # a skull
        canvas.paint(middle + 0.94 * body, tissue + rng.uniform(0.15, 0.6) + spongy)
    canvas.paint(middle + rng.uniform(0.8, 0.92) * body, tissue)

    def part(least: float, most: float) -> tuple[np.ndarray, np.ndarray]:
        corners = blob(rng, (0, 0), between(rng, least, most), rng.uniform(0.3, 1), 0.4)
        return middle + rng.uniform(-1, 1, 2) * min(0.5 * size, 100), corners

    for _ in range(rng.integers(1, 6)):
        centre, corners = part(8, 45)
        step = rng.choice([-1, 1]) * rng.uniform(0.05, 0.12)
        canvas.paint(centre + corners, 0.05 if rng.random() < 0.2 else tissue + step)
    for _ in range(rng.integers(2, 8)):
        (centre, corners), shell = part(5, 50), tissue + between(rng, 0.07, 0.5)
        canvas.paint(centre + corners, shell + (shell - tissue) * 0.2 * clouds(rng, 15) + spongy)
        inner, kind = rng.uniform(0.6, 0.9) * corners, rng.random()
        if kind < 0.35:  # marrow
            marrow = shell - rng.uniform(0, 0.4) * (shell - tissue) + spongy
            canvas.paint(centre + inner, marrow, outlined=False)
        elif kind < 0.6:  # a thin wall
            canvas.paint(centre + inner, rng.choice([0.05, tissue, tissue]))
        else:  # cells of air
            for corner in inner[rng.integers(len(inner), size=rng.integers(2, 14))]:
                hole = blob(rng, centre + rng.random() * corner, between(rng, 2.5, 9), 0.7, 0.3)
                canvas.paint(hole, tissue * rng.uniform(0.1, 1))
    canvas.picture += rng.uniform(0, 0.012) * clouds(rng, between(rng, 6, 25))
    example = canvas.finish(rng.uniform(0.6, 2.2))
    return example._replace(picture=(example.picture + grain).clip(0, 1))
