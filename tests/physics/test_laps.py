import math

import pytest
from pytest import approx

from physics.course import Course
from physics.units import DT
from physics.world import World
from tests.scenes import oval
from tests.tracks.surveys import eight
from tracks.layout import Layout, Point
from tracks.track import Track

SPEED = 25.0


class Slot:
    """A car moved along a path at a steady speed, as on a slot-car track."""

    def __init__(self, course, distance_m=0.0):
        self.track, self.world = course.track, World(course.track, course.model, 1)
        self.world.start(0, distance_m)
        self.car = self.world.cars[0]
        self.lap = self.car.lap

    def to(self, x, y):
        dx, dy = x - self.car.x, y - self.car.y
        steps = max(1, round(math.hypot(dx, dy) / SPEED / DT))
        for _ in range(steps):
            self.world.place(0, self.car.x, self.car.y, math.atan2(dy, dx), math.hypot(dx, dy) / steps / DT)
            self.world.step()

    def along(self, start_m, end_m, offset_m=0.0):
        step = 5 if end_m > start_m else -5
        for distance in range(round(start_m) + step, round(end_m) + step, step):
            self.to(*self.track.pose_at(distance, offset_m)[:2])


@pytest.fixture
def slot(small, road):
    return Slot(Course(small, road))


def test_a_lap_is_timed_between_steps(small, road):
    crossings = []
    for back_m in (0.0, 0.05):
        slot = Slot(Course(small, road))
        slot.along(0, small.length_m - 10)
        slot.world.place(0, -1.0 - back_m, 0.0, 0.0, 20.0)
        before = slot.car.time_s
        while not slot.lap.completed:
            slot.world.step()
        crossings.append(slot.lap.last_s - before)
    assert crossings == approx([1.0 / 20, 1.05 / 20], abs=3e-4)


def test_crossing_the_line_back_and_forth_is_no_lap(slot, small):
    slot.along(0, small.length_m + 10)
    for _ in range(3):
        slot.along(10, -20)
        slot.along(-20, 10)
    assert slot.lap.completed == 1
    assert slot.lap.last_s == approx(small.length_m / SPEED, rel=0.03)


def test_laps_driven_backwards_neither_count_nor_pile_up(slot, small):
    slot.along(0, -3 * small.length_m - 20)
    assert slot.lap.wrong_way
    assert slot.lap.completed == 0
    slot.along(-20, 10)
    assert not slot.lap.wrong_way
    assert slot.lap.completed == 0
    slot.along(10, small.length_m + 10)
    assert slot.lap.completed == 1


def test_running_wide_is_not_a_cut(slot, small):
    slot.along(0, small.length_m + 10, offset_m=-9)
    assert (slot.lap.completed, slot.lap.last_valid, slot.lap.cuts) == (1, True, 0)


@pytest.mark.parametrize(("leave_m", "rejoin_m"), [(45, 125), (20, 150), (5, 165), (10, 240)])
def test_a_cut_is_flagged_at_once_and_costs_more_than_it_saves(road, leave_m, rejoin_m):
    track = oval(margin_m=40.0)  # no barrier round the infield
    slot = Slot(Course(track, road))
    slot.along(0, leave_m)
    slot.to(*track.pose_at(rejoin_m)[:2])
    on_course = slot.lap.distance_m > leave_m
    assert slot.lap.cuts == on_course
    slot.along(rejoin_m, track.length_m * (1 if on_course else 2) + 10)
    assert slot.lap.completed == 1
    assert slot.lap.last_valid != on_course
    assert slot.lap.last_s + slot.lap.penalty_s > track.length_m / SPEED
    assert slot.lap.valid


@pytest.fixture(scope="module")
def crossing():
    """A figure of eight that crosses itself at the origin, a quarter and three quarters of the way round."""
    return Track("eight", Layout(name="Eight", points=tuple(Point(z.real / 2, z.imag / 2) for z in eight(24).tolist())))


def test_sliding_down_the_other_road_of_a_crossing_costs_nothing_but_time(crossing, road):
    slot, quarter = Slot(Course(crossing, road)), crossing.length_m / 4
    slot.along(0, quarter)
    slot.to(*crossing.pose_at(3 * quarter + 16)[:2])
    slot.to(0, 0)
    slot.along(quarter, 4 * quarter + 10)
    assert (slot.lap.completed, slot.lap.last_valid, slot.lap.penalty_s) == (1, True, 0)


def test_turning_off_at_a_crossing_is_no_short_lap(crossing, road):
    slot, quarter = Slot(Course(crossing, road)), crossing.length_m / 4
    slot.along(0, quarter)
    slot.along(3 * quarter, 4 * quarter + 10)
    assert not (slot.lap.completed and slot.lap.last_valid)
    assert not slot.lap.completed or slot.lap.penalty_s > 2 * quarter / SPEED
