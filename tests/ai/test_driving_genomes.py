"""The public call that drives a batch of genomes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import floats
from msgspec import convert

from ai.genomes import baseline, drive
from ai.waypoints.given import checked_waypoints
from ai.waypoints.stored import StoredGenome
from assets.files import InputError


def test_a_result_depends_on_the_genome_and_the_seed_and_not_on_the_batch_or_the_workers(small, road):
    start = baseline(small, road)
    astray = start.copy()
    astray[10, :2] += 300
    genomes = [start, start * [1, 1, 1, 1, 0.8], astray, start[::2].tolist()]
    quick, slow, crashed, _ = together = drive(small, road, genomes, laps=2, workers=3)
    assert together == [drive(small, road, [genome], laps=2, workers=1)[0] for genome in genomes]
    assert quick.cost == pytest.approx(np.mean(quick.laps_s)) and len(quick.laps_s) == 2
    assert quick.cost < slow.cost < crashed.cost
    assert (slow.finished, crashed.finished, crashed.laps_s) == (True, False, ())
    assert crashed.distance_m < small.length_m < quick.distance_m
    assert drive(small, road, [start], laps=2, style="cautious")[0].cost == max(quick.laps_s)
    assert drive(small, road, [start], laps=2, seed=1) != [quick]
    assert drive(small, road, []) == []


def test_changing_the_baselines_array_does_not_change_the_baseline(small, road):
    baseline(small, road)[:] = 0
    assert baseline(small, road).any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"genomes": np.ones((30, 5))}, r"genome 0 has the shape \(5,\)"),
        ({"genomes": [np.ones((2, 5))]}, "needs 3 to 5000 rows"),
        ({"track": "foothills"}, "load_track"),
        *(({name: value}, f"{name} must be") for name, value in [("laps", 0), ("seed", -1), ("workers", 1.5)]),
        ({"style": "fast"}, "style must be"),
    ],
)
def test_a_bad_argument_is_named(small, road, arguments, cause):
    with pytest.raises(InputError, match=cause):
        drive(**{"track": small, "car": road, "genomes": []} | arguments)


@given(arrays(float, (3, 5), elements=floats(allow_nan=False, allow_infinity=False)))
def test_any_finite_waypoints_are_brought_within_the_limits_of_a_driver_file(waypoints):
    checked = checked_waypoints(waypoints)
    assert np.array_equal(convert({"waypoints": checked.tolist()}, StoredGenome).genome.waypoints, checked)
    assert np.array_equal(checked_waypoints(checked), checked)
