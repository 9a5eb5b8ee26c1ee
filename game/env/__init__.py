"""Environments for learning to drive: Gymnasium's `game.env:Evolap-v0`, and PettingZoo's `parallel_env`."""

from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from game.env.parallel import EvolapParallelEnv

gymnasium.register("Evolap-v0", "game.env.envs:EvolapEnv", vector_entry_point="game.env.envs:EvolapVectorEnv")


def parallel_env(cars: int = 2, **options: Any) -> "EvolapParallelEnv":
    """A PettingZoo environment in which `cars` learners share one race."""
    from game.env.parallel import EvolapParallelEnv  # which needs PettingZoo

    return EvolapParallelEnv(cars, **options)
