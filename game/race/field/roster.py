"""The rivals by name. Each keeps its call sign, livery and temperament in every race."""

from functools import cache
from typing import NamedTuple

from ai.pits.calls import PitGenes, shipped_pit_genes
from ai.racecraft.genes import Genes, from_names, shipped_genes
from ai.racecraft.pilots import Racer
from ai.waypoints.genome import Genome


class Temperament(NamedTuple):
    name: str
    boldness: float  # from -1, which prefers the cautious line, to 1, which prefers the reckless one
    gene_offsets: dict[str, float]  # added to the shipped racecraft genes
    pit_offsets: dict[str, float]  # added to the shipped pit genes

    def racer(self, genome: Genome) -> Racer:
        """A racer with this temperament, which has no other line than this genome's."""
        return Racer(genome, genes=self.genes, boldness=self.boldness, pit_genes=_pit_genes(*self.pit_offsets.items()))

    @property
    def genes(self) -> Genes:
        return (shipped_genes() + from_names(self.gene_offsets)).clip(-1, 1)


@cache
def _pit_genes(*offsets: tuple[str, float]) -> PitGenes:
    return shipped_pit_genes().shifted(dict(offsets))


FIERY = Temperament(
    "fiery", 1.0, {"optimism": 0.3, "inside": 0.3, "headway_s": -0.1}, {"soft_liking": 0.4, "rain_fear": -0.25}
)
CUNNING = Temperament(
    "cunning", 0.4, {"pull_out_m": -0.3, "inside": -0.3, "commitment": -0.2}, {"stop_cost": -0.3, "rain_lead_s": 0.4}
)
STEADY = Temperament("steady", 0.0, {"commitment": 0.2}, {})
PATIENT = Temperament(
    "patient",
    -0.5,
    {"optimism": -0.3, "headway_s": 0.15},
    {"stop_cost": 0.6, "soft_liking": -0.6, "rain_lead_s": -0.3},
)
WARY = Temperament(
    "wary",
    -1.0,
    {"side_room_m": 0.2, "braking_headway_s": 0.2, "mirrors": 0.3},
    {"rain_fear": 0.4, "soft_liking": -0.8},
)


class StockRival(NamedTuple):
    call_sign: str
    livery: int
    temperament: Temperament


ROSTER = (
    StockRival("Finch", 1, FIERY),
    StockRival("Helix", 2, CUNNING),
    StockRival("Mendel", 3, STEADY),
    StockRival("Quill", 4, PATIENT),
    StockRival("Allele", 5, FIERY),
    StockRival("Drift", 6, CUNNING),
    StockRival("Beagle", 7, STEADY),
    StockRival("Codon", 8, WARY),
    StockRival("Vesper", 9, PATIENT),
    StockRival("Mosaic", 10, STEADY),
    StockRival("Tortoise", 14, WARY),
    StockRival("Zygote", 15, CUNNING),
)
