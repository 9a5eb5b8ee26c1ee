"""Every message that travels on a connection's stream. Each is typed data, and every field has a limit."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ai.brains.brain import Brain
from ai.library import MAX_NAME, Driver
from game.online.addresses import LONGEST_CODE
from game.race import events
from game.race.modes.championship import MOST_ROUNDS
from game.race.plan import MAX_LAPS, LiveryNumber
from game.race.points import RoundOrder
from game.race.replays.recording import Seconds
from game.race.results import CarResult
from game.storage.identity import Identity
from physics import world
from physics.state import STOCK, Compound, Setup
from tracks.layout import Layout
from tracks.track import GRID_SLOTS

VERSION = f"1.{world.VERSION}"
"""Raise the first number with any change to a message or a datagram. Games with different versions cannot meet."""
MOST_MEMBERS = 24
"""The most players, watchers and labs that a host lets in, all together."""
MOST_CARS = 60
"""The most cars that a host offers."""
MOST_BEST_LAPS = 10
MOST_MIGRANTS_AT_ONCE = 8
MOST_EVENTS = 5000
"""The most events of each kind in one message."""

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Text = Annotated[str, Meta(max_length=300)]
Key = Annotated[bytes, Meta(max_length=64)]
Count = Annotated[int, Meta(ge=0, le=10**6)]
Slot = Annotated[int, Meta(ge=0, lt=GRID_SLOTS)]
Step = Annotated[int, Meta(ge=-1000, le=10**8)]
Reason = Literal["version", "code", "guesses", "full", "removed", "replaced", "closed"]
Presence = Literal["ready", "away", "racing", "watching"]
_PER_CAR, _PER_LAP, _EVENTS = Meta(max_length=GRID_SLOTS), Meta(max_length=MAX_LAPS), Meta(max_length=MOST_EVENTS)


class Message(Struct, tag=True):
    pass


# Getting in. `Hello` and `Goodbye` must never change, so that any two versions can tell that they differ.


class Hello(Message):
    version: Text
    key_share: Key = b""


class Goodbye(Message):
    reason: Reason


class Challenge(Message):
    key_share: Key


class Proof(Message):
    """Proves that the client knows the code."""

    proof: Key


class Welcome(Message):
    """Proves that the host knows the code. A client says nothing about itself before this arrives."""

    proof: Key


# From a client.


class Entry(Message):
    """Who a member is, and what they would race with. It is sent again whenever it changes."""

    identity: Identity
    presence: Presence = "ready"
    car: Text = ""  # one of the programme's; by default, the host's own choice
    tyres: Compound | None = None
    setup: Setup = STOCK
    driver: Driver | None = None
    brain: Brain | None = None


class Loaded(Message):
    race: Count


class Ask(Message):
    """A request about the sender's own car."""

    race: Count
    wish: Literal["reset", "retire", "stand in", "take back", "pit"]
    tyres: Compound | None = None


class WantRace(Message):
    """Asks for the `Start` of the race under way again."""


class Leaving(Message):
    pass


class Migrant(Message):
    """A run's leader, which replaces the last one of that run."""

    driver: Driver


class WantMigrants(Message):
    track: Text
    car: Text


# From the host.


class CarOnOffer(Struct, frozen=True):
    id: Text
    name: Text


class Programme(Message):
    """The next race, as the lobby shows it."""

    title: Text
    details: Text
    track: Text
    layout: Layout
    cars: Annotated[tuple[CarOnOffer, ...], Meta(min_length=1, max_length=MOST_CARS)]  # the host's own choice first
    rounds: Annotated[int, Meta(ge=0, le=MOST_ROUNDS)] = 0  # of a championship
    results: Annotated[tuple[RoundOrder, ...], Meta(max_length=MOST_ROUNDS)] = ()


class Listed(Struct, frozen=True):
    """A member, as the lobby shows it."""

    name: Name
    livery: LiveryNumber
    presence: Presence
    car: Text
    driver: Name  # the name of the driver that the member brings
    round_trip_ms: Count


