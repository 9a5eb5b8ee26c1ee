"""The compiled part of a trial: at each step, keep every car's score and set its controls."""

import math
from typing import Annotated, NamedTuple

from ai.trials.mistakes import Mistakes, note_mistake, slip_cos
from ai.waypoints.genome import PackedWaypoint
from ai.waypoints.steering import aim_at, next_target
from ai.waypoints.technique import Technique
from assets.records import Array, TypedRecord
from physics.compiling.jit import inline, kernel
from physics.compiling.lanes import LaneRecord, lane, on_stack
from physics.records import WHEELS, Car
from physics.road.dust import PATCHES, lay_dust
from physics.specs import PackedSpec
from physics.units import DT

TIMED_LAPS = 10
STALLED_S = 3.0
"""A car that gains less than `STALLED_M` in this time is stuck or lost, and its trial ends."""
STALLED_M = 8.0
SPLIT_M = 10.0
SLIDE_DEG = 10
"""A car with more body slip than this is sliding."""
_SLIDE_COS = math.cos(math.radians(SLIDE_DEG))

GRIP_DRAWS, NOISE_DRAWS = 128, 2048
"""How many grips and noises a seed draws before they repeat. Powers of two, so that a mask wraps an index."""
_NOISE_EVERY_M = 6.0


class Draws(TypedRecord):
    """The luck of one trial, all drawn from its seed."""

    grip: Annotated[Array[float], GRIP_DRAWS]  # for each lap
    noise: Annotated[Array[float], NOISE_DRAWS]  # added to the steering, for each `_NOISE_EVERY_M`
    dust: Annotated[Array[float], PATCHES]
    start_m: float  # where the car sets off, from the line
    speed_ms: float  # on setting off
    offset_m: float  # on setting off, to the left of the centre line


class TrialState(TypedRecord):
    """How far one car has got with its trial."""

    draws: int  # index of its `Draws`
    waypoints: int  # how many its genome has
    target: int  # the waypoint that the car is aiming at; -1 if a controller drives it
    laps: int  # completed, the discarded one included
    splits: int  # how many have been written
    jolts_ms: float  # the sum of all its impacts
    rise_m: float  # of the jump that it is in
    jumps_m2: float  # the sum of the squares of each jump's rise
    air_s: float  # with all four wheels off the ground
    slide_s: float
    mark_m: float  # the progress that it must pass by `deadline_s`, or it has stalled
    deadline_s: float
    lap_limit_s: float  # a slower lap ends the trial
    ageing: float  # multiplies its tyres' wear after the first lap
    least_dust: float  # lies everywhere after the first lap
    mistakes: Mistakes
    astray_s: float  # the time that it has spent on mistakes
    wear_added: float  # by ageing and by new tyres, not by driving; the sum for all wheels
    missed_m: float  # the sum, over the waypoints that it missed and drove on from, of 1 plus the miss in metres
    near_miss_m: float  # how far it may miss a waypoint and drive on, with its laps still counting
    forgives_missed_waypoints: bool  # it goes back for no waypoint, however far it misses
    went_astray: bool  # it drove on after a miss of more than `near_miss_m`
    closing: bool  # it is getting nearer to its target
    left_road: bool  # ever, with all four wheels
    done: bool


class LapScore(TypedRecord):
    time_s: float
    jumps_m2: float
    valid: bool
    erred: bool  # a mistake began in it
    slip_cos: float  # of its largest body slip angle


class Split(TypedRecord):
    """Totals so far, noted every `SPLIT_M`."""

    time_s: float
    mishaps: float  # a mistake, a cut or a missed waypoint counts one, and more the worse it is
    wear: float  # the mean for its tyres, by driving
    jumps_m2: float
    contacts: float  # with anything solid
    air_s: float
    slide_s: float


class Goal(LaneRecord):
    """What a car drives at in this step. Stored field by field, so that the loop that aims all cars vectorises."""

    x: float
    y: float
    speed_ms: float
    steering_noise: float
    look_ahead: float  # these five are a `Technique`
    effort: float
    braking: float
    slide: float
    wheelspin: float


class Scores(NamedTuple):
    laps: Array[Array[LapScore]]  # [car, lap]
    splits: Array[Array[Split]]  # [car, place]


@kernel
def referee(cars: Array[Car], trials: Array[TrialState], all_draws: Array[Draws], scores: Scores) -> bool:
    """Score the last step, and set every car's grip for the next. True if a trial has just ended."""
    ended = False
    for i in range(len(trials)):
        trial = trials[i]
        if not trial.done:
            _referee_car(lane(cars, i), trial, all_draws[trial.draws], scores.laps[i], scores.splits[i])
            ended |= trial.done
    return ended


@kernel
def referee_and_drive(
    cars: Array[Car],
    trials: Array[TrialState],
    all_draws: Array[Draws],
    scores: Scores,
    specs: Array[PackedSpec],
    waypoints: Array[Array[PackedWaypoint]],
    goals: Array[Goal],
) -> bool:
    """`referee`, which also steers each car at its waypoints. Training does both in one kernel to save a call."""
    ended = False
    for i in range(len(trials)):
        trial = trials[i]
        if trial.done:
            continue
        car = lane(cars, i)
        draws = all_draws[trial.draws]
        _referee_car(car, trial, draws, scores.laps[i], scores.splits[i])
        ended |= trial.done

        _take_target(car, trial, waypoints[i])
        waypoint = waypoints[i, trial.target]
        goal = lane(goals, i)
        goal.x, goal.y = waypoint.x, waypoint.y
        goal.speed_ms = waypoint.speed_ms
        goal.look_ahead, goal.effort, goal.braking = waypoint.look_ahead, waypoint.effort, waypoint.braking
        goal.slide, goal.wheelspin = waypoint.slide, waypoint.wheelspin
        # Noise goes by distance, not time, so that genomes being compared meet it at the same places.
        goal.steering_noise = draws.noise[int(car.lap.distance_m * (1 / _NOISE_EVERY_M)) & (NOISE_DRAWS - 1)]
    _aim_all(cars, specs, goals)
    return ended


