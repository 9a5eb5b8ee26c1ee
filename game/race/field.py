"""Choosing who is on the grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ai.fitness import RACING_STYLES
from ai.library import Driver
from ai.racecraft import Racer
from game.race.roster import ROSTER
from game.storage.drivers import baseline_driver
from game.storage.stables import stable_for
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MAX_RIVALS = GRID_SLOTS - 1


class Difficulty(NamedTuple):
    """Each is a range, from the best rival to the worst."""

    rungs: tuple[float, float]  # how far down the ladders its drivers are: 0 is the champion, 1 the slowest
    paces: tuple[float, float]  # the share of their own lines' speed that it allows itself


DIFFICULTIES = {
    "beginner": Difficulty((0.7, 1.0), (0.6, 0.53)),
    "easy": Difficulty((0.6, 1.0), (0.86, 0.79)),
    "medium": Difficulty((0.4, 0.9), (0.95, 0.92)),
    "hard": Difficulty((0.3, 0.7), (0.985, 0.97)),
    "champion": Difficulty((0.0, 0.25), (1.0, 1.0)),
}
DEFAULT_DIFFICULTY = "easy"
FORM = 2.0
"""The standard deviation, in places, of a rival's skill from race to race, and of its grid slot."""
PLAYERS_PILOT_PACE = 0.7
"""The share of the champion's speed at which a player's car drives on after the flag."""


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    livery: int
    racer: Racer  # the player has one too, which drives the lap after the flag
    driver_id: str = ""
    generation: int = 0
    is_player: bool = False
    temperament: str = ""


def _ladders(track: Track, model: CarModel) -> list[list[Driver]]:
    """For each racing style. The balanced drivers stand in for a style that has none, and the baseline for them."""
    stable = stable_for(track, model)
    balanced = stable.ladder("balanced") if stable else []
    if stable and balanced:
        return [stable.ladder(style) or balanced for style in RACING_STYLES]
    return [[baseline_driver(track, model)]] * len(RACING_STYLES)


def pick_field(
    track: Track,
    model: CarModel,
    rivals: int,
    difficulty: str = DEFAULT_DIFFICULTY,
    seed: int = 0,
    player: bool = False,
    guests: Sequence[Driver] = (),
) -> list[Entrant]:
    """The grid, pole first: `guests` at their full pace, rivals in an order drawn from `seed`, then the player."""
    ladders = _ladders(track, model)
    count = max(rivals - len(guests), 0)
    field = [
        Entrant(
            guest.name or f"Gen {guest.generation}",
            ROSTER[slot].livery,
            Racer(guest.genome),
            guest.id,
            guest.generation,
        )
        for slot, guest in enumerate(guests, count)
    ]
    field += _rivals(ladders, count, DIFFICULTIES[difficulty], np.random.default_rng(seed))
    if player:
        champion = ladders[RACING_STYLES.index("balanced")][0]
        field.append(Entrant("You", 0, Racer(champion.genome, PLAYERS_PILOT_PACE), is_player=True))
    return field


def _rivals(ladders: list[list[Driver]], count: int, difficulty: Difficulty, rng: np.random.Generator) -> list[Entrant]:
    """In grid order. A rank says how good a rival is today, with 0 the best."""
    rungs = np.linspace(*difficulty.rungs, count).tolist()
    paces = np.linspace(*difficulty.paces, count).tolist()
    roster_by_rank = _shuffled_by_form(count, rng)
    rivals = []
    for rank in _shuffled_by_form(count, rng):
        name, livery, temperament = ROSTER[roster_by_rank[rank]]
        cautious, balanced, reckless = (ladder[round(rungs[rank] * (len(ladder) - 1))] for ladder in ladders)
        racer = Racer(
            balanced.genome, paces[rank], cautious.genome, reckless.genome, temperament.genes, temperament.boldness
        )
        rivals.append(Entrant(name, livery, racer, balanced.id, balanced.generation, temperament=temperament.name))
    return rivals


def _shuffled_by_form(count: int, rng: np.random.Generator) -> list[int]:
    """The numbers below `count`, each moved by a few places."""
    return np.argsort(np.arange(count) + rng.normal(0, FORM, count)).tolist()
