"""Loops compiled by numba. With NUMBA_DISABLE_JIT=1 they run as Python, for a debugger to follow.

Two things here are not promised by numba's manual: the option `_nrt`, and that a cache entry is
named after `__qualname__`. So pyproject.toml admits only the releases of numba that are tested.
"""

import inspect
import zlib
from collections.abc import Callable
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import overload


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first use, and keep the machine code on disk where that is possible."""
    if numba.config.DISABLE_JIT:  # machine code overflows and divides by zero without a warning
        return np.errstate(all="ignore")(function)
    # numba notices an edit only in the kernel's own file. Naming the cache entry after the files
    # of the helpers that it can see makes an edit there recompile it too.
    helpers = [value for value in function.__globals__.values() if hasattr(value, "py_func")]
    files = sorted({inspect.getfile(helper.py_func) for helper in helpers})
    function.__qualname__ += "".join(f"_{_checksum(file):x}" for file in files)
    try:
        compiled = numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # nowhere to write: compile once in each process
        compiled = numba.njit(function, nogil=True, error_model="numpy")

    @wraps(compiled)
    def call(*args: Any, **named: Any) -> Any:
        try:
            return compiled(*args, **named)
        except OSError:  # the disk is too full for the machine code, but now it is in memory
            return compiled(*args, **named)

    overload(call, {"error_model": "numpy"}, strict=False)(lambda *_: function)  # for other kernels
    return call


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a small helper that is compiled into the kernels that call it.

    It may not create or return arrays. In return numba counts no references in it (`_nrt`), which
    would otherwise cost ten times as much as a walker's step.
    """
    return _helper(function)


def inline_sums(function: Callable[..., Any]) -> Callable[..., Any]:
    """`inline`, but floats may be added in any order, and so many at a time.

    The last digit of the result then depends on the processor.
    """
    return _helper(function, fastmath={"reassoc", "contract", "nsz"})


_helper = partial(numba.njit, forceinline=True, _nrt=False, error_model="numpy")


@cache
def _checksum(file: str) -> int:
    return zlib.crc32(Path(file).read_bytes())
