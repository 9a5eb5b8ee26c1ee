"""The result of a round in the arena."""

from collections.abc import Callable, Sequence

from pygame import FRect

from assets.wording import counted
from game.arena.round import Round
from game.screens.arena.panels import draw_population, draw_records
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.kit.screen import Host
from game.storage.ledger import RoundResult
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Menu, shared_width
from game.widgets.palette import ACCENT, MUTED, TEXT


class ArenaResultsScreen(MenuOverPlay):
    def __init__(
        self,
        app: Host,
        parent: PlayScreen,
        match: Round,
        result: RoundResult | None,
        best_results: Sequence[RoundResult],
        restart: Callable[[], object],
        close: Callable[[], object],
    ) -> None:
        """`best_results` has this round's `result` in it, if that is good enough."""
        super().__init__(app, parent)
        self._match = match
        self._population = match.population()
        self._result = result
        self._best_results = best_results
        self._close = close
        items = [Action("Play again", restart), Action("Arena", close), Action("Main menu", app.show_menu)]
        self.menu = Menu(items, FRect(200, 590, shared_width(880, len(items)), 48), row=True)

    def back(self) -> None:
        self._close()

    def draw_content(self, canvas: Canvas) -> None:
        match = self._match
        canvas.text(match.verdict.upper(), (200, 100), 44, TEXT if match.lost else ACCENT, TITLE)
        canvas.panel(FRect(200, 140, 880, 130))
        self._draw_total(canvas)
        remaining = counted(match.lives, "car") if match.game == "hunters" else counted(match.stock, "can")
        parts = {f"{match.wrecks} wrecked": match.points, f"{remaining} left": match.bonus}
        for row, (name, points) in enumerate(parts.items()):
            canvas.text(name, (818, 186 + 38 * row), 18, MUTED, MEDIUM)
            canvas.text(f"{points:,}", (1058, 186 + 38 * row), 22, face=TITLE, anchor="midright")
        draw_population(canvas, FRect(200, 277, 593, 306), self._population)
        draw_records(canvas, FRect(800, 277, 280, 306), match.lot.name, self._best_results, self._result)

    def _draw_total(self, canvas: Canvas) -> None:
        total = self._match.total
        record = max((other.points for other in self._best_results if other is not self._result), default=0)
        canvas.text(f"{total:,}", (228, 190), 64, ACCENT, TITLE, fit=330)
        if total > record:
            canvas.text("A new record", (230, 241), 17, ACCENT, BOLD)
        else:
            gap = f"{record - total:,} short of" if total < record else "Level with"
            remark = f"{gap} your record" if record else "No points"
            canvas.text(remark, (230, 241), 17, MUTED, BOLD)
