"""Choosing an arena game, and looking after its population."""

from copy import copy
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ai.arena.population import DEFAULT_LOT, GAMES, MAX_ENEMIES, SELECTIONS, Game, Population, random_population
from ai.arena.scripted import STRATEGIES
from assets.progress import report
from assets.wording import counted
from game.arena.lots import PLANS
from game.arena.match import Match, MatchTerms
from game.jobs import Job, Queue
from game.lookup import Lookup
from game.race.setup import new_seed
from game.screens.arena.fast_forward import FastForward
from game.screens.arena.lot_choice import LotChoice
from game.screens.arena.panels import draw_population, draw_records
from game.screens.arena.play import ArenaScreen
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import cars_on_offer
from game.screens.kit.screen import Host, MenuScreen, with_parents
from game.screens.kit.waiting import in_words
from game.storage import populations
from game.storage.ledger import Ledger, amend_ledger, load_ledger
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT
from physics.specs import DEFAULT_CAR, CarModel

ENEMY_COUNTS = range(10, MAX_ENEMIES + 1, 5)
LOTS = FRect(464, 112, 752, 160)
CARD = FRect(464, 279, 752, 112)
CHART = FRect(464, 398, 465, 207)
RECORDS = FRect(936, 398, 280, 207)
STATUS = FRect(64, 612, 1152, 40)
ABOUT: dict[Game, str] = {
    "hunters": "Armed cars, each driven by eight spiking neurons. One that cannot hit you soon runs dry, and every "
    "wreck comes back as a survivor's child. You have a gun, three cars and three minutes. Wreck hunters in quick "
    "succession to multiply your points.",
    "scavengers": "Unarmed thieves that leave their base in the middle for the fuel cans that you have set out. Every "
    "wreck comes back as a child of the best. Make your stock of cans last three minutes: shoot or ram a loaded "
    "thief to win its cans back.",
}


