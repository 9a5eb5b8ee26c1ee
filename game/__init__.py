"""The game: screens, art, sound and the command line."""
