"""A population of enemies: as a file, and breeding one replacement at a time."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Meta, Struct

from ai.arena import scavengers, spiking
from ai.arena.fitness import hunter_fitness, scavenger_fitness
from ai.realtime import child_of, pick_parents

FORMAT = 1
MIN_ENEMIES, DEFAULT_ENEMIES, MAX_ENEMIES = 4, 20, 30
SPELL_S = 10
"""A population's history has one score for each spell of this length."""
MAX_SPELLS = 8640
NEW_FAMILY = 0.04
"""The share of children that start a family. It only decides their paint."""

Game = Literal["hunters", "scavengers"]
Selection = Literal["survival", "fitness"]
GAMES: tuple[Game, ...] = get_args(Game)
SELECTIONS: tuple[Selection, ...] = get_args(Selection)
Count = Annotated[int, Meta(ge=0, le=10**9)]


class Species(NamedTuple):
    """How a game's genes are drawn, changed and bounded, and what they become."""

    mean: np.ndarray
    spread: np.ndarray
    noise: np.ndarray
    low: np.ndarray
    high: np.ndarray
    crossing: float
    fitness: Callable[[np.ndarray], np.ndarray]
    brain: np.dtype
    wire: Callable[[np.ndarray, int, np.ndarray], None]


def _genes(*parts: tuple[int, tuple[float, float, float, float, float]]) -> np.ndarray:
    """[mean, spread, noise, low, high] of runs of genes."""
    return np.repeat([values for _, values in parts], [count for count, _ in parts], axis=0).T


# The eye's weights are drawn wider and change faster, or the network's own chatter would drown what it sees.
_FROM_EYE = spiking.NEURONS - 1
_HUNTER = _genes(
    (_FROM_EYE, (0.0, 0.8, 0.15, -spiking.MAX_WEIGHT, spiking.MAX_WEIGHT)),
    (spiking.CONNECTIONS - _FROM_EYE, (0.0, 0.25, 0.012, -spiking.MAX_WEIGHT, spiking.MAX_WEIGHT)),
    (spiking.CONNECTIONS, (0.1, 0.06, 0.01, spiking.MIN_DELAY_S, spiking.MAX_DELAY_S)),
)
_SCAVENGER = _genes((scavengers.GENES, (0.0, 1.0, 0.35, -scavengers.MAX_WEIGHT, scavengers.MAX_WEIGHT)))
SPECIES: dict[Game, Species] = {
    "hunters": Species._make((*_HUNTER, 0.0, hunter_fitness, spiking.BRAIN, spiking.wire)),
    "scavengers": Species._make((*_SCAVENGER, 0.5, scavenger_fitness, scavengers.MIND, scavengers.wire)),
}


class Brain(Struct, frozen=True, kw_only=True):
    generation: Count = 0
    family: Count = 0
    genes: tuple[Annotated[float, Meta(ge=-100, le=100)], ...]


class Population(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    game: Game
    lineage: Annotated[str, Meta(max_length=40)] = ""  # tells a kept population from the one that replaced it
    brains: Annotated[tuple[Brain, ...], Meta(min_length=1, max_length=1000)]
    history: Annotated[tuple[Count, ...], Meta(max_length=MAX_SPELLS)] = ()

    def __post_init__(self) -> None:
        wanted = len(SPECIES[self.game].mean)
        for number, brain in enumerate(self.brains, 1):
            if len(brain.genes) != wanted:
                raise ValueError(f"brain {number} has {len(brain.genes)} genes, and {self.game} have {wanted}")

    @property
    def generation(self) -> int:
        return round(sum(brain.generation for brain in self.brains) / len(self.brains))


def _brain(species: Species, genes: np.ndarray, generation: int, family: int) -> Brain:
    """Rounded as in a file, so that a saved brain is the one that played."""
    genes = genes.clip(species.low, species.high).round(4)
    return Brain(generation=min(generation, 10**9), family=family, genes=tuple(genes.tolist()))


def random_population(game: Game, count: int, seed: int) -> Population:
    species, rng = SPECIES[game], np.random.default_rng(seed)
    brains = (_brain(species, rng.normal(species.mean, species.spread), 0, family) for family in range(count))
    return Population(game=game, brains=tuple(brains))


def fielded(population: Population, count: int) -> list[Brain]:
    """So many brains, within their bounds: the first ones, or all of them and then copies."""
    species, brains = SPECIES[population.game], population.brains
    chosen = (brains[i % len(brains)] for i in range(count))
    return [_brain(species, np.array(brain.genes), brain.generation, brain.family) for brain in chosen]


def successor(
    game: Game, selection: Selection, brains: list[Brain], fighters: np.ndarray, rng: np.random.Generator
) -> Brain | None:
    """A child of the living, if any are. Scavengers are always chosen by fitness."""
    species, alive = SPECIES[game], fighters["wrecked_s"] == 0
    if not alive.any():
        return None
    if game == "hunters" and selection == "survival":
        parents = [brains[rng.choice(np.flatnonzero(alive))]]
    else:
        parents = [brains[i] for i in pick_parents(species.fitness(fighters), alive, rng, species.crossing)]
    genes = child_of([np.array(parent.genes) for parent in parents], species.noise, rng)
    family = int(rng.integers(1000)) if rng.random() < NEW_FAMILY else parents[0].family
    return _brain(species, genes, max(parent.generation for parent in parents) + 1, family)
