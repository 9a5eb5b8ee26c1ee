"""Timing TORCS without graphics, as a yardstick: one `bt` robot on the circuit of its own quick race."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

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


def find_torcs() -> str | None:
    return shutil.which("torcs") or shutil.which("torcs", path="/usr/games")


def _race(torcs: str, home: Path, laps: int) -> tuple[float, float]:
    (home / "race.xml").write_text(_RACE.format(laps=laps))
    began = time.perf_counter()
    run = subprocess.run(
        [torcs, "-r", str(home / "race.xml")], env=os.environ | {"HOME": str(home)}, capture_output=True, text=True
    )
    took, simulated = time.perf_counter() - began, re.findall(r"Sim Time:\s*([\d.]+)", run.stdout)
    if not simulated:
        raise RuntimeError(f"torcs drove no lap: {run.stdout[-300:]}{run.stderr[-300:]}")
    return float(simulated[-1]), took


def torcs_rate(torcs: str, home: Path) -> float:
    """Simulated seconds per second. It is a long race less a short one, so that start-up is not held against it."""
    (short_s, short_took), (long_s, long_took) = _race(torcs, home, 1), _race(torcs, home, 41)
    return (long_s - short_s) / (long_took - short_took)
