"""Evolution in mid-race: now and then the weakest rival takes on a child of fitter rivals' racecraft."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ai.racecraft.genes import EXPECTATIONS, RANGES, Genes
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.racecraft.scouting import CANDIDATES, LOOK_EVERY_S, Scout
from ai.racecraft.strategy import BALANCED
from ai.search.realtime import child_of, pick_parents, weakest
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

LESSON_EVERY_S = 12
OLD_ENOUGH_S = 40.0
"""A rival neither learns nor teaches until this long after its last lesson, since its fitness is not yet known."""
MEMORY_S = 150.0
"""Fitness and age both fade over this time, or a rival would live off what it did before its opponents changed."""
# Standard deviations of the noise on a child's genes, which run from -1 to 1.
GENE_NOISE = 0.15
EXPECTATION_NOISE = 0.3


class RaceLesson(NamedTuple):
    time_s: float
    pupil: int
    teachers: list[int]
    gene: str  # the one that changed most,
    change: float  # and by how much


class Learning:
    """Call `step` after each step of the world. Only the cars in `pupils` learn and teach."""

    def __init__(self, world: World, pilots: Pilots, pupils: Sequence[int], seed: int) -> None:
        self.merits = Merits(world, pilots.yardstick_ms)
        self.lessons: list[RaceLesson] = []
        self.frozen = False
        self.watching = True  # off only to measure what scouting is worth
        self._pilots = pilots
        self._rng = np.random.default_rng(seed)
        self._steps = 0
        self._is_pupil = np.isin(np.arange(world.count), pupils)
        self._last_lesson_s = np.zeros(world.count)
        watched = np.flatnonzero(~self._is_pupil)
        self._scout = Scout(world, watched, pilots.prepare(pilots.lines[0][BALANCED]))
        # With nobody to watch, expectations would only drift, and the field would forget what it knew of the player.
        expectation_noise = EXPECTATION_NOISE if len(watched) else 0.0
        self._noise = np.array([expectation_noise if name in EXPECTATIONS else GENE_NOISE for name in RANGES])
        self._teaching = self._teach_for_ever()

    @property
    def rates(self) -> np.ndarray:
        """Fitness per second of age. A car that keeps to the yardstick's speed, alone, has 1."""
        return self.merits.fitness / np.maximum(self.merits.terms["age_s"], DT)

    @property
    def expectations(self) -> dict[str, float]:
        """The pupils' mean for each of `EXPECTATIONS`."""
        genes = self._pilots.pilots["genes"][self._is_pupil]
        return {name: float(genes[name].mean()) for name in EXPECTATIONS}

    def step(self) -> None:
        self.merits.step()
        self._steps += 1
        if self._every(1):
            self.merits.fade(1 - 1 / MEMORY_S)
        if self.watching and self._every(LOOK_EVERY_S):
            self._scout.look()
        if not self.frozen:
            next(self._teaching)

    @property
    def _time_s(self) -> float:
        return self._steps * DT

    def _every(self, seconds: float) -> bool:
        return self._steps % round(seconds * STEPS_PER_SECOND) == 0

    def _teach_for_ever(self) -> Iterator[None]:
        """A lesson is spread over many steps of the race: each `yield` waits for the next."""
        while True:
            if self._every(LESSON_EVERY_S):
                yield from self._teach_the_weakest()
            yield

    def _teach_the_weakest(self) -> Iterator[None]:
        eligible = self._is_pupil & (self._time_s - self._last_lesson_s >= OLD_ENOUGH_S)
        pupil = weakest(self.rates, eligible)
        if pupil is None:
            return
        eligible[pupil] = False
        teachers = pick_parents(self.rates, eligible, self._rng)
        pilots = self._pilots
        genes = yield from self._breed_genes([pilots.racers[i] for i in teachers])
        changes = dict(zip(RANGES, (genes - pilots.racers[pupil].racecraft).tolist(), strict=True))
        gene = max(changes, key=lambda name: abs(changes[name]))
        pilots.teach(pupil, genes)
        self.merits.restart(pupil)
        self._last_lesson_s[pupil] = self._time_s
        self.lessons.append(RaceLesson(self._time_s, pupil, teachers, gene, changes[gene]))

    def _breed_genes(self, parents: list[Racer]) -> Generator[None, None, Genes]:
        """Breed a child in each step, and return the child that would best have predicted the watched cars."""
        candidates = []
        for _ in range(CANDIDATES):
            yield
            candidates.append(child_of([parent.racecraft for parent in parents], self._noise, self._rng))
        return self._scout.pick(np.array(candidates)).clip(-1, 1)
