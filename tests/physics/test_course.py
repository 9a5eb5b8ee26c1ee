"""A course's conditions, and the dust that they allow."""

from types import SimpleNamespace

import numpy as np
import pytest

from ai.library import course_fingerprint, course_fingerprints, shipped_stable
from ai.trials.baseline import find_baseline
from ai.trials.trial import ONE_LAP, GenomeTrials, Stint, Trials
from physics.course import Course
from physics.road.dust import MOST_GRIP_LOST, Dust, lay_dust
from physics.state import Controls
from physics.world import World
from tracks.track import load_track


def test_only_the_usual_conditions_have_the_fingerprint_of_stored_times(road):
    usual = Course(load_track("foothills"), road)
    assert course_fingerprint(usual) == shipped_stable("foothills", "road").drivers[0].fingerprint
    assert not set(course_fingerprints(usual)) & set(course_fingerprints(usual.swept))


@pytest.mark.parametrize("dusty", [True, False])
def test_a_trial_has_dust_only_on_a_dusty_course(small, road, dusty):
    course = Course(small, road) if dusty else Course(small, road).swept
    trials = GenomeTrials(course, [find_baseline(course).genome], [1], Stint(laps=1, least_dust=0.5))
    seen = set()
    while trials.running:
        trials.step()
        seen.add(trials.world.cars[0].dust_grip)
    assert min(seen) <= 1 - MOST_GRIP_LOST / 2 if dusty else seen == {1.0}


def test_dust_multiplies_the_grip_that_a_car_was_given(small, road):
    world = World(small, road, 3)
    dust = Dust(seed=0)
    dustiest_m = float(dust.thickness(np.arange(small.length_m)).argmax())
    for i in range(3):
        world.start(i, dustiest_m)
    world.cars["grip"][1:] = 0.5
    for i in range(2):
        lay_dust(world.cars[i], dust.thicknesses, 0.0)
    world.step()
    full, halved, swept = world.cars["wheels"]["limit_n"][:, 0]
    assert halved == pytest.approx(full / 2)
    assert halved / swept == pytest.approx(1 - MOST_GRIP_LOST * dust.thickness(dustiest_m), abs=1e-3)
    assert halved < 0.99 * swept


def test_any_controller_can_drive_a_trial_and_giving_a_car_up_ends_only_its_own(small, road):
    trials = Trials(Course(small, road), [0, 0], ONE_LAP)
    pedals = Controls(throttle=0.5)
    trials.controller = SimpleNamespace(drive=lambda: trials.world.control(1, pedals), faults={0: "it gave up"})
    given_up, driven = trials.finish()
    assert given_up.distance_m < 1 < 20 < driven.distance_m
