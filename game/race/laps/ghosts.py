"""Ghosts going out to friends and coming in from them. A ghost never replaces a record, a track or a car."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ai.library import EARLIER_VERSIONS
from assets.files import InputError, fields_in, fingerprint
from game.race.laps.ghost_file import GHOST, SUFFIX, GhostFile, checked_lap, ghost_bytes, holds_ghost
from game.race.laps.lap import Lap
from game.race.laps.records import load_best
from game.storage.cars import free_car_id, keep_car
from game.storage.exchange import export_as, file_stem
from game.storage.identity import NAMELESS, Identity
from game.storage.store import saves_in, store
from game.storage.twins import car_that_drives_like, own_track_like, track_that_drives_like
from physics import world
from physics.course import Course
from physics.measure import measure
from physics.specs import CarModel
from tracks.daily import day_of
from tracks.library import add_track, free_id, own_files
from tracks.track import Track, load_track

MOST_GHOSTS = 200


@dataclass(frozen=True, eq=False)
class Ghost:
    """A friend's lap, ready to race. Its track and car are the player's own if those drive the same."""

    name: str
    livery: int
    lap: Lap
    physics: int
    course: Course
    brings_track: bool  # the track is in none of the player's lists
    brings_car: bool

    @property
    def physics_note(self) -> str:
        """A warning that the ghost was driven under other physics. Empty if it was driven under today's."""
        if self.physics == world.VERSION:
            return ""
        release = "an earlier" if self.physics < world.VERSION else "a later"
        return (
            f"This ghost was driven under the physics of {release} release. "
            "It plays exactly as it was driven, so its time may be easier or harder to match here."
        )


class SharedRecord(NamedTuple):
    lap: Lap
    physics: int


class ListedGhost(NamedTuple):
    path: Path
    name: str
    track_name: str
    car_name: str
    time_s: float


class ImportedGhost(NamedTuple):
    path: Path
    ghost: Ghost
    is_new: bool  # False if the player had it already


def record_to_share(course: Course) -> SharedRecord | None:
    """The player's record lap. With no record under today's physics, it is the record of an earlier release."""
    for physics in (world.VERSION, *(physics for physics, _ in EARLIER_VERSIONS)):
        if lap := load_best(course, physics):
            return SharedRecord(lap, physics)
    return None


def record_ghost(course: Course, driver: Identity) -> bytes:
    """The player's record lap as a ghost file."""
    record = record_to_share(course)
    if not record:
        raise InputError(f"you have no record lap of {course.track.id} in the {course.model.id} car; drive one first")
    return ghost_bytes(course, record.lap, driver, record.physics)


def export_ghost(course: Course, driver: Identity) -> Path:
    """Write the player's record lap as a ghost file in the exports folder."""
    names = [] if driver.name == NAMELESS else [driver.name]
    return export_as(file_stem(course.track.id, course.model.id, *names), SUFFIX, record_ghost(course, driver))


def _folder() -> Path:
    return store().root / "ghosts"


def import_ghost(source: Path) -> ImportedGhost:
    """Check a ghost file, and keep a copy that is named after its content."""
    if not holds_ghost(source) and fields_in(source):
        raise InputError(f"{source}: it is not a ghost file")
    file = GHOST.read(source)
    ghost = _ready_to_race(file, source)
    path = _folder() / f"{fingerprint(file)}{SUFFIX}"
    if store().read(path, GHOST):
        return ImportedGhost(path, ghost, is_new=False)
    if len(saves_in(_folder(), SUFFIX)) >= MOST_GHOSTS:
        raise InputError(f"{source}: you already keep the limit of {MOST_GHOSTS} ghosts; delete one first")
    store().write(path, GHOST, file)
    return ImportedGhost(path, ghost, is_new=True)


def kept_ghosts() -> list[ListedGhost]:
    """The kept ghosts in order of track and car, and then the quickest first."""
    files = ((path, store().read(path, GHOST)) for path in saves_in(_folder(), SUFFIX))
    listed = [
        ListedGhost(path, file.name, file.track.name, file.spec.name, file.time_s) for path, file in files if file
    ]
    return sorted(listed, key=lambda each: (each.track_name, each.car_name, each.time_s))


def load_ghost(path: Path) -> Ghost:
    file = store().read(path, GHOST)
    if not file:
        raise InputError(f"{path}: that ghost has been deleted, or is damaged")
    return _ready_to_race(file, path)


def delete_ghost(path: Path) -> None:
    store().remove(path, GHOST)


def adopt_course(ghost: Ghost) -> Course:
    """Add the track and the car that a ghost brings to the player's own, under ids that are free."""
    track, model = ghost.course.track, ghost.course.model
    if ghost.brings_track:
        track = load_track(own_track_like(track.layout) or add_track(track.layout, track.name))
    return Course(track, keep_car(model, model.id) if ghost.brings_car else model)


def _ready_to_race(file: GhostFile, source: Path) -> Ghost:
    lap = checked_lap(file, source)
    known_track = track_that_drives_like(file.track_id, file.track)
    known_car = car_that_drives_like(CarModel(file.car_id, file.car))
    track = known_track or Track(free_id(file.track.name), file.track)
    model = known_car or CarModel(free_car_id(file.spec.name), file.spec)
    try:
        measure(model)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    brings_track = not known_track or (day_of(track.id) is not None and track.id not in own_files())
    return Ghost(file.name, file.driver.livery, lap, file.physics, Course(track, model), brings_track, not known_car)
