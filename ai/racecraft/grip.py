"""A pilot's speeds on tyres, or in water, that its line was not bred for. It knows only what a player can see."""

import math

from ai.racecraft.guide import GuideSample, round_the_lap
from ai.racecraft.state import Pilot, Surroundings
from physics.car.compounds import compiled_grip_share
from physics.compiling.jit import inline, least, most
from physics.records import Car
from physics.road.water import water_at
from tracks.surfaces import SURFACES

_LOOKS, _LOOK_EVERY_S = 4, 0.35
_SLACK_MS = 2.0  # with nearly all of its line's grip, a pilot may ask for this much over the limit, as its waypoints do
_SLACK_ENDS_AT = 0.85  # share of its line's grip


@inline
def grip_ratio(around: Surroundings, car: Car, pilot: Pilot, unworn_share: float) -> float:
    """The least grip on the road just ahead, as a share of what the pilot's line had there."""
    ratio = math.inf
    for look in range(_LOOKS):
        sample = round_the_lap(car.lap.sample + int(look * _LOOK_EVERY_S * car.speed_ms), len(around.line))
        road, at = around.line[sample], around.guide[sample]
        water = 0.0
        if len(around.water):
            water = water_at(around.water, sample / len(around.line), (at.offset_m + pilot.shift_m) / road.half_width_m)
        ratio = least(ratio, compiled_grip_share(car.compound, water, SURFACES[road.surface].wet_loss) / at.tyre_share)
    return ratio * unworn_share


@inline
def speed_for_grip(speed_ms: float, soon: GuideSample, ratio: float) -> float:
    """A target speed, changed for a `grip_ratio`. A corner's speed goes with the square root of its grip."""
    scale = math.sqrt(ratio)
    if ratio >= 1:
        return scale * speed_ms
    slack_ms = _SLACK_MS * most(ratio - _SLACK_ENDS_AT, 0.0) / (1 - _SLACK_ENDS_AT)
    return least(speed_ms * (1 - soon.effort * (1 - scale)), scale * soon.limit_ms + slack_ms)
