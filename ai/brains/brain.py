"""A brain as a driver: its weights, with the record of how it was grown. Its file holds only numbers and names."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, structs

from ai.brains.network import COLUMNS, ROWS
from ai.library import MAX_NAME
from ai.waypoints.stored import as_rows
from assets.files import fields_in, json_files, read_json
from assets.folders import BRAINS
from tracks.track import REVERSED, Track

FORMAT = 1
METHOD = "brain"
"""The value of `train --method` that grows a brain."""
MOST_TRACKS = 30
"""The most tracks that one brain can grow on. Each worker keeps all of them in memory."""
LARGEST_WEIGHT = 1000
_DECIMALS = 4

_Weight = Annotated[float, Meta(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
_Row = Annotated[tuple[_Weight, ...], Meta(min_length=COLUMNS, max_length=COLUMNS)]
Weights = Annotated[tuple[_Row, ...], Meta(min_length=ROWS, max_length=ROWS)]
"""The table of `ai.brains.network`, as it is stored."""
_Id = Annotated[str, Meta(max_length=200)]


class Brain(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    id: _Id = ""
    name: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    paint: Annotated[int, Meta(ge=0)] | None = None  # which livery it had when it was exported
    car: _Id = ""  # the car that it was grown in
    tracks: Annotated[tuple[_Id, ...], Meta(max_length=2 * MOST_TRACKS)] = ()  # that bred or selected it
    population: Annotated[int, Meta(ge=0)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0
    generation: Annotated[int, Meta(ge=0)] = 0
    weights: Weights

    def has_seen(self, track: Track) -> bool:
        """Whether it was grown on a track, in either direction."""
        return track.id.removesuffix(REVERSED) in {each.removesuffix(REVERSED) for each in self.tracks}


def stored(weights: np.ndarray) -> Weights:
    return as_rows(weights.round(_DECIMALS))


def holds_brain(path: Path) -> bool:
    """Whether a file is meant as a brain, even if it has mistakes."""
    return "weights" in fields_in(path)


def read_brain(path: Path) -> Brain:
    return read_json(path, Brain, FORMAT)


@lru_cache(maxsize=1)
def shipped_brains() -> list[Brain]:
    """A brain for each shipped car."""
    return [structs.replace(read_brain(path), id=f"{car}-{METHOD}") for car, path in json_files(BRAINS).items()]
