"""Driving with keys, which are only on or off, so each control is ramped."""

import pygame

from game.input.filters import filter_controls
from game.storage.preferences import Preferences
from physics.state import Controls
from physics.units import DT
from physics.world import World

THROTTLE_KEYS, BRAKE_KEYS = {pygame.K_UP, pygame.K_w}, {pygame.K_DOWN, pygame.K_s}
LEFT_KEYS, RIGHT_KEYS = {pygame.K_LEFT, pygame.K_a}, {pygame.K_RIGHT, pygame.K_d}
HANDBRAKE_KEYS = {pygame.K_SPACE}

STEER_IN_S, STEER_BACK_S, PEDAL_S = 0.2, 0.1, 0.1


def _ramp(value: float, target: float, seconds: float) -> float:
    return value + min(max(target - value, -DT / seconds), DT / seconds)


class HeldKeys:
    """Fed every event, on every screen, so that a key held through a pause is neither lost nor stuck."""

    def __init__(self) -> None:
        self._down: set[int] = set()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._down.add(event.key)
        elif event.type == pygame.KEYUP:
            self._down.discard(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()

    def any(self, keys: set[int]) -> bool:
        return not self._down.isdisjoint(keys)


class KeyboardPilot:
    def __init__(self, keys: HeldKeys, world: World, index: int, preferences: Preferences) -> None:
        self._keys, self._preferences = keys, preferences
        self._car = (world.cars, index, world.model.packed)
        self.steer = self._throttle = self._brake = 0.0

    def controls(self) -> Controls:
        """The controls for one step."""
        held, wishes = self._keys.any, self._preferences
        turn = held(LEFT_KEYS) - held(RIGHT_KEYS)
        self.steer = _ramp(self.steer, turn, STEER_BACK_S if (turn - self.steer) * self.steer < 0 else STEER_IN_S)
        self._throttle = _ramp(self._throttle, held(THROTTLE_KEYS), PEDAL_S)
        self._brake = _ramp(self._brake, held(BRAKE_KEYS), PEDAL_S)
        handbrake = held(HANDBRAKE_KEYS)
        # Pulling the handbrake asks for a slide, so it is not corrected.
        assists = (wishes.traction, wishes.anti_lock, wishes.counter_steer and not handbrake)
        return Controls(
            *filter_controls(*self._car, self.steer, self._throttle, self._brake, *assists), float(handbrake)
        )
