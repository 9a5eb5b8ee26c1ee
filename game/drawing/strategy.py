"""The HUD of a race with rain or stops: the forecast, each car's tyres, and what a stop would cost."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from assets.wording import counted
from game.drawing.readouts import ordinal
from game.race.race import Race
from game.race.state import RaceState, Score
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, RAISED, TEXT, Colour
from physics.road.sky import LIGHT_RAIN, Sky
from physics.state import Compound

RAIN_BLUE: Colour = (96, 176, 255)
FADED_WEAR = 0.7
"""Tyres that are this worn have lost a quarter of their grip. The HUD counts the laps until then."""
CHIP_WIDTH = 36
_CHIPS: dict[Compound, tuple[str, Colour]] = {
    "standard": ("STD", TEXT),
    "soft": ("SOFT", LOSS),
    "wet": ("WET", RAIN_BLUE),
}
_FORECAST_S, _FORECAST_BARS, _RAIN_LEVELS = 180, 18, 10
_DAMP = 0.1
_ROW = 21
_LAPS_TO_JUDGE_WEAR = 0.25


def draw_chip(canvas: Canvas, middle_left: Point, tyres: Compound) -> FRect:
    name, colour = _CHIPS[tyres]
    box = FRect(middle_left[0], middle_left[1] - 7, CHIP_WIDTH, 14)
    canvas.panel(box, colour, 255, 7)
    canvas.text(name, box.center, 10, NIGHT, BOLD, "center")
    return box


def draw_tyres_in_tower(canvas: Canvas, middle_left: Point, race: RaceState, score: Score) -> None:
    """A car's tyres and how many stops it has made, or that it is in the pit lane."""
    x, y = middle_left
    if race.cars["lap"]["pitting"][score.index]:
        canvas.text("IN PIT", (x + 2, y), 12, ACCENT, BOLD)
        return
    draw_chip(canvas, middle_left, score.stints[-1])
    if score.stops_s:
        canvas.text(str(len(score.stops_s)), (x + CHIP_WIDTH + 5, y), 12, TEXT, BOLD)


def forecast_text(sky: Sky, now_s: float) -> str:
    change = sky.forecast(now_s).next_change(now_s)
    rain = "Light rain" if sky.shower.strength < LIGHT_RAIN else "Rain"
    if change:
        when = f"{max(round(change.in_s / 10), 1) * 10} s" if change.in_s < 100 else f"{change.in_s / 60:.0f} min"
        return f"{rain} in about {when}" if change.to_rain else f"Clearing in about {when}"
    if sky.rain(now_s):
        return f"{rain} to the flag"
    return "Drying" if sky.wetness(now_s) > _DAMP else "Dry to the flag"


def laps_left_in_tyres(race: RaceState, score: Score) -> float | None:
    """Laps until the tyres have faded, at the rate of this stint so far. None while it is too soon to tell."""
    car = race.cars[score.index]
    wear = float(car.wheels["wear"].max())
    stint_s = race.time_s - (score.stops_s[-1] if score.stops_s else 0.0)
    stint_laps = stint_s / max(race.time_s, 1) * car.lap.distance_m / race.track.length_m
    if stint_laps < _LAPS_TO_JUDGE_WEAR or not wear:
        return None
    return max(FADED_WEAR - wear, 0) / wear * stint_laps


def draw_strategy(canvas: Canvas, dial: FRect, race: RaceState, score: Score, pit_key: str) -> FRect:
    """A panel above the dial. With a `pit_key`, it is for a player who makes the calls."""
    makes_calls = bool(pit_key) and race.has_stops and score.time_s is None
    height = 14 + _ROW * (1 + 2 * makes_calls) + (_ROW + 20) * bool(race.sky)
    box = FRect(dial.left, dial.top - height - 6, dial.width, height)
    canvas.panel(box)
    row = FRect(box.left + 14, box.top + 7, box.width - 28, _ROW)
    if race.sky:
        _draw_forecast(canvas, row, race.sky, max(race.time_s, 0.0))
        row.top += _ROW + 20
    draw_chip(canvas, row.midleft, score.stints[-1])
    words, ink = _state_of_tyres(race, score)
    canvas.text(words, row.midright, 14, ink, MEDIUM, "midright")
    if makes_calls and isinstance(race, Race):
        _draw_call(canvas, row.move(0, _ROW), race, score, pit_key)
    return box


def _state_of_tyres(race: RaceState, score: Score) -> tuple[str, Colour]:
    laps = laps_left_in_tyres(race, score) if race.has_stops else None
    if laps is None:
        return "New" if race.has_stops else "No stops", MUTED
    if laps >= race.laps - race.cars["lap"]["distance_m"][score.index] / race.track.length_m:
        return "Good to the flag", TEXT
    if laps < 1:
        return "Fading" if laps else "Worn out", LOSS
    return f"Good for {counted(int(laps), 'lap')}", TEXT


def _draw_forecast(canvas: Canvas, row: FRect, sky: Sky, now_s: float) -> None:
    """Draw the forecast in words, and as bars for the rain of the next three minutes."""
    canvas.text(forecast_text(sky, now_s), row.midleft, 14, RAIN_BLUE, BOLD, fit=row.width)
    rains = sky.forecast(now_s).rain(now_s + np.linspace(0, _FORECAST_S, _FORECAST_BARS))
    bars = _rain_bars(tuple(np.ceil(rains * _RAIN_LEVELS).tolist()), row.width - 34, canvas.scale)
    canvas.image(bars, (row.left, row.bottom + 13), "bottomleft")
    canvas.text(f"{_FORECAST_S // 60} min", (row.right, row.bottom + 8), 11, MUTED, MEDIUM, "midright")


@lru_cache(maxsize=4)
def _rain_bars(levels: tuple[float, ...], width: float, scale: float) -> pygame.Surface:
    image = pygame.Surface((round(width * scale), round((2 + _RAIN_LEVELS) * scale)), pygame.SRCALPHA)
    step = image.width / len(levels)
    for number, level in enumerate(levels):
        height = round((2 + level) * scale)
        image.fill(RAIN_BLUE if level else RAISED, (number * step, image.height - height, step - 1.5 * scale, height))
    return image


def _draw_call(canvas: Canvas, row: FRect, race: Race, score: Score, pit_key: str) -> None:
    assert race.pits
    key = FRect(row.left, row.centery - 8, min(max(canvas.measure(pit_key, 11, BOLD) + 10, 18), 56), 16)
    canvas.panel(key, RAISED, 255, 4)
    canvas.text(pit_key, key.center, 11, TEXT, BOLD, "center", fit=key.width - 4)
    if tyres := race.pits.called_for(score.index):
        chip = draw_chip(canvas, (row.right - CHIP_WIDTH, row.centery), tyres)
        canvas.text("Stop for", (chip.left - 6, row.centery), 14, ACCENT, BOLD, "midright")
    else:
        canvas.text("Call a pit stop", row.midright, 14, TEXT, MEDIUM, "midright")
    row = row.move(0, _ROW)
    if race.cars["lap"]["pitting"][score.index]:
        words = "In the pit lane"
    elif not race.pits.is_open_to(score.index):
        words = "No pit lane before the flag"
    else:
        words = f"A stop loses ~{race.pits.losses_s[score.index]:.0f} s, rejoin {ordinal(race.place_after_stop(score))}"
    canvas.text(words, row.midright, 13, MUTED, MEDIUM, "midright", fit=row.width)
