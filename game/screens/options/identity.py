"""Choosing a name, a number and colours."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any
from unicodedata import normalize

from msgspec.structs import replace
from pygame import FRect

from game.career.state import Career
from game.liveries import PAINTS, PLAYER_PATTERNS, TRIMS, scheme_of
from game.race.field.roster import ROSTER
from game.screens.kit.dialogs import TextScreen
from game.screens.kit.picker import COMPACT_ITEM
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.drivers import tidy_name
from game.storage.identity import LONGEST_NAME, NUMBERS, Identity
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import Menu
from game.widgets.palette import MUTED, NIGHT, TEXT
from physics.specs import load_car

CARD = FRect(488, 112, 728, 538)
SHOWN_CAR = "rally"
LONGEST_PLATE = 200


class NameChoice(Choice):
    """It shows a name, and any press asks for another."""

    hints = (("Up / Down", "Move"), ("Enter", "Type"))

    def __init__(self, screen: IdentityScreen, label: str, owner: object, field: str, help: str) -> None:
        super().__init__(label, owner, field, (), help)
        self._screen = screen

    def step(self, direction: int) -> None:
        app = self._screen.app
        question = f"{self.label}, in up to {LONGEST_NAME} letters"
        app.show(TextScreen(app, self._screen, question, self.value, LONGEST_NAME, self._rename))

    def _rename(self, text: str) -> None:
        name = tidy_name(text) or self.value
        taken = (*self._screen.names_in_use(), *(rival.call_sign for rival in ROSTER))
        if not same_name(name, self.value) and any(same_name(name, other) for other in taken):
            self._screen.app.notify(
                f"You, your team-mate and the rivals each need a different name: {name} is taken.", warning=False
            )
        else:
            setattr(self.owner, self.field, name)


def same_name(one: str, other: str) -> bool:
    """Whatever the capitals, and however an accent or a wide letter was typed."""
    return normalize("NFKC", one).casefold() == normalize("NFKC", other).casefold()


class _NumberChoice(Choice):
    """A held arrow runs through them."""

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        return super().nudge(way)


class _Editing:
    """An identity whose fields can be set, as a `Choice` does."""

    def __init__(self, get: Callable[[], Identity], put: Callable[[Identity], object]) -> None:
        self.__dict__.update(_get=get, _put=put)

    def __getattr__(self, field: str) -> Any:
        return getattr(self._get(), field)

    def __setattr__(self, field: str, value: object) -> None:
        self._put(replace(self._get(), **{field: value}))


class IdentityScreen(MenuScreen):
    """Edits `owner.identity`. The name must differ from those of the team-mate and rivals in `career`."""

    title = "Name and colours"
    car_units_per_m = 112.0

    def __init__(self, app: Host, parent: Screen | None, owner: Any, career: Career | None) -> None:
        super().__init__(app, parent)
        self._owner = owner
        self._career = career
        self.model = load_car(SHOWN_CAR)
        self._portraits = Portraits(self)
        editing = _Editing(partial(getattr, self._owner, "identity"), partial(setattr, self._owner, "identity"))
        self.choices: list[Control] = [
            NameChoice(self, "Name", editing, "name", "It appears in every mode. Press Enter to type."),
            _NumberChoice("Number", editing, "number", NUMBERS, "Hold an arrow to run through them."),
            Choice("Paint", editing, "paint", list(PAINTS), show=str.capitalize),
            Choice("Trim", editing, "trim", list(TRIMS), show=str.capitalize),
            Choice("Pattern", editing, "pattern", PLAYER_PATTERNS, "No rival has either of these.", str.capitalize),
        ]
        self.menu = Menu(
            [*self.choices, Action("Back", self.back, "Changes are saved as you make them.")], COMPACT_ITEM
        )

    def names_in_use(self) -> list[str]:
        career = self._career
        return [career.mate.name, *(rival.name for rival in career.rivals)] if career else []

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        canvas.panel(CARD)
        self.draw_cars(canvas)

    def draw_cars(self, canvas: Canvas) -> None:
        self.draw_own_car(canvas, CARD, CARD.center)

    def draw_own_car(self, canvas: Canvas, box: FRect, middle: Point) -> None:
        identity = self._owner.identity
        draw_name_plate(canvas, box, identity.name, identity.livery, "Driver")
        self._portraits.draw(canvas, self.model, identity.livery, middle, self.car_units_per_m)


def draw_name_plate(canvas: Canvas, box: FRect, name: str, livery: int, role: str) -> None:
    """In the top left corner of a box."""
    scheme = scheme_of(livery)
    plate = FRect(box.left + 24, box.top + 22, 58, 50)
    canvas.panel(plate, scheme.colour, 255, 8)
    canvas.text(str(scheme.number), plate.center, 30, NIGHT, BOLD, "center")
    canvas.text(name.upper(), (plate.right + 14, plate.top + 16), 30, TEXT, TITLE, fit=LONGEST_PLATE)
    canvas.text(role, (plate.right + 14, plate.top + 42), 15, MUTED, MEDIUM)
