"""A race as the host runs it. It knows players by name, and knows nothing of connections or clocks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import structs

from game.online.controls import KEPT_STEPS, unpack_controls
from game.online.fixture import Seating
from game.online.messages import MOST_EVENTS, NEWS_FIELDS, Ask, Final, News, ScoreSheet, Start
from game.online.snapshots import STEPS_PER_SNAPSHOT, Snapshots
from game.race.events import CallPit, Event, LapDone, ResetCar, Retire, StandIn
from game.race.plan import BotFile
from game.race.plan_file import plan_to_bytes
from game.race.race import SLOWEST_AVERAGE_MS, Race
from game.race.results import results_of
from game.race.session import LONGEST_RUN_ON_S
from game.race.state import Score
from physics.units import STEPS_PER_SECOND

QUIET_STEPS = STEPS_PER_SECOND // 2
"""A stand-in takes a car whose controls are this late, and gives it back when they come again."""
AWAITED_S = 45.0
"""A player who has been quiet for this long is no longer waited for, once the others have finished."""
LEAST_LEEWAY_S, LEEWAY_SHARE = 120.0, 0.6
"""After the winner, a player has these seconds to finish, or this share of the winner's time if that is more."""
LAST_FLAG_S = 4.0
"""The race goes on this long after the last player's finish, and is then run to its end at once."""

_NEVER = -(10**9)


