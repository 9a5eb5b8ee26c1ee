"""The names that a career's children are given, in turn."""

from zlib import crc32

# fmt: off
NAMES = (
    "Sprout", "Locus", "Pollen", "Cilia", "Tadpole", "Exon", "Fern", "Gamete", "Hybrid", "Intron", "Jay", "Kelp",
    "Larva", "Morph", "Nymph", "Operon", "Plasmid", "Quagga", "Ribbon", "Spore", "Taxon", "Urchin", "Vector", "Wallace",
    "Xylem", "Yolk", "Zebra", "Amber", "Bract", "Clade", "Dodo", "Enzyme", "Fossil", "Gibbon", "Hopper", "Iguana",
    "Jerboa", "Krill", "Lemur", "Moth", "Newt", "Orchid", "Pupa", "Quoll", "Rhea", "Sepal", "Tendril", "Uracil",
    "Vole", "Weevil", "Axolotl", "Barnacle", "Cicada", "Diatom", "Eland", "Firefly", "Guppy", "Hydra", "Impala",
    "Koala", "Lichen", "Mantis", "Nautilus", "Okapi",
)
# fmt: on


def place_in_names(name: str) -> int:
    """A name's place in `NAMES`. A name that has been numbered, such as "Sprout 2", gets some other number."""
    return NAMES.index(name) if name in NAMES else crc32(name.encode(errors="replace"))
