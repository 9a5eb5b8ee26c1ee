"""What a player who drives against the clock is shown: the delta, the sectors and the ghosts."""

import math
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.drawing.hud import EDGE, draw_instruments
from game.drawing.messages import RaceMessage
from game.drawing.readouts import clock, signed
from game.drawing.scene import Scene
from game.drawing.tags import draw_tag
from game.race.events import PlayerLap
from game.race.laps.lap import SECTORS, Lap
from game.race.live import LiveRace
from game.race.modes.trial import LapToBeat, TimeTrial
from game.race.session import Session
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import GOOD, LOSS, MUTED, RAISED, TEXT, Colour

LAST_SECTORS_SHOWN_S = 6.0
TAG_CLEAR_M = 7.0
"""A ghost that is nearer than this goes without its name, which would cover the player's car."""
_DELTA = FRect(EDGE, EDGE, 196, 76)
_SECTORS = FRect(EDGE, _DELTA.bottom + 6, 196, 14 + 21 * SECTORS)


class GhostCar(NamedTuple):
    name: str
    livery: int
    pose: tuple[float, float, float]


class Sector(NamedTuple):
    time_s: float
    lost_s: float | None  # against the reference lap, if there is one


def targets_box(rows: int) -> FRect:
    """The box under the sectors, which holds a heading and `rows` times to beat."""
    return FRect(EDGE, _SECTORS.bottom + 6, 196, 36 + 22 * rows)


def not_counted(lap: Lap) -> RaceMessage:
    return RaceMessage("LAP NOT COUNTED", f"{clock(lap.time_s)} · a corner was cut")


class Stopwatch:
    """Times the player against a friend's lap, or else the player's record, or else the lap `to_beat`."""

    def __init__(self, race: TimeTrial, session: Session, to_beat: LapToBeat | None = None) -> None:
        self._race = race
        self._session = session
        self._player = race.scores[0]
        self._to_beat = to_beat
        self._last_sectors: list[Sector] = []

    @property
    def record(self) -> Lap | None:
        return self._session.records[self._player.entrant.model]

    @property
    def reference(self) -> Lap | None:
        return self._reference_with(self.record)

    def _reference_with(self, record: Lap | None) -> Lap | None:
        to_beat = self._to_beat
        return to_beat.lap if to_beat and (to_beat.is_a_friends or not record) else record

    @property
    def delta_s(self) -> float | None:
        """Negative while the player is ahead."""
        race = self._race
        lap = self.reference
        if lap and race.timing and lap.reached_m[0] <= race.lap_m <= lap.reached_m[-1]:
            return race.lap_s - float(lap.time_at(race.lap_m))
        return None

    def lap_done(self, driven: PlayerLap) -> None:
        times_s = driven.lap.sectors(self._race.track.length_m)
        self._last_sectors = self._compare_sectors(times_s, self._reference_with(driven.record_before))

    def ghosts(self, wanted: str) -> list[GhostCar]:
        """The ghosts that are on the road: a friend's, and those that the player's setting asks for."""
        if not self._race.timing:
            return []
        lap_s = self._session.live.shown_s - self._race.cars[0].lap.started_s
        ghosts = []
        to_beat = self._to_beat
        if to_beat and (to_beat.is_a_friends or wanted in ("both", "champion")) and lap_s < to_beat.lap.time_s:
            ghosts.append(GhostCar(to_beat.tag, to_beat.livery, to_beat.lap.pose_at(lap_s)))
        if wanted in ("both", "yours") and self.record and lap_s < self.record.time_s:
            ghosts.append(GhostCar("YOUR BEST", self._player.entrant.livery, self.record.pose_at(lap_s)))
        return ghosts

    def draw_ghosts(self, canvas: Canvas, scene: Scene[LiveRace], wanted: str) -> None:
        occupied = [tuple(scene.poses[0, :2])]
        for name, livery, (x, y, angle) in self.ghosts(wanted):
            scene.draw_ghost(canvas.surface, livery, x, y, angle)
            if all(math.dist((x, y), other) > TAG_CLEAR_M for other in occupied):
                draw_tag(canvas, scene.view.to_screen(x, y), name, RAISED, TEXT)
            occupied.append((x, y))

    def draw(self, canvas: Canvas, units: str) -> list[FRect]:
        """Draw the delta, the sectors and the car's instruments. Returns the boxes that they cover."""
        self._draw_delta(canvas, _DELTA)
        self._draw_sectors(canvas, _SECTORS)
        return [_DELTA, _SECTORS, *draw_instruments(canvas, self._race, self._player, units)]

    def _compare_sectors(self, times_s: list[float], reference: Lap | None) -> list[Sector]:
        if not reference:
            return [Sector(time_s, None) for time_s in times_s]
        marks_s = reference.sectors(self._race.track.length_m)
        return [Sector(time_s, time_s - mark_s) for time_s, mark_s in zip(times_s, marks_s, strict=False)]

    def _draw_delta(self, canvas: Canvas, box: FRect) -> None:
        left = box.left + 14
        canvas.panel(box)
        if not self._race.timing:
            canvas.text("RUN-UP", (left, box.top + 29), 32, TEXT, TITLE)
            canvas.text(f"Timing starts in {-self._race.lap_m:.0f} m", (left, box.top + 58), 13, MUTED, MEDIUM)
            return
        delta_s = self.delta_s
        ink = MUTED if delta_s is None else _ink_for(delta_s)
        canvas.text(signed(delta_s or 0.0) if self.reference else "–", (left, box.top + 29), 36, ink, TITLE, fit=112)
        against = "to your record" if self.record else "No record yet"
        if self._to_beat and self.reference is self._to_beat.lap:
            against = f"to {self._to_beat.name}"
        canvas.text(against, (left, box.top + 58), 13, MUTED, MEDIUM, fit=124)
        canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
        canvas.text(
            str(len(self._player.laps) + 1), (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=44
        )

    def _draw_sectors(self, canvas: Canvas, box: FRect) -> None:
        race = self._race
        starts_s = [0.0, *race.splits_s]
        done = self._compare_sectors(np.diff(starts_s).tolist(), self.reference)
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


def _ink_for(lost_s: float) -> Colour:
    return GOOD if lost_s <= 0 else LOSS
