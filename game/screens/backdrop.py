"""The race that runs, dimmed, behind the menus."""

from collections.abc import Callable
from concurrent.futures import Future, wait

import pygame

from game.drawing.scene import Scene
from game.race.live import LiveRace
from game.race.race import Race
from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT

FADE_S = 0.6


class Backdrop:
    """Plain until it is staged, which another thread may do while the first menu is up."""

    def __init__(self) -> None:
        self._scene = Future[Scene[LiveRace]]()
        self._fading_s = 0.0

    def stage(self, make_race: Callable[[], Race], size: tuple[int, int]) -> None:
        """An error is kept for the thread that draws."""
        try:
            race = make_race()
            while race.time_s < 1:
                race.step()
            scene, surface = Scene(LiveRace(race), size, subject=len(race.scores) // 2), pygame.Surface(size)
            scene.draw_ground(surface)
            scene.draw_cars(surface)
            self._scene.set_result(scene)
        except Exception as error:
            self._scene.set_exception(error)

    def ready(self, within_s: float) -> bool:
        return bool(wait([self._scene], within_s).done)

    def wait(self) -> BaseException | None:
        """Returns what went wrong with staging, if anything."""
        return self._scene.exception()

    def update(self, dt: float) -> None:
        if not self._scene.done():
            self._fading_s = FADE_S
            return
        self._fading_s = max(self._fading_s - dt, 0.0)
        scene = self._scene.result()
        scene.live.advance(dt)
        scene.update(dt)

    def draw(self, surface: pygame.Surface, dimming: int) -> None:
        if not self._scene.done():
            surface.fill(NIGHT)
            return
        scene = self._scene.result()
        scene.draw_ground(surface)
        scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, round(dimming + (255 - dimming) * self._fading_s / FADE_S))
