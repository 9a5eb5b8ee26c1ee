"""The Gymnasium environments: `gymnasium.make("game.env:Evolap-v0")`, and `make_vec` of the same."""

import gymnasium

gymnasium.register("Evolap-v0", "game.env.envs:EvolapEnv", vector_entry_point="game.env.envs:EvolapVectorEnv")
