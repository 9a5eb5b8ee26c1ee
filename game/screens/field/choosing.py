"""Choosing the field: who is on the grid, and the way to the pages that change it."""

from functools import partial
from typing import NamedTuple

from pygame import FRect

from ai.bots.bot import AnyDriver, Bot
from ai.brains.brain import Brain
from ai.rivals.natures import NATURES
from game.drawing.helmets import draw_helmet
from game.drawing.traits import STRENGTHS
from game.race.field.grid import deal
from game.race.field.guests import car_of
from game.race.field.roster import ROSTER
from game.screens.field.advanced import AdvancedFieldScreen
from game.screens.field.breeding import BreedingScreen
from game.screens.field.driver_actions import tick
from game.screens.field.drivers import DriversScreen
from game.screens.field.lineup import Lineup, SlotChoice
from game.screens.field.summary import FieldSummary, draw_summary
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.setup import SETUP_ROW
from game.storage.names import name_of
from game.training.breeding import Breeding
from game.widgets.buttons import Action
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.control import Control
from game.widgets.menu import GAP, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT
from physics.specs import CarModel
from tracks.track import GRID_SLOTS

FIRST_CARD = FRect(488, 112, 238, 129.25)
CARDS_PER_ROW = 3
CAR_LENGTH, HELMET_SIZE = 104, 54
"""The sizes of a card's two pictures, in layout units."""


class Card(NamedTuple):
    name: str
    livery: int
    model: CarModel
    kind: str  # a stock rival's temperament, or what a guest is
    strength: str = ""
    is_guest: bool = False


def cards_of(summary: FieldSummary, size: int) -> list[Card]:
    """The guests, and then the stock rivals that fill a field of this size."""
    cards = []
    for guest, livery in zip(summary.guests[:size], summary.liveries, strict=False):
        kind = "Bot" if isinstance(guest, Bot) else "Brain" if isinstance(guest, Brain) else "Your driver"
        cards.append(Card(name_of(guest), livery, car_of(guest, summary.cars), kind, is_guest=True))
    taken = {card.name for card in cards}
    roster = (rival for rival in ROSTER if rival.call_sign not in taken)
    models = deal(summary.cars, len(cards), size)
    for (name, livery, temperament), model in zip(roster, models, strict=False):
        cards.append(Card(name, livery, model, temperament.name.capitalize(), strength_of(name)))
    return cards


def strength_of(call_sign: str) -> str:
    strength = NATURES[call_sign].strength
    return "" if strength is None else STRENGTHS[strength]


class FieldScreen(MenuScreen):
    title = "The field"

    def __init__(self, app: Host, parent: Screen, lineup: Lineup) -> None:
        super().__init__(app, parent)
        self.lineup = lineup
        self.picker = lineup.picker
        self.watch(lineup.lookup)
        self._portraits = [Portraits(self) for _ in range(GRID_SLOTS)]
        self._slot = SlotChoice(app.preferences, lineup.size)
        self._breed_field = Action("Breed the field", self._breed, "Evolve rivals here. They are kept for good.")
        self._rows: list[Control] = []
        if not lineup.cup:
            self._rows = [lineup.count_choice(), self._slot] if lineup.players else [lineup.count_choice()]
        self._rows += [
            Action("Your drivers", partial(self._open, DriversScreen), "Enter drivers that you have bred or imported."),
            self._breed_field,
            Action("Advanced", partial(self._open, AdvancedFieldScreen), "Mixed cars, the grid's order, and bots."),
            Action("Back", self.back),
        ]
        self.menu = Menu(self._rows, SETUP_ROW)
        self._offer_breeding(bool(lineup.summary and lineup.summary.unbred))

    def take_in(self, driver: AnyDriver) -> None:
        """Tick a driver that has just been added."""
        tick(self.app, driver, True)

    def update(self, dt: float) -> None:
        super().update(dt)
        self.lineup.update()
        self._slot.offer_among(self.lineup.size)
        if summary := self.lineup.summary:
            self._offer_breeding(bool(summary.unbred))

    def _offer_breeding(self, is_needed: bool) -> None:
        self.menu.offer([row for row in self._rows if is_needed or row is not self._breed_field])

    def _open(self, page: type[DriversScreen | AdvancedFieldScreen]) -> None:
        self.app.show(page(self.app, self, self.lineup))

    def _breed(self) -> None:
        summary = self.lineup.summary
        if summary and summary.unbred:
            self.app.show(BreedingScreen(self.app, self, Breeding(summary.unbred[0])))

    def draw_content(self, canvas: Canvas) -> None:
        lineup = self.lineup
        self.draw_help(canvas)
        draw_summary(canvas, lineup.summary, lineup.size, lineup.players, lineup.order)
        for place, card in enumerate(cards_of(lineup.summary, lineup.size) if lineup.summary else ()):
            self._draw_card(canvas, place, card)

    def _draw_card(self, canvas: Canvas, place: int, card: Card) -> None:
        row, column = divmod(place, CARDS_PER_ROW)
        box = FIRST_CARD.move(column * (FIRST_CARD.width + GAP), row * (FIRST_CARD.height + GAP))
        canvas.panel(box)
        draw_helmet(canvas, (box.left + 44, box.top + 42), HELMET_SIZE, card.livery)
        units_per_m = CAR_LENGTH / card.model.spec.chassis.length_m
        self._portraits[place].draw(canvas, card.model, card.livery, (box.right - 76, box.top + 42), units_per_m)
        kind = canvas.text(card.kind, (box.right - 16, box.top + 91), 14, MUTED, MEDIUM, "midright")
        ink = ACCENT if card.is_guest else TEXT
        canvas.text(card.name.upper(), (box.left + 16, box.top + 90), 20, ink, TITLE, fit=kind.left - box.left - 24)
        canvas.text(card.strength, (box.left + 16, box.top + 112), 14, MUTED)
