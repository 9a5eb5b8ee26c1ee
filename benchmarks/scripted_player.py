"""A scripted player: it presses on/off keys, reacts 200 ms late, and knows only what is on screen.

Points and directions are complex numbers, in metres east and north. The centre line has a sample each metre.
"""

import cmath
import math
from collections import deque
from typing import NamedTuple

import numpy as np
import pygame
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from ai.trials.paths import room
from game.art.view import View
from game.drawing.dust import FAINTEST
from game.race.events import ResetCar
from game.race.laps.calls import Caller
from game.race.race import Race
from game.race.state import Score
from physics.course import Course
from physics.measure import measure
from physics.records import Car
from physics.road.dust import MOST_GRIP_LOST, Dust
from physics.units import GRAVITY
from tracks.surfaces import SURFACES

FRAME_S = 1 / 60
REACTION_FRAMES = 12
REACTION_S = REACTION_FRAMES * FRAME_S
SHORTEST_PRESS_FRAMES = 3
MOVING_MS = 2
STUCK_S = 4
"""It resets after this long below `MOVING_MS`, or facing the wrong way."""

# Reading the road.
SIGHT_SAMPLES = 220
BEND_SMOOTHING_SAMPLES = 6
LEAST_CURVATURE = 1e-4  # per metre, so that a straight has a finite speed
UNSEEN_RADIUS_M = 45.0
"""While a sign calls a corner, it expects one this tight just off the screen."""
EDGE_MARGIN_M = 0.8
"""From the car's side to the edge of the road. It keeps as much again from anything solid."""
ROOM_SAMPLES = 41
"""The room for passing is the least over a stretch this long."""

# Steering.
AIM_AHEAD_M = 7
AIM_AHEAD_S = 0.5
"""It aims `AIM_AHEAD_M` up the road, and as far again as it goes in this time."""
STANDING_AIM_SAMPLES = 3
"""A car at rest is taken to point at the road this far ahead."""
STEERING_LAG_S = 0.12
FULL_LOCK_BELOW_MS = 8
"""Above this speed grip limits a turn, and below it the steering lock does."""
STEERING_DEAD_ZONE = 0.02
TAP_EXPONENT = 0.35
"""A key is down for the share of lock to this power: the wheel returns faster than it turns in, so taps are long."""

# Pedals.
CORNERING_SHARE = 0.74
BRAKING_SHARE = 0.66
"""Both are of the car's grip, which a player gets a feel for. In braking it keeps some in hand for dust."""
BRAKING_ENVELOPE_ROW = 3
"""The car's braking is judged at this row of its envelope, about a quarter of its top speed."""
BRAKING_LAG_S = 0.15
OFF_CENTRE_CAUTION_PER_M = 0.06
MOST_OFF_CENTRE_M = 3
"""Each metre from the centre line, up to this many, takes `OFF_CENTRE_CAUTION_PER_M` off `CORNERING_SHARE`."""
COASTING_MS = 0.8
"""It brakes only when it is more than this too fast."""

# Traffic. Gaps are along the road, from centre to centre.
PASSED_M = 7
FURTHEST_NOTICED_M = 60
CLOSE_M = 14
CLOSING_S = 2
"""A car is close within `CLOSE_M`, or if it would be in this time."""
ALONGSIDE_M = 3
SAME_LANE_M = 2.3
FOLLOWING_GAP_M = 9
FOLLOWING_BRAKE_MS2 = 4
TOO_NEAR_M = 8
DROPPING_BACK_MS = 1
SLOWEST_FOLLOWING_MS = 3.0
PASSING_CLEARANCE_M = 3.4
LANES = 9
OFF_CENTRE_COST = 0.1
LANE_CHANGE_COST = 0.2
"""Both are for each metre, where a metre too little of `PASSING_CLEARANCE_M` costs 1."""

_STEERING_KEYS = {1: {pygame.K_LEFT}, 0: set(), -1: {pygame.K_RIGHT}}


class OtherCar(NamedTuple):
    gap_m: float  # ahead of the player
    offset_m: float  # left of the centre line
    speed_ms: float


class Glimpse(NamedTuple):
    """What one frame shows."""

    position: complex
    velocity: complex
    yaw_rate: float
    sample: int
    distance_m: float
    offset_m: float
    view: View
    traffic: list[OtherCar]  # on screen and not yet passed, nearest first
    called: bool  # a sign calls a corner

    @property
    def speed_ms(self) -> float:
        return abs(self.velocity)


