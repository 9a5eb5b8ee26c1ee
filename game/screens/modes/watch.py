"""Watching a race: a new one between evolved drivers, or a saved replay."""

from functools import partial
from pathlib import Path

from pygame import FRect

from assets.wording import counted
from game.drawing.readouts import clock
from game.drawing.standings import draw_driver
from game.race.replays.saved import RECENT, Summary, keep_for_good, load_replay, read_replay, room_left, saved_replays
from game.race.replays.telemetry import replay_traces, telemetry_csv
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.modes.formats.single import ABOUT_WATCHING
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.racing.replay import ReplayScreen
from game.storage.exchange import export_as
from game.widgets.buttons import Action, Offer
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu, grid, shared_width
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT

NEW_RACE = FRect(64, 112, 600, 74)
LIST = FRect(64, 193, 600, 460)
CARD = FRect(676, 112, 540, 490)
_COLUMNS = (Column("Replays", 20, 350), Column("When it is deleted", 390, 190))
_RULE = f"The latest {RECENT} races and the latest {RECENT} time trials stay, and so does any replay that you keep."


class ReplayList(ListBox[Path]):
    """A row's cells are the track, the date, what was driven, and when the replay is deleted."""

    row_height = 104

    def _draw_row(self, canvas: Canvas, line: FRect, row: Path, lit: bool) -> None:
        track, recorded, driven, fate = self._cells(row)
        name_column, fate_column = _COLUMNS
        left = self.box.left + name_column.x
        ink, faint = (NIGHT, NIGHT) if lit else (TEXT, MUTED)
        canvas.text(track.upper(), (left, line.top + 28), 24, ink, TITLE, fit=name_column.width)
        canvas.text(driven, (left, line.top + 56), 16, ink, MEDIUM, fit=name_column.width)
        canvas.text(recorded, (left, line.top + 80), 14, faint)
        canvas.text(fate, (self.box.left + fate_column.x, line.centery), 15, faint, fit=fate_column.width)


class WatchScreen(MenuScreen):
    title = "Watch"

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        set_up = partial(app.load, lambda: RaceSetupScreen(app, players=0, parent=self))
        new_race = Offer("New race", set_up, ABOUT_WATCHING).at(NEW_RACE)
        self._list = ReplayList(LIST, _COLUMNS, self._cells, self._watch, "Play")
        self._list.empty = "Every race that you finish is saved here."
        self._keep_button = Action("Keep", self._keep)
        self._export_button = Action("Export CSV", self._export)
        buttons = [self._keep_button, self._export_button, Action("Back", self.back)]
        first_button = FRect(CARD.left, 609, shared_width(CARD.width, 3), 44)
        self.menu = Menu([new_race, self._list, *grid(buttons, first_button, columns=3)])
        self._show(saved_replays())

    def _show(self, saved: list[tuple[Path, Summary]]) -> None:
        self._summaries = dict(saved)
        self._room = room_left(saved)
        self._list.fill(list(self._summaries), self._list.index)

    def _cells(self, path: Path) -> tuple[str, str, str, str]:
        about = self._summaries[path]
        kind = "time trial" if about.is_trial else "race"
        room = self._room.get(path)
        fate = "Never" if room is None else f"After {room + 1} more {kind}s" if room > 0 else f"By the next {kind}"
        length = "Time trial" if about.is_trial else counted(about.laps, "lap")
        return about.track_name, about.recorded, f"{about.car_name} · {length}", fate

    def update(self, dt: float) -> None:
        self._keep_button.enabled = self._list.selected in self._room
        self._export_button.enabled = self._list.selected is not None
        super().update(dt)

    def _watch(self, path: Path) -> None:
        def build() -> Screen:
            replay = load_replay(path)
            if not replay:  # it is damaged, or has gone
                return WatchScreen(self.app, self.parent)
            return ReplayScreen(self.app, replay, self)

        self.app.load(build)

    def _keep(self) -> None:
        def keep(path: Path) -> list[tuple[Path, Summary]]:
            keep_for_good(path)
            return saved_replays()

        if path := self._list.selected:
            self.menu.focused = self._list
            self.app.wait(self.app.jobs.save(partial(keep, path), self._show))

    def _export(self) -> None:
        def export(path: Path) -> Path:
            replay = read_replay(path)
            return export_as(path.stem, ".csv", telemetry_csv(list(replay_traces(replay)), replay.track.length_m))

        if path := self._list.selected:
            self.app.jobs.save(partial(export, path), self.app.tell_saved)

    def draw_content(self, canvas: Canvas) -> None:
        rule = FRect(0, 0, canvas.measure(_RULE, 15) + 36, 38).move_to(bottomright=(CARD.right, CARD.top - 26))
        canvas.panel(rule, radius=8)
        canvas.text(_RULE, rule.center, 15, MUTED, anchor="center")
        canvas.panel(CARD)
        if self._list.selected:
            _draw_summary(canvas, self._summaries[self._list.selected])
        else:
            canvas.text("A replay's results are shown here.", CARD.center, 16, MUTED, anchor="center")


def _draw_summary(canvas: Canvas, about: Summary) -> None:
    left = CARD.left + 24
    right = CARD.right - 24
    canvas.text(about.track_name.upper(), (left, CARD.top + 40), 28, face=TITLE, fit=right - left)
    duration, _, _hundredths = clock(about.frames * about.frame_s).rpartition(".")
    canvas.text(f"The replay lasts {duration}.", (left, CARD.top + 74), 15, MUTED, fit=290)
    for name, x in (("BEST LAP", right - 110), ("TIME", right)):
        canvas.text(name, (x, CARD.top + 76), 12, MUTED, BOLD, "midright")
    order = sorted(about.runners, key=lambda runner: (runner.time_s is None, runner.time_s or 0))
    for row, runner in enumerate(order):
        y = CARD.top + 108 + 32.5 * row
        ink = ACCENT if runner.is_player else TEXT
        draw_driver(canvas, CARD, y, row + 1 if runner.time_s else None, runner.name, runner.livery, runner.is_player)
        best_s = min((time_s for time_s, valid in runner.laps if valid), default=None)
        canvas.text(clock(best_s), (right - 110, y), 16, ink, MEDIUM, "midright")
        canvas.text(clock(runner.time_s), (right, y), 16, ink, MEDIUM, "midright")
