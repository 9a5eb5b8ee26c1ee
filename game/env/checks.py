"""Refusing a bad option or action, with a message that names it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ai.arguments import is_whole, require
from ai.bots.hands import LEAST_CONTROLS, MOST_CONTROLS
from assets.files import InputError
from physics.state import COMPOUNDS

LEAST_ACTION, MOST_ACTION = np.array(LEAST_CONTROLS, np.float32), np.array(MOST_CONTROLS, np.float32)


def require_tyres(tyres: object) -> None:
    require("tyres", tyres, tyres in (None, *COMPOUNDS), f"None or one of {', '.join(COMPOUNDS)}")


def refuse_options(unknown: Iterable[str], advice: str) -> None:
    for name in unknown:
        raise InputError(f"unknown option {name!r}: {advice}")


def step_limit(max_episode_steps: int | None) -> float:
    has_none = max_episode_steps in (None, -1)
    is_allowed = has_none or is_whole(max_episode_steps, 1)
    require("max_episode_steps", max_episode_steps, is_allowed, "a whole number above 0, or -1 for no limit")
    return np.inf if has_none or max_episode_steps is None else max_episode_steps


def controls_from(actions: Any, count: int) -> np.ndarray:
    """A new array of [car, control], within the limits of the controls."""
    try:
        controls = np.array(actions, float, ndmin=2)
    except (TypeError, ValueError):
        controls = np.empty(0)
    fits = controls.shape == (count, len(LEAST_ACTION)) and bool(np.isfinite(controls).all())
    require("each car's action", actions, fits, "four finite numbers (steer, throttle, brake, handbrake)")
    return controls.clip(LEAST_ACTION, MOST_ACTION)
