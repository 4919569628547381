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
    sample = np.atleast_3d(rows[: len(rows) // 2 + 1, :: rows.shape[1] // 128 | 1])

    def unlike(lines: np.ndarray, colour: np.ndarray, by: float) -> np.ndarray:
        """The share of each line that differs from this colour. Halves cannot overflow."""
        return (np.abs(lines / 2 - colour / 2) > by * half_range).any(axis=-1).mean(axis=-1)

    if unlike(sample[0], sample[0, 0], EVEN) > 0.25:
        return 0
    count = int(np.argmax(unlike(sample, sample[0, 0], EVEN) > 0.25))
    if not 0 < count < len(sample) - 1:
        return 0
    inside = sample[count + 1]
    bold = unlike(inside, sample[0, 0], BOLD) > 0.5
    return count if bold and unlike(inside, inside[len(inside) // 2], EVEN) > 0 else 0
