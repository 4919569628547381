"""Work cut into short jobs, and shared among threads."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

import numba

from edgelib.runtime.bars import progress

Job = TypeVar("Job")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS, thread_name_prefix="edgelib")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


def _submit(work: Callable[[Job], Result], job: Job) -> Future[Result]:
    """Queue a job. It gets the caller's context, and with it the caller's progress bar."""
    return _pool().submit(copy_context().run, work, job)


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut ``range(total)`` into (start, stop) pieces of at most `size`."""
    size = max(size, 1)
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def row_blocks(shape: tuple[int, ...], pixels: int = 2**18) -> list[tuple[int, int]]:
    """Cut a picture's rows into (top, bottom) blocks, all alike and of `pixels` at most."""
    count = len(spans(shape[0], pixels // shape[1]))
    return spans(shape[0], -(-shape[0] // max(count, 1)))


def results(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Yield ``work(job)`` for each job in order, computed on all threads.

    Only a few jobs are queued at a time, so little memory is held and an interrupt leaves little
    behind. `work` must not itself hand out jobs.
    """
    if THREADS == 1:
        yield from map(work, jobs)
        return
    if len(jobs) <= THREADS:  # waking a thread takes a while, so this one starts at once
        others = [_submit(work, job) for job in jobs[1:]]
        yield from map(work, jobs[:1])
        yield from (other.result() for other in others)
        return
    queued: deque[Future[Result]] = deque()
    for job in jobs:
        queued.append(_submit(work, job))
        if len(queued) == 2 * THREADS:
            yield queued.popleft().result()
    while queued:
        yield queued.popleft().result()


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], label: str) -> list[Result]:
    """Do every job, on all threads, and show progress under `label` if that takes long."""
    return list(progress(results(work, jobs), label, len(jobs)))
