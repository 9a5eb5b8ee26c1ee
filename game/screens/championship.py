"""A championship's standings, and its races."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pygame import FRect

from assets.progress import report
from game.drawing.cards import draw_driver
from game.drawing.outline import TrackMap
from game.drawing.readouts import counted, ordinal
from game.jobs import Job
from game.race.championship import CUP_ROUNDS, POINTS, Championship, Standing
from game.race.live import MOST_CATCH_UP_S
from game.race.saved_championships import save_championship
from game.race.saved_replays import save_replay
from game.screens.picker import tracks_on_offer
from game.screens.race import RaceScreen
from game.screens.screen import ROW_HINTS, Host, MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Action, Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT

TABLE = FRect(64, 112, 776, 480)
CALENDAR = FRect(856, 112, 360, 480)


class RoundScreen(RaceScreen):
    """The result is saved from the moment that the player finishes. A restart that is finished replaces it."""

    def __init__(self, app: Host, path: Path, before: Championship) -> None:
        super().__init__(app, before.next_race())
        self._path = path
        self._before = before
        self._after = before
        self._finishers = 0
        self._running_on: Job[None] | None = None

    @property
    def _in_background(self) -> bool:
        """Whether the race is being stepped by a job, so that the frame's thread must leave it alone."""
        return self._running_on is not None and not self._running_on.done

    def again(self) -> RoundScreen:
        return RoundScreen(self.app, self._path, self._before)

    def ways_on(self) -> list[Action]:
        return [Action("Standings", self._go_on), Action("Restart", self.restart)]

    def update(self, dt: float) -> None:
        if not self._in_background:
            super().update(dt)

    def advance(self, dt: float) -> None:
        if self._in_background:
            return
        super().advance(dt)
        finishers = sum(score.time_s is not None for score in self.race.scores)
        if self.player.time_s is not None and finishers > self._finishers:
            self._finishers = finishers
            self._score()

    def leave(self) -> None:
        """A penalty lets cars that are still racing beat the player, so they are given that long."""
        if self._in_background or self.player.time_s is None:
            return
        if self.race.time_s < self.player.time_s and not self.race.over:
            self._running_on = self.app.jobs.save(partial(self._run_on_and_save, self.player.time_s))
        else:
            self._score()
            super().leave()

    def _run_on_and_save(self, until_s: float) -> None:
        """It is a save, so that the next screen and the closing of the game both wait for it."""
        from_s = self.race.time_s
        while self.race.time_s < until_s and not self.race.over:
            report("Letting the others finish", (self.race.time_s - from_s) / (until_s - from_s))
            self.scene.live.advance(MOST_CATCH_UP_S)
        self._after = self._before.after(self.race)
        try:
            save_championship(self._path, self._after)
        finally:
            save_replay(self._replay_path, self.recorder.replay())

    def _score(self) -> None:
        self._after = self._before.after(self.race)
        self.app.save(partial(save_championship, self._path, self._after))

    def _go_on(self) -> None:
        self.leave()
        self.app.load(lambda: StandingsScreen(self.app, self._path, self._after))


class StandingsScreen(MenuScreen):
    hints = ROW_HINTS

    def __init__(self, app: Host, path: Path, championship: Championship) -> None:
        super().__init__(app)
        self.championship = championship
        self._path = path
        self._rows = championship.standings()
        self._tracks = tracks_on_offer()
        self.title = f"{championship.name}: {self._state()}"
        items = [Action("Main menu", app.show_menu)]
        if not championship.over:
            items.insert(0, Action(f"Race round {len(championship.results) + 1}", self._race))
        self.menu = Menu(items, FRect(64, 604, 384.5, 48), row=True)

    def _state(self) -> str:
        championship = self.championship
        if not championship.over:
            return f"after {len(championship.results)} of {counted(len(championship.tracks), 'round')}"
        place = next((place for place, row in enumerate(self._rows, 1) if row.driver.is_player), 0)
        return "you are the champion" if place == 1 else f"you finished {ordinal(place)}"

    def _race(self) -> None:
        self.app.load(lambda: RoundScreen(self.app, self._path, self.championship))

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(TABLE)
        canvas.text("DRIVER", (TABLE.left + 76, TABLE.top + 26), 12, MUTED, BOLD)
        canvas.text("POINTS", (TABLE.right - 24, TABLE.top + 26), 12, MUTED, BOLD, "midright")
        for i in range(len(self.championship.tracks)):
            canvas.text(f"R{i + 1}", (self._round_x(i), TABLE.top + 26), 12, MUTED, BOLD, "center")
        for place, row in enumerate(self._rows[: len(POINTS)]):
            self._draw_row(canvas, place, row)
        self._draw_calendar(canvas)

    def _round_x(self, index: int) -> float:
        return TABLE.left + 250 + 430 * (index + 0.5) / len(self.championship.tracks)

    def _draw_row(self, canvas: Canvas, place: int, row: Standing) -> None:
        y = TABLE.top + 62 + 35.5 * place
        ink = ACCENT if row.driver.is_player else TEXT
        draw_driver(canvas, TABLE, y, place + 1, row.driver.name, row.driver.livery, row.driver.is_player)
        for i, finish in enumerate(row.places):
            face = TITLE if finish == 1 else MEDIUM
            canvas.text(ordinal(finish) if finish else "–", (self._round_x(i), y), 15, ink, face, "center")
        canvas.text(str(row.points), (TABLE.right - 24, y), 20, ink, TITLE, "midright")

    def _draw_calendar(self, canvas: Canvas) -> None:
        track_ids = self.championship.tracks
        height = (CALENDAR.height - 16) / max(len(track_ids), CUP_ROUNDS)
        canvas.panel(CALENDAR)
        for index, track_id in enumerate(track_ids):
            box = FRect(CALENDAR.left + 8, CALENDAR.top + 8 + index * height, CALENDAR.width - 16, height)
            self._draw_round(canvas, box, index, track_id)

    def _draw_round(self, canvas: Canvas, box: FRect, index: int, track_id: str) -> None:
        results = self.championship.results
        is_next = index == len(results)
        note = f"Round {index + 1}"
        if is_next:
            canvas.panel(box, RAISED, 255, 8)
            note += " · Next"
        elif index < len(results):
            note += f" · Won by {results[index][0].name}"
        track = self._tracks.get(track_id)
        if track:
            TrackMap(canvas, track, FRect(box.left + 6, box.top, 124, box.height)).draw()
        name = track.name if track else track_id
        canvas.text(name, (box.left + 142, box.centery - 9), 17, ACCENT if is_next else TEXT, BOLD, fit=190)
        canvas.text(note, (box.left + 142, box.centery + 11), 13, MUTED, fit=190)
