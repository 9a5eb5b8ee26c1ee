"""Measurements of speed, memory and fidelity. Run each as `python -m benchmarks.NAME`."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would spoil `--json`
