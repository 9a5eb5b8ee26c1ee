"""A trial: one discarded lap and then timed ones, alone on the track, under conditions drawn from a seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ai.driver import aim, next_target
from ai.genome import CENTRE, Genome, pack
from physics.jit import Record, bind, inline, kernel
from physics.lanes import LANES, lane, on_stack
from physics.specs import CarModel
from physics.state import record
from physics.units import DT
from physics.world import World
from tracks.track import Track

TIMED_LAPS = 10
GRIP_RANGE = (0.97, 1.01)
ENTRY_SPEED_RANGE_MS = (12.0, 20.0)
ENTRY_OFFSET_M = 1.5
STEER_NOISE = 0.006
"""Standard deviation, as a share of full lock."""
STALLED_S = 3.0
"""A car that gains less than `STALLED_M` in this time is stuck or lost, and its trial ends."""
STALLED_M = 8.0
SPLIT_M = 10.0

SPLIT = record([("time_s", "f8"), ("mishaps", "f8"), ("wear", "f8"), ("jumps_m2", "f8")])
"""Totals so far, noted every `SPLIT_M`. A collision or a cut is one mishap, and more the worse it is."""

_LAP = record([("time_s", "f8"), ("jumps_m2", "f8"), ("valid", "?")])
_GRIPS, _NOISES, _NOISE_EVERY_M = 128, 2048, 6.0
_CONDITIONS = record([("grip", "f8", (_GRIPS,)), ("noise", "f8", (_NOISES,)), ("speed_ms", "f8"), ("offset_m", "f8")])
_ENTRANT = record(
    [
        ("conditions", "i8"),
        ("waypoints", "i8"),
        ("target", "i8"),
        ("laps", "i8"),
        ("splits", "i8"),
        ("jolts_ms", "f8"),
        ("rise_m", "f8"),  # of the jump that it is in
        ("jumps_m2", "f8"),
        ("mark_m", "f8"),
        ("deadline_s", "f8"),
        ("lap_limit_s", "f8"),
        ("ageing", "f8"),
        ("wear_added", "f8"),  # by ageing, not by driving
        ("left_road", "?"),
        ("done", "?"),
    ]
)


class Stint(NamedTuple):
    """The terms of a trial."""

    laps: int = TIMED_LAPS
    lap_limit_s: float = np.inf  # a slower lap ends it
    extremes: bool = False  # see `FRESH_THEN_WORN`


FULL_TRIAL = Stint()
FRESH_THEN_WORN = Stint(laps=1, extremes=True)
"""Two flying laps that stand for the best and the worst of a full trial.

