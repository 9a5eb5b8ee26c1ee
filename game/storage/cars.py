"""Taking in a car file that the player brings."""

from pathlib import Path

from assets.files import fields_in, to_json, write_file
from game.storage.names import variants
from physics.measure import measure
from physics.specs import CarModel, car_ids, load_car, own_car_files, own_cars_folder
from tracks.library import id_from


def holds_car(path: Path) -> bool:
    """Whether a file is meant as a car, even if it has mistakes."""
    return bool(fields_in(path) & {"chassis", "engine"})


def add_car(path: Path) -> CarModel:
    """Keep a file's car, under an id that is made from the file's name."""
    return keep_car(load_car(str(path.absolute())), path.stem)


def keep_car(brought: CarModel, name: str) -> CarModel:
    """Check that a car can be driven, and keep it under a free id. A car that the player has is not kept twice."""
    for known in map(load_car, car_ids()):
        if known.spec == brought.spec:
            return known
    measure(brought)  # which refuses a car that cannot be driven
    car_id = free_car_id(name)
    write_file(own_cars_folder() / f"{car_id}.json", to_json(brought.spec))
    return load_car(car_id)


def free_car_id(text: str) -> str:
    """An id made from the text that no car has yet."""
    taken = {*car_ids(), *own_car_files()}
    plain = id_from(text)
    return next(name for name in variants(plain, f"{plain}-") if name not in taken)
