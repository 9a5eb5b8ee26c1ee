"""The track of the day: its car, its medals, its modes and the results of earlier days."""
