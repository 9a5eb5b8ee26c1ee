"""Exporting a record lap as a ghost."""

from pathlib import Path

from pygame import FRect

from game.drawing.readouts import clock
from game.race.laps.ghosts import export_ghost, record_to_share
from game.screens.kit.picker import TRACK_CARD, CourseScreen
from game.screens.kit.screen import Host, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import GAP, Menu
from game.widgets.palette import MUTED
from physics.course import Course

ABOUT_GHOST_FILE = (
    "A ghost is a small file with the lap, the track, the car, and your name and colours. "
    "A friend drops it on their window to race it."
)
LIST = FRect(64, 112, 400, 301)
ABOUT = FRect(TRACK_CARD.left, TRACK_CARD.bottom + 12, TRACK_CARD.width, 86)
_COLUMNS = (Column("Track", 20, 260), Column("Record", 370, 90, numbers=True))


def export_record(app: Host, course: Course) -> None:
    def tell(path: Path) -> None:
        app.notify(f"Saved as {path}. Send that file to a friend.", warning=False)

    identity = app.preferences.identity
    app.jobs.save(lambda: export_ghost(course, identity), tell)


class _RecordList(ListBox[Course]):
    row_height = 37


class GhostExportScreen(CourseScreen):
    """Lists those of the `courses` that have a record. Build it in the background."""

    title = "Export a ghost"

    def __init__(self, app: Host, parent: Screen, courses: list[Course]) -> None:
        super().__init__(app, parent)
        self._times_s = {course: found.lap.time_s for course in courses if (found := record_to_share(course))}
        self._list = _RecordList(LIST, _COLUMNS, self._cells, lambda course: export_record(app, course), "Export")
        self._list.empty = "You have no record in this car. Drive a lap without a cut, in any mode."
        self._list.fill(list(self._times_s))
        self.menu = Menu(
            [self._list, Action("Back", self.back).at(FRect(LIST.left, LIST.bottom + GAP, LIST.width, 44))]
        )

    def _cells(self, course: Course) -> tuple[str, str]:
        return course.track.name, clock(self._times_s[course])

    def draw_content(self, canvas: Canvas) -> None:
        if course := self._list.selected:
            self.draw_track_card(canvas, course.track)
            canvas.panel(ABOUT)
            about = f"Choose a track to export your record in the {course.model.name}. {ABOUT_GHOST_FILE}"
            canvas.text(about, (ABOUT.left + 18, ABOUT.centery), 16, MUTED, wrap=ABOUT.width - 36)
