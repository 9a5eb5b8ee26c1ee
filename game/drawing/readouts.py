"""Times, speeds, places and names as the player reads them."""

from collections.abc import Iterable, Sequence

from ai.bots.bot import AnyDriver
from ai.library import Driver
from assets.wording import counted
from game.art.view import Numbers
from game.storage.drivers import origin_of
from game.storage.names import name_of
from game.storage.profiles import Profile
from physics.specs import CarModel
from physics.units import KMH, MPH

ORIGIN_NAMES = {"shipped": "The game", "trained": "Your lab", "imported": "A file"}
"""What the player reads for each answer of `origin_of`."""


def clock(seconds: float | None) -> str:
    """A time such as 1:07.25, or dashes for no time."""
    if seconds is None:
        return "–:––.––"
    minutes, hundredths = divmod(round(max(seconds, 0) * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def signed(value: float, places: int = 2) -> str:
    """A number with a plus sign, or a typographic minus sign."""
    return f"{value:+z.{places}f}".replace("-", "−")


def speed_in(speed_ms: Numbers, units: str) -> Numbers:
    return speed_ms / (MPH if units == "mph" else KMH)


def ordinal(place: int) -> str:
    if place % 100 in (11, 12, 13):
        return f"{place}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"


def title_of(driver: AnyDriver) -> str:
    """A driver's name. A driver file from outside the library keeps its own id, and is not given a made-up name."""
    is_stock = isinstance(driver, Driver) and driver.id.startswith(f"{driver.track}-{driver.car}-")
    if is_stock or origin_of(driver) != "shipped":
        return name_of(driver)
    return driver.name or driver.id or "driver file"


def record_of(profile: Profile) -> str:
    return f"{counted(profile.starts, 'start')}, {counted(profile.wins, 'win')}" if profile.starts else "No starts yet"


def car_label(model: CarModel, among: Iterable[CarModel]) -> str:
    """A car's name. Its id is added if an earlier car in `among` has the same name, as the copy of a car file does."""
    namesake = next((other for other in among if other.name == model.name), model)
    return model.name if namesake == model else f"{model.name} ({model.id})"


def listed(words: Sequence[str], most: int = 3) -> str:
    """Join words as in "Comet, Nova and 3 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
