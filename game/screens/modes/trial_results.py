"""The laps of a time trial so far, beside the times that there are to beat."""

from collections.abc import Sequence

from pygame import FRect

from assets.wording import quicker_by
from game.drawing.medals import draw_medal, draw_record_card
from game.drawing.readouts import clock, signed
from game.race.events import PlayerLap
from game.race.laps.champion import Medal, earned
from game.race.laps.ghosts import Ghost
from game.race.session import Session
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.modes.ghost_export import ABOUT_GHOST_FILE, export_record
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import GAP, Menu, shared_width
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT, Colour

SUMMARY = FRect(64, 124, 400, 470)
TABLE = FRect(SUMMARY.right + GAP, SUMMARY.top, 1216 - SUMMARY.right - GAP, SUMMARY.height)
COLUMNS = {"LAP": 56, "SECTOR 1": 170, "SECTOR 2": 270, "SECTOR 3": 370, "TIME": 490, "GAP": 620}
"""The right edge of each, from the table's left."""
MOST_LAPS = 12
"""The table shows the quickest laps, in the order that they were driven."""


class TrialResultsScreen(MenuOverPlay):
    """The time trial waits behind it, and can go on."""

    leaving = "Drive on"

    def __init__(
        self,
        parent: PlayScreen,
        session: Session,
        laps: Sequence[PlayerLap],
        medals: list[Medal],
        ghost: Ghost | None,
        ways_out: list[Action],
    ) -> None:
        super().__init__(parent.app, parent)
        self._course = course = session.race.course_of(session.race.scores[0])
        self._medals = medals
        self._ghost = ghost
        record = session.records[course.model]
        self._record_s = record.time_s if record else None
        self._best_s = min((each.lap.time_s for each in laps if each.counts), default=None)
        quickest = sorted(enumerate(laps, 1), key=lambda row: (not row[1].counts, row[1].lap.time_s))[:MOST_LAPS]
        self._rows = sorted(quickest, key=lambda row: row[0])
        export = Action("Export ghost", lambda: export_record(self.app, course), enabled=record is not None)
        items = [Action("Drive on", self.back), export, *ways_out]
        width = shared_width(TABLE.right - SUMMARY.left, len(items))
        self.menu = Menu(items, FRect(SUMMARY.left, 606, width, 48), row=True)

    def draw_content(self, canvas: Canvas) -> None:
        headline = f"Best lap {clock(self._best_s)}" if self._best_s else "No lap time yet"
        canvas.text(headline.upper(), (SUMMARY.left, 78), 58, face=TITLE)
        canvas.text(self._course.track.name.upper(), (TABLE.right, 68), 24, face=TITLE, anchor="midright", fit=460)
        canvas.text(self._course.model.name, (TABLE.right, 96), 17, face=MEDIUM, anchor="midright", fit=460)
        record = FRect(SUMMARY.topleft, (SUMMARY.width, 50 + 20.5 * len(self._medals)))
        draw_record_card(canvas, record, "Your record", self._record_s, self._medals)
        news = FRect(SUMMARY.left, record.bottom + GAP, SUMMARY.width, SUMMARY.bottom - record.bottom - GAP)
        canvas.panel(news)
        top = news.top + 16
        for text, ink in self._news():
            top = canvas.text(text, (news.left + 18, top), 16, ink, anchor="topleft", wrap=news.width - 36).bottom + 14
        self._draw_table(canvas)

    def _news(self) -> list[tuple[str, Colour]]:
        best_s, ghost = self._best_s, self._ghost
        news = []
        if best_s and best_s == self._record_s:
            news.append(("You have set a new record.", ACCENT))
        elif best_s and self._record_s:
            news.append((f"Your best lap is {quicker_by(self._record_s - best_s)} than your record.", TEXT))
        if ghost and best_s:
            gain_s = ghost.lap.time_s - best_s
            verdict = f"Your best lap is {quicker_by(gain_s)} than {ghost.name}'s {clock(ghost.lap.time_s)}."
            news.append((verdict, ACCENT if gain_s > 0 else TEXT))
        if ghost and ghost.physics_note:
            news.append((ghost.physics_note, MUTED))
        when = "You can" if self._record_s else "After a lap without a cut, you can"
        return [*news, (f"{when} export your record as a ghost. {ABOUT_GHOST_FILE}", MUTED)]

    def _draw_table(self, canvas: Canvas) -> None:
        canvas.panel(TABLE)
        for name, x in COLUMNS.items():
            canvas.text(name, (TABLE.left + x, TABLE.top + 26), 12, MUTED, BOLD, "midright")
        canvas.text("MEDAL", (TABLE.right - 56, TABLE.top + 26), 12, MUTED, BOLD, "center")
        if not self._rows:
            canvas.text("Your laps will be listed here.", TABLE.center, 16, MUTED, anchor="center")
        for row, (number, driven) in enumerate(self._rows):
            self._draw_lap(canvas, number, driven, y=TABLE.top + 62 + 34.5 * row)

    def _draw_lap(self, canvas: Canvas, number: int, driven: PlayerLap, y: float) -> None:
        time_s = driven.lap.time_s
        is_best = driven.counts and time_s == self._best_s
        if is_best:
            canvas.panel(FRect(TABLE.left + 8, y - 16, TABLE.width - 16, 32), RAISED, 255, 6)
        gap = "Best" if is_best else signed(time_s - self._best_s) if driven.counts and self._best_s else "Not counted"
        sectors = (f"{sector_s:.2f}" for sector_s in driven.lap.sectors(self._course.track.length_m))
        ink = ACCENT if is_best else TEXT if driven.counts else MUTED
        for x, text in zip(COLUMNS.values(), (str(number), *sectors, clock(time_s), gap), strict=True):
            canvas.text(text, (TABLE.left + x, y), 17, ink, MEDIUM, "midright")
        if driven.counts and (medal := earned(self._medals, time_s)):
            draw_medal(canvas, (TABLE.right - 56, y), medal, radius=12)
