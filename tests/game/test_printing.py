"""Figures for print, and the command that repeats the article's experiments."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.library import read_driver
from ai.parallel.workers import Workers
from ai.runs import article
from ai.runs.training import Training
from ai.search.method import Settings
from ai.trials.line import record_trial
from ai.trials.trial import run_trials
from game.cli import main
from game.drawing.dusty_laps import drive_trials, dusty_laps
from game.drawing.laps import around_corner
from game.printing import paper
from game.printing.plan import frame_round
from game.storage.drivers import find_driver
from physics.course import Course
from tests.released.setting import train_briefly


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pages(monkeypatch):
    """The figures that are saved."""
    saved = []
    file_of = paper.file_of
    monkeypatch.setattr(paper, "file_of", lambda page, file_format: saved.append(page) or file_of(page, file_format))
    return saved


def key_of(page):
    return [text.get_text() for text in (page.axes[0].get_legend() or page.legends[0]).get_texts()]


def in_grey(page):
    """From 0 for black to 1 for white, as [row, column] from the bottom left."""
    file = io.BytesIO()
    with paper.house_style():
        page.savefig(file, format="raw", dpi=page.dpi)
    pixels = np.frombuffer(file.getvalue(), np.uint8).reshape(-1, int(page.bbox.width), 4)
    return pixels[::-1, :, :3] @ (0.299, 0.587, 0.114) / 255


def test_a_corner_is_printed_large_on_white_and_its_line_and_blocks_are_dark_in_grey(evolap, pages):
    assert evolap("plot --track quarry --car muscle --corner 1 --out apex.svg") == {"out": "apex.svg"}
    assert ElementTree.parse("apex.svg").getroot().tag.endswith("svg")
    (page,) = pages
    plan = page.axes[0]
    assert {"Concrete block", "Sand", "Balanced 1: a flying lap"} <= set(key_of(page))
    for ground in (each for each in plan.patches if each.get_clip_path()):
        outline = ground.get_clip_path().get_fully_transformed_path().vertices
        assert all(plan.bbox.padded(1).contains(*point) for point in outline), "or in an SVG it would spill out"
    grey = in_grey(page)
    assert np.median(grey) == pytest.approx(1)

    def greys_at(artist, places):
        pixels = artist.get_transform().transform(places)
        x, y = pixels[[plan.bbox.padded(-2).contains(*each) for each in pixels]].astype(int).T
        return grey[y, x]

    (line,) = (each for each in plan.lines if each.get_label().startswith("Balanced 1"))
    assert np.median(greys_at(line, line.get_xydata())) < 0.25
    blocks = [each for each in plan.patches if each.get_label() == "Concrete block"]
    assert len(blocks) == 4
    assert np.median([greys_at(block, block.get_xy()[:4].mean(axis=0)[None]) for block in blocks]) < 0.25
    assert all(block.get_window_extent().width / page.dpi > 0.12 for block in blocks), "over 3 mm long"


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.floats(5, 5000))
def test_a_frame_holds_its_road_and_keeps_its_shape(seed, extent_m):
    road = np.random.default_rng(seed).normal(0, extent_m, (6, 2))
    frame = frame_round(road, 10)
    placed = frame.to_points.transform(road)
    assert all(frame.box.collidepoint(point) for point in placed.tolist())
    steps = [np.linalg.norm(np.diff(points, axis=0), axis=1) for points in (placed, road)]
    assert steps[0] == pytest.approx(frame.points_per_m * steps[1])


def test_the_thin_lines_are_the_laps_of_a_real_trial():
    course = article.QUARRY.course
    genome = find_driver("reckless", course).genome
    points = record_trial(course, genome, 7)
    crossings_s = np.interp(np.arange(1, 11) * course.track.length_m, points["distance_m"], points["time_s"])
    assert np.diff(crossings_s) == pytest.approx(run_trials(course, [genome], [7])[0].times[:9], abs=0.02)


def test_at_quarrys_first_corner_the_reckless_champion_is_seen_to_run_wide_and_the_balanced_one_is_not():
    course = article.QUARRY.course
    stretch = around_corner(course.track, 1)
    reckless, balanced = (
        dusty_laps(course, drive_trials(course, find_driver(style, course)), stretch, stretch)
        for style in ("reckless", "balanced")
    )
    assert (len(balanced.tidy), len(balanced.wide)) == (30, 0)
    assert len(reckless.wide) == len(reckless.departures) >= 3
    assert (reckless.departures["offset_m"] < -course.track.line["half_width_m"].max()).all()


def test_a_driver_that_never_gets_there_can_be_printed_beside_another_whatever_its_name(evolap, pages):
    Path("lost.json").write_text(json.dumps({"name": r"$\lost{$ 迷", "waypoints": [[0, 900, 5, 5, 20]] * 3}))
    assert evolap("plot --driver lost.json --against baseline --corner 5 --out lost.pdf")["lap_gain_s"] is None
    assert Path("lost.pdf").read_bytes().startswith(b"%PDF")
    assert "did not finish" in pages[0].texts[1].get_text()


@pytest.mark.parametrize("line", ["plot --out a.pdf", "article", "experiment --vary mutation=0,1 --print svg"])
def test_without_matplotlib_a_command_says_so_before_it_does_anything(line, monkeypatch, capsys):
    monkeypatch.setattr("game.printing.find_spec", lambda name: None)
    monkeypatch.setattr(Training, "__init__", None)
    assert main(line.split()) == 2
    assert "pip install matplotlib" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "name"),
    [("plot --out mine.svg", "mine.svg"), ("article --out .", "figure-3.svg"), ("article --out .", "table.csv")],
)
def test_a_file_of_the_players_own_is_never_written_over(line, name, capsys):
    Path(name).write_text("<svg/>")
    assert main(line.split()) == 2
    assert "it exists and is not a" in capsys.readouterr().err
    assert Path(name).read_text() == "<svg/>"


def test_an_experiments_curves_differ_without_colour(evolap, pages, monkeypatch):
    train_briefly(monkeypatch)
    line = "experiment --track speedway --vary mutation=0,1 --seeds 1 --population 4 --generations 2 --workers 1"
    rows = evolap(f"{line} --print pdf --out charts")
    assert Path("charts/speedway-road-mutation.pdf").read_bytes().startswith(b"%PDF")
    first, second, _baseline = pages[-1].axes[0].lines
    assert first.get_linestyle() != second.get_linestyle() and first.get_marker() != second.get_marker()
    assert all(f"{row['champion_s']:.2f} s" in text for row, text in zip(rows, key_of(pages[-1]), strict=True))


def test_article_writes_its_table_its_figures_and_its_drivers(evolap, pages, monkeypatch):
    train_briefly(monkeypatch)
    monkeypatch.setattr(article, "Settings", lambda **given: Settings(population=8, laps=1, **given))
    monkeypatch.setattr("game.drawing.dusty_laps._SEEDS", [0])
    monkeypatch.setattr("game.cli.article.FORMATS", ["pdf"])
    rows = evolap("article --generations 1 --workers 1 --out paper")
    assert [(row["track"], row["car"], row["article_gain"]) for row in rows] == [
        ("dirt", "muscle", 0.246),
        ("speedway", "sports", 0.099),
        ("foothills", "road", 0.174),
    ]
    for row, written in zip(rows, csv.DictReader(Path("paper/table.csv").read_text().splitlines()), strict=True):
        driver = read_driver(Path(f"paper/{row['track']}-{row['car']}-balanced.json"))
        assert (driver.method, driver.mean_s) == ("classic", row["champion_s"])
        assert float(written["gain"]) == row["gain"] == pytest.approx(1 - driver.mean_s / row["baseline_s"], abs=1e-4)
    assert read_driver(Path("paper/quarry-muscle-reckless.json")).style == "reckless"
    assert sorted(path.name for path in Path("paper").glob("*.pdf")) == [f"figure-{n}.pdf" for n in (2, 3, 4)]
    assert key_of(pages[1])[:2] == ["Bred for the best lap: a flying lap", "Bred for the mean lap: a flying lap"]


def test_a_run_for_the_article_leaves_time_for_its_judging(small, road, monkeypatch):
    train_briefly(monkeypatch)
    ticks_s = iter(range(0, 1000, 10))
    monkeypatch.setattr(article, "time", type("Clock", (), {"monotonic": lambda: next(ticks_s)}))
    monkeypatch.setattr(article, "Settings", lambda **given: Settings(population=4, laps=1, **given))
    monkeypatch.setattr(article.Case, "course", Course(small, road))
    assert article.breed_case(article.DIRT, 0, 65, np.inf, Workers(0)).champion.generation == 5
