"""Can a person drive it? The scripted player laps every track in every car, with the assists on, and races there."""

import argparse
import math
import sys
from collections.abc import Callable
from typing import NamedTuple

from ai.trials.baseline import find_baseline
from benchmarks.pairs import on_every_pair
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.cli.report import table
from game.drawing.camera import LivingCamera
from game.input.keyboard import HeldKeys, KeyboardPilot
from game.race.field.levels import DIFFICULTIES
from game.race.live import LiveRace
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.preferences import Preferences
from game.widgets.canvas import HEIGHT, WIDTH
from physics.course import Course

LAPS = 4
RACE_LAPS = 3
SPIN_DEG = 45
SLIP_COUNTS_ABOVE_MS = 5
SLOWEST_AVERAGE_MS = 8
"""A run is given up once it could only average less than this."""
ALLOWED_DEFICIT = 0.15
"""The share by which its flying lap may be slower than the baseline's."""
KNOWN_SLOW_PAIRS = 13
"""So many pairs miss `ALLOWED_DEFICIT`. If more do, the benchmark exits 1."""


class Stint(NamedTuple):
    flying_lap_s: float  # the mean after the standing lap, penalties included; infinite if it did not finish
    most_slip_deg: float
    impacts: int
    px_s: float  # see `Played`


class Played(NamedTuple):
    most_slip_deg: float
    px_s: float  # the ground's mean speed across the screen, from the green light


class Places(NamedTuple):
    """Where it is when the winner finishes, from the back of a full grid, on two difficulties."""

    easiest: int
    hardest: int


def play(
    race: Race,
    advance: Callable[[float], object] | None = None,
    until: Callable[[], object] | None = None,
    pace: float = 1.0,
) -> Played:
    """Drive the player's car through the game's own keys, filters and camera, at 720p. It only resets in traffic.

    It stops when someone finishes, unless it is given `until`, which it asks on each frame.
    """
    (score,) = race.players
    car = race.cars[score.index]
    in_traffic = len(race.scores) > 1
    keys = HeldKeys()
    race.join(KeyboardPilot(keys, race.world, score.index, Preferences()))
    player = ScriptedPlayer(race.course_of(score), race.dust, pace)
    camera = LivingCamera(race.track, (WIDTH, HEIGHT))
    advance = advance or LiveRace(race).advance
    until = until or (lambda: any(each.time_s for each in race.scores))
    time_limit_s = race.laps * race.track.length_m / SLOWEST_AVERAGE_MS
    most_slip_rad = 0.0
    passed_px = 0.0
    view = camera.follow(car.x, car.y, 0.0, 0.0, car.lap.station_m, 0.0)
    while race.time_s < time_limit_s and not until():
        before = view
        view = camera.follow(car.x, car.y, car.vx, car.vy, car.lap.station_m, FRAME_S)
        passed_px += math.hypot(view.x - before.x, view.y - before.y) * view.px_per_m
        for event in player.play(car, view, race.cars if in_traffic else None):
            keys.handle(event)
        advance(FRAME_S)
        if in_traffic:
            player.reset_when_stuck(race, score)
        if car.speed_ms > SLIP_COUNTS_ABOVE_MS:
            most_slip_rad = max(most_slip_rad, abs(math.atan2(car.left_ms, car.forward_ms)))
    return Played(math.degrees(most_slip_rad), passed_px / race.time_s)


def drive(course: Course, laps: int = LAPS) -> Stint:
    race = Race(RaceSetup(course.track, course.model, laps, rivals=0).plan())
    most_slip_deg, px_s = play(race)
    score = race.scores[0]
    flying_lap_s = math.inf
    if score.time_s:
        standing_lap_s, _ = score.laps[0]
        flying_lap_s = (score.time_s - standing_lap_s) / (laps - 1)
    return Stint(flying_lap_s, most_slip_deg, int(race.cars[0].impacts), px_s)


def _baseline_and_stint(course: Course) -> tuple[float, Stint]:
    return find_baseline(course).lap_s, drive(course)


def _place(course: Course, difficulty: str) -> int:
    race = Race(RaceSetup(course.track, course.model, RACE_LAPS, difficulty=difficulty).plan())
    play(race)
    return race.standings().index(race.scores[-1]) + 1


def places(course: Course) -> Places:
    easiest, *_, hardest = DIFFICULTIES
    return Places(_place(course, easiest), _place(course, hardest))


def _report_races() -> bool:
    """Returns whether it won every race on the easiest, and none on the hardest."""
    results = on_every_pair(places)
    easiest_wins = sum(result.easiest == 1 for result in results.values())
    hardest_wins = sum(result.hardest == 1 for result in results.values())
    print(table(("track", "car", "easiest", "hardest"), [(*pair, *result) for pair, result in results.items()]))
    print(f"Of {len(results)} pairs, it wins {easiest_wins} on the easiest and {hardest_wins} on the hardest")
    return easiest_wins == len(results) and hardest_wins == 0


def _report_stints() -> bool:
    """Returns whether every stint was finished without a spin, and no more of them than is known were too slow."""
    rows = []
    slow = []
    failed = []
    for pair, (baseline_s, stint) in on_every_pair(_baseline_and_stint).items():
        deficit = stint.flying_lap_s / baseline_s - 1
        if stint.most_slip_deg >= SPIN_DEG or math.isinf(deficit):
            failed.append(" ".join(pair))
        if deficit > ALLOWED_DEFICIT:
            slow.append(" ".join(pair))
        rows.append((*pair, baseline_s, *stint, 100 * deficit))
    print(table(("track", "car", "baseline s", "player s", "most slip °", "impacts", "px/s", "slower %"), rows))
    print(f"{len(rows) - len(slow)} of {len(rows)} pairs within {ALLOWED_DEFICIT:.0%} of the baseline")
    print(f"Too slow, where up to {KNOWN_SLOW_PAIRS} are known to be: {', '.join(slow) or 'none'}")
    print(f"Spun or did not finish: {', '.join(failed) or 'none'}")
    return not failed and len(slow) <= KNOWN_SLOW_PAIRS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", action="store_true", help="race against rivals, instead of lapping alone")
    passed = _report_races() if parser.parse_args().races else _report_stints()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
