"""The search files that come with the game. `--method` finds each by its name."""
