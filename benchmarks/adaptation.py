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

from ai.driver import aim
from ai.racecraft.learning import Learning
from ai.racecraft.merit import Merits
from ai.racecraft.pilots import Pilots
from ai.workers import Workers, cores
from game.cli.report import table
from game.race.field import pick_field
from physics.jit import bind, kernel
from physics.specs import load_car
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import GRID_SLOTS, load_track

TRACK, CAR, DIFFICULTY = "foothills", "road", "medium"
HABITS = ("blocks the inside", "brakes early")
RIVALS, SEEDS, SPELL_S = 7, 10, 480
OPPONENT_PACE, EARLY_M = 0.84, 28


@kernel
def _drive_opponents(
    cars: np.ndarray, specs: np.ndarray, line: np.ndarray, offsets: np.ndarray, speeds: np.ndarray
) -> None:
    for i in range(RIVALS, len(cars)):
        car = cars[i]
        ahead = (car.lap.sample + int(7 + 0.3 * car.speed_ms)) % len(line)
        at = line[ahead]
        aim(
            car,
            specs[0],
            at.x - at.along_y * offsets[ahead],
            at.y + at.along_x * offsets[ahead],
            speeds[car.lap.sample],
        )


def _script(habit: str, guide: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The opponent's offset and speed at each sample, from a rival's guide."""
    if habit == "blocks the inside":
        inside = np.where(guide["bend"] > 0, guide["high_m"], guide["low_m"]) * np.minimum(3 * np.abs(guide["bend"]), 1)
        return gaussian_filter1d(0.55 * inside, 10, mode="wrap"), OPPONENT_PACE * np.roll(guide["speed_ms"], -5)
    slowest_ahead = np.roll(minimum_filter1d(guide["speed_ms"], EARLY_M, mode="wrap"), -EARLY_M // 2)
    early = np.where(slowest_ahead < 0.85 * guide["speed_ms"], 0.6 * slowest_ahead, slowest_ahead)
    return 0.8 * guide["offset_m"], 0.92 * early


def run_arm(seed: int, habits: Sequence[str], evolving_spells: int, watching_spells: int = 2) -> list[float]:
    """The score of each spell."""
    track, model = load_track(TRACK), load_car(CAR)
    world = World(track, model, GRID_SLOTS, traffic=True)
    for i in range(GRID_SLOTS):
        world.start(
            i,
            *(track.grid_slot(i) if i < RIVALS else ((i - RIVALS + 0.5) / (GRID_SLOTS - RIVALS) * track.length_m, 0.0)),
        )
    world.cars["wear_rate"] = 0.2
    racers = [entrant.racer for entrant in pick_field(track, model, RIVALS, DIFFICULTY, seed)]
    pilots = Pilots(world, [*racers, *racers[: GRID_SLOTS - RIVALS]], laps=1000)
    pilots.pilots["driving"][RIVALS:] = False
    learning, judge = Learning(world, pilots, range(RIVALS), seed), Merits(world, pilots.yardstick_ms)
    guide, scores = pilots.prepare(pilots.lines[0][1]), []
    for spell, habit in enumerate(habits):
        learning.frozen, learning.watching = spell >= evolving_spells, spell < watching_spells
        opponents = bind(_drive_opponents, world.cars, model.packed, track.line, *_script(habit, guide))
        for second in range(SPELL_S):
            if second == SPELL_S // 2:
                judge.fade(0.0)
            for _ in range(STEPS_PER_SECOND):
                pilots.drive()
                opponents()
                world.step()
                learning.step()
                judge.step()
            if second % 3 == 0:
                _rescue_opponents(world)
        scores.append(100 * float(judge.fitness[:RIVALS].mean()) / (SPELL_S / 2))
    return scores


def _rescue_opponents(world: World) -> None:
    """A script cannot recover from being knocked round."""
    for i in range(RIVALS, GRID_SLOTS):
        car = world.cars[i]
        if car.time_s > 5 and (car.speed_ms < 1 or car.lap.wrong_way):
            world.move(i, car.lap.distance_m, speed_ms=8)


def _beside(evolving: np.ndarray, other: np.ndarray) -> tuple[float, str, str]:
    """The other arm's mean, the seeds on which evolving beats it, and a paired t-test."""
    return other.mean(), f"{(evolving > other).sum()} of {len(other)}", f"{ttest_rel(evolving, other).pvalue:.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    seeds, rows = range(parser.parse_args().seeds), []
    with Workers(cores()) as workers:
        for habits in (HABITS, HABITS[::-1]):
            arms = ((habits, 2), (habits[:1], 0), (habits[:1], 1, 0), (habits, 1), (habits, 2, 1))
            always, *others = (np.array(workers.map(run_arm, [(seed, *arm) for seed in seeds])) for arm in arms)
            for spell, name in enumerate((habits[0], f"then {habits[1]}")):
                evolving, (frozen, blind) = always[:, spell], (arm[:, spell] for arm in others[2 * spell :][:2])
                rows.append((name, evolving.mean(), *_beside(evolving, frozen), *_beside(evolving, blind)))
    print(table(("opponent", "evolving", "frozen", "seeds ahead", "p", "blind", "seeds ahead", "p"), rows))


if __name__ == "__main__":
    main()
