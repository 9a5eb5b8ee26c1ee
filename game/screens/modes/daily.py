"""The track of the day, and the list of earlier days."""

from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import NamedTuple

from pygame import FRect

from assets.wording import counted
from game.drawing.medals import draw_medal, draw_record_card
from game.drawing.readouts import clock, ordinal
from game.race.daily.day import MEDAL_SHARES, Daily
from game.race.daily.history import DayResult, load_history, note_day
from game.race.daily.modes import RACE_LAPS, DailyRace, DailyTrial
from game.race.field.levels import level_name
from game.race.laps.champion import Medal
from game.race.laps.records import load_best
from game.screens.kit.picker import CourseScreen
from game.screens.kit.screen import Host, MenuScreen, Screen, WayBack
from game.screens.modes.formats.format import difficulty_choice
from game.screens.modes.ghost_export import export_record
from game.screens.modes.trial import TrialScreen
from game.storage.stables import stable_for
from game.training.breeding import Breeding
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu
from game.widgets.palette import MUTED, NIGHT, TEXT
from physics.measure import measure
from tracks.daily import date_in_words, today

FIRST_ROW = FRect(64, 112, 400, 42)
RIVALS = FRect(64, 471, 400, 44)
RESULT = FRect(64, 522, 400, 128)
_COLUMNS = (
    Column("Day", 20, 190),
    Column("Track", 230, 200),
    Column("Car", 440, 170),
    Column("Best lap", 720, 90, numbers=True),
    Column("Medal", 790, 90),
    Column("Best race", 920, 200),
)


class _Standing(NamedTuple):
    """What the saves hold of a day."""

    result: DayResult
    has_lap: bool
    has_rivals: bool


def _find_standing(daily: Daily) -> _Standing:
    course = daily.course
    return _Standing(load_history().result_of(daily), load_best(course) is not None, stable_for(course) is not None)


def _race_in_words(result: DayResult) -> str:
    return f"{ordinal(result.race.place)} on {level_name(result.race.difficulty)}" if result.race else "–"


