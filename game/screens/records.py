"""The player's best laps beside the AI's, for each track and car."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pygame import FRect

from game.drawing.medals import draw_medal
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, signed
from game.race.champion import Medal, earned, fastest_driver, medals
from game.screens.picker import cars_on_offer, tracks_on_offer
from game.screens.screen import MenuScreen, Screen
from game.storage.laps import earlier_best_s, load_best
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.menu import Action, Choice, Menu
from game.widgets.palette import ACCENT, GOOD, MUTED, RAISED, TEXT
from tracks.track import Track

if TYPE_CHECKING:
    from game.app import App

TABLE = FRect(388, 112, 828, 538)
ROWS = 8
COLUMNS = {"BASELINE": 400, "EVOLVED AI": 520, "YOU": 640, "GAP": 736}


class Record(NamedTuple):
    track: Track
    baseline_s: float | None
    ai_s: float | None
    own_s: float | None
    medal: Medal | None
    earlier_s: float | None


class RecordsScreen(MenuScreen):
    title = "Records"

    def __init__(self, app: App, origin: Screen) -> None:
        super().__init__(app)
        self._origin, self._tracks, self._cars = origin, list(tracks_on_offer(app).values()), cars_on_offer()
        self.page, self.car = 1, app.preferences.car
        self._pages: dict[tuple[str, int], list[Record]] = {}
        about = "Your best lap without a cut, from any mode, beside the fastest evolved driver's."
        pages = range(1, (len(self._tracks) - 1) // ROWS + 2)
        items: list[Action | Choice] = [
            Choice("Car", self, "car", list(self._cars), about, lambda name: self._cars[name].name),
            *([Choice("Page", self, "page", pages)] if len(pages) > 1 else []),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FRect(64, 112, 300, 44))

    def back(self) -> None:
        self.app.show(self._origin)

    @property
    def records(self) -> list[Record]:
        if (self.car, self.page) not in self._pages:
            self._pages[self.car, self.page] = list(map(self._record, self._tracks[(self.page - 1) * ROWS :][:ROWS]))
        return self._pages[self.car, self.page]

    def _record(self, track: Track) -> Record:
        model = self._cars[self.car]
        best, driver = load_best(track, model, self.app.notify), fastest_driver(track, model)
        own_s, offered = best.time_s if best else None, medals(track, model, quickly=not best)
        ai_s = driver.best_s or driver.mean_s if driver else None
        baseline_s = offered[-1].time_s if offered else None
        return Record(track, baseline_s, ai_s, own_s, earned(offered, own_s), earlier_best_s(track, model))

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        canvas.panel(TABLE)
        for name, x in COLUMNS.items():
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD, "midright")
        canvas.text("MEDAL", (TABLE.right - 44, TABLE.top + 24), 12, MUTED, BOLD, "center")
        for row, record in enumerate(self.records):
            y = TABLE.top + 75 + 61 * row
            canvas.panel(FRect(TABLE.left + 16, y - 31, TABLE.width - 32, 1), RAISED, 255, 0)
            TrackMap(canvas, record.track, FRect(TABLE.left + 14, y - 30, 92, 60)).draw()
            canvas.text(record.track.name, (TABLE.left + 116, y), 18, face=BOLD, fit=196)
            if record.earlier_s:
                earlier = f"Earlier layout: {clock(record.earlier_s)}"
                canvas.text(earlier, (TABLE.left + COLUMNS["YOU"], y + 19), 12, MUTED, anchor="midright")
            gap_s = record.own_s - record.ai_s if record.own_s and record.ai_s else None
            cells = (
                (clock(record.baseline_s), MUTED),
                (clock(record.ai_s), TEXT),
                (clock(record.own_s), ACCENT if record.own_s else MUTED),
                ("" if gap_s is None else signed(gap_s), GOOD if gap_s and gap_s < 0 else TEXT),
            )
            for x, (text, ink) in zip(COLUMNS.values(), cells, strict=True):
                canvas.text(text, (TABLE.left + x, y), 17, ink, MEDIUM, "midright")
            if record.medal:
                draw_medal(canvas, (TABLE.right - 44, y), record.medal, radius=14)
