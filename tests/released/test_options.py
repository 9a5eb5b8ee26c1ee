"""Every command still takes each of its options, over the whole range of values that it took."""

import re

import pytest

from game.cli import main

SEEDS = f"0 {2**63 - 1}"
STYLES = "cautious balanced reckless stunt"
PAIR = {"--track": "foothills a.json", "--car": "road a.json"}
WORKERS = {"--workers": "1 60", "--scheduler": "ADDRESS"}
TRAINING = WORKERS | {
    "--method": "tuned classic",
    "--generations": "1 1000000",
    "--seconds": "0.1 10000000",
    "--population": "4 2000",
    "--mutation": "0.1 4",
    "--waypoints": "20 60",
    "--seed": SEEDS,
    "--shared": ".",
    "--resume": "",
}
OPTIONS = {
    "tracks": {},
    "cars": {"--car": "road a.json"},
    "import a.csv": {"--id": "a", "--width": "4 60", "--scale": "1e-6 1e6", "--reverse": "", "--pick": "1 Name"},
    "train": PAIR | TRAINING | {"--style": STYLES, "--from": "best-lap baseline", "--out": "a.json"},
    "queue": TRAINING | {"--tracks": "all a,b", "--cars": "all a,b", "--styles": f"all {STYLES}", "--out": "a"},
    "drivers list": PAIR | {"--shipped": ""},
    "drivers import a.json b.json": PAIR,
    "drivers export run-1": PAIR | {"--out": "a.json"},
    "drivers rename run-1 Name": {},
    "drivers delete run-1": {},
    "history run-1": {"--out": "a.csv"},
    "evaluate": PAIR | {"--driver": "baseline", "--laps": "1 1000", "--seed": SEEDS},
    "race": {
        **PAIR,
        "--headless": "",
        "--rivals": "0 12",
        "--laps": "1 99",
        "--difficulty": "beginner easy medium hard champion Hard 1 5",
        "--seed": SEEDS,
    },
    "arena": {
        "--headless": "",
        "--game": "hunters scavengers",
        "--seconds": "1 1.5 1000000",
        "--seed": SEEDS,
        "--frozen": "",
        "--player": "chaser lapper sentry",
        "--enemies": "4 30",
        "--selection": "survival fitness",
        "--car": "road a.json",
        "--from": "a.json",
        "--keep": "",
        "--shared": ".",
        "--out": "a.json",
        "--import": "a.json",
        "--reset": "",
    },
    "plot": PAIR | {"--driver": "a", "--against": "b", "--corner": "1 1000", "--units": "mph km/h", "--out": "a.png"},
    "school": WORKERS | {"--out": "a.json", "--rounds": "1 10000", "--seed": SEEDS},
    "breed": WORKERS | {"--out": "a"},
}
"""For each command, its options and values that they take. A switch has none."""


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_takes_its_options(command, capsys):
    """Values are checked from left to right, so `--help` is only reached if all before it are good."""
    arguments = [*command.split(), "--json"]
    for option, values in OPTIONS[command].items():
        arguments += [word for value in values.split() for word in (option, value)] or [option]
    try:
        status = main([*arguments, "--help"])
    except SystemExit as ending:
        status = ending.code
    out, err = capsys.readouterr()
    assert status == 0, err
    assert {"--json", *OPTIONS[command]} <= set(re.findall(r"--[a-z-]+", out))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fly", "fly"),
        ("tracks --wings", "--wings"),
        ("cars --car cart", "cart"),
        ("import missing.csv", "missing.csv"),
        ("train --method magic", "magic"),
        ("train --resume", "--resume"),
        ("train --from best-lap", "best-lap"),
        ("train --shared nowhere", "nowhere"),
        ("queue --tracks moon", "moon"),
        ("drivers import missing.json", "missing.json"),
        ("drivers export baseline", "--out"),
        ("drivers rename run-9 Name", "run-9"),
        ("drivers delete run-9", "run-9"),
        ("history run-9", "run-9"),
        ("evaluate --track moon", "moon"),
        ("evaluate --driver nobody", "nobody"),
        ("evaluate --laps 0", "--laps"),
        ("race --headless --rivals 0", "--rivals"),
        ("arena --reset", "--game"),
        ("arena --headless --reset", "--reset"),
        ("plot --out a.png --corner 999", "--corner"),
        ("school", "--out"),
        ("breed", "--out"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_the_cause(evolap, line, cause):
    (message,) = evolap(line, status=2).splitlines()
    assert cause in message
