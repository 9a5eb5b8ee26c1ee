"""What a driver needs to know during a race."""

import math
from typing import Any

from pygame import FRect

from game.art.liveries import LIVERIES
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, ordinal, signed, speed_in
from game.race.race import COUNTDOWN_S, ENDLESS, RaceState, Score
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, MUTED, NIGHT, PANEL, RAISED, TEXT, WARNING, Colour
from tracks.track import GRID_SLOTS

EDGE = 16
GAPS_FROM_S = 5.0
"""Until the whole grid has passed pole position, there is nothing to time it against."""


def draw_hud(canvas: Canvas, race: RaceState, score: Score, units: str, rows: int = GRID_SLOTS) -> list[FRect]:
    """Draw the four corners of the screen, with so many `rows` of standings. Returns the boxes that they cover."""
    standings, position = race.standings(), FRect(EDGE, EDGE, 196, 76)
    _position(canvas, position, race, score, standings.index(score) + 1)
    return [position, _tower(canvas, race, standings, score, rows), *draw_instruments(canvas, race, score, units)]


def draw_instruments(canvas: Canvas, race: RaceState, score: Score, units: str) -> list[FRect]:
    """The three corners that are the same in every mode: the times, the map and the dial."""
    right, bottom, car = canvas.width - EDGE, canvas.height - EDGE, race.cars[score.index]
    times = FRect(right - 186, EDGE, 186, 92 if race.laps == ENDLESS else 112)
    minimap, dial = FRect(EDGE, bottom - 146, 196, 146), FRect(right - 186, bottom - 128, 186, 128)
    _times(canvas, times, race, score, car)
    _minimap(canvas, minimap, race, score)
    _dial(canvas, dial, race, car, units)
    return [times, minimap, dial]


def tower_row(place: int) -> FRect:
    """The box of one line of the standings; 0 is the leader's."""
    return FRect(EDGE + 4, EDGE + 87 + 19 * place, 162, 19)


