"""Measurements of speed, memory and fidelity. Run each as `python -m benchmarks.NAME`."""

import os

from physics.compiling.cache_folder import CACHE

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would spoil `--json`
if CACHE:  # so that a scratch data folder, and child processes, use the same compiled kernels
    os.environ["NUMBA_CACHE_DIR"] = str(CACHE.parent)  # numba would forget its folder if this changed later