def time_left(day: date, now: datetime) -> str:
    """How long a day's track stays the track of the day."""
    minutes = -((now - datetime.combine(day + timedelta(1), time(), UTC)) // timedelta(minutes=1))
    if minutes <= 0:
        return "This day is over. Today's track is under History."
    if now.date() < day:
        return "This day has not begun yet."
    hours, minutes = divmod(minutes, 60)
    return f"The next track comes in {hours} h {minutes} min." if hours else f"The next track comes in {minutes} min."


class DailyScreen(CourseScreen):
    """Build it in the background. It starts breeding today's rivals once it shows, and an earlier day's at a race."""

    title = "Track of the day"

    def __init__(self, app: Host, parent: Screen | None = None, day: date | None = None) -> None:
        super().__init__(app, parent)
        self.daily = daily = Daily(day or today())
        measure(daily.course.model)  # for its card
        self._medals = daily.medals
        self._standing = _find_standing(daily)
        self._reading = self.lookup(_find_standing)
        self._breeding: Breeding | None = None
        self._has_shown = False
        self._way_back = WayBack("Back to the day", partial(app.show, self))
        about_export = "Save your record here as a small file, for a friend to race."
        self._export = Action("Export ghost", partial(export_record, app, daily.course), about_export)
        items = [
            Action("Time trial", self._drive, "Flying laps for a medal. The times are the same for everyone."),
            Action("Race", self._race, f"{counted(RACE_LAPS, 'lap')} from the back of a full grid."),
            difficulty_choice(app.preferences),
            Action("History", lambda: app.load(lambda: DailyHistoryScreen(app, self)), "Your results on earlier days."),
            self._export,
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FIRST_ROW)

    def update(self, dt: float) -> None:
        if not self._has_shown:
            self._has_shown = True
            self.app.save(partial(note_day, self.daily))
            if self.daily.day == today():
                self._breed()
        self._standing = self._reading.ask(self.daily) or self._standing
        self._export.enabled = self._standing.has_lap
        super().update(dt)

    def _breed(self) -> None:
        if not (self._standing.has_rivals or self._breeding):
            self._breeding = self.app.lab.breed(Breeding(self.daily.course, joins_library=False))

    def _drive(self) -> None:
        self.app.load(lambda: TrialScreen(self.app, DailyTrial(self.daily.course, daily=self.daily), self._way_back))

    def _race(self) -> None:
        self._breed()
        self.app.start_race(DailyRace.at(self.daily, self.app.preferences), self._way_back)

    def draw_content(self, canvas: Canvas) -> None:
        day, course, result = self.daily.day, self.daily.course, self._standing.result
        self.draw_help(canvas)
        self.draw_track_card(canvas, course.track)
        self.draw_car(canvas, course.model)
        canvas.text(date_in_words(day).upper(), (1216, 56), 24, face=TITLE, anchor="midright")
        canvas.text(time_left(day, datetime.now(UTC)), (1216, 84), 15, face=MEDIUM, anchor="midright")
        self._draw_rivals(canvas)
        draw_record_card(canvas, RESULT, "Your best lap", result.best_s, self._medals)
        canvas.text("Your best race", (RESULT.left + 18, RESULT.bottom - 16), 14, MUTED, MEDIUM)
        canvas.text(_race_in_words(result), (RESULT.right - 18, RESULT.bottom - 16), 14, TEXT, BOLD, "midright")

    def _draw_rivals(self, canvas: Canvas) -> None:
        breeding = self._breeding
        left = RIVALS.left + 18
        canvas.panel(RIVALS, radius=8)
        if breeding and breeding.is_going:
            canvas.text("The rivals are being bred. You need not wait.", (left, RIVALS.top + 16), 14)
            canvas.bar(FRect(left, RIVALS.top + 31, RIVALS.width - 36, 5), breeding.share)
        elif self._standing.has_rivals or (breeding and breeding.stable):
            canvas.text("The rivals have been bred for this track.", (left, RIVALS.centery), 14, MUTED)
        else:
            canvas.text("The rivals are bred when you race.", (left, RIVALS.centery), 14, MUTED)


class DayList(ListBox[DayResult]):
    row_height = 63

    def _draw_row(self, canvas: Canvas, line: FRect, row: DayResult, lit: bool) -> None:
        super()._draw_row(canvas, line, row, lit)
        if row.medal:
            at = self.box.left + _COLUMNS[4].x - 20, line.centery
            canvas.dot(at, 14, NIGHT)
            draw_medal(canvas, at, Medal(row.medal, "", row.best_s or 0), radius=12)


class DailyHistoryScreen(MenuScreen):
    """Today is always listed. Choosing a day opens it, in place of the day that this came from."""

    title = "History"

    def __init__(self, app: Host, parent: DailyScreen) -> None:
        super().__init__(app, parent)
        self._days_parent = parent.parent
        history = load_history()
        current = history.result_of(Daily(today()))
        days = DayList(FRect(64, 112, 1152, 486), _COLUMNS, _cells, self._open, "Open that day")
        days.fill([current, *(each for each in history.results if each.day != current.day)])
        medals = [each.medal for each in history.results]
        won = ", ".join(f"{medals.count(name)} {name.lower()}" for name in MEDAL_SHARES)
        self._summary = f"You have driven on {counted(len(medals), 'day')}. Medals: {won}."
        self.menu = Menu([days, Action("Back", self.back).at(FRect(64, 609, 282, 44), centred=True)])

    def _open(self, result: DayResult) -> None:
        self.app.load(lambda: DailyScreen(self.app, self._days_parent, result.day))

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self._summary, (1216, 72), 17, face=MEDIUM, anchor="midright")


def _cells(result: DayResult) -> tuple[str, ...]:
    day = "Today" if result.day == today() else date_in_words(result.day)
    return day, result.track_name, result.car_name, clock(result.best_s), result.medal or "–", _race_in_words(result)
