"""Truncate, empty and mark newer each kind of file in the data folder, and then use the game.

A case passes if the player is told, the file's bytes are still there, no other file suffers, and the features that use
the file work to their end and save. The first case of each harm does it to every file at once, the cache too.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pygame

from assets.files import write_file
from assets.folders import CIRCUITS, ROOT
from benchmarks.save_kinds import mark_newer
from benchmarks.tour import Tour
from game.career.saved import CAREERS
from game.career.seasons import new_career
from game.cli.report import table
from game.screens.loading import load_game
from game.storage.identity import DEFAULT_IDENTITY
from game.storage.store import store
from game.widgets.notices import Notices
from physics.compiling.cache_folder import CACHE
from tracks.track import track_ids

RELEASED = ROOT / "tests" / "released" / "format-1"
EVERYTHING = "everything at once"
MINE = "mine"


class Target(NamedTuple):
    pattern: str
    legs: tuple[str, ...]  # of the tour; none means all


TARGETS = {
    EVERYTHING: Target("**/*.*", ()),
    "settings": Target("settings.json", ("options",)),
    "database": Target("evolap.sqlite", ("lab",)),
    "track": Target("tracks/*.json", ("editor",)),
    "waypoints": Target("tracks/waypoints/*.json", ("editor",)),
    "draft": Target("drafts/*.json", ("editor",)),
    "rivals": Target("rivals/*.json", ("time trial",)),
    "laps": Target("laps/mine-*/*.json", ("time trial",)),
    "championship": Target("championships/*.json", ("championship",)),
    "career": Target("careers/*.json", ("career",)),
    "replay": Target("replays/*.replay", ("watch",)),
    "endurance": Target("endurance/*.json", ("endurance",)),
    "arena": Target("arena/*.json", ("arena",)),
}
HARMS: dict[str, Callable[[Path], object]] = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "newer": mark_newer,
}


def play(legs: list[str]) -> None:
    """In a process of its own, on the data folder that the environment names. It prints what the player was told."""
    pygame.display.init()
    window = pygame.Window("Evolap", (640, 360))
    with patch.object(Notices, "add", lambda _notices, text, _warning: print(text)), closing(load_game(window)) as app:
        if MINE in track_ids():
            app.preferences.track = MINE
        tour = Tour(app, linger_s=0, circuit_file=CIRCUITS / "speedway.json")
        for leg in legs or tour.legs:
            tour.walk(leg)
    assert not store().has_unsaved


def _contents(home: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in home.rglob("*.*") if path.is_file() and "cache" not in path.parts}


def run_case(target: Target, harm: str, home: Path) -> list[str]:
    """What went wrong."""
    assert CACHE
    shutil.copytree(RELEASED, home, ignore=shutil.ignore_patterns(".*"))
    write_file(home / "careers" / "own.json", CAREERS.kind.encode(new_career(DEFAULT_IDENTITY, "Mate", 0)))
    cache = CACHE.parent
    if target is TARGETS[EVERYTHING]:
        cache = shutil.copytree(CACHE, home / "cache" / CACHE.name).parent
    harmed = [path for path in home.glob(target.pattern) if path.is_file()]
    for path in harmed:
        HARMS[harm](path)
    before = _contents(home)
    environment = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", **os.environ}
    environment |= {"EVOLAP_HOME": str(home), "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-m", "benchmarks.damage", "--play", *target.legs]
    game = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    after = _contents(home)

    problems = game.stderr.strip().splitlines()[-1:] if game.returncode else []
    if (home / "errors.log").exists():
        problems.append("an unexpected error was logged")
    if not any(path.name in game.stdout for path in harmed):
        problems.append("the player was not told")
    for path, content in before.items():
        if path not in harmed:
            if path.with_stem(f"{path.stem}.damaged-1") in after:
                problems.append(f"{path.name} was taken for damaged")
        elif harm == "newer" and after.get(path) != content:
            problems.append(f"{path.name} was changed")
        elif content and content not in after.values():
            problems.append(f"{path.name} is gone")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--files", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    parser.add_argument("--harms", nargs="+", choices=list(HARMS), default=list(HARMS))
    parser.add_argument("--play", nargs="*", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.play is not None:
        play(options.play)
        return
    rows = []
    for name in options.files:
        results = []
        for harm in options.harms:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                results.append("; ".join(run_case(TARGETS[name], harm, Path(folder, "home"))) or "ok")
            print(f"{name}, {harm}: {results[-1]}", file=sys.stderr)
        rows.append([name, *results])
    print(table(["files", *options.harms], rows))
    raise SystemExit(any(result != "ok" for row in rows for result in row[1:]))


if __name__ == "__main__":
    main()
