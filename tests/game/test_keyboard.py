import pygame
import pytest
from pytest import approx

from ai.trials.baseline import find_baseline
from benchmarks import keyboard
from game.input.keyboard import HeldKeys, KeyboardPilot
from game.storage.preferences import Preferences
from physics.course import Course
from physics.specs import car_ids, load_car
from physics.units import STEPS_PER_SECOND
from tests.scenes import on_pad
from tracks.surfaces import Surface
from tracks.track import load_track


class Seat:
    def __init__(self, car="road", speed_ms=0.0, assists=True, slides=False, **ground):
        self.world, self.car = on_pad(load_car(car), speed_ms, **ground)
        self.keys = HeldKeys()
        wishes = Preferences(traction=assists, anti_lock=assists, counter_steer=assists, slides=slides)
        self.pilot = KeyboardPilot(self.keys, self.world, 0, wishes)
        self.most_slip = 0.0

    def hold(self, seconds, *keys):
        for key in keys:
            self.keys.handle(pygame.Event(pygame.KEYDOWN, key=key))
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.world.control(0, self.pilot.controls())
            self.world.step()
            self.most_slip = max(self.most_slip, abs(self.car.left_ms) / max(self.car.speed_ms, 5))
        for key in keys:
            self.keys.handle(pygame.Event(pygame.KEYUP, key=key))


def test_steering_ramps_in_over_a_fifth_of_a_second_and_back_in_a_tenth():
    seat = Seat()
    seat.hold(0.1, pygame.K_LEFT)
    assert seat.pilot.steer == approx(0.5)
    seat.hold(0.1, pygame.K_LEFT)
    assert seat.pilot.steer == approx(1)
    seat.hold(0.1)
    assert seat.pilot.steer == approx(0, abs=1e-9)


def test_wasd_and_the_arrows_drive_alike():
    ends = []
    for up, left, down, right in ("wasd", (pygame.K_UP, pygame.K_LEFT, pygame.K_DOWN, pygame.K_RIGHT)):
        up, left, down, right = (ord(key) if isinstance(key, str) else key for key in (up, left, down, right))
        seat = Seat()
        seat.hold(3, up, left)
        seat.hold(0.5, down, right)
        ends.append((seat.car.x, seat.car.y))
    assert ends[0] == ends[1]
    assert ends[0][1] > 1


def test_the_lock_shrinks_with_speed():
    locks = []
    for speed in (3, 15, 45):
        seat = Seat(speed_ms=speed, assists=False)
        seat.hold(0.25, pygame.K_LEFT)
        locks.append(seat.car.controls.steer)
    assert locks[0] == 1
    assert locks[0] > 2 * locks[1] > 4 * locks[2]


@pytest.mark.parametrize("assists", [True, False])
def test_the_assists_keep_the_muscle_car_from_spinning(assists):
    seat = Seat("muscle", 15, assists)
    seat.hold(3, pygame.K_UP, pygame.K_LEFT)
    assert (seat.most_slip < 0.35) == assists


def test_the_handbrake_still_turns_the_car_with_the_assists_on():
    seat = Seat(speed_ms=18)
    seat.hold(1.2, pygame.K_SPACE, pygame.K_LEFT)
    assert seat.most_slip > 0.6


@pytest.mark.parametrize("car", car_ids())
@pytest.mark.parametrize("pedal", [pygame.K_UP, pygame.K_DOWN])
def test_every_car_pulls_out_of_sand_on_a_slope_with_its_wheels_turned(car, pedal):
    seat = Seat(car, surface=Surface.SAND, height=lambda x, y: (0.04 if pedal == pygame.K_UP else -0.04) * x)
    seat.hold(5, pedal, pygame.K_LEFT)
    assert seat.car.speed_ms > 1.5


@pytest.mark.parametrize(("track_id", "car"), [("foothills", "road"), ("speedway", "muscle"), ("rallycross", "sports")])
def test_the_scripted_player_laps_near_the_baseline_without_spinning(track_id, car):
    course = Course(load_track(track_id), load_car(car))
    stint = keyboard.drive(course, laps=2)
    assert stint.flying_lap_s < 1.15 * find_baseline(course).lap_s
    assert stint.most_slip_deg < keyboard.SPIN_DEG


@pytest.mark.parametrize(
    ("last", "status"),
    [((114, 10), 0), ((116, 10), 1), ((100, 45), 1)],
    ids=["only the known misses", "one more miss", "a spin"],
)
def test_the_benchmark_fails_when_driving_gets_worse_and_names_every_miss(monkeypatch, capsys, last, status):
    stints = [(120, 10)] * keyboard.KNOWN_SLOW_PAIRS + [last]
    results = {(f"track-{n}", "road"): (100, keyboard.Stint(*stint, 0, 300)) for n, stint in enumerate(stints)}
    monkeypatch.setattr(keyboard, "on_every_pair", lambda _measure: results)
    monkeypatch.setattr("sys.argv", ["keyboard"])
    assert keyboard.main() == status
    assert "track-0 road, track-1 road" in capsys.readouterr().out
