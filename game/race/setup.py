"""What a player chooses before a race."""

from dataclasses import dataclass

from ai.library import Driver
from game.race.field import DEFAULT_DIFFICULTY, MAX_RIVALS
from physics.specs import CarModel
from tracks.track import Track


@dataclass(frozen=True)
class RaceSetup:
    track: Track
    model: CarModel
    laps: int = 3
    rivals: int = MAX_RIVALS
    difficulty: str = DEFAULT_DIFFICULTY
    seed: int = 0
    damage: bool = True
    guests: tuple[Driver, ...] = ()
