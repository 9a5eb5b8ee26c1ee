"""Breeding the shipped pit calls in whole Grands Prix, with the strategy of `ai.search.mirrored`."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from ai.parallel.workers import Workers
from ai.pits.calls import GENES, BredPitGenes, PitGenes
from ai.search.mirrored import climb, gradient
from game.race.plan import RacePlan
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.course import Course, Weather
from tracks.track import GRID_SLOTS

ROUNDS, RACES_A_ROUND = 14, 12
MOST_DIFFERENCE_S = 12.0

_WEATHERS: tuple[Weather, ...] = ("changing", "changing", "dry")
_LEVELS = ("easy", "medium", "hard")


def _times_s(plan: RacePlan, vectors: np.ndarray) -> np.ndarray:
    """Race with a row of `vectors` as each car's genes."""
    entrants = [
        replace(entrant, racer=racer._replace(pit_genes=PitGenes.of(vector)))
        for entrant, racer, vector in zip(plan.entrants, plan.racers, vectors, strict=True)
    ]
    race = Race(replace(plan, entrants=tuple(entrants)))
    for _ in race.run():
        pass
    return np.array([score.time_s or race.time_s for score in race.scores])


def _gradient(course: Course, vector: np.ndarray, seed: Sequence[int]) -> np.ndarray:
    """How a race's time falls with each gene, as one pair of races estimates it."""
    rng = np.random.default_rng(seed)
    level = _LEVELS[rng.integers(len(_LEVELS))]
    weather = _WEATHERS[rng.integers(len(_WEATHERS))]
    race_seed = int(rng.integers(10**6))
    setup = RaceSetup(
        course.track, course.model, rivals=GRID_SLOTS, difficulty=level, players=0, seed=race_seed, weather=weather
    )
    plan = setup.as_grand_prix().plan()
    noise = rng.normal(size=(len(plan.entrants), GENES))
    return gradient(lambda vectors: -_times_s(plan, vectors), vector, noise, MOST_DIFFERENCE_S)


def school_pit_calls(
    courses: Sequence[Course],
    workers: Workers,
    rounds: int = ROUNDS,
    seed: int = 0,
    report: Callable[[], object] = lambda: None,
) -> BredPitGenes:
    """`report` is called after each round."""
    rng = np.random.default_rng(seed)

    def gradients(vector: np.ndarray, number: int) -> list[np.ndarray]:
        drawn = rng.integers(len(courses), size=RACES_A_ROUND).tolist()
        return workers.map(_gradient, [(courses[at], vector, (seed, number, i)) for i, at in enumerate(drawn)])

    genes = PitGenes.of(climb(GENES, rounds, gradients, report))
    return BredPitGenes(seed=seed, races=2 * rounds * RACES_A_ROUND, genes=genes)
