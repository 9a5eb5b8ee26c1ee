"""The player's drivers and training runs, in one SQLite file."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec import structs

from ai.genome import Genome
from ai.library import Driver
from ai.search import Settings
from ai.training import Checkpoint
from assets.files import InputError, NewerFormatError
from assets.folders import data_folder
from game.storage.saves import set_aside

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
    judged INTEGER NOT NULL,
    checkpoint TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS champions (
    run INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    waypoints TEXT NOT NULL,
    PRIMARY KEY (run, generation)
);
CREATE TABLE IF NOT EXISTS options (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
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
    judged: bool  # it ended with a verdict, and was not cut short


def driver_id(run_id: int) -> str:
    return f"run-{run_id}"


def is_remembered(generation: int) -> bool:
    """Whether a generation's champion is kept: the first 128, then 64 in each doubling, as change slows."""
    return generation % (1 << max(generation.bit_length() - 7, 0)) == 0


class Database:
    """Each call has its own connection and transaction, so threads and processes can share the file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "evolap.sqlite"

    def set_aside_if_damaged(self) -> str:
        """What to tell the player, if anything. A file that is only busy, locked or newer is not damaged."""
        try:
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=rw", timeout=0.2, uri=True)) as db:
                (found,) = db.execute("PRAGMA user_version").fetchone()
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone() if found <= FORMAT else ("ok",)
        except sqlite3.OperationalError:
            return ""
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        return "" if verdict == "ok" else f"{self.path} is damaged ({verdict[:80]}). {set_aside(self.path)}"

    def save_run(self, run_id: int | None, checkpoint: Checkpoint, driver: Driver, judged: bool) -> tuple[int, Driver]:
        """Store a checkpoint with its best driver. Returns the run's id, new if none was given, and the driver."""
        with self._open() as db:
            row = (driver.track, driver.car, _encode(checkpoint.settings), driver.generation, time.time(), judged)
            saved = db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (run_id, *row, _encode(checkpoint)))
            run_id = run_id or saved.lastrowid or 0
            before = _driver(db, driver_id(run_id))
            driver = structs.replace(driver, id=driver_id(run_id), name=before.name if before else "")
            _store(db, driver)
            if is_remembered(driver.generation):
                champion = (run_id, driver.generation, _encode(driver.waypoints))
                db.execute("REPLACE INTO champions VALUES (?, ?, ?)", champion)
            return run_id, driver

    def runs(self, track: str, car: str) -> list[SavedRun]:
        """The most recently saved first."""
        return self._runs("track = ? AND car = ?", track, car)

    def run_of(self, driver: str) -> SavedRun | None:
        """The run that bred the driver with this id, if it was bred here."""
        return next(iter(self._runs("'run-' || id = ?", driver)), None)

    def checkpoint(self, run_id: int) -> Checkpoint:
        with self._open() as db:
            for (text,) in db.execute("SELECT checkpoint FROM runs WHERE id = ?", (run_id,)):
                return msgspec.json.decode(text, type=Checkpoint)
        raise InputError(f"run {run_id} has been deleted")

    def champions(self, run_id: int) -> dict[int, Genome]:
        """By generation, oldest first."""
        query = "SELECT generation, waypoints FROM champions WHERE run = ? ORDER BY generation"
        with self._open() as db:
            return {number: np.array(msgspec.json.decode(text)) for number, text in db.execute(query, (run_id,))}

    def pairs(self) -> list[tuple[str, str]]:
        """Each track and car that has a driver."""
        with self._open() as db:
            return db.execute("SELECT DISTINCT track, car FROM drivers ORDER BY track, car").fetchall()

    def drivers(self, track: str, car: str) -> list[Driver]:
        with self._open() as db:
            rows = db.execute("SELECT driver FROM drivers WHERE track = ? AND car = ? ORDER BY rowid", (track, car))
            return [msgspec.json.decode(text, type=Driver) for (text,) in rows]

    def driver(self, name: str) -> Driver | None:
        with self._open() as db:
            return _driver(db, name)

    def add_driver(self, driver: Driver) -> None:
        with self._open() as db:
            _store(db, driver)

    def save_times(self, timed: Driver) -> None:
        """Nothing is saved if the driver has gone, or has evolved further, since it was read."""
        with self._open(write=True) as db:
            if (now := _driver(db, timed.id)) and now.waypoints == timed.waypoints:
                _store(db, structs.replace(timed, name=now.name))

    def rename(self, driver: str, name: str) -> None:
        with self._open(write=True) as db:
            if found := _driver(db, driver):
                _store(db, structs.replace(found, name=name))

    def delete(self, driver: str) -> None:
        """A driver, with the run that bred it."""
        with self._open() as db:
            db.execute("DELETE FROM drivers WHERE id = ?", (driver,))
            db.execute("DELETE FROM runs WHERE 'run-' || id = ?", (driver,))
            db.execute("DELETE FROM champions WHERE 'run-' || run = ?", (driver,))

    def option(self, name: str) -> str | None:
        if not self.path.exists():
            return None
        with self._open() as db:
            return next((value for (value,) in db.execute("SELECT value FROM options WHERE name = ?", (name,))), None)

    def set_option(self, name: str, value: str) -> None:
        with self._open() as db:
            db.execute("REPLACE INTO options VALUES (?, ?)", (name, value))

    def signature(self) -> str:
        """A random mark of this data folder, which keeps its files apart from other players' in a shared one."""
        with self._open() as db:
            db.execute("INSERT OR IGNORE INTO options VALUES ('signature', ?)", (secrets.token_hex(4),))
        return self.option("signature") or ""

    def _runs(self, condition: str, *values: str) -> list[SavedRun]:
        query = f"SELECT id, track, car, settings, generation, judged FROM runs WHERE {condition}"
        with self._open() as db:
            rows = db.execute(f"{query} ORDER BY saved_at DESC, id DESC", values)
            return [
                SavedRun(run_id, track, car, msgspec.json.decode(settings, type=Settings), generation, bool(judged))
                for run_id, track, car, settings, generation, judged in rows
            ]

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """`write` locks the file from the start, for a change that depends on what is read."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=20)) as db:
                (found,) = db.execute("PRAGMA user_version").fetchone()
                if found > FORMAT:
                    raise NewerFormatError(f"{self.path}: format {found} needs a newer Evolap; it was left untouched")
                if found == 0:
                    db.executescript(_SCHEMA)
                with db:
                    if write:
                        db.execute("BEGIN IMMEDIATE")
                    yield db
        except (OSError, sqlite3.Error, msgspec.DecodeError, UnicodeEncodeError) as error:
            raise InputError(f"cannot use {self.path}: {error}") from error


def _driver(db: sqlite3.Connection, name: str) -> Driver | None:
    row = db.execute("SELECT driver FROM drivers WHERE id = ?", (name,)).fetchone()
    return msgspec.json.decode(row[0], type=Driver) if row else None


def _store(db: sqlite3.Connection, driver: Driver) -> None:
    db.execute("REPLACE INTO drivers VALUES (?, ?, ?, ?)", (driver.id, driver.track, driver.car, _encode(driver)))


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()
