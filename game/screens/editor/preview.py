"""What is worked out behind the editor once a change has settled: the problems, and the race's own picture."""

import pygame

from game.art.ground import GroundArt
from game.art.view import View
from game.jobs import Jobs, Queue, explain
from tracks.problems import Problem, find_problems
from tracks.track import Track

SETTLE_S = 0.3
LEAST_ZOOM = 1.1
"""Further out than this, in layout units for a metre, the picture would take many seconds and show little."""


class Preview:
    def __init__(self, jobs: Jobs) -> None:
        self.problems: list[Problem] = []
        self._jobs, self._still_s, self._working = jobs, 0.0, False
        self._wanted: tuple[Track, View | None] | None = None
        self._stopped = False
        self._checked: Track | None = None
        self._tried: tuple[Track, View] | None = None
        self._picture: tuple[Track, View, pygame.Surface] | None = None
        self._art: tuple[Track, GroundArt] | None = None

    def update(self, dt: float, track: Track | None, view: View | None) -> None:
        """Without a view there is no picture."""
        wanted = (track, view) if track else None
        self._still_s = self._still_s + dt if wanted == self._wanted else 0.0
        self._wanted, self._stopped = wanted, False
        if not track:
            self.problems, self._checked = [], None
        elif self._working:
            return
        elif self._checked is not track:
            self._checked, self._working = track, True
            self._jobs.run(lambda: find_problems(track), self._found, self._rest, Queue.PAINTING)
        elif view and self._still_s > SETTLE_S and self._tried != (track, view):
            self._tried, self._working = (track, view), True
            self._jobs.run(lambda: self._paint(track, view), self._painted, self._rest, Queue.PAINTING)

    def stop(self) -> None:
        """Give up painting until the next `update`."""
        self._stopped = True

    def draw(self, surface: pygame.Surface) -> None:
        """As much of the picture as is still true."""
        if self._picture and self._wanted:
            (track, was, picture), (current, view) = self._picture, self._wanted
            if view and track is current and was.px_per_m == view.px_per_m:
                surface.blit(picture, pygame.Vector2(view.origin) - was.origin)

    def _paint(self, track: Track, view: View) -> tuple[Track, View, pygame.Surface] | None:
        if not self._art or self._art[0] is not track or self._art[1].px_per_m != view.px_per_m:
            # A track of its own, since shapely's prepared shapes cannot be shared between threads.
            self._art = track, GroundArt(Track(track.id, track.layout), view.px_per_m)
        while not self._art[1].prepare(view, 0.03):
            if self._stopped or self._wanted != (track, view):
                return None
        picture = pygame.Surface(view.size, 0, 32)
        self._art[1].draw(picture, view)
        return track, view, picture

    def _found(self, problems: list[Problem]) -> None:
        self.problems, self._working = problems if self._wanted else [], False

    def _painted(self, picture: tuple[Track, View, pygame.Surface] | None) -> None:
        self._picture, self._tried, self._working = picture or self._picture, self._tried if picture else None, False

    def _rest(self, error: Exception) -> None:
        self._jobs.notify(explain(error))
        self._working = False
