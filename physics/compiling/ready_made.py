"""The kernels that the download carries, compiled ahead for each level of processor.

numba would compile for the exact processor that it runs on, and such code is of no use on another. A level names
instructions that many processors share, and the download uses the highest level that the player's processor has.
"""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from assets.folders import ROOT

FOLDER_NAME = "kernels"


class ProcessorLevel(NamedTuple):
    name: str  # LLVM's
    features: tuple[str, ...]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that make numba compile for this level, and accept code that was compiled for it."""
        return {"NUMBA_CPU_NAME": self.name, "NUMBA_CPU_FEATURES": ",".join(f"+{each}" for each in self.features)}


_V2 = ("cx16", "popcnt", "sahf", "sse3", "ssse3", "sse4.1", "sse4.2")
_V3 = (*_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_V4 = (*_V3, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
X86_LEVELS = (ProcessorLevel("x86-64-v4", _V4), ProcessorLevel("x86-64-v3", _V3), ProcessorLevel("x86-64-v2", _V2))
"""Highest first. numpy needs the last one too."""
ARM_LEVEL = ProcessorLevel("generic", ("neon",))


def x86_levels_within(features: Collection[str]) -> list[ProcessorLevel]:
    return [level for level in X86_LEVELS if all(each in features for each in level.features)]


def levels_of_this_processor() -> list[ProcessorLevel]:
    """Highest first."""
    import llvmlite.binding  # slow, and only the download needs it this early

    if llvmlite.binding.get_process_triple().startswith(("aarch64", "arm64")):
        return [ARM_LEVEL]
    return x86_levels_within({name for name, present in llvmlite.binding.get_host_cpu_features().items() if present})


def choose_level(root: Path = ROOT) -> None:
    """Call it before numba is imported. The choice is kept in the environment, so child processes share it."""
    for level in levels_of_this_processor():
        if (root / FOLDER_NAME / level.name).is_dir():
            os.environ.update(level.environment)
            return


def ready_made_folder(root: Path = ROOT) -> Path | None:
    """The kernels of the chosen level. A checkout has none."""
    folder = root / FOLDER_NAME / os.environ.get("NUMBA_CPU_NAME", "no level")
    return folder if folder.is_dir() else None
