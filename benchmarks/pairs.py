"""Measuring something on every shipped track, in each car that suits it, on all cores."""

from collections.abc import Callable
from typing import Any, TypeVar

from ai.library import suited_pairs
from ai.parallel.workers import Workers, cores
from physics.specs import load_car
from tracks.track import load_track

T = TypeVar("T")


def on_every_pair(measure: Callable[..., T], *arguments: Any) -> dict[tuple[str, str], T]:
    """`measure(track, model, *arguments)`, by track and car id."""
    pairs = [(load_track(track), load_car(car)) for track, car in suited_pairs()]
    with Workers(cores()) as workers:
        results = workers.map(measure, [(*pair, *arguments) for pair in pairs])
    return {(track.id, model.id): result for (track, model), result in zip(pairs, results, strict=True)}
