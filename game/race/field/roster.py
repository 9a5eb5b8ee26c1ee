"""The rivals by name. Each keeps its call sign, livery and temperament in every race."""

from typing import NamedTuple

from ai.racecraft.genes import Genes, from_names, shipped_genes
from ai.trials.fitness import Style


class Temperament(NamedTuple):
    name: str
    boldness: float  # from -1, which prefers the cautious line, to 1, which prefers the reckless one
    gene_offsets: dict[str, float]  # added to the shipped racecraft genes

    @property
    def genes(self) -> Genes:
        return (shipped_genes() + from_names(self.gene_offsets)).clip(-1, 1)

    @property
    def style(self) -> Style:
        """The style of driver that a rival with this temperament prefers to take its line from."""
        if not self.boldness:
            return "balanced"
        return "reckless" if self.boldness > 0 else "cautious"


FIERY = Temperament("fiery", 1.0, {"optimism": 0.3, "inside": 0.3, "headway_s": -0.1})
CUNNING = Temperament("cunning", 0.4, {"pull_out_m": -0.3, "inside": -0.3, "commitment": -0.2})
STEADY = Temperament("steady", 0.0, {"commitment": 0.2})
PATIENT = Temperament("patient", -0.5, {"optimism": -0.3, "headway_s": 0.15})
WARY = Temperament("wary", -1.0, {"side_room_m": 0.2, "braking_headway_s": 0.2, "mirrors": 0.3})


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
