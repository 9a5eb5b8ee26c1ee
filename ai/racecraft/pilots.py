"""The pilots of a race."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ai.parallel.groups import in_groups, in_one_batch
from ai.pits.calls import PitGenes, shipped_pit_genes
from ai.racecraft.driving import drive
from ai.racecraft.genes import Genes, express, shipped_genes
from ai.racecraft.guide import Guide, guide_for
from ai.racecraft.lanes import new_lanes
from ai.racecraft.state import Doing, Pilot, PilotArrays, Sighting
from ai.racecraft.strategy import BALANCED, LINES, WET, Situation, choose_style
from ai.trials.fitness import RACING_STYLES
from ai.trials.line import Line, known_lines
from ai.waypoints.genome import Genome, PackedWaypoint, pack
from assets.records import zeros, zeros_2d
from physics.compiling.jit import bind
from physics.compiling.linking import address_of_kernel
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import Track

STEPS_PER_STRATEGY = 2 * STEPS_PER_SECOND
WET_LINES_ABOVE, DRY_LINES_BELOW = 0.5, 0.4
"""Pilots change to their wet lines when the road's wetness is above the first, and back when it is below the second."""
_TYPICAL_SPEED_SHARE = 0.6
"""Gaps in metres become gaps in seconds at this share of the field's top speed."""

