"""Live evolution against scripted opponents with a habit, and again after the habit changes.

Seven rivals share the track with five slower copies of the opponent. An arm's score is the rivals' mean fitness per
second over the second half of a spell, in hundredths. Arms of one seed are the same race until one of them is frozen.
The blind arm goes on evolving, but stops watching the opponents, so its lead is what does not come from their habit.
"""

import argparse
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d
from scipy.stats import ttest_rel

from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.racecraft.guide import Guide, point_beside
from ai.racecraft.learning import Learning
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots
from ai.racecraft.strategy import BALANCED
from ai.waypoints.steering import aim_at
from ai.waypoints.technique import PLAIN
from assets.records import Array
from game.cli.report import table
from game.race.setup import RaceSetup
from physics.compiling.jit import bind, kernel
from physics.packed_spec import PackedSpec
from physics.records import Car
from physics.specs import load_car
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.centreline import Sample
from tracks.track import GRID_SLOTS, load_track

TRACK = "foothills"
CAR = "road"
DIFFICULTY = "medium"
HABITS = ("blocks the inside", "brakes early")
RIVALS = 7
OPPONENTS = GRID_SLOTS - RIVALS
SEEDS = 10
SPELL_S = 480
WEAR_RATE = 0.2  # as in an Endurance race of 50 laps

# An opponent steers at its path this far ahead, plus what it covers in this time.
STEER_AHEAD_M = 7
STEER_AHEAD_S = 0.3

# The opponent that blocks.
BLOCKER_PACE = 0.84
BLOCKER_EARLY_M = 5  # it drives at the speed of a rival's line this far ahead
FULL_BLOCK_BEND = 1 / 3  # before a bend this sharp it is as far inside as it goes,
BLOCK_SHARE = 0.55  # which is this share of the way to the edge
BLOCK_SMOOTHING_M = 10

# The opponent that brakes early.
BRAKER_PACE = 0.92
BRAKER_OFFSET_SHARE = 0.8  # of the offset of a rival's line
EARLY_M = 28  # it drives at that line's lowest speed within this distance,
CORNER_SPEED_SHARE = 0.85  # and if that is under this share of the line's present speed,
OVERBRAKING_SHARE = 0.6  # at only this share of it

RESCUE_EVERY_S = 3
RESCUE_AFTER_S = 5  # from the start, when every car is slow
STOPPED_MS = 1
RESCUED_MS = 8


@kernel
def _drive_opponents(
    cars: Array[Car], specs: Array[PackedSpec], line: Array[Sample], offsets_m: Array[float], speeds_ms: Array[float]
) -> None:
    for i in range(RIVALS, len(cars)):
        car = cars[i]
        ahead = (car.lap.sample + int(STEER_AHEAD_M + STEER_AHEAD_S * car.speed_ms)) % len(line)
        x, y = point_beside(line[ahead], offsets_m[ahead])
        aim_at(car, specs[0], x, y, speeds_ms[car.lap.sample], PLAIN)


