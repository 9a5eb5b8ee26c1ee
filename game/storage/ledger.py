"""The arena's records, and the player's choices there."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from ai.arena.population import DEFAULT_ENEMIES, DEFAULT_LOT, MAX_ENEMIES, MIN_ENEMIES, Count, Game, Selection
from game.storage.store import json_kind, store

FORMAT = 2
KEPT_RESULTS = 5
"""The ledger keeps this many of the best results for each game in each lot."""

Name = Annotated[str, Meta(max_length=300)]


class RoundResult(Struct, frozen=True):
    game: Game
    points: Count
    wrecks: Count
    generation: Count
    enemies: Count
    car: Name
    lot: Name = DEFAULT_LOT  # format 1 had no choice of lot


class Ledger(Struct, kw_only=True):
    format: int = FORMAT
    game: Game = "hunters"
    lot: Name = DEFAULT_LOT
    enemies: Annotated[int, Meta(ge=MIN_ENEMIES, le=MAX_ENEMIES)] = DEFAULT_ENEMIES
    selection: Selection = "survival"
    results: list[RoundResult] = field(default_factory=list)
    met: list[str] = field(default_factory=list)  # digests of the shared populations that have sent their migrants

    def best(self, game: Game, lot: str) -> list[RoundResult]:
        results = [result for result in self.results if result.game == game and result.lot == lot]
        return sorted(results, key=lambda result: -result.points)

    def add(self, result: RoundResult, earlier: RoundResult | None = None) -> None:
        """Add a result, in place of an `earlier` result of the same round.

        A round's points never fall, so no record is lost.
        """
        if earlier and earlier in self.results:
            self.results.remove(earlier)
        self.results.append(result)
        for beaten in self.best(result.game, result.lot)[KEPT_RESULTS:]:
            self.results.remove(beaten)


LEDGER = json_kind(Ledger, FORMAT, [dict])


def _path() -> Path:
    return store().root / "arena" / "ledger.json"


def load_ledger() -> Ledger:
    return store().read(_path(), LEDGER) or Ledger()


def amend_ledger(change: Callable[[Ledger], object]) -> None:
    def amended(stored: Ledger | None) -> Ledger:
        ledger = stored or Ledger()
        change(ledger)
        return ledger

    store().update(_path(), LEDGER, amended)
