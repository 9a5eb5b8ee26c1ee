"""A bot: a Python file that drives a car. Making a `Bot` runs none of the file's code."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from ai.brains.brain import Brain
from ai.library import Driver
from ai.waypoints.genome import WAYPOINT_GENES, Genome

SUFFIX = ".py"
EXAMPLES = Path(__file__).parent / "examples"
NO_WAYPOINTS = Genome.plain(np.zeros((0, WAYPOINT_GENES)))


class Bot(Struct, frozen=True):
    id: str
    name: str
    path: Path


AnyDriver = Driver | Brain | Bot


def genome_of(driver: AnyDriver) -> Genome:
    """The waypoints to draw for a driver. A brain or a bot has none."""
    return driver.genome if isinstance(driver, Driver) else NO_WAYPOINTS