The first has its highest grip. The second has its lowest, and ten times the wear that the first caused.
"""
RUN_UP_M, RUN_UP_S = 140.0, 12.0


@dataclass(frozen=True)
class Outcome:
    """How a trial went."""

    times: np.ndarray  # of each timed lap; NaN where it was not finished
    valid: np.ndarray
    jumps_m2: np.ndarray  # of each timed lap: the sum of the squares of each jump's rise
    barrier_hits: int
    left_road: bool  # with all four wheels
    distance_m: float
    simulated_s: float
    laps_driven: int  # the discarded one included
    splits: np.ndarray  # SPLIT, as far as the car got

    @property
    def finished(self) -> bool:
        return not np.isnan(self.times[-1])

    @property
    def clean(self) -> bool:
        return bool(self.valid.all()) and self.barrier_hits == 0 and not self.left_road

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


def _draw_conditions(seeds: Sequence[int]) -> np.ndarray:
    conditions = np.zeros(len(seeds), _CONDITIONS)
    for i, seed in enumerate(seeds):
        rng = np.random.default_rng(seed)
        conditions[i] = (
            rng.uniform(*GRIP_RANGE, _GRIPS),
            rng.normal(0, STEER_NOISE, _NOISES),
            rng.uniform(*ENTRY_SPEED_RANGE_MS),
            rng.uniform(-ENTRY_OFFSET_M, ENTRY_OFFSET_M),
        )
    return conditions


@inline
def _score_jump(car: Record, entrant: Record, lap: Record) -> None:
    """Only rising with all four wheels off the ground counts, so a hill earns nothing."""
    if car.support_n == 0 and car.time_s > 0:
        entrant.rise_m += max(car.vz, 0.0) * DT
    elif entrant.rise_m > 0:
        lap.jumps_m2 += entrant.rise_m**2
        entrant.jumps_m2 += entrant.rise_m**2
        entrant.rise_m = 0.0


@inline
def _change_tyres(car: Record, entrant: Record) -> None:
    """Age them after the discarded lap, and fit new ones after every `TIMED_LAPS`: no set lasts a long evaluation."""
    factor = entrant.ageing if entrant.laps == 1 else 0.0 if entrant.laps % TIMED_LAPS == 1 else 1.0
    for w in range(4):
        wheel = car.wheels[w]
        wear = min(wheel.wear * factor, 1.0)
        entrant.wear_added += wear - wheel.wear
        wheel.wear = wear


@inline
def _is_over(car: Record, entrant: Record, laps: np.ndarray, splits: np.ndarray) -> bool:
    """Keep the entrant's score."""
    lap = car.lap
    entrant.left_road |= car.off_road
    entrant.jolts_ms += car.impact_ms
    _score_jump(car, entrant, laps[entrant.laps])
    if lap.completed > entrant.laps:
        laps[entrant.laps].time_s, laps[entrant.laps].valid = lap.last_s, lap.last_valid
        entrant.laps += 1
        _change_tyres(car, entrant)
    beyond_m = lap.distance_m - entrant.splits * SPLIT_M
    if beyond_m >= 0 and entrant.splits < len(splits):
        split, wheels = splits[entrant.splits], car.wheels
        split.time_s = car.time_s - beyond_m / max(car.speed_ms, 1.0)
        split.mishaps = car.impacts + entrant.jolts_ms + lap.penalty_s
        split.wear = (wheels[0].wear + wheels[1].wear + wheels[2].wear + wheels[3].wear - entrant.wear_added) / 4
        split.jumps_m2 = entrant.jumps_m2
        entrant.splits += 1
    if lap.distance_m > entrant.mark_m:
        entrant.mark_m, entrant.deadline_s = lap.distance_m + STALLED_M, car.time_s + STALLED_S
    too_slow = car.time_s > entrant.deadline_s or car.time_s - lap.started_s > entrant.lap_limit_s
    return too_slow or entrant.laps == len(laps)


@kernel
def _aim_all(cars: np.ndarray, count: int, specs: np.ndarray, goals: np.ndarray) -> None:
    spec = on_stack(specs[0])
    for i in range(count):
        car = lane(cars, i)
        aim(car, spec, goals[i], goals[LANES + i], goals[2 * LANES + i])
        car.controls.steer += goals[3 * LANES + i]


@kernel
def _drive(
    cars: np.ndarray,
    specs: np.ndarray,
    entrants: np.ndarray,
    waypoints: np.ndarray,
    conditions: np.ndarray,
    goals: np.ndarray,
    laps: np.ndarray,
    splits: np.ndarray,
) -> bool:
    """Set every car's controls for the next step. True if a trial has just ended."""
    ended = False
    for i in range(len(entrants)):
        car, entrant = lane(cars, i), entrants[i]
        if entrant.done:
            continue
        entrant.done = _is_over(car, entrant, laps[i], splits[i])
        ended |= entrant.done
        entrant.target = next_target(waypoints[i], entrant.waypoints, entrant.target, car.x, car.y)
        waypoint, today = waypoints[i, entrant.target], conditions[entrant.conditions]
        car.grip = today.grip[entrant.laps & (_GRIPS - 1)]
        goals[i], goals[LANES + i], goals[2 * LANES + i] = waypoint.x, waypoint.y, waypoint.speed_ms
        # Noise goes by distance, not time, so that genomes being compared meet it at the same places.
        goals[3 * LANES + i] = today.noise[int(car.lap.distance_m * (1 / _NOISE_EVERY_M)) & (_NOISES - 1)]
    _aim_all(cars, len(entrants), specs, goals)
    return ended


