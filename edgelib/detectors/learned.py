"""The default detector: a trained network gives the cost. docs/scoring.md has its scores."""

import math

import numpy as np

from edgelib.arguments import number
from edgelib.detectors.finishing import significance
from edgelib.detectors.result import EdgeResult
from edgelib.detectors.reuse import slow_stage
from edgelib.detectors.scaling import reduced
from edgelib.filters import unet
from edgelib.filters.canny import WEAK_NOISE
from edgelib.filters.frames import WHOLE, Box, clear_of_frame
from edgelib.filters.gradients import gradient
from edgelib.filters.hysteresis import link
from edgelib.filters.mending import bridge, prune
from edgelib.filters.ridges import crests, soften
from edgelib.filters.strokes import crowding, stroke_outlines
from edgelib.pictures.checks import to_grey

DETAILS = (0.0, 0.5, 1.0)  # at these values of `detail`, and in proportion between them:
LOW = (0.32, 0.17, 0.3)  # the weak threshold on the chance of an edge,
HIGH = (0.65, 0.29, 0.6)  # the strong one,
FINE = (0.0, 0.08, 1.0)  # and the share of the log-odds that is for any edge, not for an outline
MEND = 3  # pixels: the longest gap that is closed, and the longest spur that is cut
RIM = 4  # pixels that the ridge along a frame may cover

SIDE = 560  # a photograph is looked at with about as many pixels as a square of this side
PROBES, PROBE = 8, 128  # the number and the side of the crops that try a finer scale
CRISP = 0.38  # print and cells are above this `_crispness`, and most photographs far below


def learned(picture: np.ndarray, box: Box = WHOLE, *, detail: float = 0.5) -> EdgeResult:
    """A trained network gives each pixel's cost, and the valleys of that cost are the edges.

    Parameters
    ----------
    detail : float
        0 gives the main outlines, 0.5 those that a person would draw, and 1 every edge that
        stands out from noise.

    Returns
    -------
    EdgeResult
        `strength` is the chance of an edge, 1 / (1 + exp(cost)). The stages are "picture", "cost"
        (minus the log-odds), "ridge", "weak", "strong", "linked" and "edges".
    """
    detail = number("detail", detail, 0, 1)
    low, high, share = (float(np.interp(detail, DETAILS, row)) for row in (LOW, HIGH, FINE))
    outline, any_edge = slow_stage(_log_odds)(picture, box)
    cost = -(1 - share) * outline - share * any_edge
    strength = chance(-cost)
    grey = to_grey(picture)
    strokes, broad = crowding(strength, gradient(grey, 0))
    softened = soften(strength, broad)
    # A doubtful ridge is broad, and needs a wider view to tell which way it runs.
    on_line = np.where(softened > 0.5, crests(softened, 1), crests(softened, 2))
    if strokes.any():
        on_line[strokes] = stroke_outlines(grey)[strokes]
    ridge = strength * on_line
    # The network is blind to gain, so it may take a step of one grey level for an edge.
    strong = significance(ridge > high, gradient(picture, 2), picture, 2) > WEAK_NOISE
    weak = ridge > low
    linked = link(weak, strong)
    edges = prune(bridge(prune(linked, 1), softened * (strength > 0.7 * low), MEND), MEND)
    stages = {"picture": picture, "cost": cost, "ridge": ridge, "weak": weak, "strong": strong}
    return EdgeResult("learned", edges, strength, stages | {"linked": linked, "edges": edges})


def _log_odds(picture: np.ndarray, box: Box) -> np.ndarray:
    """Beside a bold frame everything looks faint, so what is within one is looked at alone."""
    maps = unet.two_looks(picture)
    if box != WHOLE:
        clear = clear_of_frame(picture.shape, box, RIM)[box]
        np.copyto(maps[:, *box], unet.two_looks(picture[box]), where=clear)
    return maps


def chance(log_odds: np.ndarray) -> np.ndarray:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def choose_scale(picture: np.ndarray) -> float:
    """How many times smaller to look at a picture.

    A large photograph is shrunk to about the size of those that the network was trained on. But
    that would wipe out print or small cells, so a finer scale is used if its edges are crisp.
    """
    coarsest = min(
        math.sqrt(picture.shape[0] * picture.shape[1]) / SIDE, min(picture.shape[:2]) / PROBE
    )
    if coarsest < 1.5:
        return 1.0
    places = _busy_places(picture, coarsest)
    scale = 1
    while 1.5 * scale <= coarsest:
        if _crispness(picture, places, scale) > CRISP:
            return scale
        scale *= 2
    return round(coarsest, 1)


def _busy_places(picture: np.ndarray, scale: float) -> np.ndarray:
    """`PROBES` places (row, column), spread over the picture in proportion to its gradient."""
    step = round(scale)
    slope = gradient(picture[::step, ::step], 0).magnitude
    total = np.cumsum(slope**2, dtype=np.float64)
    found = np.searchsorted(total, total[-1] * (np.arange(PROBES) + 0.5) / PROBES)
    return step * np.transpose(np.unravel_index(found, slope.shape))


def _crispness(picture: np.ndarray, places: np.ndarray, scale: int) -> float:
    """Around these places, the number of probable edge pixels over the sum of all the chances.

    It is high where the lines are sure and narrow, and low among texture and blur.
    """
    side, lines, total = scale * PROBE, 0, float(PROBE)  # so that a few pixels cannot decide
    for top, left in (places - side // 2).clip(0, np.subtract(picture.shape[:2], side)):
        crop = reduced(picture[top : top + side, left : left + side], scale)
        strength = chance(unet.run(crop)[0])
        lines += np.sum(strength[crests(strength)] > 0.5)
        total += strength.sum()
    return lines / total
