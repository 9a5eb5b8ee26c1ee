"""A round in the arena."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

from ai.arena.population import Game
from game.arena.match import Terms
from game.arena.referee import FIRED, HIT, PICKED_UP, WRECKED
from game.arena.round import Round
from game.drawing.hud import draw_banner, draw_lights, draw_tag
from game.drawing.readouts import counted
from game.input.bindings import binding_label, command
from game.input.keyboard import KeyboardPilot
from game.screens.arena.insight import draw_brain, draw_senses
from game.screens.arena.menus import ArenaPauseScreen, ArenaResultsScreen, verdict
from game.screens.arena.panels import draw_hud
from game.screens.arena.scene import LotScene
from game.screens.hints import driving_hints
from game.screens.screen import Host, Screen
from game.storage.ledger import Result, amend_ledger, load_ledger
from game.storage.populations import keep, kept_population
from game.widgets.canvas import Canvas
from game.widgets.palette import ACCENT, NIGHT
from physics.specs import CarModel

RESULTS_AFTER_S, PANEL_SWAPS_M, PICKS_WITHIN_M = 2.0, 22.0, 5.0
AIMS: dict[Game, str] = {
    "hunters": "Shoot or ram the hunters. Each wreck mends your car.",
    "scavengers": "Shoot or ram the scavengers. A wreck gives its cans back.",
}
_SOUNDS = {FIRED: "shot", HIT: "hit", WRECKED: "wreck", PICKED_UP: "pickup"}


class ArenaScreen(Screen):
    raw_input, pointer, music = True, False, "race"

    def __init__(self, app: Host, game: Game, model: CarModel, terms: Terms, back: Callable[[], object]) -> None:
        super().__init__(app)
        self.match = match = Round(kept_population(game, terms.seed), model, terms)
        self.scene, self.ledger, self._back = LotScene(match, app.surface.size), load_ledger(), back
        self.record = max((result.points for result in self.ledger.best(game)), default=0)
        self.result: Result | None = None
        self.shown: int | None = None
        """The enemy that the overlay is on."""
        self._pilot = KeyboardPilot(app.keys, match.world, match.you, app.preferences)
        self._over_s, self._panel_on_left = 0.0, True

    def restart(self) -> None:
        self.leave()
        match, seed = self.match, secrets.randbelow(10**6)
        terms = Terms(match.terms.enemies, match.terms.selection, seed)
        self.app.load(lambda: ArenaScreen(self.app, match.game, match.model, terms, self._back))

    def close(self) -> None:
        self.leave()
        self._back()

    def leave(self) -> None:
        """Keep the population and the points, once. A round that was given up counts too."""
        match, app = self.match, self.app
        if self.result or match.time_s <= 0:
            return
        population = match.population()
        self.result = result = Result(
            match.game, match.total, match.wrecks, population.generation, match.terms.enemies, match.model.name
        )
        app.save(partial(keep, population, app.lab.options.shared_folder))
        if result.points:
            self.ledger.add(result)
            app.save(partial(amend_ledger, lambda ledger: ledger.add(result)))

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        action = asked.action if asked else None
        if action == "pause" or event.type in (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED):
            self.app.show(ArenaPauseScreen(self.app, self))
        elif action in ("overlay", "next") and self.shown is None:
            self.shown = int(self._distances_m(self.scene.place(self.match.you)).argmin())
        elif action == "overlay":
            self.shown = None
        elif action == "next" and self.shown is not None:
            self.shown = (self.shown + 1) % self.match.you
        elif event.type == pygame.MOUSEBUTTONDOWN and self.shown is not None:
            distances_m = self._distances_m(event.pos)
            self.shown = int(distances_m.argmin()) if distances_m.min() < PICKS_WITHIN_M else self.shown
        self.pointer = self.shown is not None

    def _distances_m(self, pixel: tuple[float, float]) -> np.ndarray:
        x, y = self.scene.view.to_screen(*self.scene.poses[:-1, :2].T)
        return np.hypot(x - pixel[0], y - pixel[1]) / self.scene.view.px_per_m

    def update(self, dt: float) -> None:
        match, app = self.match, self.app
        firing = app.keys.holds("fire", app.preferences) or app.keys.pushes("fire", app.preferences) > 0.5
        match.fighters["trigger"][-1] = firing and not match.over
        self.scene.live.advance(dt, self._pilot.controls)
        app.audio.hear(match.cars, match.model, [match.you], match.time_s)
        for event, points in match.news:
            kind, car, x, y, _ = event
            self.scene.show(event, points)
            if kind in _SOUNDS:
                app.audio.play(_SOUNDS[kind], None if kind == WRECKED else (x, y), 1.0 if car == match.you else 0.7)
        match.news.clear()
        self.scene.update(dt)
        self._over_s += min(dt, 0.1) * match.over
        if self._over_s > RESULTS_AFTER_S:
            self.leave()
            app.audio.play("best" if match.total > self.record else "finish")
            app.show(ArenaResultsScreen(app, self))

    def warm_up(self, surface: pygame.Surface) -> None:
        self.draw(surface)

    def draw_dimmed(self, surface: pygame.Surface) -> None:
        self.scene.draw_floor(surface)
        self.scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, 170)

    def draw(self, surface: pygame.Surface) -> None:
        match, scene, canvas = self.match, self.scene, Canvas(surface)
        scene.draw_floor(surface)
        if self.shown is not None and not match.fighters["wrecked_s"][self.shown]:
            draw_senses(surface, scene, self.shown)
        scene.draw_action(canvas)
        if match.fighters["age_s"][-1] < 2:
            draw_tag(canvas, scene.place(match.you), "YOU", ACCENT)
        draw_hud(canvas, match, self.record)
        if self.shown is not None:
            if abs(x := scene.poses[match.you, 0]) > PANEL_SWAPS_M:
                self._panel_on_left = x > 0
            draw_brain(canvas, scene, self.shown, self._panel_on_left)
        draw_lights(canvas, match.time_s)
        if match.over:
            draw_banner(canvas, verdict(match).upper(), f"{match.total:,} points", match.lost)
        elif match.fighters["wrecked_s"][-1]:
            draw_banner(canvas, "WRECKED", f"{counted(match.lives, 'car')} left", True)
        elif match.time_s < 1:
            box = pygame.FRect(0, 166, canvas.measure(AIMS[match.game], 18) + 40, 40)
            box.centerx = canvas.width / 2
            canvas.panel(box)
            canvas.text(AIMS[match.game], box.center, 18, anchor="center")
        canvas.hints(self._hints(), (canvas.width / 2, canvas.height - 26), backed=True)

    def _hints(self) -> list[tuple[str, str]]:
        app, key = self.app, self.app.key_for
        binding = app.preferences.bindings["fire"]
        keys = " / ".join(binding_label(binding, seat) for seat in (1, 0) if binding[seat])
        fire = keys if keys and not app.on_pad(0) else key("fire")
        driving = [hint for hint in driving_hints(app, 0, False) if hint[1] not in ("Reset", "Waypoints", "Coach")]
        looking = [(key("overlay"), "See a brain")]
        if self.shown is not None:
            looking = [(key("next"), "Next enemy"), (key("overlay"), "Hide")]
        return [(fire, "Fire"), *driving, *looking, (key("pause"), "Pause")]
