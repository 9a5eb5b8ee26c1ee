"""What is saved of a run, and how a run begins or resumes from that."""

from collections.abc import Sequence
from itertools import repeat, zip_longest
from operator import call

from msgspec import Struct, structs

from ai.library import course_fingerprint, course_fingerprints
from ai.parallel.workers import Workers
from ai.runs.history import GenerationSummary, has_stalled
from ai.runs.judging import baseline_from
from ai.search.census import unusual_setups
from ai.search.method import Settings
from ai.search.origins import first_genome
from ai.trials.baseline import Baseline, find_baseline
from ai.waypoints.genome import Genome
from ai.waypoints.stored import StoredGenome, Techniques, Waypoint, as_rows
from physics.course import Course
from physics.state import STOCK, Setup
from tracks.track import Track


class Checkpoint(Struct, frozen=True, kw_only=True):
    """All that a run needs to go on. Its random numbers follow from the seed and the generation."""

    settings: Settings
    fingerprint: str
    baseline: tuple[Waypoint, ...]
    baseline_s: float
    ranked: list[tuple[Waypoint, ...]]  # what the search keeps, most promising first
    proven: tuple[Waypoint, ...] = ()  # the winner of the last final, if there has been one
    techniques: list[Techniques] = []  # one for each of `ranked`; a checkpoint of the first release has none
    proven_technique: Techniques = ()
    setups: tuple[Setup, ...] = ()  # one for each of `ranked`, unless all are stock
    proven_setup: Setup = STOCK
    families: list[int] = []  # the family of each of `ranked`, in a run of `classic`
    history: list[GenerationSummary] = []
    laps: int = 0  # completed
    driven_m: float = 0.0  # by all cars, in unfinished laps too
    simulated_s: float = 0.0
    fitness_digest: str = ""  # of the fitness file that scored the last generation

    @property
    def kept(self) -> list[Genome]:
        """The genomes that the search keeps, most promising first."""
        pairs = zip_longest(self.ranked, self.techniques[: len(self.ranked)], fillvalue=())
        return [
            StoredGenome(waypoints=waypoints, technique=technique, setup=setup).genome
            for (waypoints, technique), setup in zip(pairs, self.setups or repeat(STOCK), strict=False)
        ]

    @property
    def proven_genomes(self) -> list[Genome]:
        """The winner of the last final, if there has been one."""
        if not self.proven:
            return []
        return [StoredGenome(waypoints=self.proven, technique=self.proven_technique, setup=self.proven_setup).genome]

    @property
    def baseline_genome(self) -> Genome:
        return StoredGenome(waypoints=self.baseline).genome

    def keeping(self, genomes: Sequence[Genome]) -> "Checkpoint":
        stored = list(map(StoredGenome.of, genomes))
        return structs.replace(
            self,
            ranked=[each.waypoints for each in stored],
            techniques=[each.technique for each in stored],
            setups=unusual_setups(genomes),
        )


def is_stalled(checkpoint: Checkpoint) -> bool:
    """A run with a fitness of the player's own never counts as stalled, since lap times do not measure it."""
    return not checkpoint.settings.own_goal and has_stalled(checkpoint.history, checkpoint.settings.style)


def can_resume(course: Course, checkpoint: Checkpoint) -> bool:
    """A run can resume after a change of physics, but not after a change to its track or car."""
    return checkpoint.fingerprint in course_fingerprints(checkpoint.settings.course_from(course))


def first_checkpoint(course: Course, settings: Settings, workers: Workers, start: Genome | None) -> Checkpoint:
    # The other workers bake the ground meanwhile, which takes seconds on a long circuit.
    jobs = [(_prepare, course, settings, start), *[(_bake_ground, course.track)] * (workers.count - 1)]
    (baseline, first), *_ = workers.map(call, jobs)
    return Checkpoint(
        settings=settings,
        fingerprint=course_fingerprint(course),
        baseline=as_rows(baseline.genome.waypoints),
        baseline_s=baseline.lap_s,
        ranked=[],
    ).keeping([first])


def under_todays_physics(course: Course, checkpoint: Checkpoint, workers: Workers) -> Checkpoint:
    """A checkpoint that `can_resume`, with the baseline that its next generations are to be measured against."""
    current = course_fingerprint(course)
    if checkpoint.fingerprint == current:
        return checkpoint
    baseline = baseline_from(workers, course)
    waypoints = as_rows(baseline.genome.waypoints)
    return structs.replace(checkpoint, fingerprint=current, baseline=waypoints, baseline_s=baseline.lap_s)


def _bake_ground(track: Track) -> None:
    _ = track.ground


def _prepare(course: Course, settings: Settings, start: Genome | None) -> tuple[Baseline, Genome]:
    return find_baseline(course), first_genome(course, settings, start)
