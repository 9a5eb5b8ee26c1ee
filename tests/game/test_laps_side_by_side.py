"""Laps side by side, and the controls that the lab's screens are made of."""

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import FRect

from ai.trials.line import Line, LinePoint
from game.drawing.laps import PackReplay, compare
from game.widgets.chart import padded, ticks
from game.widgets.textfield import TextField

LENGTH_M = 1000.0
speeds = st.floats(10, 60)


def steady(speed_ms, until_m=LENGTH_M):
    points = np.zeros(int(until_m / speed_ms * 20), LinePoint.dtype)
    points["time_s"] = 31 + np.arange(len(points)) / 20
    points["speed_ms"], points["distance_m"] = speed_ms, 0.4 + speed_ms * (points["time_s"] - 31)
    return Line(points, until_m == LENGTH_M)


@given(speeds, speeds, st.floats(-60, 990), st.floats(80, 400))
def test_time_gained_is_what_the_speeds_say_also_across_the_line(first, second, start, length):
    lines, stretch = [steady(first), steady(second)], (start, start + length)
    assert lines[0].lap_s(LENGTH_M) == pytest.approx(LENGTH_M / first)
    assert compare(lines, LENGTH_M, stretch).total_s == pytest.approx(length / second - length / first, abs=1e-6)
    replay = PackReplay(lines, LENGTH_M, stretch)
    assert replay.at(0)[:, 4] == pytest.approx([start, start], abs=1e-3)
    assert replay.at(replay.seconds)[:, 4] == pytest.approx([start + length, start + length * second / first], abs=1e-3)


def test_a_car_that_crashes_stays_there_and_has_no_time():
    lines = [steady(20, until_m=300), steady(25)]
    replay = PackReplay(lines, LENGTH_M, (0, LENGTH_M))
    assert (replay.pace, replay.seconds) == (1, pytest.approx(40, abs=0.1))
    assert replay.out_at_s.tolist() == [pytest.approx(15, abs=0.1), np.inf]
    assert replay.at(30)[0, 4] == pytest.approx(300, abs=1)
    assert np.isnan(compare(lines, LENGTH_M, (0, LENGTH_M)).total_s)


def test_a_car_that_waits_drives_the_same_lap_later_and_its_crash_is_still_seen():
    lines = [steady(25), steady(20, until_m=700)]
    replay = PackReplay(lines, LENGTH_M, (0, LENGTH_M), waits=np.array([0, 0.25]))
    assert replay.off_at_s == pytest.approx([0, 10], abs=0.1)
    assert replay.at(20)[:, 4] == pytest.approx([500, 200], abs=2)
    assert replay.seconds == replay.out_at_s[1] == pytest.approx(45, abs=0.1)


@given(st.floats(0, 2))
def test_a_car_against_a_wall_is_out_before_its_trial_ends(creep_ms):
    points = steady(20, until_m=360).points
    stuck = points[-60:]
    stuck["distance_m"] = stuck["distance_m"][0] + creep_ms * (stuck["time_s"] - stuck["time_s"][0])
    replay = PackReplay([steady(25), Line(points, complete=False)], LENGTH_M, (0, LENGTH_M))
    assert replay.out_at_s[1] == pytest.approx(15, abs=0.1)


@given(st.lists(st.floats(-1e4, 1e4) | st.just(np.nan)), st.integers(3, 8))
def test_an_axis_holds_its_values_and_has_a_few_ticks(values, most):
    low, high = padded(values, 0.1)
    assert all(low <= value <= high for value in values if not np.isnan(value))
    assert 1 <= len(ticks(low, high, most)) <= most + 1


def test_a_name_can_be_spelt_with_the_arrow_keys_alone():
    field = TextField(FRect(), "old", 3)
    for key in "DOWN DOWN RIGHT RIGHT DOWN DOWN RIGHT LEFT RIGHT DOWN".split():  # noqa: SIM905
        field.handle(pygame.Event(pygame.KEYDOWN, key=getattr(pygame, f"K_{key}")))
    assert field.text == "Bab"
