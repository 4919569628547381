"""The parallel form: a walker on every pixel, merging when they meet (Ranjan et al., §3)."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice, product
from operator import iadd

import numpy as np

from edgelib.markov.metropolis import Moves, random_word, step
from edgelib.markov.walkers import JOB
from edgelib.runtime import THREADS, inline, kernel, reporting, results, spans

TILE = 128  # pixels on a side


class Crowd:
    """One run. It lists only the occupied pixels, so passes get cheaper as walkers merge."""

    def __init__(self, moves: Moves) -> None:
        self.moves, self.arrivals = moves, np.zeros(len(moves.sides), np.uint32)

    def restart(self, key: np.uint64, run: int = 0, starts: np.ndarray | None = None) -> "Crowd":
        """Put one walker on each of the pixels `starts`, or on every pixel."""
        self.pixels = (
            np.arange(len(self.arrivals), dtype=np.uint32) if starts is None else starts.flatten()
        )
        self.walkers = np.ones_like(self.pixels)
        self.key, self.run, self.passes, self.occupied = key, run, 0, len(self.pixels)
        return self

    def advance(self, until: int, total: np.ndarray | None = None) -> None:
        """Go one short job towards pass `until`, adding N(t) to `total` after each pass."""
        last = min(until, self.passes + max(JOB // self.occupied, 1))
        lists = self.pixels, self.walkers, self.occupied, self.arrivals
        tally = np.empty(0, np.int64) if total is None else total
        self.occupied = _passes(self.moves, *lists, self.key, self.run, self.passes, last, tally)
        self.passes = last

    def counts(self) -> np.ndarray:
        """N(t): the number of walkers on each pixel."""
        counts = np.zeros(len(self.arrivals), np.int64)
        counts[self.pixels[: self.occupied]] = self.walkers[: self.occupied]
        return counts


def final_counts(moves: Moves, passes: int, key: np.uint64) -> np.ndarray:
    """N(t) at the end of run 0."""
    crowd = Crowd(moves).restart(key)
    with reporting("Coalescing", passes) as report:
        while crowd.passes < passes:
            report(crowd.passes)
            crowd.advance(passes)
    return crowd.counts()


def mean_counts(
    moves: Moves, shape: tuple[int, int], passes: int, runs: int, key: np.uint64
) -> np.ndarray:
    """N(t) averaged over passes 1 to `passes` of several independent runs, as (H, W).

    A walker's move depends only on the run, the pass and its pixel, so walkers who meet stay
    together even if they are followed separately. We follow those from one tile at a time, whose
    tables fit the processor's cache, and the counts are exactly those of the whole crowd.
    """
    size = len(moves.sides)
    numbers = np.arange(size, dtype=np.uint32).reshape(shape)
    tiles = [numbers[a:b, c:d] for a, b in spans(shape[0], TILE) for c, d in spans(shape[1], TILE)]
    at_once = min(THREADS, runs, max(2**26 // size, 2))  # each needs 12 bytes a pixel
    totals = [np.zeros(size, np.int64) for _ in range(at_once)]

    def share(first_run: int) -> Iterator[int]:
        """One thread's share of the runs, in short jobs. Each yields the passes that it did."""
        crowd = Crowd(moves)
        for tile, run in product(tiles, range(first_run, runs, at_once)):
            crowd.restart(key, run, tile)
            while (before := crowd.passes) < passes:
                crowd.advance(passes, totals[first_run])
                yield crowd.passes - before

    shares, done, in_all = [share(k) for k in range(at_once)], 0, len(tiles) * runs * passes
    with reporting("Coalescing", in_all) as report:
        while done < in_all:
            report(done)
            done += sum(results(lambda jobs: sum(islice(jobs, 16)), shares))
    return reduce(iadd, totals).reshape(shape) / (passes * runs)


@inline
def _move_all(moves: Moves, pixels: np.ndarray, stream: np.uint64, words: np.ndarray) -> None:
    """One word for each pixel and pass: all the walkers on a pixel move together.

    With the words made in a loop of their own, no step waits for the one before it.
    """
    for start in range(0, len(pixels), len(words)):
        batch = pixels[start : start + len(words)]
        for i in range(len(batch)):
            words[i] = random_word(stream, np.int64(batch[i]))
        for i in range(len(batch)):
            batch[i] = step(moves, np.uint64(batch[i]), words[i])


@kernel
def _passes(
    moves: Moves,
    pixels: np.ndarray,
    walkers: np.ndarray,
    occupied: int,
    arrivals: np.ndarray,
    key: np.uint64,
    run: int,
    first: int,
    last: int,
    total: np.ndarray,
) -> int:
    """Do passes `first` to `last`, and return the number of pixels still occupied."""
    words = np.empty(256, np.uint64)
    for time in range(first, last):
        _move_all(moves, pixels[:occupied], random_word(random_word(key, run), time), words)
        kept = np.uint64(0)
        for i in range(occupied):
            target = pixels[i]
            earlier = arrivals[target]
            arrivals[target], pixels[kept] = earlier + walkers[i], target
            kept += np.uint64(earlier == 0)  # only the first arrival keeps its entry
        occupied = len(pixels[:kept])
        for i in range(occupied):
            pixel = pixels[i]
            crowd = arrivals[pixel]
            walkers[i], arrivals[pixel] = crowd, 0
            if len(total):
                total[pixel] += crowd
    return occupied
