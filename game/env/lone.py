"""Episodes in which each car has the track to itself. Cars on the same track share a batched world."""

import math

import numpy as np

from ai.bots.senses import Strategy
from ai.bots.sensors import car_strategy
from game.env.circuits import KEPT_TRACKS
from game.env.episodes import EpisodeCar, Episodes
from game.env.lone_world import LoneWorld
from game.env.memo import Memo
from game.env.rewards import Account
from game.env.terms import EpisodeStart, Terms
from physics.compiling.lanes import LANES
from physics.road.dust import MOST_GRIP_LOST
from tracks.track import Track

FASTEST_START_MS = 10.0
_START_WIDTH = 0.5  # the share of the road's width over which starts are spread
_NO_EPISODE = -1
_WHOLE_ACCOUNT = np.dtype((np.void, Account.dtype.itemsize))  # numpy copies plain bytes far faster than records


class _Group:
    """A world, and the episodes that are in it. Its other cars are parked."""

    def __init__(self, lone: LoneWorld) -> None:
        self.lone = lone
        self.track = lone.world.track
        self._episodes = np.full(lone.world.count, _NO_EPISODE)  # each car's episode number
        self._index()

    @property
    def has_room(self) -> bool:
        return len(self.cars) < len(self._episodes)

    def enter(self, number: int) -> int:
        """Give an episode a parked car, and return that car."""
        car = int(self._episodes.argmin())
        self._episodes[car] = number
        self._index()
        return car

    def leave(self, car: int) -> None:
        self.lone.park(car)
        self._episodes[car] = _NO_EPISODE
        self._index()

    def step(self, controls: np.ndarray) -> None:
        """`controls` has a row for every episode. A parked car gets the last row, and ignores it."""
        self.lone.step(controls.take(self._episodes, axis=0))

    def _index(self) -> None:
        self.cars = np.flatnonzero(self._episodes != _NO_EPISODE)
        """The cars that are in use."""
        self.numbers = self._episodes[self.cars]
        """The episode number of each of `cars`."""


class LoneEpisodes(Episodes):
    """Each car starts rolling, by default anywhere on the lap, with a grip between a dusty road's and a clean one's."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        groups = max(math.ceil(count / LANES), min(terms.circuits.count, count))
        self._group_size = math.ceil(count / groups)
        self._groups: list[_Group] = []
        self._unused: Memo[Track, _Group] = Memo(KEPT_TRACKS)
        self._places: dict[int, tuple[_Group, int]] = {}  # each episode's group and car

    def seat(self, number: int) -> EpisodeCar:
        group, car = self._places[number]
        return EpisodeCar(group.lone.world, car)

    def strategy(self, number: int) -> Strategy:
        world, car, _ = self.seat(number)
        return car_strategy(world.cars[car])._replace(rain=float(self.terms.weather == "wet"))

    def begin(self, number: int, rng: np.random.Generator, start: EpisodeStart) -> None:
        track = self.terms.circuits.draw(rng)
        group, car = self._place_on(track, number)
        distance_m = _chosen_or_drawn(start.start_m, rng.uniform(0, track.length_m))
        offset = _chosen_or_drawn(start.start_offset, rng.uniform(-_START_WIDTH, _START_WIDTH))
        speed_ms = _chosen_or_drawn(start.start_speed_ms, rng.uniform(0, FASTEST_START_MS))
        offset_m = offset * track.line[track.sample_at(distance_m)].half_width_m
        group.lone.start(car, distance_m, offset_m, speed_ms, grip=1 - rng.uniform(0, MOST_GRIP_LOST))
        self.accounts[number] = group.lone.accounts[car]
        self.track_ids[number] = track.id

    def step(self, controls: np.ndarray) -> None:
        accounts = self.accounts.view(_WHOLE_ACCOUNT)
        for group in self._groups:
            group.step(controls)
            accounts[group.numbers] = group.lone.accounts.view(_WHOLE_ACCOUNT)[group.cars]

    def read(self) -> np.ndarray:
        for group in self._groups:
            self._readings[group.numbers] = group.lone.sensors.read().take(group.cars, axis=0)
        return self._readings

    def _place_on(self, track: Track, number: int) -> tuple[_Group, int]:
        """Move an episode to a world of this track, unless it is in one. Returns its group and its car."""
        if number in self._places:
            group, car = self._places[number]
            if group.track is track:
                return group, car
            group.leave(car)
            if not len(group.cars):
                self._groups.remove(group)
                self._unused[group.track] = group
        group = self._group_with_room(track)
        self._places[number] = group, group.enter(number)
        return self._places[number]

    def _group_with_room(self, track: Track) -> _Group:
        for group in self._groups:
            if group.track is track and group.has_room:
                return group
        if track in self._unused:
            group = self._unused.pop(track)
        else:
            group = _Group(LoneWorld(self.terms, track, self._group_size))
        self._groups.append(group)
        return group


def _chosen_or_drawn(chosen: float | None, drawn: float) -> float:
    """A number is drawn either way, so that choosing one part of the start leaves the others as they were."""
    return drawn if chosen is None else float(chosen)
