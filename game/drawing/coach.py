"""The coach: the champion's line and braking points on the road, and its verdict on a lap."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.art.view import View
from game.drawing.readouts import signed, speed_in
from game.race.laps.coach import Loss, braking_zones
from game.race.laps.lap import Lap
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, NIGHT, TEXT, WARNING
from tracks.track import Pose, Track

VERDICT_WIDTH = 300
CHAMPION = "the champion"
"""The name of the coach's usual teacher."""
MOST_LOSSES = 3
"""The verdict names this many corners."""
_MOST_FAULTS = 2
"""The advice on a corner names this many faults."""

# The least differences from the champion that the advice mentions.
_NOTABLE_BRAKING_M = 8
_NOTABLE_DETOUR_M = 4
_NOTABLE_SPEED = 1.5  # in the player's units

_SAME_CORNER_M = 50  # braking this near to a corner's slowest point belongs to that corner
_LINE_WIDTH_M = 0.42
_DASH_POINTS = 2  # the length of a dash, and of a gap, in points of the lap
_BAR_HALF_LENGTH_M = 2.4  # half the length of the bar across a braking point
_NUMBER_INSIDE_M = 3.5  # from the road's inner edge to a corner's number


class CoachLine:
    """Green dashes under power, and solid red under braking."""

    def __init__(self, track: Track, champion: Lap) -> None:
        self._points = champion.points
        self._zones = braking_zones(champion)
        self._zone_starts = self._points[[zone[0] for zone in self._zones]]
        self._braking = np.zeros(len(self._points), bool)
        for zone in self._zones:
            self._braking[zone] = True
        in_dash = np.arange(len(self._points)) % (2 * _DASH_POINTS) < _DASH_POINTS
        self._drawn = self._braking | in_dash
        self._number_places = [_inside_of(track, (entry + leave) / 2) for entry, leave in track.corners]

    def speed_for_corner_ms(self, station_m: float) -> float:
        """The figure at the braking point for a corner or, if the champion does not brake there, its speed."""
        apart_m = np.abs(self._points["distance_m"] - station_m)
        zones = [zone for zone in self._zones if apart_m[zone].min() < _SAME_CORNER_M]
        zone = min(zones, key=lambda each: apart_m[each[-1]], default=apart_m.argmin())
        return float(self._points["speed_ms"][zone].min())

    def draw(self, canvas: Canvas, view: View, units: str) -> None:
        self._draw_line(canvas, view)
        self._draw_corner_numbers(canvas, view)
        for zone in np.flatnonzero(view.sees(self._zone_starts["x"], self._zone_starts["y"], 12)):
            self._draw_braking_point(canvas, view, self._zones[zone], units)

    def _draw_line(self, canvas: Canvas, view: View) -> None:
        x, y = self._points["x"], self._points["y"]
        width = max(round(_LINE_WIDTH_M * view.px_per_m), 2)
        shown = self._drawn & view.sees(x, y, 4)
        pixels = np.column_stack(view.to_screen(x, y))
        for i in np.flatnonzero(shown[:-1]).tolist():
            colour = WARNING if self._braking[i] else GOOD
            pygame.draw.aaline(canvas.surface, colour, pixels[i].tolist(), pixels[i + 1].tolist(), width)

    def _draw_corner_numbers(self, canvas: Canvas, view: View) -> None:
        for number, place in enumerate(self._number_places, 1):
            if view.sees(place.x, place.y, 4):
                at = canvas.units(view.to_screen(place.x, place.y))
                canvas.dot(at, 13, NIGHT)
                canvas.text(f"T{number}", at, 12, TEXT, BOLD, "center")

    def _draw_braking_point(self, canvas: Canvas, view: View, zone: np.ndarray, units: str) -> None:
        """A bar across the line, with a sign on the side that is nearer the road's edge."""
        point = self._points[zone[0]]
        cos, sin = math.cos(point.angle), math.sin(point.angle)

        def beside(left_m: float) -> Point:
            return canvas.units(view.to_screen(point.x - left_m * sin, point.y + left_m * cos))

        canvas.line([beside(-_BAR_HALF_LENGTH_M), beside(_BAR_HALF_LENGTH_M)], TEXT, 4)
        slowest_ms = self._points["speed_ms"][zone].min()
        text = f"BRAKE TO {speed_in(slowest_ms, units):.0f}"
        sign = FRect(0, 0, canvas.measure(text, 12, BOLD) + 14, 19)
        half_along_bar = abs(sin) * sign.width / 2 + abs(cos) * sign.height / 2
        away_m = _BAR_HALF_LENGTH_M + (half_along_bar + 4) * canvas.scale / view.px_per_m
        sign.center = beside(math.copysign(away_m, point.offset_m))
        canvas.panel(sign, WARNING, 255, 5)
        canvas.text(text, sign.center, 12, TEXT, BOLD, "center")


def _inside_of(track: Track, station_m: float) -> Pose:
    """A place off the road, on the inside of its bend."""
    sample = track.line[track.sample_at(station_m)]
    return track.pose_at(station_m, math.copysign(sample.half_width_m + _NUMBER_INSIDE_M, sample.curvature))


def advice(loss: Loss, units: str) -> str:
    """The first few things that went wrong in a corner, in the order that they happened."""
    slower_at_apex = speed_in(loss.apex_ms, units)
    slower_on_exit = speed_in(loss.exit_ms, units)
    faults = []
    if loss.early_m > _NOTABLE_BRAKING_M:
        faults.append(f"slowed {loss.early_m:.0f} m early")
    if slower_at_apex > _NOTABLE_SPEED:
        if loss.early_m < -_NOTABLE_BRAKING_M:
            faults.append(f"braked {-loss.early_m:.0f} m late")
        faults.append(f"{slower_at_apex:.0f} {units} down at the apex")
    if loss.longer_m > _NOTABLE_DETOUR_M:
        faults.append(f"drove {loss.longer_m:.0f} m further")
    if slower_on_exit > _NOTABLE_SPEED:
        faults.append(f"{slower_on_exit:.0f} {units} down on exit")
    if not faults:
        return "Slower on the way in or out"
    return ", ".join(faults[:_MOST_FAULTS]).capitalize()


def draw_verdict(
    canvas: Canvas, at: Point, anchor: str, losses: list[Loss], units: str, against: str = CHAMPION
) -> FRect:
    """The corners that cost most. Returns the box that it covers."""
    worst = losses[:MOST_LOSSES]
    height = 42 + 42 * len(worst) if worst else 66
    box = FRect(0, 0, VERDICT_WIDTH, height).move_to(**{anchor: at})
    left, right = box.left + 14, box.right - 14
    canvas.panel(box, alpha=238)
    canvas.text("COACH", (left, box.top + 20), 15, ACCENT, TITLE)
    canvas.text(f"Last lap against {against}", (right, box.top + 20), 12, MUTED, anchor="midright")
    if not worst:
        canvas.text("You lost nothing in any corner.", (left, box.top + 46), 14, face=MEDIUM)
    for row, loss in enumerate(worst):
        y = box.top + 47 + 42 * row
        canvas.text(f"Turn {loss.corner}", (left, y), 15, face=BOLD)
        canvas.text(f"{signed(loss.lost_s)} s", (right, y), 15, LOSS, BOLD, "midright")
        canvas.text(advice(loss, units), (left, y + 18), 12, MUTED, fit=right - left)
    return box
