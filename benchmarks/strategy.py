"""Whether tyres, stops, rain and set-ups give real choices, and whether evolution finds good ones."""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from statistics import mean, median
from typing import Any

import numpy as np
from msgspec import structs

from ai.library import shipped_stable, shipped_wet_driver, suited_cars
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.pits.calls import Prospect
from ai.racecraft.pilots import Racer
from ai.runs.judging import JUDGING_SEEDS
from ai.runs.training import Training
from ai.search.method import Settings
from ai.trials.line import record_lines
from ai.trials.trial import mean_lap
from ai.waypoints.genome import at_pace
from benchmarks.scratch import scratch_game
from game.cli.report import table
from game.race.field.levels import DIFFICULTIES
from game.race.field.stock import ladders_for
from game.race.pits import Strategist
from game.race.plan import Entrant, RacePlan
from game.race.race import Race
from game.race.setup import grand_prix_laps
from physics.car.compounds import wear_share
from physics.course import Conditions, Course, Weather
from physics.specs import DEFAULT_CAR, load_car
from physics.state import COMPOUNDS, Compound, Setup
from tracks.puddles import FILM, depths_along
from tracks.track import DEFAULT_TRACK, load_track

CLOSE_SHARE = 0.01
DRY_TYRES: tuple[Compound, ...] = "standard", "soft"
PLANS = [plan for stints in (1, 2, 3) for plan in combinations_with_replacement(DRY_TYRES, stints)]
PACES = np.arange(0.6, 1.051, 0.01)
SETUP_PAIRS = (
    ("airfield", "sports"),
    ("harbour", "sports"),
    ("foothills", "road"),
    ("clover", "rally"),
    ("grandprix", "formula"),
    ("dirt", "muscle"),
    ("frostlake", "truck"),
    ("thunderbowl", "muscle"),
)
SETUP_GENERATIONS = 60
SEEDS = range(20)


def _course(track_id: str, car_id: str) -> Course:
    return Course(load_track(track_id), load_car(car_id))


def _courses() -> list[Course]:
    """Each track, with the first car that suits it."""
    return [_course(track_id, car_ids[0]) for track_id, car_ids in suited_cars().items()]


def _lone_grand_prix(course: Course, tyres: Compound | None, weather: Weather = "dry", seed: int = 0) -> Race:
    """The champion, alone."""
    wet = shipped_wet_driver(course.track.id, course.model.id)
    assert wet
    racer = Racer(ladders_for(course)["balanced"][0].genome, wet=None if weather == "dry" else wet.genome)
    entrant = Entrant("Champion", 1, course.model, racer=racer, tyres=tyres)
    laps = grand_prix_laps(course, DIFFICULTIES["champion"])
    conditions = Conditions(weather=weather)
    return Race(
        RacePlan(track=course.track, conditions=conditions, stops=True, laps=laps, seed=seed, entrants=(entrant,))
    )


def _time_s(race: Race, strategist: Strategist | None = None) -> float:
    """By default, with the shipped pit genes."""
    assert race.pits
    if strategist:
        race.pits.strategists[0] = strategist
    for _ in race.run():
        pass
    return race.scores[0].time_s or np.inf


def _plan_s(course: Course, plan: Sequence[Compound]) -> float:
    """With stints in proportion to the life of their tyres, or with every stop a lap sooner or later."""
    lives = np.array([1 / wear_share(COMPOUNDS.index(tyres), 0.0) for tyres in plan])
    times_s = []
    for later in (-1, 0, 1) if len(plan) > 1 else (0,):
        race = _lone_grand_prix(course, plan[0])
        laps_left = np.round(race.laps * (1 - np.cumsum(lives) / lives.sum())) - later
        stops = dict(zip(laps_left.tolist(), plan[1:], strict=False))
        time_s = _time_s(race, lambda prospect: stops.get(round(prospect.legs_s.sum() / prospect.legs_s.max())))  # noqa: B023
        times_s.append(time_s if race.scores[0].stints == list(plan) else np.inf)
    return min(times_s)


def _plan_name(plan: Sequence[Compound]) -> str:
    return "+".join(plan).replace("standard", "std")


def _plans_on(course: Course) -> tuple[list[float], float]:
    return [_plan_s(course, plan) for plan in PLANS], _time_s(_lone_grand_prix(course, None))


def plans(workers: Workers) -> None:
    courses = _courses()
    rows: list[tuple[Any, ...]] = []
    for course, (times_s, bred_s) in zip(courses, workers.map(_plans_on, [(each,) for each in courses]), strict=True):
        behind = [100 * (time_s / min(times_s) - 1) for time_s in (*times_s, bred_s)]
        close = sum(time_s <= (1 + CLOSE_SHARE) * min(times_s) for time_s in times_s)
        rows.append((course.track.id, _plan_name(PLANS[int(np.argmin(times_s))]), close, min(times_s), *behind))
    print(table(("% behind", "best", "within 1%", "s", *map(_plan_name, PLANS), "bred calls"), rows))
    print(f"Two or more plans within 1%: {sum(row[2] > 1 for row in rows)} of {len(rows)} tracks")
    print("Best on:", dict(Counter(row[1] for row in rows)))


