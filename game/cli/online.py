"""The `serve` and `join` commands. The parser imports this only when one is run."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs, to_builtins

from ai.bots.bot import AnyDriver
from ai.library import Driver
from assets.files import InputError
from game.cli.racing import guest_named, results_table, with_race_options
from game.cli.report import INTERRUPTED, Report, one_line, warn
from game.jobs import Jobs
from game.launch import play
from game.online.addresses import Address
from game.online.client import REASONS, Client, Invitation
from game.online.codes import new_code
from game.online.driving import Readings, drive_races
from game.online.link import new_loop
from game.online.messages import Entry, Final
from game.online.pool import HostPool
from game.online.server import Server
from game.race.field.levels import DEFAULT_DIFFICULTY
from game.race.setup import RaceSetup, new_seed
from game.storage.brains import read_driver_file
from game.storage.drivers import suits_track
from game.storage.preferences import load_preferences
from game.storage.shared import Shared
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

if TYPE_CHECKING:
    from game.app import App

STRAGGLERS_S = 30.0
"""Once enough players are ready, `serve` waits this long for the others."""
_LOOK_S = 0.1


def serve(options: Namespace) -> Report:
    seed = new_seed() if options.seed is None else options.seed
    laps, difficulty = options.laps or RaceSetup.laps, options.difficulty or DEFAULT_DIFFICULTY
    track, model = load_track(options.track), load_car(options.car)
    setup = RaceSetup(track, model, laps, options.rivals, difficulty, seed, damage=not options.no_damage)
    setup = with_race_options(setup, options)
    finals: list[Final] = []
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(_serve(setup, options, finals))
    except KeyboardInterrupt:
        return _report(finals)._replace(status=INTERRUPTED)
    return _report(finals)


async def _serve(setup: RaceSetup, options: Namespace, finals: list[Final]) -> None:
    server = Server(options.name, options.code or new_code(), _say)
    server.starts_itself = True
    async with server.listening(options.host, options.port) as port:
        _say(f"Listening on {Address(options.host, port)}. The code is {server.gate.code}.")
        await server.pick(setup)
        while len(finals) != options.races:
            await _wait_for_players(server, options.players)
            finals.append(await server.race())
            _say(f"{finals[-1].results[0].name} wins race {len(finals)}.")


async def _wait_for_players(server: Server, wanted: int) -> None:
    """Wait until enough players are ready, and any others have had `STRAGGLERS_S` to get ready."""
    waited_s = 0.0
    while True:
        await asyncio.sleep(_LOOK_S)
        ready = [entry.presence == "ready" for entry in server.members.entries().values()]
        waited_s = waited_s + _LOOK_S if sum(ready) >= wanted else 0.0
        if waited_s and (all(ready) or waited_s > STRAGGLERS_S):
            return


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


def _report(finals: Sequence[Final]) -> Report:
    tables = []
    for final in finals:
        has_stops = any(each.stops for each in final.results)
        has_rain = any("wet" in each.tyres for each in final.results)
        tables.append(results_table(final.results, has_stops, has_rain))
    return Report({"races": [{"results": to_builtins(final.results)} for final in finals]}, "\n\n".join(tables))


@contextmanager
def connected(address: Address, code: str) -> Iterator[Client]:
    with closing(Jobs()) as jobs:
        client = Client(jobs, Invitation(address, code))
        try:
            client.wait_until_in()
            yield client
        finally:
            client.close()
            client.wait_until_closed()


@contextmanager
def pooling(address: Address, code: str) -> Iterator[Shared]:
    with connected(address, code) as client:
        yield partial(HostPool, client)


def _join_in_window(options: Namespace, app: "App") -> None:
    from game.screens.online import lobby

    lobby.join(app, Invitation(options.address, options.code), options.car or "", options.name or "")


def _driver_for(options: Namespace, client: Client, course: Course) -> AnyDriver:
    """The driver that `--driver` names.

    A track that only the host has gets another id on this computer, so a driver file may name it by the host's id.
    """
    name = options.driver or "balanced"
    if client.programme and Path(name).suffix.lower() == ".json":
        driver = read_driver_file(Path(name))
        if isinstance(driver, Driver) and driver.track and suits_track(driver, client.programme.track):
            return structs.replace(driver, track="")
    return guest_named(name, course, options)


def join(options: Namespace) -> Report:
    identity = load_preferences().values.identity
    identity = structs.replace(identity, name=options.name or identity.name)
    if not options.headless:
        if options.driver or options.races:
            raise InputError("--driver and --races need --headless")
        return Report(None, "", play(opening=partial(_join_in_window, options)))

    finals: list[Final] = []
    readings = Readings()
    with connected(options.address, options.code) as client:
        driver_for = partial(_driver_for, options, client)
        with suppress(KeyboardInterrupt):
            for final in drive_races(client, Entry(identity, car=options.car or ""), driver_for, readings):
                finals.append(final)
                if len(finals) == options.races:
                    break
        ended = client.ended
    if len(finals) == options.races or ended == REASONS["closed"]:
        status = 0
    elif ended:
        warn(ended)
        status = 1
    else:
        status = INTERRUPTED
    report = _report(finals)
    return Report(report.data | readings.summary(), report.text, status)
