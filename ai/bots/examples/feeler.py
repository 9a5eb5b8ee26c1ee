"""Knows nothing of the road. It feels its way between the barriers with its range finders alone."""

import math

from ai.bots import Controls, Senses


def drive(senses: Senses) -> Controls:
    _, wide_left, left, near_left, ahead, near_right, right, wide_right, _ = senses.ranges_m
    room_left = math.log(wide_left + 1) + math.log(left + 1)
    room_right = math.log(wide_right + 1) + math.log(right + 1)
    wanted_ms = 2.2 * math.sqrt(senses.grip * max(near_left, ahead, near_right))
    too_slow_ms = wanted_ms - senses.speed_ms
    return Controls(steer=0.2 * (room_left - room_right), throttle=too_slow_ms, brake=-too_slow_ms / 3)
