"""Growing a brain by an evolution strategy, one generation at a time. The caller owns the workers and the clock.

There is one parent. Its children come in pairs, whose weights differ from the parent's in opposite ways. Both children
of a pair drive from the same start, so the difference in their scores is down to their weights alone. The parent then
moves towards the better child of every pair.
"""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct, structs

from ai.brains.brain import MOST_TRACKS, Brain, Weights, stored
from ai.brains.final import KEEP_EVERY, MOST_KEPT, champion_of
from ai.brains.network import DIRECT, SHAPE, TO_PEDALS
from ai.brains.outing import Outing, draw_start
from ai.brains.track_mix import track_mix_of
from ai.parallel.workers import Workers
from ai.search.method import MAX_POPULATION, MAX_SEED, MUTATION_RANGE
from physics.course import Course
from physics.specs import CarModel
from tracks.track import Track

FORMAT = 1
OUTING_S = 10.0
"""Many short outings try more changes than a few long ones do, in the same time."""
CARS_PER_OUTING = 32
DEFAULT_POPULATION = 6 * CARS_PER_OUTING

FIRST_SPREAD, LAST_SPREAD = 0.07, 0.035
"""The standard deviation of a child's changes. It never shrinks to nothing, which keeps a margin from the walls."""
FIRST_STEP, LAST_STEP = 0.03, 0.008
"""About how far each of the parent's weights moves in a generation."""
HALF_WAY_GENERATION = 150
"""By this generation, the spread and the step are half way from their first values to their last."""
MOST_DIFFERENCE = 0.35
"""The difference between a pair's scores is capped at this, so that one crash cannot outvote a generation."""

_FIRST_WEIGHT, _FIRST_OUTPUT_WEIGHT = 0.15, 0.03  # standard deviations
_MOMENTUM, _SCALE_MEMORY = 0.8, 0.95
_SHRINKING = 0.02  # of each weight, for each unit of step
_LEADER_MEMORY = 100  # the most generations of parents that the leader is an average of
_BREEDING, _FINAL = range(2)  # the uses of a run's seed


class GrowthSettings(Struct, frozen=True, kw_only=True):
    tracks: Annotated[tuple[str, ...], Meta(max_length=MOST_TRACKS)] = ()  # ids; none for the usual mix
    population: Annotated[int, Meta(ge=1, le=MAX_POPULATION)] = DEFAULT_POPULATION
    mutation: Annotated[float, Meta(ge=0, le=MUTATION_RANGE[1])] = 1.0
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0


class BroodSummary(Struct, frozen=True, array_like=True):
    """How the children of one generation drove."""

    finished: float  # the share that did not crash
    pace: float  # the mean of `Outing.paces`


class Growth(Struct, frozen=True, kw_only=True):
    """All that a run needs to go on. Its random numbers follow from the seed and the generation."""

    format: int = FORMAT
    car: str
    settings: GrowthSettings
    parent: Weights
    leader: Weights  # an average of the latest parents, which is steadier than any one of them
    momentum: Weights
    scale: Annotated[float, Meta(ge=0)] = 0.0  # the recent mean square of the pull on a weight
    finalists: Annotated[tuple[Weights, ...], Meta(max_length=MOST_KEPT)] = ()
    history: tuple[BroodSummary, ...] = ()
    laps: int = 0  # the distance that all its cars have driven
    simulated_s: float = 0.0


class _Brood(NamedTuple):
    """What one outing of a generation found."""

    pull: np.ndarray  # which way each of the parent's weights should move, and how strongly
    finished: float
    pace: float
    laps: float
    simulated_s: float


def new_growth(model: CarModel, settings: GrowthSettings, start: Brain | None = None) -> Growth:
    """A new run, which starts from a given brain or else from random weights."""
    weights = np.random.default_rng(settings.seed).normal(0, _FIRST_WEIGHT, SHAPE)
    weights[TO_PEDALS:] *= _FIRST_OUTPUT_WEIGHT / _FIRST_WEIGHT
    weights[:, DIRECT] = 0
    parent = start.weights if start else stored(weights)
    return Growth(car=model.id, settings=settings, parent=parent, leader=parent, momentum=stored(np.zeros(SHAPE)))


def spread_at(generation: int, settings: GrowthSettings) -> float:
    return settings.mutation * _eased(FIRST_SPREAD, LAST_SPREAD, generation)


