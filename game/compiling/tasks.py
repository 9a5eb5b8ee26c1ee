"""The groups of kernels that are compiled together, and which of them the cache holds."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from assets.files import InputError, write_file
from physics.compiling.cache_folder import read_checked, with_checksum


class Task(NamedTuple):
    """The numbers only share out the work and weigh its progress, so they need not be exact."""

    name: str  # of the function in `game.compiling.rehearsals` that uses its kernels
    cost_s: float  # processor time on a slow computer
    functions: int  # how many numba compiles for it, helpers included


SOUND = Task("sound", 4, 28)
FIRST_RACE = (
    SOUND,
    Task("pilots", 12, 113),
    Task("physics", 11, 105),
    Task("ground", 6, 34),
    Task("trials", 4, 30),
    Task("car_art", 1, 7),
    Task("wreckage", 1, 10),
)
LATER = (
    Task("strategy", 6, 50),
    Task("arena", 5, 34),
    Task("endurance", 1, 12),
    Task("bots", 2, 10),
    Task("brains", 6, 24),
)
"""These use the first race's kernels too, so they start after it is ready."""


def share_out(tasks: Sequence[Task], processes: int) -> list[list[Task]]:
    """A list for each process, about equal in cost. The sound comes first, since the menu waits for it."""
    shares: list[list[Task]] = [[] for _ in range(min(processes, len(tasks)))]
    for task in sorted(tasks, key=lambda task: (task != SOUND, -task.cost_s)):
        lightest = min(shares, key=total_cost_s)
        lightest.append(task)
    return shares


def total_cost_s(tasks: Sequence[Task]) -> float:
    return sum(task.cost_s for task in tasks)


def write_receipt(name: str, cache: Path) -> None:
    """Note that a task is done, by listing the kernels' files as they stand."""
    listing = "\n".join(sorted(_intact_files(cache)))
    with suppress(InputError):
        write_file(_receipt(name, cache), with_checksum(listing.encode(errors="replace")))


def still_to_do(tasks: Sequence[Task], cache: Path) -> list[Task]:
    """Those that were never done, or that have had a file damaged or removed since."""
    present = _intact_files(cache)

    def is_done(task: Task) -> bool:
        listing = read_checked(_receipt(task.name, cache))
        return listing is not None and present.issuperset(listing.decode().splitlines())

    return [task for task in tasks if not is_done(task)]


def _receipt(name: str, cache: Path) -> Path:
    return cache / "compiled" / f"{name}.txt"


def _intact_files(cache: Path) -> set[str]:
    return {path.relative_to(cache).as_posix() for path in cache.glob("*/*.nb[ic]") if read_checked(path)}
