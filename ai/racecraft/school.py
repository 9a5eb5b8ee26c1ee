"""Breeding the shipped racecraft in traffic, with the strategy of `ai.search.mirrored`."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ai.parallel.workers import Workers
from ai.racecraft.genes import RANGES, SCHOOLED, Genes, SchooledGenes, named
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.search.mirrored import climb, gradient
from ai.waypoints.genome import Genome
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import GRID_SLOTS

ROUNDS = 24
HEAT_S = 55
PACES = (0.8, 1.0)
"""The slowest and the fastest pace in a heat. They differ so that there is passing to do."""
_PACE_OVERSHOOT = 0.1
"""Paces are drawn up to this far past the fastest and cut back to it, so that a third of the field has full pace."""
MOST_DIFFERENCE_S = 10.0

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
    return gradient(partial(_heat, course, field), genes, noise, MOST_DIFFERENCE_S)


def school(
    venues: Sequence[Venue],
    workers: Workers,
    rounds: int = ROUNDS,
    seed: int = 0,
    report: Callable[[], object] = lambda: None,
) -> SchooledGenes:
    """`report` is called after each round."""

    def gradients(genes: Genes, number: int) -> list[np.ndarray]:
        return workers.map(_gradient, [(venue, genes, (seed, number, i)) for i, venue in enumerate(venues)])

    bred = named(climb(len(RANGES), rounds, gradients, report))
    return SchooledGenes(seed=seed, races=2 * rounds * len(venues), genes={name: bred[name] for name in SCHOOLED})
