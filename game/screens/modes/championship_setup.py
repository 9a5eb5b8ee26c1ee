"""Starting a championship, or going on with one."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pygame import FRect

from game.drawing.outline import TrackMap
from game.race.field.grid import MAX_RIVALS
from game.race.modes.championship import CHAMPIONSHIPS, CUP_ROUNDS, Championship, cups, first_round, tracks_for
from game.race.points import POINTS
from game.race.setup import new_seed
from game.screens.field.picker import FieldPickerScreen
from game.screens.field.summary import draw_summary, field_question, summarise
from game.screens.kit.picker import TRACK_CARD
from game.screens.kit.screen import Host
from game.screens.modes.championship import RoundScreen, StandingsScreen
from game.screens.modes.conditions import ConditionsScreen
from game.screens.modes.race_setup import SETUP_ROW, damage_choice, difficulty_choice, draw_day, laps_choice
from game.screens.options.general import AssistChoice
from game.storage.open_save import OpenSave
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu
from tracks.track import Track

SCORING = f"Twelve cars. A win scores {POINTS[0]}, second {POINTS[1]}, and so on down. It is saved after every race."


class ChampionshipSetupScreen(FieldPickerScreen):
    title = "Championship"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        preferences = app.preferences
        track_ids = self.picker.forward_ids
        self._cups_of = cache(
            lambda car_id: cups(
                {each: self.picker.tracks[each].name for each in tracks_for(car_id, track_ids) or track_ids}
            )
        )
        self._saved = CHAMPIONSHIPS.read_all()
        self._cup = ""
        self._cup_choice = Choice("Tracks", self, "cup", list(self._cups), "Those that suit the car.")
        paths = sorted(self._saved, key=lambda path: self._saved[path].over)
        self.path = next(iter(paths), Path())
        self._resuming: list[Action | Choice] = []
        if paths:
            self._resuming = [
                Action("Continue", self._go_on, "See the standings, and race the next round."),
                Choice("Saved", self, "path", paths, "Starting a new championship keeps the old ones.", self._describe),
            ]
        start = Action("New championship", self._start, SCORING)
        _, car_choice = self.picker.choices()
        items = [
            *self._resuming,
            start,
            self._cup_choice,
            car_choice,
            laps_choice(preferences),
            Action("Weather", lambda: app.show(ConditionsScreen(app, self)), "For every round: rain, dusk or night."),
            self.choose_field,
            difficulty_choice(preferences),
            AssistChoice(preferences),
            damage_choice(preferences),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, SETUP_ROW)
        if all(saved.over for saved in self._saved.values()):
            self.menu.focused = start

    @property
    def _cups(self) -> dict[str, tuple[str, ...]]:
        return self._cups_of(self.app.preferences.car)

    @property
    def cup(self) -> str:
        """The chosen cup, or the first if the chosen one is not on offer for this car."""
        return self._cup if self._cup in self._cups else next(iter(self._cups))

    @cup.setter
    def cup(self, name: str) -> None:
        self._cup = name

    def update(self, dt: float) -> None:
        super().update(dt)
        self._cup_choice.values = list(self._cups)

    def race_tracks(self) -> Sequence[Track]:
        return [self.picker.tracks[track_id] for track_id in self._cups[self.cup]]

    def _describe(self, path: Path) -> str:
        saved = self._saved[path]
        state = "over" if saved.over else f"round {len(saved.results) + 1}"
        return f"{saved.name} · {state}"

    def _go_on(self) -> None:
        self.app.load(lambda: StandingsScreen(self.app, OpenSave(CHAMPIONSHIPS, self._saved[self.path], self.path)))

    def _start(self) -> None:
        preferences = self.app.preferences
        championship = Championship(
            name=self.cup,
            tracks=self._cups[self.cup],
            car=preferences.car,
            laps=preferences.laps,
            difficulty=preferences.difficulty,
            damage=preferences.damage,
            seed=new_seed(),
            grand_prix=preferences.grand_prix,
            weather=preferences.weather,
            light=preferences.light,
        )
        question = field_question(preferences, self.race_tracks(), self.own_cars())

        def build() -> RoundScreen:
            field = summarise(question)
            entered = championship.entering(field.guests, field.cars)
            return RoundScreen(self.app, first_round(entered))

        self.app.load(build)

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        track_ids = self._cups[self.cup]
        model = self.picker.model
        if self.menu.focused in self._resuming:
            saved = self._saved[self.path]
            track_ids = saved.tracks
            model = self.picker.cars.get(saved.car, model)
        else:
            draw_summary(canvas, self.summary, MAX_RIVALS, players=1, order="lot")
        self._draw_tracks(canvas, track_ids)
        self.draw_car(canvas, model)
        if self.menu.focused not in self._resuming:
            draw_day(canvas, self.app.preferences)

    def _draw_tracks(self, canvas: Canvas, track_ids: tuple[str, ...]) -> None:
        """Four to a row."""
        room = TRACK_CARD.inflate(-24, -24)
        width = room.width / CUP_ROUNDS
        height = room.height / math.ceil(len(track_ids) / CUP_ROUNDS)
        canvas.panel(TRACK_CARD)
        for index, track_id in enumerate(track_ids):
            row, column = divmod(index, CUP_ROUNDS)
            box = FRect(0, 0, width, min(height, 190))
            box.center = room.left + width * (column + 0.5), room.top + height * (row + 0.5)
            track = self.picker.tracks.get(track_id)
            if track:
                TrackMap(canvas, track, FRect(box.left + 6, box.top, width - 12, box.height - 28)).draw()
            text = f"{index + 1}  {track.name if track else track_id}"
            canvas.text(text, (box.centerx, box.bottom - 16), 15, face=BOLD, anchor="center", fit=width - 12)
