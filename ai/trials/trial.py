"""A trial: one discarded lap and then timed ones, alone on the track, under conditions drawn from a seed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, cast

import numpy as np
from msgspec import structs

from ai.trials.trial_step import (
    GRIP_DRAWS,
    NOISE_DRAWS,
    SPLIT_M,
    STALLED_S,
    TIMED_LAPS,
    Draws,
    LapScore,
    Split,
    TrialArrays,
    TrialSeat,
    TrialState,
    drive,
    referee,
    seat_first_trials,
)
from ai.waypoints.genome import Genome, pack
from assets.progress import report
from assets.records import Array, typed, zeros, zeros_2d
from physics.compiling.jit import bind
from physics.compiling.lanes import VECTOR_LANES, allocate
from physics.course import Conditions, Course
from physics.road.dust import draw_dust
from physics.state import SETTINGS
from physics.world import World

GRIP_RANGE = (0.97, 1.01)
ENTRY_SPEED_RANGE_MS = (12.0, 20.0)
ENTRY_OFFSET_M = 1.5
STEER_NOISE = 0.006
"""The standard deviation of the noise on the steering, as a share of full lock."""

AGEING = 11
"""How many first laps' wear a full trial ends with. It is over ten, as worn tyres wear faster."""

MOST_CARS_AT_ONCE = 48
"""How many cars share the trials of `run_trials`. Fewer pay more of a step's fixed cost, and more outgrow the cache."""

_FIRST_TARGET_AHEAD_M = 22
_LAP_NOT_DRIVEN = (np.nan, 0.0, False, False, 1.0)
_NO_TARGET = -1


class Stint(NamedTuple):
    """The terms of a trial."""

    laps: int = TIMED_LAPS
    lap_limit_s: float = np.inf  # a slower lap ends the trial
    extremes: bool = False  # see `FRESH_THEN_WORN`
    forgives_missed_waypoints: bool = False  # a car drives on after any miss, though its laps no longer count
    least_dust: float = 0.0  # on a dusty course, the thickness that lies everywhere after the first lap
    near_miss_m: float = 5.0  # a car that runs wide of a waypoint by no more than this drives on
    ageing: float = AGEING  # with `extremes`, the first lap's wear is multiplied by this
    has_luck: bool = True  # without it there are no patches of dust, no noise and no changes of grip
    has_run_up: bool = True  # see `RUN_UP_M`


FULL_TRIAL = Stint()
ONE_LAP = Stint(laps=1)
FRESH_THEN_WORN = Stint(laps=1, extremes=True)
"""Two laps that stand for the best and the worst of a full trial.

The first lap has the full trial's highest grip. The second has its lowest, and `AGEING` times the first lap's wear.
"""
RUN_UP_M, RUN_UP_S = 240.0, 18.0
"""Half of all seeds start `FRESH_THEN_WORN` this far before the line. The others start on it, as a full trial does.

The first lap may take this much longer than the lap limit.
"""
PERFECT_LAP = FRESH_THEN_WORN._replace(has_luck=False, ageing=0)
"""A flying lap as a time trial has it: on a swept road, and begun on new tyres."""


@dataclass(frozen=True)
class Outcome:
    """How a trial went."""

    times: np.ndarray  # of each timed lap; NaN where it was not finished
    valid: np.ndarray
    jumps_m2: np.ndarray  # of each timed lap: the sum of the squares of each jump's rise
    barrier_hits: int
    left_road: bool  # with all four wheels
    distance_m: float  # the furthest that the car got
    simulated_s: float
    laps_driven: int  # the discarded one included
    splits: Array[Split]  # as far as the car got
    erred: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # of each timed lap; see `ai.trials.mistakes`
    slips_deg: np.ndarray = field(default_factory=lambda: np.zeros(0))  # the largest of each timed lap
    start_m: float = 0.0  # where the car set off; negative before the line
    missed: bool = False  # the car ran wide of a waypoint
    too_slow: bool = False  # the lap limit ended the trial

    @property
    def finished(self) -> bool:
        return not math.isnan(self.times[-1])

    @property
    def driven_m(self) -> float:
        return self.distance_m - self.start_m

    @property
    def has_no_hit_or_cut(self) -> bool:
        """Whether the car finished every lap, and neither hit anything nor cut a corner."""
        return bool(self.valid.all()) and not self.barrier_hits

    @property
    def clean(self) -> bool:
        return self.has_no_hit_or_cut and not self.left_road and not self.missed

    def since_the_line(self, total: str) -> float:
        """A total of `Split` for a finished trial, without any run-up. A run-up may begin in a corner, and go wrong."""
        return float(self.splits[total][-1] - self.splits[total][0])

    @property
    def jump_m2(self) -> float:
        """The stunt score for a lap. Laps that are not valid score nothing."""
        return float((self.jumps_m2 * self.valid).mean())

    @property
    def valid_times(self) -> list[float]:
        return self.times[self.valid].tolist()


