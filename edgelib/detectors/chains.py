"""The three detectors of Ranjan, Borkar and Sastry, with what it takes to get clean lines.

They see only brightness, and walk on the grid. Their thresholds are multiples of the uniform
count. Their stages are "grey", "magnitude", "cost", "counts", "pooled" (sampled methods only),
and then those of `trace_lines`.
"""

import numpy as np

from edgelib.arguments import Seed, switch, whole
from edgelib.detectors.finishing import trace_lines
from edgelib.detectors.result import EdgeResult
from edgelib.detectors.reuse import slow_stage
from edgelib.filters.cost import cost_from_magnitude
from edgelib.filters.gradients import gradient
from edgelib.filters.levels import reference_gradient
from edgelib.markov.chain import PixelChain
from edgelib.markov.sequential import sequential_counts
from edgelib.pictures.checks import to_grey

STEPS_PER_PIXEL = 122  # as in §5: two million steps on 128×128 pixels
CROWD = 2.0  # if strong edges gather fewer uniform counts, the thresholds fall in proportion


def sequential(
    picture: np.ndarray,
    subject: np.ndarray | None = None,
    *,
    seed: Seed = 0,
    temperature: float = 0.25,
    sigma: float = 1.75,
    cost: str = "saturating",
    biased: bool = False,
    inhibition: float | None = None,
    starts: int | None = None,
    steps: int | None = None,
    pooling: int = 60,
    low: float = 1.0,
    high: float = 1.7,
) -> EdgeResult:
    """§2: count the visits of independent walkers. See `sequential_counts`.

    By default a walker starts on every pixel and takes 122 steps.
    """
    ground = Landscape(picture, subject, sigma, cost, temperature)
    chain = slow_stage(PixelChain)(
        ground.cost, temperature, "grid", "biased" if switch("biased", biased) else None
    )
    steps = STEPS_PER_PIXEL * chain.size if steps is None else whole("steps", steps, 1)
    if starts is None:
        starts = min(chain.size, max(steps // STEPS_PER_PIXEL, 1))
    visits = slow_stage(sequential_counts)(chain, steps, starts, inhibition, seed)
    counts = visits * (chain.size / steps)
    return ground.lines("sequential", counts, low, high, slow_stage(pool)(chain, counts, pooling))


def parallel(
    picture: np.ndarray,
    subject: np.ndarray | None = None,
    *,
    seed: Seed = 0,
    temperature: float = 0.25,
    sigma: float = 1.75,
    cost: str = "saturating",
    passes: int = 60,
    runs: int = 16,
    pooling: int = 60,
    low: float = 1.0,
    high: float = 1.7,
) -> EdgeResult:
    """§3: coalescing walkers, with their counts averaged over passes and runs."""
    ground = Landscape(picture, subject, sigma, cost, temperature)
    chain = slow_stage(PixelChain)(ground.cost, temperature, "grid")
    counts = slow_stage(PixelChain.mean_occupancy)(chain, passes, runs, seed)
    return ground.lines("parallel", counts, low, high, slow_stage(pool)(chain, counts, pooling))


def network(
    picture: np.ndarray,
    subject: np.ndarray | None = None,
    *,
    temperature: float = 0.25,
    sigma: float = 1.75,
    cost: str = "saturating",
    passes: int = 150,
    low: float = 1.0,
    high: float = 1.7,
) -> EdgeResult:
    """§4, Eq. 9: the expected count of walkers, with no sampling."""
    ground = Landscape(picture, subject, sigma, cost, temperature)
    chain = slow_stage(PixelChain)(ground.cost, temperature, "grid")
    counts = slow_stage(PixelChain.expected_occupancy)(chain, passes)
    return ground.lines("network", counts, low, high)


def pool(chain: PixelChain, counts: np.ndarray, passes: int) -> np.ndarray:
    """Share each count among the pixels where its walker could be `passes` steps later.

    Sampling noise would fray the ridges. A blur would calm it too, but would flatten them.
    """
    return chain.expected_occupancy(whole("pooling", passes), counts).astype(np.float32)


class Landscape:
    """What the three share: the cost before the walk, and the lines after it."""

    def __init__(
        self,
        picture: np.ndarray,
        subject: np.ndarray | None,
        sigma: float,
        cost: str,
        temperature: float,
    ) -> None:
        self.picture, self.subject, self.sigma = picture, subject, sigma
        self.temperature = temperature
        self.grey = to_grey(picture)
        self.slope = gradient(self.grey, sigma)
        size = self.slope.magnitude * (255 if cost == "raw" else 1)  # the paper's is in grey levels
        self.cost = cost_from_magnitude(size, cost, where=subject).astype(np.float32)

    def lines(
        self,
        method: str,
        counts: np.ndarray,
        low: float,
        high: float,
        pooled: np.ndarray | None = None,
    ) -> EdgeResult:
        """The ridges of the `counts` or the `pooled` ones, in multiples of the uniform count."""
        counts = counts.astype(np.float32)
        stages = {"grey": self.grey, "magnitude": self.slope.magnitude, "cost": self.cost}
        heights = stages["counts"] = counts
        if pooled is not None:
            heights = stages["pooled"] = pooled
        # Where edges are everywhere they share the walkers, and none can gather a crowd.
        # Heat thins a crowd too, but must not lower the thresholds: halving T squares a count.
        crowd = min(max(reference_gradient(heights, self.subject), 1), CROWD)
        unit = min(crowd ** min(max(self.temperature / 0.25, 1), 100) / CROWD, 1)
        low, high = low * unit, high * unit
        stages |= trace_lines(
            heights,
            self.slope,
            self.grey,
            self.sigma,
            low,
            high,
            subject=self.subject,
            source=self.picture,
        )
        return EdgeResult(method, stages["edges"], counts, stages)
