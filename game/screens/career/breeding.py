"""Spending generations on the team-mate."""

from ai.trials.fitness import RACING_STYLES
from game.career.lines import lap_of
from game.career.state import GENERATIONS_PER_ROUND, Order
from game.career.weekend import Practice
from game.drawing.readouts import clock
from game.race.laps.lap import Lap
from game.screens.career.learning import LearningCard
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.sessions import AloneScreen
from game.screens.kit.picker import COMPACT_ITEM
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu

STYLES = {
    "cautious": "Bred for its worst lap, in dust and on worn tyres. In a race it leaves room.",
    "balanced": "Bred for its mean lap. In a race it keeps to the side that it has chosen.",
    "reckless": "Bred for its best lap. In a race it follows closely and dives inside.",
}
ABOUT_GENERATIONS = (
    f"Each round brings {GENERATIONS_PER_ROUND}, and those that you save are kept for the season. "
    "A generation is bred on every track of the cup."
)


class MateScreen(CareerPage):
    def __init__(self, paddock: Paddock, best: Lap | None) -> None:
        super().__init__(paddock)
        career = paddock.career
        self._best = best
        self._course = career.current.course
        self.card = LearningCard(self)
        self.title = f"Breed {career.mate.name}"
        self.style = career.mate.style
        self.from_lap = best is not None and best.time_s < lap_of(career.mate.line_for(self._course))
        self.generations = career.current.generations_left
        about_start = "Drive a lap here, and it can start from a copy of that."
        if best:
            about_start = "It can start from your best lap here: it takes your line, at its own pace."
        self._style = Choice("Style", self, "style", RACING_STYLES, show=str.capitalize)
        self._count = Choice("Generations", self, "generations", (), ABOUT_GENERATIONS, self._count_text, wraps=False)
        start = Choice(
            "Start from", self, "from_lap", (False, True) if best else (False,), about_start, self._start_text
        )
        self._go = Action("Breed", self._breed, "Watch it learn here, or practise meanwhile.")
        self._practise = Action(
            "Practise",
            lambda: self.app.load(lambda: AloneScreen(paddock, Practice(paddock.file))),
            "Drive laps with the coach. Any breeding goes on.",
        )
        self._choices = [self._style, start, self._count]
        self._back = Action("Back", self.back)
        self.menu = Menu([self._go, *self._choices, self._practise, self._back], COMPACT_ITEM)
        self._refresh()

    def back(self) -> None:
        self.paddock.go_on()

    def _start_text(self, from_lap: bool) -> str:
        if from_lap and self._best:
            return f"Your lap, {clock(self._best.time_s)}"
        return f"Its line, {clock(self.paddock.career.mate.line_for(self._course).best_s)}"

    def _count_text(self, count: int) -> str:
        left = self.paddock.career.current.generations_left
        return f"{count} of {left}" if left else "None left"

    def _breed(self) -> None:
        self.paddock.breed(Order(self.style, self.from_lap, self.generations))
        self.menu.focused = self._back if self.paddock.career.current.is_managed else self._practise
        self._refresh()

    def update(self, dt: float) -> None:
        super().update(dt)
        self.card.update(dt)
        self._refresh()

    def _refresh(self) -> None:
        season = self.paddock.career.current
        left = season.generations_left
        self._count.values = range(1, left + 1)
        self.generations = min(max(self.generations, 1), left)
        self._style.help = STYLES.get(self.style, "")
        for control in (self._go, *self._choices):
            control.enabled = left > 0 and not season.order

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self.draw_help(canvas)
        self.card.draw(canvas)
