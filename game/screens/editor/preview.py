"""What is worked out behind the editor's map: the circuit's problems, and its picture as in a race."""

from functools import lru_cache
from typing import NamedTuple

import pygame

from game.art.ground import GroundArt
from game.art.view import View
from game.editor.sketch import Follower
from game.jobs import Progress, Queue
from game.screens.editor.board import Board
from game.screens.kit.screen import Screen
from tracks.problems import Problem, find_problems
from tracks.track import Track

SETTLE_S = 0.3
"""Painting starts once the map has been still for this long."""
LEAST_PAINTED_ZOOM = 1.1
"""Further out than this, in layout units for a metre, the picture would take many seconds and show little."""


class _Wanted(NamedTuple):
    track: Track
    view: View


class Preview:
    """Finds the problems and paints the picture in the background. The work stops whenever `screen` is hidden."""

    def __init__(self, screen: Screen) -> None:
        self.scenery = True
        """Whether the player wants the picture."""
        self.problems: list[Problem] = []
        self._checking = Follower(screen.lookup(find_problems, Queue.PAINTING))
        self._painting = screen.lookup(self._paint, Queue.PAINTING)
        self._ground_art = lru_cache(1)(GroundArt)  # keeps its tiles from one picture to the next
        self._wanted: _Wanted | None = None
        self._picture: tuple[_Wanted, pygame.Surface] | None = None
        self._still_s = 0.0

    @property
    def progress(self) -> Progress | None:
        """How far the picture has got, while one is being painted."""
        return self._painting.progress if self._painting.waiting else None

    def update(self, dt: float, track: Track | None, board: Board) -> None:
        self._check(track)
        painted = self.scenery and board.units_per_m >= LEAST_PAINTED_ZOOM
        wanted = _Wanted(track, board.view) if track and painted else None
        if wanted != self._wanted:
            self._wanted = wanted
            self._still_s = 0.0
            self._painting.forget()
        elif not board.busy:
            self._still_s += dt
        if wanted and self._still_s > SETTLE_S:
            self._picture = self._painting.ask(wanted) or self._picture

    def stop_painting(self) -> None:
        """Painting starts again at the next `update`."""
        self._painting.rest()

    def draw(self, surface: pygame.Surface) -> None:
        """Draw as much of the picture as is still true. After a pan, that is the part that stays in view."""
        if not self._picture or not self._wanted:
            return
        painted, picture = self._picture
        track, view = self._wanted
        if painted.track is track and painted.view.px_per_m == view.px_per_m:
            surface.blit(picture, pygame.Vector2(view.origin) - painted.view.origin)

    def _paint(self, subject: _Wanted) -> tuple[_Wanted, pygame.Surface]:
        """Runs on the painting queue, the only thread that uses the ground of a sketched track."""
        surface = pygame.Surface(subject.view.size, 0, 32)
        self._ground_art(subject.track, subject.view.px_per_m).draw(surface, subject.view)
        return subject, surface

    def _check(self, track: Track | None) -> None:
        if not track:
            self._checking.forget()
            self.problems = []
            return
        found = self._checking.follow(track)
        if found is not None:
            self.problems = found
