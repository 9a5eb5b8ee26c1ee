"""What a driver needs to know during a race."""

import math

from pygame import FRect

from game.art.liveries import LIVERIES
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, ordinal, speed_in
from game.race.race import COUNTDOWN_S, Race, Score
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT, WARNING, Colour
from physics.jit import Record

EDGE = 16
GO_GREEN: Colour = (60, 214, 110)


def draw_hud(canvas: Canvas, race: Race, score: Score, units: str) -> list[FRect]:
    """Draw the four corners of the screen, and return the boxes that they cover."""
    car, standings = race.cars[score.index], race.standings()
    right, bottom = canvas.width - EDGE, canvas.height - EDGE
    position, times = FRect(EDGE, EDGE, 196, 76), FRect(right - 186, EDGE, 186, 112)
    minimap, dial = FRect(EDGE, bottom - 146, 196, 146), FRect(right - 186, bottom - 128, 186, 128)
    _position(canvas, position, race, score, standings.index(score) + 1)
    _times(canvas, times, race, score, car)
    _minimap(canvas, minimap, race, score)
    _dial(canvas, dial, race, car, units)
    return [position, times, minimap, dial, _neighbours(canvas, position, standings, score)]


def _position(canvas: Canvas, box: FRect, race: Race, score: Score, place: int) -> None:
    canvas.panel(box)
    number = canvas.text(str(place), (box.left + 13, box.centery), 56, ACCENT, TITLE)
    canvas.text(ordinal(place)[-2:].upper(), (number.right + 1, box.centery - 11), 17, ACCENT, TITLE)
    canvas.text(f"/{len(race.scores)}", (number.right, box.centery + 12), 17, MUTED, TITLE)
    canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
    lap = f"{min(len(score.laps) + 1, race.laps)}/{race.laps}"
    canvas.text(lap, (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=64)


def _neighbours(canvas: Canvas, above: FRect, standings: list[Score], score: Score) -> FRect:
    first = max(min(standings.index(score) - 2, len(standings) - 4), 0)
    shown = standings[first : first + 4]
    box = FRect(above.left, above.bottom + 6, 140, 21 * len(shown) + 10)
    canvas.panel(box, radius=8)
    for row, other in enumerate(shown):
        y, ink = box.top + 15.5 + 21 * row, ACCENT if other is score else TEXT
        canvas.text(str(first + row + 1), (box.left + 26, y), 13, MUTED, BOLD, "midright")
        canvas.panel(FRect(box.left + 33, y - 6, 4, 13), LIVERIES[other.entrant.livery].colour, 255, 2)
        canvas.text(other.entrant.name, (box.left + 44, y), 14, ink, MEDIUM, fit=88)
    return box


def _times(canvas: Canvas, box: FRect, race: Race, score: Score, car: Record) -> None:
    canvas.panel(box)
    now = score.laps[-1][0] if score.time_s is not None else race.time_s - car.lap.started_s
    canvas.text(
        "TIME" if car.lap.valid else "CUT", (box.left + 14, box.top + 25), 12, MUTED if car.lap.valid else WARNING, BOLD
    )
    canvas.text(clock(now), (box.right - 14, box.top + 25), 28, TEXT, TITLE, "midright", fit=118)
    total = clock(score.time_s or race.time_s) + (
        f" +{car.lap.penalty_s:.1f}" if car.lap.penalty_s and not score.time_s else ""
    )
    rows = {"LAST": clock(score.laps[-1][0] if score.laps else None), "BEST": clock(score.best_s), "RACE": total}
    for row, (name, value) in enumerate(rows.items()):
        canvas.text(name, (box.left + 14, box.top + 54 + 20 * row), 12, MUTED, BOLD)
        canvas.text(value, (box.right - 14, box.top + 54 + 20 * row), 15, TEXT, MEDIUM, "midright")


def _minimap(canvas: Canvas, box: FRect, race: Race, score: Score) -> None:
    canvas.panel(box)
    chart = TrackMap(canvas, race.track, box.inflate(-10, -10))
    chart.draw()
    xs, ys = (values.tolist() for values in chart.place(race.cars["x"], race.cars["y"]))
    for other in sorted(race.scores, key=lambda other: other is score):
        at, radius = (xs[other.index], ys[other.index]), 5.5 if other is score else 3.2
        canvas.dot(at, radius + 1.5, NIGHT)
        canvas.dot(at, radius, LIVERIES[other.entrant.livery].colour)


def _dial(canvas: Canvas, box: FRect, race: Race, car: Record, units: str) -> None:
    canvas.panel(box)
    left, width = box.left + 14, box.width - 28
    canvas.text(f"{speed_in(car.speed_ms, units):.0f}", (box.right - 52, box.top + 35), 52, TEXT, TITLE, "midright")
    canvas.text(units, (box.right - 48, box.top + 46), 15, MUTED, BOLD)
    canvas.panel(FRect(left, box.top + 22, 28, 30), RAISED, 255, 6)
    canvas.text("R" if car.reversing else str(car.gear + 1), (left + 13, box.top + 37), 21, ACCENT, TITLE, "center")
    lit = 20 * car.rpm / race.model.spec.engine.torque_curve[-1][0]
    for i in range(20):
        colour = RAISED if i >= lit else WARNING if i >= 17 else ACCENT
        canvas.panel(FRect(left + i * width / 20, box.top + 66, width / 20 - 2, 9), colour, 255, 1)
    tyres = 1 - max(car.wheels["wear"].max(), car.wheels["damage"].max())
    for row, (name, share) in enumerate((("TYRES", tyres), ("BODY", 1 - car.damage))):
        y = box.top + 92 + 18 * row
        canvas.text(name, (left, y), 11, MUTED, BOLD)
        canvas.panel(FRect(left + 46, y - 2, width - 46, 5), RAISED, 255, 2)
        canvas.panel(FRect(left + 46, y - 2, (width - 46) * share, 5), TEXT if share > 0.4 else WARNING, 255, 2)


def draw_lights(canvas: Canvas, time_s: float) -> None:
    """One more red light each second, then green."""
    if time_s > 1:
        return
    box = FRect(canvas.width / 2 - 126, 70, 252, 88)
    canvas.panel(box, NIGHT, 240, 20)
    for i in range(COUNTDOWN_S):
        at = (box.left + 50 + 76 * i, box.centery)
        lit = time_s + COUNTDOWN_S >= i
        canvas.dot(at, 31, RAISED)
        canvas.dot(at, 27, GO_GREEN if time_s >= 0 else WARNING if lit else PANEL)
        if time_s >= 0 or math.floor(time_s + COUNTDOWN_S) == i:
            canvas.text(
                "GO" if time_s >= 0 else str(COUNTDOWN_S - i), at, 28, NIGHT if time_s >= 0 else TEXT, TITLE, "center"
            )


def draw_banner(canvas: Canvas, headline: str, detail: str, warning: bool) -> None:
    width = max(canvas.measure(headline, 30, TITLE), canvas.measure(detail, 15, MEDIUM)) + 56
    box = FRect((canvas.width - width) / 2, 70, width, 74)
    canvas.panel(box, WARNING if warning else PANEL, 238)
    canvas.text(headline, (box.centerx, box.top + 27), 30, TEXT if warning else ACCENT, TITLE, "center")
    canvas.text(detail, (box.centerx, box.top + 55), 15, TEXT, MEDIUM, "center")
