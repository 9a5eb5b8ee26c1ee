"""A career's first screen: the next step, and the way to everything else."""

from functools import partial

from pygame import FRect

from game.career.advice import next_step
from game.screens.career.cabinet import CabinetScreen
from game.screens.career.cup_card import CupCard
from game.screens.career.cups import CupsScreen
from game.screens.career.family import FamilyScreen
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.team import TeamScreen
from game.widgets.buttons import Action, Offer
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu, grid

NEXT = FRect(64, 112, 400, 98)
FIRST_ROW = FRect(64, 217, 400, 48)


class HomeScreen(CareerPage):
    title = "Career"

    def __init__(self, paddock: Paddock) -> None:
        super().__init__(paddock)
        app = self.app
        career = paddock.career
        self._advice = advice = next_step(career)
        self._card = CupCard(self)
        go = paddock.go_on if career.in_season else partial(paddock.begin_season, advice.cup, advice.fresh_field)
        others = [
            Action("Cups", lambda: app.load(lambda: CupsScreen(paddock, self))),
            Action("Standings", paddock.show_standings, enabled=bool(career.season and career.season.results)),
            Action("Family tree", lambda: app.load(lambda: FamilyScreen(paddock, self))),
            Action("Trophies", lambda: app.load(lambda: CabinetScreen(paddock, self))),
            Action("Team", lambda: app.load(lambda: TeamScreen(paddock, self))),
            Action("Careers", paddock.show_careers),
            Action("Back", self.back),
        ]
        self.menu = Menu([Offer(advice.step, go, advice.why).at(NEXT), *grid(others, FIRST_ROW)], in_order=True)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self._card.draw(canvas, self.paddock.career, self._advice.cup)
