"""The table of methods, which `detect`, the command line and the explorers all read."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from edgelib.detectors import canny, chains, hybrid, learned
from edgelib.detectors.result import EdgeResult
from edgelib.filters.cost import COSTS
from edgelib.filters.density import KERNELS
from edgelib.filters.subject import Subject


@dataclass(frozen=True)
class Option:
    """One keyword of a method. `slider` (least, most, step) and `choices` are what controls offer.

    `kind` is float, int, bool or str. The default comes from the method's own signature.
    """

    description: str
    kind: type
    slider: tuple[float, float, float] | None = None
    choices: tuple[Any, ...] | None = None
    default: Any = None


@dataclass(frozen=True)
class Method:
    """A recipe that takes a picture from `find_subject`, and what a person should be told about it.

    `choose_scale` gets that picture at full size when `detect` is given no scale. Without it the
    scale is 1.
    """

    run: Callable[..., EdgeResult]
    summary: str
    sees_colour: bool
    described: dict[str, Option]
    choose_scale: Callable[[np.ndarray], float] | None = None

    @cached_property
    def options(self) -> dict[str, Option]:
        """The options that controls can offer, in the order of the signature, with defaults."""
        return {
            name: replace(self.described[name], default=parameter.default)
            for name, parameter in inspect.signature(self.run).parameters.items()
            if name in self.described
        }

    @cached_property
    def keywords(self) -> list[str]:
        """Every keyword that a caller may give."""
        return [name for name in self._parameters if name not in ("subject", "box")]

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.run).parameters)[1:]

    def find(self, subject: Subject, **options: Any) -> EdgeResult:
        """Run the recipe. If it asks, it is told on which pixels to measure, or of any frame."""
        told = {"subject": subject.where, "box": subject.box}
        options |= {name: told[name] for name in told if name in self._parameters}
        return self.run(subject.picture, **options)

    @property
    def random(self) -> bool:
        """Whether the result depends on the seed."""
        return "seed" in self.keywords


SIGMA = Option("Width of the Gaussian blur, in pixels", float, (0.5, 5, 0.25))

CHAIN = {
    "temperature": Option("Temperature of the chain", float, (0.05, 1, 0.01)),
    "sigma": SIGMA,
    "cost": Option("How the gradient becomes a cost", str, choices=COSTS),
    "passes": Option("Steps that each walker takes", int, (10, 500, 10)),
    "runs": Option("Independent runs to average", int, (1, 64, 1)),
    "pooling": Option("Passes of Eq. 9 that calm the sampling noise", int, (0, 120, 5)),
    "biased": Option("Lean proposals towards the cheapest neighbour", bool),
    "inhibition": Option(
        "Push walkers off a pixel past this multiple of the uniform count",
        float,
        choices=(None, 2.0, 4.0, 8.0),
    ),
    "starts": Option(
        "Number of walkers (default: one for every 122 steps, at most one a pixel)",
        int,
        choices=(None, 1, 100, 10_000),
    ),
    "steps": Option(
        "Steps of all walkers together (default: 122 a pixel)",
        int,
        choices=(None, 200_000, 2_000_000, 20_000_000),
    ),
    "low": Option("Weak threshold, in uniform counts", float, (0.5, 1.5, 0.05)),
    "high": Option("Strong threshold, in uniform counts", float, (1.5, 4, 0.05)),
}

RIDGE = {
    "spatial_radius": Option("Radius of the mean-shift window, in pixels", float, (1, 15, 1)),
    "range_radius": Option("Its radius in colour; black to white is 1", float, (0.02, 0.4, 0.01)),
    "kernel": Option("Shape of the mean-shift window", str, choices=KERNELS),
    "max_iterations": Option("Most steps that a window takes", int, (1, 100, 1)),
    "lab": Option("Measure colour in CIELAB, not RGB", bool),
    "chroma": Option("Weight of CIELAB's colour axes against lightness", float, (0, 4, 0.25)),
    "colour_gradient": Option("Take the gradient of colour, not brightness alone", bool),
    "surround": Option("Count an edge for less among clutter", bool),
    "sigma": SIGMA,
    "low": Option("Weak threshold, as a share of a strong edge", float, (0.02, 0.4, 0.01)),
    "high": Option("Strong threshold, as a share of a strong edge", float, (0.4, 1.5, 0.01)),
}

HYBRID = RIDGE | {
    "denoise": Option("Blur in proportion to the measured noise", bool),
    "mean_shift": Option("Flatten texture by mean shift", bool),
    "sigma": Option("Width of the finest blur, in pixels", float, (0.4, 3, 0.1)),
    "scales": Option("Blurs in the gradient, each twice the last", int, (1, 4, 1)),
    "contrast": Option("Cue: the gradient against its calmer side", bool),
    "sharpness": Option("Cue: fine detail against its calmer side", bool),
    "colour_mix": Option("Cue: change in the histogram of colours", bool),
    "grain_mix": Option("Cue: change in the histogram of directions", bool),
    "temperature": Option("Temperature of the walkers within regions", float, (0.02, 1, 0.02)),
    "passes": Option("Steps of that chain; 0 leaves it out", int, (0, 2000, 50)),
    "hops": Option("Steps of the walkers along contours; 0 leaves them out", int, (0, 30, 1)),
    "low": Option("Weak threshold on a contour's strength", float, (0.2, 0.74, 0.02)),
    "high": Option("Strong threshold on a contour's strength", float, (0.74, 2, 0.01)),
}

METHODS = {
    "sequential": Method(chains.sequential, "Count the visits of many short walks", False, CHAIN),
    "parallel": Method(chains.parallel, "Average the counts of merging walkers", False, CHAIN),
    "network": Method(chains.network, "The expected count of walkers, exactly", False, CHAIN),
    "canny": Method(canny.canny, "Ridges of the brightness gradient", False, RIDGE),
    "mean_shift_canny": Method(
        canny.mean_shift_canny, "Flatten texture by mean shift, then Canny", True, RIDGE
    ),
    "hybrid": Method(hybrid.hybrid, "Both papers joined, with five cues", True, HYBRID),
    "learned": Method(
        learned.learned,
        "A small trained network gives the cost",
        True,
        {"detail": Option("0 for the main outlines, 1 for every edge", float, (0, 1, 0.05))},
        choose_scale=learned.choose_scale,
    ),
}

DEFAULT_METHOD = "learned"


def method_with(keyword: str) -> str | None:
    """The name of the last method in the table, and so the best, that takes this keyword."""
    return next((name for name in reversed(METHODS) if keyword in METHODS[name].keywords), None)
