"""A bot as an entrant. Knowing of one runs none of its code."""

from pathlib import Path

import numpy as np

from ai.library import Driver
from ai.waypoints.genome import WAYPOINT, Genome

SUFFIX = ".py"
EXAMPLES = Path(__file__).parent / "examples"
NO_WAYPOINTS = np.zeros((0, len(WAYPOINT.names or ())))


class Bot(Driver, frozen=True, kw_only=True):
    """It goes where a driver goes, with a file in place of waypoints. No stored driver is ever read as one."""

    path: Path

    @property
    def genome(self) -> Genome:
        return NO_WAYPOINTS
