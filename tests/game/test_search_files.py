"""`--method FILE.py`, as its users meet it."""

import json
from pathlib import Path

import msgspec
import numpy as np
import pytest

from ai.library import read_driver
from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search.method import Settings
from ai.search.search_file import SearchFile
from ai.trials.baseline import centre_line_genome, find_baseline
from ai.waypoints.genome import at_pace
from game.cli import main
from game.storage.database import database
from physics.course import Course
from tests.game.window import texts_on_show, use, wait_for

SEARCH = """\
import json, random
import numpy as np

def note(**facts):
    with open("notes.jsonl", "a") as notes:
        print(json.dumps(facts), file=notes)

class Search:
    def __init__(self, start, rng):
        self.best, self.rng, self.generation = start, rng, 0
        note(start=start.tolist())

    def ask(self):
        self.generation += 1
        self.asked = [self.best * [1, 1, 1, 1, pace] for pace in self.rng.normal(1, 0.02, 4)]
        return ASKED

    def tell(self, genomes, costs):
        print("told")
        note(costs=costs, same=all(a is b for a, b in zip(genomes, self.asked)))
        self.best = genomes[np.argmin(costs)]
"""
RETURN_LINE = 16


def write_search(asked="self.asked", name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(SEARCH.replace("ASKED", asked))


def noted(key):
    notes = map(json.loads, Path("notes.jsonl").read_text().splitlines())
    return [note[key] for note in notes if key in note]


def test_a_search_file_breeds_a_driver_from_the_baseline(evolap, on_oval, small, road):
    write_search(name="searches/mine.py")
    result = evolap(f"train {on_oval} --method searches/mine.py --laps 1 --generations 6 --out best.json")
    assert result["champion_s"] < 0.995 * result["baseline_s"]
    driver = read_driver(Path("best.json"))
    assert (driver.method, driver.population, driver.generation) == ("mine.py", 4, 6)
    assert noted("start") == [find_baseline(Course(small, road)).genome.waypoints.tolist()]
    assert [len(costs) for costs in noted("costs")] == [4] * 6
    assert all(noted("same"))


def test_an_unfinished_trial_costs_more_than_any_finished_one_by_how_far_it_fell_short(evolap, on_oval):
    astray = "self.best + (np.arange(len(self.best)) == {})[:, None] * [-300, 300, 0, 0, 0]"
    write_search(f"[self.best, self.best * [1, 1, 1, 1, 0.5], {astray.format(15)}, {astray.format(5)}]")
    evolap(f"train {on_oval} --method mine.py --laps 1 --generations 1")
    ((quick, slow, late_crash, early_crash),) = noted("costs")
    assert 10 < quick < slow < 100 < late_crash < early_crash


def test_a_search_that_gets_worse_loses_neither_its_start_nor_its_best_genome(evolap, on_oval):
    write_search("[self.best * [1, 1, 1, 1, 0.8]]")
    result = evolap(f"train {on_oval} --method mine.py --laps 1 --generations 3")
    assert result["champion_s"] == round(result["baseline_s"], 3)


def test_a_search_file_gives_the_same_driver_with_any_workers(on_oval, short_trials):
    write_search("[each + random.random() * np.random.random() for each in self.asked]")
    for workers in (1, 3):
        line = f"train {on_oval} --method mine.py --laps 1 --generations 3 --workers {workers} --out {workers}.json"
        assert main(line.split()) == 0
    assert noted("costs")[:3] == noted("costs")[3:]
    assert read_driver(Path("1.json")).waypoints == read_driver(Path("3.json")).waypoints


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("None", "`ask` returned None, not a list of genomes"),
        ("self.best", "`ask` returned an array of shape (30, 5), not a list of genomes"),
        ("[]", "`ask` returned 0 genomes"),
        ("[self.best, self.best.ravel()]", "genome 1 has the shape (150,), and needs 30 rows of 5 columns"),
        ("[self.best[1:]]", "genome 0 has the shape (29, 5)"),
        ("[self.best * [1, 1, 1, 1, np.nan]]", "genome 0 has nan for the speed in row 0"),
        ("[self.best.astype(str)]", "genome 0 is not an array of numbers"),
        ("[[[1, 2], [3]]]", "rows of equal length"),
    ],
)
def test_a_fault_in_a_search_names_its_line_and_keeps_the_run(evolap, on_oval, asked, cause):
    write_search(f"self.asked if self.generation < 2 else {asked}")
    error = evolap(f"train {on_oval} --method mine.py --laps 1 --generations 3", status=2).splitlines()[-1]
    assert f"mine.py, line {RETURN_LINE}: " in error
    assert cause in error
    assert database().run_of("run-1").generation == 1


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("x = 1", "", "mine.py has no class called `Search`"),
        ("class Search:\n    def ask(self): pass", "", "has no method called `tell`"),
        ("class Search(", "", "mine.py, line 1: SyntaxError"),
        ("class Search:\n    ask = tell = print", "", "mine.py: TypeError"),
        (SEARCH, "--method gone.py", "gone.py: no such file; the examples are cma_es.py, genetic.py"),
        (SEARCH, "--method mine", "none of tuned, classic"),
        (SEARCH, "--elite 0.2", "--elite needs --method classic"),
        (SEARCH, "--setup evolve", "mine.py breeds only waypoints"),
        (SEARCH, "--out mine.py", "this command reads that file"),
    ],
)
def test_a_search_that_cannot_begin_is_refused(evolap, on_oval, source, options, cause):
    Path("mine.py").write_text(source)
    assert cause in evolap(f"train {on_oval} --method mine.py --generations 1 {options}", status=2)


