"""The manual's examples run from an installed wheel, and its table of the observation is the code's."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from ai.bots.senses import MOST_CARS, RANGE_ANGLES_DEG, READING_SIZE, ROAD_DISTANCES_M, senses_from
from assets.folders import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PRINTED = {
    "bots.md": [r"mean_s +\d"],
    "environment.md": [r"\d s, 0 hits", r"\(64, 88\)", "car_0 finished in place"],
    "searches.md": ["The champion", r"cma_es\.py +0 +\d", r"Generation 4: \d\d\.\d\d s"],
}


def install_wheel(folder):
    """Build it from a copy of the project, and unpack it as pip would. Its libraries are those of this Python."""
    source = folder / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "*.egg-info"))
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    built = subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_every_example_runs_from_an_installed_wheel(tmp_path):
    installed = install_wheel(tmp_path)
    environment = os.environ | {"PYTHONPATH": str(installed)}

    def python(*arguments):
        command = [sys.executable, "-P", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True)

    for module in ("game.cli", "docs.examples.train_ppo"):  # the second needs torch to run
        found = python("-c", f"from importlib.util import find_spec; print(find_spec('{module}').origin)")
        assert Path(found.stdout.strip()).is_relative_to(installed)

    python(Path(__file__).with_name("manual_examples.py"), "report.json", *PAGES)
    results = json.loads((tmp_path / "report.json").read_text("utf-8"))
    failures = ["\n".join(result.values()) for result in results if result["failure"] or "retired:" in result["output"]]
    assert not failures, "\n\n".join(failures)
    for page, patterns in PRINTED.items():
        output = "".join(result["output"] for result in results if result["page"] == page)
        assert all(re.search(pattern, output) for pattern in patterns), output


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_and_picture_has_a_link_to_it():
    linked, broken = set(), []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
            target = (page.parent / path).resolve() if path else page
            linked.add(target)
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    assert not {*PAGES[1:], *(ROOT / "docs" / "pictures").iterdir()} - linked


def test_the_table_of_the_observation_gives_each_number_its_place_and_its_scale():
    page = (ROOT / "docs" / "tasks" / "environment.md").read_text("utf-8").partition("## The observation")[2]
    reading = np.linspace(0.01, 0.09, READING_SIZE)  # all different, and none is clipped
    senses = senses_from(reading)
    counts = {"ranges_m": len(RANGE_ANGLES_DEG), "road": len(ROAD_DISTANCES_M), "cars": MOST_CARS, "": MOST_CARS}
    covered = []
    for index, name, divisor in re.findall(r"(?m)^\| `(.*?)` \| `?(.*?)`? ?\|.*\| `(.*?)` \|$", page):
        for i in range(counts.get(name.partition("[")[0], 1)):
            names = senses._asdict() | {"i": i, "d": ROAD_DISTANCES_M[i]}
            covered.append(at := eval(index, names))
            assert senses.observation[at] == pytest.approx(reading[at] / eval(divisor, names)), name
            assert name in ("", "off_road") or eval(name, names) == reading[at], name
    assert sorted(covered) == list(range(READING_SIZE))
    for numbers in (RANGE_ANGLES_DEG, ROAD_DISTANCES_M):
        *most, last = (str(number).replace("-", "−") for number in numbers)
        assert f"{', '.join(most)} and {last}" in page
