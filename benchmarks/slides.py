"""Can keys hold a slide? With the slide assist, a scripted player starts one, holds it and drives out of it.

It presses on/off keys, and goes by what it saw 200 ms ago. Each try has a speed, a side and a start of its own.
"""

import math
import sys
from collections import deque
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
import pygame

from benchmarks.scripted_player import FRAME_S, REACTION_FRAMES
from game.cli.report import table
from game.input.assists import LEVELS
from game.input.keyboard import HeldKeys, KeyboardPilot
from game.storage.preferences import Preferences
from physics.specs import CarModel, load_car
from physics.units import DT
from physics.world import World
from tracks.pad import proving_ground
from tracks.surfaces import Surface

CARS = ("muscle", "rally")
SURFACES = (Surface.TARMAC, Surface.DIRT, Surface.GRAVEL, Surface.SNOW)
TRIES, NEEDED = 10, 9
SLIDE_DEG = (15, 40)
HELD_S = 2.0

ENTRY_MS = (13.0, 26.0)
TAP_S = (0.15, 0.4)
"""Half of the tries start with a tap of the handbrake, and the rest with the throttle alone."""
TAP_AT_S = 0.3
TOO_DEEP_DEG = 36
"""It lets go of the steering while it sees more than this."""
LETS_GO_AFTER_S = 2.6
"""Of a slide that it has seen."""
LONGEST_S = 7.0
EXIT_S = 1.5
STRAIGHT_DEG, DRIVING_MS = 5, 8
"""It has driven out if, `EXIT_S` after letting go, it slides less than this and goes forwards faster."""


class Try(NamedTuple):
    held_s: float  # the longest unbroken time within `SLIDE_DEG`
    drove_out: bool

    @property
    def passed(self) -> bool:
        return self.held_s >= HELD_S and self.drove_out


def try_slide(model: CarModel, surface: Surface, seed: int, preferences: Preferences) -> Try:
    rng = np.random.default_rng(seed)
    side, turn_key = (1, pygame.K_LEFT) if rng.random() < 0.5 else (-1, pygame.K_RIGHT)
    tap_s = rng.uniform(*TAP_S) if seed % 2 else 0.0
    world = World(proving_ground(surface), model, 1)
    world.start(0, 0.0, speed_ms=rng.uniform(*ENTRY_MS))
    car = world.cars[0]
    keys = HeldKeys()
    pilot = KeyboardPilot(keys, world, 0, preferences)

    slides_deg: list[float] = []
    seen = deque([0.0] * REACTION_FRAMES)
    seen_sliding_s = 0.0
    let_go_at_s = LONGEST_S
    while (time_s := len(slides_deg) * FRAME_S) < let_go_at_s + EXIT_S:
        seen_deg = seen.popleft()
        seen_sliding_s += FRAME_S * (seen_deg > SLIDE_DEG[0])
        if seen_sliding_s > LETS_GO_AFTER_S:
            let_go_at_s = min(let_go_at_s, time_s)
        pressed = {
            pygame.K_UP: True,
            turn_key: time_s < let_go_at_s and seen_deg < TOO_DEEP_DEG,
            pygame.K_SPACE: TAP_AT_S < time_s < TAP_AT_S + tap_s,
        }
        for key, is_down in pressed.items():
            keys.handle(pygame.Event(pygame.KEYDOWN if is_down else pygame.KEYUP, key=key))
        for _ in range(round(FRAME_S / DT)):
            pilot.drive()
            world.step()
        slides_deg.append(side * math.degrees(math.atan2(-car.left_ms, car.forward_ms)))
        seen.append(slides_deg[-1])

    stretches = groupby(slides_deg, lambda degrees: SLIDE_DEG[0] <= degrees <= SLIDE_DEG[1])
    held_frames = max((len(list(frames)) for is_held, frames in stretches if is_held), default=0)
    return Try(held_frames * FRAME_S, abs(slides_deg[-1]) < STRAIGHT_DEG and car.forward_ms > DRIVING_MS)


def passes(model: CarModel, surface: Surface, preferences: Preferences) -> int:
    return sum(try_slide(model, surface, seed, preferences).passed for seed in range(TRIES))


def main() -> int:
    levels = [Preferences(**LEVELS[name]._asdict()) for name in ("Slide", "Grip", "None")]
    passed = {
        (car, surface.name.lower()): [passes(load_car(car), surface, level) for level in levels]
        for car, surface in product(CARS, SURFACES)
    }
    print(f"Of {TRIES} tries, those that held {SLIDE_DEG[0]}° to {SLIDE_DEG[1]}° for {HELD_S:.0f} s and drove out:")
    print(table(("car", "surface", "slide", "grip", "none"), [(*case, *counts) for case, counts in passed.items()]))
    return 0 if all(with_slides >= NEEDED for with_slides, *_ in passed.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
