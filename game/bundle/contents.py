"""What `evolap.spec` tells PyInstaller to gather, beyond the imports that it finds by itself."""

import pkgutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

import scipy
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from assets.folders import PACKAGES, ROOT
from game.bundle.libraries import carried, needed_for, requirements_of, standard_modules
from game.version import VERSION

_SYSTEMS_OWN = ("libstdc++.so", "libgcc_s.so")
"""A graphics driver needs the system's copies, and would fail to load beside older ones."""


def game_modules() -> list[str]:
    """All of them, since many are imported only when they are used."""
    paths = (path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    names = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)
    return [name for name in names if not name.startswith("game.bundle")]


def library_modules() -> list[str]:
    """Those that a player's bot or search file may import, and those that are imported by name."""
    standard = standard_modules()
    stdlib = Path(sysconfig.get_path("stdlib"))
    inner = [module.name for name in standard for module in pkgutil.iter_modules([str(stdlib / name)], f"{name}.")]
    of_scipy = [f"scipy.{name}" for name in scipy.submodules]
    found = [*standard, *inner, *of_scipy, *collect_submodules("zeroconf"), "_cffi_backend"]
    return [name for name in found if not name.endswith((".test", ".tests", ".__main__"))]


def copied_whole() -> list[tuple[str, str]]:
    """Each file with its folder in the download: the fonts, the libraries' versions, and Dask.

    PyInstaller would import Dask to look into it, and that import never ends under Wine.
    """
    libraries = needed_for(["font-roboto", *requirements_of("dask")]).values()
    files = [file for library in libraries for file in library.files or ()]
    wanted = [file for file in files if {"..", "tests", "test", "__pycache__"}.isdisjoint(file.parts)]
    versions = [entry for name in carried() for entry in copy_metadata(name)]
    return [(str(file.locate()), str(file.parent)) for file in wanted] + versions


def is_wanted(binary: str) -> bool:
    return not binary.startswith(_SYSTEMS_OWN)


def windows_version() -> Any:
    """What Windows shows under the program's Properties."""
    assert sys.platform == "win32"
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    fields = {"ProductName": "Evolap", "FileDescription": "Evolap", "ProductVersion": VERSION, "FileVersion": VERSION}
    us_english, unicode = 0x0409, 1200
    table = info.StringTable(f"{us_english:04X}{unicode:04X}", [info.StringStruct(*field) for field in fields.items()])
    translation = info.VarFileInfo([info.VarStruct("Translation", [us_english, unicode])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), translation])
