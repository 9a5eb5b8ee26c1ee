"""The race that runs, dimmed, behind the menus."""

import pygame
from pygame import FRect

from assets.progress import report
from game.drawing.scene import Scene
from game.jobs import Job
from game.race.live import LiveRace
from game.race.race import Race
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import MUTED, NIGHT

FADE_S = 0.6
HEAD_START_S = 1.0
"""The race is shown from this long after the start, when its cars are moving."""
EXPLAIN_AFTER_S = 2.0
"""A wait for the race that lasts longer than this, as on a first launch, is shown with its progress."""


def stage(race: Race, size: tuple[int, int]) -> Scene[LiveRace]:
    """Start the race and paint its first picture, which is too slow for the frame's thread."""
    while race.time_s < HEAD_START_S:
        race.step()
    report("Painting the track")
    scene = Scene(LiveRace(race), size, subject=len(race.scores) // 2)
    surface = pygame.Surface(size)
    scene.draw_ground(surface)
    scene.draw_cars(surface)
    return scene


class Backdrop:
    """Plain until `job` has staged its race. `update` and `draw` raise the job's error, if it has one."""

    def __init__(self, job: Job[Scene[LiveRace]]) -> None:
        self.job = job
        self._waited_s = 0.0
        self._fading_s = 0.0

    def update(self, dt: float) -> None:
        scene = self._scene()
        if scene is None:
            self._waited_s += dt
            self._fading_s = FADE_S
            return
        self._fading_s = max(self._fading_s - dt, 0.0)
        scene.live.advance(dt)
        scene.update(dt)

    def draw(self, surface: pygame.Surface, dimming: int) -> None:
        """`dimming` is the opacity of the veil over the race, up to 255."""
        scene = self._scene()
        if scene is None:
            surface.fill(NIGHT)
            if self._waited_s > EXPLAIN_AFTER_S:
                self._draw_progress(Canvas(surface, centred=True))
            return
        scene.draw_ground(surface)
        scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, round(dimming + (255 - dimming) * self._fading_s / FADE_S))

    def _scene(self) -> Scene[LiveRace] | None:
        return self.job.result() if self.job.done and not self.job.cancelled else None

    def _draw_progress(self, canvas: Canvas) -> None:
        text, share = self.job.progress
        canvas.text(text, (1044, 110), 16, MUTED, MEDIUM, anchor="center")
        if share is not None:
            canvas.bar(FRect(894, 130, 300, 6), share)
