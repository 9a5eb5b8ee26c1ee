"""A field of cars as its listeners hear it: which are near, their engines and tyres, and what happens to them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from game.audio.cars import HeardCar, read_cars
from game.audio.desk import LOOP_SLOTS
from game.audio.engines import ENGINE_KINDS
from game.audio.incidents import Incident, Incidents
from game.audio.listeners import HeardPlace, Listeners
from game.audio.revs import MOST_ENGINES, Revs
from game.audio.tyres import aim_loops
from physics.specs import CarModel

RIVAL_GAIN = 0.52


class HeardField:
    def __init__(self, desk: np.ndarray) -> None:
        self.listeners = Listeners()
        self._revs = Revs(desk["engine_aims"])
        self._loops = desk["voices"][:LOOP_SLOTS].reshape(-1, 2)  # [loop, ear]
        # Both by the index of the car.
        self._previous: dict[int, HeardCar] = {}
        self._incidents: defaultdict[int, Incidents] = defaultdict(Incidents)

    def listen(
        self, cars: np.ndarray, models: Sequence[CarModel], listeners: Sequence[int], time_s: float, rain: float = 0.0
    ) -> list[tuple[Incident, HeardPlace]]:
        """Aim the desk's engines and loops at a frame of the race. Returns the effects to play."""
        heard = read_cars(cars, time_s)
        seats = {index % len(heard): seat for seat, index in enumerate(listeners)}
        self.listeners = Listeners([heard[index] for index in listeners])
        places = self._in_earshot(heard, seats)

        nearest = dict(islice(places.items(), MOST_ENGINES))
        self._revs.update(heard, self._previous, nearest, models, time_s)
        aim_loops(self._loops, heard, cars["wheels"], nearest, rain)

        events = []
        for index, place in places.items():
            upshift = ENGINE_KINDS[models[index].spec.body].upshift_effect
            found = self._incidents[index].since(self._previous.get(index), heard[index], upshift, index in seats)
            events += [(incident, place) for incident in found]
        self._previous = {index: heard[index] for index in places}
        return events

    def _in_earshot(self, cars: list[HeardCar], seats: dict[int, int]) -> dict[int, HeardPlace]:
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
