"""The commands that rebuild the shipped drivers and their racecraft."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from msgspec import structs
from tqdm import tqdm

from ai.library import (
    FORMAT,
    Stable,
    course_fingerprint,
    is_outdated,
    read_driver,
    shipped_stable,
    stable_path,
    suited_pairs,
    wet_driver_path,
)
from ai.parallel.cluster import open_workers
from ai.parallel.workers import Workers
from ai.racecraft.school import school
from ai.rivals.archive import archive_bytes, archive_path, breed_archive
from ai.runs.breeding import breed_for_the_wet, breed_stable
from assets.files import read_json, to_json, write_file
from game.cli.report import Report, table, table_of
from game.race.pit_school import school_pit_calls
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

T = TypeVar("T")


def _shipped_courses() -> list[Course]:
    return [Course(load_track(track), load_car(car)) for track, car in suited_pairs()]


def breed(options: Namespace) -> Report:
    courses = _shipped_courses()
    paths = {course: options.out / stable_path(course.track.id, course.model.id).name for course in courses}
    stale = [course for course in courses if not _up_to_date(course, paths[course])]
    with open_workers(options.workers, options.scheduler) as workers:
        for course, stable in _bred(breed_stable, [(course,) for course in stale], workers, "fields"):
            write_file(paths[course], to_json(stable))
            archive_path(paths[course], "dry").unlink(missing_ok=True)
        _breed_wet_drivers(paths, workers)
        _breed_archives(paths, workers)
    data = []
    for course, path in paths.items():
        stable = read_json(path, Stable, FORMAT)
        times = {"baseline_s": stable.baseline_s, "champion_s": stable.ladder("balanced")[0].mean_s}
        data.append({"track": course.track.id, "car": course.model.id, "drivers": len(stable.drivers), **times})
    return Report(data, table_of(data))


def _breed_wet_drivers(stable_paths: dict[Course, Path], workers: Workers) -> None:
    paths = {course: wet_driver_path(path) for course, path in stable_paths.items()}
    stale = [course for course, path in paths.items() if not path.exists() or is_outdated(read_driver(path), course)]
    for course, driver in _bred(breed_for_the_wet, [(course,) for course in stale], workers, "wet lines"):
        write_file(paths[course], to_json(driver))
        archive_path(stable_paths[course], "wet").unlink(missing_ok=True)


def _breed_archives(stable_paths: dict[Course, Path], workers: Workers) -> None:
    """Breed the archives that are missing. Breeding a champion again deletes its archive."""
    champions = {}
    paths = {}
    for course, path in stable_paths.items():
        for champion in (read_json(path, Stable, FORMAT).ladder("balanced")[0], read_driver(wet_driver_path(path))):
            champions[champion.own_course(course)] = champion
            paths[champion.own_course(course)] = archive_path(path, champion.weather)
    missing = sorted(
        (course for course, path in paths.items() if not path.exists()), key=lambda each: each.conditions.weather
    )
    jobs = [(course, champions[course]) for course in missing]
    for course, archive in _bred(breed_archive, jobs, workers, "archives"):
        write_file(paths[course], archive_bytes(archive))


def _bred(
    task: Callable[..., T], jobs: Sequence[tuple[Any, ...]], workers: Workers, unit: str
) -> Iterator[tuple[Course, T]]:
    """Yield each job's course, which is its first argument, with its result.

    Each worker gets one job at a time, so that results can be written as they come.
    """
    with tqdm(total=len(jobs), unit=f" {unit}") as bar:
        while batch := jobs[: max(workers.count, 1)]:
            jobs = jobs[len(batch) :]
            for (course, *_), result in zip(batch, workers.map(task, batch), strict=True):
                yield course, result
                bar.update()


def _up_to_date(course: Course, path: Path) -> bool:
    drivers = read_json(path, Stable, FORMAT).drivers if path.exists() else ()
    return {driver.fingerprint for driver in drivers} == {course_fingerprint(course)}


def breed_pit_calls(options: Namespace) -> Report:
    courses = _shipped_courses()
    with open_workers(options.workers, options.scheduler) as workers, tqdm(total=options.rounds, unit=" rounds") as bar:
        bred = school_pit_calls(courses, workers, options.rounds, options.seed, bar.update)
    write_file(options.out, to_json(bred))
    genes = structs.asdict(bred.genes)
    return Report({"races": bred.races, "genes": genes}, table(("gene", "value"), genes.items()))


def breed_racecraft(options: Namespace) -> Report:
    venues = [
        (course, [driver.genome for driver in stable.drivers if driver.style != "stunt"])
        for course in _shipped_courses()
        if (stable := shipped_stable(course.track.id, course.model.id))
    ]
    with open_workers(options.workers, options.scheduler) as workers, tqdm(total=options.rounds, unit=" rounds") as bar:
        schooling = school(venues, workers, options.rounds, options.seed, bar.update)
    write_file(options.out, to_json(schooling))
    return Report(
        {"races": schooling.races, "genes": schooling.genes}, table(("gene", "value"), schooling.genes.items())
    )
