"""What all of the player's files have in common: a bad one never stops the game, and is never lost."""

import itertools
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from assets.files import InputError, NewerFormatError

T = TypeVar("T")

Report = Callable[[str], object]
"""Tells the player about a problem."""


def read_save(path: Path, read: Callable[[Path], T], report: Report | None = None) -> T | None:
    """The file's content, or None. A damaged file is set aside, but only if there is a `report` to say so to."""
    try:
        return read(path)
    except InputError as error:
        if report and not isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
            damaged = not isinstance(error, NewerFormatError) and not isinstance(error.__cause__, OSError)
            report(f"{error}. {set_aside(path) if damaged else 'It was left as it is.'}")
        return None


def set_aside(path: Path) -> str:
    """Rename a damaged file, and say what became of it."""
    try:
        spares = (path.with_name(f"{path.stem}.damaged-{n}{path.suffix}") for n in itertools.count(1))
        return f"It was kept as {path.rename(next(spare for spare in spares if not spare.exists())).name}."
    except OSError:
        return "It was left as it is."


def unique_stem() -> str:
    """A file name that sorts by time, and that another copy of the game will not choose too."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def saves_in(folder: Path, suffix: str) -> list[Path]:
    """In order of name, without those that were set aside."""
    try:
        return sorted(path for path in folder.iterdir() if path.suffix == suffix and ".damaged-" not in path.name)
    except OSError:
        return []


class Saver:
    """Runs saves one after another on a thread of its own, so that no frame waits for the disk."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "saving")
        self._jobs: list[Future[object]] = []

    def submit(self, job: Callable[[], object]) -> None:
        self._jobs.append(self._thread.submit(job))

    def check(self) -> None:
        """Raise the error of the first finished job that had one."""
        while self._jobs and self._jobs[0].done():
            self._jobs.pop(0).result()

    def wait(self) -> None:
        if self._jobs:
            self._jobs[-1].exception()
