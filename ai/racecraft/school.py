"""Breeding the shipped racecraft in traffic, with an evolution strategy.

Each heat is run twice, with every car's genes moved one way and then the opposite way. The difference between the two
cancels its grid slot and its line, which matter far more to its fitness than its genes do.
"""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from ai.genome import Genome
from ai.racecraft.genes import RANGES, SCHOOLED, Genes, Schooling, named
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.workers import Workers
from physics.specs import CarModel
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import GRID_SLOTS, Track

ROUNDS = 24
HEAT_S = 55
SPREAD, STEP = 0.35, 1.0
PACES = (0.8, 1.0)
MOST_DIFFERENCE_S = 10.0
"""One pile-up must not outvote a whole round."""

Venue = tuple[Track, CarModel, Sequence[Genome]]


def run_heat(track: Track, model: CarModel, racers: Sequence[Racer], seconds: float = HEAT_S) -> Merits:
    world = World(track, model, len(racers), traffic=True, damage=True)
    for slot in range(len(racers)):
        world.start(slot, *track.grid_slot(slot))
    pilots = Pilots(world, racers, laps=3)
    merits = Merits(world, pilots.yardstick_ms)
    for _ in range(round(seconds * STEPS_PER_SECOND)):
        pilots.drive()
        world.step()
        merits.step()
    return merits


def _slope(venue: Venue, genes: Genes, seed: Sequence[int]) -> np.ndarray:
    (track, model, genomes), rng = venue, np.random.default_rng(seed)
    paces = np.minimum(rng.uniform(PACES[0], PACES[1] + 0.1, GRID_SLOTS), PACES[1])
    field = [Racer(genomes[int(rng.integers(len(genomes)))], float(pace)) for pace in paces]
    noise = np.zeros((GRID_SLOTS, len(genes)))
    noise[:, : len(SCHOOLED)] = rng.normal(size=(GRID_SLOTS, len(SCHOOLED)))
    more, less = (
        run_heat(track, model, [racer._replace(genes=genes + step) for racer, step in zip(field, steps, strict=True)])
        for steps in (SPREAD * noise, -SPREAD * noise)
    )
    return np.clip((more.fitness - less.fitness) / MOST_DIFFERENCE_S, -1, 1) @ noise / GRID_SLOTS


def school(
    venues: Sequence[Venue], workers: Workers, rounds: int = ROUNDS, seed: int = 0, report: Callable[[], object] = int
) -> Schooling:
    """From the middle of every range. The result is the mean of the last third of the rounds."""
    history = [np.zeros(len(RANGES))]
    for number in range(rounds):
        slopes = workers.map(_slope, [(venue, history[-1], (seed, number, i)) for i, venue in enumerate(venues)])
        history.append(np.clip(history[-1] + STEP * np.mean(slopes, axis=0), -1, 1))
        report()
    genes = np.mean(history[-(rounds // 3 + 1) :], axis=0)
    return Schooling(seed=seed, races=2 * rounds * len(venues), genes=dict(islice(named(genes).items(), len(SCHOOLED))))
