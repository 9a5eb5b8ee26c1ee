"""Running the `train` command as a user does, and timing it from launch to exit."""

import json
import subprocess
import sys
import time
from typing import Any

from assets.folders import ROOT


def train(*options: object) -> dict[str, Any]:
    """The command's JSON, and `wall_s`."""
    began = time.perf_counter()
    command = [sys.executable, str(ROOT / "main.py"), "train", "--json", *map(str, options)]
    result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return result | {"wall_s": time.perf_counter() - began}


def compile_kernels() -> None:
    """So that no timed command has to."""
    train("--generations", 1, "--population", 4)
