"""What several of the lab's screens can do with a run or a driver."""

from collections.abc import Callable, Sequence

from ai.library import Driver
from game.race.setup import RaceSetup
from game.screens.kit.screen import Host, WayBack
from game.storage.exchange import export
from physics.course import Course


def race_drivers(app: Host, course: Course, drivers: Sequence[Driver], players: int = 1) -> None:
    """With no players, they are watched."""
    rivals = app.preferences.rivals + 1 - players  # a rival takes the place of a player who watches
    setup = RaceSetup.preferred(app.preferences, course, players=players, rivals=rivals, guests=tuple(drivers))
    app.start_race(setup, way_back=WayBack("Back to the lab", app.open_lab))


def export_file(app: Host, driver: Driver, suffix: str, content: Callable[[], bytes]) -> None:
    """`content` is called in the background."""
    app.jobs.save(lambda: export(driver, suffix, content()), app.tell_saved)
