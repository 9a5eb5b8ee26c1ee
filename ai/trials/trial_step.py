"""The compiled part of a trial: at each step, keep every car's score and set its controls."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ai.trials.mistakes import Mistakes, is_erring, note_mistake, slip_cos
from ai.waypoints.genome import PackedWaypoint
from ai.waypoints.steering import Box, inside, next_target, pursue, steer, work_pedals
from ai.waypoints.technique import Technique
from assets.records import Array, TypedRecord
from physics.arrays import WorldArrays, step_world
from physics.bodies import park, restore
from physics.car.setup import set_up
from physics.compiling.jit import background_kernel, choose, inline, kernel, routine
from physics.compiling.lanes import LaneRecord, lane, over_lane_pairs
from physics.packed_spec import PackedSpec
from physics.records import WHEELS, Car
from physics.road.dust import PATCHES, lay_dust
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
    """How far a trial has got."""

    draws: int  # index of its `Draws`
    waypoints: int  # how many its genome has
    target: int  # the waypoint that the car is aiming at; -1 if a controller drives it
    laps: int  # completed, the discarded one included
    splits: int  # how many have been written
    jolts_ms: float  # the sum of all its impacts
    rise_m: float  # of the jump that it is in
    jumps_m2: float  # the sum of the squares of each jump's rise
    air_s: float  # with all four wheels off the ground
    lap_m: float  # the length of a lap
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
    left_road: bool  # ever, with all four wheels
    too_slow: bool  # `lap_limit_s` ended it
    done: bool
    # Copied from the car when the trial ends, since the car may go on to another.
    impacts: int
    furthest_m: float
    simulated_s: float


class LapScore(TypedRecord):
    time_s: float
    jumps_m2: float
    valid: bool
    erred: bool  # a mistake began in it
    slip_cos: float  # of its largest body slip angle


class Split(TypedRecord):
    """Noted every `SPLIT_M`: the totals so far, and where the car is across the road."""

    time_s: float
    mishaps: float  # a mistake, a cut or a missed waypoint counts one, and more the worse it is
    wear: float  # the mean for its tyres, by driving
    jumps_m2: float
    contacts: float  # with anything solid
    air_s: float
    slide_s: float
    offset_m: float  # to the left of the centre line


class TrialSeat(LaneRecord):
    """What a car needs of its trial at every step. The rest is only looked at when something has happened."""

    trial: int  # at least the number of trials, once none is left for this car
    draws: int  # the index of that trial's `Draws`
    least_dust: float  # in this lap
    slip_cos: float  # of the largest body slip angle in this lap
    slide_s: float  # the time for which it has slid
    due_m: float  # the referee looks again once the car has got this far,
    due_s: float  # or at this time on its clock,
    is_due: int  # or sooner if `_watch` sets this
    x: float  # from here to `wheelspin` is a copy of the waypoint that it aims at
    y: float
    size_x: float
    size_y: float
    speed_ms: float
    look_ahead: float
    effort: float
    braking: float
    slide: float
    wheelspin: float
    closing: int  # 1 while the car is getting nearer to that waypoint
    steering_noise: float
    turn_effort: float  # these three pass between the stages of `ai.waypoints.steering.aim_at`
    yaw_rate: float
    sliding_rad: float


class TrialArrays(NamedTuple):
    """Trials as kernels see them. If there are more than the world has cars, they wait for a car in order."""

    states: Array[TrialState]
    laps: Array[Array[LapScore]]  # [trial, lap]
    splits: Array[Array[Split]]  # [trial, place]
    draws: Array[Draws]
    started_cars: Array[Array[float]]  # for each of `draws`, a snapshot of the car as it sets off
    setups: Array[Array[float]]  # for each trial, the settings of its `Setup`
    seats: Array[TrialSeat]  # one for each car


@kernel
def seat_first_trials(world: WorldArrays, trials: TrialArrays) -> None:
    for i in range(len(world.cars)):
        _take_trial(world, trials, i, i)


@kernel
def referee(world: WorldArrays, trials: TrialArrays) -> int:
    """Score the last step, and set every car's grip for the next. Returns how many cars are still driving."""
    _watch(world.cars, trials.seats)
    driving = 0
    for i in range(len(world.cars)):
        if _referee_or_start(world, trials, i):
            driving += 1
            _draw_luck(lane(world.cars, i), lane(trials.seats, i), trials.draws)
    return driving


