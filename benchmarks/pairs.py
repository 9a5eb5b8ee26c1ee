"""Measuring something on every shipped track and car, on all cores."""

from collections.abc import Callable
from typing import Any, TypeVar

from ai.workers import Workers, cores
from physics.specs import load_car, shipped_car_ids
from tracks.track import load_track, shipped_track_ids

T = TypeVar("T")


def on_every_pair(measure: Callable[..., T], *arguments: Any) -> dict[tuple[str, str], T]:
    """`measure(track, model, *arguments)`, by track and car id."""
    pairs = [(load_track(track), load_car(car)) for track in shipped_track_ids() for car in shipped_car_ids()]
    with Workers(cores()) as workers:
        results = workers.map(measure, [(*pair, *arguments) for pair in pairs])
    return {(track.id, model.id): result for (track, model), result in zip(pairs, results, strict=True)}
