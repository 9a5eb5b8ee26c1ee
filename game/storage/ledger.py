"""The arena's records, and the player's choices there."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from ai.arena.population import DEFAULT_ENEMIES, MAX_ENEMIES, MIN_ENEMIES, Count, Game, Selection
from assets.files import InputError, read_json, to_json, write_file
from assets.folders import data_folder
from game.storage.saves import Report, read_save

FORMAT = 1
KEPT_RESULTS = 5


class Result(Struct, frozen=True):
    game: Game
    points: Count
    wrecks: Count
    generation: Count
    enemies: Count
    car: Annotated[str, Meta(max_length=300)]


class Ledger(Struct, kw_only=True):
    format: int = FORMAT
    game: Game = "hunters"
    enemies: Annotated[int, Meta(ge=MIN_ENEMIES, le=MAX_ENEMIES)] = DEFAULT_ENEMIES
    selection: Selection = "survival"
    results: list[Result] = field(default_factory=list)
    met: list[str] = field(default_factory=list)  # digests of the shared populations that have sent their migrants

    def best(self, game: Game) -> list[Result]:
        return sorted((result for result in self.results if result.game == game), key=lambda r: -r.points)

    def add(self, result: Result) -> None:
        self.results.append(result)
        for beaten in self.best(result.game)[KEPT_RESULTS:]:
            self.results.remove(beaten)


def _path() -> Path:
    return data_folder() / "arena" / "ledger.json"


def _read(path: Path) -> Ledger:
    return read_json(path, Ledger, FORMAT)


def load_ledger(report: Report) -> Ledger:
    return read_save(_path(), _read, report) or Ledger()


def amend_ledger(change: Callable[[Ledger], object], report: Report) -> None:
    """It is read afresh, so that what another copy of the game has added is kept."""
    ledger = read_save(_path(), _read, report)
    if not ledger and _path().exists():
        raise InputError(f"The arena's records were not saved, because {_path()} could not be read.")
    ledger = ledger or Ledger()
    change(ledger)
    write_file(_path(), to_json(ledger))
