"""The released data folder, the changes that a later release may bring, and other helpers."""

import json
import math
import shutil
import sys
from pathlib import Path

from ai.parallel.workers import Workers
from ai.trials.baseline import find_baseline
from ai.trials.trial import FULL_TRIAL
from ai.waypoints import steering
from assets.files import to_json
from assets.folders import CARS
from physics import world
from tests.scenes import oval

HERE = Path(__file__).parent
DATA, EXAMPLES = HERE / "format-1", HERE / "examples"
RELEASED_VERSIONS = (1, 1)
"""Of `physics.world` and `ai.waypoints.steering`."""
CHANGES = ("no change", "new physics", "heavier car")


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(content), "utf-8")


def physics_is_as_released():
    """Whether the road car drives as it did. Only then is a record still the one to beat."""
    same_car = read(CARS / "road.json") == read(EXAMPLES / "road.json")
    return same_car and (world.VERSION, steering.VERSION) == RELEASED_VERSIONS


def keep_work_in_this_process(patch):
    """Worker processes are slow to start, and would not see what a test has patched."""
    start = Workers.__init__
    patch.setattr(Workers, "__init__", lambda workers, *_, **__: start(workers, 0))


def train_briefly(patch):
    """Drivers are ranked and timed on one lap, and a run starts from the baseline with no search for a better line."""
    trials_each = Workers.trials_each

    def one_lap_each(workers, course, genomes, seeds, stint=FULL_TRIAL):
        return trials_each(workers, course, genomes, seeds[:1], stint._replace(laps=1))

    patch.setattr(Workers, "trials_each", one_lap_each)
    patch.setattr("ai.search.origins.smooth_start", lambda course, *_, **__: find_baseline(course).genome)


def ship_ovals(patch, folder, track_ids):
    """A small oval in place of each of these tracks, and no others."""
    folder.mkdir()
    for track_id in track_ids:
        (folder / f"{track_id}.json").write_bytes(to_json(oval().layout))
    patch.setattr("tracks.library.CIRCUITS", folder)


def ship_cars(patch, folder, cars):
    for name, car in cars.items():
        write(folder / f"{name}.json", car)
    patch.setattr("physics.specs.CARS", folder)


def apply_change(patch, change, folder):
    if change == "new physics":
        patch.setattr(world, "VERSION", world.VERSION + 1)
    elif change == "heavier car":
        cars = {path.stem: read(path) for path in CARS.glob("*.json")}
        cars["road"]["chassis"]["mass_kg"] += 10
        ship_cars(patch, folder / "cars", cars)


def forget_what_was_loaded():
    """A new release starts in a new process, where no menu remembers the cars and drivers of the one before."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("game.screens", "game.race", "game.storage")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()


def copy_data(home):
    shutil.copytree(DATA, home, copy_function=shutil.copyfile, dirs_exist_ok=True)


def signs_of_damage(home):
    return [*home.rglob("*damaged*"), *home.glob("errors.log")]


def has_keys(rows, keys):
    """Whether there are rows, and each has at least these keys."""
    return bool(rows) and all(row.keys() >= set(keys.split()) for row in rows)


def ring(radius_m):
    """Points anticlockwise round a circle."""
    turns = [math.tau * i / 48 for i in range(48)]
    return [(radius_m * math.cos(turn), radius_m * math.sin(turn)) for turn in turns]
