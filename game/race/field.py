"""Choosing who is on the grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ai.baseline import find_baseline
from ai.genome import Genome
from ai.library import Driver, setting_fingerprint, shipped_stable
from ai.racecraft import Racer
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MAX_RIVALS = GRID_SLOTS - 1
CALL_SIGNS = "Finch Helix Mendel Quill Allele Drift Beagle Codon Vesper Mosaic Tortoise Zygote".split()  # noqa: SIM905

DIFFICULTIES = {
    "beginner": (0.72, 0.62),
    "easy": (0.84, 0.74),
    "medium": (0.93, 0.84),
    "hard": (1.0, 0.94),
    "champion": (1.0, 1.0),
}
"""The share of their own lines' speed that the first and the last rival allow themselves."""
DEFAULT_DIFFICULTY = "easy"


@dataclass(frozen=True)
class Entrant:
    name: str
    livery: int
    racer: Racer  # the player has one too, which drives the lap after the flag
    driver_id: str = ""
    generation: int = 0
    is_player: bool = False


def _rivals_for(track: Track, model: CarModel) -> list[tuple[Genome, str, int]]:
    """Evolved drivers, fastest first. Where none were bred for this very track and car, the baseline."""
    stable, current = shipped_stable(track.id, model.id), setting_fingerprint(track, model)
    bred = [(d.genome, d.id, d.generation) for d in (stable.drivers if stable else ()) if d.fingerprint == current]
    return bred or [(find_baseline(track, model).genome, "baseline", 0)]


def pick_field(
    track: Track,
    model: CarModel,
    rivals: int,
    difficulty: str = DEFAULT_DIFFICULTY,
    seed: int = 0,
    player: bool = False,
    guests: Sequence[Driver] = (),
) -> list[Entrant]:
    """The grid, pole first: `guests` at their full pace, rivals in an order drawn from `seed`, then the player."""
    bred = _rivals_for(track, model)
    field = [
        Entrant(f"Your gen {guest.generation}", 1 + i, Racer(guest.genome), guest.id, guest.generation)
        for i, guest in enumerate(guests)
    ]
    paces = np.linspace(*DIFFICULTIES[difficulty], max(rivals - len(guests), 0))
    # Roughly by speed, as after qualifying, with a few out of place.
    for rank in np.argsort(np.arange(len(paces)) + np.random.default_rng(seed).normal(0, 2, len(paces))).tolist():
        genome, driver_id, generation = bred[rank % len(bred)]
        livery = (1 + len(guests) + rank) % GRID_SLOTS
        field.append(Entrant(CALL_SIGNS[rank], livery, Racer(genome, float(paces[rank])), driver_id, generation))
    if player:
        field.append(Entrant("You", 0, Racer(bred[0][0], 0.7), is_player=True))
    return field
