"""One running of a mode, from the grid to its last save. A screen only shows it, and the benchmarks run it as it is."""

from functools import partial

from assets.progress import report
from game.race.events import Event, LapDone, PlayerLap, Retired
from game.race.field.auto import note_lap
from game.race.laps.records import load_best, save_lap
from game.race.live import MOST_CATCH_UP_S, LiveRace
from game.race.mode import Mode
from game.race.plan import ENDLESS
from game.race.race import Race
from game.race.replays.recording import Recorder, Replay
from game.race.replays.saved import new_replay_path, save_replay
from game.race.state import Score
from game.race.story.rivalries import note_result, who_was_beaten
from game.storage.profiles import record_race
from game.storage.store import Save, save_all

LONGEST_RUN_ON_S = 600.0
"""For complete results, the other cars get this much longer to finish."""
STANDING_START_S = 3.0
"""About how much longer a lap takes from the grid."""


class Session:
    """It records the race, tells the mode what happens, and keeps lap records, wins, rivalries and the replay.

    It writes no file itself. Its owner runs what `take_saves` gives, or calls `save_now`.
    """

    def __init__(self, mode: Mode, race: Race) -> None:
        self.mode = mode
        self.race = race
        self.recorder = Recorder(race)
        self.live = LiveRace(race, self.recorder)
        self.records = {score.entrant.model: load_best(race.course_of(score)) for score in race.players}
        """For each car that a player drives, the best lap that has ever been driven here in it."""
        self.new_record: PlayerLap | None = None
        """The latest lap of this race that beat the record for its car."""
        self._saves: list[Save] = []
        self._replay_path = new_replay_path()
        self._replay_saved_at_s: float | None = None
        self._starters = {score.entrant.driver_id for score in race.scores if score.entrant.is_guest} - {""}
        self._counts_for_rivalries = len(race.players) == 1 and len(race.scores) > 1

    @property
    def finished(self) -> bool:
        return self.mode.is_finished(self.race)

    @property
    def must_settle(self) -> bool:
        """Whether a player has finished with a penalty, and cars that are still racing may yet beat them."""
        return self.race.finished and not self.race.settled

    @property
    def can_run_on(self) -> bool:
        """Whether the players are done, and the other cars can be hurried to the flag."""
        return self.race.finished and not self.race.over

    def advance(self, dt: float) -> list[Event]:
        """Run the steps that fit into `dt` seconds, and return what happened in them."""
        events = self._take(self.live.advance(dt))
        if self.race.over:
            self.live.recorder = None  # the replay ends with the race, though the cars drive on
        return events

    def run_until_settled(self) -> None:
        """Race on as fast as it goes. Without a player, this skips to the flag."""
        while not self.finished or self.must_settle:
            self._hurry()

    def run_for_results(self) -> None:
        """Race on as fast as it goes, until every car has finished or has had `LONGEST_RUN_ON_S` after the players."""
        if not self.race.players:
            self.run_until_settled()
        until_s = self.race.time_s + LONGEST_RUN_ON_S
        while self.can_run_on and self.race.time_s < until_s:
            self._hurry()

    def _hurry(self) -> None:
        race = self.race
        racing = [score.index for score in race.scores if score.is_racing]
        last_car_m = float(race.cars["lap"]["distance_m"][racing].min(initial=race.laps * race.track.length_m))
        report("Letting the cars finish", max(last_car_m, 0) / (race.laps * race.track.length_m))
        self.advance(MOST_CATCH_UP_S)

    def keep_replay(self) -> Replay:
        """The race so far. It is saved too, over any earlier part of it."""
        replay = self.recorder.replay()
        if replay.last_s != self._replay_saved_at_s:
            self._replay_saved_at_s = replay.last_s
            self._saves.append(partial(save_replay, self._replay_path, replay))
        return replay

    def leave(self) -> None:
        """Settle and save what there is to save. The race may still go on afterwards."""
        if self.must_settle:
            self.run_until_settled()
        self._keep_result()
        if self.finished or (self.race.laps == ENDLESS and any(score.laps for score in self.race.players)):
            self.keep_replay()

    def take_saves(self) -> list[Save]:
        """The work that has become due since the last call, in order."""
        saves, self._saves = self._saves, []
        return saves

    def save_now(self) -> None:
        save_all(self.take_saves())

    def _take(self, steps_events: list[Event]) -> list[Event]:
        events = []
        for event in steps_events:
            events.append(event)
            if isinstance(event, LapDone) and (lap := self._players_lap(event)):
                events.append(lap)
        for event in events:
            if save := self.mode.hear(self.race, event):
                self._saves.append(save)
        if any(isinstance(event, LapDone | Retired) for event in events):
            self._keep_result()
        self._keep_starts_and_win()
        self._keep_rivalries()
        return events

    def _players_lap(self, done: LapDone) -> PlayerLap | None:
        """A player's lap as it was recorded. If the lap beats the record, it is saved as the new record."""
        score = self.race.scores[done.car]
        if not score.entrant.is_player or not (lap := self.recorder.last_lap(score)):
            return None
        counts = done.valid and self.race.counts_last_lap(score)
        self._note_pace(score, done.time_s)
        driven = PlayerLap(done.car, lap, counts, self.records[score.entrant.model])
        if driven.is_record:
            self.new_record = driven
            self.records[score.entrant.model] = lap
            self._saves.append(partial(save_lap, self.race.course_of(score), lap))
        return driven

    def _note_pace(self, score: Score, time_s: float) -> None:
        """Note a lap for the Auto difficulty. A lap from a standing start counts only if it is the race's one lap."""
        race = self.race
        is_from_grid = len(score.laps) == 1 and race.laps != ENDLESS
        if race.counts_last_lap(score) and len(race.players) == 1 and (race.laps == 1 or not is_from_grid):
            self._saves.append(partial(note_lap, race.course_of(score), time_s - STANDING_START_S * is_from_grid))

    def _keep_result(self) -> None:
        if self.finished and (save := self.mode.result(self.race)):
            self._saves.append(save)

    def _keep_starts_and_win(self) -> None:
        """Once the winner is known, each driver that the player entered has a start, and the winner has its win."""
        if self._starters and len(self.race.scores) > 1 and (winner := self.race.winner):
            self._saves.append(
                partial(record_race, self._starters, winner.entrant.driver_id if winner.entrant.is_guest else "")
            )
            self._starters = set()

    def _keep_rivalries(self) -> None:
        if self._counts_for_rivalries and self.race.settled:
            self._saves.append(partial(note_result, who_was_beaten(self.race)))
            self._counts_for_rivalries = False
