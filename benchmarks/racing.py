"""Headless races on every track with every car: are they clean, can a champion come through, is harder faster?"""

import argparse
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.field import DIFFICULTIES, MAX_RIVALS, Entrant, pick_field
from game.race.race import Race
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

SEEDS = (0, 1, 2)
LAPS = 3
COMEBACK_LAPS = 5
PARTS = ("conduct", "comeback", "difficulties")


class Conduct(NamedTuple):
    """Totals over the cars of some races."""

    unfinished: int
    resets: int
    hard_contacts: int  # each counts for both cars
    car_laps: int


class RaceTimes(NamedTuple):
    winner_s: float
    mean_s: float


def run(track: Track, model: CarModel, field: list[Entrant], laps: int, avoidance: bool = True) -> Race:
    race = Race(track, model, field, laps)
    race.pilots.pilots["avoids"] = avoidance
    while not race.over:
        race.step()
    return race


def conduct(track: Track, model: CarModel, difficulty: str, avoidance: bool, seeds: tuple[int, ...]) -> Conduct:
    scores = []
    for seed in seeds:
        field = pick_field(track, model, GRID_SLOTS, difficulty, seed)
        scores += run(track, model, field, LAPS, avoidance).scores
    return Conduct(
        unfinished=sum(score.time_s is None for score in scores),
        resets=sum(score.resets for score in scores),
        hard_contacts=sum(score.hard_contacts for score in scores),
        car_laps=sum(len(score.laps) for score in scores),
    )


def comeback(track: Track, model: CarModel, seeds: tuple[int, ...]) -> float:
    """Places gained by a champion that starts last behind `medium` rivals."""
    champion = replace(pick_field(track, model, 1, "champion")[0], livery=0)
    gains = []
    for seed in seeds:
        race = run(track, model, [*pick_field(track, model, MAX_RIVALS, "medium", seed), champion], COMEBACK_LAPS)
        gains.append(MAX_RIVALS - race.standings().index(race.scores[-1]))
    return fmean(gains)


def race_times(track: Track, model: CarModel) -> list[RaceTimes]:
    """At each difficulty, easiest first."""
    results = []
    for difficulty in DIFFICULTIES:
        race = run(track, model, pick_field(track, model, GRID_SLOTS, difficulty), LAPS)
        times_s = [score.time_s or np.inf for score in race.scores]
        results.append(RaceTimes(min(times_s), fmean(times_s)))
    return results


def _report_conduct(difficulty: str, avoidance: bool, seeds: tuple[int, ...]) -> float:
    """Returns the hard contacts per car-lap."""
    results = on_every_pair(conduct, difficulty, avoidance, seeds)
    total = Conduct(*np.sum(list(results.values()), axis=0))
    worst_pair = max(results, key=lambda pair: results[pair].hard_contacts)
    worst = results[worst_pair]
    contact_rate = total.hard_contacts / total.car_laps
    print(
        f"{difficulty}, avoidance {'on' if avoidance else 'off'}: "
        f"{total.car_laps} car-laps, {total.unfinished} cars did not finish, "
        f"{100 * total.resets / total.car_laps:.2f} resets per 100 car-laps, "
        f"{contact_rate:.3f} hard contacts per car-lap "
        f"(most on {' '.join(worst_pair)}: {worst.hard_contacts / worst.car_laps:.2f})"
    )
    return contact_rate


def _report_comeback(seeds: tuple[int, ...]) -> None:
    gains = on_every_pair(comeback, seeds).values()
    print(f"A champion from last gains {fmean(gains):.1f} places ({min(gains):.1f} at least).")


def _harder_is_faster(times: list[RaceTimes]) -> bool:
    return all(easy.winner_s > hard.winner_s and easy.mean_s > hard.mean_s for easy, hard in pairwise(times))


def _report_difficulties() -> None:
    results = on_every_pair(race_times)
    rows = [(*pair, *(each.mean_s for each in times)) for pair, times in results.items()]
    print(table(("track", "car", *DIFFICULTIES), rows))
    in_order = sum(_harder_is_faster(times) for times in results.values())
    print(f"Both the winner's and the mean race time are in order on {in_order} of {len(results)} pairs.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--difficulty", choices=list(DIFFICULTIES), default="champion", help="for conduct")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    options = parser.parse_args()
    wanted = [options.only] if options.only else PARTS
    seeds = tuple(options.seeds)
    if "conduct" in wanted:
        with_avoidance = _report_conduct(options.difficulty, True, seeds)
        without = _report_conduct(options.difficulty, False, seeds)
        print(f"Avoidance removes {1 - with_avoidance / without:.0%} of hard contacts.")
    if "comeback" in wanted:
        _report_comeback(seeds)
    if "difficulties" in wanted:
        _report_difficulties()


if __name__ == "__main__":
    main()
