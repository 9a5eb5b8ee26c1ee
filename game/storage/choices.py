"""Choices that screens change freely, and that are saved as they change."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Generic, TypeVar

from msgspec import Struct, structs

S = TypeVar("S", bound=Struct)
Update = Callable[[Callable[[S | None], S]], object]
"""Stores what a function makes of the stored choices, as `Store.update` does."""


class Choices(Generic[S]):
    """Only the fields that changed are written, so what another copy of the game has chosen meanwhile is kept."""

    def __init__(self, values: S, update: Update[S]) -> None:
        self.values = values
        self._update = update
        self._seen = deepcopy(values)

    def changes(self) -> Callable[[], object] | None:
        """A save, for any thread, of what has changed since the last call; None if nothing has."""
        if self.values == self._seen:
            return None
        before = self._seen
        now = self._seen = deepcopy(self.values)
        changed = {name: value for name, value in structs.asdict(now).items() if value != getattr(before, name)}
        return partial(self._update, lambda stored: structs.replace(stored or now, **changed))
