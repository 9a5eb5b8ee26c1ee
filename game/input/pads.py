"""Gamepads: plugging and unplugging, how far each control is pressed, and working menus with them."""

import contextlib
import itertools
from collections.abc import Container

import pygame
from pygame._sdl2 import controller

PAD_PRESS = pygame.event.custom_type()
"""A button went down, or an axis went most of the way. Has the control's `name` and the pad's `seat`."""
PAD_UNPLUGGED = pygame.event.custom_type()
"""A pad that the game was reading has gone. SDL's own event also comes for joysticks that were never opened."""

BUTTONS = (
    *("a", "b", "x", "y", "back", "guide", "start", "stick click", "right stick click", "lb", "rb"),
    *("d-pad up", "d-pad down", "d-pad left", "d-pad right"),
)
AXES = (
    ("stick left", "stick right"),
    ("stick up", "stick down"),
    ("right stick left", "right stick right"),
    ("right stick up", "right stick down"),
    ("", "left trigger"),
    ("", "right trigger"),
)
"""The names of each axis's two directions, in SDL's order, which is the same for every pad that SDL knows."""
AXIS_RANGE = 32767
PRESSED_AT = 0.6
RELEASED_AT = 0.4
"""Shares of an axis's travel. The gap between them keeps a trembling stick from pressing again and again."""
TRIGGER_DEAD_ZONE = 0.04
FULL_AT = 0.96
"""Worn sticks and triggers never reach the very end."""

_ARROWS = {"up": pygame.K_UP, "down": pygame.K_DOWN, "left": pygame.K_LEFT, "right": pygame.K_RIGHT}
_REPEATING = {f"{part} {way}": key for part in ("stick", "d-pad") for way, key in _ARROWS.items()}
MENU_KEYS = _REPEATING | {"a": pygame.K_RETURN, "b": pygame.K_ESCAPE, "start": pygame.K_ESCAPE}
REPEAT_AFTER_S = 0.4
REPEAT_EVERY_S = 0.12


def start_pads() -> None:
    """Start reading gamepads. SDL then announces each pad, including those that are already plugged in."""
    with contextlib.suppress(pygame.error):
        controller.init()


def plugging_news(event: pygame.Event) -> str:
    """What to tell the player about a device that has come or gone. Empty for any other event."""
    if event.type == pygame.JOYDEVICEADDED and not controller.is_controller(event.device_index):
        with contextlib.suppress(pygame.error):  # it may be gone again already
            name = pygame.Joystick(event.device_index).get_name()
            return f"“{name}” cannot be used until SDL_GAMECONTROLLERCONFIG holds a gamepad mapping for it."
    return {pygame.CONTROLLERDEVICEADDED: "Gamepad connected", PAD_UNPLUGGED: "Gamepad unplugged"}.get(event.type, "")


class Pad:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.device: controller.Controller | None = None  # SDL only reports on a pad while it is held open
        self.travel: dict[str, float] = {}  # from 0 to 1, for each control that has moved
        self.down: set[str] = set()


class Pads:
    def __init__(self) -> None:
        self._pads: dict[int, Pad] = {}

    def __len__(self) -> int:
        return len(self._pads)

    def handle(self, event: pygame.Event) -> list[pygame.Event]:
        """Returns the `PAD_PRESS` and `PAD_UNPLUGGED` events that come of an event."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with contextlib.suppress(pygame.error, IndexError):  # it may be gone again already
                device = controller.Controller(event.device_index)
                self._pad(device.as_joystick().get_instance_id()).device = device
        elif event.type == pygame.CONTROLLERDEVICEREMOVED and event.instance_id in self._pads:
            del self._pads[event.instance_id]
            return [pygame.Event(PAD_UNPLUGGED)]
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            name = BUTTONS[event.button] if event.button < len(BUTTONS) else f"button {event.button}"
            return self._move(event.instance_id, {name: float(event.type == pygame.CONTROLLERBUTTONDOWN)})
        elif event.type == pygame.CONTROLLERAXISMOTION and event.axis < len(AXES):
            negative, positive = AXES[event.axis]
            share = event.value / AXIS_RANGE
            travels = {positive: max(share, 0.0)}
            if negative:  # a trigger goes only one way
                travels[negative] = max(-share, 0.0)
            return self._move(event.instance_id, travels)
        return []

    def amount(self, name: str, seats: Container[int], dead_zone: float) -> float:
        """How far a control is pressed, from 0 at the edge of the dead zone to 1. The furthest of these pads counts."""
        pads = [pad for pad in self._pads.values() if pad.seat in seats]
        travel = max((pad.travel.get(name, 0.0) for pad in pads), default=0.0)
        dead = TRIGGER_DEAD_ZONE if name.endswith("trigger") else dead_zone
        return min(max((travel - dead) / (FULL_AT - dead), 0.0), 1.0)

    def held(self, name: str) -> bool:
        return any(name in pad.down for pad in self._pads.values())

    def _pad(self, instance: int) -> Pad:
        """A new pad takes the first empty seat, so one that is plugged back in returns to its player."""
        if instance not in self._pads:
            taken = {pad.seat for pad in self._pads.values()}
            self._pads[instance] = Pad(next(seat for seat in itertools.count() if seat not in taken))
        return self._pads[instance]

    def _move(self, instance: int, travels: dict[str, float]) -> list[pygame.Event]:
        pad = self._pad(instance)
        pad.travel |= travels
        presses = []
        for name, travel in travels.items():
            if travel < RELEASED_AT:
                pad.down.discard(name)
            elif travel > PRESSED_AT and name not in pad.down:
                pad.down.add(name)
                presses.append(pygame.Event(PAD_PRESS, name=name, seat=pad.seat))
        return presses


class PadAsKeys:
    """Turns presses into the arrow keys, Enter and Esc. A held direction repeats."""

    def __init__(self, pads: Pads) -> None:
        self._pads = pads
        self._held = ""
        self._wait_s = 0.0

    def press(self, name: str) -> list[pygame.Event]:
        self._held = name if name in _REPEATING else ""
        self._wait_s = REPEAT_AFTER_S
        return _tap(MENU_KEYS[name]) if name in MENU_KEYS else []

    def repeats(self, dt: float) -> list[pygame.Event]:
        self._wait_s -= dt
        if not self._pads.held(self._held):
            self._held = ""
        elif self._wait_s <= 0:
            self._wait_s = REPEAT_EVERY_S
            return _tap(MENU_KEYS[self._held])
        return []


def _tap(key: int) -> list[pygame.Event]:
    return [pygame.Event(kind, key=key, mod=0, unicode="") for kind in (pygame.KEYDOWN, pygame.KEYUP)]