_REASONS = {
    Doing.LINE: "finding its line",
    Doing.FOLLOW: "finding its line",
    Doing.PASS: "passing",
    Doing.AVOID: "making room",
    Doing.RECOVER: "recovering",
    Doing.DEFEND: "defending",
    Doing.PIT: "making a pit stop",
    Doing.CARE: "taking care after a mistake",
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
    wet: Genome | None = None  # its line for a wet road
    pit_genes: PitGenes | None = None  # by default, the shipped ones

    @property
    def calls(self) -> PitGenes:
        return self.pit_genes or shipped_pit_genes()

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

    def __init__(self, world: World, racers: Sequence[Racer], laps: float, track: Track | None = None) -> None:
        """`track` is the one that their lines were bred on, if the world has that with its pits open."""
        count = len(racers)
        self._world = world
        self._track = track or world.track
        self._is_wet = False
        self._laps = laps
        self.steps = 0
        """How many steps the pilots have driven."""
        self.racers = list(racers)
        self.lines = _lines_of([racer.genomes for racer in racers], [self._course(i) for i in range(count)])
        self.fastest_ms = max(float(line.points["speed_ms"].max()) for lines in self.lines for line in lines)
        self._guide_for = lru_cache(count * LINES)(guide_for)
        self._guides: dict[int, list[Guide]] = {}  # by pilot; kernels have only their addresses

        longest = max(len(genome) for racer in racers for genome in (*racer.genomes, racer.wet or racer.genome))
        arrays = new_pilot_arrays(count, longest)
        self.arrays = arrays._replace(drive=address_of_kernel(drive, world.arrays, arrays))
        self.pilots = arrays.pilots
        self._distances_m, self._wears = world.cars["lap"]["distance_m"], world.cars["wheels"]["wear"]
        self._intents = self.pilots[["style", "doing", "target", "driving"]]
        self._aims = self.pilots[["aim_x", "aim_y", "doing", "on_waypoints", "driving"]]
        for i, racer in enumerate(racers):
            self.seat(i, racer, self.lines[i])
        self._wet_lines: dict[int, tuple[Genome, Line, Guide]] = {}  # by pilot
        self._seat_wet_lines()

    def lap_s(self, i: int) -> float:
        """About how long a lap takes pilot `i` in the dry."""
        return float((1 / self.speeds_ms(i)).mean() * self._track.length_m)

    def speeds_ms(self, i: int) -> np.ndarray:
        """The speed of pilot `i`'s balanced line at each sample."""
        return np.maximum(self._guides[i][BALANCED]["speed_ms"], 1.0)

    def see_wetness(self, wetness: float) -> None:
        """Pilots take their wet lines once the road is wet, and leave them when it has nearly dried."""
        self._is_wet = wetness > (DRY_LINES_BELOW if self._is_wet else WET_LINES_ABOVE)

    @cached_property
    def yardstick_ms(self) -> np.ndarray:
        """The mean speed of the field's lines at each sample, which measures progress. Read it before any `seat`."""
        return np.mean([guide["speed_ms"] for guides in self._guides.values() for guide in guides], axis=0)

    @cached_property
    def _drive(self) -> Callable[[], None]:
        return bind(drive, self._world.arrays, self.arrays)

    def prepare(self, line: Line, i: int = 0) -> Guide:
        """A line's guide, for car `i`. Asking for it early spreads out the work of `seat`."""
        return self._guide_for(self._course(i), line)

    def seat(self, i: int, racer: Racer, lines: list[Line]) -> None:
        """Have pilot `i` drive as `racer`, even in mid-race. No genome may be longer than the longest at the start."""
        self.racers[i] = racer
        self.lines[i] = lines
        self.pilots["pace"][i] = racer.pace
        self.teach(i, racer.genes)
        self._guides[i] = [self.prepare(line, i) for line in lines]
        self._load(i, 0, racer.genomes, self._guides[i])

    def seat_brain(self, i: int, line: Line) -> None:
        """Have pilot `i` share its car with a brain, whose own lap is `line`. See `ai.racecraft.brain_pilot`."""
        racer = self.racers[i]
        self.seat(i, racer._replace(genome=Genome.plain(racer.genome.waypoints), pace=1.0), [line] * len(RACING_STYLES))
        self.pilots[i].driving = self.pilots[i].has_brain = True

    def teach(self, i: int, genes: Genes | None) -> None:
        """Give pilot `i` other racecraft."""
        self.racers[i] = self.racers[i]._replace(genes=genes)
        self.pilots["genes"][i] = express(self.racers[i].racecraft)

    def _course(self, i: int) -> Course:
        return Course(self._track, self._world.models[i])

    def _load(self, i: int, first: int, genomes: list[Genome], guides: list[Guide]) -> None:
        """Give the kernel some of a pilot's lines, from the one numbered `first`."""
        arrays = self.arrays
        numbers = slice(first, first + len(genomes))
        arrays.counts[i, numbers] = list(map(len, genomes))
        packed = pack(genomes)
        arrays.waypoints[i, numbers, : packed.shape[1]].view(float)[:] = packed.view(float)  # records copy slowly
        arrays.guides[i, numbers] = [guide.ctypes.data for guide in guides]

    def _seat_wet_lines(self) -> None:
        """Load the pilots' wet lines, except any that does not get round cleanly with its car's own set-up."""
        genomes = {i: replace(each.wet, setup=each.genome.setup) for i, each in enumerate(self.racers) if each.wet}
        courses = [self._course(i).under("wet") for i in genomes]
        lines = _lines_of([[genome] for genome in genomes.values()], courses)
        for (i, genome), course, (line,) in zip(genomes.items(), courses, lines, strict=True):
            if line.is_clean_lap:
                guide = self._guide_for(course, line)
                self._wet_lines[i] = genome, line, guide
                self._load(i, WET, [genome], [guide])

    def drive(self) -> None:
        """Set the controls for the next step."""
        self.think()
        self._drive()
        self.steps += 1

    def think(self) -> None:
        """The part of `drive` that is not compiled. It acts once in `STEPS_PER_STRATEGY` steps."""
        if self.steps % STEPS_PER_STRATEGY == 0:
            self._choose_styles()

    def intent(self, i: int) -> Intent:
        style, doing, target, driving = self._intents.item(i)
        racer = self.racers[i]
        aim = self.aim(i)
        words = aim.reason if aim else "held up on its bred line" if doing == Doing.FOLLOW else "on its bred line"
        if style == WET:
            genome, line, _ = self._wet_lines[i]
            return Intent(genome, line, target if driving else None, f"Wet line · {words}")
        has_one_line = racer.cautious is None and racer.reckless is None
        caption = words.capitalize() if has_one_line else f"{RACING_STYLES[style].capitalize()} · {words}"
        return Intent(racer.genomes[style], self.lines[i][style], target if driving else None, caption)

    def aim(self, i: int) -> Aim | None:
        """Where pilot `i` steers. None while that is its target waypoint, or while the pilot is not driving."""
        x, y, doing, on_waypoints, driving = self._aims.item(i)
        return Aim(x, y, _REASONS[doing]) if driving and self.steps and not on_waypoints else None

    def keep_to_own_lines(self) -> None:
        """After styles and targets were set from outside: a pilot can only be on a line and a waypoint that it has."""
        cars, styles = np.arange(len(self.pilots)), self.pilots["style"]
        styles[self.arrays.counts[cars, styles] == 0] = BALANCED
        self.pilots["target"] %= self.arrays.counts[cars, styles]

    def _choose_styles(self) -> None:
        styles = [BALANCED if style == WET else style for style in self.pilots["style"].tolist()]
        if len(styles) > 1:
            self._take_risks(styles)
        self.pilots["style"] = [WET if self._is_wet and i in self._wet_lines else each for i, each in enumerate(styles)]

    def _take_risks(self, styles: list[int]) -> None:
        """Change each driving pilot's style to suit its place. With stops, no set of tyres has to last to the flag."""
        driving = self.pilots["driving"].tolist()
        distances_m = self._distances_m.tolist()
        wears = (self._wears * (not self._world.track.has_open_pits)).tolist()
        order = sorted(range(len(styles)), key=lambda i: -distances_m[i])
        typical_ms = _TYPICAL_SPEED_SHARE * self.fastest_ms
        between_s = [(distances_m[ahead] - distances_m[behind]) / typical_ms for ahead, behind in pairwise(order)]
        gaps_s = [math.inf, *between_s, math.inf]
        for place, i in enumerate(order):
            laps_done = max(distances_m[i] / self._world.track.length_m, 0.0)
            situation = Situation(
                behind_share=place / (len(order) - 1),
                ahead_s=gaps_s[place],
                behind_s=gaps_s[place + 1],
                laps_done=laps_done,
                laps_left=max(self._laps - laps_done, 0.0),
                wear=max(wears[i]),
            )
            if driving[i]:
                styles[i] = choose_style(situation, self.racers[i].boldness, styles[i])


def new_pilot_arrays(count: int, most_waypoints: int) -> PilotArrays:
    """The arrays of some pilots that are driving, but have no lines yet."""
    pilots = zeros(Pilot, count)
    pilots["style"] = BALANCED
    pilots["grip_ratio"] = 1.0
    pilots["driving"] = pilots["avoids"] = True
    sightings = zeros_2d(Sighting, count, count)
    sightings["pace"] = sightings["form"] = 1.0

    def for_each_style(dtype: DTypeLike, *shape: int) -> Any:
        return np.zeros((count, LINES, *shape), dtype)

    return PilotArrays(
        pilots=pilots,
        sightings=sightings,
        waypoints=for_each_style(PackedWaypoint.dtype, most_waypoints),
        counts=for_each_style(np.int64),
        guides=for_each_style(np.int64),
        lanes=new_lanes(),
    )


def _lines_of(genomes: list[list[Genome]], courses: list[Course]) -> list[list[Line]]:
    """The lines of each list of genomes, on its course. All those of one course are driven together."""

    def drive_together(course: Course, lists: list[list[Genome]]) -> list[list[Line]]:
        return in_one_batch(partial(known_lines, course), lists)

    return in_groups(drive_together, courses, genomes)