class ScriptedPlayer:
    def __init__(self, course: Course, dust: Dust | None = None, pace: float = 1.0) -> None:
        """`pace` is the share of the speeds that it could hold which it dares to use."""
        self._pace = pace
        self._dust = dust
        line = course.track.line
        performance = measure(course.model)
        grip = SURFACES["grip"][line["surface"]]
        lowest_m, highest_m = room(
            course.track, course.model.spec.chassis.width_m + 2 * EDGE_MARGIN_M, spare_m=EDGE_MARGIN_M
        )

        # For each sample of the centre line.
        self._road = line["x"] + 1j * line["y"]
        self._left = 1j * line["along_x"] - line["along_y"]
        self._room_m = minimum_filter1d(np.minimum(-lowest_m, highest_m), ROOM_SAMPLES, mode="wrap")
        smoothed = gaussian_filter1d(line["curvature"], BEND_SMOOTHING_SAMPLES, mode="wrap")
        self._curvature = np.abs(smoothed) + LEAST_CURVATURE
        self._lateral_ms2 = grip * performance.skidpad_g * GRAVITY
        self._braking_ms2 = BRAKING_SHARE * grip * performance.envelope[BRAKING_ENVELOPE_ROW].brake_ms2

        self.grip = 1.0
        """The share of its usual grip that the car feels as if it has."""
        self.side = 0
        """1 or -1 while it wants the left or the right edge of the road."""
        self.most_ms = math.inf
        self._caller = Caller(course)
        self._frame = 0
        self._glimpses: deque[Glimpse] = deque(maxlen=REACTION_FRAMES + 1)
        self._keys_down: set[int] = set()
        self._turn = 0  # 1 is the left key, and -1 the right
        self._recent_turns: deque[int] = deque([0] * REACTION_FRAMES, maxlen=REACTION_FRAMES)
        self._turn_owed = 0.0  # steering that was wanted, but has not yet added up to a tap
        self._last_moved_s = 0.0

    def play(self, car: Car, view: View, cars: np.ndarray | None = None) -> list[pygame.Event]:
        """Call once a frame. Returns the keys that it presses and releases, going by the frame of 200 ms ago."""
        self._glimpses.append(
            Glimpse(
                position=complex(car.x, car.y),
                velocity=complex(car.vx, car.vy),
                yaw_rate=car.yaw_rate,
                sample=car.lap.sample,
                distance_m=car.lap.distance_m,
                offset_m=car.lap.offset_m,
                view=view,
                traffic=[] if cars is None else self._traffic(car, view, cars),
                called=self._caller.call(car.lap.station_m, car.speed_ms, view.sees, self.grip) is not None,
            )
        )
        self._frame += 1
        self._recent_turns.append(self._turn)
        if len(self._glimpses) <= REACTION_FRAMES or self._frame % SHORTEST_PRESS_FRAMES:
            return []
        keys = self._choose_keys(self._glimpses[0])
        releases = [pygame.Event(pygame.KEYUP, key=key) for key in sorted(self._keys_down - keys)]
        presses = [pygame.Event(pygame.KEYDOWN, key=key) for key in sorted(keys - self._keys_down)]
        self._keys_down = keys
        return releases + presses

    def reset_when_stuck(self, race: Race, score: Score) -> None:
        """Call once a frame. It cannot reverse or turn round, so it takes the reset that a player has a key for."""
        car = race.cars[score.index]
        under_way = car.speed_ms > MOVING_MS and not car.lap.wrong_way
        if under_way or race.time_s <= score.held_until_s:
            self._last_moved_s = race.time_s
        stuck = race.time_s > max(self._last_moved_s, score.held_until_s) + STUCK_S
        if stuck and score.time_s is None:
            race.request(ResetCar(score.index))

    def _traffic(self, car: Car, view: View, cars: np.ndarray) -> list[OtherCar]:
        gaps_m = (cars["lap"]["station_m"] - car.lap.station_m + PASSED_M) % len(self._road) - PASSED_M
        is_other = cars["x"] != car.x
        noticed = is_other & view.sees(cars["x"], cars["y"]) & (gaps_m < FURTHEST_NOTICED_M)
        rows = np.column_stack([gaps_m, cars["lap"]["offset_m"], cars["speed_ms"]])[noticed]
        return sorted(OtherCar(*row) for row in rows.tolist())

    def _choose_keys(self, seen: Glimpse) -> set[int]:
        ahead = self._road_in_sight(seen)
        aim_m = seen.speed_ms * REACTION_S + AIM_AHEAD_M + AIM_AHEAD_S * seen.speed_ms
        aimed = ahead[min(int(aim_m), len(ahead) - 1)]
        close = [other for other in seen.traffic if _is_close(other, seen.speed_ms)]
        offset_m = self.side * self._room_m[aimed] or _clearest_offset_m(close, seen.offset_m, self._room_m[aimed])

        target = self._road[aimed] + offset_m * self._left[aimed]
        self._tap(self._lock_towards(target, seen, ahead))
        safe_ms = min(self._cornering_speed_ms(seen, ahead, offset_m), _following_speed_ms(close, seen.offset_m))
        return _pedal_keys(seen.speed_ms, min(safe_ms, self.most_ms)) | _STEERING_KEYS[self._turn]

    def _road_in_sight(self, seen: Glimpse) -> np.ndarray:
        """The samples from the car to just off the screen."""
        ahead = (seen.sample + np.arange(SIGHT_SAMPLES)) % len(self._road)
        for i in range(0, SIGHT_SAMPLES, 2):
            point = self._road[ahead[i]]
            if not seen.view.sees(point.real, point.imag):
                return ahead[: i + 1]
        return ahead

    def _expected_pose(self, seen: Glimpse, ahead: np.ndarray) -> tuple[complex, float]:
        """Position and heading, allowing for how far the car has gone since, and for the keys pressed meanwhile."""
        speed_ms = seen.speed_ms
        mean_turn = float(np.mean(self._recent_turns))
        steered_yaw_rate = mean_turn * self.grip * self._lateral_ms2[seen.sample] / max(speed_ms, FULL_LOCK_BELOW_MS)
        yaw_rate = (seen.yaw_rate + steered_yaw_rate) / 2
        if speed_ms > MOVING_MS:
            heading = cmath.phase(seen.velocity)
        else:
            heading = cmath.phase(self._road[ahead[min(STANDING_AIM_SAMPLES, len(ahead) - 1)]] - seen.position)
        position = seen.position + speed_ms * REACTION_S * cmath.exp(1j * (heading + yaw_rate * REACTION_S / 2))
        return position, heading + yaw_rate * (REACTION_S + STEERING_LAG_S)

    def _lock_towards(self, target: complex, seen: Glimpse, ahead: np.ndarray) -> float:
        """The share of full lock, left positive, for an arc through the target."""
        position, heading = self._expected_pose(seen, ahead)
        chord = target - position
        curvature = 2 * math.sin(cmath.phase(chord) - heading) / abs(chord)
        needed_ms2 = curvature * max(seen.speed_ms, FULL_LOCK_BELOW_MS) ** 2
        return float(np.clip(needed_ms2 / (self.grip * self._lateral_ms2[seen.sample]), -1, 1))

    def _tap(self, lock: float) -> None:
        """Choose `_turn`. A key is either up or down, so part lock is held by tapping."""
        if abs(lock) > STEERING_DEAD_ZONE:
            self._turn_owed += math.copysign(abs(lock) ** TAP_EXPONENT, lock)
        self._turn = round(max(min(self._turn_owed, 1), -1))
        self._turn_owed -= self._turn

    def _cornering_speed_ms(self, seen: Glimpse, ahead: np.ndarray, offset_m: float) -> float:
        """The highest speed from which it can brake for every corner in sight, and for one that is called."""
        grip_share = CORNERING_SHARE - OFF_CENTRE_CAUTION_PER_M * min(abs(offset_m), MOST_OFF_CENTRE_M)
        squared_speeds = grip_share * self._lateral_ms2[ahead] / self._curvature[ahead]
        if self._dust:
            thickness = self._dust.thickness(seen.distance_m + np.arange(len(ahead)))
            squared_speeds *= 1 - MOST_GRIP_LOST * thickness * (thickness > FAINTEST)  # where it is drawn
        if seen.called:
            squared_speeds[-1] = min(squared_speeds[-1], self._lateral_ms2[ahead[-1]] * UNSEEN_RADIUS_M)
        braking_m = np.maximum(np.arange(len(ahead)) - seen.speed_ms * (REACTION_S + BRAKING_LAG_S), 0)
        return self._pace * math.sqrt(self.grip * (squared_speeds + 2 * self._braking_ms2[ahead] * braking_m).min())


