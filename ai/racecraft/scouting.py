"""Watching the cars that do not evolve, to tell which of a litter of genes would have foreseen them best."""

import numpy as np

from ai.racecraft.expectations import expected_drift, expected_slowing
from ai.racecraft.genes import GENES, Genes, express
from physics.jit import bind, kernel
from physics.state import record
from physics.world import World

LITTER = 128
LOOK_EVERY_S, MEMORY_S, HORIZON_S = 0.5, 60.0, 1.0
SLOWEST_MS = 3.0
PACE_M = 10.0
"""Misjudging a car's pace by a tenth is as bad as misplacing it by a metre."""

_SIGHT = record([("sample", "i8"), ("offset_m", "f8"), ("speed_ms", "f8")])
_AHEAD = round(HORIZON_S / LOOK_EVERY_S)


class Scout:
    """Call `look` every `LOOK_EVERY_S`. `guide` is the line that the watched cars are compared with."""

    def __init__(self, world: World, watched: np.ndarray, guide: np.ndarray) -> None:
        self._cars, self._watched = world.cars, watched
        self._sights = np.zeros((round(MEMORY_S / LOOK_EVERY_S), len(watched)), _SIGHT)
        self._litter, self._errors = np.zeros(LITTER, GENES), np.zeros(LITTER)
        self._judge = bind(_judge, self._sights, guide, self._litter, self._errors)

    def look(self) -> None:
        cars, watched, sights = self._cars, self._watched, self._sights
        sights[:-1] = sights[1:]
        sights["sample"][-1], sights["offset_m"][-1] = cars["lap"]["sample"][watched], cars["lap"]["offset_m"][watched]
        racing = ~(cars["off_road"] | cars["lap"]["wrong_way"])[watched]  # a spin is no habit
        sights["speed_ms"][-1] = cars["forward_ms"][watched] * racing

    def pick(self, litter: Genes) -> Genes:
        """The row of `LITTER` with the least error. With nothing seen, that is the first."""
        self._litter[:] = [express(genes) for genes in litter]
        self._judge()
        return litter[self._errors.argmin()]


@kernel
def _judge(sights: np.ndarray, guide: np.ndarray, litter: np.ndarray, errors: np.ndarray) -> None:
    for child in range(len(litter)):
        genes, errors[child] = litter[child], 0.0
        for moment in range(len(sights) - _AHEAD):
            for car in range(sights.shape[1]):
                now, later = sights[moment, car], sights[moment + _AHEAD, car]
                if min(now.speed_ms, later.speed_ms) < SLOWEST_MS:
                    continue
                here, there = guide[now.sample], guide[later.sample]
                lost = now.speed_ms / here.speed_ms - later.speed_ms / there.speed_ms
                lost -= expected_slowing(guide, later.sample, genes) - expected_slowing(guide, now.sample, genes)
                errors[child] += (later.offset_m - now.offset_m - expected_drift(here, there, genes)) ** 2
                errors[child] += (PACE_M * lost) ** 2
