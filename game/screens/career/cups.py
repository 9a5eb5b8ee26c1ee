"""Choosing a cup to race."""

from functools import partial

from pygame import FRect

from game.career.advice import next_step
from game.career.cups import CUPS, Cup
from game.career.state import Career
from game.drawing.standings import draw_star, draw_trophy
from game.screens.career.cabinet import best_place
from game.screens.career.cup_card import CupCard, terms_of
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Screen
from game.widgets.buttons import Action
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, TEXT

FIRST_CUP = FRect(64, 112, 400, 63)


class _CupRow(Action):
    def __init__(self, cup: Cup, career: Career, run: partial[None]) -> None:
        super().__init__(cup.name, run)
        self.cup = cup
        self._career = career

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        career = self._career
        is_open = career.is_open(self.cup)
        canvas.panel(box, ACCENT if focused else PANEL, 255 if focused else 228, 8)
        niche = FRect(box.left + 5, box.centery - 24, 48, 48)
        canvas.panel(niche, NIGHT, 255, 6)
        draw_trophy(canvas, (niche.centerx, niche.bottom - 4), self.cup.number, best_place(career, self.cup), 41)
        ink = NIGHT if focused else TEXT if is_open else MUTED
        canvas.text(self.label.upper(), (box.left + 64, box.centery - 9), 19, ink, TITLE, fit=box.width - 78)
        state = "Cleared" if career.has_cleared(self.cup) else "Unlocked"
        if career.is_racing(self.cup):
            state = "Under way"
        canvas.text(state if is_open else "Locked", (box.left + 64, box.centery + 13), 14, NIGHT if focused else MUTED)
        for index in range(len(self.cup.stars) if is_open else 0):
            at = box.right - 20 - 20 * (len(self.cup.stars) - 1 - index), box.centery + 12
            draw_star(canvas, at, index < len(career.stars_in(self.cup)), 17, NIGHT if focused else None)


class CupsScreen(CareerPage):
    title = "Cups"

    def __init__(self, paddock: Paddock, parent: Screen) -> None:
        super().__init__(paddock, parent)
        career = paddock.career
        self._shown = next_step(career).cup
        self._card = CupCard(self)
        rows = [_CupRow(cup, career, partial(self._choose, cup)) for cup in CUPS]
        self.menu = Menu([*rows, Action("Back", self.back)], FIRST_CUP, focus=self._shown.number)

    def update(self, dt: float) -> None:
        super().update(dt)
        if isinstance(self.menu.focused, _CupRow):
            self._shown = self.menu.focused.cup

    def _choose(self, cup: Cup) -> None:
        career = self.paddock.career
        if not career.is_open(cup):
            self.app.notify(terms_of(career, cup), warning=False)
        elif career.in_season and (career.current.cup_id == cup.id or career.current.over):
            self.paddock.go_on()
        else:
            self._ask(cup)

    def _ask(self, cup: Cup) -> None:
        career = self.paddock.career
        begin = partial(self.paddock.begin_season, cup)
        about = "Stars and trophies are yours for good."
        if career.in_season:
            about = f"This gives up your season in the {career.current.cup.name}. {about}"
        answers = [Action("Start", partial(begin, False))]
        if career.has_raced(cup):
            about += " Race the rivals as they have evolved here, or a fresh field, which is slower."
            answers = [Action("Evolved field", partial(begin, False)), Action("Fresh field", partial(begin, True))]
        self.app.show(Dialog(self.app, self, f"Start a season of the {cup.name}?", about, answers))

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self._card.draw(canvas, self.paddock.career, self._shown)
