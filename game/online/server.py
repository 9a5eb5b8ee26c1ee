"""A host: its lobby, and the race that it runs by the clock. All of it runs on one event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count

from aioquic.asyncio.server import QuicServer

from assets.files import InputError
from game.online.best_laps import best_laps, note_best_lap
from game.online.codes import new_code
from game.online.discovery import announcing
from game.online.fixture import Fixture, RaceOrCup
from game.online.framing import BadMessageError, framed
from game.online.gate import Gate
from game.online.heat import Heat
from game.online.link import Link, host_configuration
from game.online.members import HostMember, Members
from game.online.messages import (
    MOST_MEMBERS,
    Abandoned,
    Ask,
    BestLap,
    Entry,
    Final,
    Goodbye,
    Leaving,
    Loaded,
    Lobby,
    Message,
    Migrant,
    Programme,
    WantMigrants,
    WantRace,
)
from game.online.migrants import MigrantStore
from game.online.snapshots import RACE_NUMBERS, STEPS_PER_SNAPSHOT
from game.storage.names import name_of
from physics.course import Course
from physics.units import DT

LOADING_S = 45.0
"""The lights wait this long for a player's game to load the race. A stand-in then starts for them."""
SNAPSHOT_S = STEPS_PER_SNAPSHOT * DT

_LOOK_S = 0.1
_LOOKS_PER_LOBBY = 20  # outside a race the lobby is sent at least this often, to refresh its round trips
_MOST_LAG_S = 0.3  # a host that falls further behind the clock does not try to catch up
_LAST_WORDS_S = 2.0


