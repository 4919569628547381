"""`unet.layer`, with a quarter of the multiplications: Winograd's minimal filtering F(4×4, 3×3).

A block of 6×6 inputs d and a 3×3 filter g give 4×4 outputs as Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A (Lavin and
Gray, 2016). Summed over channels, the 36 products are 36 matrix products, which NumPy does.
Each of a block's 36 places has a run of numbers in a flat buffer, one for each block and channel.
The run's length is a constant and the indices are unsigned, so that the loops are vectorised.
"""

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64

from edgelib.runtime import THREADS, in_threads, inline, kernel, spans

G = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
RUN = 2064  # short, so that the buffers stay in the cache; not 2048, or they would collide there


def prepare(filters: np.ndarray) -> np.ndarray:
    """G g Gᵀ for each filter, as (36, channels in, channels out)."""
    return (np.kron(G, G) @ filters.reshape(9, -1)).reshape(36, *filters.shape[2:]).astype(f32)


def convolve(x: np.ndarray, prepared: np.ndarray, biases: np.ndarray, floor: float) -> np.ndarray:
    """The layer's output for x, which is float32 (H, W, channels)."""
    x, (_, before, after) = np.ascontiguousarray(x), prepared.shape
    out = np.empty((*x.shape[:2], after), f32)
    size = RUN // max(before, after)

    def fill(job: tuple[int, int]) -> None:
        blocks, products = np.empty((2, 36, RUN), f32)
        for first in range(*job, size):
            count = min(size, job[1] - first)
            _gather(x, first, count, blocks.ravel())
            np.matmul(
                blocks[:, : count * before].reshape(36, count, before),
                prepared,
                out=products[:, : count * after].reshape(36, count, after),
            )
            _scatter(products.ravel(), first, count, biases, f32(floor), out)

    total = -(-x.shape[0] // 4) * -(-x.shape[1] // 4)
    runs = min(max(-(-total // (THREADS * size)), 2), 64)  # whole runs round alike on any thread
    in_threads(fill, spans(total, runs * size), "Network")
    return out


@inline
def _times_b(d: np.ndarray, gap: int, length: int) -> None:
    """Multiply six runs, which are `gap` apart, by Bᵀ."""
    for k in range(length):
        d0, d1, d2 = d[u64(k)], d[u64(k + gap)], d[u64(k + 2 * gap)]
        d3, d4, d5 = d[u64(k + 3 * gap)], d[u64(k + 4 * gap)], d[u64(k + 5 * gap)]
        d[u64(k)] = f32(4) * (d0 - d2) + (d4 - d2)
        d[u64(k + gap)] = (d4 - f32(4) * d2) + (d3 - f32(4) * d1)
        d[u64(k + 2 * gap)] = (d4 - f32(4) * d2) - (d3 - f32(4) * d1)
        d[u64(k + 3 * gap)] = (d4 - d2) + f32(2) * (d3 - d1)
        d[u64(k + 4 * gap)] = (d4 - d2) - f32(2) * (d3 - d1)
        d[u64(k + 5 * gap)] = (d5 - d3) - f32(4) * (d3 - d1)


@inline
def _times_a(d: np.ndarray, gap: int, length: int) -> None:
    """Multiply six runs by Aᵀ. The result takes the place of the first four."""
    for k in range(length):
        d0, d1, d2 = d[u64(k)], d[u64(k + gap)], d[u64(k + 2 * gap)]
        d3, d4, d5 = d[u64(k + 3 * gap)], d[u64(k + 4 * gap)], d[u64(k + 5 * gap)]
        d[u64(k)] = d0 + (d1 + d2) + (d3 + d4)
        d[u64(k + gap)] = (d1 - d2) + f32(2) * (d3 - d4)
        d[u64(k + 2 * gap)] = (d1 + d2) + f32(4) * (d3 + d4)
        d[u64(k + 3 * gap)] = (d1 - d2) + f32(8) * (d3 - d4) + d5


@kernel
def _gather(x: np.ndarray, first: int, count: int, blocks: np.ndarray) -> None:
    """Bᵀ d B for `count` blocks, which are numbered in reading order."""
    (height, width, channels), flat = x.shape, x.reshape(-1)
    for n in range(count):
        row, column = divmod(first + n, (width + 3) // 4)
        for i in range(6):
            for j in range(6):
                r, c, to = 4 * row + i - 1, 4 * column + j - 1, (6 * i + j) * RUN + n * channels
                if 0 <= r < height and 0 <= c < width:
                    start = (r * width + c) * channels
                    for k in range(channels):
                        blocks[u64(to + k)] = flat[u64(start + k)]
                else:
                    blocks[to : to + channels] = 0
    for i in range(6):
        _times_b(blocks[6 * i * RUN :], RUN, count * channels)
    for j in range(6):
        _times_b(blocks[j * RUN :], 6 * RUN, count * channels)


@kernel
def _scatter(
    products: np.ndarray, first: int, count: int, biases: np.ndarray, floor: float, out: np.ndarray
) -> None:
    """Turn the products into blocks of outputs, and put those in their places."""
    (height, width, channels), flat = out.shape, out.reshape(-1)
    for j in range(6):
        _times_a(products[j * RUN :], 6 * RUN, count * channels)
    for i in range(4):
        _times_a(products[6 * i * RUN :], RUN, count * channels)
    for n in range(count):
        row, column = divmod(first + n, (width + 3) // 4)
        for i in range(min(4, height - 4 * row)):
            for j in range(min(4, width - 4 * column)):
                start = (6 * i + j) * RUN + n * channels
                to = ((4 * row + i) * width + 4 * column + j) * channels
                for k in range(channels):
                    flat[u64(to + k)] = max(products[u64(start + k)] + biases[k], floor)
