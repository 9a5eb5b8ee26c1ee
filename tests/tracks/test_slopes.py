import re

import numpy as np
import pytest

from assets.files import InputError, to_json
from game.editor.sketch import sketch
from tests.tracks.surveys import eight, imported
from tracks.layout import Bump, Layout, Point
from tracks.problems import find_problems
from tracks.slopes import CLIFF_SLOPE, steepest_ground
from tracks.track import load_track, shipped_track_ids

CIRCLE = 80 * np.exp(2j * np.pi * np.arange(16) / 16)
SHARPEST_BUMP = Bump(0, 80, height_m=5, length_m=4, width_m=4)


def layout(ring, heights=0.0, bumps=(), **fields):
    heights = np.broadcast_to(heights, len(ring)).tolist()
    points = (
        Point(at.real, at.imag, height_m=height, **fields) for at, height in zip(ring.tolist(), heights, strict=True)
    )
    return Layout(name="Steep", points=tuple(points), bumps=bumps)


def peak(height_m):
    return layout(CIRCLE, height_m * (np.arange(16) == 4))


CLIFFS = {
    "a peak": (peak(9000), 80j),
    "a pit": (peak(-1000), 80j),
    "gentle roads that cross far apart": (layout(3 * eight(24), 200 * np.sin(np.arange(24) * np.pi / 12)), 0),
    "a wide margin on a mountain": (layout(6 * CIRCLE, 600 * (np.arange(16) == 4), left_m=40), 480j),
    "a pile of bumps": (layout(CIRCLE, bumps=(SHARPEST_BUMP,) * 200), 80j),
}


@pytest.mark.parametrize("kind", CLIFFS)
def test_a_cliff_is_refused_with_its_place(tmp_path, kind):
    steep, place = CLIFFS[kind]
    with pytest.raises(InputError, match=r"steep\.json: the ground near .* the most is 10 m") as refusal:
        imported(tmp_path, to_json(steep), "steep.json")
    x, y = re.search(r"x = (-?\d+), y = (-?\d+)", str(refusal.value)).groups()
    assert abs(complex(int(x), int(y)) - place) < 25


@pytest.mark.parametrize("kind", CLIFFS)
def test_the_editor_draws_a_cliff_and_marks_it(kind):
    steep, place = CLIFFS[kind]
    first = find_problems(sketch(steep).track)[0]
    assert "Too steep for the track to load" in first.text
    assert abs(complex(first.x, first.y) - place) < 25


def test_steep_ground_that_a_player_might_draw_still_loads(tmp_path):
    ridges = tuple(Bump(x, 80, height_m=2, length_m=4, width_m=200) for x in range(-40, 40, 4))
    for steep in (peak(100), layout(CIRCLE, 9000.0), layout(CIRCLE, bumps=(SHARPEST_BUMP, *ridges))):
        assert imported(tmp_path, to_json(steep), "steep.json")[0].layout == steep


def test_the_limit_is_far_above_every_shipped_track():
    assert max(steepest_ground(load_track(name).layout)[0] for name in shipped_track_ids()) < CLIFF_SLOPE / 5
