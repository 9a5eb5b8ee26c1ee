"""A save that is played on step by step, such as a career or a championship. Each has a file of its own."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from assets.files import InputError
from game.storage.store import Kind, Save, store, unique_stem

T = TypeVar("T")


@dataclass(frozen=True)
class Shelf(Generic[T]):
    """The folder of all careers, or of all championships."""

    noun: str
    kind: Kind[T]

    @property
    def folder(self) -> Path:
        return store().root / f"{self.noun}s"

    def new_path(self) -> Path:
        return self.folder / f"{unique_stem()}.json"

    def read_all(self) -> dict[Path, T]:
        """Every save on the shelf, the newest first."""
        return dict(reversed(store().read_all(self.folder, ".json", self.kind).items()))


class _Overtaken(InputError):
    """Another copy of the game has saved the file since this copy did."""


class OpenSave(Generic[T]):
    """`state` is the latest step, whether or not it has been written yet. Without a `path` it is a new save."""

    def __init__(self, shelf: Shelf[T], state: T, path: Path | None = None) -> None:
        self.state = state
        self.path = path or shelf.new_path()
        self._shelf = shelf
        self._stored = state if path else None

    def step_to(self, state: T) -> Save:
        """Go on to a new state, and return the work that writes it."""
        self.state = state
        return partial(self._write, state)

    def _write(self, state: T) -> None:
        """If two copies of the game have both played on, each keeps a file of its own."""
        expected, self._stored = self._stored, state
        noun = self._shelf.noun

        def unless_overtaken(stored: T | None) -> T:
            if stored not in (None, expected):
                raise _Overtaken(
                    f"Another copy of the game has played this {noun}, so it goes on here as a second one."
                )
            return state

        try:
            store().update(self.path, self._shelf.kind, unless_overtaken)
        except _Overtaken as error:
            store().tell(str(error))
            self.path = self._shelf.new_path()
            store().write(self.path, self._shelf.kind, state)
