"""The decorators that compile with numba: `kernel`, and `inline` and `routine` for what kernels call."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba._dispatcher import compute_fingerprint
from numba.extending import intrinsic

from physics.compiling.cache_folder import CACHE
from physics.compiling.helpers import Helper, KernelCompiler
from physics.compiling.kernel_files import keep_kernels_in

Record: TypeAlias = Any
"""One element of a structured array. Its fields are attributes, compiled or not."""

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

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
    return cast(F, numba.njit(cache=CACHE is not None and has_file, pipeline_class=KernelCompiler, **options)(function))


def bind(function: Any, *arguments: Any, later: tuple[Any, ...] = ()) -> Callable[..., Any]:
    """A kernel with its first arguments fixed. Calling it skips numba's look at their types, a microsecond a call.

    `later` has an example of each argument that is left for the call.
    """
    if isinstance(function, Helper):
        function = function.as_kernel
    if not numba.config.DISABLE_JIT:
        function = function.compile(types_of(arguments + later))
    return partial(function, *arguments)


_types_by_fingerprint: dict[bytes, tuple[Any, ...]] = {}


def types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """numba's types for a kernel's arguments. Working out a world's takes as long as a hundred of its steps."""
    fingerprint = compute_fingerprint(arguments)
    if fingerprint not in _types_by_fingerprint:
        _types_by_fingerprint[fingerprint] = tuple(map(numba.typeof, arguments))
    return _types_by_fingerprint[fingerprint]


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it."""
    return _helper(function, _OPTIONS | {"forceinline": True})


def routine(function: F) -> F:
    """Compile a large helper once. Inlining it at every call would slow compiling, and gain nothing."""
    return _helper(function, _OPTIONS)


def disjoint_routine(function: F) -> F:
    """A routine whose arguments share no memory that it writes. Its loops vectorise even if they look up tables."""
    return _helper(function, _OPTIONS, disjoint=True)


def _helper(function: F, options: dict[str, Any], disjoint: bool = False) -> F:
    if numba.config.DISABLE_JIT:
        return function
    return cast(F, Helper(function, options, kernel, disjoint))


def _choose(condition: bool, if_true: T, if_false: T) -> T:
    return if_true if condition else if_false


def _choose_intrinsic(typing: Any, _condition: Any, if_true: Any, if_false: Any) -> Any:
    kind = typing.unify_types(*map(numba.types.unliteral, (if_true, if_false)))
    return kind(numba.boolean, kind, kind), lambda _context, builder, _signature, values: builder.select(*values)


choose = _choose
"""A conditional expression without a branch. Both values are worked out first, as in a loop that vectorises."""
if not numba.config.DISABLE_JIT:
    choose = intrinsic(_choose_intrinsic)


# The built-in min and max spend extra instructions on NaN. These compile to one each.
@inline
def least(a: float, b: float) -> float:
    return choose(a < b, a, b)


@inline
def most(a: float, b: float) -> float:
    return choose(a > b, a, b)


@inline
def clamp(value: float, low: float, high: float) -> float:
    return least(most(value, low), high)
