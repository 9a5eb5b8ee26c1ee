"""The pits of a race with stops: how fast tyres wear, each car's calls, and what a stop would cost."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ai.pits.calls import PitCall, PitGenes, Prospect, make_call
from ai.pits.lane_driver import PitArrays, PitStage, Visit, drive_pit_lane
from ai.pits.route import route_of, stop_loss_s
from ai.racecraft.pilots import Pilots
from ai.trials.trial import ONE_LAP, run_trials
from ai.waypoints.stored import StoredGenome
from assets.records import zeros
from game.race.plan import RacePlan
from physics.compiling.linking import address_of_kernel
from physics.course import Course
from physics.road.sky import Sky
from physics.state import COMPOUNDS, Compound
from physics.world import World
from tracks.surfaces import SURFACES

WEAR_IN_A_RACE = 1.2
"""How many sets of standard tyres a dry race would wear out, however long it is."""
SLIDING_SHARE = 0.3
"""The share of that wear which comes from sliding, for the quickest line on the grid. The rest goes by distance."""
DECIDING_M, _DECIDING_LAP_SHARE = 320.0, 0.4
"""A call is made this far before the lane's mouth."""
STUCK_S = 3.0
_LEAST_LAP_WEAR = 1e-4

Strategist = Callable[[Prospect], Compound | None]
"""Asked once a lap which tyres to stop for. None stays out."""


def bred_strategist(genes: PitGenes) -> Strategist:
    def decide(prospect: Prospect) -> Compound | None:
        call = make_call(prospect, genes)
        return call.tyres if call.is_worth_a_stop else None

    return decide


def starting_tyres(plan: RacePlan, pilots: Pilots, sky: Sky | None, pits: "Pits | None", car: int) -> Compound:
    """The tyres that an entrant chose, or that its pit genes choose.

    In a race without stops tyres hardly wear, so genes may not choose soft ones.
    """
    if chosen := plan.entrants[car].tyres:
        return chosen
    if pits:
        return pits.advice(car, 0.0).tyres
    if not sky:
        return "standard"
    race_s = np.array([min(plan.laps, 10) * pilots.lap_s(car)])
    prospect = Prospect(0.0, race_s, sky.forecast(0.0), "standard", 0.0, 0.0, 0.0, _wet_loss(plan), math.inf)
    return make_call(prospect, plan.racers[car].calls, ("standard", "wet")).tyres


def _wet_loss(plan: RacePlan) -> float:
    return float(SURFACES["wet_loss"][plan.track.line["surface"]].mean())


