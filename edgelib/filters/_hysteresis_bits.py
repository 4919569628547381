"""Hysteresis on maps that hold one bit for each pixel, so that `&` and `|` treat 64 at a time.

A row's pixels fill 64-bit words from the lowest bit up. Empty words frame the map, so that every
word has eight neighbours.
"""

import numpy as np

from edgelib.runtime import inline, kernel

ONE, LAST = np.uint64(1), np.uint64(63)


def blank(shape: tuple[int, ...]) -> np.ndarray:
    """The words of an (H, W) map with no pixel set."""
    return np.zeros((shape[0] + 2, -(-shape[1] // 64) + 2), np.uint64)


def pack(pixels: np.ndarray) -> np.ndarray:
    """The words of a bool (H, W) map."""
    words, packed = blank(pixels.shape), np.packbits(pixels, axis=1, bitorder="little")
    words.view(np.uint8)[1:-1, 8 : 8 + packed.shape[1]] = packed
    return words


def unpack(words: np.ndarray, width: int) -> np.ndarray:
    """Undo `pack`."""
    return np.unpackbits(words.view(np.uint8)[1:-1, 8:], 1, width, "little").view(np.bool_)


@inline
def mark_above(values: np.ndarray, level: np.float32, words: np.ndarray) -> None:
    """Pack ``values > level`` into one row of words. `values` must fill the last word."""
    for i in range(len(words) - 2):
        first = second = np.uint32(0)  # half a word is as wide as a float, which vectorises best
        for bit in range(32):
            first = np.uint32(first | (values[64 * i + bit] > level) << bit)
            second = np.uint32(second | (values[64 * i + 32 + bit] > level) << bit)
        words[i + 1] = np.uint64(first) | np.uint64(second) << np.uint64(32)


@kernel
def grow(edge_words: np.ndarray, weak_words: np.ndarray, rows: np.ndarray) -> None:
    """Grow the edges along the weak pixels, in place.

    Each word of these `rows` is visited. When one grows, those that it touches are visited too.
    """
    row = edge_words.shape[1]
    edges, weak = edge_words.reshape(-1), weak_words.reshape(-1)
    waiting, stack, size = np.zeros(len(edges), np.bool_), np.empty(len(edges) + 1, np.int64), 0
    for y in rows[::-1]:
        for i in range((y + 2) * row - 1, (y + 1) * row, -1):
            size = _wait(i, edges, weak, waiting, stack, size)
    while size:
        size -= 1
        i = stack[size]
        waiting[i] = False
        left, right = _column(edges, i - 1, row), _column(edges, i + 1, row)
        near = _widen(_column(edges, i, row)) | left >> LAST | right << LAST
        free = weak[i] & ~edges[i]
        grown = near & free
        if grown:
            while _widen(grown) & free != grown:
                grown = _widen(grown) & free
            edges[i] |= grown
            for j in range(i - np.int64(grown & ONE), i + np.int64(grown >> LAST) + 1):
                for neighbour in (j + row, j, j - row):
                    size = _wait(neighbour, edges, weak, waiting, stack, size)


@inline
def _column(words: np.ndarray, i: int, row: int) -> np.uint64:
    """The pixels that are set in word i, or just above or below it."""
    return words[i - row] | words[i] | words[i + row]


@inline
def _widen(word: np.uint64) -> np.uint64:
    return word | word << ONE | word >> ONE


@inline
def _wait(
    i: int, edges: np.ndarray, weak: np.ndarray, waiting: np.ndarray, stack: np.ndarray, size: int
) -> int:
    """Stack word i if it could still grow. An `if` here would often be mispredicted."""
    wanted = (weak[i] & ~edges[i] != 0) & (not waiting[i])
    stack[size] = i
    waiting[i] |= wanted
    return size + wanted
