"""The player's best laps beside the AI's, for each track and car."""

import math
from contextlib import suppress
from typing import NamedTuple

from pygame import FRect

from assets.files import InputError
from assets.wording import counted
from game.drawing.medals import draw_medal
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, signed
from game.jobs import Queue
from game.race.laps.champion import Medal, earned, fastest_driver, medals
from game.race.laps.records import earlier_best_s, has_laps, latest_best, load_best
from game.race.replays.telemetry import lap_trace, telemetry_csv
from game.screens.kit.picker import cars_on_offer, tracks_on_offer
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.screens.modes.ghost_export import GhostExportScreen
from game.storage.exchange import export_as, file_stem
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, GOOD, MUTED, RAISED, TEXT
from physics.course import Course
from tracks.track import REVERSED, Track

TABLE = FRect(388, 112, 828, 538)
ROWS = 8
COLUMNS = {"BRONZE": 380, "GOLD": 468, "AI'S BEST": 556, "YOU": 656, "GAP": 736}
ABOUT_TIMES = (
    "Bronze is a lap along the centre line. Gold is the mean lap of the rivals' champion, "
    "over ten laps on wearing tyres. "
    "AI's best is the quickest single lap of the fastest balanced driver, shipped or yours. The gap is to that."
)


class Record(NamedTuple):
    track: Track
    baseline_s: float | None = None
    ai_s: float | None = None
    own_s: float | None = None
    medal: Medal | None = None
    earlier_s: float | None = None  # the player's best before the track, the car or the physics changed
    gold_s: float | None = None
    note: str = ""  # shown in place of the times, while they are not known


def _find_record(course: Course) -> Record:
    best = load_best(course)
    own_s = best.time_s if best else None
    driver = fastest_driver(course)
    ai_s = (driver.best_s or driver.mean_s) if driver else None
    offered = []
    with suppress(InputError):  # a player can get round where the baseline cannot
        offered = medals(course, quickly=not best)
    baseline_s = offered[-1].time_s if offered else None
    gold_s = next((medal.time_s for medal in offered if medal.name == "Gold"), None)
    return Record(course.track, baseline_s, ai_s, own_s, earned(offered, own_s), earlier_best_s(course), gold_s)


class RecordsScreen(MenuScreen):
    title = "Records"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        self._tracks = [each for each in tracks_on_offer().values() if not each.id.endswith(REVERSED) or has_laps(each)]
        self._cars = cars_on_offer()
        self.page = 1
        self.car = app.preferences.car
        self._found: dict[Course, Record] = {}
        self._lookup = self.lookup(_find_record, Queue.DRIVING)
        about = "Your best lap without a cut, from any mode, beside the fastest balanced driver's."
        items: list[Action | Choice] = [
            Choice("Car", self, "car", list(self._cars), about, lambda name: self._cars[name].name)
        ]
        pages = math.ceil(len(self._tracks) / ROWS)
        if pages > 1:
            items.append(Choice("Page", self, "page", range(1, pages + 1)))
        items.append(Action("Export laps", self._export, "Your record laps in this car, as telemetry in CSV files."))
        items.append(
            Action("Export a ghost", self._choose_ghost, "A record lap as a small file, for a friend to race.")
        )
        items.append(Action("Back", self.back))
        self.menu = Menu(items, FRect(64, 112, 300, 44))

    @property
    def records(self) -> list[Record]:
        """The rows of the page that is showing."""
        return [self._found.get(course) or self._awaited(course) for course in self._courses()]

    def _export(self) -> None:
        model = self._cars[self.car]
        name = self.app.preferences.identity.name

        def export() -> str:
            laps = {track: lap for track in self._tracks if (lap := latest_best(Course(track, model)))}
            for track, lap in laps.items():
                content = telemetry_csv([lap_trace(name, lap)], track.length_m)
                path = export_as(file_stem(track.id, model.id, "record"), ".csv", content)
            return f"Saved {counted(len(laps), 'lap')} in {path.parent}" if laps else "You have no record in this car."

        self.app.jobs.save(export, lambda news: self.app.notify(news, warning=False))

    def _choose_ghost(self) -> None:
        courses = [Course(track, self._cars[self.car]) for track in self._tracks]
        self.app.load(lambda: GhostExportScreen(self.app, self, courses))

    def _awaited(self, course: Course) -> Record:
        track = course.track
        if course == self._next_to_find():
            return Record(track, note=in_words(self._lookup.progress, "Looking up the times"))
        return Record(track, note="Waiting…")

    def _courses(self) -> list[Course]:
        first = (self.page - 1) * ROWS
        return [Course(track, self._cars[self.car]) for track in self._tracks[first : first + ROWS]]

    def _next_to_find(self) -> Course | None:
        """The shortest track first, as a long one may need its baseline found."""
        missing = [course for course in self._courses() if course not in self._found]
        return min(missing, key=lambda course: course.track.length_m, default=None)

    def update(self, dt: float) -> None:
        super().update(dt)
        while course := self._next_to_find():
            record = self._lookup.ask(course)
            if self._lookup.failed:
                record = Record(course.track, note="The times could not be read")
            if not record:
                return
            self._found[course] = record

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        key = FRect(64, TABLE.bottom - 190, 300, 190)
        canvas.panel(key)
        canvas.text(ABOUT_TIMES, (key.left + 18, key.centery), 15, MUTED, wrap=key.width - 36)
        canvas.panel(TABLE)
        for name, x in COLUMNS.items():
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD, "midright")
        canvas.text("MEDAL", (TABLE.right - 44, TABLE.top + 24), 12, MUTED, BOLD, "center")
        for row, record in enumerate(self.records):
            _draw_row(canvas, record, y=TABLE.top + 75 + 61 * row)


def _draw_row(canvas: Canvas, record: Record, y: float) -> None:
    canvas.panel(FRect(TABLE.left + 16, y - 31, TABLE.width - 32, 1), RAISED, 255, 0)
    TrackMap(canvas, record.track, FRect(TABLE.left + 14, y - 30, 92, 60)).draw()
    canvas.text(record.track.name, (TABLE.left + 116, y), 18, face=BOLD, fit=186)
    if record.note:
        canvas.text(record.note, (TABLE.left + 344, y), 15, MUTED, fit=460)
    else:
        _draw_times(canvas, record, y)


def _draw_times(canvas: Canvas, record: Record, y: float) -> None:
    gap_s = record.own_s - record.ai_s if record.own_s and record.ai_s else None
    cells = (
        (clock(record.baseline_s), MUTED),
        (clock(record.gold_s), MUTED),
        (clock(record.ai_s), TEXT),
        (clock(record.own_s), ACCENT if record.own_s else MUTED),
        ("" if gap_s is None else signed(gap_s), GOOD if gap_s and gap_s < 0 else TEXT),
    )
    for x, (text, ink) in zip(COLUMNS.values(), cells, strict=True):
        canvas.text(text, (TABLE.left + x, y), 17, ink, MEDIUM, "midright")
    if record.earlier_s:
        earlier = f"Earlier record: {clock(record.earlier_s)}"
        canvas.text(earlier, (TABLE.left + COLUMNS["YOU"], y + 19), 12, MUTED, anchor="midright")
    if record.medal:
        draw_medal(canvas, (TABLE.right - 44, y), record.medal, radius=14)
