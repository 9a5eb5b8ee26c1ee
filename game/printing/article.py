"""The article's figures 2, 3 and 4, drawn for the drivers that were bred for its cases."""

from collections.abc import Callable, Mapping
from functools import partial

from ai.bots.trial import line_of
from ai.library import Driver
from ai.runs.article import FOOTHILLS, QUARRY, RISKY_QUARRY, Case
from assets.wording import counted
from game.drawing.figure import place_name
from game.printing.lines import Driven, corner_stretch, line_figure, with_trials

APEX_CORNER, HAIRPIN_CORNER = 1, 5
"""The corners that the figures show, at Quarry and at Foothills."""


def article_figures(champions: Mapping[Case, Driver], units: str) -> list[Callable[[str], bytes]]:
    """Each figure is a function from a format to a file. Its words give measured figures, and claim nothing else."""
    steady, risky, hairpin = (_driven(case, champions[case]) for case in (QUARRY, RISKY_QUARRY, FOOTHILLS))
    figures = (
        ("Figure 2. Evolved waypoints at a fast corner", QUARRY, APEX_CORNER, steady, None),
        ("Figure 3. The same corner, bred for the best lap", RISKY_QUARRY, APEX_CORNER, risky, steady),
        ("Figure 4. A hairpin that is surfaced with sand", FOOTHILLS, HAIRPIN_CORNER, hairpin, None),
    )
    return [
        partial(
            line_figure,
            case.course,
            subject,
            corner_stretch(case.course.track, corner),
            (title, _subtitle(case, corner, champions[case])),
            units,
            other=other,
        )
        for title, case, corner, subject, other in figures
    ]


def _driven(case: Case, champion: Driver) -> Driven:
    name = "Bred for the best lap" if case.style == "reckless" else "Bred for the mean lap"
    return with_trials(case.course, champion, name, line_of(case.course, champion))


def _subtitle(case: Case, corner: int, champion: Driver) -> str:
    course = case.course
    facts = [place_name(course.track, corner), course.model.name, counted(champion.generation, "generation")]
    if champion.mean_s:
        facts.append(f"best lap {champion.best_s:.2f} s, mean {champion.mean_s:.2f} s, worst {champion.worst_s:.2f} s")
    return " · ".join([*facts, f"{champion.valid_share:.0%} of laps finished with no cut"])
