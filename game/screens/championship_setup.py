"""Starting a championship, or going on with one."""

from __future__ import annotations

import secrets
from pathlib import Path

from pygame import FRect

from game.drawing.cards import draw_car_card
from game.drawing.outline import TrackMap
from game.race.championship import CUP_ROUNDS, POINTS, Championship, cups
from game.race.saved_championships import new_championship_path, saved_championships
from game.screens.championship import RoundScreen, StandingsScreen
from game.screens.picker import CAR_CARD, COMPACT_ITEM, TRACK_CARD, PickerScreen
from game.screens.race_setup import race_choices
from game.screens.screen import Host, MenuScreen
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Action, Choice, Menu

SCORING = f"Twelve cars. A win scores {POINTS[0]}, second {POINTS[1]}, and so on down. It is saved after every race."


class ChampionshipSetupScreen(PickerScreen):
    title = "Championship"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self._cups, self._saved = cups(list(self.tracks)), saved_championships()
        self.cup = next(iter(self._cups))
        paths = sorted(self._saved, key=lambda path: self._saved[path].over)
        self.path = next(iter(paths), Path())
        choices = race_choices(app.preferences)
        resuming: list[Action | Choice] = [
            Action("Continue", self._go_on, "See the standings, and race the next round."),
            Choice("Saved", self, "path", paths, "Starting a new championship keeps the old ones.", self._describe),
        ]
        self._resuming = len(resuming) if paths else 0
        items: list[Action | Choice] = [
            *resuming[: self._resuming],
            Action("New championship", self._start, SCORING),
            Choice("Tracks", self, "cup", list(self._cups)),
            self.pickers()[1],
            *(choices[name] for name in ("laps", "difficulty", "damage")),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, COMPACT_ITEM, self._resuming if paths and self._saved[self.path].over else 0)

    def _describe(self, path: Path) -> str:
        saved = self._saved[path]
        return f"{saved.name} · {'over' if saved.over else f'round {len(saved.results) + 1}'}"

    def _go_on(self) -> None:
        self.app.load(lambda: StandingsScreen(self.app, self.path, self._saved[self.path]))

    def _start(self) -> None:
        preferences = self.app.preferences
        championship = Championship(
            name=self.cup,
            tracks=self._cups[self.cup],
            car=preferences.car,
            laps=preferences.laps,
            difficulty=preferences.difficulty,
            damage=preferences.damage,
            seed=secrets.randbelow(10**6),
        )
        self.app.load(lambda: RoundScreen(self.app, new_championship_path(), championship))

    def draw_content(self, canvas: Canvas) -> None:
        MenuScreen.draw_content(self, canvas)
        saved = self._saved[self.path] if self.menu.focus < self._resuming else None
        ids = saved.tracks if saved else self._cups[self.cup]
        width, height = (TRACK_CARD.width - 24) / CUP_ROUNDS, (TRACK_CARD.height - 24) / (1 + (len(ids) > CUP_ROUNDS))
        canvas.panel(TRACK_CARD)
        for i, name in enumerate(ids):
            box = FRect(0, 0, width, min(height, 190))
            box.center = TRACK_CARD.left + 12 + width * (i % 4 + 0.5), TRACK_CARD.top + 12 + height * (i // 4 + 0.5)
            if track := self.tracks.get(name):
                TrackMap(canvas, track, FRect(box.left + 6, box.top, width - 12, box.height - 28)).draw()
            text = f"{i + 1}  {track.name if track else name}"
            canvas.text(text, (box.centerx, box.bottom - 16), 15, face=BOLD, anchor="center", fit=width - 12)
        model = self.cars.get(saved.car, self.model) if saved else self.model
        draw_car_card(canvas, CAR_CARD, model, self.app.preferences.units)