class Pits:
    """The pit lane of one race. Make it once the cars are on the grid."""

    def __init__(self, plan: RacePlan, world: World, pilots: Pilots, sky: Sky | None) -> None:
        count = len(plan.entrants)
        self.lane = plan.track.pit_lane
        self.visits = zeros(Visit, count)
        arrays = PitArrays(self.visits, *route_of(plan.track))
        self.arrays = arrays._replace(drive=address_of_kernel(drive_pit_lane, world.arrays, pilots.pilots, arrays))
        self.strategists = {
            car: bred_strategist(racer.calls)
            for car, racer in enumerate(plan.racers)
            if not plan.entrants[car].is_player
        }
        """A strategist for each car whose pit calls are not made by a player. A pilot steers such a car in."""
        self.losses_s = [stop_loss_s(plan.track, pilots.speeds_ms(car)) for car in range(count)]
        """About what a stop costs each car."""
        self._plan = plan
        self._world = world
        self._sky = sky
        self._laps_s = [pilots.lap_s(car) for car in range(count)]
        self._wet_loss = _wet_loss(plan)
        self._lap_m = plan.track.length_m
        self._mouth_m = float(self.lane.road["station_m"][self.lane.mouth])
        self._deciding_m = min(DECIDING_M, _DECIDING_LAP_SHARE * self._lap_m)
        self._decided = [self.chance(car) if self.to_mouth_m(car) < self._deciding_m else None for car in range(count)]
        self._scale_wear()

    def to_mouth_m(self, car: int) -> float:
        return float((self._mouth_m - self._world.cars["lap"]["distance_m"][car]) % self._lap_m)

    def is_open_to(self, car: int) -> bool:
        """Whether a car will pass the lane's mouth again before the flag."""
        return self._world.cars["lap"]["distance_m"][car] + self.to_mouth_m(car) < self._plan.laps * self._lap_m

    def called_for(self, car: int) -> Compound | None:
        """The tyres that a car means to stop for, or is stopping for."""
        visit = self.visits[car]
        return (
            COMPOUNDS[visit.tyres] if visit.is_called or visit.stage in (PitStage.COMING_IN, PitStage.STOPPED) else None
        )

    def call(self, car: int, tyres: Compound | None) -> None:
        """Call a car in for these tyres, or cancel its call with None. A car that is past the mouth stops anyway."""
        self.visits[car].is_called = tyres is not None
        if tyres:
            self.visits[car].tyres = COMPOUNDS.index(tyres)

    def advice(self, car: int, time_s: float) -> PitCall:
        """What a car's pit genes would choose: its first tyres while it is on the grid, and then its next stop."""
        return make_call(self._prospect(car, time_s), self._plan.racers[car].calls)

    def think(self, time_s: float, racing: list[bool]) -> None:
        """Make the calls that are due. A player who may drive in without a call has the advised tyres laid out."""
        self.visits["is_steered_in"] = [car in self.strategists for car in range(len(racing))]
        to_mouth_m = (self._mouth_m - self._world.cars["lap"]["distance_m"]) % self._lap_m
        for car in np.flatnonzero(to_mouth_m < self._deciding_m).tolist():
            if self._decided[car] == self.chance(car):
                continue
            self._decided[car] = self.chance(car)
            if not (racing[car] and self.is_open_to(car)):
                self.call(car, None)
            elif car in self.strategists:
                self.call(car, self.strategists[car](self._prospect(car, time_s)))
            elif not self.visits[car].is_called:
                self.visits[car].tyres = COMPOUNDS.index(self.advice(car, time_s).tyres)

    def stuck_cars(self) -> list[int]:
        return np.flatnonzero((self.visits["stuck_s"] > STUCK_S) & (self.visits["stage"] != PitStage.RACING)).tolist()

    def put_back(self, car: int) -> None:
        """Set a car that is being driven through the lane on its path again."""
        lap = self._world.cars[car].lap
        place = (lap.sample - self.lane.first_sample) % len(self.arrays.points)
        self._world.move(car, lap.distance_m, self.lane.side * self.arrays.points[place].path_m)
        self.visits[car].stuck_s = 0.0

    def chance(self, car: int) -> int:
        """The number of a car's next pass of the pit lane's mouth."""
        return math.ceil((self._world.cars["lap"]["distance_m"][car] - self._mouth_m) / self._lap_m)

    def _prospect(self, car: int, time_s: float) -> Prospect:
        record = self._world.cars[car]
        lap_s, to_mouth = self._laps_s[car], self.to_mouth_m(car) / self._lap_m
        laps_left = self._plan.laps - record.lap.distance_m / self._lap_m - to_mouth
        legs = np.minimum(laps_left - np.arange(max(math.ceil(laps_left), 1)), 1).clip(0.01)
        is_on_grid = time_s <= 0
        return Prospect(
            now_s=0.0 if is_on_grid else time_s + to_mouth * lap_s,
            legs_s=lap_s * (np.append(to_mouth, legs) if is_on_grid else legs),
            forecast=self._sky and self._sky.forecast(time_s),
            tyres=COMPOUNDS[record.compound],
            wear=float(record.wheels["wear"].mean()),
            damage=record.damage,
            wear_per_s=WEAR_IN_A_RACE / (self._plan.laps * lap_s),
            wet_loss=self._wet_loss,
            stop_s=self.losses_s[car],
        )

    def _scale_wear(self) -> None:
        """Set the rates of wear that give `WEAR_IN_A_RACE`. Every car of a model has the same rates."""
        plan, cars = self._plan, self._world.cars
        lap_wear = WEAR_IN_A_RACE / plan.laps
        cars["ageing_per_m"] = (1 - SLIDING_SHARE) * lap_wear / self._lap_m
        for model in dict.fromkeys(self._world.models):
            own = [car for car, each in enumerate(self._world.models) if each == model]
            quickest = StoredGenome.of(plan.racers[min(own, key=self._laps_s.__getitem__)].genome)
            cars["wear_rate"][own] = SLIDING_SHARE * lap_wear / _wear_in_a_lap(Course(plan.track, model), quickest)


@lru_cache(maxsize=32)
def _wear_in_a_lap(course: Course, stored: StoredGenome) -> float:
    """The mean wear of a car's four tyres in one lap, at the usual rate."""
    (outcome,) = run_trials(course.swept, [stored.genome], [0], ONE_LAP)
    wear = float(outcome.splits["wear"].max(initial=0))
    return max(wear * course.track.length_m / max(outcome.driven_m, 1), _LEAST_LAP_WEAR)
