"""Doing a batch of work for each group of items, such as those on one course, and keeping the items' order."""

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
