"""The library's card of one driver: how it was bred, its line and its times."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver, is_outdated, is_timed
from ai.trials.line import Line
from assets.wording import counted
from game.drawing.outline import TrackMap
from game.drawing.readouts import record_of, title_of
from game.drawing.speed_colours import speed_colours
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
    track_map = TrackMap(canvas, course.track, FRect(box.left + 8, box.top + 68, box.width - 16, box.height - 190))
    track_map.draw(dark=True)
    if not driver:
        return
    _draw_heading(canvas, box, driver, profiles)
    if line:
        _draw_line(canvas, track_map, line)
    timed = is_timed(driver, course)
    facts = _facts(driver, timed)
    width = (box.width - 36) / len(facts)
    for column, (name, value) in enumerate(facts.items()):
        x = box.left + 18 + width * column
        canvas.text(name, (x, box.bottom - 104), 13, MUTED, fit=width - 6)
        canvas.text(value, (x, box.bottom - 82), 20, face=BOLD, fit=width - 6)
    canvas.text(_for_commands(driver), (box.left + 18, box.bottom - 20), 12, MUTED, fit=box.width - 36)
    foot = box.left + 18, box.bottom - 46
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
        bred = f"Bred for {counted(driver.generation, 'generation')}"
    bred = " · ".join(filter(None, [bred, *unusual_terms(driver.weather, driver.tyres), driver.fitness]))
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
    laps_s = {"Average lap": driver.mean_s, "Best lap": driver.best_s, "Worst lap": driver.worst_s}
    facts = {name: f"{time_s:.2f} s" if time_s else "–" for name, time_s in laps_s.items()}
    facts["Valid laps"] = f"{driver.valid_share:.0%}"
    if driver.style == "stunt":
        facts["Jump score"] = f"{driver.jump_m2:.1f}"
    return facts if timed else dict.fromkeys(facts, "…")


def _for_commands(driver: Driver) -> str:
    """The id that commands know it by, and what it takes to breed it again."""
    cars = f"{counted(driver.population, 'car')}, " if driver.population else ""  # a search file's may be unknown
    recipe = f" · {driver.method}, {cars}seed {driver.seed}" if driver.method else ""
    return f"Id {driver.id} · {len(driver.waypoints)} waypoints{recipe}"
