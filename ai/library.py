"""Drivers: a genome with the record of how it was bred. Driver files, and the shipped library."""

from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ai.trials.fitness import Style
from ai.waypoints import steering
from ai.waypoints.stored import StoredGenome
from assets.files import read_json
from assets.folders import DRIVERS, SUITED
from physics import world
from physics.course import Course, SteadyWeather
from physics.specs import shipped_car_ids
from physics.state import Compound
from tracks.track import Track, shipped_track_ids

FORMAT = 3
MIGRATIONS = (dict, dict)
"""A driver needs no change from one format to the next: each has only added fields that have defaults."""
STABLE_MIGRATIONS = (dict, lambda fields: fields | {"is_the_field": True})
MAX_NAME, MAX_FITNESS = 60, 200
EARLIER_VERSIONS = ((1, 1),)
"""The `VERSION`s of the world and of the steering in earlier releases, the latest first."""
EARLIER_LAYOUTS = {"6e8b4b33ae64": ("a49945b1daf6", "b4fd91b06396")}  # Dirt, before its last climb had ruts
"""By a shipped track's fingerprint, the fingerprints that it had in earlier releases, the latest first."""

Seconds = Annotated[float, Meta(gt=0, le=1e6)]


class Driver(StoredGenome, frozen=True, forbid_unknown_fields=True):
    """The inherited fields are keyword-only and these are not, which puts the genome last in a file."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    id: Annotated[str, Meta(max_length=200)] = ""
    name: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    track: str = ""
    car: str = ""
    weather: SteadyWeather = "dry"  # the weather and the tyres that it was bred for, and is timed with
    tyres: Compound = "standard"
    fingerprint: str = ""  # of the course and the physics that it was bred with
    style: Style = "balanced"
    fitness: Annotated[str, Meta(max_length=MAX_FITNESS)] = ""  # what it was bred for, if not its style
    method: str = ""
    population: int = 0
    seed: int = 0
    mutation: float = 1.0
    generation: int = 0
    timed_with: str = ""  # the course fingerprint under which the figures below were measured
    mean_s: Seconds | None = None
    best_s: Seconds | None = None
    worst_s: Seconds | None = None
    valid_share: Annotated[float, Meta(ge=0, le=1)] = 0.0
    jump_m2: Annotated[float, Meta(ge=0, le=1e9)] = 0.0

    def own_course(self, course: Course) -> Course:
        """The track and car of a course, in the weather and on the tyres that it was bred for."""
        return course.under(self.weather, self.tyres)


class Stable(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The champions and other drivers that were bred for one track and car, fastest first."""

    format: int = FORMAT
    baseline_s: Seconds
    is_the_field: bool = False  # they race as the rivals, as in formats 1 and 2; otherwise rivals are bred from them
    forebears: tuple[Driver, ...] = ()  # slower rivals, which only format 2 was bred with
    drivers: tuple[Driver, ...]
    perfect: Driver | None = None  # bred for one lap of a time trial

    def ladder(self, style: Style) -> list[Driver]:
        """The drivers of a style, its champion first."""
        return [driver for driver in self.drivers if driver.style == style]


_fingerprint_of = lru_cache(maxsize=16)(Course.fingerprint)


def course_fingerprint(course: Course) -> str:
    """Changes when the same genome would no longer drive the same laps."""
    return _fingerprint_of(course, world.VERSION, steering.VERSION)


def track_editions(track: Track) -> list[tuple[str, tuple[int, int]]]:
    """Each layout that a track has had, as a fingerprint, with each pair of `VERSION`s. Today's comes first."""
    layouts = track.fingerprint, *EARLIER_LAYOUTS.get(track.fingerprint, ())
    return list(product(layouts, [(world.VERSION, steering.VERSION), *EARLIER_VERSIONS]))


def course_fingerprints(course: Course) -> list[str]:
    """`course_fingerprint`, followed by the fingerprints that this course had in earlier releases."""
    return [course.fingerprint(*versions, layout=layout) for layout, versions in track_editions(course.track)]


def is_timed(driver: Driver, course: Course) -> bool:
    """Whether a driver's times are for today's track, car and physics, in the weather that it was bred for."""
    return driver.timed_with == course_fingerprint(driver.own_course(course))


def is_outdated(driver: Driver, course: Course) -> bool:
    """Whether it was bred before the track, the car or the physics changed."""
    return driver.fingerprint not in ("", course_fingerprint(driver.own_course(course)))


def driver_id(course: Course, ending: str) -> str:
    """The id of a driver that the game has bred, such as `dirt-muscle-balanced-1`."""
    return f"{course.track.id}-{course.model.id}-{ending}"


def read_driver(path: Path) -> Driver:
    return read_json(path, Driver, FORMAT, MIGRATIONS)


def suited_cars() -> dict[str, list[str]]:
    """The ids of the cars that suit each shipped track, in the menus' order."""
    tracks, cars = shipped_track_ids(), shipped_car_ids()
    listed = msgspec.json.decode(SUITED.read_bytes(), type=dict[str, list[str]])
    return {track: [car for car in cars if car in suited] for track, suited in listed.items() if track in tracks}


def suited_pairs() -> list[tuple[str, str]]:
    """The track and car ids that rivals are shipped for."""
    return [(track_id, car_id) for track_id, car_ids in suited_cars().items() for car_id in car_ids]


def stable_path(track_id: str, car_id: str) -> Path:
    return DRIVERS / f"{track_id}-{car_id}.json"


def wet_driver_path(stable_file: Path) -> Path:
    return stable_file.parent / "wet" / stable_file.name


@lru_cache(maxsize=16)
def shipped_wet_driver(track_id: str, car_id: str) -> Driver | None:
    path = wet_driver_path(stable_path(track_id, car_id))
    return read_driver(path) if path.is_file() else None


def shipped_drivers(track_id: str, car_id: str) -> list[Driver]:
    """The shipped drivers that a player can list and enter: the stable's, and the driver for the wet."""
    stable, wet = shipped_stable(track_id, car_id), shipped_wet_driver(track_id, car_id)
    return [*(stable.drivers if stable else ()), *([wet] if wet else ())]


@lru_cache(maxsize=16)
def shipped_stable(track_id: str, car_id: str) -> Stable | None:
    path = stable_path(track_id, car_id)
    return read_json(path, Stable, FORMAT) if path.is_file() else None
