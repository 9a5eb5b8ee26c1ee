"""Hosting from the menu. The host has a process of its own, so that the game's frames and loads never hold up the race.

The player's game joins it as any other does. Its orders go down a private pipe, and never over the network.
"""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, Literal

from assets.files import InputError
from assets.progress import report
from game.jobs import explain
from game.online.addresses import USUAL_PORT
from game.online.fixture import RaceOrCup
from game.online.link import new_loop
from game.online.server import Server
from game.storage.store import store

LISTEN_ON = "0.0.0.0"
"""Every IPv4 network that this computer is on."""
CLOSING_S = 4.0

Order = Literal["owner", "pick", "start", "cut short", "remove"]
_LOOK_S = 0.05


class Hosting:
    """The host's process.

    Making a `Hosting` waits until the host is listening. The host ends when this is closed, or when the game is killed.
    """

    def __init__(self, name: str, code: str, choice: RaceOrCup) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_host, args=(far_end, name, code, LISTEN_ON), name="Evolap host")
        self._process.start()
        far_end.close()
        try:
            while not self._pipe.poll(_LOOK_S):
                report("Opening the game")
            answer = self._pipe.recv()
            if isinstance(answer, str):
                raise InputError(answer)
        except BaseException:
            self.close()
            raise
        self.port: int = answer
        self.order("pick", choice)

    def order(self, order: Order, subject: object = None) -> None:
        with suppress(OSError):  # the host has gone, which its player's client will find too
            self._pipe.send((order, subject))

    def problems(self) -> list[str]:
        """The problems that the host has reported since the last call."""
        found = []
        with suppress(OSError, EOFError):
            while self._pipe.poll():
                found.append(self._pipe.recv())
        return found

    def close(self) -> None:
        self._pipe.close()

    def wait_until_closed(self) -> None:
        self._process.join(CLOSING_S)
        self._process.kill()


def _host(pipe: Connection, name: str, code: str, address: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends the game, and that closes the pipe
    with suppress(EOFError, OSError), asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_obey(pipe, Server(name, code), address))


async def _obey(pipe: Connection, server: Server, address: str) -> None:
    async with AsyncExitStack() as stack:
        try:
            port = await _listen(stack, server, address)
        except InputError as error:
            pipe.send(str(error))
            return
        pipe.send(port)
        racing: asyncio.Task[None] | None = None
        while True:
            for problem in store().take_messages():
                pipe.send(problem)
            if not pipe.poll():
                await asyncio.sleep(_LOOK_S)
                continue
            order, subject = pipe.recv()
            if order == "owner":
                server.owner = subject
            elif order == "pick":
                await _reporting(pipe, server.pick, subject)
            elif order == "start" and (not racing or racing.done()):
                racing = asyncio.create_task(_reporting(pipe, server.race))
            elif order == "cut short":
                server.cut_short()
            elif order == "remove":
                server.remove(subject)


async def _listen(stack: AsyncExitStack, server: Server, address: str) -> int:
    """Listen on the usual port or, if another game has that, on any free port. Returns the port."""
    try:
        return await stack.enter_async_context(server.listening(address, USUAL_PORT))
    except InputError:
        return await stack.enter_async_context(server.listening(address, 0))


async def _reporting(pipe: Connection, work: Callable[..., Any], *arguments: object) -> None:
    """Send any error of the work down the pipe, so that a race that cannot be run leaves the lobby open."""
    try:
        await work(*arguments)
    except Exception as error:
        pipe.send(explain(error))