def test_wild_genes_are_brought_within_the_limits_of_a_saved_run(evolap, on_oval):
    write_search("np.array([self.best * 1e300, -self.best, 0 * self.best])")
    evolap(f"train {on_oval} --method mine.py --laps 1 --generations 1")
    assert len(database().checkpoint(1).kept) == 4


def test_resuming_needs_the_file_named_again_and_begins_from_the_leader(evolap, on_oval, capsys):
    write_search()
    evolap(f"train {on_oval} --method mine.py --laps 1 --generations 2")
    leader = database().checkpoint(1).kept[0]
    assert "`train --resume --method mine.py`" in evolap(f"train {on_oval} --resume --generations 3", status=2)
    assert len(noted("start")) == 1
    assert main(f"train {on_oval} --method mine.py --resume --generations 3".split()) == 0
    assert "mine.py begins anew from the run's leader" in capsys.readouterr().err
    assert np.array_equal(noted("start")[1], leader.waypoints)
    assert database().run_of("run-1").generation == 3


def test_a_migrant_that_takes_the_lead_begins_a_new_search(on_oval, small, road, short_trials):
    write_search("[self.best]")
    course = Course(small, road)
    migrant = centre_line_genome(course, find_baseline(course).grip_share, 24)
    settings, file = Settings(method="mine.py", laps=1), SearchFile(Path("mine.py"))
    training = Training(course, settings, Workers(0), at_pace(find_baseline(course).genome, 0.7), search_file=file)
    training.step()
    assert training.try_migrants([migrant]) == 0
    assert training.step().genome == migrant
    assert [len(start) for start in noted("start")] == [30, 24]


def test_a_stored_method_is_built_in_or_a_python_file():
    assert msgspec.json.decode('{"method": "Mine.PY"}', type=Settings).search_file == "Mine.PY"
    for method in ("Tuned", "annealing"):
        with pytest.raises(msgspec.ValidationError):
            msgspec.convert({"method": method}, Settings)


def test_a_setting_that_the_search_does_not_take_is_reported(on_oval, short_trials, capsys):
    write_search()
    assert main(f"train {on_oval} --method mine.py --laps 1 --population 8 --generations 1".split()) == 0
    assert "--population does not reach mine.py" in capsys.readouterr().err


@pytest.mark.parametrize("example", ["genetic.py", "cma_es.py"])
def test_the_examples_are_found_by_name_and_beat_the_baseline(evolap, on_oval, example):
    result = evolap(f"train {on_oval} --method {example} --laps 1 --population 16 --generations 8 --out best.json")
    assert result["champion_s"] < 0.99 * result["baseline_s"]
    assert read_driver(Path("best.json")).population == 16


def test_a_search_file_works_with_a_fitness_file_a_random_start_and_a_queue(evolap, on_oval):
    write_search()
    Path("slow.py").write_text("fitness = lambda trial: trial.mean_s")
    common = "--method mine.py --laps 1 --generations 2"
    evolap(f"train {on_oval} {common} --fitness slow.py")
    assert min(noted("costs")[0]) < 0
    evolap(f"train {on_oval} {common} --from random --population 8")
    assert noted("start")[1] != noted("start")[0]
    (row,) = evolap(f"queue --tracks oval.json --cars road {common}")
    assert row["generations"] == 2


def test_an_experiment_compares_files_with_the_built_in_methods(evolap, on_oval):
    write_search(name="a/mine.py")
    write_search("[self.best]", name="b/mine.py")
    line = f"experiment {on_oval} --laps 1 --population 4 --seeds 1 --generations 3 --out ."
    rows = evolap(f"{line} --vary method=tuned,a/mine.py,b/mine.py")
    assert [row["value"] for row in rows] == ["tuned", "a/mine.py", "b/mine.py"]
    assert [row["champion_s"] < round(row["baseline_s"], 3) for row in rows] == [True, True, False]


def test_an_experiment_keeps_the_run_that_went_on_beside_a_faulty_search(on_oval, forked_workers, capsys):
    write_search("None")
    line = f"experiment {on_oval} --vary method=mine.py,classic --population 4 --laps 1 --generations 1 --workers 2"
    assert main([*line.split(), "--out", "."]) == 2
    assert f"mine.py, line {RETURN_LINE}" in capsys.readouterr().err
    assert "classic" in Path("oval-road-method.csv").read_text()


def test_the_lab_shows_the_driver_and_says_how_to_resume_without_running_the_file(evolap, game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_search()
    evolap("train --car road --method mine.py --laps 1 --generations 2")
    game.open_lab()
    use(game, "Drivers")
    game.screen.reveal(database().driver("run-1"))
    wait_for(game, lambda: "mine.py, 4 cars, seed 0" in " ".join(texts_on_show(game)))
    for label in ("More", "Train further", "Resume run"):
        use(game, label)
    assert "train --resume --track foothills --car road --method mine.py" in " ".join(texts_on_show(game))
    use(game, "OK")
    assert game.lab.training is None and len(noted("start")) == 1


def test_a_run_is_filmed_without_running_its_file(evolap, on_oval, monkeypatch):
    monkeypatch.setattr("game.drawing.film.GENERATION_S", 0.1)
    write_search()
    evolap(f"train {on_oval} --method mine.py --laps 1 --generations 1")
    evolap("film run-1 --track oval.json --out run.gif")
    assert Path("run.gif").stat().st_size and len(noted("start")) == 1
