"""The options, the controls, and the player's name and colours."""
