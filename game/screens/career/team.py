"""The player's team: choosing it for a new career, and changing it later."""

from collections.abc import Callable
from typing import get_args

from msgspec.structs import replace
from pygame import FRect

from game.career.seasons import new_career
from game.career.state import Career, Pace
from game.race.setup import new_seed
from game.screens.career.paddock import Paddock
from game.screens.kit.picker import COMPACT_ITEM
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.options.identity import CARD, IdentityScreen, NameChoice, draw_name_plate, same_name
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu

FIRST_MATE = "Darwin"
SECOND_MATE = "Wallace"  # for a player who is called Darwin
ABOUT_MATE = "It scores for your team, and you breed it before each round. Press Enter to type."
ABOUT_PAINT = "Choose your number, paint, trim and pattern. Your team-mate's car matches yours."
ABOUT_PACE = "How far evolved a fresh field is. Gentle suits a child or a first racing game."


class _TeamEditor(IdentityScreen):
    car_units_per_m = 84.0

    def __init__(self, app: Host, parent: Screen | None, career: Career | None, *ends: Action) -> None:
        self.identity = career.identity if career else app.preferences.identity
        first_mate = SECOND_MATE if same_name(self.identity.name, FIRST_MATE) else FIRST_MATE
        self.mate = career.mate.name if career else first_mate
        self.pace: Pace = career.pace if career else "standard"
        super().__init__(app, parent, self, career)
        self._mates_portraits = Portraits(self)
        name, *paintwork = self.choices
        self.choices = [
            name,
            Action("Number and colours", lambda: app.load(lambda: _PaintScreen(self, paintwork)), ABOUT_PAINT),
            NameChoice(self, "Team-mate", self, "mate", ABOUT_MATE),
            Choice("Rivals", self, "pace", get_args(Pace), ABOUT_PACE, str.capitalize),
        ]
        self.menu = Menu([*self.choices, *ends], COMPACT_ITEM)

    def names_in_use(self) -> list[str]:
        rivals = self._career.rivals if self._career else ()
        return [self.identity.name, self.mate, *(rival.name for rival in rivals)]

    def keep(self) -> None:
        """Save the changes so far. A career that has not begun has nowhere to save them."""

    def draw_cars(self, canvas: Canvas) -> None:
        upper = FRect(CARD.topleft, (CARD.width, CARD.height / 2 - 8))
        lower = upper.move(0, upper.height)
        livery = self.identity.mates_livery
        self.draw_own_car(canvas, upper, (upper.centerx + 130, upper.centery + 8))
        draw_name_plate(canvas, lower, self.mate, livery, "Team-mate, bred by you")
        middle = lower.centerx + 130, lower.centery + 8
        self._mates_portraits.draw(canvas, self.model, livery, middle, self.car_units_per_m)


class _PaintScreen(MenuScreen):
    """The choices that change the team's cars, beside the same picture of them."""

    title = "Number and colours"

    def __init__(self, team: _TeamEditor, choices: list[Control]) -> None:
        super().__init__(team.app, team)
        self._team = team
        self.menu = Menu([*choices, Action("Back", self.back)], COMPACT_ITEM)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._team.keep()

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        canvas.panel(CARD)
        self._team.draw_cars(canvas)


class NewCareerScreen(_TeamEditor):
    title = "New career"

    def __init__(self, app: Host, parent: Screen | None, begun: Callable[[Career], object]) -> None:
        def begin() -> None:
            begun(new_career(self.identity, self.mate, new_seed(), self.pace))

        start = Action("Begin the career", begin, "You can change all of this later. It is saved after every step.")
        super().__init__(app, parent, None, start, Action("Back", self.back))


class TeamScreen(_TeamEditor):
    title = "Team"

    def __init__(self, paddock: Paddock, parent: Screen) -> None:
        self._paddock = paddock
        back = Action("Back", self.back, "Changes are saved as you make them.")
        super().__init__(paddock.app, parent, paddock.career, back)

    def update(self, dt: float) -> None:
        super().update(dt)
        self.keep()

    def on_hide(self) -> None:
        super().on_hide()
        self.keep()

    def keep(self) -> None:
        """A new identity reaches the career through the preferences, once this screen is left."""
        career = self._paddock.career
        self.app.preferences.identity = self.identity
        if (self.mate, self.pace) != (career.mate.name, career.pace):
            self._paddock.keep(replace(career, mate=replace(career.mate, name=self.mate), pace=self.pace))
