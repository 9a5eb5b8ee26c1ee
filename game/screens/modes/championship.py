"""A championship's standings, and its races."""

from functools import partial

from pygame import FRect

from ai.library import Driver
from ai.trials.fitness import RACING_STYLES
from assets.wording import counted
from game.drawing.outline import TrackMap
from game.drawing.readouts import car_label, listed, ordinal
from game.drawing.standings import TABLE, draw_standings
from game.race.field.guests import Namesakes, car_of
from game.race.field.levels import level_name
from game.race.modes.championship import CUP_ROUNDS, Championship, ChampionshipRound, first_round
from game.race.points import Standing
from game.race.setup import new_seed
from game.screens.kit.picker import cars_on_offer, tracks_on_offer
from game.screens.kit.screen import Host, MenuScreen
from game.screens.kit.training import start_training
from game.screens.race import RaceScreen
from game.screens.racing.podium import Ceremony, PodiumScreen
from game.storage.drivers import origin_of
from game.storage.open_save import OpenSave
from game.training.run import Assignment
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu, shared_width
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT
from physics.course import Course
from physics.specs import CarModel
from tracks.track import Track

CALENDAR = FRect(856, 112, 360, 480)
LONGEST_NAME = 16


class RoundScreen(RaceScreen):
    setup: ChampionshipRound

    def ways_on(self) -> list[Action]:
        standings = partial(self.app.load, lambda: StandingsScreen(self.app, self.setup.file))
        return [self.leaving("Standings", standings), Action("Restart", self.restart)]


class StandingsScreen(MenuScreen):
    def __init__(self, app: Host, file: OpenSave[Championship]) -> None:
        super().__init__(app)
        self.championship = championship = file.state
        self._file = file
        self._rows = championship.standings()
        self._tracks = tracks_on_offer()
        self._cars = cars_on_offer()
        self._is_mixed = len({row.driver.car for row in self._rows} - {""}) > 1
        self._borrowers = self._find_borrowers()
        self.title = f"{championship.name}: {self._state()}"
        items = [Action("Main menu", app.show_menu)]
        if championship.over:
            items.insert(0, Action("The podium", self._celebrate))
        else:
            items[:0] = [Action(f"Race round {len(championship.results) + 1}", self._race), *self._offers_to_breed()]
        self.menu = Menu(items, FRect(64, 604, shared_width(TABLE.width, max(len(items), 2)), 48), row=True)

    @property
    def _next_track(self) -> Track | None:
        return (
            None
            if self.championship.over
            else self._tracks.get(self.championship.tracks[len(self.championship.results)])
        )

    def _find_borrowers(self) -> list[tuple[Driver, CarModel]]:
        """The guests that have no waypoints for the next round, each with its car."""
        track = self._next_track
        championship = self.championship
        cars = [self._cars[car_id] for car_id in championship.cars or [championship.car] if car_id in self._cars]
        if not track or not cars:
            return []
        seated = [(guest, car_of(guest, cars)) for guest in championship.guests]
        own_line = Namesakes().driver_for_track
        return [(guest, model) for guest, model in seated if not own_line(Course(track, model), guest)]

    def _offers_to_breed(self) -> list[Action]:
        """A button for the first driver that the player bred and that would have to borrow a line."""
        own = [(guest, model) for guest, model in self._borrowers if origin_of(guest) == "trained"]
        return [
            Action(f"Breed {guest.name[:LONGEST_NAME]}", partial(self._breed, guest, model)) for guest, model in own[:1]
        ]

    def _breed(self, guest: Driver, model: CarModel) -> None:
        if track := self._next_track:
            style = guest.style if guest.style in RACING_STYLES else "balanced"
            run = Assignment(Course(track, model), self.app.lab.options.settings(style), name=guest.name)
            start_training(self.app, [run], notice=f"{guest.name} will race {track.name} on what this run finds.")

    def _state(self) -> str:
        championship = self.championship
        if not championship.over:
            return f"after {len(championship.results)} of {counted(len(championship.tracks), 'round')}"
        place = championship.own_place
        return "you are the champion" if place == 1 else f"you finished {ordinal(place)}"

    def _race(self) -> None:
        self.app.load(lambda: RoundScreen(self.app, ChampionshipRound(self._file)))

    def _celebrate(self) -> None:
        championship = self.championship
        sequel = championship.sequel(new_seed())
        level = level_name(sequel.difficulty)
        advice = "Next: the same cup again, with the rivals' form drawn anew."
        if sequel.difficulty != championship.difficulty:
            advice = f"Next: the same cup, against {'quicker' if championship.own_place == 1 else 'slower'} rivals."
        models = [self._cars.get(row.driver.car or championship.car) for row in self._rows]
        ceremony = Ceremony(championship.name, championship.design, self._rows, models, championship.own_place, advice)
        again = Action(f"Race it at {level}", lambda: self.app.load(lambda: RoundScreen(self.app, first_round(sequel))))
        self.app.load(lambda: PodiumScreen(self.app, self, ceremony, [again, Action("Main menu", self.app.show_menu)]))

    def draw_content(self, canvas: Canvas) -> None:
        notes = list(map(self._class_place, self._rows)) if self._is_mixed else []
        draw_standings(canvas, self._rows, len(self.championship.tracks), notes, "IN CLASS" if notes else "")
        self._draw_calendar(canvas)
        if self._borrowers:
            names = listed([guest.name[:LONGEST_NAME] for guest, _ in self._borrowers], most=2)
            note = f"Not bred for the next track, and so on a borrowed stock line: {names}."
            canvas.text(note, (CALENDAR.left + 4, 628), 15, ACCENT, wrap=CALENDAR.width - 8)

    def _class_place(self, row: Standing) -> str:
        car_id = row.driver.car
        place = [other for other in self._rows if other.driver.car == car_id].index(row) + 1
        return (
            f"{ordinal(place)} {car_label(self._cars[car_id], self._cars.values()) if car_id in self._cars else car_id}"
        )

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
