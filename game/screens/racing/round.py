"""A race for points."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from assets.progress import report
from game.jobs import Job
from game.race.events import Event, Finished
from game.race.live import MOST_CATCH_UP_S
from game.race.replays.saved import save_replay
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.control import Control


class PointsRaceScreen(RaceScreen):
    """The result is saved from the moment that the player finishes. A restart that is finished replaces it."""

    _running_on: Job[None] | None = None

    @abstractmethod
    def result_to_save(self) -> Callable[[], object]:
        """A save of the race as it stands."""

    @abstractmethod
    def show_standings(self) -> None:
        """The race may still be running on, so they must be built by `app.load`, which waits for that."""

    @property
    def _in_background(self) -> bool:
        """Whether the race is being stepped by a job, so that the frame's thread must leave it alone."""
        return self._running_on is not None and not self._running_on.done

    def ways_on(self) -> list[Action]:
        return [Action("Standings", self._go_on), Action("Restart", self.restart)]

    def pause_offers(self) -> list[Control]:
        offers = super().pause_offers()
        return offers if self.race.players or self.finished else [Action("Skip to the flag", self._skip), *offers]

    def update(self, dt: float) -> None:
        if not self._in_background:
            super().update(dt)

    def advance(self, dt: float) -> None:
        if not self._in_background:
            super().advance(dt)

    def take_event(self, event: Event) -> None:
        super().take_event(event)
        if isinstance(event, Finished) and self.finished:
            self.app.save(self.result_to_save())

    def leave(self) -> None:
        """A penalty lets cars that are still racing beat the player, so they are given that long."""
        until_s = self.race.open_until_s
        if self._in_background or until_s is None:
            return
        if self.race.time_s < until_s and not self.race.over:
            self._running_on = self.app.jobs.save(partial(self._run_on_and_save, until_s))
        else:
            self.app.save(self.result_to_save())
            super().leave()

    def _skip(self) -> None:
        self.app.show(self)
        if not self._in_background:
            self._running_on = self.app.jobs.save(partial(self._run_on_and_save, math.inf), lambda _: self._land())
            self.app.wait(self._running_on, "RACING")

    def _land(self) -> None:
        if self.app.screen is self:
            self.finish()

    def _run_on_and_save(self, until_s: float) -> None:
        """It is a save, so that the next screen and the closing of the game both wait for it."""
        race = self.race
        from_s = race.time_s
        while race.time_s < until_s and not race.over:
            share_of_race = race.cars["lap"]["distance_m"].min() / (race.laps * race.track.length_m)
            share_of_wait = (race.time_s - from_s) / (until_s - from_s)
            report("Letting the cars finish", share_of_wait if race.players else float(share_of_race))
            self.scene.live.advance(MOST_CATCH_UP_S)
        try:
            self.result_to_save()()
        finally:
            save_replay(self._replay_path, self.recorder.replay())
            if save_records := self.records_to_save():
                save_records()

    def _go_on(self) -> None:
        self.leave()
        self.show_standings()
