"""Find the picture within bars or a frame."""

import numpy as np

Box = tuple[slice, slice]

WHOLE: Box = np.s_[:, :]
EVEN, BOLD = 0.04, 0.15  # shares of the range: a bar varies by less, and its border by more
RIM = 7  # pixels that a bar's own edge may reach, once blurred


def within_frame(picture: np.ndarray, half_range: float) -> Box:
    """The rows and columns that are left when plain bars are cut from the sides.

    A bar has a long, straight, bold border, with something that is not plain beyond it. So neither
    the ground round a drawn shape nor one side of a step is a bar.

    >>> within_frame(np.pad(1 + np.eye(40), [(2, 1), (0, 0)]), 1)
    (slice(2, -1, None), slice(None, None, None))
    """
    rows = _between_bars(picture, half_range)
    columns = _between_bars(picture[rows].swapaxes(0, 1), half_range)
    if columns != WHOLE[1]:  # the sides of a frame hide part of its top and bottom
        rows = _between_bars(picture[:, columns], half_range)
    return (rows, columns) if min(picture[rows, columns].shape[:2]) > 4 * RIM else WHOLE


def clear_of_frame(shape: tuple[int, ...], box: Box, rim: int = RIM) -> np.ndarray:
    """A bool map of the pixels in the `box` that are more than `rim` from every bar."""
    rows, columns = (
        slice(side.start and side.start + rim, side.stop and side.stop - rim) for side in box
    )
    clear = np.zeros(shape[:2], bool)
    clear[rows, columns] = True
    return clear


def _between_bars(rows: np.ndarray, half_range: float) -> slice:
    return slice(_bar(rows, half_range) or None, -_bar(rows[::-1], half_range) or None)


def _bar(rows: np.ndarray, half_range: float) -> int:
    """How many of the first rows are a bar. It covers less than half of them."""
    rows = rows[:, :: rows.shape[1] // 256 + 1]

    def unlike(row: np.ndarray, colour: np.ndarray, by: float) -> float:
        apart = np.abs(row / 2 - colour / 2) > by * half_range  # halves cannot overflow
        return np.count_nonzero(apart.reshape(len(row), -1).any(axis=1)) / len(row)

    for count in range(len(rows) // 2):
        if unlike(rows[count], rows[0, 0], EVEN) > 0.25:
            inside = rows[count + 1]
            bold = count and unlike(inside, rows[0, 0], BOLD) > 0.5
            return count if bold and unlike(inside, inside[len(inside) // 2], EVEN) > 0 else 0
    return 0
