"""What few players change about the field: its cars, the grid's order, and bots."""

from pygame import FRect

from game.screens.field.drivers import BotsScreen
from game.screens.field.lineup import Lineup
from game.screens.field.summary import ORDERS
from game.screens.kit.page import PAGE_ROW, PageScreen
from game.screens.kit.screen import Host, Screen
from game.widgets.buttons import Action, Choice
from game.widgets.listbox import Column, TickList
from game.widgets.menu import GAP, Menu

CARS = FRect(64, 234, 400, 270)
ABOUT_CARS = "Tick one car for a one-make race, or several for a mixed grid with results by class."
ABOUT_ORDER = "By qualifying laps, or drawn by lot. Your own slot is the one that you choose. Championships draw lots."


class AdvancedFieldScreen(PageScreen):
    def __init__(self, app: Host, parent: Screen, lineup: Lineup) -> None:
        self.picker = lineup.picker
        order = Choice("Grid order", app.preferences, "order", list(ORDERS), ABOUT_ORDER, ORDERS.__getitem__)
        about_bots = "Enter drivers that are written in Python."
        bots = Action("Bots", lambda: app.show(BotsScreen(app, self, lineup)), about_bots)
        super().__init__(app, parent, "Advanced", [order, bots])
        self.cars = TickList[str](CARS, [Column("The field's cars", 46, 330)], self._cells, self._has_car, self._toggle)
        self.cars.help = ABOUT_CARS
        self.cars.always_shows_selection = False
        self.cars.fill(["", *self.picker.cars])
        *rows, back = self.menu.items
        back.at(PAGE_ROW.move_to(top=CARS.bottom + GAP))
        self.menu = Menu([*rows, self.cars, back], in_order=True)

    def update(self, dt: float) -> None:
        if list(self.cars.rows[1:]) != list(self.picker.cars):  # a car file was dropped on the window
            self.cars.fill(["", *self.picker.cars], self.cars.index)
        super().update(dt)

    def _cells(self, car_id: str) -> list[str]:
        """The first row, with no id, stands for no car being ticked."""
        return [self.picker.car_name(car_id) if car_id else "As picked for the race"]

    def _has_car(self, car_id: str) -> bool:
        ticked = self.picker.cars.keys() & set(self.app.preferences.field_cars)
        return car_id in ticked if car_id else not ticked

    def _toggle(self, car_id: str) -> None:
        ticked = set(self.app.preferences.field_cars) ^ {car_id} if car_id else set()
        self.app.preferences.field_cars = tuple(each for each in self.picker.cars if each in ticked)
