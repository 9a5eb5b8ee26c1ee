"""Measuring something on every shipped track, in each car that suits it, on all cores."""

from collections.abc import Callable
from typing import Any, TypeVar

from ai.library import suited_pairs
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

T = TypeVar("T")


def on_every_pair(measure: Callable[..., T], *arguments: Any, every: int = 1) -> dict[tuple[str, str], T]:
    """`measure(course, *arguments)`, by track and car id. With `every`, only one pair in so many is measured."""
    pairs = suited_pairs()[::every]
    courses = [Course(load_track(track), load_car(car)) for track, car in pairs]
    with Workers(cores()) as workers:
        results = workers.map(measure, [(course, *arguments) for course in courses])
    return dict(zip(pairs, results, strict=True))
