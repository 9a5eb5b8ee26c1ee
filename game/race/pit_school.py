"""Breeding the shipped pit calls in whole Grands Prix, with an evolution strategy.

Each race is run twice, with every car's genes moved one way and then the opposite way. The difference between a car's
two times cancels its line, its grid slot and the weather.
"""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from ai.parallel.workers import Workers
from ai.pits.calls import GENES, BredPitGenes, PitGenes
from game.race.plan import RacePlan
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.course import Course, Weather
from tracks.track import GRID_SLOTS

ROUNDS, RACES_A_ROUND = 14, 12
SPREAD = 0.35
"""The standard deviation of the noise on a gene, which runs from -1 to 1."""
STEP = 1.0
MOST_DIFFERENCE_S = 12.0
"""A car's difference in time is capped at this, so that one crash cannot outvote a round."""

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
    gains_s = _times_s(plan, vector - SPREAD * noise) - _times_s(plan, vector + SPREAD * noise)
    return np.clip(gains_s / MOST_DIFFERENCE_S, -1, 1) @ noise / len(noise)


def school_pit_calls(
    courses: Sequence[Course],
    workers: Workers,
    rounds: int = ROUNDS,
    seed: int = 0,
    report: Callable[[], object] = lambda: None,
) -> BredPitGenes:
    """Breed from the middle of every range, and call `report` after each round. The result is the last third's mean."""
    history = [np.zeros(GENES)]
    rng = np.random.default_rng(seed)
    for number in range(rounds):
        drawn = rng.integers(len(courses), size=RACES_A_ROUND).tolist()
        gradients = workers.map(
            _gradient, [(courses[at], history[-1], (seed, number, i)) for i, at in enumerate(drawn)]
        )
        history.append(np.clip(history[-1] + STEP * np.mean(gradients, axis=0), -1, 1))
        report()
    genes = PitGenes.of(np.mean(history[-(rounds // 3 + 1) :], axis=0))
    return BredPitGenes(seed=seed, races=2 * rounds * RACES_A_ROUND, genes=genes)
