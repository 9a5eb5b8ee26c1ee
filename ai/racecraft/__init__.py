"""Driving in a race. A rival follows its waypoints until traffic, or a mishap, interrupts it."""

from ai.racecraft.pilots import Intent, Pilots, Racer
from ai.racecraft.state import Doing

__all__ = ["Doing", "Intent", "Pilots", "Racer"]
