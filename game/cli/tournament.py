"""The `tournament` command."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs
from tqdm import tqdm

from ai.bots.bot import AnyDriver
from ai.library import MAX_NAME
from ai.parallel.workers import Workers
from assets.files import InputError
from game.cli.report import Report, table_of, warn
from game.race.modes.tournament import MOST_ENTRIES, Finisher, Tournament, run_heat
from game.race.plan import RacePlan
from game.race.replays.saved import SUFFIX, replay_folder
from game.storage.any_driver import find_any_driver
from game.storage.bots import is_bot_file, named_bot
from game.storage.brains import named_brain
from game.storage.exchange import file_stem, read_foreign
from game.storage.names import distinct, name_of
from game.storage.store import unique_stem
from game.storage.upkeep import carry_over
from physics.course import Course
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track

WORTH_WORKERS_M = 12_000
"""Races that add up to less than this distance are over before worker processes would repay their start."""
_HEATS_PER_WORKER = 3
_COLUMNS = ("driver", "points", "wins", "races", "retirements")


def tournament(options: Namespace) -> Report:
    model = load_car(options.car)
    tracks = [load_track(name) for name in options.tracks]
    for track in tracks:
        carry_over(track.layout, [model])
    entries, problems = _entries(options.drivers, tracks, model)
    contest = Tournament(entries, model, options.laps, options.seed)
    heats = [heat for track in tracks for heat in contest.heats(track)]
    if not heats:
        raise InputError(f"nobody can race: {'; '.join([*problems, *contest.problems]) or 'there are no entries'}")
    folder = options.out or replay_folder()
    stamp = unique_stem()
    paths = [
        folder / f"tournament-{stamp}-{number:02}-{file_stem(heat.track.id)}{SUFFIX}"
        for number, heat in enumerate(heats, 1)
    ]
    results = _results(heats, paths, _worker_count(heats, options.workers))
    for heat, result in zip(tqdm(heats, unit="race", leave=False, disable=None), results, strict=True):
        contest.score(heat, result)
    replays = list(map(str, paths))
    problems += contest.problems
    for problem in problems:
        warn(problem)
    standings = [{key: getattr(row, key) for key in _COLUMNS} for row in contest.standings()]
    text = f"{table_of(standings)}\nEach race's replay is in {folder}."
    return Report({"standings": standings, "problems": problems, "replays": replays}, text)


def _worker_count(heats: list[RacePlan], most: int) -> int:
    """How many worker processes to race in. With 0, the races run in this process.

    Races with bots run one at a time, since other races would use up part of a bot's time limit.
    """
    count = min(most, len(heats))
    is_short = sum(heat.laps * heat.track.length_m for heat in heats) < WORTH_WORKERS_M
    has_bots = any(entrant.is_bot for heat in heats for entrant in heat.entrants)
    return 0 if count == 1 or is_short or has_bots else count


def _results(heats: list[RacePlan], paths: list[Path], worker_count: int) -> Iterator[list[Finisher]]:
    """Each heat's result, in order. The heats are handed out a few at a time, so that progress can be shown."""
    jobs = list(zip(heats, paths, strict=True))
    at_a_time = max(_HEATS_PER_WORKER * worker_count, 1)
    with Workers(worker_count) as workers:
        for first in range(0, len(jobs), at_a_time):
            yield from workers.map(run_heat, jobs[first : first + at_a_time])


def _entries(
    given: list[str], tracks: list[Track], model: CarModel
) -> tuple[dict[str, dict[Track, AnyDriver]], list[str]]:
    """Each entry's driver for each track, by the entry's name; and the problems of entries that cannot be read."""
    names = [each for name in given for each in _files_in(name)]
    if len(names) > MOST_ENTRIES:
        raise InputError(f"--drivers: {len(names)} entries are more than the limit of {MOST_ENTRIES}")
    found = []
    problems = []
    for name in names:
        try:
            found.append({track: _driver(name, Course(track, model)) for track in tracks})
        except InputError as error:
            problems.append(f"left out: {error}")
    names = distinct(name_of(selves[tracks[0]]) for selves in found)
    return dict(zip(names, found, strict=True)), problems


def _files_in(name: str) -> Iterator[str]:
    """A folder's driver files and bots, or else the name itself."""
    if not os.path.isdir(name):  # noqa: PTH112 (accepts names too long to be a folder)
        yield name
        return
    for path in sorted(Path(name).glob("*")):
        if is_bot_file(path) or (path.suffix.lower() == ".json" and not path.name.startswith(".")):
            yield str(path)


def _driver(name: str, course: Course) -> AnyDriver:
    if bot := named_bot(name):
        return bot
    if os.path.isfile(name):  # noqa: PTH113 (as above)
        return named_brain(name, course.model.id) or read_foreign(Path(name))
    return structs.replace(find_any_driver(name, course), name=name[:MAX_NAME])
