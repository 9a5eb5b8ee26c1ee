"""The tracks that an environment's episodes are drawn from."""

import re
from collections.abc import Sequence
from os import PathLike

import numpy as np

from ai.arguments import require
from game.env.memo import Memo
from tracks.generator import generate
from tracks.track import Track, has_track, load_track

GENERATED = "generated"
"""Stands for a new circuit in every episode. With a seed after a hyphen, it names one circuit of the generator's."""
KEPT_TRACKS = 32
"""How many tracks' ground and worlds are kept ready while no episode uses them."""
_SEEDS = 10**9
_GENERATED_ID = re.compile(rf"{GENERATED}(?:-([0-9]{{1,18}}))?")

TrackName = str | PathLike[str] | Track


class Circuits:
    """Tracks with files are read at once, so that a wrong name is found early. Generated ones wait until drawn."""

    def __init__(self, track: TrackName | Sequence[TrackName]) -> None:
        names = list(track) if isinstance(track, list | tuple) else [track]
        are_names = bool(names) and all(isinstance(name, str | PathLike | Track) for name in names)
        require("track", track, are_names, f"an id, a file or {GENERATED!r}, or a list of those")
        self._choices = [_choice(name) for name in names]
        self._generated: Memo[int, Track] = Memo(KEPT_TRACKS)

    @property
    def count(self) -> float:
        """How many different tracks can be drawn."""
        return np.inf if None in self._choices else len(set(self._choices))

    def draw(self, rng: np.random.Generator) -> Track:
        """Each entry of the list is equally likely. A single track takes no random number."""
        choice = self._choices[rng.integers(len(self._choices)) if len(self._choices) > 1 else 0]
        if isinstance(choice, Track):
            return choice
        seed = int(rng.integers(_SEEDS)) if choice is None else choice
        if seed not in self._generated:
            self._generated[seed] = Track(f"{GENERATED}-{seed}", generate(seed))
        return self._generated[seed]


def _choice(name: object) -> Track | int | None:
    """A track, the seed of a generated one, or None for a new seed each time."""
    if isinstance(name, Track):
        return name
    generated = _GENERATED_ID.fullmatch(str(name))
    if not generated or has_track(str(name)):
        return load_track(str(name))
    return int(generated[1]) if generated[1] else None