def _position(canvas: Canvas, box: FRect, race: RaceState, score: Score, place: int) -> None:
    canvas.panel(box)
    number = canvas.text(str(place), (box.left + 13, box.centery), 56, ACCENT, TITLE)
    canvas.text(ordinal(place)[-2:].upper(), (number.right + 1, box.centery - 11), 17, ACCENT, TITLE)
    canvas.text(f"/{len(race.scores)}", (number.right, box.centery + 12), 17, MUTED, TITLE)
    canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
    lap = f"{min(len(score.laps) + 1, race.laps)}" + (f"/{race.laps}" if race.laps < ENDLESS else "")
    canvas.text(lap, (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=64)


def _tower(canvas: Canvas, race: RaceState, standings: list[Score], score: Score, rows: int) -> FRect:
    """The leader, and those nearest to `score`."""
    if len(standings) == 1:
        return FRect()
    own = standings.index(score)
    places = sorted(sorted(range(len(standings)), key=lambda place: place and 1 + abs(place - own))[:rows])
    box = tower_row(0).union(tower_row(len(places) - 1)).inflate(8, 10)
    canvas.panel(box, radius=8)
    for line, place in enumerate(places):
        row, other = tower_row(line), standings[place]
        ink = ACCENT if other is score or other.entrant.is_player else TEXT
        if other is score:
            canvas.panel(row, RAISED, 255, 5)
        canvas.text(str(place + 1), (row.left + 20, row.centery), 12, MUTED, BOLD, "midright")
        canvas.panel(FRect(row.left + 26, row.centery - 6, 4, 12), LIVERIES[other.entrant.livery].colour, 255, 2)
        canvas.text(other.entrant.name, (row.left + 36, row.centery), 13, ink, MEDIUM, fit=76)
        canvas.text(gap_text(race, score, other), (row.right - 5, row.centery), 12, MUTED, MEDIUM, "midright")
    return box


def gap_text(race: RaceState, score: Score, other: Score) -> str:
    """How far `other` is behind `score`: negative if it is ahead."""
    if other is score or race.time_s < GAPS_FROM_S:
        return ""
    if other.time_s is not None:
        return "done" if score.time_s is None else signed(other.time_s - score.time_s, 1)
    distances = race.cars["lap"]["distance_m"]
    if laps := int((distances[score.index] - distances[other.index]) / race.track.length_m):
        return f"{signed(laps, 0)} lap{'s' * (abs(laps) > 1)}"
    gap_s = abs(race.gaps_s[other.index] - race.gaps_s[score.index])
    return signed(math.copysign(gap_s, distances[score.index] - distances[other.index]), 1)


def _times(canvas: Canvas, box: FRect, race: RaceState, score: Score, car: Any) -> None:
    canvas.panel(box)
    now = score.laps[-1][0] if score.time_s is not None else race.time_s - car.lap.started_s
    canvas.text(
        "TIME" if car.lap.valid else "CUT", (box.left + 14, box.top + 25), 12, MUTED if car.lap.valid else WARNING, BOLD
    )
    canvas.text(clock(now), (box.right - 14, box.top + 25), 28, TEXT, TITLE, "midright", fit=118)
    total = clock(score.time_s or race.time_s) + (
        f" +{car.lap.penalty_s:.1f}" if car.lap.penalty_s and not score.time_s else ""
    )
    rows = {"LAST": clock(score.laps[-1][0] if score.laps else None), "BEST": clock(score.best_s)}
    rows |= {"RACE": total} if race.laps < ENDLESS else {}
    for row, (name, value) in enumerate(rows.items()):
        canvas.text(name, (box.left + 14, box.top + 54 + 20 * row), 12, MUTED, BOLD)
        canvas.text(value, (box.right - 14, box.top + 54 + 20 * row), 15, TEXT, MEDIUM, "midright")


def _minimap(canvas: Canvas, box: FRect, race: RaceState, score: Score) -> None:
    canvas.panel(box)
    chart = TrackMap(canvas, race.track, box.inflate(-10, -10))
    chart.draw()
    xs, ys = (values.tolist() for values in chart.place(race.cars["x"], race.cars["y"]))
    for other in sorted(race.scores, key=lambda other: other is score):
        at, radius = (xs[other.index], ys[other.index]), 5.5 if other is score else 3.2
        canvas.dot(at, radius + 1.5, NIGHT)
        canvas.dot(at, radius, LIVERIES[other.entrant.livery].colour)


def _dial(canvas: Canvas, box: FRect, race: RaceState, car: Any, units: str) -> None:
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


def _top(canvas: Canvas) -> float:
    """Where the lights and banners go. Half of a split screen has less room between its corners."""
    return 70 if canvas.width > 1000 else 136


def draw_lights(canvas: Canvas, time_s: float) -> None:
    """One more red light each second, then green."""
    if time_s > 1:
        return
    box = FRect(canvas.width / 2 - 126, _top(canvas), 252, 88)
    canvas.panel(box, NIGHT, 240, 20)
    for i in range(COUNTDOWN_S):
        at = (box.left + 50 + 76 * i, box.centery)
        lit = time_s + COUNTDOWN_S >= i
        canvas.dot(at, 31, RAISED)
        canvas.dot(at, 27, GOOD if time_s >= 0 else WARNING if lit else PANEL)
        if i == (1 if time_s >= 0 else math.floor(time_s + COUNTDOWN_S)):
            canvas.text(
                "GO" if time_s >= 0 else str(COUNTDOWN_S - i), at, 28, NIGHT if time_s >= 0 else TEXT, TITLE, "center"
            )


def draw_banner(canvas: Canvas, headline: str, detail: str, warning: bool) -> None:
    width = max(canvas.measure(headline, 30, TITLE), canvas.measure(detail, 15, MEDIUM)) + 56
    width = min(width, canvas.width - 384)
    box = FRect((canvas.width - width) / 2, _top(canvas), width, 74)
    canvas.panel(box, WARNING if warning else PANEL, 238)
    canvas.text(headline, (box.centerx, box.top + 27), 30, TEXT if warning else ACCENT, TITLE, "center")
    canvas.text(detail, (box.centerx, box.top + 55), 15, TEXT, MEDIUM, "center", fit=width - 20)


def draw_tag(canvas: Canvas, pixel: Point, text: str, colour: Colour, ink: Colour = NIGHT) -> None:
    """A name under a car."""
    (x, y), width = canvas.units(pixel), canvas.measure(text, 13, TITLE) + 16
    canvas.panel(FRect(x - width / 2, y + 22, width, 19), colour, 255, 6)
    canvas.text(text, (x - 1, y + 31.5), 13, ink, TITLE, "center")
