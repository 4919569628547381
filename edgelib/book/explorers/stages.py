"""Slow steps that remember their results, so that a view repeats only what a control changes."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

KEPT_CALLS = 8


def stage(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function remember its last few results, so that a view repeats no slow step.

    Arrays, lists and dicts count as the same argument when their contents are equal. The function
    must depend on nothing else that changes, and callers must not change what it returns.
    """
    kept: dict[Hashable, tuple[Result, object]] = {}
    lock = threading.RLock()

    @functools.wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = _fingerprint((args, kwargs))
        with lock:
            # The arguments are kept too, so that no other object can take over their id.
            kept[key] = (
                kept.pop(key) if key in kept else (function(*args, **kwargs), (args, kwargs))
            )
            if len(kept) > KEPT_CALLS:
                del kept[next(iter(kept))]
            return kept[key][0]

    return remembering


def _fingerprint(value: Any) -> Hashable:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(_fingerprint, value))
    if isinstance(value, slice):
        return repr(value)
    if isinstance(value, dict):
        return frozenset((key, _fingerprint(item)) for key, item in value.items())
    return (type(value), value) if isinstance(value, Hashable) else id(value)
