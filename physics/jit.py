"""The `kernel` decorator: numba compilation, with a cache that cannot go stale."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba

from assets.folders import ROOT, data_folder

Record: TypeAlias = Any
"""One element of a structured array. Its fields are attributes, compiled or not."""

F = TypeVar("F", bound=Callable[..., Any])

_UNUSED_CACHE_LIFE_S = 7 * 24 * 3600


def _cache_folder() -> Path | None:
    """A folder named after every source of the kernels and of kept results, or None where nothing can be written.

    numba itself only watches the file of the outermost function, and would miss a change to what it calls.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    for package in ("tracks", "physics", "ai", "game"):
        for path in sorted((ROOT / package).rglob("*.py")):
            source = path.read_bytes()
            if package in ("tracks", "physics") or b"physics.jit" in source or b"physics.cache" in source:
                digest.update(source)
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or data_folder() / "cache") / f"evolap-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        folder.touch()
        for other in folder.parent.glob("evolap-*"):
            if other.stat().st_mtime < time.time() - _UNUSED_CACHE_LIFE_S:
                shutil.rmtree(other, ignore_errors=True)
    except OSError:
        return None
    return folder


CACHE = _cache_folder()
if CACHE:
    numba.config.CACHE_DIR = str(CACHE)

# Kernels never allocate, so reference counting (_nrt) is pure cost. There is no fastmath: it would round
# differently in a loop's vector and scalar parts, and a car's path would depend on its place in the batch.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    return cast(F, numba.njit(cache=CACHE is not None, **_OPTIONS)(function))


def bind(function: Any, *arguments: Any) -> Callable[[], Any]:
    """A kernel with its arguments fixed. Calling it skips numba's look at their types, a microsecond a call."""
    if not numba.config.DISABLE_JIT:
        function = function.compile(tuple(map(numba.typeof, arguments)))
    return partial(function, *arguments)


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it."""
    return cast(F, numba.njit(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def routine(function: F) -> F:
    """Compile a large helper once. Inlining it at every call would slow compiling, and gain nothing."""
    return cast(F, numba.njit(no_cfunc_wrapper=True, no_cpython_wrapper=True, **_OPTIONS)(function))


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
