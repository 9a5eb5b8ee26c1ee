"""The ceremony at the end of a championship or a season."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from assets.wording import counted
from game.art.trophies import METALS
from game.drawing.confetti import MOST_PIECES, draw_confetti
from game.drawing.readouts import ordinal
from game.drawing.standings import draw_trophy
from game.liveries import scheme_of
from game.race.live import MOST_CATCH_UP_S
from game.race.points import Standing
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, HEIGHT, MEDIUM, TITLE, Canvas
from game.widgets.menu import GAP, Menu
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT
from physics.specs import CarModel

FLOOR = 548
STEPS = (FRect(515, 342, 250, 206), FRect(258, 368, 250, 180), FRect(772, 390, 250, 158))
"""The podium's steps, the winner's first."""
TROPHY_HEIGHTS = (186, 140, 124)
RISES_AT_S = (1.5, 0.8, 0.1)
RISING_S = 0.6
CHEER_AT_S = RISES_AT_S[0] + RISING_S
_CAR_UNITS_PER_M = 31


class Ceremony(NamedTuple):
    cup: str
    design: int  # the design of its trophies
    rows: Sequence[Standing]
    models: Sequence[CarModel | None]  # the cars of the first three; None if a car's file has gone
    own_place: int
    advice: str


class PodiumScreen(MenuScreen):
    """The steps rise in turn. Confetti falls only for a player on one of them."""

    music = "race"

    def __init__(self, app: Host, parent: Screen, ceremony: Ceremony, ways_on: Sequence[Action]) -> None:
        super().__init__(app, parent)
        self.ceremony = ceremony
        self._portraits = [Portraits(self) for _ in STEPS]
        self._time_s = 0.0
        self.menu = Menu(ways_on, FRect(640 - (len(ways_on) * (280 + GAP) - GAP) / 2, 610, 280, 48), row=True)

    def warm_up(self, surface: pygame.Surface) -> None:
        """Draw the end of the ceremony, when every car is on show."""
        self._time_s = CHEER_AT_S
        super().warm_up(surface)
        self._time_s = 0.0

    def update(self, dt: float) -> None:
        before_s = self._time_s
        self._time_s += min(dt, MOST_CATCH_UP_S)
        cues = dict.fromkeys(RISES_AT_S, "lap") | {CHEER_AT_S: "fanfare" if self._is_on_podium else "finish"}
        for at_s, sound in cues.items():
            if before_s <= at_s < self._time_s:
                self.app.audio.play(sound)

    @property
    def _is_on_podium(self) -> bool:
        return 0 < self.ceremony.own_place <= len(STEPS)

    def draw_behind(self, surface: pygame.Surface) -> None:
        surface.blit(_stage(surface.size))

    def draw_content(self, canvas: Canvas) -> None:
        ceremony = self.ceremony
        for index in range(min(len(ceremony.rows), len(STEPS))):
            self._draw_step(canvas, index)
        canvas.surface.blit(_stage(canvas.surface.size), *_below(canvas, FLOOR))
        if self._is_on_podium and self._time_s > CHEER_AT_S:
            self._draw_confetti(canvas, self._time_s - CHEER_AT_S)
        canvas.text(ceremony.cup.upper(), (640, 44), 20, MUTED, BOLD, "center")
        if self._time_s > CHEER_AT_S:
            canvas.text(
                self._headline().upper(), (640, 96), 56, ACCENT if self._is_on_podium else TEXT, TITLE, "center"
            )
        canvas.text(ceremony.advice, (640, 580), 17, TEXT, MEDIUM, "center", fit=1150)

    def _headline(self) -> str:
        place = self.ceremony.own_place
        own = self.ceremony.rows[place - 1].driver
        if own.is_player:
            return "You are the champion" if place == 1 else f"You finished {ordinal(place)}"
        return f"{own.name} is the champion" if place == 1 else f"{own.name} finished {ordinal(place)}"

    def _draw_step(self, canvas: Canvas, index: int) -> None:
        """A step of the podium, which rises through the floor."""
        row = self.ceremony.rows[index]
        to_go = 1 - min(max((self._time_s - RISES_AT_S[index]) / RISING_S, 0), 1)
        box = STEPS[index].move(0, (STEPS[index].height + TROPHY_HEIGHTS[index]) * to_go**3)
        canvas.panel(box.inflate(0, 20).move(0, 10), RAISED, 255, 8)
        canvas.panel(FRect(box.left, box.top, box.width, 7), METALS[index], 255, 3)
        draw_trophy(canvas, box.midtop, self.ceremony.design, index + 1, TROPHY_HEIGHTS[index])
        canvas.text(str(index + 1), (box.left + 32, box.top + 42), 46, METALS[index], TITLE, "center")
        ink = ACCENT if row.driver.is_player else TEXT
        canvas.text(row.driver.name.upper(), (box.left + 60, box.top + 33), 24, ink, TITLE, fit=box.width - 74)
        wins = row.places.count(1)
        record = counted(row.points, "point") + (f" · {counted(wins, 'win')}" if wins else "")
        canvas.text(record, (box.left + 60, box.top + 56), 14, MUTED, MEDIUM)
        if model := self.ceremony.models[index]:
            middle = box.centerx, (box.top + 66 + box.bottom) / 2
            self._portraits[index].draw(canvas, model, row.driver.livery, middle, _CAR_UNITS_PER_M)

    def _draw_confetti(self, canvas: Canvas, time_s: float) -> None:
        place = self.ceremony.own_place
        colours = (scheme_of(self.ceremony.rows[place - 1].driver.livery).colour, METALS[place - 1], TEXT)
        draw_confetti(canvas, time_s, colours, MOST_PIECES // place, FLOOR)


def _below(canvas: Canvas, y: float) -> tuple[tuple[int, int], pygame.Rect]:
    """The destination and the area for a blit that copies a picture of the whole window from height `y` down."""
    top = round(canvas.pixels((0, y))[1])
    return (0, top), pygame.Rect(0, top, canvas.surface.width, canvas.surface.height - top)


@lru_cache(maxsize=1)
def _stage(size: tuple[int, int]) -> pygame.Surface:
    """A dark hall, with a beam of light on each step and a pool on the floor. It is painted at half its size."""
    small = pygame.Surface((size[0] // 2, size[1] // 2))
    canvas = Canvas(small, centred=True)
    x, y = canvas.units(np.meshgrid(np.arange(small.width), np.arange(small.height), indexing="ij"))  # type: ignore[arg-type]
    light = 0.25 * np.exp(-(((x - 640) / 520) ** 2) - ((y - 420) / 320) ** 2)
    for step, strength in zip(STEPS, (0.55, 0.3, 0.3), strict=True):
        along = np.maximum(y + 140, 1) / (FLOOR + 140)
        middle = step.centerx + 1.6 * (step.centerx - 640) * (1 - along)
        light += strength * np.exp(-(((x - middle) / (150 * along)) ** 4)) * np.minimum(along, 1) ** 0.5
    on_floor = 0.5 * np.exp(-(((x - 640) / 480) ** 2) - np.abs(y - FLOOR) / (HEIGHT - FLOOR) * 2.5)
    light = np.where(y > FLOOR, on_floor, light)
    base = np.where((np.asarray(y) > FLOOR)[..., None], PANEL, NIGHT)
    pygame.surfarray.blit_array(small, (base + light[..., None] * (62, 64, 80)).astype(np.uint8))
    return pygame.transform.smoothscale(small, size)
