"""Driving with keys, which are only on or off, so each control is ramped; and with a gamepad, which needs no ramp."""

import math

import pygame

from game.input.assists import assists_of
from game.input.bindings import PAD, Key
from game.input.filters import filter_controls
from game.input.keys import forget_layout, key_name
from game.input.pads import Pads
from game.input.seats import EVERY_DEVICE, Devices
from game.storage.preferences import Preferences
from physics.state import Controls
from physics.units import DT
from physics.world import World

STEER_IN_S = 0.2
"""How long a key takes to steer from straight ahead to full lock."""
STEER_BACK_S = 0.1
"""How long the steering takes to come back from full lock."""
PEDAL_S = 0.1
"""How long a key takes to press a pedal fully, or to release it."""
STICK_CURVE = 1.4
"""Above 1, the middle of a stick's travel steers more finely."""


def _ramp(value: float, target: float, seconds: float) -> float:
    """One step towards `target`, at a rate that goes from 0 to 1 in `seconds`."""
    return value + min(max(target - value, -DT / seconds), DT / seconds)


class HeldKeys:
    """Fed every event, on every screen, so that a key held through a pause is neither lost nor stuck."""

    def __init__(self) -> None:
        self._down: dict[str, Key] = {}  # by position, which a change of layout cannot alter while it is held
        self.pads = Pads()

    def handle(self, event: pygame.Event) -> list[pygame.Event]:
        """Returns the events that `Pads.handle` makes of a gamepad's event."""
        if event.type == pygame.KEYDOWN:
            self._down[key_name(event)] = Key.of(event)
        elif event.type == pygame.KEYUP:
            self._down.pop(key_name(event), None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
        elif event.type == pygame.KEYMAPCHANGED:
            forget_layout()
        return self.pads.handle(event)

    def holds(self, action: str, preferences: Preferences, devices: Devices = EVERY_DEVICE) -> bool:
        """Whether an action's key is down."""
        bindings = preferences.bindings
        names = [bindings[action][column] for column in devices.columns]
        for key in self._down.values():
            if key.by_label in names or (key.position in names and key.name_in(bindings) == key.position):
                return True
        return False

    def pushes(self, action: str, preferences: Preferences, devices: Devices = EVERY_DEVICE) -> float:
        """How far an action's control is pressed on a gamepad, from 0 to 1."""
        if not self.pads:
            return 0.0
        return self.pads.amount(preferences.bindings[action][PAD], devices.pads, preferences.dead_zone / 100)


class KeyboardPilot:
    """The controller of a player's car."""

    def __init__(
        self, keys: HeldKeys, world: World, index: int, preferences: Preferences, devices: Devices = EVERY_DEVICE
    ) -> None:
        self._keys = keys
        self._preferences = preferences
        self._devices = devices
        self._world = world
        self._index = index
        self.steer = 0.0
        self._throttle = 0.0
        self._brake = 0.0

    def drive(self) -> None:
        self._world.control(self._index, self.controls())

    def controls(self) -> Controls:
        """The controls for one step. Of a key and a gamepad, the one that is pressed further counts."""
        self._ramp_keys()
        stick = self._pushed("left") - self._pushed("right")
        steer = max(self.steer, math.copysign(abs(stick) ** STICK_CURVE, stick), key=abs)
        throttle = max(self._throttle, self._pushed("throttle"))
        brake = max(self._brake, self._pushed("brake"))
        handbrake = max(self._held("handbrake"), self._pushed("handbrake"))
        asked = steer, throttle, brake, handbrake
        assists = tuple(assists_of(self._preferences))  # numba is quicker to take a plain tuple
        return Controls(*filter_controls(self._world.cars, self._index, self._world.specs, asked, assists))

    def _ramp_keys(self) -> None:
        turn = self._held("left") - self._held("right")
        returning = (turn - self.steer) * self.steer < 0
        self.steer = _ramp(self.steer, turn, STEER_BACK_S if returning else STEER_IN_S)
        self._throttle = _ramp(self._throttle, self._held("throttle"), PEDAL_S)
        self._brake = _ramp(self._brake, self._held("brake"), PEDAL_S)

    def _held(self, action: str) -> float:
        return float(self._keys.holds(action, self._preferences, self._devices))

    def _pushed(self, action: str) -> float:
        return self._keys.pushes(action, self._preferences, self._devices)
