"""An SQLite file under the store's policy, with its versions and migrations."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from assets.files import InputError, NewerFormatError, WriteError, refuse_newer
from game.storage.store import store

T = TypeVar("T")
Connection = sqlite3.Connection
Migration = Sequence[str]
"""The statements that turn one format into the next. The first starts from nothing."""

BUSY_WAIT_S = 20.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_replacing = threading.Lock()


class SqliteFile:
    """Each call has its own connection and transaction, so threads and processes can share the file."""

    def __init__(self, path: Path, holds: str, migrations: Sequence[Migration], after_salvage: Migration = ()) -> None:
        """`holds` names its content for the player."""
        self._holds = holds
        self._path = path
        self._migrations = migrations
        self._after_salvage = after_salvage

    def read(self, query: Callable[[Connection], T]) -> T:
        """A file that is not there yet reads as one with empty tables, and is not made."""
        return self._transact(self._path, query, writing=False)

    def write(self, change: Callable[[Connection], T]) -> T:
        """The file is locked from the start, so the change may depend on what it reads."""
        return self._transact(self._path, change, writing=True)

    def check(self) -> None:
        """Look through the whole file for damage, which otherwise only shows when a query meets it."""

        def look(db: Connection) -> None:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise _DamagedError(" ".join(verdict.split())[:80])

        self.read(look)

    def _transact(self, path: Path, work: Callable[[Connection], T], writing: bool) -> T:
        identity = _identity(path)
        try:
            with closing(self._connect(path, writing)) as db, db:
                if writing:
                    db.execute("BEGIN IMMEDIATE")
                return work(db)
        except NewerFormatError as error:
            return self._transact(store().stand_in(path, len(self._migrations), error), work, writing)
        except (OSError, sqlite3.Error, _DamagedError) as error:
            if isinstance(error, _DamagedError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                with _replacing:
                    if _identity(path) == identity:  # or else someone has replaced it already
                        self._replace_damaged(path, error)
                return self._transact(path, work, writing)
            raise (WriteError if writing else InputError)(f"cannot use {path}: {error}") from error
        except UnicodeEncodeError as error:
            raise InputError(f"cannot use {path}: {error}") from error

    def _connect(self, path: Path, writing: bool) -> Connection:
        existed = path.exists()
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(path if existed or writing else ":memory:", timeout=BUSY_WAIT_S)
        try:
            if not writing and 0 < _version_of(db) < len(self._migrations):
                db = _copy_in_memory(db)  # the file may be read-only, and only a write needs it changed
            if self._migrate(db, path) == 0 and existed:
                store().tell(f"{path} was empty, so {self._holds} start again from none.")
        except BaseException:
            db.close()
            raise
        return db

    def _migrate(self, db: Connection, path: Path) -> int:
        """Bring the file to the latest format, and return the one that it had: 0 for none."""
        latest = len(self._migrations)
        found = _version_of(db)
        refuse_newer(path, found, latest)
        if found == latest:
            return found
        with db:
            db.execute("BEGIN IMMEDIATE")
            found = _version_of(db)  # another process may have been quicker
            for migration in self._migrations[found:]:
                for statement in migration:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {latest}")
        return found

    def _replace_damaged(self, path: Path, error: Exception) -> None:
        """Set the file aside, and start a new one with the rows that can still be read."""
        complaint = f"{path} is damaged ({error}). Some or all of {self._holds} could not be read from it"
        damaged = store().set_aside(path, InputError(complaint))
        with suppress(sqlite3.Error, OSError), closing(sqlite3.connect(damaged)) as old:
            old.execute("PRAGMA writable_schema = ON")  # which lets SQLite read a file that was cut short
            if tables := old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                self._salvage(old, [name for (name,) in tables], path)

    def _salvage(self, old: Connection, tables: list[str], path: Path) -> None:
        with closing(self._connect(path, writing=True)) as new, new:
            known = {name for (name,) in new.execute("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'")}
            for table in known.intersection(tables):
                with suppress(sqlite3.Error):
                    for row in old.execute(f"SELECT * FROM {table}"):
                        new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            for statement in self._after_salvage:
                new.execute(statement)


class _DamagedError(Exception):
    """Damage that SQLite does not raise an error for."""


def _copy_in_memory(db: Connection) -> Connection:
    copy = sqlite3.connect(":memory:")
    db.backup(copy)
    db.close()
    return copy


def _identity(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


def _version_of(db: Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]
