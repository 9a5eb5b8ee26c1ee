"""Which installed libraries go into the download."""

import sys
import tomllib
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from assets.folders import ROOT

EXTRAS = ("print", "cma", "dask")
"""Those that a command can use. The learning environments are for Python programs, which cannot import the download."""
_LEFT_OUT_OF_PYTHON = {
    *("antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "this", "venv"),
    *("tkinter", "_tkinter", "turtle", "turtledemo", "curses", "_curses", "_curses_panel"),
    *("readline", "_gdbm", "_dbm", "nis"),  # these would bring system libraries along, some of them under the GPL
}


def needed_for(requirements: Iterable[str]) -> dict[str, Distribution]:
    """The installed libraries that these requirements name, and all that those need in turn on this system."""
    found: dict[str, Distribution] = {}
    waiting = [Requirement(line) for line in requirements]
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = distribution(name)
            waiting += map(Requirement, found[name].requires or ())
    return dict(sorted(found.items()))


def requirements_of(extra: str) -> list[str]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"][extra]


def carried() -> dict[str, Distribution]:
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    of_the_game = [line for line in lines if line and not line.startswith("#")]
    return needed_for([*of_the_game, *(line for extra in EXTRAS for line in requirements_of(extra))])


def standard_modules() -> list[str]:
    """Nearly all of Python's own, since a player's bot or search file may import any of them."""
    return sorted(sys.stdlib_module_names - _LEFT_OUT_OF_PYTHON)


def modules_left_out() -> list[str]:
    """What a library would import if it happened to be installed. The download must not depend on that."""
    names = carried().keys()
    installed = packages_distributions()
    strays = {module for module, owners in installed.items() if names.isdisjoint(map(canonicalize_name, owners))}
    return sorted(strays | _LEFT_OUT_OF_PYTHON)
