"""Headless races on every track with every car: are they clean, can a champion come through, is harder faster?"""

import argparse
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.field import DIFFICULTIES, MAX_RIVALS, Entrant, pick_field
from game.race.race import Race
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

SEEDS = (0, 1, 2)
LAPS, COMEBACK_LAPS = 3, 5


def run(track: Track, model: CarModel, field: list[Entrant], laps: int, avoidance: bool = True) -> Race:
    race = Race(track, model, field, laps)
    race.pilots.pilots["avoids"] = avoidance
    while not race.over:
        race.step()
    return race


def conduct(track: Track, model: CarModel, difficulty: str, avoidance: bool, seeds: tuple[int, ...]) -> np.ndarray:
    """Cars that did not finish, resets, hard contacts (each counts for both cars) and car-laps."""
    races = [run(track, model, pick_field(track, model, GRID_SLOTS, difficulty, s), LAPS, avoidance) for s in seeds]
    return np.sum([(s.time_s is None, s.resets, s.hard_contacts, len(s.laps)) for r in races for s in r.scores], axis=0)


def comeback(track: Track, model: CarModel, seeds: tuple[int, ...]) -> float:
    """Places gained by a champion that starts last behind `medium` rivals."""
    champion, gains = replace(pick_field(track, model, 1, "champion")[0], livery=0), []
    for seed in seeds:
        race = run(track, model, [*pick_field(track, model, MAX_RIVALS, "medium", seed), champion], COMEBACK_LAPS)
        gains.append(MAX_RIVALS - race.standings().index(race.scores[-1]))
    return fmean(gains)


def race_times(track: Track, model: CarModel) -> list[tuple[float, float]]:
    """The winner's and the mean time at each difficulty, easiest first."""
    races = (run(track, model, pick_field(track, model, GRID_SLOTS, difficulty), LAPS) for difficulty in DIFFICULTIES)
    return [(min(times), fmean(times)) for times in ([s.time_s or np.inf for s in race.scores] for race in races)]


def _report_conduct(difficulty: str, avoidance: bool, seeds: tuple[int, ...]) -> float:
    results = on_every_pair(conduct, difficulty, avoidance, seeds)
    unfinished, resets, contacts, laps = np.sum(list(results.values()), axis=0)
    worst = max(results, key=lambda pair: results[pair][2])
    print(
        f"{difficulty}, avoidance {'on' if avoidance else 'off'}: {laps} car-laps, {unfinished} cars did not finish, "
        f"{100 * resets / laps:.2f} resets per 100 car-laps, {contacts / laps:.3f} hard contacts per car-lap "
        f"(most on {' '.join(worst)}: {results[worst][2] / results[worst][3]:.2f})"
    )
    return contacts / laps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("conduct", "comeback", "difficulties")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--difficulty", choices=list(DIFFICULTIES), default="champion", help="for conduct")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    options = parser.parse_args()
    wanted, seeds = [options.only] if options.only else parts, tuple(options.seeds)
    if "conduct" in wanted:
        on, off = (_report_conduct(options.difficulty, avoidance, seeds) for avoidance in (True, False))
        print(f"Avoidance removes {1 - on / off:.0%} of hard contacts.")
    if "comeback" in wanted:
        gains = on_every_pair(comeback, seeds)
        print(f"A champion from last gains {fmean(gains.values()):.1f} places ({min(gains.values()):.1f} at least).")
    if "difficulties" in wanted:
        times = on_every_pair(race_times)
        print(table(("track", "car", *DIFFICULTIES), [(*pair, *(t[1] for t in row)) for pair, row in times.items()]))
        ordered = sum(all(a[0] > b[0] and a[1] > b[1] for a, b in pairwise(row)) for row in times.values())
        print(f"Both the winner's and the mean race time are in order on {ordered} of {len(times)} pairs.")


if __name__ == "__main__":
    main()
