"""A brain that grows in the background, while the player watches or races."""

import time

from msgspec import structs

from ai.brains.brain import Brain, Weights
from ai.parallel.workers import Workers
from game.jobs import Jobs, Queue, explain
from game.training.growth import GrowthPlan, GrowthRun

GROWING_S = 180.0
"""The lab grows a brain for this long at a time."""
REMEMBERED_GENERATIONS = 60
"""The parents of the first ones are kept for the screen to play, since they pass in a few seconds."""


class GrowthSession:
    def __init__(self, jobs: Jobs, plan: GrowthPlan, workers: int) -> None:
        self.plan = plan
        self.growth = plan.growth
        self.parents: dict[int, Weights] = {self.generation: plan.growth.parent}
        """By generation."""
        self.brain: Brain | None = None
        """The leader so far, and in the end the champion."""
        self.is_stopping = False
        self.problem = ""
        self._jobs = jobs
        self._until = time.monotonic() + GROWING_S
        self.job = jobs.drive(self._work, self._ended, self._failed, Queue.GROWING, workers)

    @property
    def generation(self) -> int:
        return len(self.growth.history)

    @property
    def is_going(self) -> bool:
        return self.job.pending

    @property
    def status(self) -> str:
        if not self.is_going:
            return "Interrupted" if self.problem else "Grown"
        if self.is_stopping:
            return "Choosing the champion"
        minutes, seconds = divmod(max(round(self._until - time.monotonic()), 0), 60)
        return f"Growing, {minutes}:{seconds:02} left" if self.brain else "Preparing its tracks"

    def stop(self) -> None:
        """Finish the generation in hand, and choose the champion."""
        self.is_stopping = True

    def _work(self, workers: Workers) -> Brain:
        run = GrowthRun(self.plan, workers)
        for growth in run.evolve(self._until, goes_on=lambda: not self.is_stopping):
            if run.generation <= REMEMBERED_GENERATIONS:
                self.parents[run.generation] = growth.parent
            self.growth = growth
            self.brain = structs.replace(run.leader(), id=self.plan.brain_id)
        self.is_stopping = True
        return run.conclude()

    def _ended(self, champion: Brain) -> None:
        self.brain = champion

    def _failed(self, error: Exception) -> None:
        self.problem = explain(error)
        self._jobs.notify(f"The brain stopped growing, and is saved: {self.problem}")
