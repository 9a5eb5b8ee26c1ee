"""A Python file of the player's that defines `class Search`: finding it, running it and checking its answers."""

import inspect
import os
from pathlib import Path
from typing import Any

import numpy as np

from ai.scripts import Script, seed_global_generators
from ai.search.method import MAX_POPULATION, Settings
from ai.waypoints.given import checked_waypoints
from assets.files import InputError

EXAMPLES = Path(__file__).parent / "examples"
OPTIONAL_SETTINGS = ("population", "mutation")
"""The settings that a `Search` is given, if its constructor has parameters of these names."""


def find_search_file(name: str) -> Path:
    """A file's path, or the name of an example."""
    if os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        return Path(name).absolute()
    examples = {path.name: path for path in sorted(EXAMPLES.glob("[!_]*.py"))}
    if name not in examples:
        raise InputError(f"{name}: no such file; the examples are {', '.join(examples)}")
    return examples[name]


class SearchFile:
    """Making one runs the file. Whatever goes wrong in the file is an `InputError` that gives the line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        seed_global_generators(0)
        self._script = Script(path, "Search")
        self._class = self._script.module.Search
        for method in ("ask", "tell"):
            if not callable(getattr(self._class, method, None)):
                raise InputError(f"{path.name}: its class `Search` has no method called `{method}`")
        parameters = inspect.signature(self._class.__init__).parameters
        self.takes = [name for name in OPTIONAL_SETTINGS if name in parameters]
        """The settings that its constructor asks for."""
        self._search: Any = None
        self._waypoint_count = 0
        self._asked: list[Any] = []

    def begin(self, start: np.ndarray, rng: np.random.Generator, settings: Settings) -> None:
        """Build a new `Search`."""
        self._waypoint_count = len(start)
        seed_global_generators(int(rng.integers(2**32)))
        taken = {name: getattr(settings, name) for name in self.takes}
        self._search = self._script.run(lambda: self._class(start.copy(), rng, **taken))

    def ask(self) -> list[np.ndarray]:
        """The waypoints to drive. They are copies, brought within a genome's limits."""
        answer = self._script.run(self._search.ask)
        is_stack = isinstance(answer, np.ndarray) and answer.ndim == 3
        if not (is_stack or isinstance(answer, list | tuple)):
            found = f"an array of shape {answer.shape}" if isinstance(answer, np.ndarray) else f"{answer!r:.60}"
            raise self._script.error(f"`ask` returned {found}, not a list of genomes")
        self._asked = list(answer)
        if not 1 <= len(self._asked) <= MAX_POPULATION:
            raise self._script.error(f"`ask` returned {len(self._asked)} genomes, not 1 to {MAX_POPULATION}")
        checked = []
        for index, genome in enumerate(self._asked):
            try:
                checked.append(checked_waypoints(genome, self._waypoint_count))
            except ValueError as error:
                raise self._script.error(f"`ask` returned a list whose genome {index} {error}") from None
        return checked

    def tell(self, costs: list[float]) -> None:
        """The search gets back the very genomes that it asked for, with a cost for each."""
        self._script.run(self._search.tell, self._asked, costs)
