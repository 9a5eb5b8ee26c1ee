"""The archive of a track, a car and a weather: a row of genomes for each named rival, from quick to slow.

A rival of any pace between two of its row is their blend, so no two cars in a field share a genome.
"""

import gzip
from bisect import bisect_left
from functools import lru_cache, partial
from pathlib import Path

import msgspec
from msgspec import Struct

from ai.library import Driver, course_fingerprint, stable_path
from ai.parallel.groups import in_one_batch
from ai.rivals.natures import NATURES, Nature
from ai.rivals.raising import Individual, Wanted, raise_rivals
from ai.waypoints.genome import Genome, blend
from physics.course import Course

FORMAT = 1
FACTORS = {
    "dry": (1.008, 1.025, 1.05, 1.085, 1.12, 1.2, 1.32, 1.5, 1.75, 2.15),
    "wet": (1.01, 1.07, 1.2, 1.5, 2.15),
}
"""The laps that each row is bred for, as multiples of the champion's."""
GENERATIONS = {"dry": 4, "wet": 3}


class Archive(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    fingerprint: str  # of the course and the physics
    rows: dict[str, tuple[Individual, ...]]  # by call sign, the quickest first

    def genomes_for(self, call_sign: str, lap_s: float) -> list[Genome]:
        """The genome that should lap in this time, and then the bred ones on either side of it, the nearer first."""
        row = self.rows[call_sign]
        after = min(max(bisect_left([each.lap_s for each in row], lap_s), 1), len(row) - 1)
        quicker, slower = row[after - 1], row[after]
        share = min(max((lap_s - quicker.lap_s) / (slower.lap_s - quicker.lap_s), 0), 1)
        pair = [quicker.genome, slower.genome]
        return [blend(pair[0], pair[1], share), *(pair if share < 0.5 else pair[::-1])]


def breed_archive(course: Course, champion: Driver) -> Archive:
    weather = course.conditions.weather
    factors = FACTORS[weather]

    def bred_rows(natures: list[Nature]) -> list[list[Individual | None]]:
        wanted = [[Wanted(nature, factor) for factor in factors] for nature in natures]
        return in_one_batch(partial(raise_rivals, course, champion.genome, generations=GENERATIONS[weather]), wanted)

    rows = {}
    for (call_sign, nature), row in zip(NATURES.items(), bred_rows(list(NATURES.values())), strict=True):
        if not any(row[-2:]):  # between walls, the line that it likes may not get round at the slowest paces
            (plainer,) = bred_rows([nature._replace(tightness=0.0, lean=0.0)])
            row = [own or other for own, other in zip(row, plainer, strict=True)]
        by_lap = {each.lap_s: each for each in row if each}
        if len(by_lap) > 1:
            rows[call_sign] = tuple(by_lap[lap_s] for lap_s in sorted(by_lap))
    return Archive(fingerprint=course_fingerprint(course), rows=rows)


def archive_path(stable_file: Path, weather: str) -> Path:
    return stable_file.parent / "archives" / f"{stable_file.stem}-{weather}.json.gz"


def archive_bytes(archive: Archive) -> bytes:
    return gzip.compress(msgspec.json.encode(archive), mtime=0)


def read_archive(path: Path) -> Archive:
    return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Archive)


@lru_cache(maxsize=6)
def shipped_archive(course: Course) -> Archive | None:
    """The shipped archive for exactly this track, car, weather and physics, or None."""
    path = archive_path(stable_path(course.track.id, course.model.id), course.conditions.weather)
    archive = read_archive(path) if path.is_file() else None
    return archive if archive and archive.fingerprint == course_fingerprint(course) else None
