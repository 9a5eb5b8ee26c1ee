"""The shaking of a view."""

import math

from game.art.view import View
from game.widgets.canvas import HEIGHT

MOST_SHAKE_PX = 26.0
SHAKE_FADES_S = 0.16
SHAKE_RAD_S = (71.0, 53.0)
"""How fast a view shakes across and up the screen. The rates differ, so that it does not go round in a circle."""


class Shake:
    """The shaking of one view, after a crash or a landing."""

    def __init__(self) -> None:
        self._strength = 0.0
        self._time_s = 0.0

    def jolt(self, strength: float) -> None:
        """`strength` is from 0 to 1."""
        self._strength = max(self._strength, min(strength, 1.0))

    def applied(self, view: View, dt: float) -> View:
        self._time_s += dt
        self._strength *= math.exp(-dt / SHAKE_FADES_S)
        reach_m = self._strength * MOST_SHAKE_PX * view.size[1] / HEIGHT / view.px_per_m
        dx, dy = (reach_m * math.sin(rate * self._time_s) for rate in SHAKE_RAD_S)
        return view._replace(x=view.x + dx, y=view.y + dy)
