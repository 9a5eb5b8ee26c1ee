"""Rivals as individuals: their natures, how their lines are bred, and what their laps show of them."""
