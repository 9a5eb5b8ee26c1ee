"""Is it a race? Forty of three laps at each level, spread over the shipped pairs, and twenty cups."""

import argparse
from collections import Counter
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from ai.library import suited_pairs
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from game.cli.report import table
from game.race.field.levels import DEFAULT_DIFFICULTY, DIFFICULTIES, LEVELS
from game.race.modes.championship import CUP_ROUNDS
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.specs import load_car
from tracks.track import GRID_SLOTS, load_track

RACES, CUPS, LAPS = 40, 20, 3


class Result(NamedTuple):
    winner: str
    pole_won: bool
    spread: float  # the slowest of the cars' best laps over the quickest, less 1
    on_waypoints: float
    passes: int
    mistakes: int
    unfinished: int
    resets: int
    hard_contacts: int


def run(track_id: str, car_id: str, level: str, seed: int, cars: int = GRID_SLOTS) -> Result:
    track, model = load_track(track_id), load_car(car_id)
    race = Race(RaceSetup(track, model, LAPS, cars, level, seed, players=0).plan())
    while not race.over:
        race.step()
    scores = race.standings()
    bests_s = [score.best_s for score in scores if score.best_s]
    return Result(
        winner=scores[0].entrant.name,
        pole_won=scores[0].index == 0,
        spread=max(bests_s) / min(bests_s) - 1,
        on_waypoints=fmean(score.on_waypoints for score in scores),
        passes=sum(score.passes for score in scores),
        mistakes=sum(score.mistakes for score in scores),
        unfinished=sum(score.time_s is None for score in scores),
        resets=sum(score.resets for score in scores),
        hard_contacts=sum(score.hard_contacts for score in scores),
    )


def summary(results: list[Result]) -> dict[str, float | str]:
    car_laps = len(results) * GRID_SLOTS * LAPS
    return {
        "on waypoints %": 100 * fmean(each.on_waypoints for each in results),
        "pole wins %": 100 * fmean(each.pole_won for each in results),
        "median spread %": 100 * median(each.spread for each in results),
        "within 6%": sum(each.spread <= 0.06 for each in results),
        "passes": fmean(each.passes for each in results),
        "mistakes": fmean(each.mistakes for each in results),
        "races with one": sum(each.mistakes > 0 for each in results),
        "unfinished": sum(each.unfinished for each in results),
        "resets": f"{sum(each.resets for each in results) / car_laps:.3f}",
        "contacts": f"{sum(each.hard_contacts for each in results) / car_laps:.3f}",
    }


def _venues(count: int) -> list[tuple[str, str]]:
    pairs = suited_pairs()
    return [pairs[i] for i in np.linspace(0, len(pairs) - 1, count).round().astype(int)]


def _report_levels(workers: Workers, levels: list[str], races: int) -> None:
    rows = []
    for level in levels:
        jobs = [(*pair, level, seed) for seed, pair in enumerate(_venues(races))]
        alone = [each.on_waypoints for each in workers.map(run, [(*job, 1) for job in jobs])]
        figures = summary(workers.map(run, jobs))
        rows.append({"level": level, **figures, "alone %": 100 * fmean(alone), "least": 100 * min(alone)})
    print(table(list(rows[0]), [list(row.values()) for row in rows]))


def _report_cups(workers: Workers) -> None:
    """Rounds take consecutive seeds, as a championship's do."""
    jobs = [(*pair, DEFAULT_DIFFICULTY, seed) for seed, pair in enumerate(_venues(CUPS * CUP_ROUNDS))]
    winners = [result.winner for result in workers.map(run, jobs)]
    ((name, wins),) = Counter(winners).most_common(1)
    cups = [winners[first : first + CUP_ROUNDS] for first in range(0, len(winners), CUP_ROUNDS)]
    ruled = sum(max(Counter(cup).values()) > CUP_ROUNDS / 2 for cup in cups)
    print(f"{name} wins most: {wins} of {len(winners)} rounds. One rival wins over half of {ruled} of {CUPS} cups.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(DIFFICULTIES))
    parser.add_argument("--races", type=int, default=RACES)
    parser.add_argument("--cups", action="store_true", help="instead, see who wins the rounds of twenty cups")
    options = parser.parse_args()
    with Workers(cores()) as workers:
        if options.cups:
            _report_cups(workers)
        else:
            _report_levels(workers, options.levels, options.races)


if __name__ == "__main__":
    main()
