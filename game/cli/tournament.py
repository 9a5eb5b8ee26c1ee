"""The `tournament` command."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs
from tqdm import tqdm

from ai.bots.bot import DriverOrBot
from ai.library import MAX_NAME
from assets.files import InputError, write_file
from game.cli.report import Report, table_of, warn
from game.race.modes.tournament import MOST_ENTRIES, Tournament
from game.race.replays.saved import REPLAY, SUFFIX, replay_folder
from game.storage.bots import is_bot_file, named_bot
from game.storage.drivers import find_driver
from game.storage.exchange import file_stem, read_foreign
from game.storage.names import distinct, name_of
from game.storage.store import unique_stem
from game.storage.upkeep import carry_over
from physics.course import Course
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track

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
    replays = []
    for number, heat in enumerate(tqdm(heats, unit="race", leave=False, disable=None), 1):
        path = folder / f"tournament-{stamp}-{number:02}-{file_stem(heat.track.id)}{SUFFIX}"
        write_file(path, REPLAY.encode(contest.run(heat)))
        replays.append(str(path))
    problems += contest.problems
    for problem in problems:
        warn(problem)
    standings = [{key: getattr(tally, key) for key in _COLUMNS} for tally in contest.standings()]
    text = f"{table_of(standings)}\nThe replays of its {len(replays)} races are in {folder}."
    return Report({"standings": standings, "problems": problems, "replays": replays}, text)


def _entries(
    given: list[str], tracks: list[Track], model: CarModel
) -> tuple[dict[str, dict[Track, DriverOrBot]], list[str]]:
    """By name, what each entry drives on each track; and what is wrong with those that cannot be read."""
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


def _driver(name: str, course: Course) -> DriverOrBot:
    if bot := named_bot(name):
        return bot
    if os.path.isfile(name):  # noqa: PTH113 (as above)
        return read_foreign(Path(name))
    return structs.replace(find_driver(name, course), name=name[:MAX_NAME])
