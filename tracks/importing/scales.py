"""Choosing a file's scale, which is the metres in one of its units, and advising another scale if that one fails."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from assets.files import InputError
from tracks.centreline import sample_centreline
from tracks.importing.axes import span
from tracks.importing.survey import FOOT_M, LEFT, RIGHT, SizeError, Survey, X, Y, path_of
from tracks.layout import MIN_LENGTH_M, Point
from tracks.rings import perimeter, steps, turns

MODEL_SCALE = 10
SCALES = (0.001, 0.01, 0.1, 0.25, FOOT_M, 0.5, 1, 2, 5, MODEL_SCALE, 12, 20, 1000)
"""The scales that a refusal may advise, and that the game offers."""

_UNITS = {0.001: "millimetres", 0.01: "centimetres", FOOT_M: "feet", 1: "metres", 1000: "kilometres"}
_USUAL_ACROSS_M = 700
_LEAST_ACROSS_M, _MOST_ACROSS_M = 100, 5000  # of a circuit for which a unit is believable
_MOST_TRIED = 3
_LONGEST_MODEL_M = 1000
_SURELY_MODEL_WIDTH_M = 2.9  # a course of cones for student cars is 3 m wide or more
_WIDEST_MODEL_M = 4
_TIGHTEST_FULL_SIZE_RADIUS_M = 6

Build = Callable[[float, list[str]], list[Point]]
"""Makes the circuit at a scale, and adds its notes to a list."""


def built_to_scale(build: Build, survey: Survey, given: float | None) -> list[Point]:
    may_be_model = not given and not survey.geographic
    is_model = may_be_model and _is_model(survey.rows)
    scale = given or (MODEL_SCALE if is_model else 1)
    notes: list[str] = []
    try:
        points = build(scale, notes)
    except SizeError as refusal:
        _advise(refusal, build, survey, scale)
        raise
    if is_model:
        other = "; if it is full size, give --scale 1" if _tried_length_m(build, 1) else ""
        model_m = perimeter(path_of(survey.rows))
        survey.notes.append(f"It is at model scale ({model_m:,.0f} m long): enlarged it {MODEL_SCALE} times{other}.")
    elif may_be_model and not _width_m(survey.rows) >= _WIDEST_MODEL_M:
        length_m = sample_centreline(points)[1]
        if length_m < _LONGEST_MODEL_M and _tried_length_m(build, MODEL_SCALE):
            survey.notes.append(
                f"Took it for full size ({length_m:,.0f} m long); if it is a model, give --scale {MODEL_SCALE}."
            )
    survey.notes += notes
    return points


def _tried_length_m(build: Build, scale: float) -> float | None:
    """The circuit's length at a scale, or None if it cannot be built at that scale."""
    with suppress(InputError):
        return sample_centreline(build(scale, []))[1]
    return None


def _advise(refusal: SizeError, build: Build, survey: Survey, scale: float) -> None:
    """Add to a refusal the first likely scale that gives a circuit."""
    for other in _likely_scales(survey, scale, refusal.factor)[:_MOST_TRIED]:
        if length_m := _tried_length_m(build, other):
            unit = f"if it is in {_UNITS[other]}, " if other in _UNITS and not survey.geographic else ""
            refusal.args = (f"{refusal}; {unit}--scale {other:g} makes it {length_m:,.0f} m long",)
            return


def _likely_scales(survey: Survey, scale: float, factor: float) -> list[float]:
    """The scales that change the size by at least a factor: believable units first, and then the least change."""
    across = max(span(survey.rows[:, X]), span(survey.rows[:, Y]))
    enough = [other for other in SCALES if np.log(other / scale) / np.log(factor) >= 1]
    units = [
        other
        for other in enough
        if (other in _UNITS or other == MODEL_SCALE) and _LEAST_ACROSS_M < across * other < _MOST_ACROSS_M
    ]
    units.sort(key=lambda other: abs(np.log(across * other / _USUAL_ACROSS_M)))
    enough.sort(key=lambda other: abs(np.log(other / scale)))
    return enough if survey.geographic else list(dict.fromkeys(units + enough))


def _width_m(rows: np.ndarray) -> float:
    """The usual width; NaN if there are none."""
    return float(np.median(rows[:, RIGHT] + rows[:, LEFT]))


def _is_model(rows: np.ndarray) -> bool:
    """Circuits for model cars are published at about a tenth of full size."""
    ring = path_of(rows)
    length_m = perimeter(ring)
    if not MIN_LENGTH_M / MODEL_SCALE <= length_m <= _LONGEST_MODEL_M:
        return False
    if not np.isnan(_width_m(rows)):
        return _width_m(rows) < (_WIDEST_MODEL_M if length_m < MIN_LENGTH_M else _SURELY_MODEL_WIDTH_M)
    hops = np.abs(steps(ring))
    bends = turns(ring)
    is_finely_drawn = np.median(hops) < 1 and np.median(np.abs(np.diff(bends))) < 0.02
    is_too_tight = np.percentile(np.abs(bends) / (hops + 1e-9), 95) > 1 / _TIGHTEST_FULL_SIZE_RADIUS_M
    return bool(length_m < MIN_LENGTH_M / 2 or (is_finely_drawn and is_too_tight))
