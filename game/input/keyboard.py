"""Driving with keys, which are only on or off, so each control is ramped; and with a gamepad, which needs no ramp."""

import math

import pygame

from game.input.bindings import PAD, key_name
from game.input.filters import filter_controls
from game.input.pads import Pads
from game.storage.preferences import Preferences
from physics.state import Controls
from physics.units import DT
from physics.world import World

STEER_IN_S, STEER_BACK_S, PEDAL_S = 0.2, 0.1, 0.1
STICK_CURVE = 1.4
"""Above 1, the middle of a stick's travel steers more finely."""


def _ramp(value: float, target: float, seconds: float) -> float:
    return value + min(max(target - value, -DT / seconds), DT / seconds)


class HeldKeys:
    """Fed every event, on every screen, so that a key held through a pause is neither lost nor stuck."""

    def __init__(self) -> None:
        self._down: dict[str, int] = {}
        self.pads = Pads()

    def handle(self, event: pygame.Event) -> list[pygame.Event]:
        """Returns the presses that a gamepad's event amounts to."""
        if event.type == pygame.KEYDOWN:
            self._down[key_name(event.key)] = event.key
        elif event.type == pygame.KEYUP:
            self._down.pop(key_name(event.key), None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
        return self.pads.handle(event)

    def any(self, keys: set[int]) -> bool:
        return not keys.isdisjoint(self._down.values())

    def holds(self, action: str, wishes: Preferences, seat: int | None = None) -> bool:
        """Whether an action's key is down: one seat's, or either's."""
        first, second, _ = wishes.bindings[action]
        return (seat != 1 and first in self._down) or (seat != 0 and second in self._down)

    def pushes(self, action: str, wishes: Preferences, seat: int | None = None) -> float:
        """How far an action's control is pressed: on one seat's gamepad, or on any."""
        return self.pads.amount(wishes.bindings[action][PAD], seat, wishes.dead_zone / 100) if self.pads else 0.0


class KeyboardPilot:
    """`seat` is 0 or 1 on a split screen. A lone player has both sets of keys and every pad."""

    def __init__(
        self, keys: HeldKeys, world: World, index: int, preferences: Preferences, seat: int | None = None
    ) -> None:
        self._keys, self._preferences, self._seat = keys, preferences, seat
        self._car = (world.cars, index, world.model.packed)
        self.steer = self._throttle = self._brake = 0.0

    def controls(self) -> Controls:
        """The controls for one step."""
        held, pushed, wishes = self._held, self._pushed, self._preferences
        turn = held("left") - held("right")
        self.steer = _ramp(self.steer, turn, STEER_BACK_S if (turn - self.steer) * self.steer < 0 else STEER_IN_S)
        self._throttle = _ramp(self._throttle, held("throttle"), PEDAL_S)
        self._brake = _ramp(self._brake, held("brake"), PEDAL_S)
        stick = pushed("left") - pushed("right")
        steer = max(self.steer, math.copysign(abs(stick) ** STICK_CURVE, stick), key=abs)
        pedals = max(self._throttle, pushed("throttle")), max(self._brake, pushed("brake"))
        handbrake = max(float(held("handbrake")), pushed("handbrake"))
        # Pulling the handbrake asks for a slide, so it is not corrected.
        assists = (wishes.traction, wishes.anti_lock, wishes.counter_steer and not handbrake)
        return Controls(*filter_controls(*self._car, steer, *pedals, *assists), handbrake)

    def _held(self, action: str) -> bool:
        return self._keys.holds(action, self._preferences, self._seat)

    def _pushed(self, action: str) -> float:
        return self._keys.pushes(action, self._preferences, self._seat)
