"""A race as plain data. A plan can be saved or sent, and running it needs nothing else: no database and no screen."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from ai.brains.brain import Weights
from ai.racecraft.pilots import Racer
from ai.rivals.natures import EVEN, Nature
from game.input.seats import EVERY_DEVICE, Devices
from game.liveries import LAST_LIVERY
from physics.course import USUAL, Conditions
from physics.specs import CarModel
from physics.state import Compound, Setup
from tracks.track import GRID_SLOTS, Track

FORMAT = 2
MAX_LAPS = 99
LONGEST_WAIT_S = 90
ENDLESS = 10**6
"""The laps of a race that has no flag."""

LiveryNumber = Annotated[int, Meta(ge=0, le=LAST_LIVERY)]
RaceRules = Literal["race", "time trial", "endurance"]
"""`game.race.modes.rules` has a class of race for each."""
Light = Literal["day", "dusk", "night"]
"""The time of day, which changes only the picture."""
LIGHTS: tuple[Light, ...] = get_args(Light)


class LocalPlayer(Struct, frozen=True, tag="player"):
    """Someone at this computer. Whoever shows the race joins their keys or gamepad to it."""

    devices: Devices = EVERY_DEVICE


class RemotePlayer(Struct, frozen=True, tag="remote"):
    """Someone at another computer, in an online race."""


class WaypointPilot(Struct, frozen=True, tag="waypoints"):
    """The game's own pilot, which drives the entrant's `racer`."""


class BotFile(Struct, frozen=True, tag="bot"):
    """A Python file on this computer. A plan names the file, and never carries its code."""

    path: str


class BrainPilot(Struct, frozen=True, tag="brain"):
    """A network drives, and the game's own pilot interrupts it for traffic."""

    weights: Weights


DrivenBy = LocalPlayer | RemotePlayer | WaypointPilot | BotFile | BrainPilot


class Entrant(Struct, frozen=True, eq=False):
    """One car on the grid."""

    name: Annotated[str, Meta(max_length=300)]
    livery: LiveryNumber
    model: CarModel
    driven_by: DrivenBy = WaypointPilot()
    # The lines that a pilot follows in this car. A player or a bot has them too, for the lap after the flag,
    # and a brain takes only the racecraft. Only a car in a replay or in the Arena has none.
    racer: Racer | None = None
    driver_id: str = ""  # of the driver or bot in the library
    generation: int = 0  # how long its line was bred
    line: Literal["own", "eased", "borrowed"] = "own"  # see `guest_entrant`
    temperament: str = ""
    nature: Nature = EVEN  # the nature that its line was bred towards
    is_guest: bool = False  # the player entered it, as a driver of theirs or a team-mate
    is_nemesis: bool = False
    copied_waypoints: tuple[int, ...] = ()  # the waypoints of its line that came from the player's best lap
    tyres: Compound | None = None  # to start on; by default, its pit genes choose
    setup: Setup | None = None  # by default, the one in its racer's genome
    waits_s: Annotated[float, Meta(ge=0, le=LONGEST_WAIT_S)] = 0.0  # after the green light, to give a head start

    @property
    def is_player(self) -> bool:
        return isinstance(self.driven_by, LocalPlayer)

    @property
    def is_person(self) -> bool:
        """A player, at this computer or at another."""
        return isinstance(self.driven_by, LocalPlayer | RemotePlayer)

    @property
    def is_bot(self) -> bool:
        return isinstance(self.driven_by, BotFile)

    @property
    def is_brain(self) -> bool:
        return isinstance(self.driven_by, BrainPilot)

    @property
    def drives_by_senses(self) -> bool:
        """Whether it is a bot or a brain, which have no waypoints of their own."""
        return self.is_bot or self.is_brain


class RacePlan(Struct, frozen=True, kw_only=True, eq=False):
    format: int = FORMAT
    rules: RaceRules = "race"
    track: Track
    conditions: Conditions = USUAL
    light: Light = "day"
    stops: bool = False  # the pit lane is open, and tyres wear out within the race
    laps: Annotated[int, Meta(ge=1, le=ENDLESS)]
    damage: bool = True
    learning_rate: Annotated[float, Meta(ge=0, le=0.1)] = 0.0  # in Endurance, the share that rivals may gain in a lap
    seed: Annotated[int, Meta(ge=0)] = 0  # of the dust, the rain, the bots, and any evolution during the race
    entrants: Annotated[tuple[Entrant, ...], Meta(min_length=1, max_length=GRID_SLOTS)]  # pole first

    def __post_init__(self) -> None:
        for entrant in self.entrants:
            if entrant.racer is None:
                raise ValueError(f"{entrant.name} has no line for a pilot to follow")
        if self.stops and self.laps > MAX_LAPS:
            raise ValueError(f"a race with stops has at most {MAX_LAPS} laps")

    @property
    def racers(self) -> list[Racer]:
        """The racer of each entrant."""
        return [entrant.racer for entrant in self.entrants if entrant.racer]
