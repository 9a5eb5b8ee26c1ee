"""Made-up inputs of any size for the benchmarks: circuit files, and a data folder that has been played in."""

import secrets
import shutil
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from msgspec import structs

from ai.library import Driver, shipped_stable
from ai.parallel.workers import Workers
from ai.search.method import Settings
from assets.files import to_json, write_file
from assets.folders import data_folder
from game.career.cups import CUPS
from game.career.saved import CAREERS
from game.career.seasons import new_career, new_season
from game.race.daily.history import HISTORY, DailyHistory, DayPlacing, DayResult, history_path
from game.race.laps.champion import champion_lap
from game.race.laps.ghost_file import ghost_bytes
from game.race.laps.ghosts import import_ghost
from game.race.laps.records import save_lap
from game.race.modes.rules import race_from
from game.race.replays.recording import Recorder
from game.race.replays.saved import REPLAY, replay_folder
from game.race.setup import RaceSetup
from game.storage.database import database, driver_id
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.training.run import Assignment, Run
from physics import world
from physics.course import Course
from tracks.centreline import as_ring
from tracks.daily import today
from tracks.generator import generate
from tracks.layout import Layout
from tracks.library import own_folder
from tracks.track import Track

_ROW_SPACING_M = 3.5
_NOISE_M = 0.5
_LATITUDE, _EAST_M_PER_DEGREE, _NORTH_M_PER_DEGREE = 60, 55_800, 111_412
_TRAINED_GENERATIONS = 4
_DIFFERENT_TRACKS = 5


def circuit_file(km: float) -> Path:
    """A generated circuit as a CSV with a point every 5 m. It is written in the data folder."""
    line = Track("long", generate(1, 1000 * km)).line[::5]
    path = data_folder() / f"long-{round(1000 * km)}.csv"
    columns = np.column_stack([line["x"], line["y"], line["half_width_m"], line["half_width_m"]])
    np.savetxt(path, columns, "%.3f", ",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")
    return path


def never_driven(layout: Layout) -> Layout:
    """One point is moved at random by under a millimetre, so that no baseline from an earlier run applies."""
    first, *others = layout.points
    moved = structs.replace(first, x=first.x + secrets.randbelow(10**6) / 10**9)
    return structs.replace(layout, points=(moved, *others))


def write_undriven_track(path: Path, km: float) -> None:
    write_file(path, to_json(never_driven(generate(2, 1000 * km))))


def write_recording(path: Path, rows: int) -> None:
    """A lap timer's CSV or GPX: laps of a 3 km circuit at 10 rows a second, with half a metre of noise."""
    circuit = Track("circuit", generate(1, 3000))
    stations = np.arange(rows) * _ROW_SPACING_M
    places = np.interp(stations, circuit.line["station_m"], as_ring(circuit.line), period=circuit.length_m)
    places += np.random.default_rng(0).normal(0, _NOISE_M, (rows, 2)) @ [1, 1j]
    fixes = zip(places.real / _EAST_M_PER_DEGREE, _LATITUDE + places.imag / _NORTH_M_PER_DEGREE, strict=True)
    if path.suffix == ".gpx":
        points = "\n".join(f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><ele>100.0</ele></trkpt>' for lon, lat in fixes)
        text = f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"
    else:
        lines = (f"{row / 10},{lat:.7f},{lon:.7f},100.0,126.0" for row, (lon, lat) in enumerate(fixes))
        text = "\n".join(["Time,Latitude,Longitude,Altitude (m),Speed", *lines])
    write_file(path, text.encode())


def add_tracks(count: int) -> None:
    """Tracks of 4 km. Generating is slow, so most are another one moved sideways."""
    layouts = [generate(seed, 4000) for seed in range(min(count, _DIFFERENT_TRACKS))]
    for number, layout in enumerate(islice(cycle(layouts), count)):
        points = tuple(structs.replace(point, x=point.x + number) for point in layout.points)
        write_file(own_folder() / f"own-{number}.json", to_json(structs.replace(layout, points=points, bumps=())))


def varied_drivers(track_id: str, car_id: str, count: int) -> list[Driver]:
    """Shipped drivers, each changed by too little to alter its times but enough to be another driver."""
    stable = shipped_stable(track_id, car_id)
    assert stable
    drivers = []
    for number, driver in enumerate(islice(cycle(stable.drivers), count), 1):
        (x, *rest), *others = driver.waypoints
        drivers.append(structs.replace(driver, waypoints=((x + number / 10**6, *rest), *others)))
    return drivers


def add_run(course: Course, generations: int) -> None:
    """The first run, `run-1`. It is trained briefly, and its history is repeated up to `generations`."""
    run = Run(Assignment(course, Settings(population=48)), Workers(0))
    for _ in range(_TRAINED_GENERATIONS):
        run.step()
    champion = run.conclude().champion
    history = list(islice(cycle(run.checkpoint.history), generations))
    database().save_run(run.id, structs.replace(run.checkpoint, history=history), champion, judged=True)


def add_drivers(drivers: list[Driver]) -> None:
    """As the champions of the runs after `run-1`."""
    database().add_driver(*(structs.replace(each, id=driver_id(run_id)) for run_id, each in enumerate(drivers, 2)))


def add_replays(course: Course, laps: int, count: int) -> Path:
    """Kept replays of one race between 12 cars. Returns the path of the first."""
    race = race_from(RaceSetup(course.track, course.model, laps, rivals=12, players=0).plan())
    recorder = Recorder(race)
    while not race.over:
        race.step()
        recorder.step()
    first = replay_folder() / "race-0.replay"
    write_file(first, REPLAY.encode(recorder.replay()))
    for number in range(1, count):
        first.with_stem(f"race-{number}").hardlink_to(first)
    return first


def write_ghost(path: Path, course: Course, name: str = "Ann") -> Path:
    """Of the champion's lap or, where none has been bred, the baseline's."""
    lap = champion_lap(course)
    assert lap
    write_file(path, ghost_bytes(course, lap, Identity(name=name), world.VERSION))
    return path


def add_ghosts(course: Course, count: int) -> None:
    """The player's record becomes the same lap."""
    for number in range(count):
        ghost = import_ghost(write_ghost(Path("friend.ghost"), course, f"Friend {number}")).ghost
    save_lap(course, ghost.lap)


def add_days(count: int) -> None:
    """A result for each of so many days before today."""
    days = (today() - timedelta(ago) for ago in range(1, count + 1))
    results = tuple(DayResult(day, "Otter Ring", "Rally car", 60.0, "Silver", DayPlacing(3, "easy")) for day in days)
    write_file(history_path(), HISTORY.encode(DailyHistory(results=results)))


def add_careers(count: int) -> None:
    """Each has begun its first season."""
    first = CAREERS.folder / "career-0.json"
    write_file(first, CAREERS.kind.encode(new_season(new_career(DEFAULT_IDENTITY, "Mate", seed=0), CUPS[0])))
    for number in range(1, count):
        shutil.copy(first, first.with_stem(f"career-{number}"))
