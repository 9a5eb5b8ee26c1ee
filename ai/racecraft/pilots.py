"""The pilots of a race."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ai.fitness import RACING_STYLES
from ai.genome import WAYPOINT, Genome, pack
from ai.line import Line, known_lines
from ai.racecraft.driving import drive
from ai.racecraft.genes import Genes, express, shipped_genes
from ai.racecraft.guide import GUIDE, guide_for
from ai.racecraft.state import PILOT, SIGHTING, Doing
from ai.racecraft.strategy import BALANCED, Situation, choose_style
from physics.jit import bind
from physics.units import STEPS_PER_SECOND
from physics.world import World

STRATEGY_EVERY_S = 2


class Racer(NamedTuple):
    """All that a pilot brings to a race. None of it reaches the car."""

    genome: Genome  # its balanced line, which also stands in for any that it lacks
    pace: float = 1.0
    cautious: Genome | None = None
    reckless: Genome | None = None
    genes: Genes | None = None  # by default, the shipped ones
    boldness: float = 0.0

    @property
    def racecraft(self) -> Genes:
        return shipped_genes() if self.genes is None else self.genes

    @property
    def genomes(self) -> list[Genome]:
        """In the order of `RACING_STYLES`."""
        return [self.genome if genome is None else genome for genome in (self.cautious, self.genome, self.reckless)]


class Intent(NamedTuple):
    """What a pilot is up to, for the overlay."""

    genome: Genome
    line: Line
    target: int | None  # None while a player has the controls
    caption: str


class Pilots:
    """One pilot for each car of a world. `pilots[i].driving` decides whether it has the controls."""

    def __init__(self, world: World, racers: Sequence[Racer], laps: float) -> None:
        track, count, styles = world.track, len(racers), len(RACING_STYLES)
        self._world, self._laps, self._steps = world, laps, 0
        self.racers = list(racers)
        genomes = [genome for racer in racers for genome in racer.genomes]
        lines = known_lines(track, world.model, genomes)
        self.lines = [lines[i * styles : (i + 1) * styles] for i in range(count)]
        self.fastest_ms = max(float(line.points["speed_ms"].max()) for line in lines)
        self.pilots = np.zeros(count, PILOT)
        self.pilots["style"], self.pilots["driving"], self.pilots["avoids"] = BALANCED, True, True
        self._waypoints = np.zeros((count, styles, max(map(len, genomes))), WAYPOINT)
        self._counts = np.zeros((count, styles), np.int64)
        self.prepare = lru_cache(count * styles)(partial(guide_for, track, world.model))
        """A line's guide. Asking for it early spreads out the work of `seat`."""
        self._guides = np.zeros((count, styles, len(track.line)), GUIDE)
        for i, racer in enumerate(racers):
            self.seat(i, racer, self.lines[i])
        self.yardstick_ms = self._guides["speed_ms"].mean(axis=(0, 1))
        sightings = np.zeros((count, count), SIGHTING)
        sightings["pace"] = 1.0
        minds = (self.pilots, sightings, self._waypoints, self._counts, self._guides)
        maps = (track.line, track.ground.tiles, track.ground.numbers, world.rules)
        self._drive = bind(drive, world.cars, world.model.packed, *minds, *maps)

    def seat(self, i: int, racer: Racer, lines: list[Line]) -> None:
        """Give a car a new mind, even in mid-race. Its genomes may be no longer than the longest at the start."""
        self.racers[i], self.lines[i] = racer, lines
        self.pilots["pace"][i] = racer.pace
        self.pilots["genes"][i] = express(racer.racecraft)
        for style, (genome, line) in enumerate(zip(racer.genomes, lines, strict=True)):
            self._waypoints[i, style, : len(genome)], self._counts[i, style] = pack([genome])[0], len(genome)
            self._guides[i, style] = self.prepare(line)

    def drive(self) -> None:
        """Set the controls for the next step."""
        if self._steps % (STRATEGY_EVERY_S * STEPS_PER_SECOND) == 0:
            self._choose_styles()
        self._steps += 1
        self._drive()

    def intent(self, i: int) -> Intent:
        style, doing, target, driving = (self.pilots[name].item(i) for name in ("style", "doing", "target", "driving"))
        caption = f"{RACING_STYLES[style].capitalize()} · {Doing(doing).name.lower()}"
        return Intent(self.racers[i].genomes[style], self.lines[i][style], target if driving else None, caption)

    def _choose_styles(self) -> None:
        cars, length_m = self._world.cars[: len(self.pilots)], self._world.track.length_m
        distances, wear = cars["lap"]["distance_m"], cars["wheels"]["wear"].max(axis=1).tolist()
        order = np.argsort(-distances).tolist()
        gaps = [math.inf, *(-np.diff(distances[order]) / (0.6 * self.fastest_ms)).tolist(), math.inf]
        for place, i in enumerate(order):
            if len(order) > 1 and self.pilots["driving"][i]:
                done = max(float(distances[i]) / length_m, 0.0)
                left = max(self._laps - done, 0.0)
                now = Situation(place / (len(order) - 1), gaps[place], gaps[place + 1], done, left, wear[i])
                self.pilots["style"][i] = choose_style(now, self.racers[i].boldness, int(self.pilots["style"][i]))
