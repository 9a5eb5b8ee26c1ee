"""A scripted player: it presses on/off keys, reacts 200 ms late, and knows only what is on screen."""

import cmath
import math
from collections import deque
from typing import NamedTuple

import numpy as np
import pygame
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from ai.paths import room
from game.art.view import View
from physics.jit import Record
from physics.measure import measure
from physics.specs import CarModel
from physics.units import GRAVITY
from tracks.surfaces import SURFACES
from tracks.track import Track

FRAME_S = 1 / 60
REACTION_FRAMES = 12
SHORTEST_PRESS_FRAMES = 3
STUCK_S = 4

CORNERING_SHARE, BRAKING_SHARE = 0.74, 0.72
"""Of the car's grip, which a player gets a feel for."""
UNSEEN_RADIUS_M = 45.0
"""It expects a corner this tight just off the screen."""


class Glimpse(NamedTuple):
    """What one frame shows."""

    position: complex
    velocity: complex
    yaw_rate: float
    sample: int
    view: View
    ahead: list[tuple[float, float, float]]  # each car on screen that is not yet passed: its gap, offset and speed
    offset_m: float


class ScriptedPlayer:
    def __init__(self, track: Track, model: CarModel) -> None:
        line, car = track.line, measure(model)
        self._road = line["x"] + 1j * line["y"]
        low, high = room(track, model.spec.chassis.width_m + 1.6, 0.0, 0.8)
        self._left = 1j * line["along_x"] - line["along_y"]
        self._room_m = minimum_filter1d(np.minimum(-low, high), 41, mode="wrap")
        self._bend = np.abs(gaussian_filter1d(line["curvature"], 6, mode="wrap")) + 1e-4
        grip = SURFACES["grip"][line["surface"]]
        self._lateral = grip * car.skidpad_g * GRAVITY
        self._braking = BRAKING_SHARE * grip * car.envelope[3].brake_ms2
        self._seen: deque[Glimpse] = deque(maxlen=REACTION_FRAMES + 1)
        self._steered: deque[int] = deque([0] * REACTION_FRAMES, maxlen=REACTION_FRAMES)
        self._down: set[int] = set()
        self._owed, self._frame = 0.0, 0
        self._turn, self._moving_s = 0, 0.0

    def play(self, car: Record, view: View, cars: np.ndarray | None = None) -> list[pygame.Event]:
        """Call once a frame. Returns the keys that it presses and releases, going by the frame of 200 ms ago."""
        ahead = []
        if cars is not None:
            gaps = (cars["lap"]["station_m"] - car.lap.station_m + 7) % len(self._road) - 7
            shown = view.sees(cars["x"], cars["y"]) & (gaps < 60) & (cars["x"] != car.x)
            ahead = sorted(
                zip(*(v[shown].tolist() for v in (gaps, cars["lap"]["offset_m"], cars["speed_ms"])), strict=True)
            )
        motion = complex(car.x, car.y), complex(car.vx, car.vy), car.yaw_rate
        self._seen.append(Glimpse(*motion, car.lap.sample, view, ahead, car.lap.offset_m))
        self._frame += 1
        self._steered.append(self._turn)
        if len(self._seen) <= REACTION_FRAMES or self._frame % SHORTEST_PRESS_FRAMES:
            return []
        keys = self._decide(self._seen[0])
        events = [pygame.Event(pygame.KEYUP, key=key) for key in sorted(self._down - keys)]
        events += [pygame.Event(pygame.KEYDOWN, key=key) for key in sorted(keys - self._down)]
        self._down = keys
        return events

    def wants_reset(self, car: Record, time_s: float, held_until_s: float) -> bool:
        """Call once a frame. It cannot reverse or turn round."""
        if time_s <= held_until_s or (car.speed_ms > 2 and not car.lap.wrong_way):
            self._moving_s = time_s
        return time_s > max(self._moving_s, held_until_s) + STUCK_S

    def _decide(self, seen: Glimpse) -> set[int]:
        ahead = (seen.sample + np.arange(220)) % len(self._road)
        on_screen = seen.view.sees
        ahead = ahead[: next((i for i in range(0, 220, 2) if not on_screen(*_xy(self._road[ahead[i]]))), 220) + 1]
        speed, lateral = abs(seen.velocity), self._lateral[seen.sample]

        # Like anyone, it allows for how far the car has gone since, and for the keys that it pressed meanwhile.
        late_s = REACTION_FRAMES * FRAME_S
        turning = 0.5 * seen.yaw_rate + 0.5 * float(np.mean(self._steered)) * lateral / max(speed, 8)
        heading = cmath.phase(
            seen.velocity if speed > 2 else self._road[ahead[-1 if len(ahead) < 4 else 3]] - seen.position
        )
        position = seen.position + speed * late_s * cmath.exp(1j * (heading + turning * late_s / 2))
        heading += turning * (late_s + 0.12)

        aimed = ahead[min(int(speed * late_s + 7 + 0.5 * speed), len(ahead) - 1)]
        offset_m, following_ms = _through_traffic(seen, self._room_m[aimed])
        target = self._road[aimed] + offset_m * self._left[aimed] - position
        curvature = 2 * math.sin(cmath.phase(target) - heading) / abs(target)
        wanted = float(np.clip(curvature * max(speed, 8) ** 2 / lateral, -1, 1))
        # Part lock is held by tapping. The wheel returns faster than it turns in, so that takes long taps.
        self._owed += math.copysign(abs(wanted) ** 0.35, wanted) * (abs(wanted) > 0.02)
        self._turn = round(max(min(self._owed, 1), -1))
        self._owed -= self._turn

        corner = (CORNERING_SHARE - 0.06 * min(abs(offset_m), 3)) * self._lateral[ahead] / self._bend[ahead]
        corner[-1] = min(corner[-1], self._lateral[ahead[-1]] * UNSEEN_RADIUS_M)
        to_go_m = np.maximum(np.arange(len(ahead)) - speed * (late_s + 0.15), 0)
        safe = min(math.sqrt((corner + 2 * self._braking[ahead] * to_go_m).min()), following_ms)
        keys = {pygame.K_UP} if speed < safe else {pygame.K_DOWN} if speed > safe + 0.8 else set()
        return keys | {1: {pygame.K_LEFT}, 0: set(), -1: {pygame.K_RIGHT}}[self._turn]


def _through_traffic(seen: Glimpse, room_m: float) -> tuple[float, float]:
    """The offset to steer for, and the speed at which it could stop behind a car in its way."""
    speed = abs(seen.velocity)
    close = [car for car in seen.ahead if car[0] < 14 + 2 * max(speed - car[2], 0)]
    blocking = [
        math.sqrt(v * v + 8 * max(gap - 9, 0)) - (gap < 8)
        for gap, at, v in close
        if gap > 3 and abs(at - seen.offset_m) < 2.3
    ]

    def crowding(offset_m: float) -> float:
        return (
            sum(max(3.4 - abs(offset_m - at), 0) for _, at, _ in close)
            + 0.1 * abs(offset_m)
            + 0.2 * abs(offset_m - seen.offset_m)
        )

    offset_m = min(np.linspace(-room_m, room_m, 9).tolist(), key=crowding) if close else 0.0
    return offset_m, max(min(blocking, default=math.inf), 3.0)


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
