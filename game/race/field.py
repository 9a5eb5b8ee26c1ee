"""Choosing who is on the grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ai.baseline import find_baseline
from ai.fitness import RACING_STYLES
from ai.library import Driver, as_waypoints
from ai.racecraft import Racer
from game.race.roster import ROSTER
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
    if stable and (balanced := stable.ladder("balanced")):
        return [stable.ladder(style) or balanced for style in RACING_STYLES]
    return [[Driver(id="baseline", waypoints=as_waypoints(find_baseline(track, model).genome))]] * len(RACING_STYLES)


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
    ladders, count, rng = _ladders(track, model), max(rivals - len(guests), 0), np.random.default_rng(seed)
    field = [
        Entrant(g.name or f"Gen {g.generation}", ROSTER[count + i].livery, Racer(g.genome), g.id, g.generation)
        for i, g in enumerate(guests)
    ]
    rungs, paces = (np.linspace(*span, count).tolist() for span in DIFFICULTIES[difficulty])
    by_skill, grid = (np.argsort(np.arange(count) + rng.normal(0, FORM, count)).tolist() for _ in range(2))
    for rank in grid:
        name, livery, temperament = ROSTER[by_skill[rank]]
        cautious, balanced, reckless = (ladder[round(rungs[rank] * (len(ladder) - 1))] for ladder in ladders)
        lines = (balanced.genome, paces[rank], cautious.genome, reckless.genome)
        racer = Racer(*lines, temperament.genes, temperament.boldness)
        field.append(Entrant(name, livery, racer, balanced.id, balanced.generation, temperament=temperament.name))
    if player:
        field.append(Entrant("You", 0, Racer(ladders[1][0].genome, 0.7), is_player=True))
    return field