@background_kernel
def drive(world: WorldArrays, trials: TrialArrays, waypoints: Array[Array[PackedWaypoint]], steps: int) -> int:
    """Take steps in which every car is refereed and steers at its waypoints. Returns how many are still driving."""
    cars, seats, spec = world.cars, trials.seats, world.specs[0]
    driving = 0
    for _ in range(steps):
        _watch(cars, seats)
        driving = 0
        for i in range(len(cars)):
            car, seat = lane(cars, i), lane(seats, i)
            if seat.is_due and _referee_or_start(world, trials, i):
                _take_target(car, seat, trials.states[seat.trial], waypoints[seat.trial])
            if car.active:
                driving += 1
                _draw_luck(car, seat, trials.draws)
        if not driving:
            break
        _pursue(cars, seats, spec)
        _steer(cars, seats, spec)
        _work_pedals(cars, seats, spec)
        step_world(world)
    return driving


@over_lane_pairs
def _watch(car: Car, seat: TrialSeat) -> None:
    """Note how far the car is sliding, and whether the step holds anything for `_referee_car` or `_take_target`."""
    slip = slip_cos(car)
    seat.slip_cos = min(seat.slip_cos, slip)
    seat.slide_s += choose(slip < _SLIDE_COS, DT, 0.0)
    is_due = (car.lap.distance_m >= seat.due_m) | (car.time_s >= seat.due_s)
    is_eventful = is_erring(car, car.impact_ms > 0) | (car.support_n == 0)
    is_at_target = inside(seat, car.x, car.y) | (_is_closing(car, seat) != (seat.closing != 0))
    seat.is_due = is_due | is_eventful | is_at_target


@inline
def _referee_or_start(world: WorldArrays, trials: TrialArrays, i: int) -> bool:
    """Referee car `i`. If its trial is over, start it on the next one that is waiting. False if there is none."""
    car, seat = lane(world.cars, i), lane(trials.seats, i)
    while seat.trial < len(trials.states):
        trial = trials.states[seat.trial]
        if not trial.done:
            _referee_car(
                car, seat, trial, trials.draws[trial.draws], trials.laps[seat.trial], trials.splits[seat.trial]
            )
        if not trial.done:
            return True
        _end_trial(car, seat, trial, trials.laps[seat.trial])
        _take_trial(world, trials, i, _first_waiting(trials.seats))
    return False


@inline
def _referee_car(
    car: Car, seat: TrialSeat, trial: TrialState, draws: Draws, laps: Array[LapScore], splits: Array[Split]
) -> None:
    _keep_score(car, seat, trial, laps, splits)
    if car.lap.distance_m > trial.mark_m:
        trial.mark_m = car.lap.distance_m + STALLED_M
        trial.deadline_s = car.time_s + STALLED_S
    trial.too_slow = car.time_s - car.lap.started_s > trial.lap_limit_s
    trial.done = trial.too_slow or car.time_s > trial.deadline_s or trial.laps == len(laps)

    car.grip = draws.grip[trial.laps & (GRIP_DRAWS - 1)]
    seat.draws = trial.draws
    seat.least_dust = trial.least_dust if trial.laps else 0.0
    seat.due_m = min(trial.mark_m, trial.splits * SPLIT_M, (trial.laps + 1) * trial.lap_m)
    seat.due_s = min(trial.deadline_s, car.lap.started_s + trial.lap_limit_s - DT)
    if trial.rise_m > 0:  # to see it land
        seat.due_s = 0.0


@inline
def _end_trial(car: Car, seat: TrialSeat, trial: TrialState, laps: Array[LapScore]) -> None:
    if trial.laps < len(laps):
        laps[trial.laps].slip_cos = seat.slip_cos
    trial.impacts = car.impacts
    trial.furthest_m = car.lap.furthest_m
    trial.simulated_s = car.time_s


@inline
def _first_waiting(seats: Array[TrialSeat]) -> int:
    number = 0
    for i in range(len(seats)):
        number = max(number, lane(seats, i).trial + 1)
    return number


