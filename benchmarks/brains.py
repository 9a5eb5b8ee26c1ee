"""Grow brains with `train`, and time each on tracks that played no part in breeding or choosing it.

Each track has a ten-lap trial under three seeds. It counts as clean only if all three have no hit and no cut. Where no
champion is shipped, one is bred by `tuned` with the population and the generations of a shipped one.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ai.brains.brain import Brain, read_brain, shipped_brains
from ai.brains.exam import EXAM_SEED, examine
from ai.library import read_driver, shipped_stable, suited_pairs
from ai.runs.breeding import GENERATIONS, POPULATION
from ai.waypoints.genome import Genome
from assets.files import to_json, write_file
from benchmarks.circuits import SAMPLES
from benchmarks.scratch import scratch_game
from benchmarks.training import train
from game.cli.report import table
from game.race.modes.rules import race_from
from game.race.setup import RaceSetup
from physics.course import Course
from physics.specs import load_car
from tracks.generator import generate
from tracks.track import Track, load_track

CAR = "rally"


class TrackSet(NamedTuple):
    shipped: tuple[str, ...]
    generated_seeds: tuple[int, ...]
    real: tuple[str, ...]


SETS = {
    "first": TrackSet(
        ("harbour", "grandprix", "timberline", "riviera"),
        (11, 12, 13),
        ("Norisring.csv", "Shanghai.csv", "Monaco.geojson"),
    ),
    "second": TrackSet(
        ("speedway", "crossover", "dirt", "canyon"),
        (21, 22, 23),
        ("Suzuka.csv", "Nuerburgring.geojson", "Monza-scaled.csv"),
    ),
}
"""The method was designed with the first ten in view. The second ten are a check on that."""
TRIALS = 3
RACES_A_TRACK = 5


def unseen_courses(chosen: TrackSet, folder: Path) -> dict[Course, Genome]:
    """With the champion of each. Those that are bred are kept in `folder`."""
    model = load_car(CAR)
    courses = {
        course: _shipped_champion(course) for course in (Course(load_track(name), model) for name in chosen.shipped)
    }
    tracks = [Track(f"generated-{seed}", generate(seed)) for seed in chosen.generated_seeds]
    tracks += [load_track(str(SAMPLES / name)) for name in chosen.real if (SAMPLES / name).is_file()]
    for track in tracks:
        circuit, champion = folder / f"{track.id}.json", folder / f"{track.id}-champion.json"
        write_file(circuit, to_json(track.layout))
        if not champion.is_file():
            budget = "--population", POPULATION, "--generations", GENERATIONS
            train("--track", circuit, "--car", CAR, *budget, "--out", champion)
        courses[Course(track, model)] = read_driver(champion).genome
    return courses


def _shipped_champion(course: Course) -> Genome:
    stable = shipped_stable(course.track.id, course.model.id)
    assert stable
    return stable.ladder("balanced")[0].genome


def summary(brain: Brain, courses: dict[Course, Genome]) -> tuple[str, float, str]:
    """How many tracks are clean, the median loss to their champions in percent, and the loss on each."""
    clean = 0
    losses = []
    words = []
    for course, champion in courses.items():
        assert not brain.has_seen(course.track)
        exams = [examine(course, brain, champion, EXAM_SEED + number) for number in range(TRIALS)]
        is_clean = all(exam.is_clean for exam in exams)
        clean += is_clean
        losses.append(100 * median((exam.mean_s or 1e9) / (exam.champion_s or 1) - 1 for exam in exams))
        words.append(f"{course.track.id} {min(losses[-1], 99):.1f}{'' if is_clean else '!'}")
    return f"{clean} of {len(courses)}", median(losses), ", ".join(words)


def report_grown(seeds: list[int], seconds: float, folder: Path) -> None:
    sets = {name: unseen_courses(chosen, folder) for name, chosen in SETS.items()}
    train("--method", "brain", "--tracks", "speedway", "--generations", 1)  # so that no timed command has to compile
    rows = []
    for seed in seeds:
        path = folder / f"brain-{seed}.json"
        path.unlink(missing_ok=True)
        run = train("--method", "brain", "--car", CAR, "--seconds", seconds, "--seed", seed, "--out", path)
        for name, courses in sets.items():
            rows.append((seed, run["wall_s"], run["generations"], name, *summary(read_brain(path), courses)))
    print(table(("seed", "wall s", "generations", "tracks", "clean", "median loss %", "each (! is not clean)"), rows))


def report_shipped() -> None:
    """Each shipped brain alone on the shipped tracks that it has never seen, and then racing there at Hard."""
    rows = []
    for brain in shipped_brains():
        model = load_car(brain.car)
        tracks = [load_track(track) for track, car in suited_pairs() if car == model.id]
        unseen = [Course(track, model) for track in tracks if not brain.has_seen(track)]
        brains, rivals = [], []
        for seed, track in enumerate(tracks * RACES_A_TRACK):
            setup = RaceSetup(track, model, 3, 12, "hard", seed, guests=(brain,), players=0, order="lot")
            race = race_from(setup.plan())
            list(race.run())
            brains += [score.hard_contacts for score in race.scores if score.entrant.is_brain]
            rivals += [score.hard_contacts for score in race.scores if not score.entrant.is_brain]
        contacts = sum(brains) / len(brains), sum(rivals) / len(rivals)
        rows.append((model.id, *contacts, *summary(brain, {course: _shipped_champion(course) for course in unseen})))
    print(table(("car", "hard contacts a race", "a rival's", "clean", "median loss %", "each (! is not clean)"), rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--seeds", type=int, nargs="*", default=[0, 1, 2])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the champions here, for the next time")
    parser.add_argument("--shipped", action="store_true", help="instead, time and race the shipped brains")
    options = parser.parse_args()
    with scratch_game(), tempfile.TemporaryDirectory() as folder:
        if options.shipped:
            report_shipped()
        else:
            report_grown(options.seeds, options.seconds, options.keep or Path(folder))


if __name__ == "__main__":
    main()
