"""What a player chooses before a race, and the grid that comes of it."""

import secrets
from dataclasses import dataclass, replace

from ai.library import Driver
from game.art.liveries import PLAYER_LIVERIES
from game.race.field import DEFAULT_DIFFICULTY, MAX_RIVALS, Entrant, pick_field
from game.storage.preferences import Preferences
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track


@dataclass(frozen=True)
class RaceSetup:
    track: Track
    model: CarModel
    laps: int = 3
    rivals: int = MAX_RIVALS  # guests included
    difficulty: str = DEFAULT_DIFFICULTY
    seed: int = 0
    damage: bool = True
    guests: tuple[Driver, ...] = ()
    players: int = 1  # 0 to watch, 2 for a split screen
    grid: int = 0  # the first player's slot: 1 is pole, and 0 is the back

    def entrants(self) -> list[Entrant]:
        """The grid, pole first."""
        fewest_rivals = 0 if self.players else 1
        rivals = min(max(self.rivals, fewest_rivals), GRID_SLOTS - self.players)
        field = pick_field(self.track, self.model, rivals, self.difficulty, self.seed, self.players > 0, self.guests)
        people = [entrant for entrant in field if entrant.is_player]
        others = [entrant for entrant in field if not entrant.is_player]
        if self.players == 2:
            free = set(range(GRID_SLOTS)) - {entrant.livery for entrant in field}
            livery = PLAYER_LIVERIES[1] if PLAYER_LIVERIES[1] in free else max(free)
            people = [replace(people[0], name="Player 1"), replace(people[0], name="Player 2", livery=livery)]
        slot = self.grid - 1 if self.grid else len(others)
        return [*others[:slot], *people, *others[slot:]]


def preferred_race(preferences: Preferences, track: Track, model: CarModel) -> RaceSetup:
    """As the player last set a race up, with a new seed."""
    return RaceSetup(
        track,
        model,
        laps=preferences.laps,
        rivals=preferences.rivals,
        difficulty=preferences.difficulty,
        seed=secrets.randbelow(10**6),
        damage=preferences.damage,
        grid=preferences.grid,
    )
