"""Flying laps that are driven only to be shown. Worker processes run these, so nothing here loads pygame."""

from collections.abc import Sequence

from ai.baseline import centre_line_genome
from ai.genome import Genome
from ai.line import Line, recording
from ai.trial import Stint, Trials
from assets.progress import report
from physics.specs import CarModel
from tracks.track import Track

_SEED = 0
_POINTS_PER_REPORT = 100
_LAPS_DRIVEN = 2
"""One to get up to speed, and the flying one."""
_WARM_UP_GRIP_SHARE = 0.5


def drive_flying_laps(track: Track, model: CarModel, genomes: Sequence[Genome]) -> list[Line]:
    """The lines of `ai.line.record_lines`, with reports of how far the cars have got."""
    trials = Trials(track, model, genomes, [_SEED] * len(genomes), Stint(laps=1))
    work = recording(trials, _POINTS_PER_REPORT)
    try:
        while True:
            next(work)
            furthest_m = float(trials.world.cars["lap"]["furthest_m"].max())
            report("Driving the lap", furthest_m / (_LAPS_DRIVEN * track.length_m))
    except StopIteration as done:
        return done.value


def warm_up(track: Track, model: CarModel) -> None:
    """Load the kernels and lay the track's ground, so that the first laps come sooner."""
    Trials(track, model, [centre_line_genome(track, model, _WARM_UP_GRIP_SHARE)], [_SEED]).step()
