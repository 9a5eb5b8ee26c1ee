"""A model of car, and finding one by id: among the shipped cars, or the player's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from assets.files import InputError, find_file, fingerprint, json_files, read_json
from assets.folders import CARS, data_folder
from assets.records import Array
from physics.car_file import FORMAT, PARTS, Spec
from physics.packed_spec import PackedSpec, pack_spec
from physics.units import GRAVITY

DEFAULT_CAR = "road"
_LISTED_FIRST = (DEFAULT_CAR, "muscle", "sports", "rally")


@dataclass(frozen=True)
class CarModel:
    """A kind of car, as opposed to one car on a track."""

    id: str
    spec: Spec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def stopping_ms2(self) -> float:
        """The hardest that it can brake on tarmac, without downforce: what its tyres or its brakes allow."""
        spec = self.spec
        return min(GRAVITY * spec.tyres.front_grip, spec.brakes.force_n / spec.chassis.mass_kg)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of every value that affects driving."""
        return fingerprint(*(getattr(self.spec, part) for part in PARTS))

    @cached_property
    def packed(self) -> Array[PackedSpec]:
        """The specification as an array of one, which is how a kernel is handed a record."""
        return pack_spec(self.spec)


def shipped_car_ids() -> list[str]:
    """The default car first. Cars that are added later go last, so that the order of the first four never changes."""
    names = json_files(CARS).keys()
    return [*(name for name in _LISTED_FIRST if name in names), *sorted(names - set(_LISTED_FIRST))]


def own_cars_folder() -> Path:
    return data_folder() / "cars"


def own_car_files() -> dict[str, Path]:
    """The player's car files by id, which is the file's name. A file named like a shipped car gets a `my-` prefix."""
    shipped = shipped_car_ids()
    files = json_files(own_cars_folder())
    copies = {f"my-{name}": path for name, path in files.items() if name in shipped}
    return copies | {name: path for name, path in files.items() if name not in shipped}


def car_file_problem(path: Path) -> str:
    """Why a car file cannot be loaded; empty if it can."""
    try:
        read_json(path, Spec, FORMAT)
    except InputError as error:
        return str(error)
    return ""


def car_ids() -> list[str]:
    """The shipped cars, the default first, and then the player's own, less any whose file cannot be read."""
    return [*shipped_car_ids(), *(name for name, path in own_car_files().items() if not car_file_problem(path))]


def load_car(name: str) -> CarModel:
    """A car by id, or a car file by path."""
    own = own_car_files()
    path = find_file(name, CARS, "car", own)
    return CarModel(name.lower() if name.lower() in own else path.stem, read_json(path, Spec, FORMAT))
