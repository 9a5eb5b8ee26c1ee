"""The licences of all that the download carries, copied from the libraries themselves."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from game.bundle.libraries import carried

_LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying|notice|l?gpl)(?!.*\.pyc?$)")
_HEADING = """Evolap's download carries the programs and libraries below, each under its own licence.
Each folder here has the licence files of one of them. Each address leads to that library's source code, and to the
licences of the native libraries that its makers build into it.
"""


def write_licences(folder: Path, binaries: Iterable[Path]) -> None:
    """`binaries` are the files of machine code that PyInstaller gathered, some of which come from the system."""
    entries = [_copy_from_python(folder)]
    entries += (_copy_from_library(library, folder) for library in [*carried().values(), distribution("pyinstaller")])
    entries += (_copy_from_system(package, folder) for package in _debian_packages_of(binaries))
    (folder / "README.txt").write_text("\n".join([_HEADING, *entries, ""]), "utf-8")


def _copy_from_python(folder: Path) -> str:
    (folder / "Python").mkdir(parents=True)
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):  # on Windows it is in the second
        for file in Path(home).glob("LICENSE*.txt"):
            shutil.copy(file, folder / "Python")
    return f"Python {platform.python_version()}: https://www.python.org"


def _copy_from_library(library: Distribution, folder: Path) -> str:
    for file in library.files or ():
        if _LICENCE_FILE.match(file.name):
            target = folder / library.name / "-".join(file.parts[1:])
            target.parent.mkdir(exist_ok=True)
            shutil.copy(str(file.locate()), target)
    return f"{library.name} {library.version}: https://pypi.org/project/{library.name}/{library.version}"


def _debian_packages_of(binaries: Iterable[Path]) -> list[str]:
    """On Linux, Python uses the system's libraries. Python's own builds for Windows and macOS bring theirs."""
    if not shutil.which("dpkg-query"):
        return []
    # Only the last folder is given, since dpkg may know a file in /usr/lib as one in /lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in binaries if path.is_relative_to("/usr/lib")]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(?m)^([^: ]+):", owners)))


def _copy_from_system(package: str, folder: Path) -> str:
    (folder / package).mkdir()
    shutil.copy(Path("/usr/share/doc", package, "copyright"), folder / package)
    return f"{package}: https://packages.debian.org/{package}"