def _is_close(other: OtherCar, speed_ms: float) -> bool:
    return other.gap_m < CLOSE_M + CLOSING_S * max(speed_ms - other.speed_ms, 0)


def _clearest_offset_m(close: list[OtherCar], own_offset_m: float, room_m: float) -> float:
    """The lane to steer for, within `room_m` of the centre line."""
    if not close:
        return 0.0

    def cost(offset_m: float) -> float:
        crowding = sum(max(PASSING_CLEARANCE_M - abs(offset_m - other.offset_m), 0) for other in close)
        return crowding + OFF_CENTRE_COST * abs(offset_m) + LANE_CHANGE_COST * abs(offset_m - own_offset_m)

    return min(np.linspace(-room_m, room_m, LANES).tolist(), key=cost)


def _following_speed_ms(close: list[OtherCar], own_offset_m: float) -> float:
    """The highest speed from which it can settle in behind every car in its way."""
    slowest_ms = math.inf
    for other in close:
        if other.gap_m > ALONGSIDE_M and abs(other.offset_m - own_offset_m) < SAME_LANE_M:
            braking_m = max(other.gap_m - FOLLOWING_GAP_M, 0)
            speed_ms = math.sqrt(other.speed_ms * other.speed_ms + 2 * FOLLOWING_BRAKE_MS2 * braking_m)
            if other.gap_m < TOO_NEAR_M:
                speed_ms -= DROPPING_BACK_MS
            slowest_ms = min(slowest_ms, speed_ms)
    return max(slowest_ms, SLOWEST_FOLLOWING_MS)


def _pedal_keys(speed_ms: float, safe_ms: float) -> set[int]:
    if speed_ms < safe_ms:
        return {pygame.K_UP}
    if speed_ms > safe_ms + COASTING_MS:
        return {pygame.K_DOWN}
    return set()
