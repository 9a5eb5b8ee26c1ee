"""A race from the lights to the flag."""

import math
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Protocol

import numpy as np

from ai.bots.controller import Bots
from ai.bots.hands import Hand, new_hands
from ai.bots.senses import Strategy
from ai.bots.sensors import car_strategy
from ai.bots.trial import brain_line
from ai.brains.driving import Brains
from ai.pits.lane_driver import closed_pits
from ai.racecraft.pilots import Aim, Intent, Pilots
from assets.records import Array, zeros
from game.race.events import (
    Event,
    Finished,
    PitStop,
    Request,
    Reset,
    ResetCar,
    Retire,
    Retired,
    StandIn,
)
from game.race.pits import Pits, starting_tyres
from game.race.plan import MAX_LAPS, BotFile, BrainPilot, RacePlan, WaypointPilot
from game.race.resets import is_stuck, mark_progress, reset_distance_m
from game.race.scoring import Scorer
from game.race.state import Score, SteppedRace
from game.race.stepping import Marshal, stepper
from game.race.tally import Gaps
from physics.road.dust import Dust
from physics.road.sky import Sky
from physics.road.water import TICK_S, Water
from physics.state import COMPOUNDS, STOCK
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

COUNTDOWN_S = 3
RESET_HOLD_S = 1.5
BOT_GIVES_UP_AFTER = 3
"""A bot retires if it needs more resets than this in one lap."""
COOL_DOWN_PACE = 0.75
"""After the flag a player's car drives itself, at no more than this share of its line's speed."""
STAND_IN_PACE = 0.5
"""The share of its line's speed that a stand-in uses. This is slower than any level, so a stand-in gains nothing."""
SLOWEST_AVERAGE_MS = 3.0
"""A race without a player is over once a car at this average speed would have finished."""
_STEPS_PER_RESCUE = STEPS_PER_SECOND
_STEPS_PER_GAP = round(TICK_S * STEPS_PER_SECOND)  # the countdown, a rescue and every choice of strategy fall on these


class Controller(Protocol):
    """What works the controls of one car or several: a player's keys or gamepad, or the rivals' pilots."""

    def drive(self) -> None:
        """Set the steering and pedals of its cars for the next step, and change nothing else in the world."""


