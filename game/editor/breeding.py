"""Breeding rivals for one track, on a thread and workers of its own."""

import threading
from concurrent.futures import Future

import numpy as np
from msgspec import structs

from ai.breeding import breed_quickly
from ai.genome import Genome
from ai.library import Stable
from ai.workers import Workers, cores
from assets.files import fingerprint
from game.storage.database import Database
from game.storage.stables import save_stable, stable_for
from game.training.errands import favour_frames
from physics.specs import CarModel
from tracks.track import Track

SECONDS_PER_KM = 35.0
SECONDS_RANGE = (30.0, 240.0)
MOST_WORKERS = 8
"""Each one more takes time and memory to start, and a short run gains little from it."""


class Breeding:
    """It starts at once. The rivals are saved, unless there are faster ones; the best also joins the library."""

    def __init__(self, track: Track, model: CarModel, start: Genome | None = None) -> None:
        self.track, self.model = track, model
        self.seconds = float(np.clip(SECONDS_PER_KM * track.length_m / 1000, *SECONDS_RANGE))
        self.best_s: list[float] = []
        """Of each generation so far."""
        self.baseline_s: float | None = None
        self.result = Future[Stable]()
        self.kept_old = False
        self._workers = Workers(min(cores(), MOST_WORKERS))
        favour_frames()
        threading.Thread(target=self._work, args=(start,), name="breeding", daemon=True).start()

    def stop(self) -> None:
        self._workers.close()

    def _work(self, start: Genome | None) -> None:
        try:
            with self._workers:
                stable = breed_quickly(self.track, self.model, self._workers, self.seconds, self._note, start)
            old = stable_for(self.track, self.model)
            self.kept_old = bool(old) and best_lap_s(old) <= best_lap_s(stable)
            if stable.drivers and not self.kept_old:
                save_stable(self.track, self.model, stable)
            for champion in stable.drivers[:1]:
                key = fingerprint(self.track.id, self.model.id, champion.waypoints)[:8]
                Database().add_driver(structs.replace(champion, id=f"bred-{key}"))
            self.result.set_result(stable)
        except Exception as error:
            self.result.set_exception(error)

    def _note(self, _share: float, best_s: float | None, baseline_s: float) -> None:
        self.baseline_s = baseline_s
        if best_s:
            self.best_s.append(best_s)


def best_lap_s(stable: Stable | None) -> float:
    return min((driver.mean_s or np.inf for driver in (stable.drivers if stable else ())), default=np.inf)
