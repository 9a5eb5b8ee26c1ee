"""A training run, one generation at a time. The caller owns the workers, the clock and the storage."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from enum import IntEnum

import numpy as np
from msgspec import Struct, structs

from ai.library import MAX_FITNESS, Driver
from ai.parallel.workers import Workers
from ai.runs.checkpoint import Checkpoint, first_checkpoint, under_todays_physics
from ai.runs.history import summarise
from ai.runs.judging import with_times
from ai.search.census import Census, for_each_lap, members_of, packed_genes, unusual_setups
from ai.search.choice import search_for
from ai.search.method import Settings
from ai.search.origins import random_population
from ai.search.search_file import SearchFile
from ai.trials.fitness import Measure, total_cost
from ai.trials.trial import FULL_TRIAL, Outcome, Stint, mean_lap
from ai.waypoints.genome import Genome
from assets.files import InputError
from assets.progress import unreported
from physics.course import Course

GIVE_UP_FACTOR = 1.25
"""A trial ends when a lap takes this much longer than the baseline's."""
FINAL_TRIALS, UNSEEN_TRIALS, MIGRATION_TRIALS = 6, 8, 3
"""How many trials choose the champion, time it, and test a migrant."""
PROVE_EVERY = 50
"""Generations between finals. The winner is kept and enters the next, so that a run never loses its best driver."""

_SMALL_BATCH_CARS = 48  # timing the champion and the baseline costs as much as this many cars in a full batch


class Verdict(Struct, frozen=True):
    """A run's champion and the baseline, timed under the same conditions, which training never saw."""

    champion: Driver
    baseline_s: float | None  # the mean of its valid laps
    baseline_valid_share: float = 1.0  # in dust, the baseline does not always finish


class _Stream(IntEnum):
    """The separate uses of a run's seed."""

    BREEDING = 0
    TRAINING = 1
    FINAL = 2
    UNSEEN = 3
    MIGRATION = 4