def children_of(parent: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """A pair of children for each table of changes: the parent plus the changes, and the parent minus them."""
    return (parent + np.stack([changes, -changes], axis=1)).reshape(-1, *SHAPE)


class Growing:
    """A run under way, on the `tracks` that its settings name. `growth` is replaced after each step."""

    def __init__(self, model: CarModel, tracks: Sequence[Track], growth: Growth, workers: Workers) -> None:
        self.growth = growth
        self.track_mix = track_mix_of(tracks)
        self._model = model
        self._workers = workers

    @property
    def generation(self) -> int:
        """How many generations have been tried."""
        return len(self.growth.history)

    def step(self) -> None:
        growth, generation = self.growth, self.generation + 1
        rng = np.random.default_rng([growth.settings.seed, _BREEDING, generation])
        outings = math.ceil(growth.settings.population / CARS_PER_OUTING)
        tracks = self.track_mix.breeding
        courses = [Course(tracks[i], self._model) for i in np.resize(rng.permutation(len(tracks)), outings)]
        parent, spread = np.array(growth.parent), spread_at(generation, growth.settings)
        jobs = [(course, parent, spread, own) for course, own in zip(courses, rng.spawn(outings), strict=True)]
        broods = self._workers.map(_try_brood, jobs)
        pull, finished, pace, laps, simulated_s = (np.mean(column, axis=0) for column in zip(*broods, strict=True))
        self.growth = structs.replace(
            _with_next_parent(growth, pull),
            history=(*growth.history, BroodSummary(round(float(finished), 3), round(float(pace), 3))),
            laps=growth.laps + round(outings * laps),
            simulated_s=growth.simulated_s + outings * float(simulated_s),
        )

    def leader(self) -> Brain:
        """The most promising brain so far."""
        return self._brain(self.growth.leader)

    def champion(self) -> Brain:
        """The winner of a final among the latest leaders. The run can still go on."""
        growth = self.growth
        finalists = list(map(np.array, dict.fromkeys([growth.leader, *growth.finalists])))
        courses = [Course(track, self._model) for track in self.track_mix.all]
        rng = np.random.default_rng([growth.settings.seed, _FINAL])
        return self._brain(stored(champion_of(finalists, courses, rng, self._workers)))

    def _brain(self, weights: Weights) -> Brain:
        settings = self.growth.settings
        return Brain(
            car=self._model.id,
            tracks=tuple(track.id for track in self.track_mix.all),
            population=settings.population,
            seed=settings.seed,
            generation=self.generation,
            weights=weights,
        )


def _eased(first: float, last: float, generation: int) -> float:
    return last + (first - last) * HALF_WAY_GENERATION / (HALF_WAY_GENERATION + generation)


def _try_brood(course: Course, parent: np.ndarray, spread: float, rng: np.random.Generator) -> _Brood:
    noise = rng.normal(size=(CARS_PER_OUTING // 2, *SHAPE))
    starts = [draw_start(course, rng) for _ in noise]
    outing = Outing(course, children_of(parent, spread * noise), [each for each in starts for _ in range(2)], rng)
    outing.drive(OUTING_S)
    first, second = outing.scores.reshape(-1, 2).T
    votes = np.clip((first - second) / MOST_DIFFERENCE, -1, 1)
    return _Brood(
        pull=(votes[:, None, None] * noise).mean(axis=0),
        finished=1 - float(outing.crashed.mean()),
        pace=float(outing.paces.mean()),
        laps=float(outing.driven_m.clip(0).sum() / course.track.length_m),
        simulated_s=float(outing.world.cars["time_s"].sum()),
    )


def _with_next_parent(growth: Growth, pull: np.ndarray) -> Growth:
    """The next parent and leader. As in Adam, a step has momentum, and its size does not depend on the pull's."""
    generation = len(growth.history) + 1
    scale = _SCALE_MEMORY * growth.scale + (1 - _SCALE_MEMORY) * float(np.mean(pull**2))
    if not scale:  # no child differed from its twin
        return growth
    usual_pull = math.sqrt(scale / (1 - _SCALE_MEMORY**generation))
    momentum = _MOMENTUM * np.array(growth.momentum) + (1 - _MOMENTUM) * pull / usual_pull
    step = _eased(FIRST_STEP, LAST_STEP, generation)
    parent = (1 - _SHRINKING * step) * np.array(growth.parent) + step * momentum
    leader = np.array(growth.leader)
    leader += (parent - leader) / min(1 + generation / 8, _LEADER_MEMORY)
    finalists = (stored(leader), *growth.finalists)[:MOST_KEPT] if generation % KEEP_EVERY == 0 else growth.finalists
    return structs.replace(
        growth,
        parent=stored(parent),
        leader=stored(leader),
        momentum=stored(momentum),
        scale=scale,
        finalists=finalists,
    )
