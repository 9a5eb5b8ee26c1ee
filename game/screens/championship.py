"""A championship's standings, and its races."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pygame import FRect

from ai.fitness import RACING_STYLES
from ai.library import Driver
from assets.progress import report
from game.drawing.cards import draw_driver
from game.drawing.outline import TrackMap
from game.drawing.readouts import car_label, counted, listed, ordinal
from game.jobs import Job
from game.race.championship import CUP_ROUNDS, POINTS, Championship, Round, Standing
from game.race.events import Event, Finished
from game.race.guests import car_of, self_on
from game.race.live import MOST_CATCH_UP_S
from game.race.saved_championships import save_championship
from game.race.saved_replays import save_replay
from game.screens.picker import cars_on_offer, tracks_on_offer
from game.screens.race import RaceScreen
from game.screens.screen import ROW_HINTS, Host, MenuScreen
from game.storage.drivers import origin_of
from game.training.run import Assignment
from game.widgets.canvas import BODY, BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import GAP, Action, Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT
from physics.specs import CarModel
from tracks.track import Track

TABLE = FRect(64, 112, 776, 480)
CALENDAR = FRect(856, 112, 360, 480)
LONGEST_NAME = 16


class RoundScreen(RaceScreen):
    """The result is saved from the moment that the player finishes. A restart that is finished replaces it."""

    race: Round

    def __init__(self, app: Host, path: Path, before: Championship) -> None:
        self._path = path
        self._before = before
        self._running_on: Job[None] | None = None
        super().__init__(app, before.next_race())

    def make_race(self) -> Round:
        return Round(self._before, self.setup)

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
        if not self._in_background:
            super().advance(dt)

    def take_event(self, event: Event) -> None:
        super().take_event(event)
        if isinstance(event, Finished) and self.finished:
            self._save()

    def leave(self) -> None:
        """A penalty lets cars that are still racing beat the player, so they are given that long."""
        until_s = self.race.open_until_s
        if self._in_background or until_s is None:
            return
        if self.race.time_s < until_s and not self.race.over:
            self._running_on = self.app.jobs.save(partial(self._run_on_and_save, until_s))
        else:
            self._save()
            super().leave()

    def _run_on_and_save(self, until_s: float) -> None:
        """It is a save, so that the next screen and the closing of the game both wait for it."""
        from_s = self.race.time_s
        while self.race.time_s < until_s and not self.race.over:
            report("Letting the others finish", (self.race.time_s - from_s) / (until_s - from_s))
            self.scene.live.advance(MOST_CATCH_UP_S)
        try:
            save_championship(self._path, self.race.championship)
        finally:
            save_replay(self._replay_path, self.recorder.replay())
            if save_records := self.records_to_save():
                save_records()

    def _save(self) -> None:
        self.app.save(partial(save_championship, self._path, self.race.championship))

    def _go_on(self) -> None:
        self.leave()
        self.app.load(lambda: StandingsScreen(self.app, self._path, self.race.championship))


class StandingsScreen(MenuScreen):
    hints = ROW_HINTS

    def __init__(self, app: Host, path: Path, championship: Championship) -> None:
        super().__init__(app)
        self.championship = championship
        self._path = path
        self._rows = championship.standings()
        self._tracks = tracks_on_offer()
        self._cars = cars_on_offer()
        self._is_mixed = len({row.driver.car for row in self._rows} - {""}) > 1
        self._borrowers = self._find_borrowers()
        self.title = f"{championship.name}: {self._state()}"
        items = [Action("Main menu", app.show_menu)]
        if not championship.over:
            items[:0] = [Action(f"Race round {len(championship.results) + 1}", self._race), *self._offers_to_breed()]
        self.menu = Menu(items, FRect(64, 604, (TABLE.width + GAP) / max(len(items), 2) - GAP, 48), row=True)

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
        return [(guest, model) for guest, model in seated if not self_on(track, model, guest)]

    def _offers_to_breed(self) -> list[Action]:
        """For the first of the player's own drivers that would borrow a line."""
        own = [(guest, model) for guest, model in self._borrowers if origin_of(guest) != "shipped"]
        return [
            Action(f"Breed {guest.name[:LONGEST_NAME]}", partial(self._breed, guest, model)) for guest, model in own[:1]
        ]

    def _breed(self, guest: Driver, model: CarModel) -> None:
        if track := self._next_track:
            lab = self.app.lab
            style = guest.style if guest.style in RACING_STYLES else "balanced"
            lab.start([Assignment(track, model, lab.options.settings(style), name=guest.name)])
            self.app.notify(f"{guest.name} will race {track.name} on what this run finds.", warning=False)
            self.app.open_lab()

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
        if self._is_mixed:
            canvas.text("IN CLASS", (TABLE.left + 236, TABLE.top + 26), 12, MUTED, BOLD)
        for i in range(len(self.championship.tracks)):
            canvas.text(f"R{i + 1}", (self._round_x(i), TABLE.top + 26), 12, MUTED, BOLD, "center")
        for place, row in enumerate(self._rows[: len(POINTS)]):
            self._draw_row(canvas, place, row)
        self._draw_calendar(canvas)
        if self._borrowers:
            names = listed([guest.name[:LONGEST_NAME] for guest, _ in self._borrowers], most=2)
            note = f"Not bred for the next track, and so on a borrowed stock line: {names}."
            canvas.text(note, (CALENDAR.left + 4, 628), 15, ACCENT, wrap=CALENDAR.width - 8)

    def _round_x(self, index: int) -> float:
        first = 350 if self._is_mixed else 250
        return TABLE.left + first + (680 - first) * (index + 0.5) / len(self.championship.tracks)

    def _draw_row(self, canvas: Canvas, place: int, row: Standing) -> None:
        y = TABLE.top + 62 + 35.5 * place
        ink = ACCENT if row.driver.is_player else TEXT
        draw_driver(canvas, TABLE, y, place + 1, row.driver.name, row.driver.livery, row.driver.is_player)
        if self._is_mixed:
            canvas.text(shortened(canvas, self._class_place(row), 15, BODY, 110), (TABLE.left + 236, y), 15, MUTED)
        for i, finish in enumerate(row.places):
            face = TITLE if finish == 1 else MEDIUM
            canvas.text(ordinal(finish) if finish else "–", (self._round_x(i), y), 15, ink, face, "center")
        canvas.text(str(row.points), (TABLE.right - 24, y), 20, ink, TITLE, "midright")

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
