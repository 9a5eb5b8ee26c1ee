"""Checking what a player's program passes to a public call. A refusal names the argument and its value."""

import math
from typing import Any

import numpy as np

from assets.files import InputError


def require(name: str, value: object, is_allowed: bool, allowed: str) -> None:
    if not is_allowed:
        raise InputError(f"{name} must be {allowed}, not {value!r:.80}")


def require_whole(name: str, value: object, least: int, most: int) -> None:
    require(name, value, is_whole(value, least, most), f"a whole number from {least} to {most}")


def is_whole(value: Any, least: int, most: float = math.inf) -> bool:
    return isinstance(value, int | np.integer) and bool(least <= value <= most)
