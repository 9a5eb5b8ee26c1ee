"""The read-outs round the picture of a run. Each that varies in size returns the box that it covers."""

from collections.abc import Mapping

import numpy as np
from pygame import FRect

from ai.trials.fitness import Weights
from assets.wording import counted, quicker_than
from game.drawing.ghosts import family_colour
from game.drawing.legend import WAYPOINT_BLUE
from game.drawing.outline import TrackMap
from game.drawing.pack import Pack
from game.drawing.show import BASELINE, CHAMPION, GHOSTS
from game.jobs import Progress
from game.screens.kit.waiting import in_words
from game.screens.lab.history_chart import draw_history, scores
from game.training.run import Assignment
from game.training.session import RunState, TrainingSession
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT, WARNING, Colour
from physics.state import STOCK, Setup
from tracks.track import Track


def draw_title(canvas: Canvas, assignment: Assignment, name: str, setup: Setup) -> FRect:
    """`name` is the driver's, if it has one yet, and `setup` is that of the champion on show."""
    settings = assignment.settings
    title = " · ".join(filter(None, [name[:20], assignment.course.track.name, assignment.course.model.name])).upper()
    start = "from random" if settings.from_random else f"{settings.method} search"
    about = (
        f"{assignment.bred_for.capitalize()} · {settings.population} cars a generation · {start} · seed {settings.seed}"
    )
    chosen = f"Set-up: {setup}" if settings.setup == "evolve" or setup != STOCK else ""
    widest = max(canvas.measure(title, 24, TITLE), canvas.measure(about, 13), canvas.measure(chosen, 13, MEDIUM))
    box = FRect(16, 16, min(widest, 500) + 32, 82 if chosen else 62)
    canvas.panel(box)
    canvas.text(chosen, (32, 82), 13, ACCENT, MEDIUM)
    canvas.text(title, (32, 38), 24, face=TITLE, fit=500)
    canvas.text(about, (32, 62), 13, MUTED)
    return box


def draw_news(canvas: Canvas, room: FRect, text: str, plate: Colour, ink: Colour) -> FRect:
    """Draw a piece of news in the top right corner of `room`."""
    wrap = room.width - 32
    width, height = canvas.extent(text, 16, MEDIUM, wrap)
    box = FRect(room.right - width - 32, room.top, width + 32, height + 22)
    canvas.panel(box, plate, 250)
    canvas.text(text, box.center, 16, ink, MEDIUM, "center", wrap)
    return box


def draw_figures(canvas: Canvas, box: FRect, training: TrainingSession, state: RunState, generation: int) -> None:
    """What the run is doing, the best and the mean of one generation, and the laps driven."""
    canvas.panel(box, alpha=255)
    canvas.text(training.status.upper(), (box.left + 16, box.top + 25), 19, WARNING if state.problem else ACCENT, TITLE)
    if training.place:
        place = f"Run {training.place}"
        if training.alive:
            place += f" · {max(state.assignment.seconds - state.trained_s, 0):.0f} s left"
        canvas.text(place, (box.right - 16, box.top + 25), 13, anchor="midright")
    best, mean = scores(state.history[generation - 1], state.assignment.is_stunt) if generation else (None, None)
    column = FRect(box.left + 16, box.top + 58, box.width / 2 - 24, 70)
    summary = state.history[generation - 1] if generation else None
    if summary and summary.furthest_m is not None and best is None:
        canvas.text("FURTHEST", column.topleft, 12, MUTED, BOLD)
        canvas.text(
            f"{summary.furthest_m:,.0f} m", (column.left - 2, column.top + 30), 38, ACCENT, TITLE, fit=column.width
        )
        lap = f"A lap is {state.assignment.course.track.length_m:,.0f} m"
        canvas.text(lap, (column.left, column.top + 61), 13, MUTED, MEDIUM)
    else:
        _draw_score(
            canvas, column, "FITTEST CAR'S" if state.assignment.settings.weights else "BEST", best, ACCENT, state
        )
    _draw_score(canvas, column.move(box.width / 2 - 4, 0), "MEAN", mean, TEXT, state)
    work = f"The run has driven {counted(state.laps, 'lap')}."
    if summary and summary.finished is not None:
        cars = state.assignment.settings.population
        work = f"{round(summary.finished * cars) or 'None'} of {cars} cars finished every lap of the trial."
    canvas.text(work, (box.left + 16, box.bottom - 19), 13, fit=box.width - 32)


def _draw_score(canvas: Canvas, box: FRect, name: str, score: float | None, ink: Colour, state: RunState) -> None:
    stunt = state.assignment.is_stunt
    measure, unit = ("JUMPS", "m²") if stunt else ("LAP", "s")
    canvas.text(f"{name} {measure}", box.topleft, 12, MUTED, BOLD)
    figure = "–" if score is None else f"{score:.2f} {unit}"
    canvas.text(figure, (box.left - 2, box.top + 30), 38, ink, TITLE, fit=box.width)
    if score and state.baseline_s and not stunt:
        change = f"{quicker_than(score, state.baseline_s)} than baseline".capitalize()
        canvas.text(change, (box.left, box.top + 61), 13, MUTED, MEDIUM, fit=box.width)


