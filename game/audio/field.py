"""A field of cars as its listeners hear it: which are near, their engines and tyres, and what happens to them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from game.audio.cars import HeardCar, read_cars
from game.audio.engines import ENGINE_KINDS
from game.audio.incidents import Incidents
from game.audio.listeners import Listeners, Place
from game.audio.revs import MOST_ENGINES, Revs
from game.audio.tyres import Tyres
from physics.specs import CarModel

RIVAL_GAIN = 0.52


class Event(NamedTuple):
    effect: str
    strength: float
    place: Place


class Field:
    def __init__(self) -> None:
        self.listeners = Listeners()
        self.revs = Revs()
        self.tyres = Tyres()
        # Both by the index of the car.
        self._previous: dict[int, HeardCar] = {}
        self._incidents: defaultdict[int, Incidents] = defaultdict(Incidents)

    def listen(
        self, cars: np.ndarray, models: Sequence[CarModel], listeners: Sequence[int], time_s: float | None
    ) -> list[Event]:
        """Take in a frame, at a time on the race's clock. Returns the effects to play."""
        heard = read_cars(cars, time_s)
        seats = {index % len(heard): seat for seat, index in enumerate(listeners)}
        self.listeners = Listeners([heard[index] for index in listeners])
        places = self._in_earshot(heard, seats)

        nearest = dict(islice(places.items(), MOST_ENGINES))
        self.revs.update(heard, self._previous, nearest, models, time_s)
        self.tyres.update(heard, cars["wheels"], nearest)

        events = []
        for index, place in places.items():
            upshift_effect = ENGINE_KINDS[models[index].spec.body].upshift_effect
            found = self._incidents[index].since(
                self._previous.get(index), heard[index], upshift_effect, index in seats
            )
            events += [Event(effect, strength, place) for effect, strength in found]
        self._previous = {index: heard[index] for index in places}
        return events

    def _in_earshot(self, cars: list[HeardCar], seats: dict[int, int]) -> dict[int, Place]:
        """The place of each car that can be heard, by its index, nearest first."""
        places = {}
        for index, car in enumerate(cars):
            if not car.audible:
                continue
            if index in seats:
                place = self.listeners.own_place(seats[index])
            else:
                place = self.listeners.place(car.x, car.y, car.vx, car.vy, RIVAL_GAIN)
            if place.nearness:
                places[index] = place
        return dict(sorted(places.items(), key=lambda item: -item[1].nearness))
