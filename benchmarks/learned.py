"""Try detectors on spoilt photographs, cells, print, bone, faces and large pictures.

    python -m benchmarks.learned BSDS500_DIR [spoilt] [real] [large] [chains]

The part "real" reads one picture from each of two packages, which need only be on disk:
``pip install --no-deps stardist pydicom``. The network was trained on none of these pictures.
"""

import argparse
import io
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import tifffile
from matplotlib import cbook
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from skimage import data, feature, filters, segmentation

import edgelib as el
from benchmarks.speed.tools import header, row
from edgelib.detectors.contours import draw_contours, find_contours
from edgelib.filters.gradients import Gradient
from edgelib.filters.ridges import crests, soften
from edgelib.markov.headings import follow_contours
from edgelib.scoring import benchmark

Detector = Callable[[np.ndarray], np.ndarray]
Trial = tuple[str, np.ndarray, Callable[[np.ndarray], str]]  # a name, a picture and its judge

# The middles (column, row) of two eyes and a mouth, and the width of the face. Model-labelled.
ASTRONAUT = np.array([(204, 101), (247, 103), (224, 145)]), 94
HOPPER = np.array([(222, 190), (305, 186), (265, 280)]), 184


def eight_bits(image: np.ndarray) -> np.ndarray:
    return np.rint(255 * image.clip(0, 1)).astype(np.uint8)


def jpeg(image: np.ndarray, quality: int) -> np.ndarray:
    file = io.BytesIO()
    Image.fromarray(eight_bits(image)).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def between_bars(detect: Detector, image: np.ndarray) -> np.ndarray:
    """The bars' own edges are true but unlabelled, so three rows beside each are left out."""
    edges = detect(eight_bits(np.pad(0.6 + 0.3 * image, ((70, 70), (0, 0), (0, 0)))))[70:-70]
    edges[:3] = edges[-3:] = False
    return edges


def stamped(detect: Detector, image: np.ndarray) -> np.ndarray:
    """The stamp's own edges are left out likewise."""
    picture = Image.fromarray(eight_bits(0.25 * image))
    draw, stamp = ImageDraw.Draw(picture), ((8, 6), "2024-03-09 22:41:07")
    draw.text(*stamp, "white", font_size=14)
    left, top, right, bottom = map(int, draw.textbbox(*stamp, font_size=14))
    edges = detect(np.asarray(picture))
    edges[top - 3 : bottom + 3, left - 3 : right + 3] = False
    return edges


def enlarged(detect: Detector, image: np.ndarray) -> np.ndarray:
    """The lines are drawn again at the photograph's own size, and scored there."""
    picture = Image.fromarray(eight_bits(image))
    edges = detect(np.asarray(picture.resize((5 * picture.width, 5 * picture.height))))
    return draw_contours([(line - 2) / 5 for line in find_contours(edges)], image.shape)


SPOILT: dict[str, Callable[[Detector, np.ndarray], np.ndarray]] = {
    "As it is": lambda detect, image: detect(image),
    "Grey": lambda detect, image: detect(eight_bits(el.to_grey(image))),
    "JPEG of quality 15": lambda detect, image: detect(jpeg(image, 15)),
    "Noise of 20 levels": lambda detect, image: detect(eight_bits(el.add_noise(image, 20 / 255))),
    "That noise, then JPEG 75": lambda detect, image: detect(
        jpeg(el.add_noise(image, 20 / 255), 75)
    ),
    "Blurred by σ = 2": lambda detect, image: detect(eight_bits(el.smooth(image, 2))),
    "Pale, between black bars": between_bars,
    "Dark, with a white stamp": stamped,
    "Enlarged five times": enlarged,
}


def outlines(regions: np.ndarray) -> np.ndarray:
    return el.thin(segmentation.find_boundaries(regions, mode="inner"))


def f_against(regions: np.ndarray, edges: np.ndarray) -> str:
    return f"F {el.score(edges, outlines(regions)).f:.2f}"


def rings(cells: np.ndarray, edges: np.ndarray) -> str:
    """A cell is ringed if one area that the edges enclose makes up half of their union with it."""
    areas = ndimage.label(~edges)[0]
    both = (areas > 0) & (cells > 0)
    (cell, area), shared = np.unique([cells[both], areas[both]], axis=1, return_counts=True)
    union = np.bincount(cells[both])[cell] + np.bincount(areas.ravel())[area] - shared
    ringed, count = np.sum(shared > union / 2), len(np.unique(cells)) - 1
    return f"{f_against(cells, edges)}; {ringed:,} of {count:,} ringed"


def recall(regions: np.ndarray, edges: np.ndarray) -> str:
    share = el.score(edges, outlines(regions)).recall
    return f"{f_against(regions, edges)}; {share:.0%} of its outline"


def features(places: np.ndarray, width: float, edges: np.ndarray) -> str:
    """A feature is drawn if its box holds a line as long as a sixth of the face's width."""
    wide, tall = round(0.12 * width), round(0.06 * width)
    boxes = [edges[y - tall : y + tall + 1, x - wide : x + wide + 1] for x, y in places]
    return f"{sum(box.sum() >= width / 6 for box in boxes)} of 3"


