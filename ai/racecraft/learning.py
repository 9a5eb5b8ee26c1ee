"""Evolution in mid-race: now and then the weakest rival takes on a child of fitter rivals' lines and racecraft."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ai.racecraft.genes import EXPECTATIONS, RANGES, Genes
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.racecraft.scouting import CANDIDATES, LOOK_EVERY_S, Scout
from ai.racecraft.strategy import BALANCED
from ai.search.classic import crossover, mutate
from ai.search.realtime import child_of, pick_parents, weakest
from ai.trials.line import Line, recording
from ai.trials.trial import ONE_LAP, GenomeTrials
from ai.waypoints.genome import Genome
from physics.course import SWEPT, Course
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

LESSON_EVERY_S = 12
OLD_ENOUGH_S = 40.0
"""A rival neither learns nor teaches until this long after its last lesson, since its fitness is not yet known."""
MEMORY_S = 150.0
"""Fitness and age both fade over this time, or a rival would live off what it did before its opponents changed."""
LINE_MUTATION = 0.3
# Standard deviations of the noise on a child's genes, which run from -1 to 1.
GENE_NOISE = 0.15
EXPECTATION_NOISE = 0.3
POINTS_PER_STEP = 2
"""Points of a new line that are recorded in each step of the race: few, so that no frame has to wait for them."""
PREPARING_S_PER_KM = 0.1
"""A pupil takes its new lines this long after they are known, which gives another thread time to prepare them."""


class RaceLesson(NamedTuple):
    time_s: float
    pupil: int
    teachers: list[int]


class Learned(NamedTuple):
    """What a lesson changed."""

    gained_s: float  # on a lap alone, by the new line
    gene: str  # the racecraft gene that changed most,
    change: float  # and by how much


class Learning:
    """Call `step` after each step of the world. Only the cars in `pupils` learn and teach."""

    def __init__(self, world: World, pilots: Pilots, pupils: Sequence[int], seed: int) -> None:
        self.merits = Merits(world, pilots.yardstick_ms)
        self.lessons: list[RaceLesson] = []
        self.learned: list[Learned] = []
        """What each of `lessons` changed."""
        self.coming_lines: list[Line] = []
        """Lines that a pupil is about to take. Passing them to `Pilots.prepare` now spares a later step the work."""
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
        longest = max((genome for racer in pilots.racers for genome in racer.genomes), key=len)
        self._trials = GenomeTrials(Course(world.track, world.model, SWEPT), [longest] * 3, [0] * 3, ONE_LAP)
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
        yield
        pilots = self._pilots
        parents = [pilots.racers[i] for i in teachers]
        genomes = parents[0].genomes
        lines = list(pilots.lines[teachers[0]])
        setup = pilots.racers[pupil].genome.setup  # its car cannot be changed in mid-race
        children = [replace(child, setup=setup) for child in self._breed_genomes(parents)]
        genes = yield from self._breed_genes(parents)
        yield
        self._trials.restart(children)
        new_lines = yield from recording(self._trials, POINTS_PER_STEP)
        for style, line in enumerate(new_lines):
            if self._is_no_worse(line, lines[style]):
                genomes[style] = children[style]
                lines[style] = line
        self.coming_lines = lines
        preparing_s = PREPARING_S_PER_KM * self._trials.world.track.length_m / 1000
        for _ in range(math.ceil(preparing_s * STEPS_PER_SECOND)):
            yield
        self.coming_lines = []
        cautious, balanced, reckless = genomes
        before = pilots.racers[pupil]  # its temperament and its pace stay its own
        gained_s = self._lap_s(pilots.lines[pupil][BALANCED]) - self._lap_s(lines[BALANCED])
        changes = dict(zip(RANGES, (genes - before.racecraft).tolist(), strict=True))
        gene = max(changes, key=lambda name: abs(changes[name]))
        pilots.seat(pupil, Racer(balanced, before.pace, cautious, reckless, genes, before.boldness), lines)
        self.merits.restart(pupil)
        self._last_lesson_s[pupil] = self._time_s
        self.lessons.append(RaceLesson(self._time_s, pupil, teachers))
        self.learned.append(Learned(gained_s, gene, changes[gene]))

    def _lap_s(self, line: Line) -> float:
        return line.lap_s(self._trials.world.track.length_m) if line.complete else math.nan

    def _breed_genomes(self, parents: list[Racer]) -> list[Genome]:
        """A child for each style. Only genomes of one length can be crossed."""
        children = []
        for first, last in zip(parents[0].genomes, parents[-1].genomes, strict=True):
            child = crossover(first, last, self._rng) if len(first) == len(last) else first
            children.append(mutate(child, self._rng, LINE_MUTATION))
        return children

    def _breed_genes(self, parents: list[Racer]) -> Generator[None, None, Genes]:
        """Breed a child in each step, and return the child that would best have predicted the watched cars."""
        candidates = []
        for _ in range(CANDIDATES):
            yield
            candidates.append(child_of([parent.racecraft for parent in parents], self._noise, self._rng))
        return self._scout.pick(np.array(candidates)).clip(-1, 1)

    def _is_no_worse(self, new: Line, old: Line) -> bool:
        return new.clean and (not old.clean or self._lap_s(new) <= self._lap_s(old))
