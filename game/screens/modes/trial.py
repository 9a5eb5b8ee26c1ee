"""Against the clock, your own ghost and the champion's."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.drawing.hud import EDGE, draw_instruments
from game.drawing.medals import draw_medal_rows
from game.drawing.messages import Message
from game.drawing.readouts import clock, signed
from game.drawing.tags import draw_tag
from game.race.laps.champion import earned, medals
from game.race.laps.lap import SECTORS, Lap
from game.race.modes.trial import TimeTrial
from game.race.setup import RaceSetup
from game.screens.kit.screen import Host
from game.screens.race import RaceScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import GOOD, LOSS, MUTED, RAISED, TEXT, Colour
from physics.course import Course

CHAMPION_LIVERY = 6
LAST_SECTORS_SHOWN_S = 6.0
TAG_CLEAR_M = 7.0
"""A ghost that is nearer than this goes without its name, which would cover the player's car."""


class Ghost(NamedTuple):
    name: str
    livery: int
    pose: tuple[float, float, float]


class Sector(NamedTuple):
    time_s: float
    lost_s: float | None  # against the reference lap, if there is one


class TrialScreen(RaceScreen):
    race: TimeTrial

    def __init__(self, app: Host, setup: RaceSetup) -> None:
        super().__init__(app, setup)
        self.medals = medals(Course(setup.track, setup.model))
        self._last_sectors: list[Sector] = []

    def make_race(self) -> TimeTrial:
        return TimeTrial(self.setup)

    @property
    def reference(self) -> Lap | None:
        """What the delta and the sectors are measured against."""
        return self.best or self.champion

    @property
    def delta_s(self) -> float | None:
        """Negative while the player is ahead."""
        race = self.race
        lap = self.reference
        if lap and race.timing and lap.reached_m[0] <= race.lap_m <= lap.reached_m[-1]:
            return race.lap_s - float(lap.time_at(race.lap_m))
        return None

    def ghosts(self) -> list[Ghost]:
        """Those that are on the road."""
        if not self.race.timing:
            return []
        wanted = self.app.preferences.ghosts
        lap_s = self.scene.live.shown_s - self.race.cars[0].lap.started_s
        ghosts = []
        if wanted in ("both", "champion") and self.champion and lap_s < self.champion.time_s:
            name = "CHAMPION" if len(self.medals) > 1 else "BASELINE"
            ghosts.append(Ghost(name, CHAMPION_LIVERY, self.champion.pose_at(lap_s)))
        if wanted in ("both", "yours") and self.best and lap_s < self.best.time_s:
            ghosts.append(Ghost("YOUR BEST", self.player.entrant.livery, self.best.pose_at(lap_s)))
        return ghosts

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        old_record_s = self._record_s
        self._last_sectors = self._compare_sectors(lap.sectors(self.race.track.length_m))
        super().lap_done(seat, lap, valid)
        self.messages[0].announce(self.lap_message(lap, valid, old_record_s))

    @property
    def _record_s(self) -> float | None:
        return self.best.time_s if self.best else None

    def lap_message(self, lap: Lap, valid: bool, old_record_s: float | None) -> Message:
        detail = clock(lap.time_s)
        if not valid:
            return Message("LAP NOT COUNTED", f"{detail} · a corner was cut")
        if old_record_s:
            detail += f" · {signed(lap.time_s - old_record_s)} on your record"
        medal = earned(self.medals, lap.time_s)
        if medal and medal != earned(self.medals, old_record_s):
            return Message(f"{medal.name.upper()} MEDAL", f"{detail} · faster than {medal.whose}")
        return Message("NEW RECORD" if self.best is lap else f"LAP {len(self.player.laps) + 1}", detail)

    def _compare_sectors(self, times_s: list[float]) -> list[Sector]:
        if not self.reference:
            return [Sector(time_s, None) for time_s in times_s]
        marks_s = self.reference.sectors(self.race.track.length_m)
        return [Sector(time_s, time_s - mark_s) for time_s, mark_s in zip(times_s, marks_s, strict=False)]

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        super().draw_on_road(canvas, pane)
        occupied = [tuple(self.scene.poses[0, :2])]
        for name, livery, (x, y, angle) in self.ghosts():
            self.scene.draw_ghost(canvas.surface, livery, x, y, angle)
            if all(math.dist((x, y), other) > TAG_CLEAR_M for other in occupied):
                draw_tag(canvas, self.scene.view.to_screen(x, y), name, RAISED, TEXT)
            occupied.append((x, y))

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        delta = FRect(EDGE, EDGE, 196, 76)
        sectors = FRect(EDGE, delta.bottom + 6, 196, 14 + 21 * SECTORS)
        self._draw_delta(canvas, delta)
        self._draw_sectors(canvas, sectors)
        targets = self.draw_targets(canvas, sectors.bottom + 6)
        return [delta, sectors, targets, *draw_instruments(canvas, self.race, self.player, self.app.preferences.units)]

    def _draw_delta(self, canvas: Canvas, box: FRect) -> None:
        left = box.left + 14
        canvas.panel(box)
        if not self.race.timing:
            canvas.text("RUN-UP", (left, box.top + 29), 32, TEXT, TITLE)
            canvas.text(f"Timing starts in {-self.race.lap_m:.0f} m", (left, box.top + 58), 13, MUTED, MEDIUM)
            return
        delta_s = self.delta_s
        ink = MUTED if delta_s is None else _ink_for(delta_s)
        canvas.text(signed(delta_s or 0.0) if self.reference else "–", (left, box.top + 29), 36, ink, TITLE, fit=112)
        against = "to your record" if self.best else f"to {self.medals[0].whose}" if self.reference else "No record yet"
        canvas.text(against, (left, box.top + 58), 13, MUTED, MEDIUM)
        canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
        canvas.text(str(len(self.player.laps) + 1), (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=44)

    def _draw_sectors(self, canvas: Canvas, box: FRect) -> None:
        race = self.race
        starts_s = [0.0, *race.splits_s]
        done = self._compare_sectors(np.diff(starts_s).tolist())
        if not done and race.lap_s < LAST_SECTORS_SHOWN_S:
            done = self._last_sectors
        canvas.panel(box, radius=8)
        for i in range(SECTORS):
            y = box.top + 17.5 + 21 * i
            running = race.timing and i == len(done)
            canvas.text(f"S{i + 1}", (box.left + 14, y), 12, TEXT if running else MUTED, BOLD)
            if i >= len(done):
                so_far = f"{race.lap_s - starts_s[-1]:.2f}" if running else "–"
                canvas.text(so_far, (box.left + 108, y), 15, MUTED, MEDIUM, "midright")
                continue
            time_s, lost_s = done[i]
            canvas.text(f"{time_s:.2f}", (box.left + 108, y), 15, TEXT, MEDIUM, "midright")
            if lost_s is not None:
                canvas.text(signed(lost_s), (box.right - 14, y), 15, _ink_for(lost_s), BOLD, "midright")

    def draw_targets(self, canvas: Canvas, top: float) -> FRect:
        """The times to beat. Returns their box."""
        box = FRect(EDGE, top, 196, 36 + 22 * len(self.medals))
        canvas.panel(box, radius=8)
        canvas.text("RECORD", (box.left + 14, box.top + 18), 12, MUTED, BOLD)
        canvas.text(clock(self._record_s), (box.right - 14, box.top + 18), 14, TEXT, BOLD, "midright")
        draw_medal_rows(canvas, FRect(box.left + 14, box.top + 29, 168, 22), self.medals, self._record_s, whose=False)
        return box


def _ink_for(lost_s: float) -> Colour:
    return GOOD if lost_s <= 0 else LOSS
