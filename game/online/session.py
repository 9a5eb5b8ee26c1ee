"""Running a client's race against the host's clock, and keeping its replay."""

import math
import time

import numpy as np

from game.online.arrivals import local_plan
from game.online.client import Client
from game.online.controls import STEPS_PER_DATAGRAM
from game.online.feed import Feed
from game.online.messages import Loaded
from game.online.predicted import PredictedRace
from game.race.events import Event, LapDone, PlayerLap
from game.race.live import LiveRace
from game.race.mode import Mode, Occasion
from game.race.plan import RacePlan
from game.race.race import Race
from game.race.replays.recording import Recorder
from game.race.session import Session
from game.storage.identity import DEFAULT_IDENTITY, Identity
from physics.units import DT

SPARE_S = 2 * STEPS_PER_DATAGRAM * DT
"""Controls are sent this much earlier than they must be, so that the next datagram can make up for a lost one."""
SMOOTHING_S = 0.1
"""The time constant with which the picture follows a correction."""
MOST_SMOOTHED_M = 4.0
"""A larger correction is a reset, or follows a break in the connection. The picture jumps."""
SILENT_S = 1.0
"""With no snapshot for this long, the player is told."""

_MOST_SLEW = 0.05  # the share by which the race may run fast or slow, to keep to the host's clock
_SLEW_PER_S = 0.5  # that share, for each second by which the race is off the clock
_LEAP_FROM_S = 0.25  # any further off the clock, the race catches up at once or stands still
_MOST_LEAP_S = 0.5  # the most that the race catches up in one frame


class OnlineRace(Mode):
    """The race that a host has sent. Its laps set no records here, since it is the host that times them."""

    def __init__(self, client: Client, feed: Feed) -> None:
        self.client = client
        self.feed = feed

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        return local_plan(self.feed.start)

    def occasion(self, race: Race) -> Occasion | None:
        title = self.feed.start.title
        return Occasion(title, is_a_break=False) if title else None


class OnlineFootage(LiveRace):
    """Runs the race a round trip ahead of the snapshots, so that controls reach the host just before their step."""

    race: PredictedRace

    def __init__(self, race: PredictedRace, recorder: Recorder, mode: OnlineRace) -> None:
        super().__init__(race, recorder)
        self.corrections_m: np.ndarray | None = None
        """How far the last call of `advance` moved each car because of a snapshot, if one came."""
        self._client = mode.client
        self._feed = mode.feed
        self._unshown = np.zeros((len(race.cars), 3))  # the part of the corrections that the picture has yet to make

    @property
    def has_begun(self) -> bool:
        return self._feed.heard_s is not None

    @property
    def is_silent(self) -> bool:
        heard_s = self._feed.heard_s
        return heard_s is not None and not self.race.over and time.monotonic() - heard_s > SILENT_S

    def advance(self, dt: float) -> list[Event]:
        race = self.race
        self.hardest_impacts[:] = 0
        self.corrections_m = None
        self._unshown *= math.exp(-dt / SMOOTHING_S)
        if not race.over:
            self._run_for(self._due_s(dt))
        events = race.take_news()
        race.is_cut_off = bool(self._client.ended) or self._feed.is_abandoned
        return events

    def poses(self) -> np.ndarray:
        return super().poses() - self._unshown

    def _due_s(self, dt: float) -> float:
        arriving_s = self._feed.arriving_s()
        if arriving_s is None:
            return 0.0
        round_trip_s, variation_s = self._client.round_trip_s
        behind_s = arriving_s + round_trip_s + variation_s + SPARE_S - (self.race.time_s + self._unsimulated_s)
        if abs(behind_s - dt) > _LEAP_FROM_S:
            return min(max(behind_s, 0.0), _MOST_LEAP_S)
        return dt * (1 + min(max(_SLEW_PER_S * (behind_s - dt), -_MOST_SLEW), _MOST_SLEW))

    def _run_for(self, seconds: float) -> None:
        first_step = self.race.steps
        self._unsimulated_s += seconds
        self._correct()
        while self._unsimulated_s >= DT:
            self._unsimulated_s -= DT
            self._previous_poses = self._latest_poses()
            self.step()
            self._correct()  # while it catches up, each snapshot is taken at its own step
        self.race.send_controls(first_step)

    def _correct(self) -> None:
        if not self._feed.snapshots:
            return
        before = self._latest_poses()
        if self.race.correct():
            moved = self._latest_poses() - before
            self._previous_poses += moved
            self._unshown += moved
            self._unshown[np.abs(self._unshown).max(axis=1) > MOST_SMOOTHED_M] = 0
            self.corrections_m = np.hypot(moved[:, 0], moved[:, 1])


class OnlineSession(Session):
    """An online session saves only the replay. Its first `advance` tells the host that the race is loaded."""

    live: OnlineFootage
    race: PredictedRace
    mode: OnlineRace

    def __init__(self, mode: OnlineRace, race: PredictedRace) -> None:
        super().__init__(mode, race)
        self.live = OnlineFootage(race, self.recorder, mode)
        self._counts_for_rivalries = False
        self._is_loaded = False

    @property
    def must_settle(self) -> bool:
        return False

    @property
    def can_run_on(self) -> bool:
        """Only the host can run the race on."""
        return False

    def advance(self, dt: float) -> list[Event]:
        if not self._is_loaded:
            self._is_loaded = True
            self.mode.client.send(Loaded(self.mode.feed.start.race))
        return super().advance(dt)

    def leave(self) -> None:
        if self.live.has_begun and self.race.time_s > 0:
            self.keep_replay()

    def _players_lap(self, done: LapDone) -> PlayerLap | None:
        score = self.race.scores[done.car]
        lap = score.entrant.is_player and self.recorder.last_lap(score)
        return PlayerLap(done.car, lap, counts=False, record_before=None) if lap else None
