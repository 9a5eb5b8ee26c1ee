"""Which key or button does what."""

from functools import cache
from typing import NamedTuple

import pygame

from game.input.pads import PAD_PRESS
from game.storage.preferences import Binding

PAD = 2
"""A binding's column for gamepads. The two before it are keys, one for each seat."""
ACTIONS = {
    "throttle": "Accelerate",
    "brake": "Brake, then reverse",
    "left": "Steer left",
    "right": "Steer right",
    "handbrake": "Handbrake",
    "fire": "Fire, in the arena",
    "reset": "Reset to the track",
    "overlay": "Waypoint overlay",
    "next": "Next driver",
    "watch": "Watch that driver",
    "coach": "Coach",
    "pause": "Pause",
    "full_screen": "Full screen",
}
_SHORT = {"left trigger": "LT", "right trigger": "RT", "lb": "LB", "rb": "RB", "return": "Enter"}


class Command(NamedTuple):
    action: str
    seat: int


@cache
def key_name(key: int) -> str:
    """pygame names only the keys of a US keyboard."""
    return pygame.key.name(key) or (chr(key) if 0 < key < 0x110000 and chr(key).isprintable() else f"key {key}")


def label(name: str) -> str:
    return _SHORT.get(name, name.capitalize())


def command(event: pygame.Event, bindings: dict[str, Binding]) -> Command | None:
    """What a key or a pad's press asks for. Esc always pauses. Firing is held, and so never a command."""
    bindings = {action: names for action, names in bindings.items() if action != "fire"}
    if event.type == pygame.KEYDOWN:
        name = key_name(event.key)
        found = (Command(action, names.index(name)) for action, names in bindings.items() if name in names[:PAD])
        return Command("pause", 0) if event.key == pygame.K_ESCAPE else next(found, None)
    if event.type == PAD_PRESS:
        return next((Command(act, event.seat) for act, names in bindings.items() if names[PAD] == event.name), None)
    return None


def rebind(bindings: dict[str, Binding], action: str, column: int, name: str) -> None:
    """Whatever had that key or button gets this action's old one, so that no key does two things."""
    old = bindings[action][column]
    for other, names in bindings.items():
        row = [old if held == name != "" and (at == PAD) == (column == PAD) else held for at, held in enumerate(names)]
        if other == action:
            row[column] = name
        bindings[other] = row[0], row[1], row[2]