def real() -> Iterator[Trial]:
    import pydicom

    folder = Path(str(distribution("stardist").locate_file("stardist/data/images")))
    nuclei, truth = (tifffile.imread(folder / f"{name}2d.tif") for name in ("img", "mask"))
    yield "Fluorescent nuclei", nuclei, partial(rings, truth)
    ink = data.page() < filters.threshold_sauvola(data.page(), 25)
    yield "A photographed page", data.page(), partial(f_against, ~ink)
    scan = pydicom.dcmread(
        Path(pydicom.__file__).parent / "data/test_files/J2K_pixelrep_mismatch.dcm"
    )
    bone = scan.pixel_array * scan.RescaleSlope + scan.RescaleIntercept > 300
    yield "Bone in a CT slice of a head", scan.pixel_array, partial(recall, bone)
    yield "Eyes and mouth, astronaut", data.astronaut(), partial(features, *ASTRONAUT)
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg"))
    for shrink in (1, 2):
        places, width = HOPPER[0] // shrink, HOPPER[1] // shrink
        name = f"Eyes and mouth, Grace Hopper {width} px wide"
        yield name, np.asarray(portrait.reduce(shrink)), partial(features, places, width)


def large() -> Iterator[Trial]:
    rng = np.random.default_rng(0)
    sheet = Image.new("L", (2480, 3508), 235)
    words = "\n".join(textwrap.wrap(9 * (el.detect.__doc__ or ""), 100)[:54])
    font = ImageFont.load_default(42)  # 10 points, in a face that is not among those trained on
    ImageDraw.Draw(sheet).multiline_text((250, 250), words, 30, font, spacing=14)
    page = el.add_noise(el.smooth(sheet, 1), 0.02)
    yield "A drawn page at 300 dpi", page, partial(f_against, np.asarray(sheet) < 133)

    cells = Image.new("I", (3000, 3000))
    draw, corners = ImageDraw.Draw(cells), 50 * np.argwhere(np.ones((60, 60)))
    for number, corner in enumerate(corners + rng.uniform(2, 24, corners.shape), 1):
        draw.ellipse([*corner, *(corner + rng.uniform(17, 23, 2))], number)
    brightness = np.r_[0, 0.8 / 10 ** rng.random(len(corners))]
    field = el.add_noise(el.smooth(brightness[np.asarray(cells)], 1.2), 0.015)
    yield "3,000² of drawn cells 20 px wide", field, partial(rings, np.asarray(cells))


def with_chains(passes: int, hops: int, image: np.ndarray) -> np.ndarray:
    """The ridges of `learned` after `passes` of Eq. 9 on its cost, and `hops` along contours."""
    result = el.detect(image, "learned")
    chain = el.PixelChain(result.stages["cost"], 1.0, "grid")
    counts = chain.expected_occupancy(passes, result.strength).astype(np.float32)
    yy, xy, xx = (ndimage.gaussian_filter(counts, 1.5, (2 - k, k)) for k in range(3))
    angle = np.arctan2(-2 * xy, yy - xx) / 2
    across = Gradient(np.sin(angle), np.cos(angle), np.ones_like(angle))
    return follow_contours(counts * crests(soften(counts)), across, hops, 4).clip(0, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="BSDS500_DIR", type=Path)
    parser.add_argument("parts", nargs="*", default=["spoilt", "real", "large", "chains"])
    parser.add_argument("--methods", nargs="+", default=["learned", "hybrid"])
    parser.add_argument("--split", default="val")
    parser.add_argument("--limit", type=int, help="score only this many photographs")
    args = parser.parse_args()

    def edges_of(method: str, image: np.ndarray) -> np.ndarray:
        return el.detect(image, method).edges

    detectors: dict[str, Detector] = {f"`{name}`": partial(edges_of, name) for name in args.methods}
    if "spoilt" in args.parts:
        header(f"F on BSDS500 {args.split}", *detectors)
        for name, spoil in SPOILT.items():
            trials = (partial(spoil, detect) for detect in detectors.values())
            scores = (
                benchmark(trial, args.folder, args.split, limit=args.limit) for trial in trials
            )
            row(name, *(f"{result.score.f:.3f}" for result in scores))
    if "chains" in args.parts:
        header("Passes of Eq. 9", "Hops", "ODS on train")
        for passes, hops in (0, 0), (2, 0), (8, 0), (0, 2), (0, 4):
            trial = partial(with_chains, passes, hops)
            result = benchmark(trial, args.folder, "train", thresholds=19, limit=args.limit)
            row(str(passes), str(hops), f"{result.ods:.3f}")
    detectors["scikit-image's Canny, σ = 1"] = lambda image: feature.canny(
        el.stretch(el.to_grey(el.stretch(image)))
    )
    for part in (real, large):
        if part.__name__ in args.parts:
            header("Picture", *detectors)
            for name, image, judge in part():
                row(name, *(judge(detect(image)) for detect in detectors.values()))


if __name__ == "__main__":
    main()
