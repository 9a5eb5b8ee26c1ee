"""Timing TORCS without graphics, as a yardstick: one `bt` robot on the circuit of its own quick race."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

SHORT_RACE_LAPS = 1
LONG_RACE_LAPS = 41

_RACE = """<?xml version="1.0" encoding="UTF-8"?>
<params name="Benchmark">
  <section name="Header"><attstr name="name" val="Quick Race"/></section>
  <section name="Tracks">
    <section name="1"><attstr name="name" val="forza"/><attstr name="category" val="road"/></section>
  </section>
  <section name="Races"><section name="1"><attstr name="name" val="Quick Race"/></section></section>
  <section name="Quick Race">
    <attnum name="laps" val="{laps}"/><attstr name="type" val="race"/><attstr name="starting order" val="drivers list"/>
  </section>
  <section name="Drivers">
    <attnum name="maximum number" val="1"/>
    <section name="1"><attnum name="idx" val="0"/><attstr name="module" val="bt"/></section>
  </section>
</params>
"""


class Timing(NamedTuple):
    simulated_s: float
    wall_s: float


def find_torcs() -> str | None:
    return shutil.which("torcs") or shutil.which("torcs", path="/usr/games")


def _time_race(torcs: str, home: Path, laps: int) -> Timing:
    race_file = home / "race.xml"
    race_file.write_text(_RACE.format(laps=laps))
    environment = os.environ | {"HOME": str(home)}
    began = time.perf_counter()
    run = subprocess.run([torcs, "-r", str(race_file)], env=environment, capture_output=True, text=True)
    wall_s = time.perf_counter() - began
    clock_readings = re.findall(r"Sim Time:\s*([\d.]+)", run.stdout)
    if not clock_readings:
        raise RuntimeError(f"torcs drove no lap: {run.stdout[-300:]}{run.stderr[-300:]}")
    return Timing(float(clock_readings[-1]), wall_s)


def torcs_rate(torcs: str, home: Path) -> float:
    """Simulated seconds per second. It is a long race less a short one, so that start-up is not held against it."""
    short = _time_race(torcs, home, SHORT_RACE_LAPS)
    long = _time_race(torcs, home, LONG_RACE_LAPS)
    return (long.simulated_s - short.simulated_s) / (long.wall_s - short.wall_s)
