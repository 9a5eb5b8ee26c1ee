"""Choosing an arena game, and looking after its population."""

from __future__ import annotations

import secrets
import time
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ai.arena.population import GAMES, MAX_ENEMIES, SELECTIONS, Game, Population, random_population
from ai.arena.scripted import STRATEGIES
from assets.files import InputError
from game.arena.match import Match, Terms
from game.drawing.readouts import counted
from game.jobs import Queue
from game.screens.arena.panels import draw_population, draw_records
from game.screens.arena.play import ArenaScreen
from game.screens.browser import BrowserScreen
from game.screens.dialogs import ConfirmScreen
from game.screens.page import Page
from game.screens.screen import Host
from game.storage import populations
from game.storage.ledger import Ledger, amend_ledger, load_ledger
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.menu import Action, Choice, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT
from physics.specs import DEFAULT_CAR, CarModel, car_ids, load_car

FAST_FORWARD_S, SLICE_S = 300, 0.02
ABOUT: dict[Game, str] = {
    "hunters": "Armed cars, each driven by eight spiking neurons. One that cannot hit you soon runs dry, and every "
    "wreck comes back as a survivor's child. They start out hopeless.\n\n"
    "You have a gun, three cars and three minutes. Wreck them in quick succession to multiply your points.",
    "scavengers": "They leave their base to steal your fuel cans, and every wreck comes back as a child of the best "
    "thieves. They start out lost.\n\n"
    "Keep the depot from running out for three minutes. Shoot or ram the loaded ones to win their cans back.",
}


def _seed() -> int:
    return secrets.randbelow(10**6)