class Server:
    """`tell` is given a line whenever someone comes or goes. The member called `owner` is the host's own player."""

    def __init__(self, name: str, code: str, tell: Callable[[str], object] = lambda _line: None) -> None:
        self.name = name
        self.owner = ""
        self.starts_itself = False
        self.members = Members()
        self.gate = Gate(code, lambda: len(self.members.all) < MOST_MEMBERS, self._let_in)
        self.heat: Heat | None = None
        self.is_racing = False
        self._tell = tell
        self._fixture: Fixture | None = None
        self._programme: Programme | None = None
        self._framed_programme = b""
        self._best_laps: tuple[BestLap, ...] = ()
        self._migrants = MigrantStore()
        self._numbers = count(1)
        self._has_changed = False
        self._is_cut_short = False

    @asynccontextmanager
    async def listening(self, address: str, port: int) -> AsyncIterator[int]:
        """Listen, and give the port, which the system chooses if `port` is 0.

        At the end, every member is told that the game has closed.
        """
        configuration = host_configuration()

        def new_server() -> QuicServer:
            return QuicServer(configuration=configuration, create_protocol=self._meet)

        try:
            socket, server = await asyncio.get_running_loop().create_datagram_endpoint(new_server, (address, port))
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot listen on {address}:{port}: {getattr(error, 'strerror', error)}") from error
        async with AsyncExitStack() as stack:
            stack.callback(server.close)
            address, port, *_ = socket.get_extra_info("sockname")
            await stack.enter_async_context(announcing(self.name, address, port))
            stack.push_async_callback(self._say_goodbye)
            stack.callback(asyncio.create_task(self._keep_lobby()).cancel)
            yield port

    async def pick(self, choice: RaceOrCup) -> None:
        await self._offer(Fixture(choice))

    def remove(self, name: str) -> None:
        """Remove a member, and change the code so that they cannot come back. The others are told the new code."""
        if member := self.members.called(name):
            self._retire(member)
            labs = [each for each in self.members.all if not each.name and each.link.address == member.link.address]
            for each in (member, *labs):
                each.link.end(last=Goodbye("removed"))
            self.gate.code = new_code()

    def cut_short(self) -> None:
        """Stop waiting for the players, and let stand-ins finish the race for them."""
        self._is_cut_short = True

    async def race(self) -> Final:
        """Run the next race with the members who are here, from the grid to its results."""
        fixture, entries = self._fixture, self.members.entries()
        if not (fixture and entries):
            raise InputError("A race needs at least one player who is not just watching.")
        number = next(self._numbers) % RACE_NUMBERS
        self.is_racing = self._has_changed = True
        self._is_cut_short = False
        try:
            heat = await asyncio.to_thread(lambda: Heat(number, fixture.round_title, fixture.seating(entries)))
            self.heat = heat
            for member in self.members.named:
                self._send_start(member, heat)
            await self._wait_for_loading(heat, [name for name in entries if entries[name].presence == "ready"])
            await self._run(heat)
            self.heat = None
            final = await asyncio.to_thread(heat.finish)
            self._send_to_all(framed(final))
            latest = self._fixture or fixture  # the host may have picked another race meanwhile
            await self._offer(fixture.after(heat.race) if latest is fixture else latest)
            return final
        except Exception:
            self._send_to_all(framed(Abandoned(number)))
            raise
        finally:
            self.heat = None
            self.is_racing, self._has_changed = False, True

    async def _wait_for_loading(self, heat: Heat, names: list[str]) -> None:
        for _ in range(round(LOADING_S / _LOOK_S)):
            awaited = (member for member in self.members.named if member.name in names)
            if self._is_cut_short or all(member.loaded == heat.number for member in awaited):
                return
            await asyncio.sleep(_LOOK_S)

    async def _run(self, heat: Heat) -> None:
        clock = asyncio.get_running_loop().time
        due_s = clock()
        async with asyncio.TaskGroup() as saves:
            while not (heat.is_decided or self._is_cut_short):
                due_s = max(due_s + SNAPSHOT_S, clock() - _MOST_LAG_S)
                await asyncio.sleep(due_s - clock())
                while not heat.step_until_a_bot_is_slow():
                    await asyncio.sleep(DT)
                snapshot, news = heat.advance()
                for member in self.members.named:
                    member.link.send_datagram(snapshot)
                if news:
                    self._send_to_all(framed(news))
                while heat.new_laps:
                    score, time_s = heat.new_laps.pop()
                    lap = heat.race.course_of(score), score.entrant.name, time_s
                    saves.create_task(asyncio.to_thread(note_best_lap, *lap))

    async def _offer(self, fixture: Fixture) -> None:
        def describe() -> tuple[Programme, bytes, tuple[BestLap, ...]]:
            programme = fixture.programme()
            courses = [Course(fixture.setup.track, model) for model in fixture.cars.values()]
            return programme, framed(programme), best_laps(courses)

        self._programme, self._framed_programme, self._best_laps = await asyncio.to_thread(describe)
        self._fixture = fixture
        self._send_to_all(self._framed_programme)
        self._has_changed = True

    async def _keep_lobby(self) -> None:
        """Send the lobby to the members, at most once in `_LOOK_S` however fast they change their entries."""
        for look in count():
            await asyncio.sleep(_LOOK_S)
            if self._has_changed or not (self.is_racing or look % _LOOKS_PER_LOBBY):
                self._has_changed = False
                listed = tuple(member.listed(self._programme) for member in self.members.named)
                shared = listed, self._best_laps, self.is_racing, self.starts_itself
                for member in self.members.named:
                    member.link.send(Lobby(self.name, self.gate.code, member.name, *shared))

    async def _say_goodbye(self) -> None:
        """Say that the game has closed, and wait for the clients to leave.

        A client closes its link when it reads the goodbye, so it has had every earlier message.
        """
        for member in self.members.all:
            member.link.send(Goodbye("closed"))
        for _ in range(round(_LAST_WORDS_S / _LOOK_S)):
            if self.members.all:
                await asyncio.sleep(_LOOK_S)

    def _send_to_all(self, framed_message: bytes) -> None:
        for member in self.members.named:
            member.link.send(framed_message)

    def _send_start(self, member: HostMember, heat: Heat) -> None:
        member.link.send(heat.start_for(member.name, is_host=member.name == self.owner))

    def _meet(self, *arguments: object, **options: object) -> Link:
        return self.gate.meet(Link(*arguments, **options))

    def _let_in(self, link: Link) -> None:
        member = HostMember(link, self.gate.code)
        link.listener = _MemberListener(self, member)
        self.members.all.append(member)

    def take_message(self, member: HostMember, message: Message) -> None:
        if isinstance(message, Entry):
            self._enter(member, message)
        elif isinstance(message, Loaded):
            member.loaded = message.race
        elif isinstance(message, Ask):
            if self.heat:
                self.heat.ask(member.name, message)
        elif isinstance(message, WantRace):
            if self.heat and member.name and member.starts.take(1, asyncio.get_running_loop().time()):
                self._send_start(member, self.heat)
        elif isinstance(message, Leaving):
            self._retire(member)
            member.link.end()
        elif isinstance(message, Migrant):
            self._migrants.add(member.number, message.driver, member.given_migrants)
        elif isinstance(message, WantMigrants):
            member.link.send(self._migrants.answer(message, member.given_migrants))
        else:
            raise BadMessageError("it gave the code twice")

    def _enter(self, member: HostMember, entry: Entry) -> None:
        if not member.name and member.code != self.gate.code:
            member.link.end(last=Goodbye("code"))
            return
        self.members.take_entry(member, entry)
        self._has_changed = True
        if member.name:
            return
        guests = list(map(name_of, self._fixture.setup.guests)) if self._fixture else []
        self.members.name(member, entry.identity.name, asyncio.get_running_loop().time(), guests)
        self._tell(f"{member.name} has joined.")
        if self._framed_programme:
            member.link.send(self._framed_programme)
        if self.heat:
            self._send_start(member, self.heat)

    def _retire(self, member: HostMember) -> None:
        if self.heat:
            self.heat.ask(member.name, Ask(self.heat.number, "retire"))

    def lose(self, member: HostMember, fault: str) -> None:
        self.members.all.remove(member)
        self._has_changed = True
        if self.heat:  # a lost player is then waited for only as long as a quiet one
            self.heat.ask(member.name, Ask(self.heat.number, "take back"))
        if member.name or fault:
            name = member.name or "A lab"
            self._tell(f"{name} has gone: {fault}." if fault else f"{name} has gone.")


class _MemberListener:
    def __init__(self, server: Server, member: HostMember) -> None:
        self._server = server
        self._member = member

    def take_message(self, message: Message) -> None:
        self._server.take_message(self._member, message)

    def take_datagram(self, data: bytes) -> None:
        if heat := self._server.heat:
            heat.take_controls(self._member.name, data)

    def link_ended(self, fault: str) -> None:
        self._server.lose(self._member, fault)
