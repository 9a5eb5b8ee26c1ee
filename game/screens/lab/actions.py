"""What several of the lab's screens can do with a run or a driver."""

from collections.abc import Callable, Sequence

from ai.bots.bot import AnyDriver
from ai.library import Driver
from game.race.setup import RaceSetup
from game.screens.field.driver_actions import tick
from game.screens.kit.screen import Host, Screen, WayBack
from game.storage.exchange import export
from game.widgets.buttons import Action
from physics.course import Course


class EnterAction(Action):
    """Puts a driver in the field of the player's races, or takes it out."""

    def __init__(self, app: Host, driver: AnyDriver) -> None:
        super().__init__("", self._toggle)
        self._app = app
        self._driver = driver
        self._describe()

    def _toggle(self) -> None:
        tick(self._app, self._driver, not is_entered(self._app, self._driver))
        self._describe()

    def _describe(self) -> None:
        is_in = is_entered(self._app, self._driver)
        self.label = "Withdraw it from races" if is_in else "Enter it in races"
        self.help = f"{'Take this driver out of' if is_in else 'Put this driver in'} the field of your races."


def is_entered(app: Host, driver: AnyDriver) -> bool:
    return app.preferences.field.get(driver.id, False)


def race_drivers(screen: Screen, way_back: str, course: Course, drivers: Sequence[AnyDriver], players: int = 1) -> None:
    """Start a race with these drivers; with no players it is watched.

    `way_back` labels the button that returns to `screen`.
    """
    app = screen.app
    rivals = app.preferences.rivals + 1 - players  # a rival takes the place of a player who watches
    setup = RaceSetup.preferred(app.preferences, course, players=players, rivals=rivals, guests=tuple(drivers))
    app.start_race(setup, way_back=WayBack(way_back, lambda: app.show(screen)))


def export_file(app: Host, driver: Driver, suffix: str, content: Callable[[], bytes]) -> None:
    """`content` is called in the background."""
    app.jobs.save(lambda: export(driver, suffix, content()), app.tell_saved)
