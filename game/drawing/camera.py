"""A north-up camera that looks down the road."""

import math

from game.art.view import View
from game.widgets.canvas import HEIGHT, WIDTH
from tracks.ground import TILE_M
from tracks.track import Track

ZOOM_RANGE = (6.25, 10.5)
"""Pixels per metre at 720p. The zoom is fixed for a race, which keeps the ground sharp and cheap to draw."""
SIGHT_S = 1.75
"""At its fastest, a car heading up the screen sees about this far ahead."""
LEAD_S = 1.25
MOST_LEAD = 0.3
"""As a share of the screen's width or height."""
SMOOTHING_S = 0.45
SPLIT_CLOSER, SPLIT_LEAD = 1.6, 0.24
"""Half a screen would halve the zoom, so it wins most of that back; and less lead keeps the car from under the HUD."""


def snap_zoom(px_per_m: float) -> float:
    """The nearest zoom at which a ground tile is a whole number of pixels."""
    return max(round(px_per_m * TILE_M), 1) / TILE_M


class Camera:
    def __init__(self, track: Track, fastest_ms: float, size: tuple[int, int], split: bool = False) -> None:
        self._track, self._size = track, size
        closer, self._most_lead = (SPLIT_CLOSER, SPLIT_LEAD) if split else (1.0, MOST_LEAD)
        zoom = min(max((0.5 + MOST_LEAD) * HEIGHT / (SIGHT_S * fastest_ms), ZOOM_RANGE[0]), ZOOM_RANGE[1])
        self.px_per_m = snap_zoom(closer * zoom * min(size[0] / WIDTH, size[1] / HEIGHT))
        self._lead: complex | None = None

    def follow(self, x: float, y: float, vx: float, vy: float, station_m: float, dt: float) -> View:
        """Lead the car, half where it is going and half where the road goes."""
        velocity = complex(vx, vy)
        here, ahead = self._track.pose_at(station_m), self._track.pose_at(station_m + 24 + abs(velocity) * LEAD_S)
        lead = (velocity * LEAD_S + complex(ahead.x - here.x, ahead.y - here.y)) / 2
        reach_x, reach_y = (self._most_lead * pixels / self.px_per_m for pixels in self._size)
        lead = complex(min(max(lead.real, -reach_x), reach_x), min(max(lead.imag, -reach_y), reach_y))
        self._lead = lead if self._lead is None else self._lead + (lead - self._lead) * -math.expm1(-dt / SMOOTHING_S)
        return View(x + self._lead.real, y + self._lead.imag, self.px_per_m, self._size)
