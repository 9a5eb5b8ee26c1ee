"""An experiment's curves for print. Each has its own dashes and marker, so that they can be told apart in grey."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import StrMethodFormatter

from ai.runs.experiment import Experiment, RunResult
from game.drawing.curves import baseline_of, curve_of, facts_of, key_text
from game.printing import paper
from game.printing.paper import BLUE, FAINT_INK, HEADING_IN, INK, RED

_LOOKS = (
    (INK, "-", "o"),
    (RED, "--", "s"),
    (BLUE, "-.", "^"),
    ("#1f8a4c", ":", "D"),
    ("#8a3fb8", "-", "v"),
    ("#a87400", "--", "P"),
    ("#008b9a", "-.", "X"),
    ("#b8326f", ":", "*"),
)
"""A colour, dashes and a marker for each of an experiment's values."""
_CHART_IN, _TICKS_IN, _KEY_ROW_IN = 3.3, 0.65, 0.17
_MARKERS = 8  # on each curve


def curves_figure(experiment: Experiment, results: Sequence[RunResult], file_format: str) -> bytes:
    foot_in = _TICKS_IN + _KEY_ROW_IN * len(experiment.values)
    with paper.house_style():
        title = f"Varying the {experiment.varied}"
        page = paper.new_page(foot_in + _CHART_IN + HEADING_IN, title, facts_of(experiment))
        axes = paper.add_chart(page, foot_in, _CHART_IN)
        for value, (colour, dashes, marker) in zip(experiment.values, _LOOKS, strict=False):
            runs = [result for result in results if result.value == value]
            laps, times_s = curve_of(runs) or (np.zeros(0), np.zeros((1, 0)))
            axes.fill_between(laps, times_s.min(axis=0), times_s.max(axis=0), color=colour, alpha=0.13, linewidth=0)
            (curve,) = axes.plot(laps, np.median(times_s, axis=0), label=key_text(experiment, value, runs))
            curve.set(color=colour, linestyle=dashes, linewidth=1.4, marker=marker, markersize=4)
            curve.set_markevery(slice(None, None, -max(len(laps) // _MARKERS, 1)))
        if baseline_s := baseline_of(results):
            axes.axhline(baseline_s, color=FAINT_INK, linewidth=0.8)
            at_the_right = axes.get_yaxis_transform()
            axes.annotate("Baseline", (1, baseline_s), (0, 3), at_the_right, "offset points", ha="right")
        axes.set(xlim=(0, None), xlabel="Laps driven", ylabel="The leader's mean valid lap in a trial of ten, s")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        page.legend(loc="lower left", handlelength=3.5, fontsize=7.5)
        return paper.file_of(page, file_format)
