"""Many passes of Eq. 9 over a large picture, without waiting on memory.

We take a tile, and give each of its rows several passes while that row is in the processor's
cache. A walker moves one pixel a pass, so a margin of that many pixels keeps the tile exact.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from edgelib.markov.neighbours import DIRECTIONS
from edgelib.runtime import THREADS, inline, kernel, progress, results, spans

TILE = (256, 512)
MARGIN = 15
SPARE = 4  # numbers at each end of a row, so that the rest starts on a whole vector


def repeat(chances: np.ndarray, stays: np.ndarray, start: np.ndarray, passes: int) -> np.ndarray:
    """Apply the chances of each move, and of none, `passes` times."""
    buffers = [np.array(start, np.float64, order="C"), np.empty(start.shape)]
    height, width = start.shape
    rows = spans(height, min(max(-(-height // THREADS), 64), TILE[0]))
    tiles = [(*down, *across) for across in spans(width, TILE[1]) for down in rows]
    rounds = range(0, passes, MARGIN)

    def finished() -> Iterator[None]:
        for done in rounds:
            job = partial(_tile, chances, stays, *buffers, min(MARGIN, passes - done))
            yield from results(job, tiles)
            buffers.reverse()

    for _ in progress(finished(), "Expected counts", len(rounds) * len(tiles)):
        pass
    return buffers[0]


@kernel
def _tile(
    chances: np.ndarray,
    stays: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    passes: int,
    tile: tuple[int, int, int, int],
) -> None:
    """Read the tile's rows from the top. Each pass follows one row behind the pass before it.

    So only a few rows are needed at a time, and a new row takes the place of the oldest.
    """
    top, bottom, left, right = tile
    first, width = left - passes - SPARE + 1, -(-(right - left + 2 * passes) // 8) * 8 + 2 * SPARE
    kept = passes + 1
    arrive, stay = np.empty((kept, 8, width), np.float32), np.empty((kept, width))
    v = np.zeros((passes + 1, 3, width))  # three rows after each number of passes
    for y in range(bottom - top + 2 * passes):
        row = top - passes + y
        for d in range(8):  # each chance is put on the pixel where the move ends
            down, across = DIRECTIONS[7 - d]
            _cut_out(chances[7 - d], row - down, first - across, arrive[y % kept, d])
        _cut_out(stays, row, first, stay[y % kept])
        _cut_out(before, row, first, v[0, y % 3])
        for time in range(1, min(passes, y // 2) + 1):
            at = y - time
            _gather(v[time - 1], arrive[at % kept], stay[at % kept], at, v[time, at % 3])
        if y >= 2 * passes:
            _cut_out(v[passes], y - passes, left - first, after[row - passes, left:right])


@inline
def _gather(old: np.ndarray, p: np.ndarray, stay: np.ndarray, y: int, out: np.ndarray) -> None:
    """Eq. 9 along row `y`: the walkers who stay, and those who come from each neighbour."""
    above, here, below = old[(y - 1) % 3], old[y % 3], old[(y + 1) % 3]
    for k in range(SPARE, len(out) - SPARE):
        left, x, right = np.uint64(k - 1), np.uint64(k), np.uint64(k + 1)  # unsigned is fastest
        from_above = above[left] * p[0, x] + above[x] * p[1, x] + above[right] * p[2, x]
        from_beside = here[left] * p[3, x] + here[right] * p[4, x]
        from_below = below[left] * p[5, x] + below[x] * p[6, x] + below[right] * p[7, x]
        out[x] = here[x] * stay[x] + from_above + from_beside + from_below


@inline
def _cut_out(plane: np.ndarray, y: int, start: int, out: np.ndarray) -> None:
    """Copy a piece of a row, wrapping round the plane. On a grid no chance crosses the seam."""
    row = plane[y % len(plane)]
    piece = row[start % len(row) :]
    while len(out):
        for x in range(min(len(piece), len(out))):
            out[x] = piece[x]
        piece, out = row, out[len(piece) :]
