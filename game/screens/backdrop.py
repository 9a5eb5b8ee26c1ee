"""The race that runs, dimmed, behind the menus."""

import pygame

from game.drawing.scene import Scene
from game.race.live import LiveRace
from game.race.race import Race
from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT


class Backdrop:
    def __init__(self, race: Race, size: tuple[int, int]) -> None:
        while race.time_s < 1:
            race.step()
        self._scene = Scene(LiveRace(race), size, subject=len(race.scores) // 2)
        self.draw(pygame.Surface(size), 0)

    def update(self, dt: float) -> None:
        self._scene.live.advance(dt)
        self._scene.update(dt)

    def draw(self, surface: pygame.Surface, dimming: int) -> None:
        self._scene.draw_ground(surface)
        self._scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, dimming)
