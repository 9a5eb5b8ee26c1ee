"""The data folder, and the one policy for every file that the game keeps in it.

| A file that is | |
| --- | --- |
| Damaged | is renamed to `NAME.damaged-N`, and counts as missing |
| Newer | is neither read nor changed. This version keeps its own beside it, as `NAME.format-N` |
| Unwritable | keeps its old content. The save is held, and `retry` tries it again |
| Changed by another process | is read again for each `update`, so the change is made to what is there now |

The player is told through `take_messages`.
"""

import gc
import itertools
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from assets.files import (
    DRAFT_NAME,
    InputError,
    Migration,
    NewerFormatError,
    WriteError,
    read_json,
    remove_file,
    to_json,
    when_free,
    write_file,
)
from assets.folders import data_folder

T = TypeVar("T")
Save = Callable[[], object]
"""Work that writes the player's files. Whoever is handed one decides on which thread it runs."""

FOLDERS = (
    "arena",
    "brains",
    "cache",
    "careers",
    "cars",
    "championships",
    "daily",
    "drafts",
    "endurance",
    "exports",
    "ghosts",
    "laps",
    "replays",
    "rivals",
    "tracks",
)
"""The folders that the game writes in. It leaves any other folder in `EVOLAP_HOME` alone."""
ABANDONED_AFTER_S = 60.0
"""A half-written file that is this old belongs to no living process."""
_SPARE_NAME = re.compile(r"\.(damaged|format)-\d+$")


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A kind of file. `read` raises `InputError` for a damaged one, and `NewerFormatError` for a newer one."""

    version: int
    read: Callable[[Path], T]
    encode: Callable[[T], bytes] = to_json


def json_kind(struct: type[T], version: int, migrations: Sequence[Migration] = ()) -> Kind[T]:
    """`migrations[0]` turns the fields of format 1 into those of format 2, and so on."""
    if "format" not in getattr(struct, "__struct_fields__", ()):
        raise TypeError(f"{struct.__name__} needs a field `format` whose default is its version")
    return Kind(version, partial(read_json, kind=struct, version=version, migrations=migrations))


class Store:
    """Any thread may use a store. Its methods take full paths inside `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._messages: deque[str] = deque()
        self._told: set[tuple[str, float]] = set()
        self._unsaved: dict[Path, list[Callable[[], object]]] = {}
        self._failed: set[Path] = set()
        self._unwritten: dict[Path, tuple[Kind[Any], Any]] = {}
        self._writing = threading.RLock()

    @property
    def has_unsaved(self) -> bool:
        """Whether a save that failed is being held."""
        return bool(self._failed)

    def read(self, path: Path, kind: Kind[T]) -> T | None:
        """The file's content, or None if it has none that can be used."""
        held_as, held = self._unwritten.get(path, (None, None))
        if held_as == kind:
            return held
        try:
            return self._open(path, kind)[1]
        except WriteError as error:
            self.tell_once(f"{error}.", path)
            return None

    def read_all(self, folder: Path, suffix: str, kind: Kind[T]) -> dict[Path, T]:
        """The content of each usable file in a folder, in order of name."""
        found = {path: self.read(path, kind) for path in saves_in(folder, suffix)}
        return {path: content for path, content in found.items() if content is not None}

    def write(self, path: Path, kind: Kind[T], content: T) -> None:
        """Replace a file's content. If the write fails, `read` still gives the new content."""
        with self._writing:
            self._unsaved.pop(path, None)
            self._unwritten[path] = kind, content
            self.update(path, kind, lambda _stored: content)

    def update(self, path: Path, kind: Kind[T], change: Callable[[T | None], T]) -> None:
        """Write what `change` makes of the file as it is now. It may refuse by raising `InputError`."""

        def save() -> None:
            place, stored = self._open(path, kind)
            write_file(place, kind.encode(change(stored)))

        self.attempt(path, save)

    def remove(self, path: Path, kind: Kind[Any]) -> None:
        with self._writing:
            self._unsaved.pop(path, None)
            self._unwritten.pop(path, None)
            self.attempt(path, lambda: remove_file(self._open(path, kind)[0]))

    def attempt(self, path: Path, save: Callable[[], object]) -> None:
        """Run a save, after any held saves of the same file. A save that raises `WriteError` is held for `retry`."""
        with self._writing:
            self._unsaved.setdefault(path, []).append(save)
            self._flush(path)

    @contextmanager
    def holding_failures(self) -> Iterator[None]:
        """For work that can go on although a save failed: the save is held, and the player is told."""
        try:
            yield
        except WriteError as error:
            self.tell(f"{error}.")

    def retry(self) -> list[WriteError]:
        """Try the held saves again. Returns why those that are still held failed."""
        failures = []
        with self._writing:
            for path in list(self._unsaved):
                try:
                    self._flush(path)
                except WriteError as error:
                    failures.append(error)
                except InputError as error:
                    self.tell(str(error))
        return failures

    def stand_in(self, path: Path, version: int, error: NewerFormatError) -> Path:
        """Where this version keeps what it would have kept in a newer file."""
        self.tell_once(f"{error}. It was left as it is, and this version keeps its own saves beside it.", path)
        return path.with_stem(f"{path.stem}.format-{version}")

    def set_aside(self, path: Path, error: InputError) -> Path:
        """Rename a damaged file, and return its new path."""
        spares = (path.with_stem(f"{path.stem}.damaged-{number}") for number in itertools.count(1))
        spare = next(spare for spare in spares if not spare.exists())
        try:
            when_free(lambda: path.rename(spare))
        except FileNotFoundError:  # another thread or process found it first, and has said so
            return spare
        except OSError as failure:
            raise WriteError(f"{error}, and cannot be renamed ({failure.strerror}): move it away") from failure
        self.tell(f"{error}. It was kept as {spare.name}, and Evolap goes on without it.")
        return spare

    def tell(self, message: str) -> None:
        self._messages.append(message)

    def tell_once(self, message: str, path: Path | None = None) -> None:
        """For a problem that is met at every look. It is told again if the file at `path` changes."""
        changed_at = 0.0
        with suppress(OSError):
            changed_at = path.stat().st_mtime if path else 0.0
        if (message, changed_at) not in self._told:
            self._told.add((message, changed_at))
            self.tell(message)

    def take_messages(self) -> list[str]:
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def sweep(self) -> None:
        """Delete the half-written files that a killed process left."""
        with suppress(OSError):
            inner = (path for folder in FOLDERS for path in (self.root / folder).rglob(".*.tmp"))
            for path in [*self.root.glob(".*.tmp"), *inner]:
                with suppress(OSError):
                    if DRAFT_NAME.fullmatch(path.name) and path.stat().st_mtime < time.time() - ABANDONED_AFTER_S:
                        path.unlink()

    def _open(self, path: Path, kind: Kind[T]) -> tuple[Path, T | None]:
        """Where to write, and what is there. Raises `WriteError` if what is there can be neither read nor moved."""
        try:
            with _no_collections():
                return path, kind.read(path)
        except NewerFormatError as error:
            return self._open(self.stand_in(path, kind.version, error), kind)
        except InputError as error:
            if isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
                return path, None
            if isinstance(error.__cause__, OSError) and not path.is_dir():
                raise WriteError(str(error)) from error
            self.set_aside(path, error)
            return path, None

    def _flush(self, path: Path) -> None:
        waiting = self._unsaved[path]
        try:
            while waiting:
                save = waiting.pop(0)
                try:
                    save()
                except WriteError:
                    waiting.insert(0, save)
                    self._failed.add(path)
                    raise
        finally:
            if not waiting:
                del self._unsaved[path]
                self._failed.discard(path)
                self._unwritten.pop(path, None)


def store() -> Store:
    """The store of the data folder."""
    return _store_at(data_folder())


@lru_cache(maxsize=4)
def _store_at(root: Path) -> Store:
    return Store(root)


@contextmanager
def _no_collections() -> Iterator[None]:
    """A large file is briefly a great many lists. A garbage collection that walked them would hold up the frames."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def save_all(saves: Sequence[Save]) -> None:
    """Run saves in order. A save that fails is held for a retry, and the later saves are still tried."""
    with ExitStack() as stack:
        for save in reversed(saves):
            stack.callback(save)


def saves_in(folder: Path, suffix: str) -> list[Path]:
    """A folder's saves in order of name, without damaged files and stand-ins."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in paths if path.suffix == suffix and not _SPARE_NAME.search(path.stem)]


def unique_stem() -> str:
    """A file name that sorts by time, and that another copy of the game will not choose too."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