class Race(SteppedRace):
    """Pilots, brains and bots drive their own cars. A player's car needs a controller, which `join` adds."""

    def __init__(self, plan: RacePlan) -> None:
        entrants = plan.entrants
        track = plan.track
        self.plan = plan
        venue = track.with_open_pits if plan.stops else track
        models = [each.model for each in entrants]
        self.world = World(venue, models, len(models), traffic=True, damage=plan.damage, conditions=plan.conditions)
        super().__init__(track, entrants, plan.laps, self.world.cars)
        self.venue = venue
        self.light = plan.light
        self.has_damage = plan.damage
        self.pilots = Pilots(self.world, plan.racers, plan.laps, track)
        self.pilots.pilots["driving"] = [isinstance(each.driven_by, WaypointPilot) for each in entrants]
        self._joined: list[Controller] = []
        self._seat_brains()
        self._draw_weather()
        for slot in range(len(entrants)):
            self.world.start(slot, *track.grid_slot(slot))
        self.pits = Pits(plan, self.world, self.pilots, self.sky) if plan.stops else None
        self._equip_cars()
        self._marshals = zeros(Marshal, len(entrants))
        for score in self.scores:
            score.marked_s = self._marshals[score.index].held_until_s = score.entrant.waits_s
        self.hold(new_hands(()))
        self._bots = self._start_bots()
        self._new_events: list[Event] = []
        self.steps = -COUNTDOWN_S * STEPS_PER_SECOND
        """The steps since the green light. It is negative during the countdown."""
        self._scorer = Scorer(self, self._marshals, self.pilots.pilots)
        self._distances_m = self.cars["lap"]["distance_m"]  # a view, which each step of the world updates
        self._gaps = Gaps(float(self._distances_m.max()))

    def _driven_here(self) -> list[Score]:
        """The cars whose brains and bots this computer runs."""
        return self.scores

    def _start_bots(self) -> Bots | None:
        drivers = {score.index: score.entrant.driven_by for score in self._driven_here()}
        files = {index: Path(each.path) for index, each in drivers.items() if isinstance(each, BotFile)}
        return Bots(self.world, files, self.plan.seed, self.strategy_of) if files else None

    def _seat_brains(self) -> None:
        weights = {}
        for score in self._driven_here():
            if isinstance(brain := score.entrant.driven_by, BrainPilot):
                self.pilots.seat_brain(score.index, brain_line(self.course_of(score), brain.weights))
                weights[score.index] = np.array(brain.weights)
        if weights:
            self.join(Brains(self.world, weights))

    def _draw_weather(self) -> None:
        """Rain washes dust away, so a race has one or the other."""
        plan = self.plan
        if plan.conditions.weather == "dry":
            self.dust = Dust(plan.seed) if plan.conditions.dusty else None
            return
        race_s = min(plan.laps, MAX_LAPS) * float(np.median([self.pilots.lap_s(each.index) for each in self.scores]))
        self.sky = Sky.draw(plan.conditions.weather, plan.seed, race_s)
        self.water = Water(self.track, self.sky, self.world.arrays.water)
        self.pilots.see_wetness(self.sky.wetness(0.0))

    def _equip_cars(self) -> None:
        self._stock_cars = set()
        for score, racer in zip(self.scores, self.plan.racers, strict=True):
            tyres = starting_tyres(self.plan, self.pilots, self.sky, self.pits, score.index)
            setup = score.entrant.setup or racer.genome.setup
            score.stints = [tyres]
            if (tyres, setup) == (self.plan.conditions.tyres, STOCK):
                self._stock_cars.add(score.index)
            else:
                self.world.equip(score.index, tyres, setup)
        self.pilots.pilots["minds_grip"] = [self.tyres_matter or score.stints != ["standard"] for score in self.scores]

    def is_plain(self, car: int) -> bool:
        """Whether a car's laps compare with lap records: it is stock, on standard tyres that last, in the dry."""
        return car in self._stock_cars and not self.pilots.pilots["minds_grip"][car]

    def counts_last_lap(self, score: Score) -> bool:
        """Whether a car is plain, and no stand-in drove any of the lap that it has just finished."""
        return self.is_plain(score.index) and len(score.laps) not in score.laps_stood_in

    def place_after_stop(self, score: Score) -> int:
        """Where a car would rejoin if it stopped now, and no other did."""
        loss_s = self.pits.losses_s[score.index] if self.pits else 0.0
        own_gap_s = self.gaps_s[score.index] + loss_s
        return 1 + sum(
            self.gaps_s[each.index] < own_gap_s for each in self.scores if each is not score and not each.retired
        )

    def strategy_of(self, car: int) -> Strategy:
        """What a bot or a learner is told of tyres, weather and stops."""
        change = self.sky and self.sky.forecast(self.time_s).next_change(self.time_s)
        return car_strategy(self.cars[car])._replace(
            rain=self.rain,
            rain_in_s=change.in_s if change and change.to_rain else math.inf,
            dry_in_s=change.in_s if change and not change.to_rain else math.inf,
            laps_left=float(self.laps - self._distances_m[car] / self.track.length_m),
            stops=len(self.scores[car].stops_s),
            pit_lane_m=self.pits.to_mouth_m(car) if self.pits else math.inf,
        )

    @property
    def time_s(self) -> float:
        return self.steps * DT

    @property
    def fastest_ms(self) -> float:
        return self.pilots.fastest_ms

    def intent(self, index: int) -> Intent | None:
        entrant = self.scores[index].entrant
        if entrant.drives_by_senses:
            return None
        intent = self.pilots.intent(index)
        return intent._replace(caption="Giving a head start") if self._is_waiting(index) else intent

    def aim(self, index: int) -> Aim | None:
        return None if self._is_waiting(index) else self.pilots.aim(index)

    def _is_waiting(self, index: int) -> bool:
        return 0 <= self.time_s < self.scores[index].entrant.waits_s

    def is_ready(self, within_s: float) -> bool:
        return not self._bots or self.steps < 0 or self._bots.are_ready(within_s)

    @property
    def over(self) -> bool:
        out_of_time = not self.player and self.time_s > self.laps * self.track.length_m / SLOWEST_AVERAGE_MS
        return out_of_time or not any(score.is_racing for score in self.scores)

    @property
    def finished(self) -> bool:
        """Whether every player has taken the flag or retired or, without a player, the race is over."""
        return not any(score.is_racing for score in self.players) if self.players else self.over

    @property
    def settled(self) -> bool:
        """Whether the race is `finished`, and no car can still beat a player.

        A player with a time penalty can be beaten for that long after the flag.
        """
        return self.over or (self.finished and all(self.time_s >= (score.time_s or 0) for score in self.players))

    @property
    def winner(self) -> Score | None:
        """None until no car that is still racing can beat the first, penalties included."""
        first = self.standings()[0]
        is_certain = first.time_s is not None and (first.time_s <= self.time_s or self.over)
        return first if is_certain else None

    def join(self, controller: Controller) -> None:
        """Add the controller of a player's car. It is asked during the countdown too, so the wheels can turn."""
        self._joined.append(controller)

    def hold(self, hands: Array[Hand]) -> None:
        """Drive players' cars by controls that the caller changes between calls of `step`."""
        dust = self.dust.thicknesses if self.dust else np.zeros(0)
        pits = self.pits.arrays if self.pits else closed_pits()
        self._take_steps = stepper(self.world.arrays, self.pilots.arrays, pits, self._marshals, dust, hands)

    def request(self, request: Request) -> None:
        """Apart from its controls, this is all that a player can do to a race."""
        score = self.scores[request.car]
        if not score.is_racing:
            return
        if isinstance(request, Retire):
            self._retire(score, "the driver gave up")
        elif isinstance(request, ResetCar):
            self._reset(score)
        elif isinstance(request, StandIn):
            self._set_stand_in(score, request.is_wanted)
        elif self.pits:
            self.pits.call(request.car, request.tyres)

    def step(self, most: int = 1) -> list[Event]:
        """Advance by `DT`, and return what happened.

        With no controller or bot to ask, it goes on for up to `most` steps, which is quicker and gives the same race.
        It stops sooner for a lap or a cut, and at every half second.
        """
        if self._joined or self._bots:
            self._ask_controllers()
            most = 1
        last_step = self.steps + min(most, _STEPS_PER_GAP - self.steps % _STEPS_PER_GAP)
        if self.steps < 0:
            self.steps = last_step
        else:
            self._move_cars(last_step)
        events, self._new_events = self._new_events, []
        return events

    def run(self, until_s: float = math.inf) -> Iterator[Event]:
        """Step, as fast as it goes, to a time or to the end of the race."""
        while self.time_s < until_s and not self.over:
            steps_left = min((until_s - self.time_s) / DT, _STEPS_PER_GAP)
            yield from self.step(max(int(steps_left), 1))

    def _ask_controllers(self) -> None:
        for controller in self._joined:
            controller.drive()
        if self._bots:
            if self.steps >= 0:
                self._bots.drive()
            for index, why in self._bots.faults.items():
                self._retire(self.scores[index], why)
            if self.pits:
                self.pits.strategists.update(self._bots.strategists)

    def _move_cars(self, last_step: int) -> None:
        self.pilots.think()
        self.steps, has_news = self._take_steps(self.steps, last_step)
        self.pilots.steps = self.steps
        if self.world.contacts:
            self._new_events += self._scorer.contacts(self.world.contacts)
            self.world.contacts.clear()
        for score in self.players:
            if score.has_stand_in and score.time_s is None:
                score.laps_stood_in.add(len(score.laps) + 1)
        if has_news:
            self._score_laps()
            self._new_events += self._scorer.cuts()
        self._look_around()

    def _look_around(self) -> None:
        """The checks that are made only once or twice a second."""
        if self.steps % _STEPS_PER_RESCUE == 0:
            self._rescue_rivals()
        if self.steps % _STEPS_PER_GAP == 0:
            self.gaps_s = self._gaps.look(self.time_s, self._distances_m)
            self._take_tally()
            self._follow_weather()
            self._mind_pits()

    def _follow_weather(self) -> None:
        if self.sky and self.water:
            self.water.tick(self.time_s, self._distances_m, self.cars["lap"]["offset_m"])
            self.pilots.see_wetness(self.sky.wetness(self.time_s))

    def _mind_pits(self) -> None:
        if not self.pits:
            return
        racing = [score.is_racing for score in self.scores]
        self.pits.think(self.time_s, racing)
        for score, stops in compress(zip(self.scores, self.pits.visits["stops"].tolist(), strict=True), racing):
            if stops > len(score.stops_s):
                score.stops_s.append(self.time_s)
                score.stints.append(COMPOUNDS[self.cars[score.index].compound])
                self._new_events.append(PitStop(score.index, score.stints[-1]))
        for car in self.pits.stuck_cars():
            self._reset(self.scores[car])

    def _set_stand_in(self, score: Score, is_wanted: bool) -> None:
        if is_wanted != score.has_stand_in:
            score.has_stand_in = is_wanted
            pilot = self.pilots.pilots[score.index]
            pilot.driving = is_wanted
            pilot.pace = STAND_IN_PACE if is_wanted else self.pilots.racers[score.index].pace

    def _reset(self, score: Score) -> None:
        """Put a car back on the road, and hold it there a moment."""
        if self.time_s <= score.held_until_s:
            return
        lap = self.cars[score.index].lap
        if self.pits and lap.pitting:
            self.pits.put_back(score.index)
        else:
            self.world.move(score.index, reset_distance_m(self.track, self.cars, score.index))
        score.resets += 1
        score.resets_this_lap += 1
        score.held_until_s = self.time_s + RESET_HOLD_S
        score.marked_s = self._marshals[score.index].held_until_s = score.held_until_s
        self._new_events.append(Reset(score.index))

    def _retire(self, score: Score, why: str) -> None:
        """Take a bot's or a player's car off the track."""
        if score.retired:
            return
        score.retired = why
        score.retired_s = max(self.time_s, 0.0)
        if self._bots and score.entrant.is_bot:
            self._bots.release(score.index)
        self._set_stand_in(score, False)
        self.world.park(score.index)
        self._new_events.append(Retired(score.index, why))

    def _score_laps(self) -> None:
        for event in self._scorer.laps(self.steps):
            self._new_events.append(event)
            if isinstance(event, Finished):
                self._start_cool_down(self.scores[event.car])

    def _start_cool_down(self, score: Score) -> None:
        """After the flag a pilot drives every car, so that none stops in the way of those still racing."""
        pilot = self.pilots.pilots[score.index]
        pilot.driving = True
        if self._bots and score.entrant.is_bot:
            self._bots.release(score.index)
        if score.entrant.is_player:
            pilot.pace = min(pilot.pace, COOL_DOWN_PACE)

    def _take_tally(self) -> None:
        self._new_events += self._scorer.tally(self.steps)

    def _rescue_rivals(self) -> None:
        has_pilot = self.pilots.pilots["driving"].tolist()
        pitting = self.cars["lap"]["pitting"].tolist()
        for score, distance_m in zip(self.scores, self._distances_m.tolist(), strict=True):
            is_racing_bot = score.entrant.is_bot and score.is_racing
            if distance_m > score.mark_m or pitting[score.index] or not (is_racing_bot or has_pilot[score.index]):
                mark_progress(score, distance_m, self.time_s)
            elif is_stuck(score, self.cars[score.index], self.track, self.time_s):
                if is_racing_bot and score.resets_this_lap >= BOT_GIVES_UP_AFTER:
                    self._retire(score, "it keeps getting stuck")
                else:
                    self._reset(score)