class Training:
    """A run under way. `checkpoint` is replaced after each step, and is all that there is to save.

    A `plan` of settings begins a new run, from the genome `start` or else from scratch. A checkpoint resumes a run.
    Without `holds_finals`, no champion is chosen on the way, which suits a short run that is judged elsewhere.
    Settings that name Python files need their `measure` and `search_file`, since a stored name never runs any code.
    """

    def __init__(
        self,
        course: Course,
        plan: Settings | Checkpoint,
        workers: Workers,
        start: Genome | None = None,
        *,
        holds_finals: bool = True,
        measure: Measure | None = None,
        search_file: SearchFile | None = None,
    ) -> None:
        self.settings = plan if isinstance(plan, Settings) else plan.settings
        course = self.settings.course_from(course)
        if (self.settings.fitness and not measure) or (self.settings.search_file and not search_file):
            options = self.settings.file_options
            raise InputError(f"this run uses your own code, so it only resumes with `train --resume {options}`")
        if isinstance(plan, Settings):
            self.checkpoint = first_checkpoint(course, plan, workers, start)
        else:
            self.checkpoint = under_todays_physics(course, plan, workers)
        self.course = course
        self._holds_finals = holds_finals
        self._workers = workers
        self._search = search_for(course.track, self.settings, search_file)
        self._search.measure = measure or self.settings.weights
        self.population: list[Genome] = []
        """The genomes of the last generation, fittest first; empty until this object has tried one."""
        self.census: Census | None = None
        """The record of the last generation; None until this object has tried one."""

    @property
    def generation(self) -> int:
        """How many generations have been tried."""
        return len(self.checkpoint.history)

    @property
    def judging_s(self) -> float:
        """About how much simulated time `conclude` takes."""
        cars = len(self.finalists()) * FINAL_TRIALS + _SMALL_BATCH_CARS
        return cars * (FULL_TRIAL.laps + 1) * self.checkpoint.baseline_s

    def evolve(
        self, generations: float = math.inf, goes_on: Callable[[], bool] = lambda: True, quiet: bool = False
    ) -> Iterator[Driver]:
        """The leader of each new generation, until the run has had `generations` in all or `goes_on` says no.

        `quiet` hides the progress within a generation, for a caller that reports progress of its own.
        """
        while self.generation < generations and goes_on():
            with unreported() if quiet else nullcontext():
                leader = self.step()
            yield leader

    def step(self) -> Driver:
        """Breed a generation and try it, all under one new seed. Returns its leader."""
        stint = self._with_lap_limit(self._search.stint)
        # A lone worker may as well do it all, which leaves this process to the game's frames.
        if self._workers.count == 1 and not self.settings.file_options:
            job = self.course, self.checkpoint, stint
            ((self.checkpoint, self.population, self.census),) = self._workers.map(_try_generation_alone, [job])
        else:
            self._try_generation(stint)
        if self._holds_finals and self.generation % PROVE_EVERY == 0:
            best = self.champion()
            self.checkpoint = structs.replace(
                self.checkpoint, proven=best.waypoints, proven_technique=best.technique, proven_setup=best.setup
            )
        return self.leader()

    def set_mutation(self, mutation: float) -> None:
        """Change the mutation for the generations to come."""
        self.settings = self._search.settings = structs.replace(self.settings, mutation=mutation)
        self.checkpoint = structs.replace(self.checkpoint, settings=self.settings)

    def _try_generation(self, stint: Stint) -> None:
        old = self.checkpoint
        search = self._search
        kept = old.kept
        rng = np.random.default_rng(self._seed(_Stream.BREEDING, self.generation))
        is_random = self.settings.from_random and not self.generation
        if is_random:
            tried = random_population(
                kept[0], self.course.track.length_m / old.baseline_s, self.settings.population, rng
            )
        else:
            tried = search.ask(kept, self.generation, rng)
        seeds = [self._seed(_Stream.TRAINING, self.generation)] * len(tried)
        outcomes = self._workers.trials(self.course, tried, seeds, stint)
        kept = search.keep_founders(tried, outcomes) if is_random else search.tell(kept, tried, outcomes)
        self.census = census = self._take_census(tried, outcomes, stint)
        self.population = [tried[member.index] for member in census.members]
        laps = old.laps + sum(outcome.laps_driven for outcome in outcomes)
        self.checkpoint = structs.replace(
            old.keeping(kept),
            families=[member.family for member in census.members] if len(kept) == len(tried) else [],
            history=[*old.history, summarise(census, outcomes, self.population, laps)],
            laps=laps,
            driven_m=old.driven_m + sum(outcome.driven_m for outcome in outcomes),
            simulated_s=old.simulated_s + sum(outcome.simulated_s for outcome in outcomes),
        )

    def _take_census(self, tried: list[Genome], outcomes: list[Outcome], stint: Stint) -> Census:
        search = self._search
        births = search.births
        families_before = (self.checkpoint.families or list(range(len(tried)))) if births else []
        members = members_of(search, outcomes, families_before, len(tried[0]))
        stored = tried[:1] if search.moves else tried
        return Census(
            generation=self.generation + 1,
            settings=self.settings,
            breeding_seed=self._seed(_Stream.BREEDING, self.generation),
            trial_seed=self._seed(_Stream.TRAINING, self.generation),
            lap_limit_s=float(stint.lap_limit_s),
            members=members,
            survivors=births.count(None),
            families_before=tuple(families_before),
            moves=tuple(search.moves),
            fittest=for_each_lap(outcomes[members[0].index]),
            waypoints=len(tried[0]),
            genes=packed_genes(stored),
            setups=unusual_setups(stored),
        )

    def try_migrants(self, migrants: Sequence[Genome]) -> int | None:
        """Drive genomes from elsewhere against the leader. The fittest joins if it wins, and its index is returned."""
        if not migrants:
            return None
        kept = self.checkpoint.kept
        winner = self._fittest([kept[0], *migrants], _Stream.MIGRATION, MIGRATION_TRIALS)
        if winner == 0:  # the leader
            return None
        migrant = winner - 1
        kept = self._search.admit(kept, migrants[migrant])
        families = self.checkpoint.families
        if families:  # the migrant founds a family
            families = [max(families) + 1, *families][: len(kept)]
        self.checkpoint = structs.replace(self.checkpoint.keeping(kept), families=families)
        return migrant

    def leader(self) -> Driver:
        """The most promising genome so far. It has no lap time, since times from training are optimistic."""
        return self._driver(structs.replace(self.checkpoint, ranked=self.checkpoint.ranked[:1]).kept[0])

    def finalists(self) -> list[Driver]:
        """The distinct genomes that may be the champion."""
        now = self.checkpoint
        return list(dict.fromkeys(map(self._driver, [*now.proven_genomes, *self._search.finalists(now.kept)])))

    def champion(self) -> Driver:
        """The winner of a final among the fittest genomes, since one trial can be lucky. It has no lap time yet."""
        finalists = self.finalists()
        return finalists[self._fittest([driver.genome for driver in finalists], _Stream.FINAL, FINAL_TRIALS)]

    def conclude(self) -> Verdict:
        """Time the champion and the baseline. The run can still go on."""
        winner = self.champion()
        pair = [winner.genome, self.checkpoint.baseline_genome]
        champion_trials, baseline_trials = self._try_each(pair, _Stream.UNSEEN, UNSEEN_TRIALS)
        champion = with_times(winner, champion_trials, self.checkpoint.fingerprint)
        valid_share = float(np.mean([outcome.valid for outcome in baseline_trials]))
        return Verdict(champion, mean_lap(baseline_trials), valid_share)

    def _seed(self, stream: _Stream, number: int) -> int:
        return int(np.random.SeedSequence([self.settings.seed, stream, number]).generate_state(1, np.uint64)[0])

    def _with_lap_limit(self, stint: Stint) -> Stint:
        """The limit is a multiple of the baseline's lap, or of the last generation's best while that is slower."""
        history = self.checkpoint.history
        best_s = history[-1].best_s if history else None
        if best_s is None:
            return stint._replace(lap_limit_s=np.inf)
        return stint._replace(lap_limit_s=GIVE_UP_FACTOR * max(self.checkpoint.baseline_s, best_s))

    def _try_each(self, genomes: list[Genome], stream: _Stream, trials: int) -> list[list[Outcome]]:
        seeds = [self._seed(stream, number) for number in range(trials)]
        return self._workers.trials_each(self.course, genomes, seeds, self._with_lap_limit(FULL_TRIAL))

    def _fittest(self, genomes: list[Genome], stream: _Stream, trials: int) -> int:
        tried = self._try_each(genomes, stream, trials)
        costs = [total_cost(outcomes, self.settings.style, self._search.measure) for outcomes in tried]
        return int(np.argmin(costs))

    def _driver(self, genome: Genome) -> Driver:
        settings = self.settings
        return Driver.of(
            genome,
            track=self.course.track.id,
            car=self.course.model.id,
            fingerprint=self.checkpoint.fingerprint,
            style=settings.style,
            fitness=settings.own_goal[:MAX_FITNESS],
            method=settings.method,
            population=self._search.population,
            seed=settings.seed,
            mutation=settings.mutation,
            generation=self.generation,
            weather=settings.weather,
            tyres=self.course.conditions.tyres,
        )


def _try_generation_alone(
    course: Course, checkpoint: Checkpoint, stint: Stint
) -> tuple[Checkpoint, list[Genome], Census | None]:
    training = Training(course, checkpoint, Workers(0))
    training._try_generation(stint)
    return training.checkpoint, training.population, training.census
