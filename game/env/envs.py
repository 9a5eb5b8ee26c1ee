"""Episodes behind Gymnasium's two interfaces."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.bots.senses import OBSERVATION_LIMIT, READING_SIZE, Strategy, observations
from ai.bots.sensors import LEAST_CONTROLS, MOST_CONTROLS, STEPS_PER_DECISION
from assets.files import InputError
from game.env.episodes import LoneEpisodes, RaceEpisodes, Stepped, Terms
from game.race.field.grid import MAX_RIVALS
from game.race.field.levels import DEFAULT_DIFFICULTY, DIFFICULTIES, LEVELS
from game.race.plan import MAX_LAPS
from physics.compiling.lanes import LANES
from physics.course import WEATHERS, Course, Weather
from physics.specs import DEFAULT_CAR, load_car
from physics.state import COMPOUNDS, Compound
from physics.units import STEPS_PER_SECOND
from tracks.track import DEFAULT_TRACK, load_track

MOST_ENVS = 10_000
_METADATA = {"render_modes": ["rgb_array"], "render_fps": STEPS_PER_SECOND // STEPS_PER_DECISION}
_LEAST, _MOST = np.array(LEAST_CONTROLS, np.float32), np.array(MOST_CONTROLS, np.float32)

Info = dict[str, Any]


def _require(name: str, value: object, is_allowed: bool, allowed: str) -> None:
    if not is_allowed:
        raise InputError(f"{name} must be {allowed}, not {value!r:.80}")


def _is_whole(value: Any, least: int, most: float = np.inf) -> bool:
    return isinstance(value, int | np.integer) and bool(least <= value <= most)


def _refuse_options(unknown: Iterable[str], advice: str) -> None:
    for name in unknown:
        raise InputError(f"unknown option {name!r}: {advice}")


class _Batch:
    """What the single and the vector environment share: `count` episodes, in as few groups as hold them."""

    def __init__(
        self,
        count: int,
        render_mode: str | None,
        track: str = DEFAULT_TRACK,
        car: str = DEFAULT_CAR,
        laps: float = 1,
        rivals: int = 0,
        difficulty: str = DEFAULT_DIFFICULTY,
        assists: bool = True,
        weather: Weather = "dry",
        tyres: Compound | None = None,
        pits: bool = False,
        **unknown: object,
    ) -> None:
        options = "track, car, laps, rivals, difficulty, assists, weather, tyres, pits and render_mode"
        _refuse_options(unknown, f"the options are {options}")
        _require("num_envs", count, _is_whole(count, 1, MOST_ENVS), f"a whole number from 1 to {MOST_ENVS}")
        _require("render_mode", render_mode, render_mode in (None, "rgb_array"), "None or 'rgb_array'")
        _require("laps", laps, isinstance(laps, Real) and laps > 0, "a number above 0")
        _require("rivals", rivals, _is_whole(rivals, 0, MAX_RIVALS), f"a whole number from 0 to {MAX_RIVALS}")
        _require("assists", assists, assists in (True, False), "True or False")
        _require("difficulty", difficulty, difficulty in list(LEVELS), f"one of {', '.join(DIFFICULTIES)}")
        _require("weather", weather, weather in WEATHERS, f"one of {', '.join(WEATHERS)}")
        _require("tyres", tyres, tyres in (None, *COMPOUNDS), f"None or one of {', '.join(COMPOUNDS)}")
        _require("pits", pits, pits in (True, False), "True or False")
        needs_a_flag = pits or weather == "changing"
        _require(
            "laps", laps, laps <= MAX_LAPS or not needs_a_flag, f"at most {MAX_LAPS}, with pits or changing weather"
        )
        course = Course(load_track(str(track)), load_car(str(car)))
        self._terms = Terms(course, laps, rivals, difficulty, assists, weather, tyres, pits)
        are_races = bool(rivals or needs_a_flag)
        self._per_group = count if are_races else LANES
        sizes = [min(self._per_group, count - first) for first in range(0, count, self._per_group)]
        self._groups = [(RaceEpisodes if are_races else LoneEpisodes)(self._terms, size) for size in sizes]
        self._has_begun = np.zeros(count, bool)
        self._camera: Any = None

    def begin(self, number: int, rng: np.random.Generator) -> None:
        group, within = divmod(number, self._per_group)
        self._groups[group].begin(within, rng)
        self._has_begun[number] = True

    def _require_reset(self, before: str) -> None:
        if not self._has_begun.all():
            raise ResetNeeded(f"call reset() for every environment before {before}")

    def observe(self) -> np.ndarray:
        self._require_reset("using a reset_mask")
        return observations(np.concatenate([group.read() for group in self._groups]))

    def step(self, actions: Any) -> Stepped:
        self._require_reset("step()")
        try:
            controls = np.array(actions, float, ndmin=2)
        except (TypeError, ValueError):
            controls = np.empty(0)
        fits = controls.shape == (len(self._has_begun), len(_LEAST)) and bool(np.isfinite(controls).all())
        _require("each car's action", actions, fits, "four finite numbers (steer, throttle, brake, handbrake)")
        controls = controls.clip(_LEAST, _MOST)
        size = self._per_group
        parts = [group.step(controls[i * size : (i + 1) * size]) for i, group in enumerate(self._groups)]
        return parts[0] if len(parts) == 1 else Stepped(*map(np.concatenate, zip(*parts, strict=True)))

    def strategy(self, number: int) -> Strategy:
        group, within = divmod(number, self._per_group)
        return self._groups[group].strategy(within)

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        self._require_reset("call_pit()")
        _require("tyres", tyres, tyres in (None, *COMPOUNDS), f"None or one of {', '.join(COMPOUNDS)}")
        _require("pits", self._terms.pits, self._terms.pits, "True for call_pit()")
        self._groups[0].call_pit(number, tyres)

    def picture(self, number: int) -> np.ndarray:
        from game.env.picture import Camera  # which loads pygame

        self._require_reset("render()")
        self._camera = self._camera or Camera(self._terms)
        group, within = divmod(number, self._per_group)
        return self._camera.picture(self._groups[group].seat(within))


def _observation_space() -> Box:
    return Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (READING_SIZE,), np.float32)


class EvolapEnv(Env[np.ndarray, np.ndarray]):
    """An episode is terminated when its car is stuck, and truncated when it has driven its laps."""

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **terms: Any) -> None:
        self.render_mode = render_mode
        self.observation_space = _observation_space()
        self.action_space = Box(_LEAST, _MOST)
        self._batch = _Batch(1, render_mode, **terms)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        _refuse_options(options or (), "reset() takes none; give the track and the like to make()")
        super().reset(seed=seed)
        self._batch.begin(0, self.np_random)
        return self._batch.observe()[0], {"driven_m": 0.0}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, Info]:
        reward, stuck, done, driven_m = (each.item() for each in self._batch.step(action))
        return self._batch.observe()[0], reward, stuck, done, {"driven_m": driven_m}

    def strategy(self) -> Strategy:
        return self._batch.strategy(0)

    def call_pit(self, tyres: Compound | None) -> None:
        """Make this episode's pit calls from now on: stop for these tyres at the next chance, or with None stay out."""
        self._batch.call_pit(0, tyres)

    def render(self) -> Any:
        return self._batch.picture(0) if self.render_mode else None


