"""Against the clock, your own ghost and the champion's."""

from __future__ import annotations

import numpy as np
from pygame import FRect

from game.drawing.hud import EDGE, draw_instruments, draw_tag
from game.drawing.medals import draw_medal_rows
from game.drawing.messages import Message
from game.drawing.readouts import clock, signed
from game.race.champion import earned, medals
from game.race.lap import SECTORS, Lap
from game.race.setup import RaceSetup
from game.race.trial import TimeTrial
from game.screens.race import RaceScreen
from game.screens.screen import Host
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import GOOD, LOSS, MUTED, RAISED, TEXT

OWN_LIVERY, CHAMPION_LIVERY = 0, 6
LAST_SECTORS_SHOWN_S = 6.0
TAG_CLEAR_M = 7.0
"""A ghost that is nearer than this goes without its name, which would cover the player's car."""


class TrialScreen(RaceScreen):
    race: TimeTrial

    def __init__(self, app: Host, setup: RaceSetup) -> None:
        super().__init__(app, setup)
        self.medals = medals(setup.track, setup.model)
        self._last_sectors: list[tuple[float, float | None]] = []

    def make_race(self) -> TimeTrial:
        return TimeTrial(self.setup)

    @property
    def reference(self) -> Lap | None:
        """What the delta and the sectors are measured against."""
        return self.best or self.champion

    @property
    def delta_s(self) -> float | None:
        """Negative while the player is ahead."""
        race, lap = self.race, self.reference
        if lap and race.timing and lap.reached_m[0] <= race.lap_m <= lap.reached_m[-1]:
            return race.lap_s - float(lap.time_at(race.lap_m))
        return None

    def ghosts(self) -> list[tuple[str, int, tuple[float, float, float]]]:
        """The name, livery and pose of each that is on the road."""
        race, wanted = self.race, self.app.preferences.ghosts
        lap_s = self.scene.live.shown_s - race.cars[0].lap.started_s
        champion = "CHAMPION" if len(self.medals) > 1 else "BASELINE"
        laps = (("champion", champion, CHAMPION_LIVERY, self.champion), ("yours", "YOUR BEST", OWN_LIVERY, self.best))
        return [
            (name, livery, lap.pose_at(lap_s))
            for kind, name, livery, lap in laps
            if lap and race.timing and wanted in ("both", kind) and lap_s < lap.time_s
        ]

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        before = self.best.time_s if self.best else None
        self._last_sectors = self._compared(lap.sectors(self.race.track.length_m))
        super().lap_done(seat, lap, valid)
        medal, detail = earned(self.medals, lap.time_s), clock(lap.time_s)
        detail += f" · {signed(lap.time_s - before)} on your record" if before else ""
        if not valid:
            message = Message("LAP NOT COUNTED", f"{clock(lap.time_s)} · a corner was cut")
        elif medal and medal != earned(self.medals, before):
            message = Message(f"{medal.name.upper()} MEDAL", f"{detail} · faster than {medal.whose}")
        else:
            message = Message("NEW RECORD" if self.best is lap else f"LAP {len(self.player.laps) + 1}", detail)
        self.messages[0].announce(message)

    def _compared(self, sectors: list[float]) -> list[tuple[float, float | None]]:
        """Each sector's time, and what it lost."""
        marks = self.reference.sectors(self.race.track.length_m) if self.reference else []
        return [(time_s, time_s - marks[i] if marks else None) for i, time_s in enumerate(sectors)]

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        super().draw_on_road(canvas, pane)
        taken = [tuple(self.scene.poses[0, :2])]
        for name, livery, (x, y, angle) in self.ghosts():
            self.scene.draw_ghost(canvas.surface, livery, x, y, angle)
            if all(np.hypot(x - other[0], y - other[1]) > TAG_CLEAR_M for other in taken):
                draw_tag(canvas, self.scene.view.to_screen(x, y), name, RAISED, TEXT)
            taken.append((x, y))

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        race, best_s = self.race, self.best.time_s if self.best else None
        top, sectors = FRect(EDGE, EDGE, 196, 76), FRect(EDGE, EDGE + 82, 196, 14 + 21 * SECTORS)
        self._draw_delta(canvas, top)
        self._draw_sectors(canvas, sectors)
        targets = FRect(EDGE, sectors.bottom + 6, 196, 36 + 22 * len(self.medals))
        canvas.panel(targets, radius=8)
        canvas.text("RECORD", (targets.left + 14, targets.top + 18), 12, MUTED, BOLD)
        canvas.text(clock(best_s), (targets.right - 14, targets.top + 18), 14, TEXT, BOLD, "midright")
        draw_medal_rows(canvas, FRect(targets.left + 14, targets.top + 29, 168, 22), self.medals, best_s, whose=False)
        return [top, sectors, targets, *draw_instruments(canvas, race, self.player, self.app.preferences.units)]

    def _draw_delta(self, canvas: Canvas, box: FRect) -> None:
        race, delta_s, left = self.race, self.delta_s, box.left + 14
        canvas.panel(box)
        if not race.timing:
            canvas.text("RUN-UP", (left, box.top + 29), 32, TEXT, TITLE)
            canvas.text(f"Timing starts in {-race.lap_m:.0f} m", (left, box.top + 58), 13, MUTED, MEDIUM)
            return
        ink = MUTED if delta_s is None else GOOD if delta_s <= 0 else LOSS
        canvas.text(signed(delta_s or 0.0), (left, box.top + 29), 36, ink, TITLE, fit=112)
        against = "your record" if self.best else self.medals[0].whose
        canvas.text(f"to {against}", (left, box.top + 58), 13, MUTED, MEDIUM)
        canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
        canvas.text(str(len(self.player.laps) + 1), (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=44)

    def _draw_sectors(self, canvas: Canvas, box: FRect) -> None:
        race = self.race
        done = self._compared(np.diff([0.0, *race.splits_s]).tolist())
        if not done and race.lap_s < LAST_SECTORS_SHOWN_S:
            done = self._last_sectors
        canvas.panel(box, radius=8)
        for i in range(SECTORS):
            y, now = box.top + 17.5 + 21 * i, race.timing and i == len(done)
            time_s, lost_s = done[i] if i < len(done) else (race.lap_s - (race.splits_s or [0.0])[-1], None)
            canvas.text(f"S{i + 1}", (box.left + 14, y), 12, TEXT if now else MUTED, BOLD)
            text = f"{time_s:.2f}" if i < len(done) or now else "–"
            canvas.text(text, (box.left + 108, y), 15, TEXT if i < len(done) else MUTED, MEDIUM, "midright")
            if lost_s is not None:
                canvas.text(signed(lost_s), (box.right - 14, y), 15, GOOD if lost_s <= 0 else LOSS, BOLD, "midright")
