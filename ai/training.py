"""A training run, one generation at a time. The caller owns the workers, the clock and the storage."""

from enum import IntEnum

import numpy as np
from msgspec import Struct, structs

from ai.baseline import find_baseline
from ai.classic import Classic
from ai.fitness import cost
from ai.genome import Genome
from ai.library import Driver, Waypoint, as_waypoints, setting_fingerprint
from ai.search import Method, Search, Settings
from ai.trial import FULL_TRIAL, Outcome, Stint, mean_lap
from ai.tuned import Tuned
from ai.workers import Workers
from physics.specs import CarModel
from tracks.track import Track

SEARCHES: dict[Method, type[Search]] = {"classic": Classic, "tuned": Tuned}

GIVE_UP_FACTOR = 1.25
"""A trial ends when a lap takes this much longer than the baseline's."""
FINALISTS, FINAL_TRIALS, UNSEEN_TRIALS = 16, 6, 8


class Generation(Struct, frozen=True):
    """Mean laps of one generation: its fittest genome's, and the mean of all that finished."""

    best_s: float | None
    mean_s: float | None


class Checkpoint(Struct, frozen=True, kw_only=True):
    """All that a run needs to go on. Its random numbers follow from the seed and the generation."""

    settings: Settings
    fingerprint: str
    baseline: tuple[Waypoint, ...]
    baseline_s: float
    ranked: list[tuple[Waypoint, ...]] = []  # what the search keeps, most promising first
    history: list[Generation] = []
    laps: int = 0
    simulated_s: float = 0.0


class Verdict(Struct, frozen=True):
    """A run's champion and the baseline, timed under the same conditions, which training never saw."""

    champion: Driver
    baseline_s: float | None


class _Stream(IntEnum):
    BREEDING = 0
    TRAINING = 1
    FINAL = 2
    UNSEEN = 3


def begin(track: Track, model: CarModel, settings: Settings, workers: Workers) -> Checkpoint:
    """The checkpoint of a run that has yet to try its first generation."""
    (baseline,) = workers.map(find_baseline, [(track, model)])
    return Checkpoint(
        settings=settings,
        fingerprint=setting_fingerprint(track, model),
        baseline=as_waypoints(baseline.genome),
        baseline_s=baseline.lap_s,
    )


class Training:
    def __init__(self, track: Track, model: CarModel, checkpoint: Checkpoint, workers: Workers) -> None:
        self.track, self.model, self.checkpoint, self._workers = track, model, checkpoint, workers
        self.settings = checkpoint.settings
        self._search = SEARCHES[self.settings.method](track, self.settings)

    @property
    def generation(self) -> int:
        """How many generations have been tried."""
        return len(self.checkpoint.history)

    @property
    def judging_s(self) -> float:
        """About how much simulated time `conclude` takes. Its second, small batch costs as much as 48 cars would."""
        return (FINALISTS * FINAL_TRIALS + 48) * (FULL_TRIAL.laps + 1) * self.checkpoint.baseline_s

    def step(self) -> None:
        """Breed a generation and try it, all under the same new conditions."""
        old = self.checkpoint
        kept = [np.array(genome) for genome in old.ranked or [old.baseline]]
        rng = np.random.default_rng(self._seed(_Stream.BREEDING, self.generation))
        tried = self._search.ask(kept, self.generation, rng)
        seeds = [self._seed(_Stream.TRAINING, self.generation)] * len(tried)
        outcomes = self._try(tried, seeds, self._search.stint(self.generation))
        kept, best = self._search.tell(kept, tried, outcomes)
        summary = Generation(mean_lap([best]), mean_lap([outcome for outcome in outcomes if outcome.finished]))
        self.checkpoint = structs.replace(
            old,
            ranked=[as_waypoints(genome) for genome in kept],
            history=[*old.history, summary],
            laps=old.laps + sum(outcome.laps_driven for outcome in outcomes),
            simulated_s=old.simulated_s + sum(outcome.simulated_s for outcome in outcomes),
        )

    def leader(self) -> Driver:
        """The most promising genome so far. It has no time, since times from training flatter."""
        return self._driver(self.checkpoint.ranked[0], None)

    def conclude(self) -> Verdict:
        """Pick the champion by a final among the fittest, as one trial can flatter. The run can still go on."""
        finalists = list(dict.fromkeys(self.checkpoint.ranked))[:FINALISTS]
        finals = self._try_each(finalists, _Stream.FINAL, FINAL_TRIALS)
        winner = finalists[int(np.argmin([sum(cost(o, self.settings.style) for o in final) for final in finals]))]
        champion, baseline = self._try_each([winner, self.checkpoint.baseline], _Stream.UNSEEN, UNSEEN_TRIALS)
        return Verdict(self._driver(winner, mean_lap(champion)), mean_lap(baseline))

    def _seed(self, stream: _Stream, number: int) -> int:
        return int(np.random.SeedSequence([self.settings.seed, stream, number]).generate_state(1, np.uint64)[0])

    def _try(self, genomes: list[Genome], seeds: list[int], stint: Stint = FULL_TRIAL) -> list[Outcome]:
        stint = stint._replace(lap_limit_s=GIVE_UP_FACTOR * self.checkpoint.baseline_s)
        return self._workers.trials(self.track, self.model, genomes, seeds, stint)

    def _try_each(self, entries: list[tuple[Waypoint, ...]], stream: _Stream, trials: int) -> list[list[Outcome]]:
        seeds = [self._seed(stream, number) for number in range(trials)]
        outcomes = self._try([np.array(entry) for entry in entries for _ in seeds], seeds * len(entries))
        return [outcomes[start : start + trials] for start in range(0, len(outcomes), trials)]

    def _driver(self, waypoints: tuple[Waypoint, ...], mean_s: float | None) -> Driver:
        settings = self.settings
        return Driver(
            track=self.track.id,
            car=self.model.id,
            fingerprint=self.checkpoint.fingerprint,
            style=settings.style,
            method=settings.method,
            population=settings.population,
            seed=settings.seed,
            generation=self.generation,
            mean_s=mean_s and round(mean_s, 3),
            waypoints=waypoints,
        )
