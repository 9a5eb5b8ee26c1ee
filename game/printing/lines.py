"""The article's figure for print: a driver's waypoints and laps on a plan of the road, above two charts of them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Polygon, Rectangle

from ai.bots.bot import AnyDriver, genome_of
from ai.trials.line import Line
from ai.waypoints.genome import CENTRE, SIZE, SPEED, Genome
from assets.wording import counted
from game.drawing.dusty_laps import TrialPaths, drive_trials, dusty_laps
from game.drawing.figure import caption_of, place_name
from game.drawing.framing import road_between
from game.drawing.laps import Stretch, road_at, unrolled, within
from game.drawing.overlay import car_outlines, heading_at, waypoints_along
from game.drawing.readouts import speed_in, title_of
from game.printing import paper
from game.printing.paper import BLUE, FAINT_INK, HEADING_IN, INK, RED, RULE, Style
from game.printing.plan import Plan, frame_round
from game.printing.road import draw_road
from physics.course import Course
from tracks.track import Track

_KEY_IN, _OFFSETS_IN, _BETWEEN_CHARTS_IN, _SPEEDS_IN, _FOOT_IN = 0.86, 1.15, 0.12, 0.8, 0.45
_KEY_COLUMNS, _KEY_ROWS = 3, 4
_CHART_POINTS, _OVERRUN_M = 300, 4  # a curve runs this far past a chart's ends, so that it reaches them
_WAY_IN_M, _WAY_OUT_M, _DRAWN_BEYOND_M = 5, 35, 80
_ROOM_M, _LABELS_OFF_M = 5.0, 4.0  # beyond the road's edge
_MOST_LABELS, _MOST_CARS = 20, 12

_JUNK_INK = "#8b919b"
_SUBJECT_STYLE: Style = {"color": INK, "linewidth": 1.7, "zorder": 5}
_OTHER_STYLE: Style = {"color": "#12805c", "linewidth": 1.7, "dashes": (3, 1.6), "zorder": 4}
_TIDY_STYLE: Style = {"color": "#9aa1ac", "linewidth": 0.4, "zorder": 3.4}
_WIDE_STYLE: Style = {"color": RED, "linewidth": 0.65, "zorder": 3.5}
_CAR_STYLE: Style = {"facecolor": "white", "edgecolor": INK, "linewidth": 0.9, "zorder": 6}


class Driven(NamedTuple):
    """A driver and its laps."""

    name: str
    genome: Genome
    line: Line  # a flying lap on a swept road
    trials: TrialPaths = ()


class _Path(NamedTuple):
    points: np.ndarray
    style: Style


def with_trials(course: Course, driver: AnyDriver, name: str, line: Line) -> Driven:
    return Driven(name, genome_of(driver), line, drive_trials(course, driver))


def corner_stretch(track: Track, corner: int) -> Stretch:
    """Corners count from 1. The stretch has more of the way out than of the way in, since lines part after the apex."""
    entry_m, exit_m = track.corners[corner - 1]
    return entry_m - _WAY_IN_M, exit_m + _WAY_OUT_M


def plot_figure(
    course: Course,
    drivers: Sequence[AnyDriver],
    lines: Sequence[Line],
    corner: int | None,
    units: str,
    file_format: str,
) -> bytes:
    """The first driver at a corner or round the whole lap, and the line of the second if there are two."""
    track = course.track
    subject = with_trials(course, drivers[0], title_of(drivers[0]), lines[0])
    other = Driven(title_of(drivers[1]), genome_of(drivers[1]), lines[1]) if len(drivers) > 1 else None
    stretch = corner_stretch(track, corner) if corner else (0, track.length_m)
    heading = place_name(track, corner), caption_of(course, drivers, lines)
    return line_figure(course, subject, stretch, heading, units, file_format, other)


def line_figure(
    course: Course,
    subject: Driven,
    stretch: Stretch,
    heading: tuple[str, str],
    units: str,
    file_format: str,
    other: Driven | None = None,
) -> bytes:
    """The subject on a stretch of road, under a title and a subtitle. The `other` driver's line is dashed."""
    track = course.track
    half_width_m = float(road_at(track, "half_width_m", np.arange(*stretch)).max())
    frame = frame_round(road_between(track, stretch), half_width_m + _ROOM_M)
    paths = _paths(course, subject, other, stretch)
    offsets_foot_in = _FOOT_IN + _SPEEDS_IN + _BETWEEN_CHARTS_IN
    plan_foot_in = offsets_foot_in + _OFFSETS_IN + _KEY_IN
    with paper.house_style():
        page = paper.new_page(plan_foot_in + frame.height_in + HEADING_IN, *heading)
        plan = Plan(page, plan_foot_in, frame)
        ground_key = draw_road(plan, track)
        key: list[Artist] = [plan.line(points["x"], points["y"], style) for points, style in paths]
        plan.begin_labels(road_between(track, _widened(track, stretch))[::3], half_width_m)
        key += _draw_waypoints(plan, subject, paths[0].points, half_width_m + _LABELS_OFF_M, units)
        key += _draw_cars(plan, course, within(paths[0].points, stretch), half_width_m + _LABELS_OFF_M, units)
        _draw_key(plan.axes, [*key, *ground_key])
        _draw_offsets(paper.add_chart(page, offsets_foot_in, _OFFSETS_IN), track, paths, stretch)
        _draw_speeds(paper.add_chart(page, _FOOT_IN, _SPEEDS_IN), paths, stretch, units)
        return paper.file_of(page, file_format)


