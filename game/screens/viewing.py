"""What driving, spectating and replays have in common: the picture, the HUD, the overlay, and whom they follow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic

import numpy as np
import pygame
from pygame import FRect

from game.drawing.hud import EDGE, draw_hud, draw_lights, draw_tag, tower_row
from game.drawing.overlay import LEGEND_SIZE, Overlay, Subject
from game.drawing.scene import F, Scene
from game.input.bindings import Command, command
from game.race.race import Score
from game.screens.screen import Host, Screen
from game.widgets.canvas import Canvas, Point
from game.widgets.palette import NIGHT, PANEL, TEXT

Hints = Sequence[tuple[str, str]]
SPLIT_HUD = 1.7
"""Half a screen would halve the HUD, too."""
DIVIDER_PX = 4
DRIVING_ROWS = 6
"""Of the standings. All twelve would hide the road ahead."""


class ViewingScreen(Screen, Generic[F]):
    """Has a pane for each of the cars that it starts by following: one, or two side by side."""

    raw_input = True
    music = "race"

    def __init__(self, app: Host, footage: F, followed: Sequence[int], driving: bool) -> None:
        super().__init__(app)
        self._home, self._driving = followed[0], driving
        self.scene = Scene(footage, self._panes(app.surface, len(followed))[0].size, *followed)
        self.shown: Score | None = None
        """Whose waypoints the overlay shows; None while it is off."""
        self._units = app.preferences.units
        self._overlays = [Overlay(self._units) for _ in followed]
        self._covered: list[list[FRect]] = [[] for _ in followed]

    def handle(self, event: pygame.Event) -> None:
        if asked := command(event, self.app.preferences.bindings):
            backward = bool(getattr(event, "mod", 0) & pygame.KMOD_LSHIFT)
            self.obey(asked._replace(action="previous") if backward and asked.action == "next" else asked)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self.obey(Command("pause", 0))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and not self._driving:
            point = Canvas(self.app.surface).units(event.pos)
            for place, score in enumerate(self.scene.live.race.standings()):
                if tower_row(place).collidepoint(point):
                    self.follow(score)

    def obey(self, asked: Command) -> None:
        action, race = asked.action, self.scene.live.race
        if self._driving and action in ("overlay", "next", "previous", "watch"):
            self._steer_overlay(action)
        elif action == "overlay":
            self.shown = None if self.shown else race.scores[self.scene.subject]
        elif action in ("next", "previous", "watch"):
            order = race.standings()
            place = order.index(race.scores[self.scene.subject]) + (1 if action == "next" else -1)
            self.follow(order[place % len(order)])

    def sound(self) -> None:
        """Call once a frame while the cars should be heard."""
        race = self.scene.live.race
        self.app.audio.hear(race.cars, race.model, self.scene.subjects, race.time_s)

    def follow(self, score: Score) -> None:
        self.scene.subject, self.shown = score.index, score if self.shown else None

    def first_shown(self) -> Score:
        """Whose waypoints a driver sees on switching the overlay on: the nearest rival's."""
        race = self.scene.live.race
        x, y = race.cars["x"], race.cars["y"]
        distance = np.hypot(x - x[self._home], y - y[self._home])
        return min(race.scores, key=lambda score: (score.entrant.is_player, distance[score.index]))

    def _steer_overlay(self, action: str) -> None:
        scores, watching = self.scene.live.race.scores, self.scene.subject != self._home
        if not self.shown:
            self.shown = self.first_shown()
        elif action == "overlay":
            self.shown = None
        elif action != "watch":
            self.shown = scores[(self.shown.index + (1 if action == "previous" else -1)) % len(scores)]
        watching ^= action == "watch" and len(self.scene.subjects) == 1
        self.scene.subject = self.shown.index if watching and self.shown else self._home

    def draw(self, surface: pygame.Surface) -> None:
        if self._units != self.app.preferences.units:
            self._units = self.app.preferences.units
            self._overlays = [Overlay(self._units) for _ in self._overlays]
        subject, panes = self._subject(), self._panes(surface, len(self._overlays))
        for pane, (part, overlay) in enumerate(zip(panes, self._overlays, strict=True)):
            canvas = Canvas(part, zoom=SPLIT_HUD if len(panes) > 1 else 1.0)
            self.scene.draw_ground(part, pane)
            self.draw_on_road(canvas, pane)
            if subject:  # under the cars, so that it never hides one
                overlay.draw_shapes(canvas, self.scene.views[pane], subject)
                overlay.draw_labels(canvas, self.scene.views[pane], subject, self._covered[pane])
            self.scene.draw_cars(part, pane)
            covered = self.draw_hud(canvas, pane)
            if subject and len(panes) == 1:
                covered.append(FRect((canvas.width - EDGE - LEGEND_SIZE[0], EDGE + 120), LEGEND_SIZE))
                overlay.draw_legend(canvas, covered[-1], subject)
            if hints := self.hints(pane):
                above = 0 if len(panes) == 1 else 154
                covered.append(canvas.hints(hints, (canvas.width / 2, canvas.height - EDGE - 19 - above), backed=True))
            draw_lights(canvas, self.scene.live.race.time_s)
            self._covered[pane] = [*covered, FRect(canvas.width / 2 - 190, EDGE - 4, 380, 44)]

    def warm_up(self, surface: pygame.Surface) -> None:
        self.draw(surface)

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        """Whatever lies under the cars. A car that nobody here is driving is named while it is followed."""
        score = self.scene.live.race.scores[self.scene.subjects[pane]]
        if not (self._driving and score.entrant.is_player):
            draw_tag(canvas, self.place_of(score, pane), score.entrant.name.upper(), PANEL, TEXT)

    def place_of(self, score: Score, pane: int) -> Point:
        return self.scene.views[pane].to_screen(*self.scene.poses[score.index, :2])

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        """Returns the boxes that it covers, which the overlay's labels keep clear of."""
        race = self.scene.live.race
        rows = DRIVING_ROWS if self._driving else len(race.scores)
        return draw_hud(canvas, race, race.scores[self.scene.subjects[pane]], self._units, rows)

    def hints(self, pane: int) -> Hints:
        key = self.app.key_for
        return (key("next"), "Next car"), (key("overlay"), "Waypoints"), (self.pause_key, "Menu")

    @property
    def pause_key(self) -> str:
        return self.app.key_for("pause") if self.app.using_pad else "Esc"

    def draw_dimmed(self, surface: pygame.Surface) -> None:
        for pane, part in enumerate(self._panes(surface, len(self._overlays))):
            self.scene.draw_ground(part, pane)
            self.scene.draw_cars(part, pane)
        Canvas(surface).veil(NIGHT, 160)

    @staticmethod
    def _panes(surface: pygame.Surface, count: int) -> list[pygame.Surface]:
        if count == 1:
            return [surface]
        width = max((surface.width - DIVIDER_PX) // 2, 1)
        surface.fill(NIGHT, (width, 0, surface.width - 2 * width, surface.height))
        return [surface.subsurface(left, 0, width, surface.height) for left in (0, surface.width - width)]

    def _subject(self) -> Subject | None:
        race = self.scene.live.race
        if not self.shown or not (intent := race.intent(self.shown.index)):
            return None
        entrant, (x, y, _) = self.shown.entrant, self.scene.poses[self.shown.index]
        return Subject(
            title=entrant.name,
            caption="Your path, over the champion's waypoints" if entrant.is_player else intent.caption,
            genome=intent.genome,
            line=intent.line,
            path=self.scene.live.trail(self.shown.index),
            chassis=race.model.spec.chassis,
            target=intent.target if race.time_s > 0 else None,
            car=(x, y),
        )
