"""The genome that a run starts from."""

import numpy as np

from ai.baseline import find_baseline, lay_waypoints
from ai.genome import Genome
from ai.imitation import genome_from_lap
from ai.line import record_lines
from ai.paths import room, speed_limits, straightest
from ai.search import Settings
from ai.trial import FRESH_THEN_WORN, Stint, run_trials
from assets.files import InputError
from physics.specs import CarModel
from tracks.track import Track

WIDTHS = (0.9, 0.7, 0.45, 0.2)
MORE_GRIP = np.linspace(-0.2, 0.15, 8)
LEAST_JUMP_M = 0.03


class NoJumpError(InputError):
    """A stunt driver was asked for where cars never leave the ground."""


def first_genome(track: Track, model: CarModel, settings: Settings, given: Genome | None) -> Genome:
    """The one given, else the method's own; laid out again if the settings ask for another count of waypoints."""
    if settings.style == "stunt":
        jumper = _best_jumper(track, model)
        given = jumper if given is None else given
    elif given is None and settings.method == "tuned":
        given = smooth_start(track, model, settings.waypoints)
    genome = find_baseline(track, model).genome if given is None else given
    if settings.waypoints in (None, len(genome)):
        return genome
    (line,) = record_lines(track, model, [genome])
    if not line.complete:
        raise InputError(f"that driver cannot get round {track.id}, so its waypoints cannot be laid out again")
    return genome_from_lap(track, model, line.points, settings.waypoints)


def smooth_start(track: Track, model: CarModel, count: int | None = None, lean: float = 0.0) -> Genome:
    """The quickest clean genome along the straightest path through some share of the road's width.

    `lean`, from -1 to 1, takes that width from the right or the left of the road.
    """
    low, high = room(track, model.spec.chassis.width_m)
    middle, baseline = abs(lean) * (high if lean > 0 else low), find_baseline(track, model)
    paths = [straightest(track, middle + use * (low - middle), middle + use * (high - middle)) for use in WIDTHS]
    limits = [
        (path, speed_limits(track, model, baseline.grip_share + more, path)) for path in paths for more in MORE_GRIP
    ]
    genomes = [lay_waypoints(track, *limit, count) for limit in limits]
    outcomes = run_trials(track, model, genomes, [0] * len(genomes), FRESH_THEN_WORN)
    clean = [(outcome.times[0], i) for i, outcome in enumerate(outcomes) if outcome.clean]
    return genomes[min(clean)[1]] if clean else baseline.genome


def _best_jumper(track: Track, model: CarModel) -> Genome:
    """Look for a jump, down the middle and both sides of the road, flat out wherever the road is straight enough."""
    baseline, edge = find_baseline(track, model), track.line["half_width_m"] - 1.5
    genomes = [
        lay_waypoints(track, side * edge, speed_limits(track, model, baseline.grip_share * boldness))
        for side in (0, -0.4, 0.4, -0.8, 0.8)
        for boldness in np.linspace(1, 1.6, 7)
    ]
    outcomes = run_trials(track, model, genomes, [0] * len(genomes), Stint(laps=1))
    if max(outcome.splits["jumps_m2"].max(initial=0) for outcome in outcomes) < LEAST_JUMP_M**2:
        raise NoJumpError(
            f"{track.name} has no jump that the {model.id} car can take, so a stunt driver has nothing to learn there"
        )
    scores = [outcome.jump_m2 * (not outcome.barrier_hits) for outcome in outcomes]
    return genomes[int(np.argmax(scores))] if max(scores) else baseline.genome
