"""What a worker process does while it has nothing to drive yet. Workers import this, so nothing here loads pygame."""

from ai.trials.baseline import centre_line_genome
from ai.trials.trial import Trials
from physics.specs import CarModel
from tracks.track import Track

_ANY_GRIP_SHARE = 0.5


def warm_up(track: Track, model: CarModel) -> None:
    """Load the kernels and lay the track's ground, so that the first laps come sooner."""
    Trials(track, model, [centre_line_genome(track, model, _ANY_GRIP_SHARE)], seeds=[0]).step()
