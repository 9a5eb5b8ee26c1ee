"""Can a person drive it? The scripted player laps every track in every car, with the assists on, and races there."""

import argparse
import math
import sys
from typing import NamedTuple

from ai.baseline import find_baseline
from benchmarks.pairs import on_every_pair
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.cli.report import table
from game.drawing.camera import Camera
from game.input.keyboard import HeldKeys, KeyboardPilot
from game.race.field import DIFFICULTIES, MAX_RIVALS, pick_field
from game.race.live import LiveRace
from game.race.race import Race
from game.storage.preferences import Preferences
from game.widgets.canvas import HEIGHT, WIDTH
from physics.specs import CarModel
from tracks.track import Track

LAPS = 4
SPIN_DEG = 45
ALLOWED_DEFICIT = 0.15


class Stint(NamedTuple):
    flying_lap_s: float  # the mean after the standing lap, penalties included; infinite if it did not finish
    most_slip_deg: float
    impacts: int


def play(race: Race) -> float:
    """Through the game's own keys, filters and camera, at 720p. It only resets in traffic. Returns the most slip."""
    track, score, keys = race.track, race.scores[-1], HeldKeys()
    live, car, others = LiveRace(race), race.cars[score.index], race.cars if score.index else None
    pilot, player = KeyboardPilot(keys, race.world, score.index, Preferences()), ScriptedPlayer(track, race.model)
    camera, slip = Camera(track, race.pilots.fastest_ms, (WIDTH, HEIGHT)), 0.0
    while not any(each.time_s for each in race.scores) and race.time_s < race.laps * track.length_m / 8:
        for event in player.play(car, camera.follow(car.x, car.y, car.vx, car.vy, car.lap.station_m, FRAME_S), others):
            keys.handle(event)
        live.advance(FRAME_S, pilot.controls)
        if others is not None and player.wants_reset(car, race.time_s, score.held_until_s):
            race.reset(score)
        if car.speed_ms > 5:
            slip = max(slip, abs(math.atan2(car.left_ms, car.forward_ms)))
    return math.degrees(slip)


def drive(track: Track, model: CarModel, laps: int = LAPS) -> Stint:
    race = Race(track, model, pick_field(track, model, 0, player=True), laps)
    slip_deg, score = play(race), race.scores[0]
    flying = (score.time_s - score.laps[0][0]) / (laps - 1) if score.time_s else math.inf
    return Stint(flying, slip_deg, int(race.cars[0].impacts))


def _alone(track: Track, model: CarModel) -> tuple[float, Stint]:
    return find_baseline(track, model).lap_s, drive(track, model)


def places(track: Track, model: CarModel) -> list[int]:
    """Where it is when the winner finishes three laps, from the back of a full grid: on the easiest and the hardest."""
    easiest, *_, hardest = DIFFICULTIES
    races = [
        Race(track, model, pick_field(track, model, MAX_RIVALS, each, player=True), 3) for each in (easiest, hardest)
    ]
    for race in races:
        play(race)
    return [race.standings().index(race.scores[-1]) + 1 for race in races]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", action="store_true", help="race against rivals, instead of lapping alone")
    if parser.parse_args().races:
        results = on_every_pair(places)
        print(table(("track", "car", "easiest", "hardest"), [(*pair, *row) for pair, row in results.items()]))
        easiest, hardest = (sum(row[i] == 1 for row in results.values()) for i in range(2))
        print(f"Of {len(results)} pairs, it wins {easiest} on the easiest and {hardest} on the hardest")
        return int(easiest < len(results) or hardest > 0)
    rows, passed = [], 0
    for pair, (baseline_s, stint) in on_every_pair(_alone).items():
        deficit = stint.flying_lap_s / baseline_s - 1
        passed += deficit <= ALLOWED_DEFICIT and stint.most_slip_deg < SPIN_DEG
        rows.append((*pair, baseline_s, *stint, 100 * deficit))
    print(table(("track", "car", "baseline s", "player s", "most slip °", "impacts", "slower %"), rows))
    print(f"{passed} of {len(rows)} pairs within {ALLOWED_DEFICIT:.0%} of the baseline and without a spin")
    return int(passed < len(rows))


if __name__ == "__main__":
    sys.exit(main())
