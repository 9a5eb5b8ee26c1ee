"""The genome that a run starts from."""

import numpy as np

from ai.baseline import find_baseline, lay_waypoints, speed_limits
from ai.genome import Genome
from ai.imitation import genome_from_lap
from ai.line import record_lines
from ai.search import Settings
from ai.trial import Stint, run_trials
from assets.files import InputError
from physics.specs import CarModel
from tracks.track import Track

LEAST_JUMP_M = 0.03


def first_genome(track: Track, model: CarModel, settings: Settings, given: Genome | None) -> Genome:
    """The one given, else the baseline; laid out again if the settings ask for another count of waypoints."""
    if settings.style == "stunt":
        jumper = _best_jumper(track, model)
        given = jumper if given is None else given
    genome = find_baseline(track, model).genome if given is None else given
    if settings.waypoints in (None, len(genome)):
        return genome
    (line,) = record_lines(track, model, [genome])
    if not line.complete:
        raise InputError(f"that driver cannot get round {track.id}, so its waypoints cannot be laid out again")
    return genome_from_lap(track, model, line.points, settings.waypoints)


def _best_jumper(track: Track, model: CarModel) -> Genome:
    """Look for a jump, down the middle and both sides of the road, flat out wherever the road is straight enough."""
    baseline, room = find_baseline(track, model), track.line["half_width_m"] - 1.5
    genomes = [
        lay_waypoints(track, side * room, speed_limits(track, model, baseline.grip_share * boldness))
        for side in (0, -0.4, 0.4, -0.8, 0.8)
        for boldness in np.linspace(1, 1.6, 7)
    ]
    outcomes = run_trials(track, model, genomes, [0] * len(genomes), Stint(laps=1))
    if max(outcome.splits["jumps_m2"].max(initial=0) for outcome in outcomes) < LEAST_JUMP_M**2:
        raise InputError(
            f"{track.name} has no jump that the {model.id} car can take, so a stunt driver has nothing to learn there"
        )
    scores = [outcome.jump_m2 * (not outcome.barrier_hits) for outcome in outcomes]
    return genomes[int(np.argmax(scores))] if max(scores) else baseline.genome
