"""Results kept on disk are the ones that driving gives, and losing them does no harm."""

import os

import numpy as np
import pytest

from ai.search.origins import smooth_start
from ai.trials.line import known_lines, record_lines
from ai.waypoints.genome import at_pace
from physics.compiling import cache
from physics.course import Course
from physics.measure import measure


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_FOLDER", tmp_path / "driven")
    monkeypatch.setattr(cache, "_unwritten", {})
    return tmp_path / "driven"


def test_a_car_measures_the_same_when_recalled(road, monkeypatch):
    driven = measure.__wrapped__(road)
    monkeypatch.setattr("physics.measure._drive_tests", None)
    assert measure.__wrapped__(road) == driven


def test_a_clean_line_is_driven_once_and_one_that_crashes_stays_unclean(small, road, monkeypatch):
    genomes = [smooth_start(Course(small, road)), at_pace(smooth_start(Course(small, road)), 3)]
    driven = record_lines(Course(small, road), genomes)
    for _ in range(2):
        for known, line in zip(known_lines(Course(small, road), genomes), driven, strict=True):
            assert (known.points.tolist(), known.complete) == (line.points.tolist(), line.complete)
            assert known.clean == line.clean == (line is driven[0])
    monkeypatch.setattr("ai.trials.line.record_lines", None)
    assert known_lines(Course(small, road), genomes[:1])[0].points[3].x == driven[0].points[3].x


@pytest.mark.parametrize(
    "damage",
    [lambda good: b"", lambda good: good[:20], lambda good: good[:140], lambda good: good[:150] + b"x" + good[151:]],
)
def test_a_damaged_file_is_a_miss_and_is_replaced(folder, damage):
    cache.keep("key", np.arange(9.0))
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.recall("key") is None
    cache.keep("key", np.arange(2.0))
    assert cache.recall("key").tolist() == [0, 1]


def test_a_full_folder_drops_what_was_used_longest_ago(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 3)
    for age, key in enumerate("abc"):
        cache.keep(key, np.zeros(1))
        os.utime(folder / f"{key}.npy", (1e9 + age, 1e9 + age))
    cache.recall("a")
    cache.keep("d", np.zeros(1))
    assert sorted(path.stem for path in folder.iterdir()) == ["a", "c", "d"]


@pytest.mark.parametrize("has_folder", [True, False])
def test_without_a_disk_the_latest_results_last_as_long_as_the_process(tmp_path, monkeypatch, has_folder):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "_FOLDER", tmp_path / "file" / "driven" if has_folder else None)
    monkeypatch.setattr(cache, "MOST_FILES", 2)
    for number in range(3):
        cache.keep(str(number), np.array([number]))
    cache.recall("2")[0] = 99
    assert [cache.recall(key) for key in "012"] == [None, [1], [2]]
