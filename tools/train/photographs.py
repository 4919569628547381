"""Examples from BSDS500's photographs: whole ones, and close-ups of their faces."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

import edgelib as el
from edgelib.scoring.bsds500 import find_pictures, read_labellings
from tools.train.canvas import SIDE, between
from tools.train.examples import Example, fine_edges, profile, step_heights, widened

FACES = Path(__file__).with_name("faces.csv")
WIDTH = 1.3  # pixels by which people's lines stray
ANYBODY = 0.35  # precision asks if anybody drew a line, and recall how many did: this mixes them


class Photographs:
    """The train split, less every picture whose place is a multiple of `hold_out`."""

    def __init__(self, folder: Path, hold_out: int | None = None) -> None:
        marks = np.loadtxt(FACES, int, delimiter=",")
        self.examples: list[Example] = []
        self.faces: list[tuple[Example, np.ndarray]] = []
        for place, (photograph, labels) in enumerate(find_pictures(folder, "train")):
            if hold_out and place % hold_out == 0:
                continue
            picture = el.read_image(photograph)
            people = np.array([profile(lines, WIDTH) for lines in read_labellings(labels)])
            outlines = ANYBODY * people.max(axis=0) + (1 - ANYBODY) * people.mean(axis=0)
            example = Example(picture, outlines, fine_edges(picture))
            for face in marks[marks[:, 0] == int(photograph.stem), 1:].reshape(-1, 3, 2):
                _add_features(example, face)
                self.faces.append((example, face))
            self.examples.append(example)

    def whole(self, rng: Generator) -> Example:
        """A photograph, often at another size and sometimes turned."""
        example = self.examples[rng.integers(len(self.examples))]
        if rng.random() < 0.08:
            return example
        size, zoom = np.array(example.outlines.shape[::-1]), between(rng, 0.6, 1.6)
        turn = rng.uniform(-45, 45) * (rng.random() < 0.65)
        new_size = np.maximum(size * min(zoom, 1), SIDE).astype(int)
        centre = size / 2 + rng.uniform(-0.5, 0.5, 2) * (size - new_size / zoom).clip(0)
        return _view(example, centre, zoom, turn, new_size, rng)

    def face(self, rng: Generator) -> Example:
        """A face whose eyes are 26 to 100 pixels apart."""
        example, face = self.faces[rng.integers(len(self.faces))]
        zoom = min(between(rng, 26, 100) / np.hypot(*(face[1] - face[0])), 2.5)
        return _view(example, face.mean(axis=0), zoom, rng.normal(0, 12), np.full(2, SIDE), rng)


def _add_features(example: Example, face: np.ndarray) -> None:
    """Most labellers left faces blank. Add the boldest edges around each eye and the mouth."""
    across = face[1] - face[0]
    apart, tilt = np.hypot(*across), np.degrees(np.arctan2(across[1], across[0]))
    heights = step_heights(example.picture, float(np.clip(apart / 32, 0.8, 1.6)))
    for centre, axes in zip(face, [(0.72, 0.4), (0.72, 0.4), (1.15, 0.56)], strict=True):
        inside = np.zeros(heights.shape, np.float32)
        cv2.ellipse(inside, (centre.tolist(), (apart * np.array(axes)).tolist(), tilt), 1, -1)
        ridges = heights * inside
        bold = np.percentile(ridges[ridges > 0], 80)
        features = widened((2.5 * ridges / bold - 0.75).clip(0, 1))
        np.maximum(example.outlines * (1 - inside / 2), features, out=example.outlines)


def _view(
    example: Example, centre: np.ndarray, zoom: float, turn: float, size: np.ndarray, rng: Generator
) -> Example:
    """The example about `centre`, zoomed, turned and a little squeezed. Its border is a mirror."""
    matrix = cv2.getRotationMatrix2D((0, 0), turn, zoom)
    matrix[0] *= between(rng, 0.8, 1.25)
    matrix[:, 2] = size / 2 - matrix[:, :2] @ centre
    views = (
        cv2.warpAffine(
            part, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )
        for part in example
    )
    return Example(*(view.clip(0, 1) for view in views))
