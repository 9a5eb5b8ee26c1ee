import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.slides import CARS, NEEDED, passes, try_slide
from game.input.assists import CUSTOM, LEVELS, AssistLevel, assists_of
from game.input.filters import filter_controls
from game.storage.preferences import Preferences
from physics.specs import car_ids, load_car
from tests.game.test_keyboard import Seat
from tests.game.window import choose, press
from tests.scenes import drive, on_pad
from tracks.surfaces import Surface

share = st.floats(0, 1)


@pytest.mark.parametrize("car", CARS)
@pytest.mark.parametrize("surface", [Surface.TARMAC, Surface.DIRT])
def test_late_keys_hold_a_slide_and_drive_out_of_it(car, surface):
    assert passes(load_car(car), surface, Preferences(slides=True)) >= NEEDED


def test_the_same_keys_start_no_slide_with_the_usual_assists():
    assert try_slide(load_car("muscle"), Surface.TARMAC, 0, Preferences()).held_s == 0


@pytest.mark.parametrize("car", car_ids())
@pytest.mark.parametrize("surface", [Surface.TARMAC, Surface.SNOW])
def test_no_car_spins_with_every_key_of_a_slide_held_down(car, surface):
    seat = Seat(car, 25, slides=True, surface=surface)
    seat.hold(0.4, pygame.K_UP, pygame.K_LEFT, pygame.K_SPACE)
    seat.hold(2, pygame.K_UP, pygame.K_LEFT)
    seat.hold(2, pygame.K_UP, pygame.K_RIGHT)
    assert seat.most_slip < 0.8


@given(st.floats(-1, 1), share, share, share, st.floats(0, 1.5), st.sampled_from(list(LEVELS.values())))
def test_no_level_presses_a_pedal_harder_than_the_player(steer, throttle, brake, handbrake, seconds, level):
    world, _ = on_pad(load_car("muscle"), 20, Surface.DIRT)
    drive(world, seconds, throttle=1, steer=0.4)
    lock, *pedals = filter_controls(world.cars, 0, world.specs, (steer, throttle, brake, handbrake), tuple(level))
    assert -1 <= lock <= 1
    assert all(0 <= given <= asked for given, asked in zip(pedals, (throttle, brake, handbrake), strict=True))


def test_switches_that_match_no_level_are_kept():
    preferences = Preferences(traction=False)
    assert AssistLevel(preferences).name == CUSTOM
    assert assists_of(preferences) == (False, True, True, False)


def test_the_three_levels_are_chosen_where_a_race_is_set_up(game):
    choose(game, "Race")
    choose(game, "More options")
    menu = game.screen.menu
    menu.focus = [item.label for item in menu.items].index("Assists")
    press(game, "right")
    assert assists_of(game.preferences) == LEVELS["Slide"]
    press(game, "right")
    assert not any(assists_of(game.preferences))
    press(game, "right")
    assert assists_of(game.preferences) == assists_of(Preferences())
