"""The decorators that compile with numba: `kernel`, and `inline` and `routine` for what kernels call."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba

from physics.compiling.cache_folder import CACHE
from physics.compiling.helpers import Helper
from physics.compiling.kernel_files import keep_kernels_in

Record: TypeAlias = Any
"""One element of a structured array. Its fields are attributes, compiled or not."""

F = TypeVar("F", bound=Callable[..., Any])

if CACHE:
    keep_kernels_in(CACHE)

# Kernels never allocate, so reference counting (_nrt) is pure cost. There is no fastmath: it would round
# differently in a loop's vector and scalar parts, and a car's path would depend on its place in the batch.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    return _compiled(function, _OPTIONS)


def background_kernel(function: F) -> F:
    """A long kernel, during which other threads run. Taking the interpreter back afterwards can cost 5 ms."""
    return _compiled(function, _OPTIONS | {"nogil": True})


def _compiled(function: F, options: dict[str, Any]) -> F:
    has_file = Path(function.__code__.co_filename).is_file()  # numba cannot cache what was typed at a prompt
    return cast(F, numba.njit(cache=CACHE is not None and has_file, **options)(function))


def bind(function: Any, *arguments: Any) -> Callable[[], Any]:
    """A kernel with its arguments fixed. Calling it skips numba's look at their types, a microsecond a call."""
    if isinstance(function, Helper):
        function = function.as_kernel
    if not numba.config.DISABLE_JIT:
        function = function.compile(tuple(map(numba.typeof, arguments)))
    return partial(function, *arguments)


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it."""
    return _helper(function, _OPTIONS | {"forceinline": True})


def routine(function: F) -> F:
    """Compile a large helper once. Inlining it at every call would slow compiling, and gain nothing."""
    return _helper(function, _OPTIONS)


def _helper(function: F, options: dict[str, Any]) -> F:
    if numba.config.DISABLE_JIT:
        return function
    return cast(F, Helper(function, options, kernel))


# The built-in min and max spend extra instructions on NaN. These compile to one each.
@inline
def least(a: float, b: float) -> float:
    return a if a < b else b


@inline
def most(a: float, b: float) -> float:
    return a if a > b else b


@inline
def clamp(value: float, low: float, high: float) -> float:
    return least(most(value, low), high)
