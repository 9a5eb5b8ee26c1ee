"""Single laps: the player's records, the champion's lap, and what the coach makes of the two."""
