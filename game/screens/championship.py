"""A championship's standings, and its races."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pygame import FRect

from game.drawing.cards import draw_driver
from game.drawing.outline import TrackMap
from game.drawing.readouts import counted, ordinal
from game.race.championship import POINTS, Championship, Standing
from game.race.saved_championships import save_championship
from game.screens.picker import tracks_on_offer
from game.screens.race import RaceScreen
from game.screens.screen import ROW_HINTS, Host, MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Action, Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT

TABLE, CALENDAR = FRect(64, 112, 776, 480), FRect(856, 112, 360, 480)


class RoundScreen(RaceScreen):
    """The result is saved from the moment that the player finishes. A restart that is finished replaces it."""

    def __init__(self, app: Host, path: Path, before: Championship) -> None:
        super().__init__(app, before.next_race())
        self._path, self._before, self._after, self._finishers = path, before, before, 0

    def again(self) -> RoundScreen:
        return RoundScreen(self.app, self._path, self._before)

    def ways_on(self) -> list[Action]:
        return [Action("Standings", self._go_on), Action("Restart", self.restart)]

    def advance(self, dt: float) -> None:
        super().advance(dt)
        finishers = sum(score.time_s is not None for score in self.race.scores)
        if self.player.time_s is not None and finishers > self._finishers:
            self._finishers = finishers
            self._score()

    def leave(self) -> None:
        """A penalty lets cars that are still racing beat the player, so they are given that long."""
        if self.player.time_s is not None:
            while self.race.time_s < self.player.time_s and not self.race.over:
                self.scene.live.advance(1.0)
            self._score()
        super().leave()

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
        self.championship, self._rows, self._tracks = championship, championship.standings(), tracks_on_offer()
        done = len(championship.results)
        place = next((place for place, row in enumerate(self._rows, 1) if row.driver.is_player), 0)
        verdict = "you are the champion" if place == 1 else f"you finished {ordinal(place)}"
        progress = f"after {done} of {counted(len(championship.tracks), 'round')}"
        self.title = f"{championship.name}: {verdict if championship.over else progress}"
        items = [Action("Main menu", app.show_menu)]
        if not championship.over:
            items.insert(
                0, Action(f"Race round {done + 1}", lambda: app.load(lambda: RoundScreen(app, path, championship)))
            )
        self.menu = Menu(items, FRect(64, 604, 384.5, 48), row=True)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(TABLE)
        canvas.text("DRIVER", (TABLE.left + 76, TABLE.top + 26), 12, MUTED, BOLD)
        canvas.text("POINTS", (TABLE.right - 24, TABLE.top + 26), 12, MUTED, BOLD, "midright")
        for i in range(len(self.championship.tracks)):
            canvas.text(f"R{i + 1}", (self._column(i), TABLE.top + 26), 12, MUTED, BOLD, "center")
        for place, row in enumerate(self._rows[: len(POINTS)]):
            self._draw_row(canvas, place, row)
        self._draw_calendar(canvas)

    def _column(self, index: int) -> float:
        return TABLE.left + 250 + 430 * (index + 0.5) / len(self.championship.tracks)

    def _draw_row(self, canvas: Canvas, place: int, row: Standing) -> None:
        y, ink = TABLE.top + 62 + 35.5 * place, ACCENT if row.driver.is_player else TEXT
        draw_driver(canvas, TABLE, y, place + 1, row.driver.name, row.driver.livery, row.driver.is_player)
        for i, finish in enumerate(row.places):
            face = TITLE if finish == 1 else MEDIUM
            canvas.text(ordinal(finish) if finish else "–", (self._column(i), y), 15, ink, face, "center")
        canvas.text(str(row.points), (TABLE.right - 24, y), 20, ink, TITLE, "midright")

    def _draw_calendar(self, canvas: Canvas) -> None:
        ids, done = self.championship.tracks, len(self.championship.results)
        height = (CALENDAR.height - 16) / max(len(ids), 4)
        canvas.panel(CALENDAR)
        for i, name in enumerate(ids):
            box = FRect(CALENDAR.left + 8, CALENDAR.top + 8 + i * height, CALENDAR.width - 16, height)
            if i == done:
                canvas.panel(box, RAISED, 255, 8)
            if track := self._tracks.get(name):
                TrackMap(canvas, track, FRect(box.left + 6, box.top, 124, height)).draw()
            note = "Next" if i == done else f"Won by {self.championship.results[i][0].name}" if i < done else ""
            at, ink = (box.left + 142, box.centery - 9), ACCENT if i == done else TEXT
            canvas.text(track.name if track else name, at, 17, ink, BOLD, fit=190)
            canvas.text(f"Round {i + 1}{' · ' * bool(note)}{note}", (at[0], box.centery + 11), 13, MUTED, fit=190)
