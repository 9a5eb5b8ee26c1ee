"""Choosing a saved replay."""

from __future__ import annotations

import math
from functools import partial
from pathlib import Path

from pygame import FRect

from game.drawing.cards import draw_driver
from game.drawing.readouts import clock, counted
from game.race.replays.saved import RECENT, Summary, keep_for_good, load_replay, read_replay, room_left, saved_replays
from game.race.replays.telemetry import replay_traces, telemetry_csv
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.racing.replay import ReplayScreen
from game.storage.exchange import export_as
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS = 8
_USES = {"play": "Plays it", "keep": "Keeps it for good", "export": "Exports its telemetry"}
CARD = FRect(608, 112, 608, 538)


class ReplaysScreen(MenuScreen):
    title = "Replays"

    def __init__(self, app: Host, parent: Screen | None) -> None:
        super().__init__(app, parent)
        self._page = 1
        self.use = "play"
        self._show(saved_replays())

    def _show(self, saved: list[tuple[Path, Summary]]) -> None:
        self._saved = saved
        self._room = room_left(saved)
        self._build_menu()

    @property
    def page(self) -> int:
        return self._page

    @page.setter
    def page(self, page: int) -> None:
        self._page = page
        self._build_menu()
        self.menu.focus = len(self._shown)

    def _build_menu(self) -> None:
        first = (self._page - 1) * ROWS
        self._shown = self._saved[first : first + ROWS]
        items: list[Action | Choice] = [
            Action(self._label(path, about), partial(self._use, path)) for path, about in self._shown
        ]
        pages = math.ceil(len(self._saved) / ROWS)
        if pages > 1:
            items.append(Choice("Page", self, "page", range(1, pages + 1)))
        if self._shown:
            items.append(Choice("Choosing one", self, "use", list(_USES), show=_USES.__getitem__))
        items.append(Action("Back", self.back))
        self.menu = Menu(items, FRect(64, 112, 520, 42))

    def _use(self, path: Path) -> None:
        {"play": self._watch, "keep": self._keep, "export": self._export}[self.use](path)

    def _label(self, path: Path, about: Summary) -> str:
        fate = "  ·  Kept" if path not in self._room else "  ·  Goes next" if self._room[path] <= 0 else ""
        return f"{about.recorded}  ·  {about.track_name}{fate}"

    def _keep(self, path: Path) -> None:
        def keep() -> list[tuple[Path, Summary]]:
            keep_for_good(path)
            return saved_replays()

        def kept(saved: list[tuple[Path, Summary]]) -> None:
            focus = self.menu.focus
            self._show(saved)
            self.menu.focus = min(focus, len(self.menu.items) - 1)

        if path in self._room:
            self.app.wait(self.app.jobs.save(keep, kept))

    def _watch(self, path: Path) -> None:
        def build() -> Screen:
            replay = load_replay(path)
            if not replay:  # it is damaged, or has gone
                return ReplaysScreen(self.app, self.parent)
            return ReplayScreen(self.app, replay, self)

        self.app.load(build)

    def _export(self, path: Path) -> None:
        def export() -> Path:
            replay = read_replay(path)
            return export_as(path.stem, ".csv", telemetry_csv(replay_traces(replay), replay.track.length_m))

        self.app.jobs.save(export, self.app.tell_saved)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(CARD)
        if self.menu.focus < len(self._shown):
            path, summary = self._shown[self.menu.focus]
            _draw_summary(canvas, summary)
            room = self._room.get(path)
            canvas.text(
                _fate(summary, room), (CARD.left + 24, CARD.top - 18), 16, ACCENT if room == 0 else TEXT, MEDIUM
            )
        else:
            about = (
                f"The latest {RECENT} races and the latest {RECENT} time trials stay here, and older ones are deleted. "
                "To keep a replay for good, set Choosing one to Keeps it for good, and choose the replay."
            )
            canvas.text(counted(len(self._saved), "replay").upper(), (CARD.left + 24, CARD.top + 40), 28, face=TITLE)
            canvas.text(about, (CARD.left + 24, CARD.top + 66), 15, MUTED, anchor="topleft", wrap=CARD.width - 48)


def _fate(about: Summary, room: int | None) -> str:
    """`room` is as `room_left` gives it."""
    kind = "time trial" if about.is_trial else "race"
    if room is None:
        return "This replay is kept for good."
    if room <= 0:
        return f"This replay is deleted when your next {kind} is saved, unless you keep it."
    return f"This replay is deleted after {room + 1} more {kind}s, unless you keep it."


def _draw_summary(canvas: Canvas, about: Summary) -> None:
    left = CARD.left + 24
    right = CARD.right - 24
    length = counted(about.laps, "lap") if not about.is_trial else "Time trial"
    canvas.text(about.track_name.upper(), (left, CARD.top + 40), 28, face=TITLE, fit=right - left)
    duration, _, _hundredths = clock(about.frames * about.frame_s).rpartition(".")
    facts = f"{about.car_name} · {length} · {duration}"
    canvas.text(facts, (left, CARD.top + 74), 15, MUTED, fit=330)
    for name, x in (("BEST LAP", right - 110), ("TIME", right)):
        canvas.text(name, (x, CARD.top + 76), 12, MUTED, BOLD, "midright")
    order = sorted(about.runners, key=lambda runner: (runner.time_s is None, runner.time_s or 0))
    for row, runner in enumerate(order):
        y = CARD.top + 116 + 35 * row
        ink = ACCENT if runner.is_player else TEXT
        draw_driver(canvas, CARD, y, row + 1 if runner.time_s else None, runner.name, runner.livery, runner.is_player)
        best_s = min((time_s for time_s, valid in runner.laps if valid), default=None)
        canvas.text(clock(best_s), (right - 110, y), 16, ink, MEDIUM, "midright")
        canvas.text(clock(runner.time_s), (right, y), 16, ink, MEDIUM, "midright")