def first_targets(genomes: Sequence[Genome], track: Track, start_m: float) -> list[int]:
    """The waypoint that each aims at on setting off: the one nearest to a point a little ahead."""
    x, y, _ = track.pose_at(start_m + 22)
    return [int(np.hypot(*(genome[:, CENTRE] - (x, y)).T).argmin()) for genome in genomes]


class Trials:
    """Trials driven side by side in one world, each genome under the conditions of its own seed."""

    def __init__(
        self,
        track: Track,
        model: CarModel,
        genomes: Sequence[Genome],
        seeds: Sequence[int],
        stint: Stint = FULL_TRIAL,
    ) -> None:
        count, distinct, laps = len(genomes), list(dict.fromkeys(seeds)), stint.laps + 1
        self.world, self._stint = World(track, model, count), stint
        self._days, self._conditions = [distinct.index(seed) for seed in seeds], _draw_conditions(distinct)
        if stint.extremes:
            grips = self._conditions["grip"]
            grips[:, :2] = np.sort(grips[:, :TIMED_LAPS])[:, [-1, 0]]
        self.entrants, self._waypoints = np.zeros(count, _ENTRANT), pack(genomes)
        self._laps = np.zeros((count, laps), _LAP)
        self._splits = np.zeros((count, int(laps * track.length_m / SPLIT_M) + 1), SPLIT)
        minds, scores = (self.entrants, self._waypoints, self._conditions), (self._laps, self._splits)
        self._drive = bind(_drive, self.world.cars, model.packed, *minds, np.zeros(4 * LANES), *scores)
        self.restart(genomes)

    def restart(self, genomes: Sequence[Genome]) -> None:
        """Begin again with as many other genomes, none longer than the longest of the first."""
        entrants, packed = self.entrants, pack(genomes)
        entrants[:], self._laps[:], self._waypoints[:, : packed.shape[1]] = 0, (np.nan, 0.0, False), packed
        entrants["conditions"], entrants["waypoints"] = self._days, [len(genome) for genome in genomes]
        start_m, ageing = (-RUN_UP_M, TIMED_LAPS) if self._stint.extremes else (0.0, 1)
        entrants["target"], entrants["mark_m"] = first_targets(genomes, self.world.track, start_m), start_m
        entrants["lap_limit_s"], entrants["deadline_s"], entrants["ageing"] = self._stint.lap_limit_s, STALLED_S, ageing
        for i, today in enumerate(self._conditions[["offset_m", "speed_ms"]][self._days].tolist()):
            self.world.start(i, start_m, *today)
        self.world.cars["lap"]["started_s"] = RUN_UP_S * self._stint.extremes  # spares it from the lap limit
        self.running = len(genomes)

    def step(self) -> None:
        if self._drive():
            for i in np.flatnonzero(self.entrants["done"] & self.world.cars["active"][: self.world.count]).tolist():
                self.world.park(i)
                self.running -= 1
        self.world.step()

    def finish(self) -> list[Outcome]:
        while self.running:
            self.step()
        return [
            Outcome(
                times=self._laps["time_s"][i, 1:],
                valid=self._laps["valid"][i, 1:],
                jumps_m2=self._laps["jumps_m2"][i, 1:],
                barrier_hits=int(car.impacts),
                left_road=bool(entrant.left_road),
                distance_m=float(car.lap.furthest_m),
                simulated_s=float(car.time_s),
                laps_driven=int(entrant.laps),
                splits=self._splits[i, : entrant.splits],
            )
            for i, (entrant, car) in enumerate(zip(self.entrants, self.world.cars, strict=False))
        ]


def run_trials(
    track: Track,
    model: CarModel,
    genomes: Sequence[Genome],
    seeds: Sequence[int],
    stint: Stint = FULL_TRIAL,
) -> list[Outcome]:
    """The outcome of each genome under its seed. It does not depend on which others are in the list."""
    batches = np.array_split(np.arange(len(genomes)), -(-len(genomes) // LANES)) if genomes else []
    return [
        outcome
        for batch in batches
        for outcome in Trials(track, model, [genomes[i] for i in batch], [seeds[i] for i in batch], stint).finish()
    ]
