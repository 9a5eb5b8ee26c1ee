"""The commands that rebuild the shipped drivers and their racecraft."""

from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ai.library import FORMAT, Stable, course_fingerprint, forebears_path, shipped_stable, stable_path, suited_pairs
from ai.parallel.cluster import open_workers
from ai.racecraft.school import school
from ai.runs.breeding import breed_with_forebears
from assets.files import read_json, to_json, write_file
from game.cli.report import Report, table, table_of
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def breed(options: Namespace) -> Report:
    courses = [Course(load_track(track), load_car(car)) for track, car in suited_pairs()]
    paths = {course: options.out / stable_path(course.track.id, course.model.id).name for course in courses}
    stale = [course for course in courses if not _up_to_date(course, paths[course])]
    with open_workers(options.workers, options.scheduler) as workers, tqdm(total=len(stale), unit=" fields") as bar:
        while stale:
            batch = stale[: workers.count]  # so that what is finished is written as it goes
            del stale[: len(batch)]
            fields = workers.map(breed_with_forebears, [(course,) for course in batch])
            for course, (stable, forebears) in zip(batch, fields, strict=True):
                write_file(forebears_path(paths[course]), to_json(forebears))
                write_file(paths[course], to_json(stable))
                bar.update()
    data = []
    for course, path in paths.items():
        stable = read_json(path, Stable, FORMAT)
        times = {"baseline_s": stable.baseline_s, "champion_s": stable.ladder("balanced")[0].mean_s}
        data.append({"track": course.track.id, "car": course.model.id, "drivers": len(stable.drivers), **times})
    return Report(data, table_of(data))


def _up_to_date(course: Course, path: Path) -> bool:
    drivers = read_json(path, Stable, FORMAT).drivers if path.exists() else ()
    return {driver.fingerprint for driver in drivers} == {course_fingerprint(course)}


def breed_racecraft(options: Namespace) -> Report:
    venues = [
        (
            Course(load_track(track), load_car(car)),
            [driver.genome for driver in stable.drivers if driver.style != "stunt"],
        )
        for track, car in suited_pairs()
        if (stable := shipped_stable(track, car))
    ]
    with open_workers(options.workers, options.scheduler) as workers, tqdm(total=options.rounds, unit=" rounds") as bar:
        schooling = school(venues, workers, options.rounds, options.seed, bar.update)
    write_file(options.out, to_json(schooling))
    return Report(
        {"races": schooling.races, "genes": schooling.genes}, table(("gene", "value"), schooling.genes.items())
    )
