"""The coach: the champion's line and braking points on the road, and its verdict on a lap."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.art.view import View
from game.drawing.readouts import signed, speed_in
from game.race.coach import Loss, braking_zones
from game.race.lap import Lap
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, NIGHT, TEXT, WARNING
from tracks.track import Track

VERDICT_WIDTH, MOST_LOSSES = 300, 3
_BAR_M = 2.4


class CoachLine:
    """Green dashes under power, and solid red under braking."""

    def __init__(self, track: Track, champion: Lap) -> None:
        self._points, self._zones = champion.points, braking_zones(champion)
        self._braking = np.zeros(len(self._points), bool)
        for zone in self._zones:
            self._braking[zone] = True
        self._drawn = self._braking | (np.arange(len(self._points)) % 4 < 2)
        self._turns = []
        for entry, leave in track.corners:
            middle = track.line[track.sample_at((entry + leave) / 2)]
            inside_m = math.copysign(middle.half_width_m + 3.5, middle.curvature)
            self._turns.append(track.pose_at((entry + leave) / 2, inside_m))

    def draw(self, canvas: Canvas, view: View, units: str) -> None:
        points, width = self._points, max(round(0.42 * view.px_per_m), 2)
        shown = np.flatnonzero((self._drawn & view.sees(points["x"], points["y"], 4))[:-1]).tolist()
        ends = np.column_stack(view.to_screen(points["x"], points["y"]))
        for i in shown:
            colour = WARNING if self._braking[i] else GOOD
            pygame.draw.aaline(canvas.surface, colour, ends[i].tolist(), ends[i + 1].tolist(), width)
        for number, turn in enumerate(self._turns, 1):
            if view.sees(turn.x, turn.y, 4):
                at = canvas.units(view.to_screen(turn.x, turn.y))
                canvas.dot(at, 13, NIGHT)
                canvas.text(f"T{number}", at, 12, TEXT, BOLD, "center")
        for zone in self._zones:
            if view.sees(points[zone[0]].x, points[zone[0]].y, 12):
                self._draw_braking_point(canvas, view, zone, units)

    def _draw_braking_point(self, canvas: Canvas, view: View, zone: np.ndarray, units: str) -> None:
        point = self._points[zone[0]]

        def beside(left_m: float) -> Point:
            x, y = point.x - left_m * math.sin(point.angle), point.y + left_m * math.cos(point.angle)
            return canvas.units(view.to_screen(x, y))

        canvas.line([beside(-_BAR_M), beside(_BAR_M)], TEXT, 4)
        text = f"BRAKE TO {speed_in(self._points['speed_ms'][zone].min(), units):.0f}"
        box = FRect(0, 0, canvas.measure(text, 12, BOLD) + 14, 19)
        reach = abs(math.sin(point.angle)) * box.width / 2 + abs(math.cos(point.angle)) * box.height / 2
        box.center = beside(math.copysign(_BAR_M + (reach + 4) * canvas.scale / view.px_per_m, point.offset_m))
        canvas.panel(box, WARNING, 255, 5)
        canvas.text(text, box.center, 12, TEXT, BOLD, "center")


def advice(loss: Loss, units: str) -> str:
    apex, leaving = speed_in(loss.apex_ms, units), speed_in(loss.exit_ms, units)
    faults = [
        f"slowed {loss.early_m:.0f} m early" if loss.early_m > 8 else "",
        f"braked {-loss.early_m:.0f} m late" if loss.early_m < -8 and apex > 1.5 else "",
        f"{apex:.0f} {units} down at the apex" if apex > 1.5 else "",
        f"drove {loss.longer_m:.0f} m further" if loss.longer_m > 4 else "",
        f"{leaving:.0f} {units} down on exit" if leaving > 1.5 else "",
    ]
    return (", ".join([fault for fault in faults if fault][:2]) or "slower on the way in or out").capitalize()


def draw_verdict(canvas: Canvas, at: Point, anchor: str, losses: list[Loss], units: str) -> FRect:
    """The corners that cost most."""
    worst = losses[:MOST_LOSSES]
    box = FRect(0, 0, VERDICT_WIDTH, 42 + 42 * len(worst) if worst else 66).move_to(**{anchor: at})
    left, right = box.left + 14, box.right - 14
    canvas.panel(box, alpha=238)
    canvas.text("COACH", (left, box.top + 20), 15, ACCENT, TITLE)
    canvas.text("Last lap against the champion", (right, box.top + 20), 12, MUTED, anchor="midright")
    if not worst:
        canvas.text("You lost nothing in any corner.", (left, box.top + 46), 14, face=MEDIUM)
    for row, loss in enumerate(worst):
        y = box.top + 47 + 42 * row
        canvas.text(f"Turn {loss.corner}", (left, y), 15, face=BOLD)
        canvas.text(f"{signed(loss.lost_s)} s", (right, y), 15, LOSS, BOLD, "midright")
        canvas.text(advice(loss, units), (left, y + 18), 12, MUTED, fit=right - left)
    return box