class BestLap(Struct, frozen=True):
    name: Name
    car: Text
    time_s: Seconds


class Lobby(Message):
    name: Name  # of the game
    code: Annotated[str, Meta(max_length=LONGEST_CODE)]
    you: Name
    members: Annotated[tuple[Listed, ...], Meta(max_length=MOST_MEMBERS)]
    best_laps: Annotated[tuple[BestLap, ...], Meta(max_length=MOST_BEST_LAPS)]
    is_racing: bool
    starts_itself: bool  # the host has no player of its own, and starts a race when its players are ready


class ScoreSheet(Struct, frozen=True):
    """One car's `Score`, as the host has it."""

    index: Slot
    laps: Annotated[list[tuple[Seconds, bool]], _PER_LAP]
    lap_ends_s: Annotated[list[Seconds], _PER_LAP]
    time_s: Seconds | None
    penalty_s: Seconds
    resets: Count
    stints: Annotated[list[Compound], Meta(min_length=1, max_length=10 * MAX_LAPS)]
    stops_s: Annotated[list[Seconds], Meta(max_length=10 * MAX_LAPS)]
    retired: Text
    retired_s: Seconds | None
    hard_contacts: Count
    passes: Count
    mistakes: Count
    has_stand_in: bool
    held_until_s: Seconds

    def __post_init__(self) -> None:
        if len(self.laps) != len(self.lap_ends_s) or (self.time_s is not None and not self.laps):
            raise ValueError("its laps do not add up")


Sheets = Annotated[tuple[ScoreSheet, ...], _PER_CAR]


class Start(Message):
    """A race that is about to begin, or is under way."""

    race: Count
    title: Text  # of a round of a championship
    plan: str  # see `game.race.plan_file`
    car: Slot | None  # the receiver's own; a watcher has none
    guests: Annotated[tuple[Slot, ...], _PER_CAR]  # the drivers that the receiver brought
    step: Step
    sheets: Sheets


class News(Message):
    """The events of a race, with the sheets that they changed. The fields are in the order that a client takes them."""

    race: Count
    sheets: Sheets
    touches: Annotated[tuple[events.Touched, ...], _EVENTS] = ()
    cuts: Annotated[tuple[events.Cut, ...], _EVENTS] = ()
    laps: Annotated[tuple[events.LapDone, ...], _EVENTS] = ()
    passes: Annotated[tuple[events.Passed, ...], _EVENTS] = ()
    mistakes: Annotated[tuple[events.Erred, ...], _EVENTS] = ()
    stops: Annotated[tuple[events.PitStop, ...], _EVENTS] = ()
    resets: Annotated[tuple[events.Reset, ...], _EVENTS] = ()
    finishes: Annotated[tuple[events.Finished, ...], _EVENTS] = ()
    retirements: Annotated[tuple[events.Retired, ...], _EVENTS] = ()


NEWS_FIELDS = {
    events.Touched: "touches",
    events.Cut: "cuts",
    events.LapDone: "laps",
    events.Passed: "passes",
    events.Erred: "mistakes",
    events.PitStop: "stops",
    events.Reset: "resets",
    events.Finished: "finishes",
    events.Retired: "retirements",
}


class Final(Message):
    """How a race ended. Both lists have the winner first."""

    race: Count
    sheets: Sheets
    results: Annotated[tuple[CarResult, ...], _PER_CAR]


class Abandoned(Message):
    """The host could not go on with a race, which has no result."""

    race: Count


class Migrants(Message):
    drivers: Annotated[tuple[Driver, ...], Meta(max_length=MOST_MIGRANTS_AT_ONCE)]


ToHost = Hello | Proof | Entry | Loaded | Ask | WantRace | Leaving | Migrant | WantMigrants
ToClient = Goodbye | Challenge | Welcome | Programme | Lobby | Start | News | Final | Abandoned | Migrants
