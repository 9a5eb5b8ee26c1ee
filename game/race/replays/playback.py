"""A replay in motion. It poses cars like those of a live race, so that the same code draws and sounds both."""

from bisect import bisect_right

import numpy as np

from ai.racecraft.pilots import Aim, Intent
from game.race.live import Footage
from game.race.plan import BotFile, BrainPilot, DrivenBy, Entrant, LocalPlayer, RemotePlayer, WaypointPilot
from game.race.replays.recording import COPIED, RecordedEntrant, Replay, car_field, trail_in
from game.race.state import RaceState
from physics.compiling.lanes import allocate
from physics.records import Car
from physics.road.dust import Dust
from physics.road.water import MEMORY_S, TICK_S, Water
from physics.specs import CarModel
from tracks.surfaces import SURFACES

RESET_MS = 160.0
RESET_RAD_S = 20.0
"""A car that moves or turns faster than this between two frames was reset."""
SEEK_FRAMES = 10
"""A move of this many frames is a seek, and skips the impacts on the way."""
USUAL_FASTEST_MS = 40.0
"""Stands in for the top speed of a replay that holds no racing lines."""
_ROUNDING_FRAMES = 1e-6


def _driven_by(runner: RecordedEntrant) -> DrivenBy:
    """A replay drives no car, so it keeps neither a bot's path nor a brain's weights."""
    if runner.is_player:
        return LocalPlayer()
    if runner.is_remote:
        return RemotePlayer()
    if runner.is_brain:
        return BrainPilot(())
    return BotFile("") if runner.is_bot else WaypointPilot()


def _entrant(runner: RecordedEntrant, model: CarModel) -> Entrant:
    return Entrant(
        runner.name,
        runner.livery,
        model,
        _driven_by(runner),
        generation=runner.generation,
        nature=runner.nature,
        is_guest=runner.is_guest,
    )


class ReplayedRace(RaceState):
    def __init__(self, replay: Replay) -> None:
        entrants = [_entrant(runner, replay.models[runner.model]) for runner in replay.runners]
        cars, _ = allocate(Car.dtype, len(entrants))
        super().__init__(replay.track, entrants, replay.laps, cars)
        self.corners = np.array([model.packed[0]["corners"] for model in self.models])
        """[car, wheel]"""
        self._replay = replay
        self._time_s = replay.first_s
        self._frame = replay.frames[0]
        self._fields = {name: car_field(self.cars, name) for name in COPIED}
        self.cars["active"] = True
        self.dust = None if replay.dust_seed is None else Dust(replay.dust_seed)
        self.venue = replay.track.with_open_pits if replay.has_stops else replay.track
        self.sky = replay.sky
        self.light = replay.light
        self.has_damage = bool(replay.frames["damage"].any())
        if replay.sky:
            self.water = Water(replay.track, replay.sky, replay.track.puddles.copy())
        self._water_ticks = 0

    @property
    def time_s(self) -> float:
        return self._time_s

    @property
    def fastest_ms(self) -> float:
        top_speeds_ms = [float(line.points["speed_ms"].max()) for _, line in self._replay.lines]
        return max(top_speeds_ms, default=0.0) or USUAL_FASTEST_MS

    def intent(self, index: int) -> Intent | None:
        pose = self._frame[index]
        if pose["plan"] < 0:
            return None
        genome, line = self._replay.lines[pose["plan"]]
        target = int(pose["target"]) if 0 <= pose["target"] < len(genome) else None
        caption = self._replay.captions[pose["caption"]] if pose["caption"] >= 0 else ""
        return Intent(genome, line, target, caption)

    def aim(self, index: int) -> Aim | None:
        pose = self._frame[index]
        intent = self.intent(index)
        if not (intent and pose["aim"].any()):
            return None
        east_m, north_m = pose["aim"].tolist()
        return Aim(float(pose["x"]) + east_m, float(pose["y"]) + north_m, intent.caption.rpartition(" · ")[2].lower())

    def pose(self, time_s: float, frame: np.ndarray) -> None:
        """Set the cars and the scores to a recorded frame."""
        self._time_s = time_s
        self._frame = frame
        self.gaps_s = frame["gap_s"].astype(float)
        self._pose_cars(frame)
        self._update_scores()
        if self.water:
            self._follow_water(self.water)

    def _follow_water(self, water: Water) -> None:
        """Repeat the ticks of the race's water up to now. After a jump, only those that still show are repeated."""
        replay = self._replay
        due = max(int(self._time_s / TICK_S), 0)
        earliest = max(due - round(MEMORY_S / TICK_S), 0)
        if not earliest <= self._water_ticks <= due:
            self._water_ticks = earliest
            water.restart(earliest * TICK_S)
        for tick in range(self._water_ticks + 1, due + 1):
            frame = replay.frames[min(round((tick * TICK_S - replay.first_s) / replay.frame_s), len(replay.frames) - 1)]
            water.tick(tick * TICK_S, frame["lap.distance_m"], frame["lap.offset_m"])
        self._water_ticks = due

    def _pose_cars(self, frame: np.ndarray) -> None:
        for name, field in self._fields.items():
            field[...] = frame[name]
        cars = self.cars
        cars["z"] = frame["height_m"]
        cars["lap"]["station_m"] = frame["lap.distance_m"] % self.track.length_m
        wheels = cars["wheels"]
        wheels["wear"] = frame["wear"][:, None]
        wheels["ground"]["looseness"] = SURFACES["looseness"][wheels["surface"]]
        wheels["load_n"] = frame["grounded"] * self.corners["static_load_n"]
        cars["support_n"] = wheels["load_n"].sum(axis=1)

    def _update_scores(self) -> None:
        for score, runner in zip(self.scores, self._replay.runners, strict=True):
            score.laps = list(runner.laps[: bisect_right(runner.lap_ends_s, self._time_s)])
            score.stops_s = list(runner.stops_s[: bisect_right(runner.stops_s, self._time_s)])
            score.stints = list(runner.stints[: len(score.stops_s) + 1])
            finished = score.laps and len(score.laps) == len(runner.laps)
            score.time_s = runner.time_s if finished else None
            has_retired = runner.retired_s is not None and runner.retired_s <= self._time_s
            score.retired = "it retired" if has_retired else ""
            self.cars["active"][score.index] = not has_retired