class EvolapVectorEnv(VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """Number i, after `reset(seed=s)`, is a single one after `reset(seed=s + i)`."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, render_mode: str | None = None, max_episode_steps: int | None = None, **terms: Any
    ) -> None:
        is_limit = max_episode_steps in (None, -1) or _is_whole(max_episode_steps, 1)
        _require("max_episode_steps", max_episode_steps, is_limit, "a whole number above 0, or -1 for no limit")
        self._batch = _Batch(num_envs, render_mode, **terms)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = _observation_space()
        self.single_action_space = Box(_LEAST, _MOST)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._rngs = [np_random()[0] for _ in range(num_envs)]
        self._has_ended = np.zeros(num_envs, bool)
        self._has_info = np.ones(num_envs, bool)
        self._most_steps = np.inf if max_episode_steps is None or max_episode_steps == -1 else max_episode_steps
        self._steps = np.zeros(num_envs, int)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """A `reset_mask` among the options marks the environments to reset."""
        count = self.num_envs
        others = dict(options or {})
        marked = np.asarray(others.pop("reset_mask", np.ones(count, bool)))
        _refuse_options(others, "reset() takes only reset_mask; give the track and the like to make_vec()")
        _require("reset_mask", marked, (marked.dtype, marked.shape) == (bool, (count,)), f"{count} booleans")
        seeds: Any = [None] * count if seed is None else seed
        if isinstance(seed, int):
            seeds = range(seed, seed + count)
        are_seeds = isinstance(seeds, Sequence) and all(each is None or _is_whole(each, 0) for each in seeds)
        _require("seed", seed, are_seeds and len(seeds) == count, f"an int from 0 up, or a list of {count} of them")
        for number in np.flatnonzero(marked).tolist():
            if seeds[number] is not None:
                self._rngs[number], _ = np_random(seeds[number])
            self._batch.begin(number, self._rngs[number])
        self._has_ended[marked] = False
        self._steps[marked] = 0
        return self._batch.observe(), {}

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        stepped = self._batch.step(actions)
        for number in self._has_ended.nonzero()[0].tolist():
            self._batch.begin(number, self._rngs[number])
            for values in stepped:
                values[number] = 0
        rewards, stuck, done, driven_m = stepped
        self._steps = np.where(self._has_ended, 0, self._steps + 1)
        done |= self._steps >= self._most_steps
        self._has_ended = stuck | done
        info = {"driven_m": driven_m, "_driven_m": self._has_info.copy()}
        return self._batch.observe(), rewards, stuck, done, info

    def strategy(self, number: int) -> Strategy:
        return self._batch.strategy(number)

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        self._batch.call_pit(number, tyres)

    def render(self) -> Any:
        return tuple(map(self._batch.picture, range(self.num_envs))) if self.render_mode else None