def _widened(track: Track, stretch: Stretch) -> Stretch:
    """The stretch, with as much more road at each end as a plan may show, but no longer than a lap."""
    start_m, end_m = stretch
    beyond_m = min(_DRAWN_BEYOND_M, max(track.length_m - (end_m - start_m), 0) / 2)
    return start_m - beyond_m, end_m + beyond_m


def _paths(course: Course, subject: Driven, other: Driven | None, stretch: Stretch) -> list[_Path]:
    """The subject's line, the other's, and then the laps of the subject's trials. Each runs on past the stretch."""
    track = course.track
    drawn = _widened(track, stretch)
    paths = [
        _Path(within(unrolled(each.line, track.length_m), drawn), style | {"label": f"{each.name}: a flying lap"})
        for each, style in ((subject, _SUBJECT_STYLE), (other, _OTHER_STYLE))
        if each
    ]
    tidy, wide, _ = dusty_laps(course, subject.trials, stretch, drawn)
    for laps, style, what in ((tidy, _TIDY_STYLE, "not running wide"), (wide, _WIDE_STYLE, "running wide of the road")):
        label = f"{counted(len(laps), 'lap')} in dust, {what}"
        paths += [_Path(points, style | {"label": label}) for points in laps]
    return paths


def _draw_waypoints(plan: Plan, subject: Driven, path: np.ndarray, labels_off_m: float, units: str) -> list[Artist]:
    """Returns the entries of the key."""
    genome = subject.genome
    along_path = sorted(waypoints_along(path, len(genome)))
    shown = [index for index in along_path if plan.shows(genome.waypoints[index, CENTRE])]
    labelled = shown[:: math.ceil(len(shown) / _MOST_LABELS) or 1]
    key: list[Artist] = []
    for index in shown:
        centre, size_m, speed_ms = (genome.waypoints[index, part] for part in (CENTRE, SIZE, SPEED))
        is_junk = subject.line.complete and index not in subject.line.aimed_at
        ink = _JUNK_INK if is_junk else BLUE
        style: Style = {"fill": False, "edgecolor": ink, "linewidth": 0.5, "linestyle": ":" if is_junk else "-"}
        plan.add(Rectangle(centre - size_m / 2, *size_m, zorder=2, **style))
        plan.line(centre[:1], centre[1:], {"marker": "+", "markersize": 5, "color": ink, "zorder": 7})
        key.append(Patch(label="Junk: never aimed at" if is_junk else "Waypoint: number and target speed", **style))
        if index in labelled:
            text = f"{index + 1}: {speed_in(speed_ms, units):.0f} {units}"
            plan.label(text, centre, heading_at(genome, index) - math.pi / 2, labels_off_m, {"color": ink})
    return key


def _draw_cars(plan: Plan, course: Course, path: np.ndarray, labels_off_m: float, units: str) -> list[Artist]:
    if len(path) < 2:
        return []
    times_s = path["time_s"] - path["time_s"][0]
    every_s = math.ceil(times_s[-1] / _MOST_CARS)
    points = path[np.diff(times_s // every_s, prepend=-1) > 0]
    for point, outline in zip(points, car_outlines(points, course.model.spec.chassis), strict=True):
        plan.add(Polygon(np.column_stack([outline.real, outline.imag]), **_CAR_STYLE))
        text = f"{speed_in(point['speed_ms'], units):.0f} {units}"
        at = np.array([point["x"], point["y"]])
        plan.label(text, at, point["angle"] + math.pi / 2, labels_off_m, {"weight": "bold"})
    label = "The car and its speed, every second" if every_s == 1 else f"The car and its speed, every {every_s} s"
    return [Patch(label=label, **_CAR_STYLE)]


def _draw_key(axes: Axes, entries: Sequence[Artist]) -> None:
    distinct = list({entry.get_label(): entry for entry in entries}.values())
    columns = max(_KEY_COLUMNS, math.ceil(len(distinct) / _KEY_ROWS))
    below = (0, 0, 1, 0)
    axes.legend(
        handles=distinct, ncols=columns, loc="upper left", bbox_to_anchor=below, mode="expand", borderpad=0, fontsize=7
    )


def _draw_offsets(axes: Axes, track: Track, paths: Sequence[_Path], stretch: Stretch) -> None:
    """The road drawn straight and wide, since a metre across it is hard to see on the plan."""
    stations_m = np.linspace(*stretch, _CHART_POINTS)
    half_m, left_m, right_m = (road_at(track, field, stations_m) for field in ("half_width_m", "left_m", "right_m"))
    axes.fill_between(stations_m, -half_m, half_m, color=RULE, linewidth=0)
    for barrier_m in (half_m + left_m, -half_m - right_m):
        axes.plot(stations_m, barrier_m, color=FAINT_INK, linewidth=1.2)
    _draw_along(axes, paths, stretch, lambda points: points["offset_m"])
    axes.set(ylabel="Left of centre, m", xticklabels=[])
    axes.grid(False)


def _draw_speeds(axes: Axes, paths: Sequence[_Path], stretch: Stretch, units: str) -> None:
    _draw_along(axes, paths, stretch, lambda points: speed_in(points["speed_ms"], units))
    axes.set(xlabel="Metres from the start line", ylabel=f"Speed, {units}")


def _draw_along(
    axes: Axes, paths: Sequence[_Path], stretch: Stretch, value_at: Callable[[np.ndarray], np.ndarray]
) -> None:
    for points, style in paths:
        shown = within(points, (stretch[0] - _OVERRUN_M, stretch[1] + _OVERRUN_M))
        axes.plot(shown["distance_m"], value_at(shown), **style)
    axes.set_xlim(stretch)
    axes.locator_params("y", nbins=5, integer=True)
