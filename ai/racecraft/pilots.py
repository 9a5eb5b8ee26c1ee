"""The pilots of a race."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.racecraft.driving import drive
from ai.racecraft.genes import Genes, express, shipped_genes
from ai.racecraft.guide import Guide, GuideSample, guide_for
from ai.racecraft.state import Doing, Pilot, Sighting
from ai.racecraft.strategy import BALANCED, Situation, choose_style
from ai.trials.fitness import RACING_STYLES
from ai.trials.line import Line, known_lines
from ai.waypoints.genome import Genome, PackedWaypoint, pack
from assets.records import zeros, zeros_2d
from physics.compiling.jit import bind
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from physics.world import World

STRATEGY_EVERY_S = 2
_TYPICAL_SPEED_SHARE = 0.6
"""Gaps in metres become gaps in seconds at this share of the field's top speed."""

_REASONS = {
    Doing.LINE: "finding its line",
    Doing.FOLLOW: "finding its line",
    Doing.PASS: "passing",
    Doing.AVOID: "making room",
    Doing.RECOVER: "recovering",
    Doing.DEFEND: "defending",
}
"""Why a pilot steers at something other than a waypoint."""


class Racer(NamedTuple):
    """The lines, racecraft and temperament that a pilot drives by. None of them changes the car."""

    genome: Genome  # the balanced line, which also stands in for a missing cautious or reckless one
    pace: float = 1.0  # the share of its line's speed that it allows itself
    cautious: Genome | None = None
    reckless: Genome | None = None
    genes: Genes | None = None  # by default, the shipped ones
    boldness: float = 0.0  # from -1 to 1; see `choose_style`

    @property
    def racecraft(self) -> Genes:
        return shipped_genes() if self.genes is None else self.genes

    @property
    def genomes(self) -> list[Genome]:
        """A genome for each of `RACING_STYLES`."""
        return [self.genome if genome is None else genome for genome in (self.cautious, self.genome, self.reckless)]


class Intent(NamedTuple):
    """What a pilot is doing, for the overlay."""

    genome: Genome
    line: Line
    target: int | None  # None while a player has the controls
    caption: str


class Aim(NamedTuple):
    """A point that a pilot steers at in place of its target waypoint, and why."""

    x: float
    y: float
    reason: str


class Pilots:
    """One pilot for each car of a world. `pilots[i].driving` decides whether it has the controls."""

    def __init__(self, world: World, racers: Sequence[Racer], laps: float) -> None:
        track = world.track
        count = len(racers)
        styles = len(RACING_STYLES)
        self._world = world
        self._laps = laps
        self._steps = 0
        self.racers = list(racers)
        self.lines = _lines_of(racers, world)
        self.fastest_ms = max(float(line.points["speed_ms"].max()) for lines in self.lines for line in lines)
        self._guide_for = lru_cache(count * styles)(guide_for)

        self.pilots = zeros(Pilot, count)
        self.pilots["style"] = BALANCED
        self.pilots["driving"] = True
        self.pilots["avoids"] = True
        self._intents = self.pilots[["style", "doing", "target", "driving"]]
        self._aims = self.pilots[["aim_x", "aim_y", "doing", "on_waypoints", "driving"]]
        longest = max(len(genome) for racer in racers for genome in racer.genomes)
        self._waypoints = np.zeros((count, styles, longest), PackedWaypoint.dtype)
        self._waypoint_counts = np.zeros((count, styles), np.int64)
        self._guides = np.zeros((count, styles, len(track.line)), GuideSample.dtype)
        for i, racer in enumerate(racers):
            self.seat(i, racer, self.lines[i])
        self.yardstick_ms = self._guides["speed_ms"].mean(axis=(0, 1))
        """The mean speed of the field's lines at each sample, by which progress is measured."""

        sightings = zeros_2d(Sighting, count, count)
        sightings["pace"] = sightings["form"] = 1.0
        routes = (self._waypoints, self._waypoint_counts, self._guides)
        maps = (track.line, track.ground, track.length_m)
        self._drive = bind(drive, world.cars, world.specs, self.pilots, sightings, *routes, *maps)

    def prepare(self, line: Line, i: int = 0) -> Guide:
        """A line's guide, for car `i`. Asking for it early spreads out the work of `seat`."""
        return self._guide_for(Course(self._world.track, self._world.models[i]), line)

    def seat(self, i: int, racer: Racer, lines: list[Line]) -> None:
        """Have pilot `i` drive as `racer`, even in mid-race. No genome may be longer than the longest at the start."""
        self.racers[i] = racer
        self.lines[i] = lines
        self.pilots["pace"][i] = racer.pace
        self.pilots["genes"][i] = express(racer.racecraft)
        for style, (genome, line) in enumerate(zip(racer.genomes, lines, strict=True)):
            self._waypoints[i, style, : len(genome)] = pack([genome])[0]
            self._waypoint_counts[i, style] = len(genome)
            self._guides[i, style] = self.prepare(line, i)

    def drive(self) -> None:
        """Set the controls for the next step."""
        if self._steps % (STRATEGY_EVERY_S * STEPS_PER_SECOND) == 0:
            self._choose_styles()
        self._steps += 1
        self._drive()

    def intent(self, i: int) -> Intent:
        style, doing, target, driving = self._intents.item(i)
        racer = self.racers[i]
        aim = self.aim(i)
        words = aim.reason if aim else "held up on its bred line" if doing == Doing.FOLLOW else "on its bred line"
        has_one_line = racer.cautious is None and racer.reckless is None
        caption = words.capitalize() if has_one_line else f"{RACING_STYLES[style].capitalize()} · {words}"
        return Intent(racer.genomes[style], self.lines[i][style], target if driving else None, caption)

    def aim(self, i: int) -> Aim | None:
        """Where pilot `i` steers. None while that is its target waypoint, or while the pilot is not driving."""
        x, y, doing, on_waypoints, driving = self._aims.item(i)
        return Aim(x, y, _REASONS[doing]) if driving and self._steps and not on_waypoints else None

    def _choose_styles(self) -> None:
        if len(self.pilots) < 2:
            return
        styles = self.pilots["style"]
        cars = self._world.cars[: len(self.pilots)]
        distances_m = cars["lap"]["distance_m"]
        worst_wear = cars["wheels"]["wear"].max(axis=1).tolist()
        order = np.argsort(-distances_m).tolist()
        between_s = -np.diff(distances_m[order]) / (_TYPICAL_SPEED_SHARE * self.fastest_ms)
        gaps_s = [math.inf, *between_s.tolist(), math.inf]
        for place, i in enumerate(order):
            laps_done = max(float(distances_m[i]) / self._world.track.length_m, 0.0)
            situation = Situation(
                behind_share=place / (len(order) - 1),
                ahead_s=gaps_s[place],
                behind_s=gaps_s[place + 1],
                laps_done=laps_done,
                laps_left=max(self._laps - laps_done, 0.0),
                wear=worst_wear[i],
            )
            if self.pilots["driving"][i]:
                styles[i] = choose_style(situation, self.racers[i].boldness, int(styles[i]))


def _lines_of(racers: Sequence[Racer], world: World) -> list[list[Line]]:
    """[racer, style]. All the lines of one model are driven together."""
    models = world.models[: len(racers)]
    by_model = {}
    for kind in dict.fromkeys(models):
        genomes = [genome for i, model in enumerate(models) if model == kind for genome in racers[i].genomes]
        by_model[kind] = iter(known_lines(Course(world.track, kind), genomes))
    return [[next(by_model[model]) for _ in RACING_STYLES] for model in models]
