"""North-up cameras that look down the road: one with a steady zoom, and one whose zoom follows the car's speed."""

import math

from pygame.math import clamp

from game.art.view import View
from game.storage.preferences import Zoom
from game.widgets.canvas import HEIGHT, layout_scale
from tracks.ground import TILE_M
from tracks.track import Track

# Zooms are in pixels per metre at 720p.
STEADY_ZOOM_RANGE = (6.25, 10.5)
SIGHT_S = 1.75
"""With a steady zoom, the fastest car sees about this far up the screen."""
SPLIT_ZOOM_RANGES = {2: (9.5, 12.0), 3: (8.5, 10.0), 4: (8.5, 10.0)}
"""The least and greatest zoom, by the number of players.

A car stays about 36 pixels long or more, and the corner signs warn of bends that are out of sight.
"""

STANDING_ZOOMS: dict[Zoom, float] = {"near": 26.0, "normal": 22.0, "far": 16.0}
HALF_ZOOM_MS = 60.0
"""The zoom halves by this speed. It falls more slowly than speed rises, so a faster car always looks faster."""
FIXED_ZOOM = 11.0
OVERLAY_ZOOM = 10.5
"""The closest zoom at which the overlay shows enough of a driver's line."""
PAINTED_ZOOM = 16.0
PAINTED_ZOOM_GROWTH = 0.55
"""The ground's zoom grows as this power of the window's size. In full, it could not be painted as fast as it passes."""
SPRITE_ZOOM = 13.0
"""Cars have twice as many texels as this asks for, which suits every zoom."""
ZOOM_SMOOTHING_S = 0.9
SETTLED_SHARE = 0.01
"""A zoom that is this near to a steady one takes it exactly, since a steady zoom is cheaper to draw."""

LEAD_S = 1.25
"""The camera looks at where the car will be after this long."""
ROAD_LEAD_M = 24
"""The camera looks this much further along the road, so that even a car at rest sees more ahead than behind."""
MOST_LEAD = 0.3
"""How far the car may be from the middle, as a share of the screen's width or height."""
SMOOTHING_S = 0.45


def snap_zoom(px_per_m: float) -> float:
    """The nearest zoom at which a ground tile is a whole number of pixels."""
    return max(round(px_per_m * TILE_M), 1) / TILE_M


def steady_zoom(fastest_ms: float, size: tuple[int, int], panes: int) -> float:
    """A zoom that lets the fastest car see far enough, in a pane of this size."""
    zoom = (0.5 + MOST_LEAD) * HEIGHT / (SIGHT_S * fastest_ms)
    if panes == 1:
        return clamp(zoom, *STEADY_ZOOM_RANGE) * layout_scale(size)
    return clamp(zoom, *SPLIT_ZOOM_RANGES[panes]) * 2 * layout_scale(size)  # a pane is half as wide as the window


class RaceCamera:
    """Follows a car at one zoom. That is the cheapest to draw, since the ground is painted at the same zoom."""

    def __init__(self, track: Track, size: tuple[int, int], px_per_m: float) -> None:
        self.px_per_m = snap_zoom(px_per_m)
        """The zoom that the ground is painted at."""
        self.sprite_px_per_m = self.px_per_m
        """The zoom that cars and dust are painted at."""
        self.covered_share = 0.0
        """The car keeps above this share of the screen's height, which the HUD covers at the bottom."""
        self._track = track
        self._size = size
        self._lead: complex | None = None  # from the car to the middle of the view, in metres east and north

    def follow(self, x: float, y: float, vx: float, vy: float, station_m: float, dt: float) -> View:
        """The view of a car at (x, y), `dt` seconds after the last one."""
        velocity = complex(vx, vy)
        px_per_m = self._zoom(abs(velocity), dt)
        wanted = self._within_screen(self._wanted_lead(velocity, station_m), px_per_m)
        most_north_m = (0.5 - self.covered_share) * self._size[1] / px_per_m
        wanted = complex(wanted.real, min(wanted.imag, most_north_m))
        lead = wanted if self._lead is None else self._lead + (wanted - self._lead) * share_of_the_way(dt, SMOOTHING_S)
        self._lead = self._within_screen(lead, px_per_m)
        return View(x + self._lead.real, y + self._lead.imag, px_per_m, self._size)

    def _zoom(self, speed_ms: float, dt: float) -> float:
        return self.px_per_m

    def _wanted_lead(self, velocity: complex, station_m: float) -> complex:
        """Half where the car is going, and half where the road goes."""
        here = self._track.pose_at(station_m)
        ahead = self._track.pose_at(station_m + ROAD_LEAD_M + abs(velocity) * LEAD_S)
        return (velocity * LEAD_S + complex(ahead.x - here.x, ahead.y - here.y)) / 2

    def _within_screen(self, lead: complex, px_per_m: float) -> complex:
        """The car keeps within an ellipse, and so out of the corners, where the HUD is."""
        most_x, most_y = (MOST_LEAD * pixels / px_per_m for pixels in self._size)
        return lead / max(math.hypot(lead.real / most_x, lead.imag / most_y), 1.0)


class LivingCamera(RaceCamera):
    """Close to a slow car and further from a fast one, by one rule for every car and track."""

    def __init__(self, track: Track, size: tuple[int, int], zoom: Zoom = "normal") -> None:
        self._scale = layout_scale(size)
        super().__init__(track, size, PAINTED_ZOOM * min(self._scale, self._scale**PAINTED_ZOOM_GROWTH))
        self.sprite_px_per_m = SPRITE_ZOOM * self._scale
        self.zoom = zoom
        self.shows_overlay = False
        self._shown_px_per_m: float | None = None

    def _zoom(self, speed_ms: float, dt: float) -> float:
        is_fixed = self.zoom == "fixed"
        steady = snap_zoom((OVERLAY_ZOOM if self.shows_overlay else FIXED_ZOOM) * self._scale)
        wanted = steady if is_fixed else self._scale * STANDING_ZOOMS[self.zoom] / (1 + speed_ms / HALF_ZOOM_MS)
        if self.shows_overlay:
            wanted = min(wanted, steady)
        shown = self._shown_px_per_m or wanted
        shown += (wanted - shown) * share_of_the_way(dt, ZOOM_SMOOTHING_S)
        has_settled = wanted == steady and abs(shown / steady - 1) < SETTLED_SHARE
        self._shown_px_per_m = steady if has_settled else shown
        return self._shown_px_per_m


def share_of_the_way(dt: float, smoothing_s: float) -> float:
    """The share of its way to a target that a smoothed value goes in `dt`, the same at any frame rate."""
    return -math.expm1(-dt / smoothing_s)