def _script(habit: str, guide: Guide) -> tuple[np.ndarray, np.ndarray]:
    """The opponent's offset and speed at each sample, from a rival's guide."""
    speeds_ms = guide["speed_ms"]
    if habit == "blocks the inside":
        inside_edge_m = np.where(guide["bend"] > 0, guide["high_m"], guide["low_m"])
        inside_m = inside_edge_m * np.minimum(1 / FULL_BLOCK_BEND * np.abs(guide["bend"]), 1)
        offsets_m = gaussian_filter1d(BLOCK_SHARE * inside_m, BLOCK_SMOOTHING_M, mode="wrap")
        return offsets_m, BLOCKER_PACE * np.roll(speeds_ms, -BLOCKER_EARLY_M)
    slowest_ms = np.roll(minimum_filter1d(speeds_ms, EARLY_M, mode="wrap"), -EARLY_M // 2)
    early_ms = np.where(slowest_ms < CORNER_SPEED_SHARE * speeds_ms, OVERBRAKING_SHARE * slowest_ms, slowest_ms)
    return BRAKER_OFFSET_SHARE * guide["offset_m"], BRAKER_PACE * early_ms


def _start(seed: int) -> tuple[World, Pilots]:
    """The rivals are on the grid, and the opponents are spread evenly round the lap."""
    track = load_track(TRACK)
    model = load_car(CAR)
    world = World(track, model, GRID_SLOTS, traffic=True)
    for rival in range(RIVALS):
        world.start(rival, *track.grid_slot(rival))
    for opponent in range(OPPONENTS):
        world.start(RIVALS + opponent, (opponent + 0.5) / OPPONENTS * track.length_m, 0.0)
    world.cars["wear_rate"] = WEAR_RATE
    racers = RaceSetup(track, model, rivals=RIVALS, difficulty=DIFFICULTY, seed=seed, players=0).plan().racers
    pilots = Pilots(world, [*racers, *racers[:OPPONENTS]], laps=1000)
    pilots.pilots["driving"][RIVALS:] = False
    return world, pilots


def run_arm(seed: int, habits: Sequence[str], evolving_spells: int, watching_spells: int = 2) -> list[float]:
    """The score of a spell against each habit. The rivals evolve, and watch, for the first so many spells."""
    world, pilots = _start(seed)
    learning = Learning(world, pilots, range(RIVALS), seed)
    judge = Merits(world, pilots.yardstick_ms)
    guide = pilots.prepare(pilots.lines[0][BALANCED])
    scores = []
    for spell, habit in enumerate(habits):
        learning.frozen = spell >= evolving_spells
        learning.watching = spell < watching_spells
        opponents = bind(_drive_opponents, world.cars, world.models[0].packed, world.track.line, *_script(habit, guide))
        for second in range(SPELL_S):
            if second == SPELL_S // 2:
                judge.fade(0.0)
            for _ in range(STEPS_PER_SECOND):
                pilots.drive()
                opponents()
                world.step()
                learning.step()
                judge.step()
            if second % RESCUE_EVERY_S == 0:
                _rescue_opponents(world)
        scores.append(100 * float(judge.fitness[:RIVALS].mean()) / (SPELL_S / 2))
    return scores


def _rescue_opponents(world: World) -> None:
    """A script cannot recover from being knocked round."""
    for i in range(RIVALS, GRID_SLOTS):
        car = world.cars[i]
        if car.time_s > RESCUE_AFTER_S and (car.speed_ms < STOPPED_MS or car.lap.wrong_way):
            world.move(i, car.lap.distance_m, speed_ms=RESCUED_MS)


def _compare(evolving: np.ndarray, other: np.ndarray) -> tuple[float, str, str]:
    """The other arm's mean, the seeds on which evolving beats it, and a paired t-test."""
    return other.mean(), f"{(evolving > other).sum()} of {len(other)}", f"{ttest_rel(evolving, other).pvalue:.4f}"


def _rows(workers: Workers, seeds: int, habits: Sequence[str]) -> list[tuple[object, ...]]:
    """A row for each habit in turn. The frozen and blind arms part from the evolving one as its spell begins."""

    def scores(spells: int, evolving_spells: int, watching_spells: int) -> np.ndarray:
        """By seed and spell."""
        arms = [(seed, habits[:spells], evolving_spells, watching_spells) for seed in range(seeds)]
        return np.array(workers.map(run_arm, arms))

    always_evolving = scores(2, evolving_spells=2, watching_spells=2)
    rows: list[tuple[object, ...]] = []
    for spell, name in enumerate((habits[0], f"then {habits[1]}")):
        evolving = always_evolving[:, spell]
        frozen = scores(spell + 1, evolving_spells=spell, watching_spells=2)[:, spell]
        blind = scores(spell + 1, evolving_spells=2, watching_spells=spell)[:, spell]
        rows.append((name, evolving.mean(), *_compare(evolving, frozen), *_compare(evolving, blind)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    seeds = parser.parse_args().seeds
    with Workers(cores()) as workers:
        rows = _rows(workers, seeds, HABITS) + _rows(workers, seeds, HABITS[::-1])
    print(table(("opponent", "evolving", "frozen", "seeds ahead", "p", "blind", "seeds ahead", "p"), rows))


if __name__ == "__main__":
    main()
