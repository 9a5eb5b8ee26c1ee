"""Driving."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import FRect

from game.drawing.hud import EDGE, draw_banner, draw_hud, draw_lights
from game.drawing.messages import Messages
from game.drawing.overlay import LEGEND_SIZE, Overlay, Subject
from game.drawing.scene import Scene
from game.input.keyboard import KeyboardPilot
from game.race.field import pick_field
from game.race.live import LiveRace
from game.race.race import Race, Score
from game.race.setup import RaceSetup
from game.screens.pause import PauseScreen
from game.screens.results import ResultsScreen
from game.screens.screen import Screen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.palette import ACCENT, NIGHT

if TYPE_CHECKING:
    from game.app import App

CONTROLS = (("Arrows / WASD", "Drive"), ("Space", "Handbrake"), ("R", "Reset"), ("O", "Waypoints"), ("Esc", "Pause"))
OVERLAY_CONTROLS = (("Tab", "Next driver"), ("V", "Watch them"), ("O", "Hide"))
CONTROLS_SHOWN_S = 6.0
RESULTS_AFTER_S = 2.0


class RaceScreen(Screen):
    def __init__(self, app: App, setup: RaceSetup) -> None:
        super().__init__(app)
        self.setup = setup
        field = pick_field(setup.track, setup.model, setup.rivals, setup.difficulty, setup.seed, True, setup.guests)
        self.race = Race(setup.track, setup.model, field, setup.laps, setup.damage)
        self.player = self.race.scores[-1]
        self.scene = Scene(LiveRace(self.race), app.surface.size, self.player.index)
        self.shown: Score | None = None
        """Whose waypoints the overlay shows; None while it is off."""
        self._pilot = KeyboardPilot(app.keys, self.race.world, self.player.index, app.preferences)
        self._messages, self._overlay = Messages(self.race, self.player), Overlay(app.preferences.units)
        self._hud_boxes: list[FRect] = []
        self._finished_for_s = 0.0

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_ESCAPE, pygame.K_p) or event.type == pygame.WINDOWFOCUSLOST:
            self.app.show(PauseScreen(self.app, self))
        elif key == pygame.K_r and self.player.time_s is None:
            self.race.reset(self.player)
        elif key in (pygame.K_o, pygame.K_TAB, pygame.K_v):
            self._steer_overlay(key, backward=bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT))

    def _steer_overlay(self, key: int, backward: bool) -> None:
        watching = self.scene.subject != self.player.index
        if not self.shown:
            self.shown = self.race.scores[0] if self.setup.guests else self._nearest_rival()
        elif key == pygame.K_o:
            self.shown = None
        elif key == pygame.K_TAB:
            self.shown = self.race.scores[(self.shown.index + (1 if backward else -1)) % len(self.race.scores)]
        watching ^= key == pygame.K_v
        self.scene.subject = (self.shown if watching and self.shown else self.player).index

    def _nearest_rival(self) -> Score:
        cars, me = self.race.cars, self.player.index
        distance = np.hypot(cars["x"] - cars["x"][me], cars["y"] - cars["y"][me])
        distance[me] = 1e9
        return self.race.scores[int(distance.argmin())]

    def update(self, dt: float) -> None:
        self.advance(dt)
        if self.player.time_s is not None:
            self._finished_for_s += dt
            if self._finished_for_s > RESULTS_AFTER_S:
                self.app.show(ResultsScreen(self.app, self))

    def advance(self, dt: float) -> None:
        self.scene.live.advance(dt, self._pilot.controls)
        self.scene.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        canvas, subject = Canvas(surface), self._subject()
        self.scene.draw_ground(surface)
        view = self.scene.view
        legend = FRect((canvas.width - EDGE - LEGEND_SIZE[0], EDGE + 120), LEGEND_SIZE)
        hints_at = (canvas.width / 2, canvas.height - EDGE - 19)
        if subject:  # under the cars, so that it never hides one
            strips = [FRect(hints_at[0] - 190, y, 380, 44) for y in (EDGE - 4, hints_at[1] - 22)]
            self._overlay.draw_shapes(canvas, view, subject)
            self._overlay.draw_labels(canvas, view, subject, [legend, *self._hud_boxes, *strips])
        self.scene.draw_cars(surface)
        self._hud_boxes = draw_hud(canvas, self.race, self.race.scores[self.scene.subject], self.app.preferences.units)
        if subject:
            self._overlay.draw_legend(canvas, legend, subject)
            canvas.hints(OVERLAY_CONTROLS, hints_at, backed=True)
        elif self.race.time_s < CONTROLS_SHOWN_S:
            canvas.hints(CONTROLS, hints_at, backed=True)
        if self.race.time_s < 1:
            x, y = canvas.units(view.to_screen(*self.scene.poses[self.player.index, :2]))
            canvas.panel(FRect(x - 24, y + 20, 48, 22), ACCENT, 255, 6)
            canvas.text("YOU", (x - 1, y + 31), 16, NIGHT, TITLE, "center")
        draw_lights(canvas, self.race.time_s)
        if message := self._messages.current():
            draw_banner(canvas, *message)

    def draw_dimmed(self, surface: pygame.Surface) -> None:
        self.scene.draw_ground(surface)
        self.scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, 160)

    def _subject(self) -> Subject | None:
        if not self.shown:
            return None
        index, entrant = self.shown.index, self.shown.entrant
        intent, (x, y, _) = self.race.pilots.intent(index), self.scene.poses[index]
        return Subject(
            title=entrant.name,
            caption="Your path, over the champion's waypoints" if entrant.is_player else intent.caption,
            genome=intent.genome,
            line=intent.line,
            path=self.scene.live.trail(index),
            chassis=self.race.model.spec.chassis,
            target=intent.target if self.race.time_s > 0 else None,
            car=(x, y),
        )
