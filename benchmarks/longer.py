"""Does longer training make a better driver, and do slides? Champions drive 100 laps that training never saw."""

import argparse
from collections.abc import Sequence

from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search.method import Settings, TechniqueRule
from benchmarks.inputs import circuit_file
from benchmarks.library import SEEDS, Laps, laps_of
from benchmarks.norisring import SHARED
from benchmarks.scratch import scratch_game
from game.cli.report import table
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

SHIPPED = ("speedway", "foothills")
SURVEYED = ("Monaco.geojson", "Norisring.csv")
LONGEST_KM = 7
GENERATIONS = (50, 500)
LOOSE_PAIRS = (("dirt", "rally"), ("frostlake", "rally"))
SLIDING_GENERATIONS = 150


def champions(track_name: str, car_id: str, settings: Settings, generations: Sequence[int]) -> list[Laps]:
    """Of one run, after each number of generations."""
    course = Course(load_track(track_name), load_car(car_id))
    workers = Workers(0)
    training = Training(course, settings, workers)
    genomes = []
    for generation in generations:
        while training.generation < generation:
            training.step()
        genomes.append(training.champion().genome)
    return list(map(laps_of, workers.trials_each(course, genomes, SEEDS)))


def _report_generations(workers: Workers, population: int) -> None:
    names = [str(circuit_file(LONGEST_KM))]
    names += [str(path) for name in SURVEYED if (path := SHARED / "circuits" / name).is_file()]
    names += SHIPPED
    results = workers.map(champions, [(name, "road", Settings(population=population), GENERATIONS) for name in names])
    rows = [
        (track.id, track.length_m / 1000, early.mean_s, early.valid, late.mean_s, late.valid)
        for track, (early, late) in zip(map(load_track, names), results, strict=True)
    ]
    print(table(("track", "km", *(name for each in GENERATIONS for name in (f"after {each} s", "valid"))), rows))


def _report_slides(workers: Workers, population: int) -> None:
    kinds: tuple[TechniqueRule, ...] = ("all", "no-slides")
    runs = [(*pair, Settings(population=population, technique=kind)) for pair in LOOSE_PAIRS for kind in kinds]
    results = workers.map(champions, [(*run, [SLIDING_GENERATIONS]) for run in runs])
    rows = [
        (track, car, settings.technique, laps.mean_s, laps.valid, laps.slip_deg)
        for (track, car, settings), (laps,) in zip(runs, results, strict=True)
    ]
    print(table(("track", "car", "technique", "mean lap s", "valid", "slip °"), rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slides", action="store_true", help="compare runs with and without the sliding genes")
    parser.add_argument("--population", type=int, default=48)
    options = parser.parse_args()
    with scratch_game(), Workers(cores()) as workers:
        (_report_slides if options.slides else _report_generations)(workers, options.population)


if __name__ == "__main__":
    main()
