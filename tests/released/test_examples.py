"""The first manual's examples, as they stood. Where one is slow, options after it cut it short.

Those of `queue`, `breed`, `school` and `--scheduler` are with the training commands.
"""

import math
from pathlib import Path

import pygame
import pytest

from assets.files import InputError
from game.cli import main
from physics.specs import car_ids, load_car
from physics.state import Controls
from physics.world import World
from tests.released.player import WINDOW_SIZE, Player, closing_on_sight_of
from tests.released.setting import EXAMPLES, has_keys, ring, ship_ovals, write
from tracks.track import load_track, track_ids

PYTHON_EXAMPLE = """
from physics.specs import load_car
from physics.state import Controls
from physics.world import World
from tracks.track import load_track

world = World(load_track("foothills"), load_car("road"), 1)
world.start(0, distance_m=0)
world.control(0, Controls(throttle=1))
for _ in range(360):
    world.step()
print(world.cars[0].speed_ms)
"""


def test_the_python_example(capsys):
    exec(PYTHON_EXAMPLE, {})
    assert 3 < float(capsys.readouterr().out) < 30


def test_the_public_names():
    assert "foothills" in track_ids()
    assert "road" in car_ids()
    track = load_track(name="foothills")
    assert (track.id, track.name) == ("foothills", "Foothills")
    assert track.length_m > 200
    for load in (load_track, load_car):
        with pytest.raises(InputError, match="moon"):
            load("moon")
    assert main(arguments=["tracks"]) == 0


def test_a_world_moves_each_car_by_its_own_controls():
    world = World(load_track("foothills"), load_car(name="road"), count=2)
    world.start(0, distance_m=20)
    world.start(1, distance_m=0)
    world.control(0, Controls(steer=0, throttle=1, brake=0, handbrake=0))
    world.control(1, Controls(handbrake=1))
    x, y = float(world.cars[0].x), float(world.cars[0].y)
    for _ in range(120):
        world.step()
    driven, parked = world.cars[0], world.cars[1]
    assert math.cos(math.atan2(driven.y - y, driven.x - x) - driven.angle) > 0.99
    assert driven.speed_ms > 1 > 10 * abs(parked.speed_ms)


def test_the_example_track(evolap):
    imported = evolap("import", EXAMPLES / "paddock.json")
    assert (imported["id"], imported["name"]) == ("paddock", "Paddock")
    world = World(load_track(str(EXAMPLES / "paddock.json")), load_car("road"), 1)
    world.start(0, distance_m=0)
    assert (world.cars[0].x, world.cars[0].y) == pytest.approx((0, 0), abs=0.5)


def test_training_timing_and_plotting_on_the_quarry(evolap, monkeypatch, tmp_path):
    ship_ovals(monkeypatch, tmp_path / "circuits", ["quarry"])
    evolap("train --track quarry --car muscle --seconds 45 --out mine.json", "--generations=1", "--population=4")
    assert evolap("evaluate --track quarry --car muscle --driver mine.json --seed 7")["mean_s"] > 0

    reader = Player(monkeypatch)
    apex = evolap("plot --track quarry --car muscle --driver mine.json --corner 1 --out apex.png")
    assert apex["out"] == "apex.png"
    assert reader.sees("mph")
    assert not reader.sees("km/h")

    evolap("queue --tracks quarry --cars muscle --styles reckless cautious --generations 1 --population 4")
    duel = evolap(
        "plot --track quarry --car muscle --driver reckless --against cautious --out duel.png", "--units=km/h"
    )
    assert reader.sees("km/h")
    assert has_keys([duel], "out corner corner_gain_s lap_gain_s")
    assert all(pygame.image.load(name).width for name in ("apex.png", "duel.png"))


def test_importing_a_circuit_and_racing_on_it(evolap, home):
    rows = (f"{x},{y},6,6" for x, y in ring(50))
    Path("Norisring.csv").write_text("\n".join(["# x_m,y_m,w_tr_right_m,w_tr_left_m", *rows]), "utf-8")
    write(home / "settings.json", {"window": WINDOW_SIZE})
    evolap("import Norisring.csv")
    with closing_on_sight_of("/12", "1/3"):
        assert main(["race", "--track", "norisring"]) == 0


def test_the_arena_evolves_unless_frozen(evolap):
    evolving = evolap("arena --headless --game hunters --seconds 600 --seed 3", "--seconds=40")
    frozen = evolap("arena --headless --game hunters --seconds 600 --seed 3 --frozen", "--seconds=40")
    assert evolving["generation"] > frozen["generation"]
