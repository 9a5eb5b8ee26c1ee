"""The player's drivers and training runs, in one SQLite file."""

import json
import secrets
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from ai.library import Driver
from ai.runs.checkpoint import Checkpoint
from ai.search.census import Census
from ai.search.method import Settings
from ai.waypoints.genome import Genome
from ai.waypoints.stored import StoredGenome, Waypoints
from assets.files import InputError
from game.storage.sqlite_file import Connection, SqliteFile
from game.storage.store import store

T = TypeVar("T")

_FORMAT_1 = (
    """CREATE TABLE IF NOT EXISTS runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        track TEXT NOT NULL,
        car TEXT NOT NULL,
        settings TEXT NOT NULL,
        generation INTEGER NOT NULL,
        saved_at REAL NOT NULL,
        judged INTEGER NOT NULL,
        checkpoint TEXT NOT NULL
    )""",
    """CREATE TABLE IF NOT EXISTS champions (
        run INTEGER NOT NULL,
        generation INTEGER NOT NULL,
        waypoints TEXT NOT NULL,
        PRIMARY KEY (run, generation)
    )""",
    """CREATE TABLE IF NOT EXISTS options (
        name TEXT PRIMARY KEY,
        value TEXT NOT NULL
    )""",
    """CREATE TABLE IF NOT EXISTS drivers (
        id TEXT PRIMARY KEY,
        track TEXT NOT NULL,
        car TEXT NOT NULL,
        driver TEXT NOT NULL
    )""",
)
_FORMAT_2 = (
    """CREATE TABLE IF NOT EXISTS censuses (
        run INTEGER NOT NULL,
        generation INTEGER NOT NULL,
        census BLOB NOT NULL,
        PRIMARY KEY (run, generation)
    )""",
)
_FORMAT_3 = ()
"""Format 3 has the tables of format 2. Its drivers and runs may have a set-up and a weather."""
MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
RECENT_CENSUSES = 128
"""The censuses of this many latest generations are all kept. An older one is kept if it `is_remembered`."""
_RESERVE_RUN_IDS = (
    "DELETE FROM sqlite_sequence",
    """INSERT INTO sqlite_sequence SELECT 'runs', coalesce(max(id), 0) FROM (
        SELECT id FROM runs
        UNION SELECT run FROM champions
        UNION SELECT run FROM censuses
        UNION SELECT CAST(substr(id, 5) AS INTEGER) FROM drivers WHERE id LIKE 'run-%'
    )""",
)
"""After a salvage: a driver may have outlived its run, and a new run must not take its id."""
_FINGERPRINTS_IN_USE = """SELECT DISTINCT json_extract(driver, '$.fingerprint'), json_extract(driver, '$.timed_with')
    FROM drivers WHERE json_valid(driver)"""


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
    every = 1 << max(generation.bit_length() - 7, 0)
    return generation % every == 0


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = SqliteFile(self.path, "your drivers and training runs", MIGRATIONS, _RESERVE_RUN_IDS)

    def check(self) -> None:
        self._file.check()

    def require_writable(self) -> None:
        """Raise an error if nothing can be saved, so that a run fails at its start and not a generation later."""
        self._file.write(lambda _db: None)

    def save_run(
        self, run_id: int | None, checkpoint: Checkpoint, driver: Driver, judged: bool, census: Census | None = None
    ) -> tuple[int, Driver]:
        """Store a checkpoint with its best driver, unless another process has taken the run further.

        Returns the run's id, new if none was given, and its driver as that is stored now.
        """

        def save(db: Connection) -> tuple[int, Driver]:
            before = self._driver(db, driver_id(run_id)) if run_id else None
            reached = db.execute("SELECT generation, judged FROM runs WHERE id = ?", (run_id,)).fetchone()
            if run_id and before and reached and reached > (driver.generation, judged):
                return run_id, before
            about = (driver.track, driver.car, _encode(checkpoint.settings), driver.generation, time.time(), judged)
            row = db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (run_id, *about, _encode(checkpoint)))
            saved_id = run_id or row.lastrowid or 0
            saved = structs.replace(driver, id=driver_id(saved_id), name=before.name if before else driver.name)
            _put_driver(db, saved)
            if is_remembered(driver.generation):
                champion = (saved_id, driver.generation, _encode(StoredGenome.of(driver.genome)))
                db.execute("REPLACE INTO champions VALUES (?, ?, ?)", champion)
            if census:
                _put_census(db, saved_id, census)
            return saved_id, saved

        return self._file.write(save)

    def runs(self, track: str, car: str) -> list[SavedRun]:
        """The most recently saved first."""
        return self._runs("track = ? AND car = ?", track, car)

    def run_of(self, driver: str) -> SavedRun | None:
        """The run that bred the driver with this id, if it was bred here."""
        return next(iter(self._runs("'run-' || id = ?", driver)), None)

    def checkpoint(self, run_id: int) -> Checkpoint:
        for (text,) in self._rows("SELECT checkpoint FROM runs WHERE id = ?", run_id):
            if checkpoint := self._decode(text, Checkpoint):
                return checkpoint
        raise InputError(f"run {run_id} has been deleted, or is damaged")

    def champions(self, run_id: int) -> dict[int, Genome]:
        """A run's champions by generation, the oldest first."""
        rows = self._rows("SELECT generation, waypoints FROM champions WHERE run = ? ORDER BY generation", run_id)
        genomes = {}
        for generation, text in rows:
            if row := self._decode(text, StoredGenome | Waypoints):  # the first release stored only the waypoints
                genomes[generation] = (row if isinstance(row, StoredGenome) else StoredGenome(waypoints=row)).genome
        return genomes

    def census(self, run_id: int, generation: int) -> Census | None:
        for (blob,) in self._rows("SELECT census FROM censuses WHERE run = ? AND generation = ?", run_id, generation):
            try:
                return msgspec.msgpack.decode(zlib.decompress(blob), type=Census)
            except (zlib.error, msgspec.DecodeError, TypeError) as error:
                self._pass_over(error)
        return None

    def censuses_back_from(self, run_id: int, generation: int) -> Iterator[Census]:
        """A generation's census, and then each earlier one, until one is missing."""
        while census := self.census(run_id, generation):
            yield census
            generation -= 1

    def all_drivers(self) -> list[Driver]:
        """The most recently saved first."""
        return self._drivers(self._rows("SELECT driver FROM drivers ORDER BY rowid DESC"))

    def pairs(self) -> list[tuple[str, str]]:
        """Each track and car that has a driver."""
        return self._rows("SELECT DISTINCT track, car FROM drivers ORDER BY track, car")

    def drivers(self, track: str, car: str) -> list[Driver]:
        return self._drivers(
            self._rows("SELECT driver FROM drivers WHERE track = ? AND car = ? ORDER BY rowid", track, car)
        )

    def drivers_on(self, track: str) -> list[Driver]:
        """The drivers for a track, in order of car and then as they were saved."""
        return self._drivers(self._rows("SELECT driver FROM drivers WHERE track = ? ORDER BY car, rowid", track))

    def drivers_with_ids(self, ids: Sequence[str]) -> list[Driver]:
        """The drivers with these ids, in order of track and car and then as they were saved."""
        query = "SELECT driver FROM drivers WHERE id IN (SELECT value FROM json_each(?)) ORDER BY track, car, rowid"
        return self._drivers(self._rows(query, json.dumps(ids)))

    def driver(self, name: str) -> Driver | None:
        return self._file.read(lambda db: self._driver(db, name))

    def add_driver(self, *drivers: Driver) -> None:
        def save(db: Connection) -> None:
            for driver in drivers:
                _put_driver(db, driver)

        self._change(save)

    def save_times(self, *drivers: Driver) -> None:
        """Save drivers' times, except for a driver that has been deleted or has evolved further since it was read."""

        def save(db: Connection) -> None:
            for timed in drivers:
                stored = self._driver(db, timed.id)
                if stored and stored.waypoints == timed.waypoints:
                    _put_driver(db, structs.replace(timed, name=stored.name))

        self._change(save)

    def rename(self, driver: str, name: str) -> None:
        def save(db: Connection) -> None:
            if stored := self._driver(db, driver):
                _put_driver(db, structs.replace(stored, name=name))

        self._change(save)

    def delete(self, driver: str) -> None:
        """Delete a driver, and the run that bred it."""

        def save(db: Connection) -> None:
            db.execute("DELETE FROM drivers WHERE id = ?", (driver,))
            db.execute("DELETE FROM runs WHERE 'run-' || id = ?", (driver,))
            db.execute("DELETE FROM champions WHERE 'run-' || run = ?", (driver,))
            db.execute("DELETE FROM censuses WHERE 'run-' || run = ?", (driver,))

        self._change(save)

    def replace_fingerprints(self, renamed: Mapping[str, str]) -> None:
        """Rename fingerprints in drivers and checkpoints. Nothing is written unless a driver has an old fingerprint."""
        in_use = {each for row in self._rows(_FINGERPRINTS_IN_USE) for each in row}
        for old in in_use.intersection(renamed):
            quoted = {"old": f'"{old}"', "new": f'"{renamed[old]}"'}

            def save(db: Connection, quoted: dict[str, str] = quoted) -> None:
                for table, column in (("drivers", "driver"), ("runs", "checkpoint")):
                    change = f"{column} = replace({column}, :old, :new)"
                    db.execute(f"UPDATE {table} SET {change} WHERE instr({column}, :old)", quoted)

            self._change(save)

    def option(self, name: str, kind: type[T]) -> T | None:
        rows = self._rows("SELECT value FROM options WHERE name = ?", name)
        return self._decode(rows[0][0], kind) if rows else None

    def update_option(self, name: str, kind: type[T], change: Callable[[T | None], T]) -> None:
        def save(db: Connection) -> None:
            row = db.execute("SELECT value FROM options WHERE name = ?", (name,)).fetchone()
            stored = self._decode(row[0], kind) if row else None
            db.execute("REPLACE INTO options VALUES (?, ?)", (name, _encode(change(stored))))

        self._change(save)

    def signature(self) -> str:
        """A random mark of this data folder, which keeps its files apart from other players' in a shared one."""

        def find(db: Connection) -> str:
            db.execute("INSERT OR IGNORE INTO options VALUES ('signature', ?)", (secrets.token_hex(4),))
            return db.execute("SELECT value FROM options WHERE name = 'signature'").fetchone()[0]

        return self._file.write(find)

    def _change(self, change: Callable[[Connection], object]) -> None:
        store().attempt(self.path, lambda: self._file.write(change))

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._file.read(lambda db: db.execute(query, values).fetchall())

    def _runs(self, condition: str, *values: str) -> list[SavedRun]:
        columns = "id, track, car, settings, generation, judged"
        rows = self._rows(f"SELECT {columns} FROM runs WHERE {condition} ORDER BY saved_at DESC, id DESC", *values)
        return [
            SavedRun(run_id, track, car, settings, generation, bool(judged))
            for run_id, track, car, text, generation, judged in rows
            if (settings := self._decode(text, Settings))
        ]

    def _driver(self, db: Connection, name: str) -> Driver | None:
        return next(iter(self._drivers(db.execute("SELECT driver FROM drivers WHERE id = ?", (name,)))), None)

    def _drivers(self, rows: Iterable[tuple[str]]) -> list[Driver]:
        return [driver for (text,) in rows if (driver := self._decode(text, Driver))]

    def _decode(self, text: str, kind: Any) -> Any:
        """A row that makes no sense is passed over, and left where it is."""
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, TypeError) as error:
            self._pass_over(error)
            return None

    def _pass_over(self, error: Exception) -> None:
        store().tell_once(f"An entry of {self.path} is damaged ({error}), and was passed over.")


def database() -> Database:
    """The database in the data folder."""
    return Database(store().root / "evolap.sqlite")


def _put_driver(db: Connection, driver: Driver) -> None:
    db.execute("REPLACE INTO drivers VALUES (?, ?, ?, ?)", (driver.id, driver.track, driver.car, _encode(driver)))


def _put_census(db: Connection, run_id: int, census: Census) -> None:
    blob = zlib.compress(msgspec.msgpack.encode(census), 1)
    db.execute("REPLACE INTO censuses VALUES (?, ?, ?)", (run_id, census.generation, blob))
    no_longer_recent = census.generation - RECENT_CENSUSES
    if not is_remembered(no_longer_recent):
        db.execute("DELETE FROM censuses WHERE run = ? AND generation = ?", (run_id, no_longer_recent))


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()
