"""Breeding rivals for one of the player's tracks."""

import math
import time
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ai.breeding import FEWEST_GENERATIONS, breed_quickly
from ai.genome import Genome
from ai.library import Driver, Stable
from ai.workers import Workers, cores
from assets.files import InputError, fingerprint
from assets.progress import report
from game.editor.timing import baseline_from
from game.storage.database import database
from game.storage.stables import save_stable, stable_for
from game.storage.store import store
from physics.specs import CarModel
from tracks.track import Track

SECONDS_PER_KM = 35.0
SECONDS_RANGE = (30.0, 240.0)
LEAST_BREEDING_SHARE = 0.5
"""Of the time, however much of it went on finding the baseline."""
MOST_WORKERS = 8
"""Each one more takes time and memory to start, and a short run gains little from it."""


class Bred(NamedTuple):
    stable: Stable
    kept_old: bool  # the rivals that the track had are faster, and stay
    written: bool  # false while a save is held for another try


class Breeding:
    """What is to be bred, and the lap times so far, which a screen may read while `run` is going."""

    def __init__(self, track: Track, model: CarModel, start: Genome | None = None) -> None:
        self.track = track
        self.model = model
        self.seconds = float(np.clip(SECONDS_PER_KM * track.length_m / 1000, *SECONDS_RANGE))
        self.workers = min(cores(), MOST_WORKERS)
        self.baseline_s: float | None = None
        """None until the baseline is found, which comes first."""
        self.generation = 0
        self.share = 0.0
        """Of the breeding that follows, from 0 to 1."""
        self.best_s: list[float] = []
        """Of each generation so far that had a valid lap."""
        self._start = start

    def run(self, workers: Workers) -> Bred:
        """The rivals are saved, unless there are faster ones. The best also joins the library."""
        began = time.monotonic()
        self.baseline_s = baseline_from(workers, self.track, self.model).lap_s
        left_s = max(self.seconds - (time.monotonic() - began), LEAST_BREEDING_SHARE * self.seconds)
        stable = breed_quickly(self.track, self.model, workers, left_s, self._note_generation, self._start)
        if not stable.drivers:
            raise InputError("none of the drivers finished a clean lap")
        kept_old = best_lap_s(stable_for(self.track, self.model)) <= best_lap_s(stable)
        if not kept_old:
            with store().holding_failures():
                save_stable(self.track, self.model, stable)
        self._add_to_library(stable.drivers[0])
        return Bred(stable, kept_old, written=not store().has_unsaved)

    def _add_to_library(self, champion: Driver) -> None:
        key = fingerprint(self.track.id, self.model.id, champion.waypoints)[:8]
        with store().holding_failures():
            database().add_driver(structs.replace(champion, id=f"bred-{key}"))

    def _note_generation(self, time_share: float, best_s: float | None, baseline_s: float) -> None:
        self.generation += 1
        self.share = min(time_share, self.generation / FEWEST_GENERATIONS)  # a long circuit overruns its time
        self.baseline_s = baseline_s
        if best_s:
            self.best_s.append(best_s)
        report("Breeding", self.share)


def best_lap_s(stable: Stable | None) -> float:
    drivers = stable.drivers if stable else ()
    return min((driver.mean_s or math.inf for driver in drivers), default=math.inf)
