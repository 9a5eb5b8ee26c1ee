"""Championships, a file for each, so that starting one never costs another."""

from pathlib import Path

from assets.files import InputError, read_json, to_json, write_file
from assets.folders import data_folder
from game.race.championship import FORMAT, Championship
from game.storage.saves import Report, read_save, saves_in, unique_stem


def _read(path: Path) -> Championship:
    return read_json(path, Championship, FORMAT)


def new_championship_path() -> Path:
    return data_folder() / "championships" / f"{unique_stem()}.json"


def saved_championships(report: Report) -> dict[Path, Championship]:
    """The newest first."""
    paths = reversed(saves_in(data_folder() / "championships", ".json"))
    return {path: saved for path in paths if (saved := read_save(path, _read, report))}


def save_championship(path: Path, championship: Championship, report: Report) -> None:
    stored = read_save(path, _read, report)
    if stored and len(stored.results) > len(championship.results):
        raise InputError(f"This round was not saved: another copy of the game has taken {stored.name} further.")
    if not stored and path.exists():
        raise InputError(f"This round was not saved, because {path} could not be read.")
    write_file(path, to_json(championship))
