"""What the player has chosen in a lobby: a car, a driver to bring, and whether to race."""

from typing import NamedTuple

from msgspec import structs

from ai.brains.brain import Brain
from ai.library import Driver
from ai.trials.fitness import RACING_STYLES
from game.online.arrivals import local_track
from game.online.messages import Entry, Presence, Programme
from game.storage.brains import own_brains
from game.storage.database import database
from game.storage.names import name_of
from game.storage.preferences import Preferences, setup_key
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from physics.state import STOCK
from tracks.track import Track

MOST_DRIVERS, MOST_BRAINS = 20, 10
LONGEST_RING = 1500
"""The most waypoints that a driver can bring. A driver with more would not fit in a message."""


class Venue(NamedTuple):
    """What this computer has for a programme. Finding it takes a while."""

    track: Track
    cars: dict[str, CarModel]  # the cars on offer that this computer has too
    drivers: list[Driver | Brain]  # the player's drivers for that track, quickest first, and their brains

    @classmethod
    def of(cls, programme: Programme) -> "Venue":
        track = local_track(programme.track, programme.layout)
        own_cars = car_ids()
        cars = {car.id: load_car(car.id) for car in programme.cars if car.id in own_cars}
        bred = (each for each in database().drivers_on(track.id) if each.style in RACING_STYLES)
        quickest = sorted((each for each in bred if len(each.waypoints) <= LONGEST_RING), key=_lap_s)
        drivers: list[Driver | Brain] = [*quickest[:MOST_DRIVERS], *own_brains()[-MOST_BRAINS:]]
        return cls(track, cars, [structs.replace(each, name=name_of(each)) for each in drivers])


def _lap_s(driver: Driver) -> float:
    return driver.mean_s or float("inf")


class LobbyChoices:
    def __init__(self, preferences: Preferences) -> None:
        self.car = ""
        """The id of the player's car. While it is empty, the player drives the host's choice."""
        self.name = ""
        """A name to use in place of the player's usual name, unless it is empty."""
        self.driver: Driver | Brain | None = None
        self.is_racing = True
        self.is_ready = False
        """Whether the player is ready. Only a host that starts its races by itself asks for this."""
        self._preferences = preferences

    def car_in(self, programme: Programme) -> str:
        return self.car if any(car.id == self.car for car in programme.cars) else programme.cars[0].id

    def course_at(self, venue: Venue, programme: Programme) -> Course | None:
        """The track with the player's car. None for a car that only the host has."""
        model = venue.cars.get(self.car_in(programme))
        return Course(venue.track, model) if model else None

    def move_to(self, venue: Venue) -> None:
        """On another track, the player's driver of the same name takes over.

        If there is none, the driver borrows a line.
        """
        if self.driver and self.driver not in venue.drivers:
            self.driver = next((each for each in venue.drivers if each.name == self.driver.name), self.driver)

    def entry(self, presence: Presence, programme: Programme | None, venue: Venue | None) -> Entry:
        preferences, driver = self._preferences, self.driver
        course = self.course_at(venue, programme) if venue and programme else None
        setup = preferences.setups.get(setup_key(course.track.id, course.model.id), STOCK) if course else STOCK
        return Entry(
            identity=structs.replace(preferences.identity, name=self.name or preferences.identity.name),
            presence=presence if self.is_racing else "watching",
            car=self.car,
            tyres=preferences.tyres,
            setup=setup,
            driver=driver if isinstance(driver, Driver) else None,
            brain=driver if isinstance(driver, Brain) else None,
        )
