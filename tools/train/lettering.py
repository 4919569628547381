"""Drawn examples of print and handwriting, on a page or on top of a photograph."""

import string
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from tools.train.canvas import (
    FINE,
    GRID,
    SIDE,
    between,
    blob,
    borders,
    clouds,
    colour,
    on_grid,
    ramp,
    to_pixels,
)
from tools.train.examples import Example, blurred

FOLDER = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
FONTS = (
    "DejaVuSans DejaVuSans-Bold DejaVuSans-Oblique DejaVuSansMono DejaVuSerif DejaVuSerif-Bold "
    "STIXGeneral STIXGeneralBol STIXGeneralItalic cmb10 cmr10 cmss10 cmti10 cmtt10"
)
LETTERS = list(4 * "etaoinshr" + 3 * string.ascii_lowercase + string.ascii_uppercase)
LETTERS += list(string.digits + ".,.,-()" + 30 * " ")


def page(rng: Generator) -> Example:
    """Print from 10 to 80 pixels tall, or the strokes of a pen, on unevenly lit paper."""
    size = between(rng, 10, 24) if rng.random() < 0.6 else between(rng, 20, 80)
    ink = _print(rng, size) if rng.random() < 0.68 else _strokes(rng)
    paper = colour(rng, rng.uniform(0.6, 0.95), 0.03)
    pen = colour(rng, rng.uniform(0, 0.4), 0.05)
    if rng.random() < 0.15:
        paper, pen = pen, paper
    pen += (paper - pen) * rng.uniform(0, 0.7) * (rng.random() < 0.45)  # faded
    cover, outlines = _seen(ink, rng.uniform(0.2, 0.7 + size / 40))
    picture = paper + cover * (pen - paper) * (1 - rng.uniform(0, 0.12) * clouds(rng, 9) ** 2 / 2)
    if rng.random() < 0.75:
        picture *= 0.75 + rng.uniform(0, 0.8) * ramp(rng) + 0.05 * clouds(rng, 100)
        picture += between(rng, 0.002, 0.035) * clouds(rng, between(rng, 1, 6))
    return Example(picture.clip(0, 1), outlines, outlines)


def captioned(example: Example, rng: Generator) -> Example:
    """The example with a few words on it, in white or black, and perhaps on a card."""
    ink, card = _print(rng, between(rng, 12, 40)), np.zeros((GRID, GRID), np.uint8)
    card[FINE * 4 : FINE * rng.integers(25, 130), FINE * 4 : FINE * rng.integers(90, 220)] = 1
    white = float(rng.random() < 0.6)
    layers = [(card, 0.9 - 0.8 * white)] * (rng.random() < 0.5) + [(ink * card, white)]
    copy = Example(*(part.copy() for part in example))
    top, left = (rng.integers(side - SIDE + 1) for side in example.outlines.shape)
    picture, *maps = (part[top : top + SIDE, left : left + SIDE] for part in copy)
    for shape, grey in layers:
        cover, outlines = _seen(shape, 0.4)
        picture += cover * (grey - picture)
        for edges in maps:
            np.maximum(edges * (1 - cover[..., 0]), outlines, out=edges)
    return copy


def _seen(ink: np.ndarray, blur: float) -> tuple[np.ndarray, np.ndarray]:
    """How much of each pixel the ink covers, and its outlines.

    Those lie a third of a pixel outside it, so that the two sides of a thin stroke stay apart.
    """
    outlines = borders(cv2.dilate(ink, np.ones((3, 3), np.uint8)), 0.5)
    return blurred(to_pixels(ink), blur)[..., None], outlines


def _print(rng: Generator, size: float) -> np.ndarray:
    """Lines of random letters on the grid, as 0 and 1."""
    font = ImageFont.truetype(FOLDER / f"{rng.choice(FONTS.split())}.ttf", FINE * size)
    sheet = Image.new("L", (GRID, GRID))
    draw, margin = ImageDraw.Draw(sheet), max(rng.uniform(-0.6, 0.3), -0.02) * GRID
    for y in np.arange(0, GRID, FINE * size * rng.uniform(1.05, 1.7)):
        length = int(2.3 * SIDE / size * min(rng.uniform(0, 4), 1))
        draw.text((margin, y), "".join(rng.choice(LETTERS, length)), 255, font)
    sheet = sheet.rotate(rng.normal(0, 4) * (rng.random() < 0.6), Image.Resampling.BILINEAR)
    return (np.asarray(sheet) > rng.uniform(30, 130)).view(np.uint8)


def _strokes(rng: Generator) -> np.ndarray:
    """Curves and ruled lines on the grid, as 0 and 1."""
    ink, width = np.zeros((GRID, GRID), np.uint8), between(rng, 1, 5)
    for _ in range(rng.integers(3, 25)):
        curve = blob(rng, rng.uniform(0, SIDE, 2), between(rng, 6, 90), rng.random(), 0.5)
        curve = curve[: rng.integers(30, 97) : rng.choice([1, 1, 24])]
        cv2.polylines(ink, [on_grid(curve)], False, 1, round(FINE * width))
    return ink
