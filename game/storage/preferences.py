"""The player's choices, kept from one launch to the next."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from assets.files import InputError, read_json, to_json, write_file
from assets.folders import data_folder
from game.storage.saves import Report, read_save

FORMAT = 1

Binding = tuple[str, str, str]
"""A key for the first player, a key for the second, and a gamepad's button or half axis. Any may be empty."""
DEFAULT_BINDINGS: dict[str, Binding] = {
    "throttle": ("w", "up", "right trigger"),
    "brake": ("s", "down", "left trigger"),
    "left": ("a", "left", "stick left"),
    "right": ("d", "right", "stick right"),
    "handbrake": ("space", "right shift", "a"),
    "fire": ("j", "f", "b"),
    "reset": ("r", "backspace", "y"),
    "overlay": ("o", "", "x"),
    "next": ("tab", "", "rb"),
    "watch": ("v", "", "lb"),
    "coach": ("c", "", "back"),
    "pause": ("p", "", "start"),
    "full_screen": ("f11", "", ""),
}

Percent = Annotated[int, Meta(ge=0, le=100)]
Pixels = Annotated[int, Meta(ge=200, le=16384)]
Difficulty = Literal["beginner", "easy", "medium", "hard", "champion"]
Laps = Annotated[int, Meta(ge=1, le=99)]


class Preferences(Struct, kw_only=True):
    format: int = FORMAT
    track: str = "foothills"
    car: str = "road"
    laps: Laps = 3
    endurance_laps: Laps = 15
    rivals: Annotated[int, Meta(ge=0, le=11)] = 11
    split_rivals: Annotated[int, Meta(ge=0, le=10)] = 4
    difficulty: Difficulty = "easy"
    grid: Annotated[int, Meta(ge=0, le=12)] = 0  # 1 is pole, and 0 is the back
    damage: bool = True
    ghosts: Literal["both", "yours", "champion", "none"] = "both"
    coach: bool = False
    units: Literal["mph", "km/h"] = "mph"
    traction: bool = True
    anti_lock: bool = True
    counter_steer: bool = True
    master_volume: Percent = 80
    engine_volume: Percent = 100
    effects_volume: Percent = 100
    music_volume: Percent = 60
    full_screen: bool = False
    window: tuple[Pixels, Pixels] | None = None
    dead_zone: Annotated[int, Meta(ge=0, le=50)] = 15  # percent of a stick's travel
    bindings: dict[str, Binding] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.bindings = {action: self.bindings.get(action, default) for action, default in DEFAULT_BINDINGS.items()}

    def driving_keys(self, seat: int) -> str:
        """A short name for the four keys that a seat drives with."""
        keys = " ".join(self.bindings[way][seat].capitalize() or "–" for way in ("throttle", "left", "brake", "right"))
        return {"W A S D": "WASD", "Up Left Down Right": "Arrows"}.get(keys, keys)


def _read(path: Path) -> Preferences:
    return read_json(path, Preferences, FORMAT)


class PreferenceFile:
    """Loads without ever failing: `problem` says what went wrong."""

    def __init__(self) -> None:
        self.path = data_folder() / "settings.json"
        problems: list[str] = []
        self.values = read_save(self.path, _read, problems.append) or Preferences()
        self.problem = " ".join(problems)
        self._seen = msgspec.to_builtins(self.values)
        self._unsaved: dict[str, Any] = {}

    def changes(self, report: Report) -> Callable[[], None] | None:
        """A job, for any thread, that saves what has changed since the last call; None if nothing has."""
        before, self._seen = self._seen, msgspec.to_builtins(self.values)
        changed = {name: value for name, value in self._seen.items() if value != before[name]}
        return (lambda: self._merge(changed, report)) if changed else None

    def retry(self, report: Report) -> None:
        """Save again whatever an earlier job could not."""
        if self._unsaved:
            self._merge({}, report)

    def _merge(self, changed: dict[str, Any], report: Report) -> None:
        """Only changes are written, so that what another copy of the game has changed meanwhile is kept."""
        self._unsaved |= changed
        problems: list[str] = []
        stored = read_save(self.path, _read, problems.append)
        if problems and os.path.lexists(self.path):
            raise InputError(f"The settings were not saved. {problems[0]}")
        for problem in problems:
            report(problem)
        merged = msgspec.to_builtins(stored) | self._unsaved if stored else self._seen
        write_file(self.path, to_json(merged))
        self._unsaved = {}
