"""The menus over a round: its pause, and its result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from game.arena.round import Round
from game.drawing.readouts import counted
from game.screens.arena.panels import draw_population, draw_records
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.kit.screen import ROW_HINTS, Host
from game.storage.ledger import Result
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import GAP, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT


class Exits(NamedTuple):
    """The ways out of a round."""

    restart: Callable[[], object]
    close: Callable[[], object]


class Outcome(NamedTuple):
    match: Round
    result: Result | None
    best_results: Sequence[Result]  # with this one, if it is among them
    old_record: int


def verdict(match: Round) -> str:
    if match.game == "hunters":
        return "Hunted down" if match.lost else "You survived"
    return "Every can is gone" if match.lost else "Your fuel lasted"


class ArenaPauseScreen(PauseScreen):
    def __init__(self, app: Host, parent: PlayScreen, exits: Exits) -> None:
        restart = Action("Restart", exits.restart, "The enemies keep what they have learned.")
        way_out = Action("Leave", exits.close, "Your points and the enemies are kept.")
        super().__init__(app, parent, [restart], way_out)


class ArenaResultsScreen(MenuOverPlay):
    hints = ROW_HINTS

    def __init__(self, app: Host, parent: PlayScreen, exits: Exits, outcome: Outcome) -> None:
        super().__init__(app, parent)
        self._exits = exits
        self._outcome = outcome
        self._population = outcome.match.population()
        items = [Action("Play again", exits.restart), Action("Arena", self.back), Action("Main menu", app.show_menu)]
        self.menu = Menu(items, FRect(200, 590, (880 + GAP) / len(items) - GAP, 48), row=True)

    def back(self) -> None:
        self._exits.close()

    def draw_content(self, canvas: Canvas) -> None:
        match = self._outcome.match
        population = self._population
        canvas.text(verdict(match).upper(), (200, 100), 44, TEXT if match.lost else ACCENT, TITLE)
        canvas.panel(FRect(200, 140, 880, 130))
        self._draw_total(canvas, match.total, self._outcome.old_record)
        self._draw_parts(canvas, match)
        draw_population(canvas, FRect(200, 277, 593, 306), match.game, population.generation, population.history)
        outcome = self._outcome
        draw_records(canvas, FRect(800, 277, 280, 306), match.lot.name, outcome.best_results, outcome.result)

    @staticmethod
    def _draw_total(canvas: Canvas, total: int, record: int) -> None:
        canvas.text(f"{total:,}", (228, 190), 64, ACCENT, TITLE, fit=330)
        if total > record:
            canvas.text("A new record", (230, 241), 17, ACCENT, BOLD)
        else:
            remark = f"{record - total:,} short of your record" if record else "No points"
            canvas.text(remark, (230, 241), 17, MUTED, BOLD)

    @staticmethod
    def _draw_parts(canvas: Canvas, match: Round) -> None:
        remaining = counted(match.lives, "car") if match.game == "hunters" else counted(match.stock, "can")
        rows = {f"{match.wrecks} wrecked": match.points, f"{remaining} left": match.bonus}
        for row, (name, points) in enumerate(rows.items()):
            canvas.text(name, (818, 186 + 38 * row), 18, MUTED, MEDIUM)
            canvas.text(f"{points:,}", (1058, 186 + 38 * row), 22, face=TITLE, anchor="midright")
