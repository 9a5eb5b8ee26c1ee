"""What a driver chooses: the controls, the tyres and the set-up. Nothing here needs numba."""

from typing import Annotated, Literal, NamedTuple, Self, get_args

import numpy as np
from msgspec import Meta, Struct, structs

Compound = Literal["standard", "soft", "wet"]
COMPOUNDS: tuple[Compound, ...] = get_args(Compound)
"""The kinds of tyre. Kernels know each by its index here."""
Setting = Annotated[float, Meta(ge=-1, le=1)]


class Controls(NamedTuple):
    """All that any driver, human or not, can do. Holding the brake at a standstill reverses."""

    steer: float = 0.0  # -1 is full right lock, 1 is full left
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    """Each setting is 0 in the stock car."""

    wing: Setting = 0.0  # more downforce, and more drag
    gearing: Setting = 0.0  # shorter gears: more pull, and a lower top speed
    brake_balance: Setting = 0.0  # towards the front
    stiffness: Setting = 0.0

    @classmethod
    def of(cls, settings: np.ndarray) -> Self:
        """A set-up from an array of settings, clipped to the limits and rounded as in a driver file."""
        return cls(*(settings.clip(-1, 1).round(2) + 0.0).tolist())

    @property
    def settings(self) -> np.ndarray:
        return np.array(structs.astuple(self), float)

    def __str__(self) -> str:
        return ", ".join(f"{name.replace('_', ' ')} {value:+.2f}" for name, value in structs.asdict(self).items())


STOCK = Setup()
SETTINGS = len(Setup.__struct_fields__)