class ArenaSetupScreen(MenuScreen):
    title = "Arena"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.ledger = load_ledger()
        if self.ledger.lot not in PLANS:
            self.ledger.lot = DEFAULT_LOT
        self.populations: dict[Game, Population] = {}
        """The kept population of each game. It is empty until they have been read."""
        self.fast_forward: FastForward | None = None
        self._kept = self.watch(Lookup(self._start_reading))
        self._cars = cars_on_offer()
        about = "Survival: any survivor may be a parent. Fitness: those that hit, dodge and stay unharmed are."
        self._selection = Choice("Selection", self.ledger, "selection", SELECTIONS, about, self._selection_name)
        self._lots = LotChoice(self, self.ledger).at(LOTS)
        play, *others = grid(self._items(), FRect(64, 112, 380, 43))
        self.menu = Menu([play, self._lots, *others], in_order=True)

    def _items(self) -> list[Action | Choice]:
        ledger = self.ledger
        return [
            Action("Play", self._play, "The enemies go on from where they were, in any lot."),
            Choice("Game", ledger, "game", GAMES, "Each has its own population and records.", str.capitalize),
            Choice("Car", self.app.preferences, "car", list(self._cars), "Everyone drives it.", self._car_name),
            Choice("Enemies", ledger, "enemies", ENEMY_COUNTS, "More of them learn faster, and give more to shoot at."),
            self._selection,
            Action(
                "Fast-forward", self._start_fast_forward, "They learn for five minutes in this lot, against a script."
            ),
            Action("Reset", self._ask_to_reset, "Start again from random brains."),
            Action("Export", self._export, "Save them in the exports folder. The lab's shared folder pools them too."),
            Action("Import", self._browse, "Bring in a population file, or drop one on the window."),
            Action("Back", self.back),
        ]

    def _car_name(self, _car: str) -> str:
        return self._model.name

    def _selection_name(self, selection: str) -> str:
        """Scavengers are always chosen by fitness."""
        return selection.capitalize() if self.ledger.game == "hunters" else "Fitness"

    @property
    def _model(self) -> CarModel:
        return self._cars.get(self.app.preferences.car) or self._cars[DEFAULT_CAR]

    @property
    def _population(self) -> Population | None:
        if self.fast_forward:
            return self.fast_forward.population
        return self.populations.get(self.ledger.game)

    def reload(self, game: Game) -> None:
        """Turn to a game whose kept population has been replaced."""
        self._stop_fast_forward()
        self.ledger.game = game
        self.populations = {}
        self._kept.forget()
        self._save_choices()

    def _start_reading(self, _question: None) -> Job[dict[Game, Population]]:
        if shared := self.app.lab.options.shared_folder:
            self.app.save(partial(_take_migrants, self.app, shared))
        return self.app.jobs.run(partial(_prepare_games, self._model), queue=Queue.DRIVING)

    def _terms(self, strategy: str | None = None) -> MatchTerms:
        chosen = self.ledger
        you = self.app.preferences.identity
        return MatchTerms(chosen.enemies, chosen.selection, new_seed(), strategy=strategy, lot=chosen.lot, identity=you)

    def _play(self) -> None:
        app = self.app
        come_back = partial(app.load, partial(ArenaSetupScreen, app))
        app.load(partial(ArenaScreen, app, self.ledger.game, self._model, self._terms(), come_back))

    def _start_fast_forward(self) -> None:
        if population := self._population:
            terms = self._terms(STRATEGIES[0])
            self.fast_forward = FastForward(self.app.jobs, population, self._model, terms, self._stop_fast_forward)

    def _stop_fast_forward(self) -> None:
        """Keep what has been learned so far."""
        if not self.fast_forward:
            return
        population = self.fast_forward.stop()
        self.fast_forward = None
        self.populations[population.game] = population
        self.app.save(partial(populations.keep, population, self.app.lab.options.shared_folder))

    def _ask_to_reset(self) -> None:
        game = self.ledger.game

        def adopt_fresh() -> str:
            return populations.adopt(populations.fresh_population(game, new_seed()))

        def reset() -> None:
            self.app.jobs.save(adopt_fresh, partial(self.app.notify, warning=False))
            self.reload(game)

        about = "They start again from random brains. The ones that you have go to the exports folder."
        self.app.show(ConfirmScreen(self.app, self, f"Reset the {game}?", about, "Reset", reset))

    def _export(self) -> None:
        if population := self._population:
            export = partial(populations.export_population, population)
            self.app.jobs.save(export, self.app.tell_saved)

    def _browse(self) -> None:
        browser = BrowserScreen(self.app, self, "Import a population", partial(import_population_file, self.app))
        browser.noun = "population"
        self.app.show(browser)

    def take_drop(self, path: Path) -> bool:
        self._stop_fast_forward()  # so that it is saved before an import replaces it
        return False

    def on_hide(self) -> None:
        super().on_hide()
        self._stop_fast_forward()

    def leave(self) -> None:
        self._stop_fast_forward()

    def handle(self, event: pygame.Event) -> None:
        if not self.fast_forward:
            before = copy(self.ledger)
            super().handle(event)
            if self.ledger != before:
                self._save_choices()
        elif event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._stop_fast_forward()

    def _save_choices(self) -> None:
        """The stored results are left as they are, since another copy of the game may have added to them."""
        choices = self.ledger.game, self.ledger.lot, self.ledger.enemies, self.ledger.selection

        def choose(stored: Ledger) -> None:
            stored.game, stored.lot, stored.enemies, stored.selection = choices

        self.app.save(partial(amend_ledger, choose))

    def update(self, dt: float) -> None:
        self._selection.enabled = self.ledger.game == "hunters"
        self._lots.help = PLANS[self.ledger.lot].about
        super().update(dt)
        if not self.populations:
            self.populations = self._kept.ask(None) or {}

    def current_hints(self) -> Hints:
        return (("Any key", "Stop, and keep what they have learned"),) if self.fast_forward else super().current_hints()

    def draw_content(self, canvas: Canvas) -> None:
        game = self.ledger.game
        canvas.panel(CARD)
        canvas.text(game.upper(), (CARD.left + 18, CARD.top + 24), 19, face=TITLE)
        canvas.text(ABOUT[game], (CARD.left + 18, CARD.top + 42), 16, MUTED, anchor="topleft", wrap=CARD.width - 36)
        draw_records(canvas, RECORDS, PLANS[self.ledger.lot].name, self.ledger.best(game, self.ledger.lot))
        if population := self._population:
            draw_population(canvas, CHART, population)
        else:
            self._draw_preparing(canvas)
        self._draw_status(canvas)

    def _draw_preparing(self, canvas: Canvas) -> None:
        canvas.panel(CHART)
        if self._kept.failed:
            canvas.text("The enemies could not be read.", CHART.center, 16, MUTED, MEDIUM, "center")
            return
        canvas.text("PREPARING THE ARENA", (CHART.centerx, CHART.centery - 14), 24, ACCENT, TITLE, "center")
        step = in_words(self._kept.progress, "One moment")
        canvas.text(step, (CHART.centerx, CHART.centery + 18), 16, MUTED, MEDIUM, "center")

    def _draw_status(self, canvas: Canvas) -> None:
        text = self.menu.focused.help
        if self.fast_forward:
            text = in_words(self.fast_forward.job.progress, "Fast-forwarding")
        elif self._kept.waiting:
            text = "The first visit to the arena takes longest. Later ones are quick."
        if text:
            canvas.panel(STATUS, NIGHT, 190, 8)
            canvas.text(text, (STATUS.left + 18, STATUS.centery), 16)
        if self.fast_forward:
            canvas.bar(FRect(CHART.left, STATUS.centery - 4, 734, 8), self.fast_forward.job.progress.share)


def _prepare_games(model: CarModel) -> dict[Game, Population]:
    """The kept populations. A match of each game is built too, which compiles its kernels if that is still to do."""
    for game in GAMES:
        report(f"Setting up the {game}")
        Match(random_population(game, 1, 0), model, MatchTerms(1, strategy=STRATEGIES[0]))
    return {game: populations.kept_population(game, new_seed()) for game in GAMES}


def _take_migrants(app: Host, shared: Path) -> None:
    for game in GAMES:
        _, count = populations.take_migrants(populations.kept_population(game, new_seed()), shared)
        if count:
            app.notify(f"{counted(count, 'migrant')} joined your {game} from the shared folder.", warning=False)


def import_population_file(app: Host, path: Path) -> None:
    def imported(result: tuple[Game, str]) -> None:
        game, news = result
        app.notify(news, warning=False)
        for screen in with_parents(app.screen):
            if isinstance(screen, ArenaSetupScreen):
                screen.reload(game)

    app.jobs.save(lambda: populations.import_population(path), imported)
