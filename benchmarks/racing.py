"""Headless races on every track with every car: are they clean, also in mixed cars, and do the faster win?"""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ai.library import shipped_stable, suited_cars
from ai.trials.fitness import RACING_STYLES
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.field.grid import MAX_RIVALS
from game.race.field.levels import DIFFICULTIES
from game.race.plan import Entrant, RacePlan
from game.race.race import Race
from game.race.setup import RaceSetup
from game.race.state import Score
from physics.course import Course
from physics.specs import load_car
from tracks.track import GRID_SLOTS

SEEDS = (0, 1, 2)
LAPS = 3
COMEBACK_LAPS = 5
PARTS = ("conduct", "comeback", "difficulties", "mixed", "drivers")
MIXED_LAPS = 5


class Conduct(NamedTuple):
    """Totals over the cars of some races."""

    unfinished: int
    resets: int
    hard_contacts: int  # each counts for both cars
    car_laps: int


class RaceTimes(NamedTuple):
    winner_s: float
    mean_s: float


def field_of(course: Course, rivals: int, difficulty: str, seed: int = 0, **more: Any) -> tuple[Entrant, ...]:
    return RaceSetup(course.track, course.model, 1, rivals, difficulty, seed, players=0, **more).plan().entrants


def run(course: Course, field: Sequence[Entrant], laps: int, avoidance: bool = True) -> Race:
    """Every race has the same dust."""
    race = Race(RacePlan(track=course.track, laps=laps, entrants=tuple(field)))
    race.pilots.pilots["avoids"] = avoidance
    while not race.over:
        race.step()
    return race


def conduct(course: Course, difficulty: str, avoidance: bool, seeds: tuple[int, ...]) -> Conduct:
    scores = []
    for seed in seeds:
        field = field_of(course, GRID_SLOTS, difficulty, seed)
        scores += run(course, field, LAPS, avoidance).scores
    return _conduct_of(scores)


def mixed_conduct(course: Course, difficulty: str, seeds: tuple[int, ...]) -> list[Conduct]:
    """Of each race, with every car that suits the track dealt to the grid in turn and the course's own on pole."""
    cars = course.model, *(load_car(name) for name in suited_cars()[course.track.id] if name != course.model.id)
    fields = (field_of(course, GRID_SLOTS, difficulty, seed, cars=cars) for seed in seeds)
    return [_conduct_of(run(course, field, MIXED_LAPS).scores) for field in fields]


def finishing_order(course: Course, seeds: tuple[int, ...]) -> list[float]:
    """For twelve shipped drivers, fastest alone first: the mean place from shuffled grids, each also reversed."""
    stable = shipped_stable(course.track.id, course.model.id)
    assert stable
    drivers = [driver for driver in stable.drivers if driver.style in RACING_STYLES][:GRID_SLOTS]
    places = []
    for seed in seeds:
        order = np.random.default_rng(seed).permutation(len(drivers))
        for grid in (order, order[::-1]):
            field = field_of(course, len(drivers), "easy", guests=tuple(drivers[i] for i in grid))
            finishers = [score.entrant.driver_id for score in run(course, field, LAPS).standings()]
            places.append([finishers.index(driver.id) + 1 for driver in drivers])
    return np.mean(places, axis=0).tolist()


def _conduct_of(scores: list[Score]) -> Conduct:
    return Conduct(
        unfinished=sum(score.time_s is None for score in scores),
        resets=sum(score.resets for score in scores),
        hard_contacts=sum(score.hard_contacts for score in scores),
        car_laps=sum(len(score.laps) for score in scores),
    )


def comeback(course: Course, seeds: tuple[int, ...]) -> float:
    """Places gained by a champion that starts last behind `medium` rivals."""
    champion = replace(field_of(course, 1, "champion")[0], livery=0)
    gains = []
    for seed in seeds:
        race = run(course, [*field_of(course, MAX_RIVALS, "medium", seed), champion], COMEBACK_LAPS)
        gains.append(MAX_RIVALS - race.standings().index(race.scores[-1]))
    return fmean(gains)


def race_times(course: Course) -> list[RaceTimes]:
    """At each difficulty, easiest first."""
    results = []
    for difficulty in DIFFICULTIES:
        race = run(course, field_of(course, GRID_SLOTS, difficulty), LAPS)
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


def _report_mixed(difficulty: str, seeds: tuple[int, ...]) -> None:
    by_track: dict[str, list[Conduct]] = {}
    for (track_id, _), races in on_every_pair(mixed_conduct, difficulty, seeds).items():
        by_track.setdefault(track_id, []).extend(races)
    rows = []
    for track_id, races in by_track.items():
        total = Conduct(*np.sum(races, axis=0).tolist())
        rates = (f"{count / total.car_laps:.3f}" for count in (total.resets, total.hard_contacts))
        worst = max(race.hard_contacts / race.car_laps for race in races)
        rows.append((track_id, len(races), total.unfinished, *rates, worst))
    print(
        table(("mixed grids", "races", "unfinished", "resets per car-lap", "hard contacts", "in the worst race"), rows)
    )


def _report_drivers(seeds: tuple[int, ...]) -> None:
    results = on_every_pair(finishing_order, seeds)
    half = GRID_SLOTS // 2
    ahead = sum(fmean(places[:half]) < fmean(places[half:]) for places in results.values())
    means = " ".join(f"{place:.1f}" for place in np.mean(list(results.values()), axis=0))
    print(
        f"Mean places, the fastest driver first: {means}. The faster half is ahead on {ahead} of {len(results)} pairs."
    )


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
    parser.add_argument("--difficulty", choices=list(DIFFICULTIES), default="champion", help="for conduct and mixed")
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
    if "mixed" in wanted:
        _report_mixed(options.difficulty, seeds)
    if "drivers" in wanted:
        _report_drivers(seeds)


if __name__ == "__main__":
    main()