def mean_lap(outcomes: Sequence[Outcome]) -> float | None:
    """The mean of all valid laps, or None without one."""
    times = [time for outcome in outcomes for time in outcome.valid_times]
    return float(np.mean(times)) if times else None


def mean_jump(outcomes: Sequence[Outcome]) -> float:
    return float(np.mean([outcome.jump_m2 for outcome in outcomes])) if outcomes else 0.0


class TrialController(Protocol):
    faults: dict[int, str]
    """By a car's index, why the controller has given it up. That ends the car's trial."""

    def drive(self) -> None:
        """Set the steering and pedals of its cars for the next step."""


def _draw(seeds: Sequence[int], stint: Stint, conditions: Conditions) -> Array[Draws]:
    all_draws = zeros(Draws, len(seeds))
    for draws, seed in zip(all_draws, seeds, strict=True):
        if not stint.has_luck:
            draws.grip[:], draws.speed_ms, draws.start_m = 1.0, ENTRY_SPEED_RANGE_MS[0], -RUN_UP_M * stint.has_run_up
            continue
        rng = np.random.default_rng(seed)
        draws.grip[:] = rng.uniform(*GRIP_RANGE, GRIP_DRAWS)
        draws.noise[:] = rng.normal(0, STEER_NOISE, NOISE_DRAWS)
        draws.speed_ms = rng.uniform(*ENTRY_SPEED_RANGE_MS)
        draws.offset_m = rng.uniform(-ENTRY_OFFSET_M, ENTRY_OFFSET_M)
        if stint.extremes:
            full_trial = draws.grip[:TIMED_LAPS]
            draws.grip[:2] = full_trial.max(), full_trial.min()
            draws.start_m = rng.choice((-RUN_UP_M, 0.0)) * stint.has_run_up
        if conditions.dusty:
            draws.dust[:] = draw_dust(rng)
    return all_draws


def new_trial_arrays(
    count: int, laps: int, splits: int, draws: Array[Draws], started_cars: np.ndarray, cars: int
) -> TrialArrays:
    """Arrays with room for the laps and splits of `count` trials."""
    return TrialArrays(
        states=zeros(TrialState, count),
        laps=zeros_2d(LapScore, count, laps),
        splits=zeros_2d(Split, count, splits),
        draws=draws,
        started_cars=cast(Array[Array[float]], started_cars),
        setups=cast(Array[Array[float]], np.zeros((count, SETTINGS))),
        seats=typed(TrialSeat, allocate(TrialSeat.dtype, cars)[0]),
    )


