"""Rain, water, tyres and set-ups."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.course import Conditions
from physics.road.sky import FORECAST_ERROR, Shower, Sky
from physics.road.water import TICK_S, Water
from physics.specs import load_car
from physics.state import STOCK, Setup
from physics.units import GRAVITY
from tests.scenes import drive, on_pad, oval, plain
from tracks.layout import Bump
from tracks.puddles import FILM, depths_along
from tracks.surfaces import Surface


def stopping_m(tyres="standard", depth=0.0, surface=Surface.TARMAC):
    """With locked wheels, from 25 m/s."""
    model = plain(brakes={"force_n": 60_000.0})
    world, car = on_pad(model, 25.0, surface, conditions=Conditions(weather="wet", tyres=tyres))
    world.arrays.water[:] = depth
    drive(world, 20, until=lambda: car.speed_ms < 1, brake=1)
    return car.x


def test_each_tyre_stops_shortest_in_its_own_weather():
    assert stopping_m("soft") < stopping_m("standard") < stopping_m("wet")
    assert stopping_m("wet", FILM) < stopping_m("standard", FILM) < stopping_m("standard", 1.0)


def test_rain_makes_tarmac_slippery_leaves_gravel_nearly_alone_and_packs_sand():
    tarmac, gravel, sand = (
        stopping_m(depth=FILM, surface=each) / stopping_m(surface=each)
        for each in (Surface.TARMAC, Surface.GRAVEL, Surface.SAND)
    )
    assert sand < 1 < gravel < 1.12 < 1.35 < tarmac


def flat_out(setup, speed_ms, seconds):
    world, car = on_pad(load_car("sports"), speed_ms)
    world.equip(0, "standard", setup)
    drive(world, seconds, throttle=1)
    return car


def test_a_wing_presses_the_car_down_and_holds_it_back():
    stock, winged = flat_out(STOCK, 60.0, 5), flat_out(Setup(wing=1), 60.0, 5)
    assert winged.speed_ms < stock.speed_ms - 1
    assert winged.support_n > stock.support_n + 0.1 * GRAVITY * load_car("sports").spec.chassis.mass_kg


def test_short_gears_pull_harder_and_reach_the_limiter_sooner():
    assert flat_out(Setup(gearing=1), 5.0, 0.2).pull_n > flat_out(STOCK, 5.0, 0.2).pull_n
    assert flat_out(Setup(gearing=1), 70.0, 20).speed_ms < flat_out(STOCK, 70.0, 20).speed_ms - 2


@given(st.floats(-1, 1))
def test_brake_balance_moves_braking_between_the_axles_and_adds_none(balance):
    model = load_car("road")
    world, car = on_pad(model)
    world.equip(0, "standard", Setup(brake_balance=balance))
    forces_n = model.packed[0]["corners"]["brake_n"] * (1 + car.wheels["brake_gain"])
    assert forces_n.sum() == pytest.approx(model.spec.brakes.force_n)
    assert (forces_n > 0).all()


def test_the_stock_set_up_on_standard_tyres_changes_nothing():
    world, car = on_pad(load_car("sports"), 20.0)
    drive(world, 3, throttle=1)
    assert flat_out(STOCK, 20.0, 3).x == car.x


def test_water_gathers_in_a_dip():
    def depth_near_the_start(track):
        return track.puddles[:5].mean()

    dip = Bump(5.0, 0.0, -1.0, 24.0, 30.0)
    seeds = [{"bumps": (Bump(0.0, 200.0 + each, 1.0, 4.0, 4.0),)} for each in range(4)]  # far off, to vary the puddles
    level = [depth_near_the_start(oval(**each)) for each in seeds]
    dipped = [depth_near_the_start(oval(bumps=(*each["bumps"], dip))) for each in seeds]
    assert np.mean(dipped) > np.mean(level) + 0.04


def test_the_road_dries_first_where_cars_drive(small):
    water = Water(small, Sky(Shower(ends_s=0.0)), small.puddles.copy())
    for tick in range(1, 80):
        water.tick(tick * TICK_S, 20 * tick * TICK_S - 28.0 * np.arange(12), np.full(12, -2.0))
    driven, beside = (depths_along(water.depths, small.line, np.full(len(small.line), at_m)).mean() for at_m in (-2, 2))
    assert 0 < driven < beside / 2


@given(st.integers(0, 10**6), st.floats(0, 400))
def test_changing_weather_changes_and_its_forecast_is_close_but_knows_the_past(seed, now_s):
    sky = Sky.draw("changing", seed, 360.0)
    rains = sky.rain(np.arange(360.0))
    assert rains.min() == 0 < rains.max()
    forecast = sky.forecast(now_s)
    assert forecast.wetness(now_s) == pytest.approx(sky.wetness(now_s))
    if change := sky.next_change(now_s):
        assert forecast.next_change(now_s).in_s == pytest.approx(change.in_s, rel=FORECAST_ERROR + 1e-9, abs=1e-9)