def own_fitness_news(weights: Weights, fittest: Mapping[str, float]) -> str:
    forms = {
        "wear": "{:.1%} tyre wear",
        "contact": "{:.1f} hits",
        "air": "{:.1f} s of air",
        "slide": "{:.1f} s sliding",
    }
    weighed = [forms[name].format(amount) for name, amount in fittest.items() if getattr(weights, name)]
    return f"The fittest, each lap: {', '.join(weighed)}" if weighed else f"Bred for {weights}"


def draw_waiting_card(canvas: Canvas, centre: Point, progress: Progress, about: str) -> FRect:
    """What the viewer is waiting for, while there are no cars to watch."""
    box = FRect(0, 0, 440, 128).move_to(center=centre)
    canvas.panel(box, alpha=245)
    canvas.text(in_words(progress), (box.centerx, box.top + 28), 20, face=BOLD, anchor="center", fit=box.width - 40)
    canvas.bar(FRect(box.left + 24, box.top + 52, box.width - 48, 8), progress.share)
    canvas.text(about, (box.left + 24, box.top + 74), 15, MUTED, anchor="topleft", wrap=box.width - 48)
    return box


def draw_help(canvas: Canvas, box: FRect, text: str) -> None:
    canvas.panel(box, alpha=240)
    canvas.text(text, (box.left + 16, box.centery), 14, wrap=box.width - 32)


def draw_chart(canvas: Canvas, box: FRect, state: RunState, up_to: int, marked: int | None) -> None:
    """`marked` is a generation that gets a line."""
    if state.baseline_s:
        baseline_s = None if state.assignment.is_stunt else state.baseline_s
        arrivals = [generation for generation, _ in state.arrivals]
        best_name = "Fittest" if state.assignment.settings.weights else "Best"
        draw_history(canvas, box, state.history[:up_to], baseline_s, marked, arrivals, best_name)
    else:
        canvas.text("Each generation's lap times will be drawn here.", box.center, 14, MUTED, anchor="center")


def draw_minimap(canvas: Canvas, box: FRect, track: Track, pack: Pack) -> None:
    canvas.panel(box)
    track_map = TrackMap(canvas, track, box.inflate(-8, -8))
    track_map.draw(dark=True)
    if not pack.show:
        return
    places = np.column_stack(track_map.place(pack.states[:, 0], pack.states[:, 1])).tolist()
    side_px = round(3 * canvas.scale)
    for ghost in np.flatnonzero(pack.show.running(pack.time_s) & pack.show.started(pack.time_s)).tolist():
        x, y = canvas.pixels(places[GHOSTS.start + ghost])
        canvas.surface.fill(family_colour(pack.show.families[ghost]), (x - 1, y - 1, side_px, side_px))
    for car, colour, radius in ((BASELINE, WARNING, 3.5), (CHAMPION, ACCENT, 4.5)):
        canvas.dot(places[car], radius + 1, NIGHT)
        canvas.dot(places[car], radius, colour)


def draw_key(canvas: Canvas, bottom_right: Point, ghosts: str, units: str) -> FRect:
    """What the marks in the picture mean. `ghosts` says whose the ghosts are."""
    entries = (
        (_draw_ghost_mark, ghosts),
        (_draw_waypoint_mark, f"Waypoint: number, target {units}"),
        (_draw_thread_mark, "Where it began"),
    )
    widths = [canvas.measure(text, 12) + 34 for _, text in entries]
    box = FRect(0, 0, sum(widths) + 12, 30)
    box.bottomright = bottom_right
    canvas.panel(box)
    x = box.left + 19
    for (draw_mark, text), width in zip(entries, widths, strict=True):
        draw_mark(canvas, (x, box.centery))
        canvas.text(text, (x + 12, box.centery), 12)
        x += width
    return box


def _draw_ghost_mark(canvas: Canvas, at: tuple[float, float]) -> None:
    x, y = at
    canvas.panel(FRect(x - 8, y - 4, 15, 8), family_colour(0), 255, 3)


def _draw_waypoint_mark(canvas: Canvas, at: tuple[float, float]) -> None:
    x, y = at
    canvas.panel(FRect(x - 7, y - 6, 13, 13), WAYPOINT_BLUE, 255, 0)
    canvas.panel(FRect(x - 6, y - 5, 11, 11), NIGHT, 200, 0)


def _draw_thread_mark(canvas: Canvas, at: tuple[float, float]) -> None:
    x, y = at
    canvas.dot((x - 5, y + 2), 2.2, TEXT)
    canvas.line([(x - 5, y + 2), (x, y - 3), (x + 6, y - 1)], TEXT)
