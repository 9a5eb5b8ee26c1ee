"""Breeding the shipped racecraft in traffic, with an evolution strategy.

Each heat is run twice, with every car's genes moved one way and then the opposite way. The difference between the two
cancels its grid slot and its line, which matter far more to its fitness than its genes do.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ai.parallel.workers import Workers
from ai.racecraft.genes import RANGES, SCHOOLED, Genes, SchooledGenes, named
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.waypoints.genome import Genome
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import GRID_SLOTS

ROUNDS = 24
HEAT_S = 55
SPREAD = 0.35
"""The standard deviation of the noise on a gene, which runs from -1 to 1."""
STEP = 1.0
"""How far the genes move in a round, for each unit of their gradient."""
PACES = (0.8, 1.0)
"""The slowest and the fastest pace in a heat. They differ so that there is passing to do."""
_PACE_OVERSHOOT = 0.1
"""Paces are drawn up to this far past the fastest and cut back to it, so that a third of the field has full pace."""
MOST_DIFFERENCE_S = 10.0
"""A car's difference in fitness is capped at this, so that one pile-up cannot outvote a whole round."""

Venue = tuple[Course, Sequence[Genome]]


def _heat(course: Course, field: Sequence[Racer], genes: Genes) -> np.ndarray:
    """Race with a row of `genes` in each car, and return each car's fitness."""
    racers = [racer._replace(genes=own) for racer, own in zip(field, genes, strict=True)]
    world = World(course.track, course.model, len(racers), traffic=True, damage=True)
    for slot in range(len(racers)):
        world.start(slot, *course.track.grid_slot(slot))
    pilots = Pilots(world, racers, laps=3)
    merits = Merits(world, pilots.yardstick_ms)
    for _ in range(round(HEAT_S * STEPS_PER_SECOND)):
        pilots.drive()
        world.step()
        merits.step()
    return merits.fitness


def _random_field(genomes: Sequence[Genome], rng: np.random.Generator) -> list[Racer]:
    slowest, fastest = PACES
    paces = np.minimum(rng.uniform(slowest, fastest + _PACE_OVERSHOOT, GRID_SLOTS), fastest)
    return [Racer(genomes[int(rng.integers(len(genomes)))], float(pace)) for pace in paces]


def _gradient(venue: Venue, genes: Genes, seed: Sequence[int]) -> np.ndarray:
    """How fitness rises with each gene, as one pair of heats estimates it."""
    course, genomes = venue
    rng = np.random.default_rng(seed)
    field = _random_field(genomes, rng)
    noise = np.zeros((GRID_SLOTS, len(genes)))
    noise[:, : len(SCHOOLED)] = rng.normal(size=(GRID_SLOTS, len(SCHOOLED)))

    difference_s = _heat(course, field, genes + SPREAD * noise) - _heat(course, field, genes - SPREAD * noise)
    return np.clip(difference_s / MOST_DIFFERENCE_S, -1, 1) @ noise / GRID_SLOTS


def school(
    venues: Sequence[Venue],
    workers: Workers,
    rounds: int = ROUNDS,
    seed: int = 0,
    report: Callable[[], object] = lambda: None,
) -> SchooledGenes:
    """Breed genes from the middle of every range, and call `report` after each round.

    The result is the mean of the last third of the rounds.
    """
    history = [np.zeros(len(RANGES))]
    for number in range(rounds):
        genes = history[-1]
        gradients = workers.map(_gradient, [(venue, genes, (seed, number, i)) for i, venue in enumerate(venues)])
        history.append(np.clip(genes + STEP * np.mean(gradients, axis=0), -1, 1))
        report()
    last_third = history[-(rounds // 3 + 1) :]
    bred = named(np.mean(last_third, axis=0))
    return SchooledGenes(seed=seed, races=2 * rounds * len(venues), genes={name: bred[name] for name in SCHOOLED})
