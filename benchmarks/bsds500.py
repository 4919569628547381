"""Score every method on BSDS500 val, take the hybrid apart, and write data/bsds500-val.json.

    python benchmarks/bsds500.py BSDS500_DIR [NAME ...]

Each NAME is a method, "noise", "ablation", "retuned" or "speed", which is only printed. Only the
named parts are measured again; with no name, all are.
"""

import argparse
import json
import time
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import edgelib as el
from edgelib.arguments import choice
from edgelib.detectors.hybrid import NOISE_FLOOR
from edgelib.scoring import Tally, benchmark, score_labellings
from edgelib.scoring.bsds500 import RESULTS, find_pictures, read_labellings
from edgelib.storage import write_file

ABLATION: dict[str, dict[str, Any]] = {
    "mean shift": {"mean_shift": False},
    "coarse scales": {"scales": 1},
    "contrast": {"contrast": False},
    "sharpness": {"sharpness": False},
    "colour mix": {"colour_mix": False},
    "grain mix": {"grain_mix": False},
    "region walkers": {"passes": 0},
    "contour walkers": {"hops": 0},
}


def cost_without_chain(stages: dict[str, np.ndarray]) -> np.ndarray:
    """The four cues that need no chain. The colour mix counts double instead."""
    names = ("contrast", "sharpness", "colour_mix", "grain_mix")
    return -np.average(np.log([stages[name] for name in names]), 0, (2, 2, 2, 1))


# The best weights and thresholds that we found on train.
NO_CHAIN: dict[str, Any] = {"passes": 0, "cost": cost_without_chain}
RETUNED = {
    "no region walkers": NO_CHAIN | {"low": 0.71, "high": 0.9},
    "neither chain": NO_CHAIN | {"hops": 0, "low": 0.68, "high": 1.07},
}


def rates(tally: Tally) -> dict[str, Any]:
    return {name: getattr(tally, name).round(4).tolist() for name in ("precision", "recall", "f")}


def method_row(name: str, folder: Path) -> dict[str, Any]:
    result = benchmark(name, folder, thresholds=19)
    points = np.unique(result.curve.counts, axis=0)
    curve = rates(Tally(points[points[:, 1] > 0]))
    summary = {"ods": round(result.ods, 4), "ois": round(result.ois, 4), "curve": curve}
    return rates(result.score) | summary


def hybrid_row(folder: Path, noise: float = 0, **options: Any) -> dict[str, Any]:
    detector = partial(el.detect, method="hybrid", **options)
    return rates(benchmark(detector, folder, thresholds=0, noise=noise / 255).score)


def ablation_row(folder: Path, pixels: int, **options: Any) -> dict[str, Any]:
    """The score with a stage off, and both thresholds scaled so that `pixels` pixels are marked.

    Otherwise a stage would get credit for merely suiting the thresholds. The scaling sees no label.
    """
    pictures, kept = find_pictures(folder), []
    for photograph, _ in pictures:
        stages = el.detect(el.read_image(photograph), "hybrid", **options).stages
        ridge = stages["ridge"]
        low, high = (ridge[stages[name]].min(initial=np.inf) for name in ("weak", "strong"))
        kept.append((ridge / low, ridge / high * (stages["significance"] > NOISE_FLOOR)))
    least, most = 0.6, 1.6
    for _ in range(8):
        scale = (least + most) / 2
        maps = [el.thin(el.link(weak >= scale, strong >= scale)) for weak, strong in kept]
        least, most = (scale, most) if sum(map(np.sum, maps)) > pixels else (least, scale)
    tallies = [
        score_labellings(edges, read_labellings(labels))
        for edges, (_, labels) in zip(maps, pictures, strict=True)
    ]
    return rates(Tally(np.sum([tally.counts for tally in tallies], axis=0)))


def compare_speed(folder: Path) -> None:
    """Processor time, summed over threads, against OpenCV's mean shift and Canny."""
    el.detect(el.sample_image("coffee", 64), "hybrid")  # loads the kernels
    times = []
    for photograph, _ in find_pictures(folder)[:20]:
        image = np.rint(255 * el.read_image(photograph)).astype(np.uint8)
        start = time.process_time()
        el.detect(image, "hybrid")
        middle = time.process_time()
        cv2.Canny(cv2.pyrMeanShiftFiltering(image, 7, 20, maxLevel=0), 50, 150)
        times.append((middle - start, time.process_time() - middle))
    ours, theirs = np.transpose(times)
    print(f"hybrid {ours.mean():.2f} s, OpenCV {theirs.mean():.2f} s", end=", ")
    print(f"worst ratio {max(ours / theirs):.2f}")


def main() -> None:
    parts = [*el.METHODS, "noise", "ablation", "retuned", "speed"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="BSDS500_DIR", type=Path)
    parser.add_argument("parts", metavar="NAME", nargs="*", default=parts)
    args = parser.parse_args()
    parts, folder = [choice("part", part, parts) for part in args.parts], args.folder

    def record(section: str, name: str, row: dict[str, Any]) -> None:
        results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        results.setdefault(section, {})[name] = row
        write_file(RESULTS, (json.dumps(results, indent=1) + "\n").encode(), overwrite=True)
        print(f"{section}, {name}: F {row['f']:.4f}", flush=True)

    for part in parts:
        if part == "noise":
            record(part, "noise 20", hybrid_row(folder, 20))
            record(part, "noise 20, no denoising", hybrid_row(folder, 20, denoise=False))
        elif part == "ablation":
            full = benchmark("hybrid", folder, thresholds=0).score
            record(part, "nothing", rates(full))
            for name, options in ABLATION.items():
                record(part, name, ablation_row(folder, full.counts[1], **options))
        elif part == "retuned":
            for name, options in RETUNED.items():
                record(part, name, hybrid_row(folder, **options))
        elif part == "speed":
            compare_speed(folder)
        else:
            record("methods", part, method_row(part, folder))


if __name__ == "__main__":
    main()
