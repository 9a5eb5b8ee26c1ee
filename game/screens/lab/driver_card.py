"""The library's card of one driver: how it was bred, its line and its times."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver, is_outdated, is_timed
from ai.trials.line import Line
from game.drawing.outline import TrackMap
from game.drawing.readouts import record_of, speed_colours, title_of
from game.liveries import scheme_of
from game.storage.profiles import Profiles
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED
from physics.course import Course, unusual_terms
from physics.state import STOCK

MOST_LINE_POINTS = 200


def draw_driver_card(
    canvas: Canvas,
    box: FRect,
    course: Course,
    driver: Driver | None,
    line: Line | None,
    profiles: Profiles,
) -> None:
    canvas.panel(box)
    track_map = TrackMap(canvas, course.track, FRect(box.left + 8, box.top + 68, 280, box.height - 100))
    track_map.draw(dark=True)
    if not driver:
        return
    _draw_heading(canvas, box, driver, profiles)
    if line:
        _draw_line(canvas, track_map, line)
    timed = is_timed(driver, course)
    for row, (name, value) in enumerate(_facts(driver, timed).items()):
        y = box.top + 96 + 28 * row
        canvas.text(name, (box.left + 304, y), 15, MUTED)
        canvas.text(value, (box.right - 18, y), 15, face=BOLD, anchor="midright")
    foot = box.left + 18, box.bottom - 20
    if is_outdated(driver, course):
        since = " Timed again since." if timed else ""
        canvas.text(f"Bred before the track, car or physics changed.{since}", foot, 13, ACCENT)
    elif driver.setup != STOCK:
        canvas.text(f"Set-up: {driver.setup}", foot, 13, ACCENT, fit=box.width - 36)
    elif line:
        canvas.text("Its line is lighter where it is faster.", foot, 13, MUTED)


def _draw_heading(canvas: Canvas, box: FRect, driver: Driver, profiles: Profiles) -> None:
    profile = profiles[driver.id]
    left = box.left + 18
    width = box.width - 36
    bred = "Its file does not say how it was bred"
    if driver.method:
        bred = f"{driver.method} · generation {driver.generation} · population {driver.population} · seed {driver.seed}"
    bred = " · ".join(filter(None, [*unusual_terms(driver.weather, driver.tyres), driver.fitness, bred]))
    if title_of(driver) != driver.id:
        bred += f" · id {driver.id}"  # which commands know it by
    record = canvas.text(record_of(profile), (box.right - 18, box.top + 30), 14, MUTED, anchor="midright")
    canvas.panel(FRect(left, box.top + 17, 6, 22), scheme_of(profile.livery).colour, 255, 3)
    name = shortened(canvas, title_of(driver), 22, BOLD, record.left - left - 26)
    canvas.text(name, (left + 14, box.top + 28), 22, face=BOLD)
    canvas.text(shortened(canvas, bred, 13, MEDIUM, width), (left, box.top + 53), 13, MUTED, MEDIUM)


def _draw_line(canvas: Canvas, track_map: TrackMap, line: Line) -> None:
    points = line.points[:: len(line.points) // MOST_LINE_POINTS + 1]
    places = np.column_stack(track_map.place(points["x"], points["y"])).tolist()
    if line.complete:
        places.append(places[0])
    speeds_ms = points["speed_ms"]
    colours = speed_colours(speeds_ms, speeds_ms.min(), speeds_ms.max())
    width_px = max(round(2.5 * canvas.scale), 1)
    for (start, end), colour in zip(pairwise(map(canvas.pixels, places)), colours, strict=False):
        pygame.draw.aaline(canvas.surface, colour, start, end, width_px)


def _facts(driver: Driver, timed: bool) -> dict[str, str]:
    laps_s = {"Mean lap": driver.mean_s, "Best lap": driver.best_s, "Worst lap": driver.worst_s}
    facts = {name: f"{time_s:.2f} s" if time_s else "–" for name, time_s in laps_s.items()}
    facts["Valid laps"] = f"{driver.valid_share:.0%}"
    facts["Jumps"] = f"{driver.jump_m2:.2f} m²"
    if not timed:
        facts = dict.fromkeys(facts, "…")
    facts["Waypoints"] = str(len(driver.waypoints))
    return facts
