"""A client's copy of the host's race.

It runs a little ahead of the host, so that the player's own car answers at once. When a snapshot comes, every car is
put back to that step and driven forward again: the player's by the controls that it was given, and the others with
theirs held. Laps, places and penalties are never predicted. They are the host's word.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import numpy as np

from ai.pits.calls import Prospect
from game.online.controls import KEPT_STEPS, STEPS_PER_DATAGRAM, as_sent, pack_controls
from game.online.feed import Feed
from game.online.messages import NEWS_FIELDS, Ask, Final, Message, News, ScoreSheet
from game.online.snapshots import STEPS_PER_SNAPSHOT, Snapshot, Snapshots
from game.race.events import CallPit, Event, Finished, LapDone, Request, ResetCar, Retire, StandIn
from game.race.pits import Strategist
from game.race.plan import RacePlan
from game.race.race import Race
from game.race.state import Score
from physics.state import Compound
from physics.units import STEPS_PER_SECOND

MOST_STEPS_AHEAD = STEPS_PER_SECOND
"""The most steps that are predicted past the last snapshot. After that the cars stand still."""
_CALL_STEPS = STEPS_PER_SECOND  # the player's own pit call overrides the host's snapshots for this long


class Sender(Protocol):
    def send(self, message: Message) -> None: ...

    def send_datagram(self, data: bytes) -> None: ...


@contextmanager
def _set_for_now(flags: np.ndarray, values: np.ndarray | bool) -> Iterator[None]:
    before = flags.copy()
    flags[:] = values
    yield
    flags[:] = before


class PredictedRace(Race):
    """The car `own` may be a player's, or have a driver that this computer runs. Either sends only controls."""

    def __init__(self, plan: RacePlan, feed: Feed, sender: Sender) -> None:
        self.own = feed.start.car
        super().__init__(plan)
        self.steps = self._snapshot_step = feed.start.step
        self.is_cut_off = False
        """The session sets this when no more will come from the host."""
        self.was_cut_short = False
        """Whether the host ended the race while the player was still racing."""
        self._feed = feed
        self._sender = sender
        self._snapshots = Snapshots(self)
        self._own_controls = np.zeros((KEPT_STEPS, 4))
        self._past: dict[int, np.ndarray] = {}  # the cars' records at each step that a snapshot may be of
        self._pilots_here = self.pilots.pilots["driving"] & (np.arange(len(self.scores)) == self.own)
        self._call: tuple[int, Compound | None] | None = None  # the step and the tyres of the last pit call
        self._wants_stand_in = False
        self._order: list[Score] | None = None  # the final standings
        if self.pits:
            own = {car: self._calling(each) for car, each in self.pits.strategists.items() if car == self.own}
            self.pits.strategists = own
        self._take_sheets(feed.start.sheets)

    def _driven_here(self) -> list[Score]:
        return [score for score in self.scores if score.index == self.own]

    @property
    def has_final(self) -> bool:
        return self._order is not None

    @property
    def over(self) -> bool:
        return self.has_final or self.is_cut_off

    @property
    def is_guessing(self) -> bool:
        """Whether the race has run as far past the last snapshot as it may."""
        return self.steps - self._snapshot_step >= MOST_STEPS_AHEAD

    def standings(self) -> list[Score]:
        return list(self._order) if self._order else super().standings()

    def request(self, request: Request) -> None:
        number = self._feed.start.race
        if isinstance(request, CallPit):
            self._call = self.steps, request.tyres
            super().request(request)
            self._sender.send(Ask(number, "pit", request.tyres))
        elif isinstance(request, StandIn):
            if request.is_wanted != self._wants_stand_in:
                self._wants_stand_in = request.is_wanted
                self._sender.send(Ask(number, "stand in" if request.is_wanted else "take back"))
        else:
            self._sender.send(Ask(number, "retire" if isinstance(request, Retire) else "reset"))

    def step(self, most: int = 1) -> list[Event]:
        """Predict one step. Nothing is sent: see `send_controls`."""
        if self._steered_car() is not None:
            self._ask_controllers()
        if self.steps >= 0 and not self.is_guessing:
            self._predict()
        else:
            self.steps += 1
        if self.own is not None:
            self._own_controls[self.steps % KEPT_STEPS] = as_sent(self.world.controls(self.own))
        self._remember(self.steps)
        return []

    def send_controls(self, since_step: int) -> None:
        """Send the player's controls, if a datagram has fallen due since `since_step`."""
        if self.own is not None and self.steps // STEPS_PER_DATAGRAM > since_step // STEPS_PER_DATAGRAM:
            self._sender.send_datagram(pack_controls(self._feed.start.race, self.steps, self._own_controls))

    def correct(self) -> bool:
        """Take in the latest snapshot that is not of the future. Returns whether there was one."""
        waiting, snapshot = self._feed.snapshots, None
        while waiting and waiting[0].step <= self.steps:
            snapshot = waiting.popleft()
        if not (snapshot and self._snapshots.fits(snapshot)):
            return False
        self._snapshot_step = snapshot.step
        if snapshot.step >= 0:
            self._rewind_to(snapshot)
        self._past = {step: records for step, records in self._past.items() if step > snapshot.step}
        return True

    def take_news(self) -> list[Event]:
        """Bring the scores up to date, and return the events that the host has told of."""
        final = self._feed.final  # first, so that all the news from before it has come
        events = []
        while self._feed.news:
            events += self._take(self._feed.news.popleft())
        if final and not self.has_final:
            self._take_final(final)
        return events

    def _predict(self) -> None:
        # `driving` usually marks the host's pilots, for the overlay. While predicting, only this computer's may drive.
        with _set_for_now(self.pilots.pilots["driving"], self._pilots_here):
            if self._pilots_here.any():
                self.pilots.think()
            self.steps, _ = self._take_steps(self.steps, self.steps + 1)
            self.pilots.steps = self.steps
            self._look_around()
        self.world.contacts.clear()

    def _rewind_to(self, snapshot: Snapshot) -> None:
        world, pilots = self.world, self.pilots.pilots
        own_pilots = pilots[self._pilots_here]
        if snapshot.step in self._past:
            world.arrays.slots[:, : world.count] = self._past[snapshot.step]
        self._snapshots.put(snapshot)
        world.resume()
        self._restore_call()
        # The controls that were sent already steer into the pits, so a replay of them must not steer in again.
        pilots["pit_side"] = 0
        is_steered_in = self.pits.visits["is_steered_in"] if self.pits else np.zeros(0, bool)
        with _set_for_now(pilots["driving"], False), _set_for_now(is_steered_in, False):
            self._drive_again(snapshot.step)
        pilots[self._pilots_here] = own_pilots
        world.contacts.clear()

    def _drive_again(self, from_step: int) -> None:
        steered = self._steered_car()
        for step in range(from_step + 1, min(self.steps, from_step + MOST_STEPS_AHEAD) + 1):
            if steered is not None:
                self.world.control(steered, self._own_controls[step % KEPT_STEPS].tolist())
            self._take_steps(step - 1, step)
            self._remember(step)

    def _remember(self, step: int) -> None:
        if step % STEPS_PER_SNAPSHOT == 0 and step - self._snapshot_step <= MOST_STEPS_AHEAD:
            self._past[step] = self.world.arrays.slots[:, : self.world.count].copy()

    def _steered_car(self) -> int | None:
        """The car that this computer steers. None while the host's pilot has the player's car."""
        is_steered = self.own is not None and self.scores[self.own].is_racing and not self._wants_stand_in
        return self.own if is_steered else None

    def _restore_call(self) -> None:
        if self.pits and self._call and self.own is not None and self.steps - self._call[0] < _CALL_STEPS:
            self.pits.call(self.own, self._call[1])

    def _calling(self, strategist: Strategist) -> Strategist:
        def decide(prospect: Prospect) -> Compound | None:
            tyres = strategist(prospect)
            self.request(CallPit(self.own or 0, tyres))
            return tyres

        return decide

    def _take_tally(self) -> None:
        """The host counts passes and mistakes."""

    def _mind_pits(self) -> None:
        if self.pits:
            self.pits.think(self.time_s, [score.is_racing and score.index == self.own for score in self.scores])

    def _reset(self, score: Score) -> None:
        if score.index == self.own:
            score.marked_s = self.time_s
            self.request(ResetCar(score.index))

    def _retire(self, score: Score, why: str) -> None:
        if score.index == self.own and not score.retired:
            score.retired = why
            self.request(Retire(score.index))

    def _take(self, news: News) -> list[Event]:
        self._take_sheets(news.sheets)
        events = (event for field in NEWS_FIELDS.values() for event in getattr(news, field))
        return list(filter(self._makes_sense, events))

    def _makes_sense(self, event: Event) -> bool:
        cars = range(len(self.scores))
        if event.car not in cars or getattr(event, "other", 0) not in cars:
            return False
        return bool(self.scores[event.car].laps) or not isinstance(event, LapDone | Finished)

    def _take_sheets(self, sheets: tuple[ScoreSheet, ...]) -> None:
        for sheet in sheets:
            if sheet.index < len(self.scores):
                score = self.scores[sheet.index]
                for field in ScoreSheet.__struct_fields__:
                    setattr(score, field, getattr(sheet, field))
                self._marshals[sheet.index].held_until_s = max(sheet.held_until_s, score.entrant.waits_s)

    def _take_final(self, final: Final) -> None:
        self.was_cut_short = any(score.is_racing for score in self.players)
        self._take_sheets(final.sheets)
        places = {sheet.index: place for place, sheet in enumerate(final.sheets)}
        self._order = sorted(self.scores, key=lambda score: places.get(score.index, len(places)))
