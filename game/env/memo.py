"""Things that an environment keeps only because they are slow to make again."""

from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A dict that drops its oldest entry beyond `most`. A pickle or a copy of it is empty."""

    def __init__(self, most: int) -> None:
        self._most = most

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > self._most:
            del self[next(iter(self))]

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._most,)
