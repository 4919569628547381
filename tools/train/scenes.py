"""Drawn examples of what BSDS500 lacks: shapes, patterns, faces and blanks."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.train.canvas import (
    FINE,
    GRID,
    SIDE,
    Canvas,
    between,
    blob,
    clouds,
    colour,
    ramp,
    to_pixels,
)
from tools.train.examples import Example, blurred

MIDDLE = np.full(2, SIDE / 2)


def blank(rng: Generator) -> Example:
    """Flat, a ramp, or gentle shading. Noise is added later, as to any example."""
    shading = (0 * ramp(rng), ramp(rng), clouds(rng, between(rng, 90, 300)) / 4)[rng.integers(3)]
    picture = (colour(rng, 0.5, 0.08) + between(rng, 0.04, 1) * shading).clip(0, 1)
    return Example(picture, *np.zeros((2, SIDE, SIDE), np.float32))


def shapes(rng: Generator) -> Example:
    """Polygons and blobs: plain, shaded or grainy, and sharp or blurred."""
    blur = between(rng, 1, 8.5) if rng.random() < 0.5 else rng.uniform(0, 0.7)
    tint, grain = rng.choice([0, 0, 0.15, 0.35]), between(rng, 0.01, 0.07) * (rng.random() < 0.3)
    shade = rng.uniform(0, 0.25) * (rng.random() < 0.6)

    def fill(grey: float) -> np.ndarray:
        texture = grain * rng.random() * clouds(rng, between(rng, 1, 5)) if grain else 0
        return colour(rng, grey, tint) + shade * ramp(rng) + texture

    count = int(between(rng, 1, max(24 / max(blur, 1), 2)))
    greys = rng.permutation(np.linspace(0.1, 0.9, min(count + 1, 12)))
    if tint > 0.3 and rng.random() < 0.5:  # colours that are about equally bright
        greys[:] = 0.4
    canvas = Canvas(fill(greys[0]))
    square = np.array([0, 1, 1 + 1j, 1j])
    upright = rng.random() < 0.4
    for k, radius in enumerate(sorted(between(rng, 4 + 4 * blur, 170) for _ in range(count))[::-1]):
        centre = rng.uniform(10, SIDE - 10, 2)
        corners = blob(rng, centre, radius, rng.uniform(0.5, 1), rng.choice([0, 0.25]))
        if upright and rng.random() < 0.7:
            size = radius * rng.uniform(1, 2, 2)
            corners = np.rint(centre + size * (np.c_[square.real, square.imag] - 0.5))
        elif rng.random() < 0.5:
            corners = corners[:: rng.choice([16, 24, 32])]
        canvas.paint(corners, fill(greys[1 + k % (len(greys) - 1)]))
    return canvas.finish(blur)


def step(rng: Generator) -> Example:
    """One straight edge right across the scene, sharp or very blurred."""
    angle = rng.integers(8) * np.pi / 4 if rng.random() < 0.6 else rng.uniform(0, 7)
    corners = 2 * SIDE * np.exp(1j * angle) * np.array([-1, 1, 1j])
    tint, light = rng.choice([0, 0, 0.2]), rng.uniform(0.55, 0.9)
    canvas = Canvas(colour(rng, rng.uniform(0.1, 0.4), tint))
    middle = MIDDLE + rng.integers(-50, 50, 2)
    canvas.paint(middle + np.c_[corners.real, corners.imag], colour(rng, light, tint))
    return canvas.finish(rng.uniform(0, 9) * (rng.random() < 0.75))


def pattern(rng: Generator) -> Example:
    """A chessboard, stripes, rings, a grid, stairs or tiles, which must not pass for texture."""
    side, upright = round(between(rng, 5, 48)), rng.random() < 0.65
    y, x = (np.mgrid[:GRID, :GRID] + 0.5) / FINE - rng.integers(SIDE, size=(2, 1, 1))
    place = (x + 1j * y) * np.exp(1j * rng.uniform(0, 7) * (not upright)) / side
    row, column = np.floor([place.imag, place.real]).astype(int)
    count, rule = rng.choice([2, 2, 3, 5, 8]), rng.integers(1, 4) / max(side, 10)
    layouts = (
        lambda: (row + column) % 2,
        lambda: (row + column) % 2,
        lambda: column % count,
        lambda: np.abs(place).astype(int) % count,
        lambda: (place.real / 2 % 1 < rule / 2) | (place.imag / 2 % 1 < rule / 2),
        lambda: rng.integers(count, size=(64, 64))[row % 64, column % 64],
        lambda: rng.integers(count, size=(64, 64))[row % 64, (column + row % 2) // 2 % 64],
    )
    canvas = Canvas(0)
    canvas.regions[:] = layouts[rng.integers(len(layouts))]()
    if rng.random() < 0.3:
        canvas.regions[np.maximum(abs(x), abs(y)) > side * round(rng.uniform(50, 150) / side)] = 0
    greys = np.linspace(0.1, 0.9, count)
    greys = rng.permutation(greys) if rng.random() < 0.6 else greys
    tint = rng.choice([0, 0, 0.1, 0.4])
    canvas.picture = to_pixels(
        np.array([colour(rng, grey, tint) for grey in greys])[canvas.regions]
    )
    canvas.picture *= 1 + rng.uniform(0, 0.5) * (rng.random() < 0.25) * ramp(rng)
    return canvas.finish(rng.uniform(0, 0.5 + side / 20) * (rng.random() < 0.5), 0.7)


def portrait(rng: Generator) -> Example:
    """A shaded head with hair, brows, eyes and lips, and perhaps teeth and spectacles."""
    unit, turn = between(rng, 26, 95), rng.normal(0, 0.15)  # the unit is from eye to eye
    axes = unit * np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    angle, look = np.linspace(0, 2 * np.pi, 48), rng.normal(0, 0.1)

    def oval(
        x: float, y: float, wide: float, tall: float, point: float = 1, bend: float = 0
    ) -> np.ndarray:
        across, down = np.cos(angle), np.sin(angle)
        down = tall * np.sign(down) * np.abs(down) ** point + bend * across**2
        return MIDDLE + np.c_[x + wide * across, y + down - 0.4] @ axes

    def shadow(corners: np.ndarray, depth: float, softness: float) -> None:
        inside = cv2.fillPoly(np.zeros((SIDE, SIDE), np.float32), [corners.astype(np.int32)], 1)
        canvas.picture *= 1 - depth * blurred(inside, softness * unit)[..., None]

    skin = rng.uniform(0.3, 0.95) * np.array([1, rng.uniform(0.7, 0.85), rng.uniform(0.55, 0.75)])
    skin = skin * (1 + rng.uniform(0, 0.6) * ramp(rng) + 0.05 * clouds(rng, unit / 2))
    skin *= 1 + rng.uniform(0, 0.04) * (clouds(rng, 2) + clouds(rng, unit / 8))
    hair = skin.mean() * colour(rng, rng.uniform(0.1, 0.55), 0.03) * (1 + 0.2 * clouds(rng, 2))
    canvas = Canvas(colour(rng, rng.random()) + 0.04 * clouds(rng, between(rng, 30, 100)))
    canvas.paint(oval(0, 3.4, 2.6, 1.7), colour(rng, rng.random()))
    canvas.paint(oval(0, rng.uniform(-0.5, 0), 1.3, rng.uniform(1.3, 1.8)), hair)
    canvas.paint(oval(0, 0.3, rng.uniform(1, 1.15), rng.uniform(1.4, 1.6), 0.9), skin)
    opening, socket, brow = rng.uniform(0.045, 0.11), rng.uniform(0, 0.45), rng.uniform(0.4, 1)
    white, iris = rng.uniform(0.6, 1.2) * skin.mean(), rng.uniform(0.1, 0.4) * skin.mean()
    for x in (look - 0.5, look + 0.5):
        eyebrow = oval(x, -0.32, 0.3, 0.045, bend=0.07)
        canvas.paint(eyebrow, skin + brow * (hair - skin), outlined=brow > 0.6)
        canvas.paint(oval(x, -0.01, 0.23, opening + 0.02, 1.5), 0.35 * skin)
        canvas.paint(oval(x, 0.01, 0.2, opening, 1.5), white, outlined=False)
        canvas.paint(oval(x + look / 3, 0, 0.095, opening), iris, outlined=False)
        shadow(oval(x, -0.04, 0.32, 0.2), socket, 0.08)
        shadow(oval(look + x / 4, 0.66, 0.07, 0.035), rng.uniform(0.3, 0.7), 0.025)
    shadow(oval(look + rng.choice([-0.18, 0.18]), 0.4, 0.07, 0.3), rng.uniform(0, 0.3), 0.06)
    for side in (-1, 1):  # creases beside the mouth
        shadow(oval(look + 0.55 * side, 0.95, 0.04, 0.3), rng.uniform(0, 0.25), 0.04)
    wide, smile, lips = rng.uniform(0.36, 0.52), -rng.uniform(-0.02, 0.14), between(rng, 0.04, 0.18)
    rouge = rng.uniform(0.7, 0.95) * np.array([1, *[rng.uniform(0.55, 0.95)] * 2])
    canvas.paint(oval(look, 1.12, wide, lips, 1.5, smile), rouge * skin)
    gap, inside = (0.55 * lips, 1.2 * white) if rng.random() < 0.4 else (0.018, 0.45 * skin)
    canvas.paint(oval(look, 1.11, 0.92 * wide, gap, 1.5, smile), inside, outlined=gap * unit > 3)
    if rng.random() < 0.4:
        rim, tall = rng.uniform(0.02, 0.05), rng.uniform(0.22, 0.33)
        for x in (look - 0.52, look + 0.52):
            outer, inner = (oval(x, 0.04, 0.42 + r, tall + r, 0.7) for r in (rim, 0))
            canvas.paint(np.vstack([outer, inner[::-1]]), iris)
    return canvas.finish(rng.uniform(0.5, 1.3))
