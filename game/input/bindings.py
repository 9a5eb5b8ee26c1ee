"""Which key or button does what. Keys are named by position, as `game.input.keys` explains."""

from collections import deque
from typing import NamedTuple

import pygame

from game.input.keys import key_name, key_typing, keycap, keycode_name
from game.input.pads import PAD_PRESS
from game.input.seats import KEY_COLUMNS, Devices
from game.storage.preferences import BY_LABEL, Binding

Bindings = dict[str, Binding]

PAD = KEY_COLUMNS
"""A binding's column for gamepads. The two before it are keys, one for each seat."""
ALWAYS_PAUSES = "start"
"""The gamepad's button that pauses whatever the bindings say, as Esc does. No other action can have it."""
ACTIONS = {
    "throttle": "Accelerate",
    "brake": "Brake, then reverse",
    "left": "Steer left",
    "right": "Steer right",
    "handbrake": "Handbrake",
    "fire": "Fire, in the arena",
    "reset": "Reset to the track",
    "pit": "Call a pit stop",
    "overlay": "Waypoint overlay",
    "next": "Next driver",
    "watch": "Watch that driver",
    "coach": "Coach; GIF of a replay",
    "pause": "Pause",
    "full_screen": "Full screen",
    "picture": "Save a picture",
}
_SHORT_LABELS = {"left trigger": "LT", "right trigger": "RT", "lb": "LB", "rb": "RB", "return": "Enter", "ß": "ß"}


class Command(NamedTuple):
    action: str
    seat: int  # the column of keys, or the gamepad, that asked
    on_pad: bool = False

    def comes_from(self, devices: Devices) -> bool:
        return self.seat in (devices.pads if self.on_pad else devices.columns)


class Key(NamedTuple):
    """The two names by which a binding may know a key."""

    position: str
    by_label: str

    @classmethod
    def of(cls, event: pygame.Event) -> "Key":
        return cls(key_name(event), BY_LABEL + keycode_name(event.key))

    def name_in(self, bindings: Bindings) -> str:
        """A binding by label was the player's own choice, so it outranks one by position."""
        if any(self.by_label in binding for binding in bindings.values()):
            return self.by_label
        return self.position


def label(name: str) -> str:
    """How a gamepad's control, or what a key types, is written on the screen."""
    return _SHORT_LABELS.get(name, name.capitalize())


def binding_label(binding: Binding, column: int) -> str:
    """How one column of a binding is written on the screen. A key has the label that the current layout gives it."""
    name = binding[column]
    if column == PAD:
        return label(name)
    if name.startswith(BY_LABEL):
        return label(name.removeprefix(BY_LABEL))
    return label(keycap(name))


def seat_label(binding: Binding, seat: int, on_pad: bool) -> str:
    """What a seat presses for an action: on its own device if that has a control for it, or else on another."""
    columns = (PAD, seat, 1 - seat) if on_pad else (seat, 1 - seat, PAD)
    return next((binding_label(binding, column) for column in columns if binding[column]), "–")


def driving_keys(bindings: Bindings, seat: int) -> str:
    """A short name for the four keys that a seat drives with."""
    keys = " ".join(binding_label(bindings[way], seat) or "–" for way in ("throttle", "left", "brake", "right"))
    return {"W A S D": "WASD", "Z Q S D": "ZQSD", "Up Left Down Right": "Arrows"}.get(keys, keys)


def unbound_driving(bindings: Bindings) -> list[str]:
    """The names of the actions that a car needs, and that have no key."""
    needed = ("throttle", "brake", "left", "right")
    return [ACTIONS[action] for action in needed if not any(bindings[action][:PAD])]


def command(event: pygame.Event, bindings: Bindings) -> Command | None:
    """What a key or a pad's press asks for. Firing is held, and so never a command."""
    if event.type == pygame.KEYDOWN:
        asked = _key_command(event, bindings)
    elif event.type == PAD_PRESS:
        asked = _pad_command(event, bindings)
    else:
        return None
    return None if asked and asked.action == "fire" else asked


def _key_command(event: pygame.Event, bindings: Bindings) -> Command | None:
    """Esc always pauses, and Alt+Enter always switches full screen."""
    if event.key == pygame.K_ESCAPE:
        return Command("pause", 0)
    if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and getattr(event, "mod", 0) & pygame.KMOD_ALT:
        return Command("full_screen", 0)
    name = Key.of(event).name_in(bindings)
    for action, binding in bindings.items():
        if name in binding[:PAD]:
            return Command(action, binding.index(name))
    return None


def _pad_command(event: pygame.Event, bindings: Bindings) -> Command | None:
    holders = [("pause", PAD)] if event.name == ALWAYS_PAUSES else _holders(bindings, event.name, on_pad=True)
    return next((Command(action, event.seat, on_pad=True) for action, _ in holders), None)


def rebind(bindings: Bindings, action: str, column: int, name: str) -> None:
    """Whatever had that key or button gets this action's old one, so that no key does two things."""
    old_name = bindings[action][column]
    for holder in _holders(bindings, name, on_pad=column == PAD):
        _assign(bindings, *holder, "" if old_name == ALWAYS_PAUSES else old_name)
    _assign(bindings, action, column, name)


def reserve_start(bindings: Bindings) -> None:
    """Saved bindings may give Start to an action other than Pause. That action gets Pause's button instead."""
    if _holders(bindings, ALWAYS_PAUSES, on_pad=True):
        rebind(bindings, "pause", PAD, ALWAYS_PAUSES)


def resolve_labels(bindings: Bindings) -> None:
    """Turn each key that is known by its label into its position on the current layout. The window must be open.

    A label that the layout lacks stays, and matches a key that types it. An action that had the position goes to
    the key that types its name, which is where it was while keys were bound by label, or else loses its key.
    """
    moves: deque[tuple[str, int, str | None]] = deque()
    for action, binding in bindings.items():
        for column, name in enumerate(binding[:PAD]):
            if name.startswith(BY_LABEL) and (position := key_typing(name.removeprefix(BY_LABEL))) is not None:
                moves.append((action, column, position))
    settled: set[str] = set()
    while moves:
        action, column, position = moves.popleft()
        if not position or position in settled:
            _assign(bindings, action, column, "")
            continue
        for holder in _holders(bindings, position, on_pad=False):
            _assign(bindings, *holder, "")
            moves.append((*holder, key_typing(position)))
        _assign(bindings, action, column, position)
        settled.add(position)


def _holders(bindings: Bindings, name: str, on_pad: bool) -> list[tuple[str, int]]:
    """Each action and column that has a key, or a gamepad's control."""
    columns = [PAD] if on_pad else range(PAD)
    return [(action, column) for action in bindings for column in columns if name and bindings[action][column] == name]


def _assign(bindings: Bindings, action: str, column: int, name: str) -> None:
    names = list(bindings[action])
    names[column] = name
    bindings[action] = names[0], names[1], names[2]
