"""What is done to the data folder before the game or a command uses it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from assets.files import InputError, read_json
from game.storage.database import database
from game.storage.format_1 import renamed_fingerprints
from game.storage.stables import STABLE, rivals_path, stored_rivals
from game.storage.store import saves_in, store
from physics.specs import CarModel, load_car, shipped_car_ids
from tracks.layout import FORMAT, Layout
from tracks.library import own_files, shipped_files


def tidy_data_folder() -> None:
    """Delete half-written files, and carry old saves over. What cannot be done now is tried at the next start."""
    store().sweep()
    models = [load_car(name) for name in shipped_car_ids()]
    renamed: dict[str, str] = {}
    for path in (shipped_files() | own_files()).values():
        with suppress(InputError):  # the list of tracks says which cannot be read
            renamed |= _carry_over_files(read_json(path, Layout, FORMAT), models)
    _carry_over_drivers(renamed)


def carry_over(layout: Layout, models: Iterable[CarModel]) -> None:
    """Move what was stored under a track's old fingerprints to today's."""
    _carry_over_drivers(_carry_over_files(layout, models))


def _carry_over_files(layout: Layout, models: Iterable[CarModel]) -> dict[str, str]:
    """Returns today's fingerprint for each old one."""
    all_renamed: dict[str, str] = {}
    for model in models:
        renamed = renamed_fingerprints(layout, [model])
        if not renamed:
            break
        all_renamed |= renamed
        with suppress(InputError, OSError):
            _rename_files(renamed)
            _copy_rivals(layout, model, renamed)
    return all_renamed


def _carry_over_drivers(renamed: dict[str, str]) -> None:
    if renamed:
        with suppress(InputError, OSError):
            database().replace_fingerprints(renamed)


def _rename_files(renamed: dict[str, str]) -> None:
    for old, new in renamed.items():
        for path in (store().root / "endurance").glob(f"{old}-*.json"):
            _move(path, path.with_name(path.name.replace(old, new)))
        for folder in (store().root / "laps").glob(f"*-{old}"):
            for path in saves_in(folder, ".json"):
                _move(path, folder.with_name(folder.name.replace(old, new)) / path.name)


def _move(path: Path, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        path.rename(target)


def _copy_rivals(layout: Layout, model: CarModel, renamed: dict[str, str]) -> None:
    path = rivals_path(layout, model.id)
    stable = None if path.exists() else stored_rivals(layout, model.id)
    if not stable:
        return
    drivers = [
        structs.replace(
            driver,
            fingerprint=renamed.get(driver.fingerprint, driver.fingerprint),
            timed_with=renamed.get(driver.timed_with, driver.timed_with),
        )
        for driver in stable.drivers
    ]
    store().write(path, STABLE, structs.replace(stable, drivers=tuple(drivers)))
