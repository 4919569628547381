"""How loops run: compiled by numba, cut into short jobs, shared among threads.

A compiled loop cannot be interrupted, and numba's own threading survives neither a fork nor a
slider moved while a cell runs. So every kernel here is serial, releases the interpreter lock and
does a small piece of work. Python hands the pieces out, and can stop or report between them.
"""

from edgelib.runtime.bars import one_task, progress, reporting, showing
from edgelib.runtime.compiling import inline, inline_sums, kernel
from edgelib.runtime.threads import THREADS, in_threads, results, row_blocks, spans

__all__ = [
    # Compiling
    "kernel",
    "inline",
    "inline_sums",
    # Jobs and threads
    "THREADS",
    "spans",
    "row_blocks",
    "results",
    "in_threads",
    # Progress bars
    "one_task",
    "reporting",
    "progress",
    "showing",
]
