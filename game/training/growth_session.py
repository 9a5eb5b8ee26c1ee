"""A brain that grows in the background, while the player watches or races."""

from msgspec import structs

from ai.brains.brain import Brain, Weights
from ai.parallel.workers import Workers
from assets.wording import counted
from game.jobs import Jobs, Queue, explain
from game.training.growth import GrowthPlan, GrowthRun

GENERATIONS = 1500
"""The lab grows a brain by this many generations at a time."""
REMEMBERED_GENERATIONS = 60
"""The parents of this many first generations are kept for the screen to play, since they pass in a few seconds."""


class GrowthSession:
    def __init__(self, jobs: Jobs, plan: GrowthPlan, workers: int) -> None:
        self.plan = plan
        self.growth = plan.growth
        self.parents: dict[int, Weights] = {self.generation: plan.growth.parent}
        """The parent of each of the first generations."""
        self.brain: Brain | None = None
        """The leader so far, and in the end the champion."""
        self.is_stopping = False
        self.problem = ""
        self._jobs = jobs
        self.last_generation = self.generation + GENERATIONS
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
            return "Interrupted" if self.problem else f"Grown for {counted(self.generation, 'generation')}"
        if self.is_stopping:
            return "Choosing the champion"
        if not self.brain:
            return "Preparing its tracks"
        return f"Growing, {self.generation:,} of {self.last_generation:,} generations"

    def stop(self) -> None:
        """Finish the generation in hand, and choose the champion."""
        self.is_stopping = True

    def _work(self, workers: Workers) -> Brain:
        run = GrowthRun(self.plan, workers)
        for growth in run.evolve(generations=self.last_generation, goes_on=lambda: not self.is_stopping):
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
