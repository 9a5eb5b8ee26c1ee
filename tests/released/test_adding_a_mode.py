"""A mode that was written from the first manual's recipe keeps working, after the step in docs/changelog.md."""

import threading
from collections import Counter

import pygame
from pygame import FRect

from game.input.pads import PAD_PRESS
from game.race.race import Race
from game.race.setup import RaceSetup
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from tests.released.player import playing


class Sprint(Race):
    """A rule of its own: the player's car is driven for them."""

    def __init__(self, plan):
        super().__init__(plan)
        self.pilots.pilots["driving"] = True
        self.steps_taken = 0

    def step(self):
        self.steps_taken += 1
        return super().step()


class SprintScreen(RaceScreen):
    raw_input = True

    def __init__(self, app, setup, diary, attempt=1):
        self.diary = diary
        self.attempt = attempt
        super().__init__(app, setup)

    def make_race(self):
        return Sprint(self.plan)

    def handle(self, event):
        if event.type == PAD_PRESS:
            self.diary["pad", event.name] += 1
        super().handle(event)

    def draw_on_road(self, canvas, pane):
        super().draw_on_road(canvas, pane)
        canvas.text(f"Chalk in pane {pane}", (600, 300), 20)

    def draw_panels(self, canvas, pane):
        box = FRect(500, 20, 280, 40)
        canvas.panel(box)
        canvas.text(f"Attempt {self.attempt}", box.center, 20, anchor="center")
        return [*super().draw_panels(canvas, pane), box]

    def lap_done(self, seat, lap, valid):
        super().lap_done(seat, lap, valid)
        self.diary["lap", seat, valid] += 1
        self.diary["lap_s"] = lap.time_s

    def finish(self):
        self.diary["finish"] += 1
        self.diary["steps"] = self.race.steps_taken
        self.app.notify("Sprint over")
        super().finish()

    def ways_on(self):
        return [Action("Sprint again", self.restart), *super().ways_on()]

    def again(self):
        return SprintScreen(self.app, self.setup, self.diary, self.attempt + 1)

    def leave(self):
        super().leave()
        self.app.save(self._save)

    def _save(self):
        self.diary["saved", self.attempt] = threading.current_thread() is not threading.main_thread()


def test_a_mode_is_shown_driven_to_its_results_and_restarted(small, road, home):
    diary = Counter()
    setup = RaceSetup(small, road, laps=1, rivals=1)
    with playing() as player:
        app = player.app
        app.load(lambda: SprintScreen(app, setup, diary))
        player.wait_for("Attempt 1", "Chalk in pane 0")
        pygame.event.post(pygame.Event(PAD_PRESS, name="a", seat=0))
        player.wait_until(lambda: diary["pad", "a"])

        player.play_until(lambda: diary["finish"], most_s=60)
        assert diary["lap", 0, True] == diary["finish"] == 1
        assert diary["steps"] > 120 * diary["lap_s"] > 0
        player.wait_for("Sprint over", "Sprint again", "Restart", "Main menu")
        assert app.notice == "Sprint over"

        player.choose("Sprint again")
        player.wait_for("Attempt 2")
        assert player.warnings == {"Sprint over"}
    assert diary["saved", 1], "on the restart, off the frame's path"
    assert diary["saved", 2], "on closing the game"
    assert list((home / "replays").glob("*.replay"))
    assert list((home / "laps").glob("oval-road-*/*.json"))
