"""A round in the arena."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pygame

from ai.arena.population import Game
from assets.wording import counted
from game.arena.match import MatchEvent, MatchTerms
from game.arena.referee import FIRED, HIT, PICKED_UP, WRECKED
from game.arena.round import Round
from game.drawing.banners import draw_banner, draw_lights
from game.drawing.tags import draw_tag
from game.input.bindings import binding_label, command
from game.input.keyboard import KeyboardPilot
from game.liveries import scheme_of
from game.race.live import MOST_CATCH_UP_S
from game.race.setup import new_seed
from game.screens.arena.insight import draw_brain, draw_senses
from game.screens.arena.panels import draw_hud
from game.screens.arena.results import ArenaResultsScreen
from game.screens.arena.scene import LotScene
from game.screens.kit.hints import driving_hints
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import INTERRUPTIONS, PlayScreen
from game.screens.kit.screen import Host
from game.storage.ledger import Ledger, RoundResult, amend_ledger, load_ledger
from game.storage.populations import keep, kept_population
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.menu import is_back
from game.widgets.palette import NIGHT
from physics.specs import CarModel

RESULTS_AFTER_S = 2.0
AIM_SHOWN_S = 1.0
"""The aim of the game is shown until this long after the start."""
OWN_TAG_SHOWN_S = 2.0
"""The player's car has a name tag for this long after each new life begins."""
PANEL_SWAPS_M = 22.0
"""The brain's panel moves to the other side once the player is this far east or west of the middle."""
PICKS_WITHIN_M = 5.0
"""A click this near an enemy puts the overlay on it."""
FIRING_PRESSURE = 0.5
"""The share of its travel at which a gamepad's trigger fires."""
ENEMY_VOLUME = 0.7
"""An enemy's sounds have this share of the volume of the player's."""
AIMS: dict[Game, str] = {
    "hunters": "Shoot or ram the hunters. Each wreck mends your car.",
    "scavengers": "Keep the scavengers off your red cans. Wreck one to win back what it took.",
}
_SOUNDS = {FIRED: "shot", HIT: "hit", WRECKED: "wreck", PICKED_UP: "pickup"}


