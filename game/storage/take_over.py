"""Bringing over the saves of another copy of the game, such as a checkout's. That copy is left as it is."""

from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from ai.library import Driver
from assets.files import InputError, fields_in, fingerprint, write_file
from assets.progress import report
from assets.wording import counted
from game.storage.database import database
from game.storage.drivers import origin_of
from game.storage.names import name_of
from game.storage.store import FOLDERS, store, unique_stem

REPLACED = "replaced"
"""The folder that keeps what a take-over has replaced."""
_FOLDERS_TAKEN = sorted({*FOLDERS, "bots"} - {"cache"})


class TakeOver(NamedTuple):
    copied: int
    replaced: list[str]  # the paths, inside the data folder, that had another content before
    kept_in: Path  # where that content is now

    def __str__(self) -> str:
        if not self.copied:
            return "All of those saves were here already."
        news = f"Took over {counted(self.copied, 'file')}."
        if self.replaced:
            news += f" They replaced {counted(len(self.replaced), 'file')} here, which you can find in {self.kept_in}."
        return news


def saves_of(folder: Path) -> Path:
    """The data folder that a player means by a checkout, or by the data folder itself."""
    saves = folder / "saves" if (folder / "run.py").is_file() else folder
    if not (saves / "evolap.sqlite").is_file() and "bindings" not in fields_in(saves / "settings.json"):
        raise InputError(f"{folder} has no saves: choose a checkout that has been played, or its saves folder")
    if store().root.exists() and saves.samefile(store().root):
        raise InputError(f"{saves} is the folder that this copy of the game already uses")
    return saves


def take_over(folder: Path) -> TakeOver:
    """Saves that only one side has are all kept. Where both have a file, the other copy's takes its place."""
    source, root = saves_of(folder), store().root
    kept_in = root / REPLACED / unique_stem()
    drivers_before = database().all_drivers()
    copied, replaced = 0, []
    try:
        files = _files_in(source)
        for done, name in enumerate(files):
            report("Copying your saves", done / len(files))
            content = (source / name).read_bytes()
            before = (root / name).read_bytes() if (root / name).exists() else None
            if content == before:
                continue
            if before is not None:
                write_file(kept_in / name, before)
                replaced.append(name.as_posix())
            write_file(root / name, content)
            copied += 1
    except OSError as error:
        raise InputError(f"cannot take over {error.filename}: {error.strerror}") from error
    finally:
        _keep_drivers(drivers_before)
    return TakeOver(copied, replaced, kept_in)


def _files_in(source: Path) -> list[Path]:
    inner = (path for name in _FOLDERS_TAKEN for path in (source / name).rglob("*"))
    paths = [*source.glob("*.json"), *source.glob("*.sqlite*"), *inner]
    names = sorted(path.relative_to(source) for path in paths if path.is_file())
    return [name for name in names if not name.name.startswith(".") and "__pycache__" not in name.parts]


def _keep_drivers(drivers: list[Driver]) -> None:
    """Put the drivers of a replaced database into the new one, under ids that none of its runs can have."""
    present = {_identity(driver) for driver in database().all_drivers()}
    missing = [driver for driver in reversed(drivers) if _identity(driver) not in present]
    if missing:
        database().add_driver(*map(_with_new_id, missing))


def _identity(driver: Driver) -> str:
    return fingerprint(driver.track, driver.car, driver.waypoints, driver.technique, driver.setup)[:8]


def _with_new_id(driver: Driver) -> Driver:
    kind = "imported" if origin_of(driver) == "imported" else "bred"
    return structs.replace(driver, id=f"{kind}-{_identity(driver)}", name=name_of(driver))
