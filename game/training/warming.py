"""What a worker process does while it has nothing to drive yet. Workers import this, so nothing here loads pygame."""

from ai.trials.baseline import centre_line_genome
from ai.trials.trial import GenomeTrials
from physics.course import Course

_ANY_GRIP_SHARE = 0.5


def warm_up(course: Course) -> None:
    """Load the kernels and lay the track's ground, so that the first laps come sooner."""
    GenomeTrials(course, [centre_line_genome(course, _ANY_GRIP_SHARE)], seeds=[0]).step()
