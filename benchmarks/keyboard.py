"""Can a person drive it? The scripted player laps every track in every car, with the assists on."""

import math
import sys
from typing import NamedTuple

from ai.baseline import find_baseline
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.cli.report import table
from game.drawing.camera import Camera
from game.input.keyboard import HeldKeys, KeyboardPilot
from game.race.field import pick_field
from game.race.live import LiveRace
from game.race.race import Race
from game.storage.preferences import Preferences
from game.widgets.canvas import HEIGHT, WIDTH
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track, load_track, shipped_track_ids

LAPS = 4
SPIN_DEG = 45
ALLOWED_DEFICIT = 0.15


class Stint(NamedTuple):
    flying_lap_s: float  # the mean after the standing lap, penalties included; infinite if it did not finish
    most_slip_deg: float
    impacts: int


def drive(track: Track, model: CarModel, laps: int = LAPS) -> Stint:
    """Through the game's own keys, filters and camera, at 720p. The player never presses reset."""
    race = Race(track, model, pick_field(track, model, 0, player=True), laps)
    live, car, score, keys = LiveRace(race), race.cars[0], race.scores[0], HeldKeys()
    pilot, player = KeyboardPilot(keys, race.world, 0, Preferences()), ScriptedPlayer(track, model)
    camera, slip = Camera(track, race.pilots.fastest_ms, (WIDTH, HEIGHT)), 0.0
    while score.time_s is None and race.time_s < laps * track.length_m / 8:
        for event in player.play(car, camera.follow(car.x, car.y, car.vx, car.vy, car.lap.station_m, FRAME_S)):
            keys.handle(event)
        live.advance(FRAME_S, pilot.controls)
        if car.speed_ms > 5:
            slip = max(slip, abs(math.atan2(car.left_ms, car.forward_ms)))
    flying = (score.time_s - score.laps[0][0]) / (laps - 1) if score.time_s else math.inf
    return Stint(flying, math.degrees(slip), int(car.impacts))


def main() -> int:
    rows, passed = [], 0
    for track in map(load_track, shipped_track_ids()):
        for model in map(load_car, car_ids()):
            stint, baseline = drive(track, model), find_baseline(track, model)
            deficit = stint.flying_lap_s / baseline.lap_s - 1
            passed += deficit <= ALLOWED_DEFICIT and stint.most_slip_deg < SPIN_DEG
            rows.append((track.id, model.id, baseline.grip_share, baseline.lap_s, *stint, 100 * deficit))
    print(table(("track", "car", "share", "baseline s", "player s", "most slip °", "impacts", "slower %"), rows))
    print(f"{passed} of {len(rows)} pairs within {ALLOWED_DEFICIT:.0%} of the baseline and without a spin")
    return int(passed < len(rows))


if __name__ == "__main__":
    sys.exit(main())