class Trials:
    """A trial for each seed, driven in one world by whatever is set as the `controller`.

    Car i drives trial i. With fewer `cars` than trials, a car that finishes goes on to the next trial that is waiting.
    """

    _steps_per_report = 1000

    def __init__(self, course: Course, seeds: Sequence[int], stint: Stint = FULL_TRIAL, cars: int = 0) -> None:
        count = len(seeds)
        self.world = World(course.track, course.model, cars or count, conditions=course.conditions)
        self.controller: TrialController | None = None
        self._stint = stint if course.conditions.dusty else stint._replace(least_dust=0.0)

        draw_indices = {seed: index for index, seed in enumerate(dict.fromkeys(seeds))}
        self._draw_indices = np.array([draw_indices[seed] for seed in seeds])
        draws = _draw(list(draw_indices), stint, course.conditions)

        laps = stint.laps + 1  # with the discarded one
        splits = int(laps * course.track.length_m / SPLIT_M) + 1
        started_cars = np.array([self._started_car(each) for each in draws])
        self._arrays = new_trial_arrays(count, laps, splits, draws, started_cars, self.world.count)
        self.states = self._arrays.states
        self._start()

    def _started_car(self, draws: Draws) -> np.ndarray:
        self.world.start(0, draws.start_m, draws.offset_m, draws.speed_ms)
        if self._stint.extremes:
            self.world.cars[0].lap.started_s = RUN_UP_S
        return self.world.snapshot(0)

    def _start(self) -> None:
        arrays = self._arrays
        arrays.laps[:] = _LAP_NOT_DRIVEN
        starts_m = arrays.draws["start_m"][self._draw_indices]

        states = self.states
        states[:] = 0
        states["draws"] = self._draw_indices
        states["target"] = _NO_TARGET
        states["mark_m"] = starts_m
        states["deadline_s"] = STALLED_S
        for term in ("lap_limit_s", "forgives_missed_waypoints", "least_dust", "near_miss_m"):
            states[term] = getattr(self._stint, term)
        first_laps = 1 - starts_m / self.world.track.length_m
        states["ageing"] = self._stint.ageing / first_laps if self._stint.extremes else 1
        states["lap_m"] = self.world.track.length_m

        seat_first_trials(self.world.arrays, arrays)
        self.running = self.world.count
        """How many cars are still driving."""

    @property
    def share_done(self) -> float:
        """The share of the work that is done. Every trial under way counts as being as far on as the leading car."""
        whole_m = (self._stint.laps + 1) * self.world.track.length_m
        leading = max(float(self.world.cars["lap"]["furthest_m"].max()), 0.0) / whole_m
        ended = int(self.states["done"].sum())
        return min((ended + leading * self.running) / len(self.states), 1.0)

    @cached_property
    def _referee(self) -> Callable[[], int]:
        return bind(referee, self.world.arrays, self._arrays)

    def step(self, steps: int = 1) -> None:
        """Take some steps, or fewer if every trial ends."""
        for _ in range(steps):
            self.running = self._referee()
            if not self.running:
                return
            if self.controller:
                self.controller.drive()
                for i in self.controller.faults:
                    self.states[i].done = True
            self.world.step()

    def finish(self) -> list[Outcome]:
        """Drive until every trial has ended."""
        while self.running:
            report("Driving laps", self.share_done)
            self.step(self._steps_per_report)
        return self._outcomes()

    def _outcomes(self) -> list[Outcome]:
        states = self.states
        timed_laps = self._arrays.laps[:, 1:]
        columns = {
            "times": timed_laps["time_s"],
            "valid": timed_laps["valid"] & ~states["went_astray"][:, None],
            "jumps_m2": timed_laps["jumps_m2"],
            "barrier_hits": states["impacts"].tolist(),
            "left_road": states["left_road"].tolist(),
            "distance_m": states["furthest_m"].tolist(),
            "simulated_s": states["simulated_s"].tolist(),
            "laps_driven": states["laps"].tolist(),
            "splits": [splits[:count] for splits, count in zip(self._arrays.splits, states["splits"], strict=True)],
            "erred": timed_laps["erred"],
            "slips_deg": np.degrees(np.arccos(timed_laps["slip_cos"].clip(-1, 1))),
            "start_m": self._arrays.draws["start_m"][self._draw_indices].tolist(),
            "missed": (states["missed_m"] != 0).tolist(),
            "too_slow": states["too_slow"].tolist(),
        }
        return [Outcome(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


class GenomeTrials(Trials):
    """Trials that need no controller, since each car follows the waypoints of a genome."""

    _steps_per_report = 10_000

    def __init__(
        self, course: Course, genomes: Sequence[Genome], seeds: Sequence[int], stint: Stint = FULL_TRIAL, cars: int = 0
    ) -> None:
        super().__init__(course, seeds, stint, cars)
        self._waypoints = pack(genomes)
        self._drive = bind(drive, self.world.arrays, self._arrays, self._waypoints, later=(0,))
        self._arrays.setups[:] = [structs.astuple(genome.setup) for genome in genomes]
        self._start()  # again, now that the set-ups are known
        self._aim_at_first_waypoints(genomes)

    def step(self, steps: int = 1) -> None:
        """The kernel releases the interpreter lock, so other threads run meanwhile."""
        self.running = self._drive(steps)

    def _aim_at_first_waypoints(self, genomes: Sequence[Genome]) -> None:
        """Each car sets off for the waypoint that is nearest to a point a little ahead of it."""
        track = self.world.track
        points = np.array([track.pose_at(start_m + _FIRST_TARGET_AHEAD_M) for start_m in self._arrays.draws["start_m"]])
        x, y, _ = points[self._draw_indices].T[..., None]
        counts = np.array(list(map(len, genomes)))
        away_m = np.hypot(self._waypoints["x"] - x, self._waypoints["y"] - y)
        away_m[np.arange(away_m.shape[1]) >= counts[:, None]] = np.inf
        self.states["target"] = away_m.argmin(axis=1)
        self.states["waypoints"] = counts


def run_trials(
    course: Course,
    genomes: Sequence[Genome],
    seeds: Sequence[int],
    stint: Stint = FULL_TRIAL,
) -> list[Outcome]:
    """The outcome of each genome under its seed. It does not depend on which others are in the list."""
    if not genomes:
        return []
    turns = math.ceil(len(genomes) / MOST_CARS_AT_ONCE)
    cars = VECTOR_LANES * math.ceil(len(genomes) / turns / VECTOR_LANES)
    return GenomeTrials(course, genomes, seeds, stint, min(cars, len(genomes))).finish()
