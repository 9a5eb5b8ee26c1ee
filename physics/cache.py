"""Results that take some driving to work out, kept beside the compiled kernels and dropped with them."""

import os
from contextlib import suppress

import numba
import numpy as np

from physics.jit import CACHE

MOST_FILES = 500
_FOLDER = CACHE / "driven" if CACHE and not numba.config.DISABLE_JIT else None  # uncompiled code rounds apart


def recall(key: str) -> np.ndarray | None:
    """What `keep` was given, unless it has gone or is damaged."""
    with suppress(OSError, ValueError, EOFError):
        if _FOLDER:
            with (_FOLDER / f"{key}.npy").open("rb") as file:
                return np.lib.format.read_array(file)
    return None


def keep(key: str, values: np.ndarray) -> None:
    """Failing to is no error: it can be worked out again."""
    if not _FOLDER:
        return
    with suppress(OSError):
        _FOLDER.mkdir(exist_ok=True)
        if len(kept := list(_FOLDER.iterdir())) >= MOST_FILES:
            for path in kept:
                path.unlink(missing_ok=True)
        draft = _FOLDER / f"{key}.{os.getpid()}.npy"
        np.save(draft, values)
        draft.replace(_FOLDER / f"{key}.npy")
