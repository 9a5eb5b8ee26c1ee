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
"""The camera looks at where the car will be after this long."""
ROAD_LEAD_M = 24
"""It looks this much further along the road, so that even a car at rest sees more ahead than behind."""
MOST_LEAD = 0.3
"""How far the car may be from the middle, as a share of the screen's width or height."""
SMOOTHING_S = 0.45
SPLIT_ZOOM_GAIN = 1.6
"""A half or a quarter of the screen would halve the zoom. This wins most of that back."""
SPLIT_MOST_LEAD = 0.24
"""On half a screen, more lead would put the car under the HUD."""


def snap_zoom(px_per_m: float) -> float:
    """The nearest zoom at which a ground tile is a whole number of pixels."""
    return max(round(px_per_m * TILE_M), 1) / TILE_M


class Camera:
    def __init__(self, track: Track, fastest_ms: float, size: tuple[int, int], panes: int = 1) -> None:
        split = panes > 1
        self._track = track
        self._size = size
        self._most_lead = SPLIT_MOST_LEAD if split else MOST_LEAD
        self._lead: complex | None = None  # from the car to the middle of the view, in metres east and north
        room_ahead_px = (0.5 + MOST_LEAD) * HEIGHT
        zoom = _clamp(room_ahead_px / (SIGHT_S * fastest_ms), *ZOOM_RANGE)
        if split:
            zoom *= SPLIT_ZOOM_GAIN
        self.px_per_m = snap_zoom(zoom * min(size[0] / WIDTH, size[1] / HEIGHT))

    def follow(self, x: float, y: float, vx: float, vy: float, station_m: float, dt: float) -> View:
        """The view of a car at (x, y), `dt` seconds after the last one."""
        wanted = self._wanted_lead(complex(vx, vy), station_m)
        if self._lead is None:
            self._lead = wanted
        else:
            self._lead += (wanted - self._lead) * -math.expm1(-dt / SMOOTHING_S)
        return View(x + self._lead.real, y + self._lead.imag, self.px_per_m, self._size)

    def _wanted_lead(self, velocity: complex, station_m: float) -> complex:
        """Half where the car is going, and half where the road goes."""
        here = self._track.pose_at(station_m)
        ahead = self._track.pose_at(station_m + ROAD_LEAD_M + abs(velocity) * LEAD_S)
        lead = (velocity * LEAD_S + complex(ahead.x - here.x, ahead.y - here.y)) / 2
        most_x, most_y = (self._most_lead * pixels / self.px_per_m for pixels in self._size)
        return complex(_clamp(lead.real, -most_x, most_x), _clamp(lead.imag, -most_y, most_y))


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
