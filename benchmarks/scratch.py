"""Running the game without a display and away from the player's data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from physics.jit import CACHE


@contextmanager
def scratch_game() -> Iterator[None]:
    """An empty data folder, though with the compiled kernels, and SDL's dummy display unless another is asked for."""
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(EVOLAP_HOME=home, NUMBA_CACHE_DIR=str(CACHE.parent if CACHE else home))
        yield
