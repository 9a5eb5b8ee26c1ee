"""All of the player's drivers, whatever their track and car."""

from collections.abc import Callable

from pygame import FRect

from ai.brains.brain import Brain
from ai.library import Driver
from game.screens.field.driver_actions import browse_for_driver
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.database import database
from game.storage.names import name_of
from game.widgets.buttons import Action
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu, grid

_COLUMNS = (
    Column("Driver", 20, 250),
    Column("Track", 290, 200),
    Column("Car", 510, 130),
    Column("Bred for", 660, 230),
    Column("Generation", 1000, 100, numbers=True),
    Column("Average lap", 1120, 90, numbers=True),
)


class MyDriversScreen(MenuScreen):
    """Build it in the background. Choosing a driver goes back, and hands it to `reveal`."""

    title = "My drivers"

    def __init__(self, app: Host, parent: Screen, picker: Picker, reveal: Callable[[Driver | Brain], object]) -> None:
        super().__init__(app, parent)
        self._library = parent
        self._picker = picker
        self._reveal = reveal
        self.list = ListBox[Driver](FRect(64, 112, 1152, 494), _COLUMNS, self._cells, self._open, "Open")
        self.list.empty = "You have not bred or imported a driver yet."
        self.list.fill(database().all_drivers())
        buttons = [Action("Import a driver", self._browse), Action("Back", self.back)]
        self.menu = Menu([self.list, *grid(buttons, FRect(64, 613, 282, 44), columns=2)])

    def _browse(self) -> None:
        """The browser leads back to the library, where the new driver is shown once it has been timed."""
        browse_for_driver(self.app, self._library, "Import a driver", self._reveal)

    def _cells(self, driver: Driver) -> tuple[str, ...]:
        track, car = self._picker.tracks.get(driver.track), self._picker.cars.get(driver.car)
        pair = track.name if track else driver.track, car.name if car else driver.car
        mean = f"{driver.mean_s:.2f}" if driver.mean_s else "Untimed" if not driver.timed_with else "–"
        return name_of(driver), *pair, driver.fitness or driver.style.capitalize(), f"{driver.generation:,}", mean

    def _open(self, driver: Driver) -> None:
        if driver.track in self._picker.tracks and driver.car in self._picker.cars:
            self._reveal(driver)
            self.back()
        else:
            self.app.notify("Its track or its car is not in the game. Import that, and it can be used here.")