def _wet_row(course: Course) -> tuple[object, ...]:
    """The dry champion has whichever share of its speeds gives the best mean of its valid laps, if half are valid."""
    pair = course.track.id, course.model.id
    stable, bred = shipped_stable(*pair), shipped_wet_driver(*pair)
    assert stable and bred
    wet = course.under("wet")
    genomes = [bred.genome, *(at_pace(stable.ladder("balanced")[0].genome, pace) for pace in PACES)]
    trials = Workers(0).trials_each(wet, genomes, JUDGING_SEEDS[:2])
    bred_s, *scaled_s = (
        (mean_lap(each) or np.inf) if np.mean([outcome.valid for outcome in each]) >= 0.5 else np.inf for each in trials
    )
    best = int(np.argmin(scaled_s))
    line = wet.track.line
    offsets_m = [each.along(wet.track, "offset_m") for each in record_lines(wet, [bred.genome, genomes[best + 1]])]
    in_puddles = [100 * np.mean(depths_along(wet.track.puddles, line, each) > (1 + FILM) / 2) for each in offsets_m]
    in_corners = np.abs(line["curvature"]) >= np.percentile(np.abs(line["curvature"]), 80)
    wider_m = ((offsets_m[1] - offsets_m[0]) * np.sign(line["curvature"]))[in_corners].mean()
    apart_m = np.abs(offsets_m[0] - offsets_m[1]).mean()
    gain = 100 * (1 - bred_s / scaled_s[best])
    return *pair, bred_s, scaled_s[best], PACES[best], gain, apart_m, wider_m, *in_puddles


def wet(workers: Workers) -> None:
    rows = workers.map(_wet_row, [(each,) for each in _courses()])
    figures = ("gain %", "apart m", "wider in corners m", "in puddles %", "dry line %")
    print(table(("track", "car", "bred s", "scaled s", "scale", *figures), rows))
    print("Medians:", dict(zip(figures, np.median([row[5:] for row in rows], axis=0).round(2).tolist(), strict=True)))


def _bred(course: Course, settings: Settings) -> tuple[float, Setup]:
    training = Training(course, settings, Workers(0))
    for _ in training.evolve(SETUP_GENERATIONS):
        pass
    champion = training.conclude().champion
    return champion.mean_s or np.inf, champion.setup


def setups(workers: Workers) -> None:
    ways = Settings(), Settings(setup="evolve")
    bred = workers.map(_bred, [(_course(*pair), settings) for pair in SETUP_PAIRS for settings in ways])
    rows: list[tuple[Any, ...]] = []
    for pair, (stock_s, _), (evolved_s, setup) in zip(SETUP_PAIRS, bred[::2], bred[1::2], strict=True):
        rows.append((*pair, stock_s, evolved_s, 100 * (1 - evolved_s / stock_s), *structs.astuple(setup)))
    print(table(("track", "car", "stock s", "evolved s", "gain %", *Setup.__struct_fields__), rows))
    print(f"Median gain: {median(row[4] for row in rows):.2f}%")


def _calls_in(course: Course, seed: int) -> tuple[float, float, float]:
    """The race's time with bred calls, with no stop, and with a stop for each change as soon as it is felt.

    The car that never stops has, with hindsight, the better of standard and wet tyres.
    """
    bred = _lone_grand_prix(course, None, "changing", seed)
    sky = bred.sky
    assert sky

    def suited(time_s: float) -> Compound:
        return "wet" if sky.rain(time_s) else "standard"

    def at_first_drop(prospect: Prospect) -> Compound | None:
        return None if suited(eager.time_s) == prospect.tyres else suited(eager.time_s)

    eager = _lone_grand_prix(course, suited(0.0), "changing", seed)
    choices: tuple[Compound, ...] = "standard", "wet"
    never_s = min(_time_s(_lone_grand_prix(course, tyres, "changing", seed), lambda _: None) for tyres in choices)
    return _time_s(bred), never_s, _time_s(eager, at_first_drop)


def calls(workers: Workers) -> None:
    courses = _courses()
    venues: dict[str, Callable[[int], Course]] = {
        DEFAULT_TRACK: lambda _seed: _course(DEFAULT_TRACK, DEFAULT_CAR),
        "each track in turn": lambda seed: courses[seed % len(courses)],
    }
    rows = []
    for name, course_for in venues.items():
        bred, never, eager = zip(*workers.map(_calls_in, [(course_for(seed), seed) for seed in SEEDS]), strict=True)
        wins = (int(np.less(bred, other).sum()) for other in (never, eager))
        rows.append((name, mean(bred), mean(never), mean(eager), *wins))
    print(table(("", "bred s", "never s", "first drop s", "seeds ahead of never", "of first drop"), rows))


def main() -> None:
    parts = {part.__name__: part for part in (plans, wet, setups, calls)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    options = parser.parse_args()
    with scratch_game(), Workers(cores()) as workers:
        for name in [options.only] if options.only else parts:
            parts[name](workers)


if __name__ == "__main__":
    main()