class ArenaSetupScreen(Page):
    title = "Arena"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.ledger = ledger = load_ledger()
        self._chosen = ledger.game, ledger.enemies, ledger.selection
        self.populations: dict[Game, Population] = {}
        self.hurried: Match | None = None
        """The match that is being fast-forwarded."""
        self._cars = {car: load_car(car) for car in car_ids()}
        counts, preferences = range(10, MAX_ENEMIES + 1, 5), app.preferences
        about = "Survival: any survivor may be a parent. Fitness: those that hit, dodge and stay unharmed are."
        self._selection = Choice("Selection", ledger, "selection", SELECTIONS, about, str.capitalize)
        uses = [
            Action("Play", self._play, "The enemies go on from where they were."),
            Action("Fast-forward", self._hurry, "Let them learn for five minutes against a scripted player."),
            Action("Reset", self._ask_to_reset, "Start again from random brains."),
            Action("Export", self._export, "Save them in the exports folder. The lab's shared folder pools them too."),
            Action("Import", self._browse, "Bring in a population file, or drop one on the window."),
        ]
        choices = [
            Choice("Game", ledger, "game", GAMES, "Each has its own population and records.", str.capitalize),
            Choice("Car", preferences, "car", list(self._cars), "Everyone drives it.", lambda _: self._model.name),
            Choice("Enemies", ledger, "enemies", counts, "More of them learn faster, and give more to shoot at."),
            self._selection,
        ]
        items: list[Action | Choice] = [uses[0], *choices, *uses[1:], Action("Back", self.back)]
        self.menu = Menu(grid(items, FRect(64, 112, 380, 43)), in_order=True)
        self.reload()

    @property
    def _model(self) -> CarModel:
        return self._cars.get(self.app.preferences.car) or self._cars[DEFAULT_CAR]

    @property
    def _population(self) -> Population:
        return self.populations[self.ledger.game]

    def reload(self, game: Game | None = None) -> None:
        """The first time, this compiles the arena's kernels."""
        self._stop_hurrying()
        self.ledger.game, self.populations = game or self.ledger.game, {}
        self.app.jobs.run(
            partial(self._load, self.app.lab.options.shared_folder), self.populations.update, queue=Queue.LOADING
        )

    def _load(self, shared: Path | None) -> dict[Game, Population]:
        loaded = {}
        for game in GAMES:
            Match(random_population(game, 1, 0), self._model, Terms(1, strategy=STRATEGIES[0]))
            loaded[game] = populations.kept_population(game, _seed())
        if not shared:
            return loaded
        try:
            for game in GAMES:
                loaded[game], count = populations.take_migrants(loaded[game], shared)
                self.app.notify(
                    f"{counted(count, 'migrant')} joined your {game} from the shared folder." if count else "",
                    warning=False,
                )
        except InputError as error:
            self.app.notify(str(error))
        return loaded

    def _terms(self, strategy: str | None = None) -> Terms:
        return Terms(self.ledger.enemies, self.ledger.selection, _seed(), strategy=strategy)

    def _play(self) -> None:
        app, game = self.app, self.ledger.game
        if self.populations:
            self.menu.release()
            app.load(
                lambda: ArenaScreen(
                    app, game, self._model, self._terms(), lambda: app.load(lambda: ArenaSetupScreen(app))
                )
            )

    def _hurry(self) -> None:
        if self.populations:
            self.hurried = Match(self._population, self._model, self._terms(STRATEGIES[0]))

    def _stop_hurrying(self) -> None:
        if match := self.hurried:
            self.hurried, self.populations[match.game] = None, match.population()
            self.app.save(partial(populations.keep, match.population(), self.app.lab.options.shared_folder))

    def _ask_to_reset(self) -> None:
        game = self.ledger.game

        def reset() -> None:
            fresh = populations.fresh_population(game, _seed())
            self.app.jobs.save(partial(populations.adopt, fresh), partial(self.app.notify, warning=False))
            self.reload()

        about = "They start again from random brains. The ones that you have go to the exports folder."
        self.app.show(ConfirmScreen(self.app, self, f"Reset the {game}?", about, "Reset", reset))

    def _export(self) -> None:
        if self.populations:
            export = partial(populations.export_population, self._population)
            self.app.jobs.save(export, lambda path: self.app.notify(f"Saved as {path}", warning=False))

    def _browse(self) -> None:
        browser = BrowserScreen(self.app, self, "Import a population", partial(import_population_file, self.app))
        browser.noun = "population"
        self.app.show(browser)

    def leave(self) -> None:
        self._stop_hurrying()

    def handle(self, event: pygame.Event) -> None:
        if not self.hurried:
            super().handle(event)
        elif event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._stop_hurrying()
        self._remember_choices()

    def _remember_choices(self) -> None:
        chosen = self.ledger.game, self.ledger.enemies, self.ledger.selection

        def choose(ledger: Ledger) -> None:
            ledger.game, ledger.enemies, ledger.selection = chosen

        if chosen != self._chosen:
            self._chosen = chosen
            self.app.save(partial(amend_ledger, choose))

    def update(self, dt: float) -> None:
        self._selection.enabled = self.ledger.game == "hunters"
        self._selection.show = str.capitalize if self._selection.enabled else lambda _: "Fitness"
        super().update(dt)
        deadline = time.perf_counter() + SLICE_S
        while self.hurried and time.perf_counter() < deadline:
            self.hurried.run(0.25)
            if self.hurried.time_s >= FAST_FORWARD_S:
                self._stop_hurrying()

    def draw_content(self, canvas: Canvas) -> None:
        game, card, chart = self.ledger.game, FRect(464, 112, 752, 193), FRect(464, 312, 465, 293)
        canvas.panel(card)
        canvas.text(game.upper(), (card.left + 24, card.top + 36), 28, face=TITLE)
        canvas.text(ABOUT[game], (card.left + 24, card.top + 64), 17, MUTED, anchor="topleft", wrap=card.width - 48)
        draw_records(canvas, FRect(936, 312, 280, 293), self.ledger.best(game))
        about = self.menu.focused.help
        if self.populations:
            population = self.hurried.population() if self.hurried else self._population
            draw_population(canvas, chart, game, population.generation, population.history)
        else:
            canvas.panel(chart)
            canvas.text("PREPARING THE ARENA", (chart.centerx, chart.centery - 14), 24, ACCENT, TITLE, "center")
            about = "The first visit compiles the arena for this computer. Later ones are quick."
            canvas.text("One moment…", (chart.centerx, chart.centery + 18), 16, MUTED, MEDIUM, "center")
        if self.hurried:
            about = (
                f"Fast-forwarding: {self.hurried.time_s / 60:.1f} of {FAST_FORWARD_S // 60} minutes. Any key stops it."
            )
        if about:
            canvas.panel(FRect(64, 612, 1152, 40), NIGHT, 190, 8)
            canvas.text(about, (82, 632), 16)


def import_population_file(app: Host, path: Path) -> None:
    def imported(result: tuple[Game, str]) -> None:
        app.notify(result[1], warning=False)
        if isinstance(app.screen, ArenaSetupScreen):
            app.screen.reload(result[0])

    app.jobs.save(lambda: populations.import_population(path), imported)
