"""Our best detector with no training. It joins the two papers with later work on contours.

docs/scoring.md credits each stage, and says what it earns.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from edgelib.arguments import number, positive, switch, whole
from edgelib.detectors import cues
from edgelib.detectors.finishing import crests, hysteresis, significance
from edgelib.detectors.result import EdgeResult
from edgelib.detectors.reuse import slow_stage
from edgelib.filters.canny import STRONG_NOISE
from edgelib.filters.cells import shrink
from edgelib.filters.colour import to_lab
from edgelib.filters.gradients import gradient, octave_gradient, smooth
from edgelib.filters.levels import gradient_of_step, histogram_level, reference_gradient
from edgelib.filters.mean_shift import mean_shift as shift
from edgelib.filters.noise import noise_level
from edgelib.filters.subject import FAR
from edgelib.markov.headings import follow_contours
from edgelib.pictures.checks import as_numbers, to_grey

CHROMA = 2.0  # CIELAB's colour axes count double: hue changes less with shadow than lightness does
DENOISE = 20  # pixels of blur for each unit of noise, which leaves under four grey levels of it
SHIFTS = 5  # steps of each mean-shift window
LENIENCE = 0.15  # blur weakens every cue, so denoising lowers the thresholds by up to this share
NOISE_FLOOR = 4.0  # deviations of the noise; one less than Canny's, since the cues reject noise too
DRAWING = 0.8  # of a full step; no training photograph reaches it


def hybrid(
    picture: np.ndarray,
    subject: np.ndarray | None = None,
    *,
    denoise: bool = True,
    mean_shift: bool = True,
    spatial_radius: float = cues.NEAR,
    range_radius: float = cues.COLOUR_BIN,
    sigma: float = 0.8,
    scales: int = 3,
    contrast: bool = True,
    sharpness: bool = True,
    colour_mix: bool = True,
    grain_mix: bool = True,
    temperature: float = 0.1,
    passes: int = 800,
    cost: Callable[[dict[str, np.ndarray]], ArrayLike] | None = None,
    hops: int = 4,
    low: float = 0.68,
    high: float = 0.85,
) -> EdgeResult:
    """Mean shift, five cues added into one cost, then walkers that follow the contours.

    Parameters
    ----------
    denoise : bool
        First blur the picture in proportion to its measured noise.
    mean_shift, spatial_radius, range_radius
        Whether to flatten texture by `mean_shift` in CIELAB, and its window.
    sigma, scales
        The finest blur of the gradient, and how many doublings of it to use: `octave_gradient`.
    contrast, sharpness, colour_mix, grain_mix : bool
        Whether each of these `cues` enters the cost.
    temperature, passes
        Of the Metropolis chain behind the fifth cue, "region_step". ``passes=0`` leaves it out.
    cost : function, optional
        Your own cost. It gets the stages up to and including our "cost", and returns an (H, W)
        array: about 0 on a borderline edge, −1 on a sure one and 1 or more elsewhere.
    hops : int
        Steps of the walkers in `follow_contours`. 0 leaves them out.
    low, high : float
        Thresholds on "ridge". Their unit is the cube root of a strong edge's strength in this
        picture, which lies between a fixed threshold and one read from the histogram.

    Returns
    -------
    EdgeResult
        `strength` is exp(−cost). The stages, less those that are switched off, are "picture",
        "colours", "shifted", "magnitude", "detail", "contrast", "sharpness", "colour_mix",
        "grain_mix", "walls", "regions", "region_step", "cost", "crest", "ridge",
        "significance", "weak", "strong", "linked" and "edges". docs/scoring.md describes each.
        "walls" and "regions" have one value for each cell of 4×4 pixels.
    """
    if cost is not None and not callable(cost):
        raise TypeError(
            f"The hybrid's cost must be a function of the stages, not {cost!r}. "
            'For example: cost=lambda stages: stages["cost"] - stages["magnitude"].'
        )
    sigma, scales = number("sigma", sigma, 0.1, 10), whole("scales", scales, 1, 4)
    temperature, passes = positive("temperature", temperature), whole("passes", passes)
    hops = whole("hops", hops)

    width = DENOISE * noise_level(picture, subject) * switch("denoise", denoise)
    colours = _colours(picture, subject, width)
    stages = {"picture": picture, "colours": colours}
    shifted = colours
    if switch("mean_shift", mean_shift):
        shifted = stages["shifted"] = slow_stage(shift)(
            colours, spatial_radius, range_radius, tolerance=0.05, max_iterations=SHIFTS
        )
    slope = octave_gradient(shifted, sigma, scales)
    stages["magnitude"] = slope.magnitude
    grey = cues.lightness(colours)
    detail = stages["detail"] = cues.fine_detail(grey)
    if switch("contrast", contrast):
        stages["contrast"] = cues.contrast(slope, shifted, sigma)
    if switch("sharpness", sharpness):
        stages["sharpness"] = cues.sharpness(slope, detail)
    if switch("colour_mix", colour_mix):
        stages["colour_mix"] = slow_stage(cues.colour_mix)(colours)
    if switch("grain_mix", grain_mix):
        stages["grain_mix"] = slow_stage(cues.grain_mix)(grey, sigma)
    if passes:
        walls = stages["walls"] = shrink(cues.boltzmann_weight(cues.total_cost(stages)))
        stages["regions"] = slow_stage(cues.regions)(shifted, walls, temperature, passes)
        stages["region_step"] = cues.region_step(stages["regions"], picture.shape)
    stages["cost"] = cues.total_cost(stages)
    if cost is not None:
        stages["cost"] = _own_cost(cost, stages)
    strength = cues.boltzmann_weight(stages["cost"])

    original = gradient(picture, cues.PATCH)
    on_crest = crests(slope.magnitude * strength, slope, original, picture, cues.PATCH)
    on_crest &= slope.magnitude > cues.FAINT
    stages["crest"] = strength * on_crest
    ridge = stages["ridge"] = follow_contours(stages["crest"], slope, hops, cues.NEAR)
    unit = math.cbrt(reference_gradient(ridge, subject)) * (1 - LENIENCE * min(width, 1) ** 2)
    # Mean shift can turn a smooth slope into terraces, so significance is judged on the original.
    sure = significance(on_crest, original, picture, cues.PATCH, subject)
    weak, strong = ridge > low * unit, ridge > high * unit
    if cost is None and _is_drawing(picture, subject):
        bold = slope.magnitude > reference_gradient(slope.magnitude, subject) / 2
        weak, strong = weak | bold & (sure > STRONG_NOISE), strong | bold
    stages |= hysteresis(weak, strong, sure, NOISE_FLOOR)
    return EdgeResult("hybrid", stages["edges"], strength, stages)


def _is_drawing(picture: np.ndarray, subject: np.ndarray | None) -> bool:
    """Whether one pixel in a hundred lies on a step from black almost to white.

    Print and diagrams are like that, and photographs are not. Their lines may be so dense that
    the cues take them for texture, so in a drawing every bold ridge counts as an edge.
    """
    slope = gradient(_restretched(to_grey(picture), subject), 0.8).magnitude
    return histogram_level(slope, 0.99, subject) > DRAWING * gradient_of_step(0.8)


def _colours(picture: np.ndarray, subject: np.ndarray | None, width: float) -> np.ndarray:
    """The picture after a blur of this `width`, in CIELAB if it is RGB."""
    if width > 0.25:  # a narrower Gaussian changes next to nothing
        picture = _restretched(smooth(picture, width), subject)
    return to_lab(picture, CHROMA) if picture.shape[2:] == (3,) else picture


def _restretched(picture: np.ndarray, subject: np.ndarray | None) -> np.ndarray:
    """The picture with its subject from 0 to 1 again, after a step that narrowed its range."""
    levels = picture if subject is None else picture[subject]
    black, span = levels.min(), np.ptp(levels)
    return ((picture - black) / span).clip(-FAR, 1 + FAR) if span > 1e-6 else picture


def _own_cost(cost: Callable[..., ArrayLike], stages: dict[str, np.ndarray]) -> np.ndarray:
    landscape = as_numbers(cost(dict(stages)), "cost(stages)", (2,))
    if landscape.shape != stages["cost"].shape:
        raise ValueError(
            f"cost(stages) has shape {landscape.shape}, but must give one number for each pixel: "
            f"shape {stages['cost'].shape}."
        )
    return landscape.astype(np.float64)
