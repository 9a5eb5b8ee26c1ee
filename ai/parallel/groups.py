"""Gathering items into batches, which are quicker to drive, and returning the results in the items' order."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
R = TypeVar("R")


def in_groups(work: Callable[[K, list[T]], Iterable[R]], keys: Sequence[K], items: Sequence[T]) -> list[R]:
    """A result for each item. `work` is called once for each key, with the items that have that key."""
    results = {
        key: iter(work(key, [item for each, item in zip(keys, items, strict=True) if each == key]))
        for key in dict.fromkeys(keys)
    }
    return [next(results[key]) for key in keys]


def in_one_batch(work: Callable[[list[T]], Iterable[R]], lists: Sequence[Sequence[T]]) -> list[list[R]]:
    """A list of results for each list of items. `work` is called once, with the items of all the lists."""
    results = iter(work([item for items in lists for item in items]))
    return [[next(results) for _ in items] for items in lists]
