"""Evolution in mid-race: now and then the weakest rival takes on a child of fitter rivals' lines and racecraft."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ai.classic import crossover, mutate
from ai.line import recording
from ai.racecraft.genes import EXPECTATIONS, RANGES
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.racecraft.scouting import LITTER, LOOK_EVERY_S, Scout
from ai.racecraft.strategy import BALANCED
from ai.realtime import child_of, pick_parents, weakest
from ai.trial import Stint, Trials
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

LESSON_EVERY_S = 12
OLD_ENOUGH_S = 40.0
MEMORY_S = 150.0
"""Fitness and age both fade over this time, or a rival would live off what it did before its opponents changed."""
LINE_MUTATION = 0.3
GENE_NOISE, EXPECTATION_NOISE = 0.15, 0.3
POINTS_PER_STEP = 2
"""New lines are driven alone, this much for each step of the race, so that no frame has to wait for them."""


class Lesson(NamedTuple):
    time_s: float
    pupil: int
    teachers: list[int]


class Learning:
    """Call `step` after each step of the world. Only the cars in `pupils` learn and teach."""

    def __init__(self, world: World, pilots: Pilots, pupils: Sequence[int], seed: int) -> None:
        self.merits = Merits(world, pilots.yardstick_ms)
        self.lessons: list[Lesson] = []
        self.frozen = False
        self.watching = True  # off only to measure what scouting is worth
        self._pilots, self._rng, self._steps = pilots, np.random.default_rng(seed), 0
        self._pupils = np.isin(np.arange(world.count), pupils)
        self._born_s = np.zeros(world.count)
        self._scout = Scout(world, np.flatnonzero(~self._pupils), pilots.prepare(pilots.lines[0][BALANCED]))
        # With nobody to watch, expectations would only drift, and the field would forget what it knew of the player.
        watchful = EXPECTATION_NOISE * (not self._pupils.all())
        self._noise = np.array([watchful if name in EXPECTATIONS else GENE_NOISE for name in RANGES])
        longest = max((genome for racer in pilots.racers for genome in racer.genomes), key=len)
        self._trials = Trials(world.track, world.model, [longest] * 3, [0] * 3, Stint(laps=1))
        self._teaching: Iterator[None] | None = None

    @property
    def rates(self) -> np.ndarray:
        """Fitness per second of age. A car that keeps to the yardstick's speed, alone, has 1."""
        return self.merits.fitness / np.maximum(self.merits.terms["age_s"], DT)

    @property
    def expectations(self) -> dict[str, float]:
        """The pupils' mean for each of `EXPECTATIONS`."""
        genes = self._pilots.pilots["genes"][self._pupils]
        return {name: float(genes[name].mean()) for name in EXPECTATIONS}

    def step(self) -> None:
        self.merits.step()
        self._steps += 1
        if self._steps % STEPS_PER_SECOND == 0:
            self.merits.fade(1 - 1 / MEMORY_S)
        if self.watching and self._steps % round(LOOK_EVERY_S * STEPS_PER_SECOND) == 0:
            self._scout.look()
        if self.frozen:
            return
        if self._teaching:
            if next(self._teaching, True):
                self._teaching = None
        elif self._steps % (LESSON_EVERY_S * STEPS_PER_SECOND) == 0:
            eligible = self._pupils & (self._steps * DT - self._born_s >= OLD_ENOUGH_S)
            if (pupil := weakest(self.rates, eligible)) is not None:
                eligible[pupil] = False
                self._teaching = self._teach(pupil, pick_parents(self.rates, eligible, self._rng))

    def _teach(self, pupil: int, teachers: list[int]) -> Iterator[None]:
        pilots, rng, track = self._pilots, self._rng, self._trials.world.track
        parents, lines = [pilots.racers[i] for i in teachers], list(pilots.lines[teachers[0]])
        genomes = parents[0].genomes
        children = [
            mutate(crossover(first, last, rng) if len(first) == len(last) else first, rng, LINE_MUTATION)
            for first, last in zip(genomes, parents[-1].genomes, strict=True)
        ]
        litter = []
        for _ in range(LITTER):
            yield
            litter.append(child_of([parent.racecraft for parent in parents], self._noise, rng))
        genes = self._scout.pick(np.array(litter))
        yield
        self._trials.restart(children)
        for style, line in enumerate((yield from recording(self._trials, POINTS_PER_STEP))):
            if line.clean and (not lines[style].clean or line.lap_s(track) <= lines[style].lap_s(track)):
                genomes[style], lines[style] = children[style], line
            yield
            pilots.prepare(lines[style])
        yield
        cautious, balanced, reckless = genomes
        boldness = pilots.racers[pupil].boldness  # its temperament stays its own
        pilots.seat(pupil, Racer(balanced, parents[0].pace, cautious, reckless, genes.clip(-1, 1), boldness), lines)
        self.merits.restart(pupil)
        self._born_s[pupil] = self._steps * DT
        self.lessons.append(Lesson(self._steps * DT, pupil, teachers))