class Heat:
    """A heat takes a while to make. Call `advance` once for every snapshot."""

    def __init__(self, number: int, title: str, seating: Seating) -> None:
        self.number = number
        self.cars = seating.cars
        self.race = race = _HostedRace(seating.plan)
        self.new_laps: list[tuple[Score, float]] = []
        """The players' laps that may stand in a table of best laps. Whoever reads the list empties it."""
        self._title = title
        self._brought = seating.brought
        self._plan_text = _for_clients(seating)
        self._snapshots = Snapshots(race)
        count = len(race.scores)
        self._controls = np.zeros((KEPT_STEPS, count, 4))
        self._steps = np.full((KEPT_STEPS, count), _NEVER)  # the step that each row of `_controls` is for
        self._driven_at = dict.fromkeys(self.cars.values(), race.steps)  # the last step that came with controls
        self._resting: set[int] = set()  # cars whose players have asked for a stand-in
        self._snapshot_step = race.steps + STEPS_PER_SNAPSHOT
        self._events: list[Event] = []
        self._changed: set[int] = set()
        self._players_done_s: float | None = None
        race.join(self)

    def start_for(self, name: str, is_host: bool) -> Start:
        """The `Start` for one member. For the host's own player, the guests that no member brought count as theirs."""
        guests = [self._brought[name]] if name in self._brought else []
        entered = (score.index for score in self.race.scores if score.entrant.is_guest and is_host)
        guests += [slot for slot in entered if slot not in self._brought.values()]
        sheets = _sheets(self.race.scores)
        self._resting.discard(self.cars.get(name, -1))
        car = self.cars.get(name)
        return Start(self.number, self._title, self._plan_text, car, tuple(guests), self.race.steps, sheets)

    def take_controls(self, name: str, data: bytes) -> None:
        """Take a player's datagram. Only steps that are still to come count, so nobody can change the past."""
        number, steps, controls = unpack_controls(data)
        if number != self.number or name not in self.cars:
            return
        car, now = self.cars[name], self.race.steps
        is_to_come = (now < steps) & (steps < now + KEPT_STEPS)
        if not is_to_come.any() and now - QUIET_STEPS < steps[-1] <= now:  # too late for its step, but still the latest
            steps, controls, is_to_come = np.array([now + 1]), controls[-1:], np.array([True])
        rows = steps[is_to_come] % KEPT_STEPS
        self._steps[rows, car], self._controls[rows, car] = steps[is_to_come], controls[is_to_come]

    def ask(self, name: str, ask: Ask) -> None:
        if ask.race != self.number or name not in self.cars:
            return
        car = self.cars[name]
        if ask.wish == "stand in":
            self._resting.add(car)
        elif ask.wish == "take back":
            self._resting.discard(car)
        elif ask.wish == "pit":
            self.race.request(CallPit(car, ask.tyres))
        else:
            self.race.request(Retire(car) if ask.wish == "retire" else ResetCar(car))

    def drive(self) -> None:
        """Control every player's car. A car whose controls have not arrived keeps its last ones."""
        step = self.race.steps + 1
        row = step % KEPT_STEPS
        for car in np.flatnonzero(self._steps[row] == step).tolist():
            self.race.world.control(car, self._controls[row, car].tolist())
            self._driven_at[car] = step

    def step_until_a_bot_is_slow(self) -> bool:
        """Step towards the next snapshot without waiting for a bot. Returns whether the snapshot's step was reached."""
        while self.race.steps < self._snapshot_step and self.race.is_ready(0):
            self._events += self.race.step()
        return self.race.steps == self._snapshot_step

    def advance(self) -> tuple[bytes, News | None]:
        """Race on to the next snapshot."""
        while self.race.steps < self._snapshot_step:
            self._events += self.race.step()
        events, self._events = self._events, []
        self._snapshot_step += STEPS_PER_SNAPSHOT
        self._seat_stand_ins()
        self._note_laps(events)
        if self._players_done_s is None and not self._awaits_a_player():
            self._players_done_s = self.race.time_s
        return self._snapshots.take(self.number), self._news(events)

    @property
    def is_decided(self) -> bool:
        """Whether there is no player left to wait for."""
        return self._players_done_s is not None and self.race.time_s > self._players_done_s + LAST_FLAG_S

    def finish(self) -> Final:
        """Stand-ins take over from any player who is left, and the race is run to its end. This takes a while."""
        race = self.race
        self._steps[:] = _NEVER
        for car in self.cars.values():
            race.request(StandIn(car, True))
        for _ in race.run(max(race.time_s, 0) + LONGEST_RUN_ON_S):
            pass
        return Final(self.number, _sheets(race.standings()), results_of(race))

    def _seat_stand_ins(self) -> None:
        for car, driven_at in self._driven_at.items():
            score = self.race.scores[car]
            is_wanted = car in self._resting or self.race.steps - driven_at > QUIET_STEPS
            if score.is_racing and is_wanted != score.has_stand_in:
                self.race.request(StandIn(car, is_wanted))
                self._changed.add(car)

    def _awaits_a_player(self) -> bool:
        race = self.race
        winner_s = min((score.time_s for score in race.scores if score.time_s), default=None)
        limit_s = race.laps * race.track.length_m / SLOWEST_AVERAGE_MS
        if winner_s:
            limit_s = winner_s + max(LEAST_LEEWAY_S, LEEWAY_SHARE * winner_s)
        if race.time_s > limit_s:
            return False
        heard_since = race.steps - AWAITED_S * STEPS_PER_SECOND
        is_there = (
            car for car, driven_at in self._driven_at.items() if driven_at > heard_since or car in self._resting
        )
        return any(race.scores[car].is_racing for car in is_there)

    def _note_laps(self, events: Sequence[Event]) -> None:
        for lap in (event for event in events if isinstance(event, LapDone) and event.valid):
            score = self.race.scores[lap.car]
            if score.entrant.is_player and self.race.counts_last_lap(score):
                self.new_laps.append((score, lap.time_s))

    def _news(self, events: Sequence[Event]) -> News | None:
        by_field: dict[str, Any] = defaultdict(list)
        for event in events[:MOST_EVENTS]:
            by_field[NEWS_FIELDS[type(event)]].append(event)
        changed, self._changed = self._changed | {event.car for event in events}, set()
        sheets = _sheets([self.race.scores[car] for car in sorted(changed)])
        return News(self.number, sheets, **by_field) if changed else None


def _sheets(scores: Sequence[Score]) -> tuple[ScoreSheet, ...]:
    return tuple(ScoreSheet(*(getattr(score, field) for field in ScoreSheet.__struct_fields__)) for score in scores)


class _HostedRace(Race):
    def _retire(self, score: Score, why: str) -> None:
        """A bot's error may name its file, so the reason that travels is a plain one."""
        super()._retire(score, "the bot failed" if score.entrant.is_bot else why)


def _for_clients(seating: Seating) -> str:
    """The plan without a bot's path, or the ids that drivers have in the host's library."""
    entrants = tuple(
        structs.replace(each, driver_id="", driven_by=BotFile("") if each.is_bot else each.driven_by)
        for each in seating.plan.entrants
    )
    return plan_to_bytes(structs.replace(seating.plan, entrants=entrants)).decode()
