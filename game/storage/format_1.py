"""The fingerprints that the first release stored things under. It counted an obstacle's picture as part of a track."""

from collections.abc import Iterable

from assets.files import fingerprint
from physics.specs import CarModel
from tracks.layout import Layout
from tracks.track import driving_fingerprint

RELEASED_CARS = {"road": "1d18ab91c4ad", "muscle": "46dd2874e90e", "sports": "1716c013f086"}
RELEASED_VERSIONS = (1, 1)
"""The first release's versions of the world and of the steering."""


def released_fingerprint(layout: Layout) -> str:
    return fingerprint(layout.points, layout.bumps, layout.obstacles)


def released_rivals_name(layout: Layout, car_id: str) -> str:
    return fingerprint(released_fingerprint(layout), RELEASED_CARS.get(car_id), *RELEASED_VERSIONS)


def renamed_fingerprints(layout: Layout, models: Iterable[CarModel]) -> dict[str, str]:
    """Today's fingerprint for each old one that differs: for drivers, runs and lines, and for folders of laps."""
    old = released_fingerprint(layout)
    new = driving_fingerprint(layout)
    if old == new:
        return {}
    return {
        fingerprint(old, model.fingerprint, *versions): fingerprint(new, model.fingerprint, *versions)
        for model in models
        for versions in (RELEASED_VERSIONS, RELEASED_VERSIONS[:1])
    }
