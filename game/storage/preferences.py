"""The player's choices, kept from one launch to the next."""

from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from game.storage.choices import Choices
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.store import json_kind, store
from physics.state import Compound, Setup

FORMAT = 3
FIRST_TRACK, FIRST_CAR = "clover", "rally"
"""The track and car of a new player's first race. The commands have defaults of their own."""
BY_LABEL = "label:"
"""Starts the name of a key that is known by what is printed on it, until the window can say where that is."""

Binding = tuple[str, str, str]
"""A key for the first player, a key for the second, and a gamepad's button or half axis. Any may be empty.

A key's name stands for its position on a US keyboard.
"""
DEFAULT_BINDINGS: dict[str, Binding] = {
    "throttle": ("w", "up", "right trigger"),
    "brake": ("s", "down", "left trigger"),
    "left": ("a", "left", "stick left"),
    "right": ("d", "right", "stick right"),
    "handbrake": ("space", "/", "a"),  # five taps of a Shift key would open Sticky Keys
    "fire": ("j", "f", "b"),
    "reset": ("r", "backspace", "y"),
    "pit": ("t", "m", "d-pad up"),
    "overlay": ("o", "", "x"),
    "next": ("tab", "", "rb"),
    "watch": ("v", "", "lb"),
    "coach": ("c", "", "back"),
    "pause": ("p", "", "start"),
    "full_screen": ("f11", "", ""),
    "picture": ("f12", "", ""),
}

Percent = Annotated[int, Meta(ge=0, le=100)]
LEAST_SIDE_POINTS, MOST_SIDE_POINTS = 200, 16384
WindowSide = Annotated[int, Meta(ge=LEAST_SIDE_POINTS, le=MOST_SIDE_POINTS)]
Zoom = Literal["near", "normal", "far", "fixed"]
Difficulty = Annotated[str, Meta(pattern=r"^(auto|beginner|easy|medium|hard|champion|[1-4]\.(25|5|75))\Z")]
"""One of `game.race.field.levels.LEVELS`, or Auto."""
GridOrder = Literal["qualifying", "lot"]
RaceKind = Literal["single", "championship", "endurance"]
Laps = Annotated[int, Meta(ge=1, le=99)]


class Preferences(Struct, kw_only=True):
    format: int = FORMAT
    identity: Identity = DEFAULT_IDENTITY
    career: str = ""  # the stem of the file that was opened last
    prompted: tuple[str, ...] = ()  # what a new player has been shown once, and is not shown again
    track: str = FIRST_TRACK
    car: str = FIRST_CAR
    laps: Laps = 3
    race_kind: RaceKind = "single"
    grand_prix: bool = False  # a single race has stops, and its own number of laps
    grand_prix_rounds: bool | None = None  # the same for a championship; a file without it goes by `grand_prix`
    weather: Literal["dry", "wet", "changing"] = "dry"
    light: Literal["day", "dusk", "night"] = "day"
    tyres: Compound | None = None  # to start on; by default, the advised ones
    setups: dict[str, Setup] = {}  # by `setup_key`
    endurance_laps: Laps = 15
    rivals: Annotated[int, Meta(ge=0, le=11)] = 11
    split_rivals: Annotated[int, Meta(ge=0, le=10)] = 4
    field: dict[str, bool] = {}  # by a driver's id: ticked to race, or taken out of where it would race unasked
    field_cars: tuple[str, ...] = ()  # with none, the field drives the players' cars; several make a mixed grid
    player_cars: tuple[str, ...] = ()  # on a split screen, by seat
    difficulty: Difficulty = "auto"
    grid: Annotated[int, Meta(ge=0, le=12)] = 6  # 1 is pole, and 0 is the back
    order: GridOrder = "qualifying"  # of the other cars on the grid
    damage: bool = False  # so that one crash does not spoil a first race
    ghosts: Literal["both", "yours", "champion", "none"] = "both"
    coach: bool = False
    units: Literal["mph", "km/h"] = "mph"
    traction: bool = True
    anti_lock: bool = True
    counter_steer: bool = True
    slides: bool = False
    master_volume: Percent = 80
    engine_volume: Percent = 100
    effects_volume: Percent = 100
    music_volume: Percent = 60
    zoom: Zoom = "normal"
    shake: bool = True
    corner_calls: bool = True
    full_screen: bool = False
    sharp: bool = False  # draw every pixel of a window that is larger than 1920 × 1080
    window: tuple[WindowSide, WindowSide] | None = None
    dead_zone: Annotated[int, Meta(ge=0, le=50)] = 15  # percent of a stick's travel
    bindings: dict[str, Binding] = {}

    def __post_init__(self) -> None:
        self.bindings = {action: self.bindings.get(action, default) for action, default in DEFAULT_BINDINGS.items()}
        if self.grand_prix_rounds is None:
            self.grand_prix_rounds = self.grand_prix


_FORMAT_1_KEYS = {
    "throttle": ("w", "up"),
    "brake": ("s", "down"),
    "left": ("a", "left"),
    "right": ("d", "right"),
    "handbrake": ("space", "right shift"),
    "fire": ("j", "f"),
    "reset": ("r", "backspace"),
    "overlay": ("o", ""),
    "next": ("tab", ""),
    "watch": ("v", ""),
    "coach": ("c", ""),
    "pause": ("p", ""),
    "full_screen": ("f11", ""),
}


def _keys_by_position(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named keys by their labels. Its defaults meant positions; a key that the player chose meant itself."""
    bindings = fields.get("bindings")
    for action, defaults in _FORMAT_1_KEYS.items():
        names = bindings.get(action) if isinstance(bindings, dict) else None
        if not isinstance(names, list):
            continue
        for seat, (name, default) in enumerate(zip(names, defaults, strict=False)):
            if isinstance(name, str) and name not in ("", default):
                names[seat] = BY_LABEL + name
    return fields


def _with_pit_key(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 3 added the pit call. It takes no key or button that the player has already given to another action."""
    bindings = fields.get("bindings")
    if isinstance(bindings, dict):
        taken = [name for names in bindings.values() if isinstance(names, list) for name in names]
        free = ["" if name in taken or BY_LABEL + name in taken else name for name in DEFAULT_BINDINGS["pit"]]
        bindings.setdefault("pit", free)
    return fields


def setup_key(track_id: str, car_id: str) -> str:
    return f"{track_id} {car_id}"


SETTINGS = json_kind(Preferences, FORMAT, [_keys_by_position, _with_pit_key])


def load_preferences() -> Choices[Preferences]:
    path = store().root / "settings.json"
    return Choices(store().read(path, SETTINGS) or Preferences(), partial(store().update, path, SETTINGS))
