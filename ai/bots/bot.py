"""A bot: a Python file that drives a car. Making a `Bot` runs none of the file's code."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from ai.library import Driver
from ai.waypoints.genome import WAYPOINT_GENES, Genome

SUFFIX = ".py"
EXAMPLES = Path(__file__).parent / "examples"
NO_WAYPOINTS = Genome.plain(np.zeros((0, WAYPOINT_GENES)))


class Bot(Struct, frozen=True):
    id: str
    name: str
    path: Path


DriverOrBot = Driver | Bot


def genome_of(driver: DriverOrBot) -> Genome:
    """The waypoints to draw for a driver. A bot has none."""
    return NO_WAYPOINTS if isinstance(driver, Bot) else driver.genome
