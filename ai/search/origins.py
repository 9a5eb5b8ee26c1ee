"""The genome that a run starts from."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from ai.search.method import Settings
from ai.trials.baseline import centre_line_genome, find_baseline, lay_waypoints
from ai.trials.imitation import genome_from_lap
from ai.trials.line import record_lines
from ai.trials.paths import room, speed_limits, straightest
from ai.trials.transfer import eased_for
from ai.trials.trial import FRESH_THEN_WORN, Stint, run_trials
from ai.waypoints.genome import CENTRE, Genome, tidy
from assets.files import InputError
from physics.course import Course

WIDTHS = (0.9, 0.7, 0.45, 0.2)
"""The shares of the road's width that a smooth start may use."""
MORE_GRIP = np.linspace(-0.2, 0.15, 8)
"""What a smooth start may add to the baseline's share of the car's grip."""
LEAST_JUMP_M = 0.03

# A random genome. A pair of values runs from the most timid genome to the wildest.
RANDOM_ACROSS_M, RANDOM_ALONG_M = (0.5, 14.0), 4.0  # standard deviations of its centres
RANDOM_SIZES_M = (12.0, 28.0)
RANDOM_LEAST_PACE, RANDOM_TOP_PACES = 0.68, (0.85, 4.0)  # the range of its speeds, in mean speeds of the baseline
RANDOM_NEIGHBOURS = 1.5  # over which its line and speeds drift; drawn one by one, all genomes would be equally bad

# Looking for a jump.
_PROBE_SIDES = (0, -0.4, 0.4, -0.8, 0.8)  # shares of the way from the middle of the road to its left edge
_PROBE_EDGE_ROOM_M = 1.5
_PROBE_BOLDNESS = np.linspace(1, 1.6, 7)  # times the baseline's share of grip


class NoJumpError(InputError):
    """A stunt driver was asked for where cars never leave the ground."""


def first_genome(course: Course, settings: Settings, given: Genome | None) -> Genome:
    """The given genome, or else the method's own start, with as many waypoints as the settings ask for."""
    genome = _starting_genome(course, settings, given)
    if settings.method == "classic" or settings.technique == "none":
        genome = replace(Genome.plain(genome.waypoints), setup=genome.setup)
    if settings.waypoints in (None, len(genome)):
        return genome
    (line,) = record_lines(course, [genome])
    if not line.complete:
        raise InputError(f"that driver cannot get round {course.track.id}, so its waypoints cannot be laid out again")
    return replace(genome_from_lap(course, line.points, settings.waypoints), setup=genome.setup)


def random_population(designed: Genome, mean_ms: float, size: int, rng: np.random.Generator) -> list[Genome]:
    """Genomes that know roughly where the road is and how fast a lap is on average, but nothing of any corner.

    They run from timid to wild, so that a few get round even the hardest track, and selection has something to keep.
    """
    centres = designed.waypoints[:, CENTRE] @ (1, 1j)
    onward = np.exp(1j * np.angle(np.roll(centres, -1) - np.roll(centres, 1)))
    shape = size, len(centres)
    wildness = rng.random((size, 1))
    across, paces = gaussian_filter1d(rng.normal(size=(2, *shape)), RANDOM_NEIGHBOURS, mode="wrap")
    across_m = np.interp(wildness, (0, 1), RANDOM_ACROSS_M) * across / across.std()
    centres = centres + onward * (rng.normal(0, RANDOM_ALONG_M, shape) + 1j * across_m)
    sizes_m = rng.uniform(*RANDOM_SIZES_M, (2, *shape))
    pace_ranges = np.interp(wildness, (0, 1), RANDOM_TOP_PACES) - RANDOM_LEAST_PACE
    speeds_ms = mean_ms * (RANDOM_LEAST_PACE + pace_ranges * ndtr(paces / paces.std()))
    return list(map(Genome.plain, tidy(np.stack([centres.real, centres.imag, *sizes_m, speeds_ms], axis=-1))))


def _starting_genome(course: Course, settings: Settings, given: Genome | None) -> Genome:
    if settings.style == "stunt":
        jumper = _best_jumper(course)  # even with a genome given, since it refuses a track without a jump
        if given is None and not settings.from_random:
            return jumper
    if given is not None:
        is_slippery = course.conditions.weather == "wet"  # a dry line would crash in the first corner
        return (eased_for(course, given) or given) if is_slippery else given
    if settings.from_random:
        baseline = find_baseline(course)
        count = settings.waypoints or len(baseline.genome)
        return centre_line_genome(course, baseline.grip_share, count)
    if settings.method == "tuned":
        return smooth_start(course, settings.waypoints)
    return find_baseline(course).genome


def smooth_start(course: Course, count: int | None = None, lean: float = 0.0) -> Genome:
    """The quickest clean genome along the straightest path through some share of the road's width.

    `lean`, from -1 to 1, takes that width from the right or the left of the road.
    """
    low, high = room(course.track, course.model.spec.chassis.width_m)
    middle = abs(lean) * (high if lean > 0 else low)
    baseline = find_baseline(course)
    genomes = []
    for width in WIDTHS:
        path = straightest(course.track, middle + width * (low - middle), middle + width * (high - middle))
        for more_grip in MORE_GRIP:
            speeds = speed_limits(course, baseline.grip_share + more_grip, path)
            genomes.append(lay_waypoints(course.track, path, speeds, count))
    outcomes = run_trials(course, genomes, [0] * len(genomes), FRESH_THEN_WORN)
    clean = [i for i, outcome in enumerate(outcomes) if outcome.clean]
    if not clean:
        return baseline.genome
    return genomes[min(clean, key=lambda i: outcomes[i].times[0])]


def _best_jumper(course: Course) -> Genome:
    """Look for a jump, down the middle and both sides of the road, flat out wherever the road is straight enough."""
    baseline = find_baseline(course)
    edge_m = course.track.line["half_width_m"] - _PROBE_EDGE_ROOM_M
    genomes = [
        lay_waypoints(course.track, side * edge_m, speed_limits(course, baseline.grip_share * boldness))
        for side in _PROBE_SIDES
        for boldness in _PROBE_BOLDNESS
    ]
    outcomes = run_trials(course, genomes, [0] * len(genomes), Stint(laps=1))
    if max(outcome.splits["jumps_m2"].max(initial=0) for outcome in outcomes) < LEAST_JUMP_M**2:
        raise NoJumpError(
            f"{course.track.name} has no jump that the {course.model.id} car can take, "
            "so a stunt driver has nothing to learn there"
        )
    scores = [0.0 if outcome.barrier_hits else outcome.jump_m2 for outcome in outcomes]
    return genomes[int(np.argmax(scores))] if max(scores) else baseline.genome
