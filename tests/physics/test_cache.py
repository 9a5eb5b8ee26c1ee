"""Results kept on disk are the ones that driving gives, and losing them does no harm."""

import numpy as np
import pytest

from ai.line import known_lines, record_lines
from ai.origins import smooth_start
from physics import cache
from physics.measure import measure


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_FOLDER", tmp_path / "driven")
    return tmp_path / "driven"


def test_a_car_measures_the_same_when_recalled(road, monkeypatch):
    driven = measure.__wrapped__(road)
    monkeypatch.setattr("physics.measure._drive_tests", None)
    assert measure.__wrapped__(road) == driven


def test_a_clean_line_is_driven_once_and_one_that_crashes_stays_unclean(small, road, monkeypatch):
    genomes = [smooth_start(small, road), smooth_start(small, road) * (1, 1, 1, 1, 3)]
    driven = record_lines(small, road, genomes)
    for _ in range(2):
        for known, line in zip(known_lines(small, road, genomes), driven, strict=True):
            assert (known.points.tolist(), known.complete) == (line.points.tolist(), line.complete)
            assert known.clean == line.clean == (line is driven[0])
    monkeypatch.setattr("ai.line.record_lines", None)
    assert known_lines(small, road, genomes[:1])[0].points[3].x == driven[0].points[3].x


@pytest.mark.parametrize("kept_bytes", [0, 20, 140])
def test_a_damaged_file_is_a_miss(folder, kept_bytes):
    cache.keep("key", np.arange(9.0))
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert cache.recall("key") is None


def test_the_folder_is_bounded_and_need_not_be_writable(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 3)
    for number in range(8):
        cache.keep(str(number), np.array([number]))
    assert len(list(folder.iterdir())) <= 3
    assert cache.recall("7") == [7]
    monkeypatch.setattr(cache, "_FOLDER", folder / "7.npy" / "below a file")
    cache.keep("key", np.zeros(1))
    assert cache.recall("key") is None
