"""Two drivers through one corner, side by side, over their speeds and the time gained along the lap."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from ai.bots.bot import AnyDriver, genome_of
from ai.trials.line import Line
from assets.wording import counted
from game.art.cars import CarArt
from game.art.view import View
from game.drawing.dusty_laps import DustyLaps, TrialPaths, dusty_laps
from game.drawing.framing import draw_scale, draw_stark, fade_scenery, paint_ground, road_between, view_of
from game.drawing.laps import PackReplay, around_corner, compare, unrolled, within
from game.drawing.legend import draw_speed_key
from game.drawing.overlay import BESIDE_ROAD_M, Overlay, Subject, car_outlines, waypoints_along
from game.drawing.readouts import speed_in, title_of
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes, padded
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT, WARNING, Colour
from physics.car_file import Chassis
from physics.course import Course
from tracks.track import Track


class Side(NamedTuple):
    """How one of the two drivers is shown."""

    letter: str
    colour: Colour
    livery: int
    pane: FRect


A = Side("A", ACCENT, 0, FRect(16, 62, 620, 372))
B = Side("B", (28, 196, 238), 6, FRect(644, 62, 620, 372))
SIDES = (A, B)

CHARTS = FRect(16, 442, 1248, 222)
SPEED_CHART = FRect(72, CHARTS.top + 30, 960, 84)
GAIN_CHART = FRect(72, CHARTS.top + 140, 960, 72)

_MARGIN_M = 9  # room round the centre line, in a pane
_FRAMED_M = 26  # a pane shows this much road on either side of the apex
_APEX_M = 8  # or only this much, if the pane must also show laps that run wide
_WIDE_LAP_WIDTH = 2.0
_CAR_OUTLINES = 6  # about this many along each path
_LEVEL_WITHIN_S = 0.005  # a smaller gain would be written as 0.00
_NUMBER_SPACING = 18  # a corner's number is left out if it would be this close to the last


class CornerComparison:
    """The still `picture` is slow to make. The two cars can then drive over it."""

    def __init__(
        self,
        course: Course,
        drivers: Sequence[AnyDriver],
        lines: Sequence[Line],
        trials: Sequence[TrialPaths],
        corner: int,
        size: tuple[int, int],
        units: str,
    ) -> None:
        self._track = course.track
        self._model = course.model
        self._lines = lines
        self._units = units
        self.stretch = around_corner(course.track, corner)
        self.corner = compare(lines, course.track.length_m, self.stretch)
        self.lap = compare(lines, course.track.length_m, (0, course.track.length_m))
        self.replay = PackReplay(lines, course.track.length_m, self.stretch)
        self.dusty_laps = [dusty_laps(course, each, self.stretch, self.stretch) for each in trials]
        self.picture = pygame.Surface(size)
        self.picture.fill(NIGHT)
        canvas = Canvas(self.picture, centred=True)

        pane = _pane(canvas, A).surface
        below_heading = FRect(0, 40 * canvas.scale, pane.width, pane.height - 52 * canvas.scale)
        framed = _framed(course.track, corner, np.concatenate([laps.departures for laps in self.dusty_laps]))
        self._view = view_of(framed, pane.size, below_heading, _MARGIN_M)
        self._cars = CarArt(course.model, self._view.px_per_m)
        ground = paint_ground(course.track, self._view, course.conditions.weather)
        fade_scenery(ground, course.track, self._view)
        for index, driver in enumerate(drivers):
            self._draw_pane(_pane(canvas, SIDES[index]), ground, index, driver)

        self._speed_axes = self._draw_charts(canvas, corner)
        _draw_result(canvas, CHARTS.top + 32, f"CORNER {corner}", self.corner.total_s)
        _draw_result(canvas, CHARTS.top + 132, "WHOLE LAP", self.lap.total_s)

    def draw_cars(self, canvas: Canvas, time_s: float) -> None:
        """Both cars in each pane, with the pane's own on top and ringed, and a dot for each on the speed chart."""
        states = self.replay.at(time_s).tolist()
        for index, side in enumerate(SIDES):
            pane = _pane(canvas, side).surface
            for car in (1 - index, index):
                self._cars.draw(pane, self._view, SIDES[car].livery, *states[car][:3])
            x, y, _, speed_ms, distance_m = states[index]
            pygame.draw.aacircle(pane, side.colour, self._view.to_screen(x, y), 4 * self._view.px_per_m, 2)
            at = self._speed_axes.at(distance_m % self._track.length_m, speed_in(speed_ms, self._units))
            canvas.dot(at, 5.5, NIGHT)
            canvas.dot(at, 4, side.colour)

    def _path(self, index: int) -> np.ndarray:
        return within(unrolled(self._lines[index], self._track.length_m), self.stretch)

    def _draw_pane(self, canvas: Canvas, ground: pygame.Surface, index: int, driver: AnyDriver) -> None:
        """One driver's waypoints, path and laps in dust, with the other's path in dots."""
        view = self._view
        path = self._path(index)
        other_path = self._path(1 - index)
        speeds = np.concatenate([path["speed_ms"], other_path["speed_ms"]])
        speed_range = (float(speeds.min()), float(speeds.max())) if len(speeds) else (0.0, 1.0)
        subject = Subject(
            title="",
            caption="",
            genome=genome_of(driver),
            line=self._lines[index],
            path=path,
            chassis=self._model.spec.chassis,
            only=waypoints_along(path, len(genome_of(driver))),
            speeds_ms=speed_range,
        )
        overlay = Overlay(
            self._units,
            outline_every_s=max(round(self.replay.seconds / _CAR_OUTLINES), 1),
            label_distance_m=BESIDE_ROAD_M,
        )
        canvas.surface.blit(ground)
        _draw_dusty_laps(canvas, view, self.dusty_laps[index])
        draw_stark(canvas, view, self._track, path)
        overlay.draw_shapes(canvas, view, subject)
        _draw_wide_cars(canvas, view, self.dusty_laps[index].departures, subject.chassis)
        for point in other_path[::2]:
            canvas.dot(canvas.units(view.to_screen(point["x"], point["y"])), 1.1, TEXT)

        heading = FRect(0, 0, canvas.width + 1, 40)
        key = FRect(canvas.width - 206, canvas.height - 46, 198, 38)
        scale = draw_scale(canvas, (key.left, key.top - 6), view.px_per_m, 90)
        on_line = (canvas.units(view.to_screen(x, y)) for x, y in path[["x", "y"]].tolist())
        line = [FRect(x - 6, y - 6, 12, 12) for x, y in on_line]
        tally = _draw_tally(canvas, self.dusty_laps[index])
        overlay.draw_labels(canvas, view, subject, [heading, key, scale, tally, *line])
        canvas.panel(key, alpha=238)
        bar = FRect(key.left + 12, key.top + 9, 174, 5)
        draw_speed_key(canvas, bar, *speed_range, self._units, f"Dots: {SIDES[1 - index].letter}")
        self._draw_heading(canvas, heading, index, driver)

    def _draw_heading(self, canvas: Canvas, box: FRect, index: int, driver: AnyDriver) -> None:
        canvas.panel(box, alpha=238, radius=0)
        canvas.panel(FRect(10, 8, 24, 24), SIDES[index].colour, 255, 6)
        canvas.text(SIDES[index].letter, (22, 20), 15, NIGHT, BOLD, "center")
        facts = canvas.text(self._facts(index), (box.right - 14, 20), 14, MUTED, MEDIUM, "midright")
        canvas.text(shortened(canvas, title_of(driver), 17, BOLD, facts.left - 60), (44, 20), 17, face=BOLD)

    def _facts(self, index: int) -> str:
        """A driver's lap time, and its speeds through the corner if it gets through."""
        line = self._lines[index]
        lap = f"Lap {line.lap_s(self._track.length_m):.2f} s" if line.complete else "Does not finish"
        speeds = speed_in(self.corner.speeds_ms[index], self._units)
        if not math.isfinite(speeds[-1]):
            return lap
        return f"{lap} · in {speeds[0]:.0f}, slowest {speeds.min():.0f}, out {speeds[-1]:.0f} {self._units}"

    def _draw_charts(self, canvas: Canvas, corner: int) -> Axes:
        """Speeds and the time gained, along the lap. Returns the axes of the speeds."""
        lap = self.lap
        whole_lap = (0, self._track.length_m)
        speeds = speed_in(lap.speeds_ms, self._units)
        speed_axes = Axes(canvas, SPEED_CHART, whole_lap, padded(speeds.ravel(), 5))
        gain_axes = Axes(canvas, GAIN_CHART, whole_lap, padded([0, *lap.gained_s], 0.1))
        canvas.panel(CHARTS, alpha=255)
        self._shade_stretch(canvas, gain_axes)
        speed_axes.draw_grid(4)
        gain_axes.draw_grid(3, "{:g} s")
        gain_axes.draw_level(0, MUTED)
        self._number_corners(canvas, gain_axes, corner)
        speed_axes.draw_series(lap.stations_m, speeds[1], B.colour, 1.4)
        speed_axes.draw_series(lap.stations_m, speeds[0], A.colour, 2.6)
        gain_axes.draw_series(lap.stations_m, lap.gained_s, TEXT, 2)
        self._title_charts(canvas)
        return speed_axes

    def _shade_stretch(self, canvas: Canvas, axes: Axes) -> None:
        """Mark the part of the lap that the panes show. It is in two pieces if it crosses the start line."""
        length_m = self._track.length_m
        for shift_m in (-length_m, 0, length_m):
            left, right = (axes.at(np.clip(end + shift_m, 0, length_m), 0)[0] for end in self.stretch)
            if right > left:
                canvas.panel(FRect(left, CHARTS.top + 6, right - left, CHARTS.height - 12), RAISED, 150, 4)

    def _number_corners(self, canvas: Canvas, axes: Axes, shown: int) -> None:
        y = SPEED_CHART.bottom + 12
        last_x = -math.inf
        for number, (entry, leave) in enumerate(self._track.corners, 1):
            x, _ = axes.at((entry + leave) / 2 % self._track.length_m, 0)
            if abs(x - last_x) > _NUMBER_SPACING or number == shown:
                canvas.text(str(number), (x, y), 12, TEXT if number == shown else MUTED, BOLD, "center")
                last_x = x
        canvas.text("Corner", (SPEED_CHART.left - 8, y), 12, MUTED, anchor="midright")

    def _title_charts(self, canvas: Canvas) -> None:
        x = canvas.text(f"SPEED, {self._units.upper()}", (CHARTS.left + 14, CHARTS.top + 17), 12, MUTED, BOLD).right
        for side, thickness in ((A, 3), (B, 1)):
            canvas.panel(FRect(x + 14, CHARTS.top + 16, 18, thickness), side.colour, 255, 0)
            x = canvas.text(side.letter, (x + 37, CHARTS.top + 17), 12, side.colour, BOLD).right
        # A falling curve starts at the top of its chart, so then the title goes at the bottom.
        y = GAIN_CHART.bottom - 7 if self.lap.total_s < 0 else GAIN_CHART.top + 7
        canvas.panel(FRect(GAIN_CHART.left, y - 9, 122, 18), PANEL, 255, 0)
        canvas.text("TIME GAINED BY A", (GAIN_CHART.left + 6, y), 12, MUTED, BOLD)


