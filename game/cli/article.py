"""The command that repeats the article's experiments, and draws its figures."""

import math
from argparse import Namespace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ai.parallel.threads import Threads
from ai.runs.article import CASES, DEFAULT_SECONDS, REPORTED_GAINS, Case, CaseResult, breed_case
from assets.files import to_json, write_file
from assets.text import as_csv
from game.cli.report import Report, table
from game.launch import require_pygame_ce
from game.printing import FORMATS, require_matplotlib
from game.storage.exchange import exports_folder, file_stem, unused_stem

_TABLE = "table.csv"
_FIGURES = (2, 3, 4)


def article(options: Namespace) -> Report:
    """Each driver is written as its run ends, so a command that is cut short leaves what it has."""
    require_matplotlib()
    require_pygame_ce()
    from game.printing.article import article_figures

    folder = options.out or exports_folder() / unused_stem(exports_folder(), "article", "")
    generations = options.generations or math.inf
    seconds = options.seconds or (math.inf if options.generations else DEFAULT_SECONDS)
    results = {}
    with Threads(options.workers) as workers:
        for case in tqdm(CASES, unit=" runs", leave=False):
            results[case] = breed_case(case, options.seed, seconds, generations, workers)
            write_file(folder / _driver_name(case), to_json(results[case].champion))
    rows = [_row(case, results[case]) for case in REPORTED_GAINS]
    write_file(folder / _TABLE, as_csv(list(rows[0]), (row.values() for row in rows)))
    champions = {case: result.champion for case, result in results.items()}
    for number, figure in zip(_FIGURES, article_figures(champions, options.units), strict=True):
        for file_format in FORMATS:
            write_file(folder / _figure_name(number, file_format), figure(file_format))
    return Report(rows, f"{_as_text(rows)}\nWrote {_TABLE}, figures 2, 3 and 4, and the drivers in {folder}")


def files_in(folder: Path) -> list[Path]:
    """All that the command writes."""
    figures = (_figure_name(number, file_format) for number in _FIGURES for file_format in FORMATS)
    return [folder / name for name in (_TABLE, *figures, *map(_driver_name, CASES))]


def _driver_name(case: Case) -> str:
    return f"{file_stem(*case)}.json"


def _figure_name(number: int, file_format: str) -> str:
    return f"figure-{number}.{file_format}"


def _row(case: Case, result: CaseResult) -> dict[str, Any]:
    champion, baseline = result
    return {
        "track": case.track,
        "car": case.car,
        "baseline_s": baseline.mean_s,
        "champion_s": champion.mean_s,
        "gain": _gain(baseline.mean_s, champion.mean_s),
        "baseline_best_s": baseline.best_s,
        "champion_best_s": champion.best_s,
        "best_gain": _gain(baseline.best_s, champion.best_s),
        "article_gain": REPORTED_GAINS[case],
        "valid_share": champion.valid_share,
        "generations": champion.generation,
    }


def _gain(baseline_s: float | None, champion_s: float | None) -> float | None:
    """The share of the baseline's lap that the champion saves. None if either had no valid lap."""
    return round(1 - champion_s / baseline_s, 4) if baseline_s and champion_s else None


def _as_text(rows: list[dict[str, Any]]) -> str:
    header = ("track", "car", "baseline s", "champion s", "mean lap's gain %", "best lap's gain %", "the article's %")
    body = []
    for row in rows:
        percentages = (row[key] and 100 * row[key] for key in ("gain", "best_gain", "article_gain"))
        body.append([row["track"], row["car"], row["baseline_s"], row["champion_s"], *percentages])
    return table(header, body)
