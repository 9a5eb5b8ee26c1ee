"""The player's drivers and training runs, in one SQLite file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ai.library import Driver
from ai.search import Settings
from ai.training import Checkpoint
from assets.files import InputError, NewerFormatError
from assets.folders import data_folder

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    track TEXT NOT NULL,
    car TEXT NOT NULL,
    settings TEXT NOT NULL,
    generation INTEGER NOT NULL,
    saved_at REAL NOT NULL,
    checkpoint TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS drivers (
    id TEXT PRIMARY KEY,
    track TEXT NOT NULL,
    car TEXT NOT NULL,
    driver TEXT NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class SavedRun:
    id: int
    track: str
    car: str
    settings: Settings
    generation: int


def driver_id(run_id: int) -> str:
    return f"run-{run_id}"


class Database:
    """Each call has its own connection and transaction, so threads and processes can share the file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "evolap.sqlite"

    def save_run(self, run_id: int | None, checkpoint: Checkpoint, driver: Driver) -> int:
        """Store a run's checkpoint together with its best driver. Returns the run's id, new if none was given."""
        with self._open() as db:
            row = (driver.track, driver.car, _encode(checkpoint.settings), driver.generation, time.time())
            saved = db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", (run_id, *row, _encode(checkpoint)))
            run_id = run_id or saved.lastrowid or 0
            driver = msgspec.structs.replace(driver, id=driver_id(run_id))
            db.execute(
                "REPLACE INTO drivers VALUES (?, ?, ?, ?)", (driver.id, driver.track, driver.car, _encode(driver))
            )
            return run_id

    def runs(self, track: str, car: str) -> list[SavedRun]:
        """The most recently saved first."""
        query = "SELECT id, settings, generation FROM runs WHERE track = ? AND car = ? ORDER BY saved_at DESC, id DESC"
        with self._open() as db:
            return [
                SavedRun(run_id, track, car, msgspec.json.decode(settings, type=Settings), generation)
                for run_id, settings, generation in db.execute(query, (track, car))
            ]

    def checkpoint(self, run_id: int) -> Checkpoint:
        with self._open() as db:
            (text,) = db.execute("SELECT checkpoint FROM runs WHERE id = ?", (run_id,)).fetchone()
            return msgspec.json.decode(text, type=Checkpoint)

    def drivers(self, track: str, car: str) -> list[Driver]:
        with self._open() as db:
            rows = db.execute("SELECT driver FROM drivers WHERE track = ? AND car = ? ORDER BY rowid", (track, car))
            return [msgspec.json.decode(text, type=Driver) for (text,) in rows]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=20)) as db:
                (found,) = db.execute("PRAGMA user_version").fetchone()
                if found > FORMAT:
                    raise NewerFormatError(f"{self.path}: format {found} needs a newer Evolap; it was left untouched")
                if found == 0:
                    db.executescript(_SCHEMA)
                with db:
                    yield db
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise InputError(f"cannot use {self.path}: {error}") from error


def _encode(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()