class ArenaScreen(PlayScreen):
    pointer = False

    def __init__(self, app: Host, game: Game, model: CarModel, terms: MatchTerms, back: Callable[[], object]) -> None:
        super().__init__(app)
        self.match = match = Round(kept_population(game, terms.seed), model, terms)
        self.scene = LotScene(match, app.surface.size)
        self.ledger = load_ledger()
        self.record = max((result.points for result in self.ledger.best(game, terms.lot)), default=0)
        self.result: RoundResult | None = None
        """This round's result, as it was last saved."""
        self.shown: int | None = None
        """The enemy that the overlay is on."""
        self._back = back
        match.controller = KeyboardPilot(app.keys, match.world, match.you, app.preferences)
        self._saved_at_s = 0.0
        self._over_for_s = 0.0
        self._panel_on_left = True

    def restart(self) -> None:
        self.leave()
        match = self.match
        terms = replace(match.terms, seed=new_seed())
        self.app.load(lambda: ArenaScreen(self.app, match.game, match.models[0], terms, self._back))

    def close(self) -> None:
        self.leave()
        self._back()

    def leave(self) -> None:
        """Keep the population and the points. A round that was given up counts too.

        If the next screen's load is cancelled, the round goes on, and its later result replaces this one.
        """
        match = self.match
        if match.time_s <= self._saved_at_s:
            return
        self._saved_at_s = match.time_s
        population = match.population()
        self.app.save(partial(keep, population, self.app.lab.options.shared_folder))
        terms = match.terms
        result = RoundResult(
            match.game, match.total, match.wrecks, population.generation, terms.enemies, match.models[0].name, terms.lot
        )
        if result.points:
            self.ledger.add(result, self.result)
            self.app.save(partial(amend_ledger, partial(Ledger.add, result=result, earlier=self.result)))
        self.result = result

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        action = asked.action if asked else None
        if action == "pause" or is_back(event) or event.type in INTERRUPTIONS:
            restart = Action("Restart", self.restart, "The enemies keep what they have learned.")
            way_out = Action("Leave", self.close, "Your points and the enemies are kept.")
            self.app.show(PauseScreen(self.app, self, [restart], way_out))
        elif self.shown is None:
            if action in ("overlay", "next"):
                self.shown = int(self._distances_m(self.scene.place(self.match.you)).argmin())
        elif action == "overlay":
            self.shown = None
        elif action == "next":
            self.shown = (self.shown + 1) % self.match.terms.enemies
        elif event.type == pygame.MOUSEBUTTONDOWN:
            distances_m = self._distances_m(event.pos)
            if distances_m.min() < PICKS_WITHIN_M:
                self.shown = int(distances_m.argmin())
        self.pointer = self.shown is not None

    def _distances_m(self, pixel: tuple[float, float]) -> np.ndarray:
        """How far each enemy is from a place in the window."""
        x, y = self.scene.view.to_screen(*self.scene.poses[: self.match.you, :2].T)
        return np.hypot(x - pixel[0], y - pixel[1]) / self.scene.view.px_per_m

    def update(self, dt: float) -> None:
        match = self.match
        match.fighters["trigger"][match.you] = self._firing() and not match.over
        self.scene.live.advance(dt)
        self.app.audio.hear(match.cars, match.models, [match.you], match.time_s)
        for event in match.news:
            self.scene.show(event)
            self._play_sound(event)
        match.news.clear()
        self.scene.update(dt)
        if match.over:
            self._over_for_s += min(dt, MOST_CATCH_UP_S)
        if self._over_for_s > RESULTS_AFTER_S:
            self._finish()

    def _firing(self) -> bool:
        keys = self.app.keys
        preferences = self.app.preferences
        return keys.holds("fire", preferences) or keys.pushes("fire", preferences) > FIRING_PRESSURE

    def _play_sound(self, event: MatchEvent) -> None:
        if event.kind in _SOUNDS:
            place = None if event.kind == WRECKED else (event.x, event.y)  # a wreck is heard from any distance
            volume = 1.0 if event.car == self.match.you else ENEMY_VOLUME
            self.app.audio.play(_SOUNDS[event.kind], place, volume)

    def _finish(self) -> None:
        self.leave()
        self.app.audio.play("best" if self.match.total > self.record else "finish")
        best = self.ledger.best(self.match.game, self.match.lot.id)
        self.app.show(ArenaResultsScreen(self.app, self, self.match, self.result, best, self.restart, self.close))

    def draw_dimmed(self, surface: pygame.Surface) -> None:
        self.scene.draw_floor(surface)
        self.scene.draw_cars(surface)
        Canvas(surface).veil(NIGHT, 170)

    def draw(self, surface: pygame.Surface) -> None:
        match = self.match
        canvas = Canvas(surface)
        self.scene.draw_floor(surface)
        if self.shown is not None and not match.fighters["wrecked_s"][self.shown]:
            draw_senses(surface, self.scene, self.shown)
        self.scene.draw_action(canvas)
        if match.fighters["age_s"][match.you] < OWN_TAG_SHOWN_S:
            player = match.scores[match.you].entrant
            draw_tag(canvas, self.scene.place(match.you), player.name.upper(), scheme_of(player.livery).colour)
        draw_hud(canvas, match, self.record)
        if self.shown is not None:
            east_m = self.scene.poses[match.you, 0]
            if abs(east_m) > PANEL_SWAPS_M:
                self._panel_on_left = east_m > 0
            draw_brain(canvas, match, self.shown, self._panel_on_left)
        draw_lights(canvas, match.time_s)
        self._draw_message(canvas)
        canvas.hints(self._hints(), (canvas.width / 2, canvas.height - 26), backed=True)

    def _draw_message(self, canvas: Canvas) -> None:
        match = self.match
        if match.over:
            draw_banner(canvas, match.verdict.upper(), f"{match.total:,} points", match.lost)
        elif match.fighters["wrecked_s"][match.you]:
            draw_banner(canvas, "WRECKED", f"{counted(match.lives, 'car')} left", True)
        elif match.time_s < AIM_SHOWN_S:
            box = pygame.FRect(0, 166, canvas.measure(AIMS[match.game], 18) + 40, 40)
            box.centerx = canvas.width / 2
            canvas.panel(box)
            canvas.text(AIMS[match.game], box.center, 18, anchor="center")

    def _hints(self) -> list[tuple[str, str]]:
        key = self.app.key_for
        hints = [(self._fire_keys(), "Fire"), *driving_hints(self.app)]
        if self.shown is None:
            hints.append((key("overlay"), "See a brain"))
        else:
            hints += [(key("next"), "Next enemy"), (key("overlay"), "Hide")]
        return [*hints, (key("pause"), "Pause")]

    def _fire_keys(self) -> str:
        binding = self.app.preferences.bindings["fire"]
        keys = " / ".join(binding_label(binding, seat) for seat in (1, 0) if binding[seat])
        return keys if keys and not self.app.on_pad(0) else self.app.key_for("fire")