def _framed(track: Track, corner: int, departures: np.ndarray) -> np.ndarray:
    """Points to frame. The middle of the corner's turning is near the picture's, unless laps run wide far off."""
    entry_m, exit_m = track.corners[corner - 1]
    stations_m = np.linspace(entry_m, exit_m, 50)
    turning = np.abs([track.line[track.sample_at(station_m)].curvature for station_m in stations_m])
    apex_m = float(np.average(stations_m, weights=turning + 1e-9))
    if (np.abs(departures["distance_m"] - apex_m) > _FRAMED_M).any():
        at_apex = road_between(track, (apex_m - _APEX_M, apex_m + _APEX_M))
        return np.concatenate([at_apex, np.column_stack([departures["x"], departures["y"]])])
    road = road_between(track, (apex_m - _FRAMED_M, apex_m + _FRAMED_M))
    apex = road[len(road) // 2]
    return np.concatenate([road, apex - (road - apex) / 2])


def _draw_dusty_laps(canvas: Canvas, view: View, laps: DustyLaps) -> None:
    for group, colour, width in ((laps.tidy, MUTED, 1), (laps.wide, WARNING, _WIDE_LAP_WIDTH)):
        for lap in group:
            canvas.line([canvas.units(view.to_screen(x, y)) for x, y in lap[["x", "y"]].tolist()], colour, width)


def _draw_wide_cars(canvas: Canvas, view: View, points: np.ndarray, chassis: Chassis) -> None:
    """A red car where each wide lap leaves the road."""
    for outline in car_outlines(points, chassis):
        corners = np.column_stack(view.to_screen(outline.real, outline.imag)).tolist()
        pygame.draw.polygon(canvas.surface, WARNING, corners)
        pygame.draw.aalines(canvas.surface, NIGHT, True, corners)


def _draw_tally(canvas: Canvas, laps: DustyLaps) -> FRect:
    """How many laps run wide, under a pane's heading. Returns the box that it covers."""
    count = len(laps.tidy) + len(laps.wide)
    if not count:
        return FRect()
    tally = f"Runs wide of the road on {len(laps.wide)} of {counted(count, 'lap')} in dust"
    box = FRect(8, 48, canvas.measure(tally, 14, MEDIUM) + 24, 28)
    canvas.panel(box, WARNING if laps.wide else PANEL, 238, 6)
    canvas.text(tally, box.center, 14, TEXT, MEDIUM, "center")
    return box


def _draw_result(canvas: Canvas, y: float, name: str, gained_by_a_s: float) -> None:
    x = SPEED_CHART.right + 34
    canvas.text(name, (x, y), 12, MUTED, BOLD)
    if math.isnan(gained_by_a_s):
        canvas.text("No time", (x, y + 32), 32, TEXT, TITLE)
    elif abs(gained_by_a_s) < _LEVEL_WITHIN_S:
        canvas.text("Level", (x, y + 32), 32, TEXT, TITLE)
    else:
        winner = A if gained_by_a_s > 0 else B
        canvas.text(f"{winner.letter} by {abs(gained_by_a_s):.2f} s", (x, y + 32), 32, winner.colour, TITLE, fit=180)


def _pane(canvas: Canvas, side: Side) -> Canvas:
    """A canvas that clips to one driver's half, at the same scale."""
    left, top = canvas.pixels(side.pane.topleft)
    width, height = (max(int(extent * canvas.scale), 1) for extent in side.pane.size)
    surface = canvas.surface.subsurface(int(left), int(top), width, height)
    return Canvas.at_scale(surface, canvas.scale)
