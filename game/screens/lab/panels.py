"""The lab's read-outs: a run's figures, the key to its picture, and a driver's card."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import FRect

from ai.library import Driver
from ai.line import Line
from game.drawing.outline import TrackMap
from game.drawing.overlay import WAYPOINT_BLUE
from game.drawing.pack import BASELINE, CHAMPION, GHOST_BLUE, GHOSTS, draw_cross
from game.drawing.readouts import speed_colours
from game.storage.drivers import title_of
from game.training.session import RunState
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import scores
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT, WARNING
from tracks.track import Track


def draw_figures(canvas: Canvas, box: FRect, progress: RunState, generation: int) -> None:
    """The best and the mean of one generation, in a panel that has been drawn."""
    stunt, baseline = progress.assignment.settings.style == "stunt", progress.baseline_s
    values = scores(progress.history[generation - 1], stunt) if generation else (None, None)
    for column, (name, value, ink) in enumerate(zip(("BEST", "MEAN"), values, (ACCENT, TEXT), strict=True)):
        x = box.left + 16 + column * (box.width / 2 - 4)
        canvas.text(f"{name} {'JUMPS' if stunt else 'LAP'}", (x, box.top + 58), 12, MUTED, BOLD)
        text = "–" if value is None else f"{value:.2f} {'m²' if stunt else 's'}"
        canvas.text(text, (x - 2, box.top + 88), 38, ink, TITLE, fit=box.width / 2 - 24)
        if value and baseline and not stunt:
            change = f"{value / baseline - 1:+.1%} on the baseline".replace("-", "−")
            canvas.text(change, (x, box.top + 119), 13, MUTED, MEDIUM)


def draw_minimap(canvas: Canvas, box: FRect, track: Track, states: np.ndarray) -> None:
    canvas.panel(box)
    chart = TrackMap(canvas, track, box.inflate(-8, -8))
    chart.draw(dark=True)
    places = np.column_stack(chart.place(states[:, 0], states[:, 1])).tolist()
    for x, y in places[GHOSTS]:
        canvas.panel(FRect(x - 1, y - 1, 3, 3), GHOST_BLUE, 255, 0)
    for car, colour, radius in ((BASELINE, WARNING, 3.5), (CHAMPION, ACCENT, 4.5)) if places else ():
        canvas.dot(places[car], radius + 1, NIGHT)
        canvas.dot(places[car], radius, colour)


def draw_key(canvas: Canvas, bottom_right: tuple[float, float], ghosts: str, units: str) -> FRect:
    texts = (ghosts, "Crashed out", f"Waypoint: number, target {units}", "Where it began")
    widths = [canvas.measure(text, 12) + 34 for text in texts]
    box = FRect(bottom_right[0] - sum(widths) - 12, bottom_right[1] - 30, sum(widths) + 12, 30)
    canvas.panel(box)
    xs, y = (box.left + 19 + np.cumsum([0, *widths[:-1]])).tolist(), box.centery
    for x, text in zip(xs, texts, strict=True):
        canvas.text(text, (x + 12, y), 12)
    canvas.panel(FRect(xs[0] - 8, y - 4, 15, 8), GHOST_BLUE, 190, 3)
    draw_cross(canvas, (xs[1], y))
    canvas.panel(FRect(xs[2] - 7, y - 6, 13, 13), WAYPOINT_BLUE, 255, 0)
    canvas.panel(FRect(xs[2] - 6, y - 5, 11, 11), NIGHT, 200, 0)
    canvas.dot((xs[3] - 5, y + 2), 2.2, TEXT)
    canvas.line([(xs[3] - 5, y + 2), (xs[3], y - 3), (xs[3] + 6, y - 1)], TEXT)
    return box


def draw_driver_card(
    canvas: Canvas, box: FRect, track: Track, driver: Driver | None, line: Line | None, fingerprint: str
) -> None:
    canvas.panel(box)
    chart = TrackMap(canvas, track, FRect(box.left + 8, box.top + 68, 280, box.height - 100))
    chart.draw(dark=True)
    if not driver:
        return
    canvas.text(
        shortened(canvas, title_of(driver), 22, BOLD, box.width - 36), (box.left + 18, box.top + 28), 22, face=BOLD
    )
    bred = f"{driver.method} · generation {driver.generation} · population {driver.population} · seed {driver.seed}"
    bred = bred if driver.method else "Its file does not say how it was bred"
    canvas.text(shortened(canvas, bred, 13, MEDIUM, box.width - 36), (box.left + 18, box.top + 53), 13, MUTED, MEDIUM)
    if line:
        points = line.points[:: len(line.points) // 200 + 1]
        places = list(map(canvas.pixels, np.column_stack(chart.place(points["x"], points["y"])).tolist()))
        colours = speed_colours(points["speed_ms"], points["speed_ms"].min(), points["speed_ms"].max())
        for ends, colour in zip(pairwise(places + places[: line.complete]), colours, strict=False):
            pygame.draw.aaline(canvas.surface, colour, *ends, max(round(2.5 * canvas.scale), 1))
    timed = driver.timed_with == fingerprint
    laps = {"Mean lap": driver.mean_s, "Best lap": driver.best_s, "Worst lap": driver.worst_s}
    facts = {name: f"{time:.2f} s" if time else "–" for name, time in laps.items()}
    facts |= {"Valid laps": f"{driver.valid_share:.0%}", "Jumps": f"{driver.jump_m2:.2f} m²"}
    facts = {name: value if timed else "…" for name, value in facts.items()} | {"Waypoints": str(len(driver.waypoints))}
    for row, (name, value) in enumerate(facts.items()):
        y = box.top + 96 + 28 * row
        canvas.text(name, (box.left + 304, y), 15, MUTED)
        canvas.text(value, (box.right - 18, y), 15, face=BOLD, anchor="midright")
    note, ink = "Its line is lighter where it is faster.", MUTED
    if driver.fingerprint not in ("", fingerprint):
        note, ink = "Bred before the track, car or physics changed." + " Timed again since." * timed, ACCENT
    canvas.text(note, (box.left + 18, box.bottom - 20), 13, ink)
