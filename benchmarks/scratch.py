"""Running the game without a display and away from the player's data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def scratch_game() -> Iterator[None]:
    """An empty data folder, though with the compiled kernels, and SDL's dummy display unless another is asked for."""
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVOLAP_HOME"] = home
        yield