@routine
def _take_trial(world: WorldArrays, trials: TrialArrays, i: int, number: int) -> None:
    """Start car `i` on a trial, or park it if there is no such trial."""
    seat = lane(trials.seats, i)
    seat.trial = number
    seat.slip_cos = 1.0
    seat.slide_s = seat.due_s = 0.0
    seat.closing = 0
    if number < len(trials.states):
        restore(world, i, trials.started_cars[trials.states[number].draws])
        set_up(lane(world.cars, i), world.specs[0], trials.setups[number])
    else:
        park(world, i)


@inline
def _draw_luck(car: Car, seat: TrialSeat, all_draws: Array[Draws]) -> None:
    """Dust and noise go by distance, not time, so that genomes being compared meet them at the same places."""
    draws = all_draws[np.uint64(seat.draws)]
    lay_dust(car, draws.dust, seat.least_dust)
    seat.steering_noise = draws.noise[int(car.lap.distance_m * (1 / _NOISE_EVERY_M)) & (NOISE_DRAWS - 1)]


@inline
def _technique(seat: TrialSeat) -> Technique:
    return Technique(seat.look_ahead, seat.effort, seat.braking, seat.slide, seat.wheelspin)


@over_lane_pairs
def _pursue(car: Car, seat: TrialSeat, spec: PackedSpec) -> None:
    seat.turn_effort, seat.yaw_rate = pursue(car, spec, seat.x, seat.y, _technique(seat))


@over_lane_pairs
def _steer(car: Car, seat: TrialSeat, spec: PackedSpec) -> None:
    seat.sliding_rad = steer(car, spec, seat.turn_effort, seat.yaw_rate, _technique(seat))
    car.controls.steer += seat.steering_noise


@over_lane_pairs
def _work_pedals(car: Car, seat: TrialSeat, spec: PackedSpec) -> None:
    work_pedals(car, spec, seat.speed_ms, seat.sliding_rad, _technique(seat))


@inline
def _is_closing(car: Car, target: Box) -> bool:
    return (target.x - car.x) * car.vx + (target.y - car.y) * car.vy > 0


@inline
def _take_target(car: Car, seat: TrialSeat, trial: TrialState, waypoints: Array[PackedWaypoint]) -> None:
    """Move on once a waypoint is reached or forgiven. A car that turns back for a miss crashes far from the cause."""
    target = next_target(waypoints, trial.waypoints, trial.target, car.x, car.y)
    waypoint = waypoints[target]
    closing = _is_closing(car, waypoint)
    if seat.closing and not closing and target == trial.target:
        miss_m = max(abs(waypoint.x - car.x) - waypoint.size_x / 2, abs(waypoint.y - car.y) - waypoint.size_y / 2)
        if trial.forgives_missed_waypoints or miss_m <= trial.near_miss_m:
            trial.missed_m += 1 + miss_m
            trial.went_astray |= miss_m > trial.near_miss_m
            target = (target + 1) % trial.waypoints
    seat.closing = closing
    trial.target = target

    waypoint = waypoints[target]
    seat.x, seat.y = waypoint.x, waypoint.y
    seat.size_x, seat.size_y = waypoint.size_x, waypoint.size_y
    seat.speed_ms = waypoint.speed_ms
    seat.look_ahead, seat.effort, seat.braking = waypoint.look_ahead, waypoint.effort, waypoint.braking
    seat.slide, seat.wheelspin = waypoint.slide, waypoint.wheelspin


@inline
def _keep_score(car: Car, seat: TrialSeat, trial: TrialState, laps: Array[LapScore], splits: Array[Split]) -> None:
    trial.left_road |= car.off_road
    trial.jolts_ms += car.impact_ms
    score = laps[trial.laps]
    _score_jump(car, trial, score)
    mistakes_before = trial.mistakes.count
    if note_mistake(trial.mistakes, car, car.impact_ms > 0):
        trial.astray_s += DT
        score.erred |= trial.mistakes.count > mistakes_before
    if car.lap.completed > trial.laps:
        score.time_s = car.lap.last_s
        score.valid = car.lap.last_valid
        score.slip_cos, seat.slip_cos = seat.slip_cos, 1.0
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
        split.slide_s = seat.slide_s
        split.offset_m = car.lap.offset_m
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
