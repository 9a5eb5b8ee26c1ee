"""Breeding rivals for one of the player's tracks."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ai.breeding import breed_quickly
from ai.genome import Genome
from ai.library import Stable
from ai.workers import Workers, cores
from assets.files import InputError, fingerprint
from assets.progress import report
from game.storage.database import database
from game.storage.stables import save_stable, stable_for
from game.storage.store import store
from physics.specs import CarModel
from tracks.track import Track

SECONDS_PER_KM = 35.0
SECONDS_RANGE = (30.0, 240.0)
MOST_WORKERS = 8
"""Each one more takes time and memory to start, and a short run gains little from it."""


class Bred(NamedTuple):
    stable: Stable
    kept_old: bool  # the rivals that the track had are faster, and stay


class Breeding:
    """What is to be bred, and the lap times so far, which a screen may read while `run` is going."""

    def __init__(self, track: Track, model: CarModel, start: Genome | None = None) -> None:
        self.track = track
        self.model = model
        self.seconds = float(np.clip(SECONDS_PER_KM * track.length_m / 1000, *SECONDS_RANGE))
        self.workers = min(cores(), MOST_WORKERS)
        self.best_s: list[float] = []
        """Of each generation so far."""
        self.baseline_s: float | None = None
        self._start = start

    def run(self, workers: Workers) -> Bred:
        """The rivals are saved, unless there are faster ones. The best also joins the library."""
        stable = breed_quickly(self.track, self.model, workers, self.seconds, self._note, self._start)
        if not stable.drivers:
            raise InputError("none of the drivers finished a clean lap")
        kept_old = best_lap_s(stable_for(self.track, self.model)) <= best_lap_s(stable)
        champion = stable.drivers[0]
        key = fingerprint(self.track.id, self.model.id, champion.waypoints)[:8]
        if not kept_old:
            with store().holding_failures():
                save_stable(self.track, self.model, stable)
        with store().holding_failures():
            database().add_driver(structs.replace(champion, id=f"bred-{key}"))
        return Bred(stable, kept_old)

    def _note(self, share: float, best_s: float | None, baseline_s: float) -> None:
        report("Breeding", share)
        self.baseline_s = baseline_s
        if best_s:
            self.best_s.append(best_s)


def best_lap_s(stable: Stable | None) -> float:
    drivers = stable.drivers if stable else ()
    return min((driver.mean_s or math.inf for driver in drivers), default=math.inf)
