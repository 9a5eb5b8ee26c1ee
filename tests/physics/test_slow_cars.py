"""Cars that the file format allows, but that are too slow for some of what is asked of them."""

import numpy as np
import pytest
from pytest import approx

from ai.trials.baseline import find_baseline
from assets.files import InputError
from physics.course import Course
from physics.measure import measure
from physics.specs import load_car
from tests.scenes import modified

pytestmark = pytest.mark.filterwarnings("error")

ONE_NEWTON_METRE = ((900, 1), (6000, 1))
ONE_GEAR = modified(engine={"gears": (3.3,)})
CREEPING = [
    modified(engine={"torque_curve": ONE_NEWTON_METRE}),
    modified(engine={"torque_curve": ONE_NEWTON_METRE, "gears": (0.3,), "final_drive": 0.3}, chassis={"mass_kg": 4000}),
    modified(engine={"torque_curve": ((500, 100), (600, 100)), "gears": (8,), "final_drive": 8}),
]


def test_a_car_that_cannot_reach_60_mph_has_no_figures_to_or_from_it():
    figures = measure(ONE_GEAR)
    assert figures.top_speed_mph == approx(38, abs=1)
    assert figures.zero_to_60_s is None
    assert figures.braking_60_0_m is None


def test_such_a_car_can_still_lap(small):
    assert find_baseline(Course(small, ONE_GEAR)).lap_s > find_baseline(Course(small, load_car("road"))).lap_s


@pytest.mark.parametrize("model", CREEPING)
def test_a_car_that_only_creeps_is_measured(model):
    figures = measure(model)
    assert 0 < figures.top_speed_mph < 2
    assert figures.zero_to_60_s is None
    assert np.isfinite(figures.envelope).all()
    assert all(row.brake_ms2 > 0 for row in figures.envelope)


@pytest.mark.parametrize("model", CREEPING)
def test_a_car_that_only_creeps_is_refused_a_baseline(small, model):
    with pytest.raises(InputError, match=r"too slow to lap \(its top speed is \d\.\d mph\)"):
        find_baseline(Course(small, model))
