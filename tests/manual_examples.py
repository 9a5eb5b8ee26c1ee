"""Runs the examples in some pages of the manual, with whichever Evolap is installed. `test_manual.py` starts it.

- A `python` block whose first line is `# NAME.py` is saved under that name. A page's other `python` blocks are run in
  turn, and share their names.
- Each line of a `sh` block that is one of Evolap's commands is run, with `BRIEF` options that cut it short. A line
  `python NAME.py` runs a file that the page has saved.
"""

import io
import json
import math
import multiprocessing
import os
import re
import runpy
import shlex
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from types import SimpleNamespace

BRIEF = {
    "train": "--seconds=0.1 --population=4",
    "queue": "--seconds=0.1 --population=4 --tracks=speedway --styles=balanced",
    "experiment": "--generations=1 --seeds=1",
    "arena": "--seconds=1",
    "article": "--seconds=0.1",
}
"""By command. A later option overrules an earlier one."""
ONLY_PARSED = re.compile(r"--scheduler|^race(?!.*--headless)|^serve|^join")
"""These need a window, a cluster or a second computer, and have tests of their own."""
COMMAND = re.compile(r"(?:python run\.py|python main\.py|evolap) (?!test|lint|bundle)(\w.*)")
SCRIPT = re.compile(r"python (?!run\.py|main\.py)(\w+\.py)$")


def examples_in(page):
    """Each as its kind and its text: a block of Python, the arguments of one command, or the name of a script."""
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8")):
        if language == "python":
            yield "python", block
        elif language == "sh":
            for line in block.replace("\\\n", " ").splitlines():
                if command := COMMAND.match(line):
                    yield "command", command[1]
                elif script := SCRIPT.match(line):
                    yield "script", script[1]


def run_command(line):
    from game.cli import main, parser

    arguments = shlex.split(line, comments=True)
    if ONLY_PARSED.search(line):
        parser._build().parse_args(arguments)
        return
    arguments += BRIEF.get(arguments[0], "").split()
    if arguments[0] == "experiment" and "population=" not in line:
        arguments.append("--population=4")
    assert main(arguments) == 0, "the command failed"


def run_python(block, names):
    if name := re.match(r"# (\w+\.py)\n", block):
        Path(name[1]).write_text(block, "utf-8")
    else:
        exec(block, names)


def drive_briefly():
    """Workers stay in this process, and give a genome one trial of one timed lap."""
    from ai.parallel.workers import Workers
    from ai.runs import training
    from ai.trials.trial import FULL_TRIAL

    start, trials = Workers.__init__, Workers.trials
    Workers.__init__ = lambda workers, *_, **__: start(workers, 0)
    Workers.trials = lambda workers, course, genomes, seeds, stint=FULL_TRIAL: trials(
        workers, course, genomes, seeds, stint._replace(laps=1)
    )
    training.FINAL_TRIALS = training.UNSEEN_TRIALS = 1


def start_bots_quickly():
    """Where the system allows, each bot's process is a fork of one that has made its imports."""
    from ai.bots import process

    if "forkserver" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([process.__name__])
        process.multiprocessing = SimpleNamespace(get_context=lambda _: context)


def bring_a_circuit():
    """The file that the page on importing expects its reader to have."""
    turns = [step * math.tau / 50 for step in range(50)]
    rows = (f"{120 * math.cos(turn):.2f},{70 * math.sin(turn):.2f},6,6" for turn in turns)
    Path("Norisring.csv").write_text("\n".join(["# x_m,y_m,w_tr_right_m,w_tr_left_m", *rows]), "utf-8")


def run_page(page):
    """Yields what happened to each example. The page has an empty folder to work in."""
    runners = {
        "python": partial(run_python, names={"__name__": "example"}),
        "command": run_command,
        "script": partial(runpy.run_path, run_name="__main__"),
    }
    bring_a_circuit()
    for kind, text in examples_in(page):
        output, failure = io.StringIO(), ""
        try:
            with redirect_stdout(output), redirect_stderr(output):
                runners[kind](text)
        except Exception:
            failure = traceback.format_exc()
        yield {"page": page.name, "text": text, "output": output.getvalue(), "failure": failure}


if __name__ == "__main__":
    report, *pages = (Path(argument).absolute() for argument in sys.argv[1:])
    drive_briefly()
    start_bots_quickly()
    results = []
    for page in pages:
        folder = report.parent / page.stem
        folder.mkdir()
        os.chdir(folder)
        results += run_page(page)
    report.write_text(json.dumps(results), "utf-8")
