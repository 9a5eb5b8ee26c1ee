"""A population of enemies: as a file, and breeding one replacement at a time."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Meta, Struct

from ai.arena import scavengers, spiking
from ai.arena.fitness import hunter_fitness, scavenger_fitness
from ai.search.realtime import child_of, pick_parents

FORMAT = 1
MIN_ENEMIES = 4
DEFAULT_ENEMIES = 20
MAX_ENEMIES = 30
DEFAULT_LOT = "pit"
SPELL_S = 10
"""A population's history has one score for each spell of this length."""
MAX_SPELLS = 8640  # a day of play
NEW_FAMILY = 0.04
"""The share of children that start a new family. A family only decides an enemy's paint."""
_FAMILIES = 1000
_MAX_COUNT = 10**9
_GENE_DECIMALS = 4

Game = Literal["hunters", "scavengers"]
Selection = Literal["survival", "fitness"]
GAMES: tuple[Game, ...] = get_args(Game)
SELECTIONS: tuple[Selection, ...] = get_args(Selection)
Count = Annotated[int, Meta(ge=0, le=_MAX_COUNT)]


class Species(NamedTuple):
    """How a game's genes are drawn, changed and bounded, and what they become."""

    mean: np.ndarray  # of each gene in a random brain
    spread: np.ndarray  # its standard deviation there
    noise: np.ndarray  # the standard deviation of a mutation
    low: np.ndarray
    high: np.ndarray
    crossing: float  # the chance that a child has two parents
    fitness: Callable[[np.ndarray], np.ndarray]  # of each of an array of fighters
    brain: np.dtype  # the record of a working brain
    wire: Callable[[np.ndarray, int, np.ndarray], None]  # fills in a working brain from genes


class _Gene(NamedTuple):
    """The first five fields of `Species`, for one gene."""

    mean: float
    spread: float
    noise: float
    low: float
    high: float


# The eye's weights are drawn wider and change faster, or the network's own spikes would drown what it sees.
_EYE_WEIGHT = _Gene(mean=0.0, spread=0.8, noise=0.15, low=-spiking.MAX_WEIGHT, high=spiking.MAX_WEIGHT)
_INNER_WEIGHT = _EYE_WEIGHT._replace(spread=0.25, noise=0.012)
_DELAY_S = _Gene(mean=0.1, spread=0.06, noise=0.01, low=spiking.MIN_DELAY_S, high=spiking.MAX_DELAY_S)
_FROM_EYE = spiking.NEURONS - 1
_HUNTER_GENES = (
    [_EYE_WEIGHT] * _FROM_EYE + [_INNER_WEIGHT] * (spiking.CONNECTIONS - _FROM_EYE) + [_DELAY_S] * spiking.CONNECTIONS
)
_SCAVENGER_WEIGHT = _Gene(mean=0.0, spread=1.0, noise=0.35, low=-scavengers.MAX_WEIGHT, high=scavengers.MAX_WEIGHT)
_SCAVENGER_GENES = [_SCAVENGER_WEIGHT] * scavengers.GENES


def _columns(genes: list[_Gene]) -> dict[str, Any]:
    """Each field of `_Gene`, as an array over the genes."""
    return dict(zip(_Gene._fields, np.array(genes).T, strict=True))


SPECIES: dict[Game, Species] = {
    "hunters": Species(
        **_columns(_HUNTER_GENES),
        crossing=0.0,
        fitness=hunter_fitness,
        brain=spiking.SpikingBrain.dtype,
        wire=spiking.wire,
    ),
    "scavengers": Species(
        **_columns(_SCAVENGER_GENES),
        crossing=0.5,
        fitness=scavenger_fitness,
        brain=scavengers.Mind.dtype,
        wire=scavengers.wire,
    ),
}


class ArenaBrain(Struct, frozen=True, kw_only=True):
    generation: Count = 0
    family: Count = 0
    genes: tuple[Annotated[float, Meta(ge=-100, le=100)], ...]


class Population(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    game: Game
    lineage: Annotated[str, Meta(max_length=40)] = ""  # tells a kept population from the one that replaced it
    brains: Annotated[tuple[ArenaBrain, ...], Meta(min_length=1, max_length=1000)]
    history: Annotated[tuple[Count, ...], Meta(max_length=MAX_SPELLS)] = ()

    def __post_init__(self) -> None:
        wanted = len(SPECIES[self.game].mean)
        for number, brain in enumerate(self.brains, 1):
            if len(brain.genes) != wanted:
                raise ValueError(f"brain {number} has {len(brain.genes)} genes, and {self.game} have {wanted}")

    @property
    def generation(self) -> int:
        """The mean generation of the bred brains. Random brains that have never been bred are left out."""
        bred = [brain.generation for brain in self.brains if brain.generation]
        return round(sum(bred) / len(bred)) if bred else 0


def _brain(species: Species, genes: np.ndarray, generation: int, family: int) -> ArenaBrain:
    """The genes are rounded as in a file, so that a saved brain is exactly the brain that played."""
    genes = genes.clip(species.low, species.high).round(_GENE_DECIMALS)
    return ArenaBrain(generation=min(generation, _MAX_COUNT), family=family, genes=tuple(genes.tolist()))


def random_population(game: Game, count: int, seed: int) -> Population:
    species = SPECIES[game]
    rng = np.random.default_rng(seed)
    brains = (_brain(species, rng.normal(species.mean, species.spread), 0, family) for family in range(count))
    return Population(game=game, brains=tuple(brains))


def starting_brains(population: Population, count: int) -> list[ArenaBrain]:
    """The first `count` brains, with their genes in bounds. A population that is too small is repeated."""
    species = SPECIES[population.game]
    brains = population.brains
    chosen = (brains[i % len(brains)] for i in range(count))
    return [_brain(species, np.array(brain.genes), brain.generation, brain.family) for brain in chosen]


def successor(
    game: Game, selection: Selection, brains: list[ArenaBrain], fighters: np.ndarray, rng: np.random.Generator
) -> ArenaBrain | None:
    """A child of the living enemies, or None if all are wrecked. Scavengers are always chosen by fitness."""
    species = SPECIES[game]
    alive = fighters["wrecked_s"] == 0
    if not alive.any():
        return None
    if game == "hunters" and selection == "survival":
        parents = [brains[rng.choice(np.flatnonzero(alive))]]
    else:
        parents = [brains[i] for i in pick_parents(species.fitness(fighters), alive, rng, species.crossing)]
    genes = child_of([np.array(parent.genes) for parent in parents], species.noise, rng)
    family = int(rng.integers(_FAMILIES)) if rng.random() < NEW_FAMILY else parents[0].family
    return _brain(species, genes, max(parent.generation for parent in parents) + 1, family)
