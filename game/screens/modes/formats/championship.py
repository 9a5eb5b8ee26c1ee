"""Starting a championship, or going on with one."""

import math
from pathlib import Path

from pygame import FRect

from game.race.field.levels import level_name
from game.race.modes.championship import (
    CHAMPIONSHIPS,
    CUP_ROUNDS,
    MOST_ROUNDS,
    Championship,
    ChampionshipRound,
    first_round,
)
from game.race.points import POINTS
from game.race.setup import new_seed
from game.screens.field.lineup import Lineup
from game.screens.field.summary import STRIP, draw_strip, field_question, summarise
from game.screens.kit.picker import CAR_CARD, TRACK_CARD
from game.screens.kit.pictures import TrackPictures
from game.screens.kit.setup import SetupScreen
from game.screens.modes.formats.cups import CupGalleryScreen, Cups, standing_in
from game.screens.modes.formats.format import LAPS, Format, damage_choice, draw_day, weather_rows
from game.screens.options.general import assist_choice
from game.storage.open_save import OpenSave
from game.storage.preferences import Preferences
from game.widgets.buttons import Action, Choice, GalleryChoice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Control

SCORING = f"Twelve cars. A win scores {POINTS[0]}, second {POINTS[1]}, and so on down."
SAVING = "It is saved after every race."
GRAND_PRIX = "Grand Prix"
ABOUT_LAPS = f"The length of each round. After {LAPS[-1]} laps comes a Grand Prix, with tyre wear and pit stops."


class _RoundLength:
    """A number of laps or a Grand Prix, as one setting."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    @property
    def value(self) -> int | str:
        return GRAND_PRIX if self._preferences.grand_prix_rounds else self._preferences.laps

    @value.setter
    def value(self, length: int | str) -> None:
        self._preferences.grand_prix_rounds = length == GRAND_PRIX
        if isinstance(length, int):
            self._preferences.laps = length


class ChampionshipSeries(Format):
    """The Championship format. With a saved championship chosen, the rows continue it and offer no settings."""

    def __init__(self, screen: SetupScreen, lineup: Lineup) -> None:
        super().__init__(screen, lineup)
        app = self.app
        self.cups = cups = Cups(self.picker, with_saved=not screen.hand_over)
        self._pictures = [TrackPictures(screen) for _ in range(MOST_ROUNDS)]
        about_cups = "Cups of the tracks that suit the car, and your saved championships."
        self._cup_row = GalleryChoice("Cup", cups, "chosen", cups.on_offer, about_cups, cups.name)
        self._cup_row.opening(lambda: app.load(lambda: CupGalleryScreen(app, screen, cups)))
        self._start_row = Action(self.start_label, self._start, SCORING if screen.hand_over else f"{SCORING} {SAVING}")
        self._laps = Choice("Laps", _RoundLength(self.preferences), "value", (*LAPS, GRAND_PRIX), ABOUT_LAPS)
        self._race_on = Action("", lambda: app.start_race(ChampionshipRound(self._file())))
        self._standings = Action("Standings", lambda: app.show_standings(self._file()), "The points so far.")
        self._new = Action("New championship", self._choose_new, "Your saved championships are kept.")
        self.choose_field.help = "Meet the rivals, and enter your own drivers."

    @property
    def _saved(self) -> Championship | None:
        return self.cups.saved[cup] if isinstance(cup := self.cups.chosen, Path) else None

    def rows(self) -> list[Control]:
        saved = self._saved
        if not saved:
            return [self._start_row, self._cup_row, self.screen.car_row, self._laps, self.difficulty, self.more]
        if saved.over:
            return [self._standings, self._cup_row, self._new]
        self._race_on.label = f"Race round {len(saved.results) + 1}"
        return [self._race_on, self._cup_row, self._standings, self._new]

    def more_options(self) -> list[Control]:
        preferences = self.preferences
        return [self.choose_field, *weather_rows(preferences), assist_choice(preferences), damage_choice(preferences)]

    def cards(self) -> list[tuple[FRect, Control]]:
        if self._saved:
            return [(STRIP, self._standings), (TRACK_CARD, self._cup_row)]
        return [(STRIP, self.choose_field), (TRACK_CARD, self._cup_row), (CAR_CARD, self.screen.car_row)]

    def update(self) -> None:
        self._cup_row.values = self.cups.on_offer
        if not self._saved:
            self.lineup.cup = self.cups.tracks(self.cups.chosen)
            self.lineup.update()

    def _file(self) -> OpenSave[Championship]:
        path = Path(self.cups.chosen)
        return OpenSave(CHAMPIONSHIPS, self.cups.saved[path], path)

    def _choose_new(self) -> None:
        self.cups.chosen = next(iter(self.cups.new))

    def _start(self) -> None:
        preferences = self.preferences
        cup = self.cups.chosen
        championship = Championship(
            name=self.cups.name(cup),
            tracks=self.cups.track_ids(cup),
            car=preferences.car,
            laps=preferences.laps,
            difficulty=preferences.difficulty,
            damage=preferences.damage,
            seed=new_seed(),
            grand_prix=bool(preferences.grand_prix_rounds),
            weather=preferences.weather,
            light=preferences.light,
        )
        question = field_question(preferences, self.cups.tracks(cup), [self.picker.model])

        def with_its_field() -> Championship:
            field = summarise(question)
            return championship.entering(field.guests, field.cars)

        if self.screen.hand_over:
            self.screen.hand_over(with_its_field)
        else:
            self.app.start_race(lambda: first_round(with_its_field()))

    def draw(self, canvas: Canvas) -> None:
        self._draw_rounds(canvas)
        if saved := self._saved:
            draw_strip(canvas, "SAVED", standing_in(saved), f"Difficulty: {level_name(saved.difficulty)}")
            if model := self.picker.cars.get(saved.car):
                self.screen.draw_car(canvas, model)
        else:
            self.screen.draw_car(canvas, self.picker.model)
            self.draw_field(canvas)
            draw_day(canvas, self.preferences)

    def _draw_rounds(self, canvas: Canvas) -> None:
        """Up to four rounds make a square, and more make two longer rows."""
        cup = self.cups.chosen
        track_ids = self.cups.track_ids(cup)
        room = TRACK_CARD.inflate(-14, -14)
        rows = 1 if len(track_ids) <= CUP_ROUNDS // 2 else 2
        columns = math.ceil(len(track_ids) / rows)
        width, height = room.width / columns, room.height / rows
        canvas.panel(TRACK_CARD)
        for index, (track_id, name) in enumerate(zip(track_ids, self.cups.track_names(cup), strict=True)):
            row, column = divmod(index, columns)
            box = FRect(room.left + column * width + 5, room.top + row * height + 5, width - 10, height - 32)
            if track := self.picker.tracks.get(track_id):
                self._pictures[index].draw(canvas, [track], box)
            canvas.text(f"{index + 1}  {name}", (box.left + 4, box.bottom + 14), 15, face=BOLD, fit=box.width - 8)
