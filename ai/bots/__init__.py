"""Drivers that are Python files. A bot imports what it needs from here."""

from ai.bots.senses import NearbyCar, RoadPoint, Senses, Strategy
from physics.state import Controls

__all__ = ["Controls", "NearbyCar", "RoadPoint", "Senses", "Strategy"]
