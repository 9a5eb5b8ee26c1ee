"""A record's class gives it its numpy type, and lets mypy check the kernels that use it."""

import os
import re
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest

from assets.folders import ROOT
from assets.records import Array, Float32, TypedRecord, UInt8, typed, zeros, zeros_2d
from physics.compiling.lanes import LaneRecord, allocate
from tests.wine import IN_WINE


class Ripple(TypedRecord):
    size_m: Float32
    kind: UInt8


class Puddle(TypedRecord):
    frozen: bool
    depth_m: float
    splashes: int
    largest: Ripple
    ripples: Annotated[Array[Ripple], 4]
    heights_m: Annotated[Array[float], 3]


def test_a_class_gives_the_type_that_numpy_would_align():
    ripple = np.dtype([("size_m", "f4"), ("kind", "u1")], align=True)
    fields = [("frozen", "?"), ("depth_m", "f8"), ("splashes", "i8"), ("largest", ripple)]
    assert Puddle.dtype == np.dtype([*fields, ("ripples", ripple, 4), ("heights_m", "f8", 3)], align=True)


def test_fields_are_attributes_of_a_plain_array_s_elements():
    puddles = zeros_2d(Puddle, 2, 3)
    puddles[1, 2].ripples[3].size_m = 0.5
    assert type(puddles) is np.ndarray
    assert puddles["ripples"]["size_m"].sum() == 0.5


def test_a_lane_record_keeps_each_field_of_all_records_together():
    class Drop(LaneRecord):
        x: float
        y: float

    drops, _ = allocate(Drop.dtype, 3)
    drops[1].y = 2.0
    assert drops["y"].flags.c_contiguous
    assert drops["y"].tolist() == [0, 2, 0]


def test_an_array_of_another_record_is_refused():
    with pytest.raises(TypeError, match="array of Puddle"):
        typed(Puddle, zeros(Ripple, 1))


@pytest.mark.parametrize("hint", [str, Array[float]])
def test_a_field_without_a_fixed_size_is_refused(hint):
    with pytest.raises(TypeError, match="a record's field"):
        type("Wrong", (TypedRecord,), {"__annotations__": {"field": hint}})


# Each line that mypy must refuse ends with a part of its complaint.
SNIPPET = """
import numpy as np

from ai.racecraft.state import Pilot
from assets.records import Array
from physics.compiling.lanes import lane
from physics.records import Car, Wheel
from physics.specs import PackedSpec


def drive(cars: Array[Car], specs: Array[PackedSpec], grid: Array[Array[Wheel]]) -> float:
    car = lane(cars, 0)
    car.wheels[0].wear = cars[1:][0].lap.distance_m + grid[0, 1].wear + grid[0][1].wear
    cars["speed_ms"][:] = np.hypot(cars["vx"], cars["vy"]) + len(np.concatenate([cars, cars[cars["active"]]]))
    car.sped_ms = 0.0  # "Car" has no attribute "sped_ms"
    car.wheels[0].ware = 0.0  # "Wheel" has no attribute "ware"
    cars[0].gear = 1.5  # Incompatible types in assignment
    grid[0, 1].lode_n = 0.0  # "Wheel" has no attribute "lode_n"
    for other in cars:
        other.lap.vaild = True  # "LapProgress" has no attribute "vaild"
    drive(cars, cars, grid)  # expected "Array[PackedSpec]"
    return specs[0].chassis.mass  # "Chassis" has no attribute "mass"


def steer(pilots: Array[Pilot]) -> None:
    pilots[0].lane_m = pilots[1].shift_m
    pilots[0].lame_m = 0.0  # "Pilot" has no attribute "lame_m"
"""


def test_mypy_catches_a_misspelt_field():
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={os.devnull}", "-c", SNIPPET]
    if IN_WINE:
        command.append("--no-native-parser")  # which needs bcryptprimitives.dll, and Wine 8 has none
    # Without the project's settings, since they name the files to check.
    report = subprocess.run([*command, "--config-file="], cwd=ROOT, capture_output=True, text=True).stdout
    complaints = {int(line): text for line, text in re.findall(r"<string>:(\d+): error: (.*)", report)}
    expected = {number: line.split("# ")[1] for number, line in enumerate(SNIPPET.splitlines(), 1) if "# " in line}
    assert complaints.keys() == expected.keys(), report
    assert all(expected[number] in complaints[number] for number in expected), report
