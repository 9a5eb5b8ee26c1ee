"""A replay in motion. It poses cars like those of a live race, so that the same code draws and sounds both."""

from bisect import bisect_right

import numpy as np

from ai.racecraft import Intent, Racer
from game.race.field import Entrant
from game.race.live import TRAIL_S, Footage
from game.race.race import RaceState
from game.race.recording import COPIED, FRAME_S, Replay, as_points, car_field
from physics.lanes import allocate
from physics.state import CAR
from tracks.surfaces import SURFACES

JUMP_M = 8.0
"""A car that moves further than this between two frames was reset."""


class ReplayedRace(RaceState):
    def __init__(self, replay: Replay) -> None:
        nobody = Racer(np.zeros((0, 5)))
        entrants = [
            Entrant(runner.name, runner.livery, nobody, generation=runner.generation, is_player=runner.is_player)
            for runner in replay.runners
        ]
        super().__init__(replay.track, replay.model, entrants, replay.laps, allocate(CAR, len(entrants))[0])
        self._replay, self._time_s, self._frame = replay, replay.first_s, replay.frames[0]
        self._fields = {name: car_field(self.cars, name) for name in COPIED}
        self.cars["active"] = True

    @property
    def time_s(self) -> float:
        return self._time_s

    @property
    def fastest_ms(self) -> float:
        return max((float(line.points["speed_ms"].max()) for _, line in self._replay.plans), default=0.0) or 40.0

    def intent(self, index: int) -> Intent | None:
        plan, target, caption = (int(self._frame[name][index]) for name in ("plan", "target", "caption"))
        if plan < 0:
            return None
        genome, line = self._replay.plans[plan]
        aimed_at = target if 0 <= target < len(genome) else None
        return Intent(genome, line, aimed_at, self._replay.captions[caption] if caption >= 0 else "")

    def pose(self, time_s: float, frame: np.ndarray) -> None:
        self._time_s, self._frame, self.gaps_s = time_s, frame, frame["gap_s"].astype(float)
        cars, wheels = self.cars, self.cars["wheels"]
        for name, field in self._fields.items():
            field[...] = frame[name]
        cars["z"], cars["lap"]["station_m"] = frame["height_m"], frame["lap.distance_m"] % self.track.length_m
        wheels["wear"] = frame["wear"][:, None]
        wheels["ground"]["looseness"] = SURFACES["looseness"][wheels["surface"]]
        wheels["load_n"] = frame["grounded"] * self.model.packed[0]["corners"]["static_load_n"]
        cars["support_n"] = wheels["load_n"].sum(axis=1)
        for score, runner in zip(self.scores, self._replay.runners, strict=True):
            score.laps = list(runner.laps[: bisect_right(runner.lap_ends_s, time_s)])
            score.time_s = runner.time_s if score.laps and len(score.laps) == len(runner.laps) else None


class Playback(Footage):
    race: ReplayedRace

    def __init__(self, replay: Replay) -> None:
        self.replay, self.race, self._index = replay, ReplayedRace(replay), 0
        corners = replay.model.packed[0]["corners"]
        self._corners = corners["x_m"] + 1j * corners["y_m"]
        self.seek(replay.first_s)

    def seek(self, time_s: float) -> None:
        """Go to any moment. A short move forward meets the impacts on the way."""
        replay, frames = self.replay, self.replay.frames
        time_s = min(max(time_s, replay.first_s), replay.last_s)
        place = (time_s - replay.first_s) / FRAME_S
        before, self._index = self._index, min(int(place + 1e-6), len(frames) - 1)
        passed = frames["impact_ms"][before + 1 : self._index + 1] if self._index - before < 10 else frames["x"][:0]
        self.hardest_impacts = passed.max(axis=0, initial=0).astype(float)
        self.race.pose(time_s, frames[self._index])
        pair = frames[self._index : self._index + 2]
        poses = np.stack([pair["x"], pair["y"], pair["angle"]], axis=-1).astype(float)
        moved = poses[-1] - poses[0]
        moved[(np.hypot(moved[:, 0], moved[:, 1]) > JUMP_M) | (np.abs(moved[:, 2]) > 1)] = 0
        self._poses = poses[0] + moved * (place - self._index)
        cars, (x, y, angle) = self.race.cars, self._poses.T
        cars["x"], cars["y"], cars["impact_ms"] = x, y, self.hardest_impacts
        cars["vx"], cars["vy"] = moved[:, :2].T / FRAME_S
        wheels = (x + 1j * y)[:, None] + np.exp(1j * angle)[:, None] * self._corners
        cars["wheels"]["x"], cars["wheels"]["y"] = wheels.real, wheels.imag

    def poses(self) -> np.ndarray:
        return self._poses

    def trail(self, index: int) -> np.ndarray:
        first = max(self._index + 1 - round(TRAIL_S / FRAME_S), round(-self.replay.first_s / FRAME_S), 0)
        first = min(first, self._index)  # standing on the grid leaves no path
        return as_points(self.replay.frames[first : self._index + 1, index], self.replay.first_s + first * FRAME_S)
