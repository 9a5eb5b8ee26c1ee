"""Growing a brain in a run that saves itself, for the lab and for `train` alike."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from msgspec import structs

from ai.brains.brain import Brain
from ai.brains.final import FINAL_S
from ai.brains.growing import Growing, Growth, GrowthSettings, new_growth
from ai.parallel.workers import Workers
from assets.progress import report
from game.storage.brains import new_brain_id, save_growth
from game.storage.store import store
from physics.specs import CarModel
from tracks.track import Track

SAVE_EVERY_S = 2.0
"""A generation takes about a tenth of a second, which is too often to save."""
_TIMED_GENERATIONS = 9


@dataclass(frozen=True)
class GrowthPlan:
    model: CarModel
    tracks: Sequence[Track]  # the tracks that the growth's settings name
    growth: Growth  # new, or saved
    brain_id: str

    @classmethod
    def new(
        cls, model: CarModel, tracks: Sequence[Track], settings: GrowthSettings, start: Brain | None = None
    ) -> "GrowthPlan":
        settings = structs.replace(settings, tracks=tuple(track.id for track in tracks))
        return cls(model, tracks, new_growth(model, settings, start), new_brain_id())


class GrowthRun(Growing):
    def __init__(self, plan: GrowthPlan, workers: Workers) -> None:
        super().__init__(plan.model, plan.tracks, plan.growth, workers)
        self._brain_id = plan.brain_id

    def evolve(
        self, until: float = math.inf, generations: float = math.inf, goes_on: Callable[[], bool] = lambda: True
    ) -> Iterator[Growth]:
        """Grow, and yield after each generation.

        It leaves time for `conclude` before `until`, which is on the monotonic clock.
        """
        paces: list[float] = []  # wall seconds for each simulated second
        saved_at = -math.inf
        final_s = 0.0
        while not self.generation or (
            self.generation < generations and goes_on() and time.monotonic() + final_s < until
        ):
            report("Growing")
            began, simulated_s = time.monotonic(), self.growth.simulated_s
            self.step()
            paces = [*paces[-_TIMED_GENERATIONS:], (time.monotonic() - began) / (self.growth.simulated_s - simulated_s)]
            if len(paces) > _TIMED_GENERATIONS:  # the first ones also prepare the tracks
                final_s = median_low(paces) * FINAL_S
            if time.monotonic() > saved_at + SAVE_EVERY_S:
                self.save(self.leader())
                saved_at = time.monotonic()
            yield self.growth

    def conclude(self) -> Brain:
        """Choose the champion, and keep it as the run's brain."""
        self.save(self.leader())
        return self.save(self.champion())

    def save(self, brain: Brain) -> Brain:
        brain = structs.replace(brain, id=self._brain_id)
        with store().holding_failures():
            save_growth(brain, self.growth)
        return brain
