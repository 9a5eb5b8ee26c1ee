"""Follows the middle of the road, brakes for the corners that it can see, and moves over to pass."""

import math

from ai.bots import Controls, Senses

CORNERING_MS2 = 6.5  # on tarmac
BRAKING_MS2 = 5.0


def drive(senses: Senses) -> Controls:
    aim = senses.road[1] if senses.speed_ms < 18 else senses.road[2]
    left_m = aim.left_m
    safe_ms = min(
        math.sqrt(point.grip * (CORNERING_MS2 / (abs(point.curvature) + 1e-4) + 2 * BRAKING_MS2 * braking_m))
        for point in senses.road
        for braking_m in [max(math.hypot(point.ahead_m, point.left_m) - 10, 0)]
    )
    for car in senses.cars:
        if 0 < car.ahead_m < 12 - 2 * car.ahead_ms and abs(car.left_m) < 3:
            is_to_our_left = car.left_m + senses.offset_m > 0
            left_m += (-0.5 if is_to_our_left else 0.5) * aim.half_width_m
            if abs(car.left_m) < 2:
                safe_ms = min(safe_ms, senses.speed_ms + car.ahead_ms + (car.ahead_m - 7) / 2)
            break
    curvature = 2 * left_m / (aim.ahead_m**2 + left_m**2)
    too_slow_ms = safe_ms - senses.speed_ms
    return Controls(steer=7 * curvature, throttle=too_slow_ms / 2, brake=-too_slow_ms / 2)
