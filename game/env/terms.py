"""The options of an environment, checked: what all of its episodes share, and where each starts."""

import inspect
import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ai.arguments import is_whole, require, require_whole
from game.env.checks import refuse_options, require_tyres
from game.env.circuits import Circuits, TrackName
from game.race.field.levels import DEFAULT_DIFFICULTY, DIFFICULTIES, LEVELS
from game.race.plan import MAX_LAPS
from physics.course import WEATHERS, Weather
from physics.specs import DEFAULT_CAR, CarModel, load_car
from physics.state import Compound
from tracks.layout import MAX_LENGTH_M
from tracks.track import DEFAULT_TRACK, GRID_SLOTS


class EpisodeStart(NamedTuple):
    """Where an episode starts. Whatever is None is drawn by lot."""

    start_m: float | None = None  # along the lap from the start line
    start_offset: float | None = None  # from -1 at the right edge of the road to 1 at the left
    start_speed_ms: float | None = None
    grid: Sequence[int] | None = None  # in a race, a slot for each learner; 1 is pole


_LONE_START_RANGES = {"start_m": (-MAX_LENGTH_M, MAX_LENGTH_M), "start_offset": (-1, 1), "start_speed_ms": (0, 100)}


class Terms:
    """`learners` is how many share one race, in PettingZoo's environment. In Gymnasium's it is None."""

    def __init__(
        self,
        learners: int | None,
        /,
        render_mode: str | None = None,
        track: TrackName | Sequence[TrackName] = DEFAULT_TRACK,
        car: str = DEFAULT_CAR,
        laps: float = 1,
        rivals: int = 0,
        difficulty: str = DEFAULT_DIFFICULTY,
        assists: bool = True,
        weather: Weather = "dry",
        tyres: Compound | None = None,
        pits: bool = False,
        **start: Any,
    ) -> None:
        _, *own_options, _ = inspect.signature(Terms).parameters
        known = ", ".join([*own_options, *EpisodeStart._fields])
        refuse_options((name for name in start if name not in EpisodeStart._fields), f"the options are {known}")
        self.learners = learners or 1
        self.ends_at_the_flag = learners is not None
        """Whether laps count from the start line, as in a race, and not from where each car set off."""
        require("render_mode", render_mode, render_mode in (None, "rgb_array"), "None or 'rgb_array'")
        require("laps", laps, isinstance(laps, Real) and laps > 0, "a number above 0")
        require_whole("rivals", rivals, 0, GRID_SLOTS - self.learners)
        require("assists", assists, assists in (True, False), "True or False")
        require("difficulty", difficulty, difficulty in list(LEVELS), f"one of {', '.join(DIFFICULTIES)}")
        require("weather", weather, weather in WEATHERS, f"one of {', '.join(WEATHERS)}")
        require_tyres(tyres)
        require("pits", pits, pits in (True, False), "True or False")
        self.has_flag = bool(self.ends_at_the_flag or pits or weather == "changing")
        """Whether the race has a number of laps, which stops and the forecast are planned by."""
        if self.ends_at_the_flag:
            require_whole("laps", laps, 1, MAX_LAPS)
        elif self.has_flag:
            require("laps", laps, laps <= MAX_LAPS, f"at most {MAX_LAPS}, with pits or changing weather")
        self.is_race = bool(rivals or self.has_flag)
        self.laps, self.rivals, self.difficulty, self.assists = laps, rivals, difficulty, assists
        self.weather, self.tyres, self.pits = weather, tyres, pits
        self._usual_start = EpisodeStart()
        self._usual_start = self.start(start)
        self.circuits = Circuits(track)
        self.model: CarModel = load_car(str(car))

    def start(self, options: Mapping[str, Any] | None) -> EpisodeStart:
        """The start that the environment was made with, changed by the options of a `reset`."""
        if not options:
            return self._usual_start
        given = dict(options)
        known = ", ".join(EpisodeStart._fields)
        advice = f"reset() takes {known}; give the track and the like when making the environment"
        refuse_options((name for name in given if name not in EpisodeStart._fields), advice)
        for name, (least, most) in _LONE_START_RANGES.items():
            if (value := given.get(name)) is not None:
                require(name, value, not self.is_race, "None in a race, which starts from the `grid`")
                is_within = isinstance(value, Real) and least <= float(value) <= most
                require(name, value, is_within, f"a number from {least:g} to {most:g}")
        if given.get("grid") is not None:
            given["grid"] = self._checked_slots(given["grid"])
        return self._usual_start._replace(**given)

    def _checked_slots(self, grid: Any) -> list[int]:
        require("grid", grid, self.is_race, "None for a car that is alone, which takes `start_m`")
        slots = list(grid) if isinstance(grid, list | tuple | np.ndarray) else [grid]
        field = self.learners + self.rivals
        are_slots = all(is_whole(slot, 1, field) for slot in slots) and len(set(slots)) == len(slots) == self.learners
        wanted = "a slot" if self.learners == 1 else f"a list of {self.learners} different slots"
        require("grid", grid, are_slots, f"{wanted} from 1 to {field}")
        return list(map(int, slots))

    def goal_m(self, track_m: float) -> float:
        """How far a car drives before its episode is truncated."""
        return math.inf if self.ends_at_the_flag else self.laps * track_m