class Playback(Footage):
    race: ReplayedRace

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.race = ReplayedRace(replay)
        self._frame_index = 0
        corners = self.race.corners
        self._wheel_offsets = corners["x_m"] + 1j * corners["y_m"]
        self.seek(replay.first_s)

    def seek(self, time_s: float) -> None:
        """Go to any moment. A short move forward meets the impacts on the way."""
        replay = self.replay
        time_s = min(max(time_s, replay.first_s), replay.last_s)
        position = (time_s - replay.first_s) / replay.frame_s  # in frames
        index = min(int(position + _ROUNDING_FRAMES), len(replay.frames) - 1)
        self.hardest_impacts = self._impacts_up_to(index)
        self._frame_index = index
        self.race.pose(time_s, replay.frames[index])
        self.race.cars["impact_ms"] = self.hardest_impacts
        self._move_towards_next_frame(position - index)

    def poses(self) -> np.ndarray:
        return self._poses

    def trail(self, index: int) -> np.ndarray:
        replay = self.replay
        return trail_in(replay.frames[: self._frame_index + 1, index], replay.first_s, replay.frame_s)

    def _impacts_up_to(self, index: int) -> np.ndarray:
        """Each car's hardest impact after the frame that is showing, up to frame `index`."""
        if index - self._frame_index >= SEEK_FRAMES:
            return np.zeros(len(self.race.cars))
        passed = self.replay.frames["impact_ms"][self._frame_index + 1 : index + 1]
        return passed.max(axis=0, initial=0).astype(float)

    def _move_towards_next_frame(self, share: float) -> None:
        """Put the cars and their wheels a share of the way to the next frame, at the velocity that takes them there."""
        pair = self.replay.frames[self._frame_index : self._frame_index + 2]
        poses = np.stack([pair["x"], pair["y"], pair["angle"]], axis=-1).astype(float)
        moved = poses[-1] - poses[0]
        rates = np.abs(moved) / self.replay.frame_s
        was_reset = (np.hypot(rates[:, 0], rates[:, 1]) > RESET_MS) | (rates[:, 2] > RESET_RAD_S)
        moved[was_reset] = 0
        self._poses = poses[0] + moved * share
        x, y, angle = self._poses.T
        cars = self.race.cars
        cars["x"], cars["y"] = x, y
        cars["vx"], cars["vy"] = moved[:, :2].T / self.replay.frame_s
        wheels = (x + 1j * y)[:, None] + np.exp(1j * angle)[:, None] * self._wheel_offsets
        cars["wheels"]["x"], cars["wheels"]["y"] = wheels.real, wheels.imag