@inline
def _referee_car(car: Car, trial: TrialState, draws: Draws, laps: Array[LapScore], splits: Array[Split]) -> None:
    _keep_score(car, trial, laps, splits)
    if car.lap.distance_m > trial.mark_m:
        trial.mark_m = car.lap.distance_m + STALLED_M
        trial.deadline_s = car.time_s + STALLED_S
    too_slow = car.time_s > trial.deadline_s or car.time_s - car.lap.started_s > trial.lap_limit_s
    trial.done = too_slow or trial.laps == len(laps)

    car.grip = draws.grip[trial.laps & (GRIP_DRAWS - 1)]
    lay_dust(car, draws.dust, trial.least_dust if trial.laps else 0.0)


@kernel
def _aim_all(cars: Array[Car], specs: Array[PackedSpec], goals: Array[Goal]) -> None:
    spec = on_stack(specs[0])
    for i in range(len(goals)):
        car = lane(cars, i)
        goal = lane(goals, i)
        technique = Technique(goal.look_ahead, goal.effort, goal.braking, goal.slide, goal.wheelspin)
        aim_at(car, spec, goal.x, goal.y, goal.speed_ms, technique)
        car.controls.steer += goal.steering_noise


@inline
def _take_target(car: Car, trial: TrialState, waypoints: Array[PackedWaypoint]) -> None:
    """Move on once a waypoint is reached or forgiven. A car that turns back for a miss crashes far from the cause."""
    target = next_target(waypoints, trial.waypoints, trial.target, car.x, car.y)
    waypoint = waypoints[target]
    dx, dy = waypoint.x - car.x, waypoint.y - car.y
    closing = dx * car.vx + dy * car.vy > 0
    if trial.closing and not closing and target == trial.target:
        miss_m = max(abs(dx) - waypoint.size_x / 2, abs(dy) - waypoint.size_y / 2)
        if trial.forgives_missed_waypoints or miss_m <= trial.near_miss_m:
            trial.missed_m += 1 + miss_m
            trial.went_astray |= miss_m > trial.near_miss_m
            target = (target + 1) % trial.waypoints
    trial.closing = closing
    trial.target = target


@inline
def _keep_score(car: Car, trial: TrialState, laps: Array[LapScore], splits: Array[Split]) -> None:
    trial.left_road |= car.off_road
    trial.jolts_ms += car.impact_ms
    score = laps[trial.laps]
    _score_jump(car, trial, score)
    slip = slip_cos(car)
    score.slip_cos = min(score.slip_cos, slip)
    trial.slide_s += DT * (slip < _SLIDE_COS)
    mistakes_before = trial.mistakes.count
    if note_mistake(trial.mistakes, car, car.impact_ms > 0):
        trial.astray_s += DT
        score.erred |= trial.mistakes.count > mistakes_before
    if car.lap.completed > trial.laps:
        score.time_s = car.lap.last_s
        score.valid = car.lap.last_valid
        trial.laps += 1
        if trial.laps == 1:
            _scale_wear(car, trial, trial.ageing)
        elif trial.laps % TIMED_LAPS == 1:  # new tyres, since no set lasts a long evaluation
            _scale_wear(car, trial, 0.0)

    beyond_m = car.lap.distance_m - trial.splits * SPLIT_M
    if beyond_m >= 0 and trial.splits < len(splits):
        wheels = car.wheels
        split = splits[trial.splits]
        split.time_s = car.time_s - beyond_m / max(car.speed_ms, 1.0)
        split.mishaps = trial.mistakes.count + trial.astray_s + trial.jolts_ms + car.lap.penalty_s + trial.missed_m
        split.wear = (wheels[0].wear + wheels[1].wear + wheels[2].wear + wheels[3].wear - trial.wear_added) / WHEELS
        split.jumps_m2 = trial.jumps_m2
        split.contacts = car.impacts
        split.air_s = trial.air_s
        split.slide_s = trial.slide_s
        trial.splits += 1


@inline
def _score_jump(car: Car, trial: TrialState, score: LapScore) -> None:
    """Only rising with all four wheels off the ground counts, so a hill earns nothing."""
    if car.support_n == 0 and car.time_s > 0:
        trial.air_s += DT
        trial.rise_m += max(car.vz, 0.0) * DT
    elif trial.rise_m > 0:
        score.jumps_m2 += trial.rise_m**2
        trial.jumps_m2 += trial.rise_m**2
        trial.rise_m = 0.0


@inline
def _scale_wear(car: Car, trial: TrialState, factor: float) -> None:
    for w in range(WHEELS):
        wheel = car.wheels[w]
        wear = min(wheel.wear * factor, 1.0)
        trial.wear_added += wear - wheel.wear
        wheel.wear = wear
