"""The command that draws a driver's waypoints and line: as a picture of the game's ground, or as a figure for print."""

import math
from argparse import Namespace
from collections.abc import Sequence

from ai.bots.bot import AnyDriver
from ai.bots.trial import line_of
from ai.trials.line import Line
from assets.files import InputError, write_file
from game.cli.course import chosen_course
from game.cli.report import Report
from game.launch import require_pygame_ce
from game.printing import FORMATS, require_matplotlib
from game.storage.any_driver import find_any_driver
from physics.course import Course


def plot(options: Namespace) -> Report:
    course = chosen_course(options)
    track = course.track
    file_format = options.out.suffix.lower().removeprefix(".")
    if file_format not in ("png", *FORMATS):
        raise InputError(f"--out {options.out}: the name must end in .png, .svg or .pdf")
    if options.corner and options.corner > len(track.corners):
        raise InputError(f"--corner {options.corner}: {track.id} has corners 1 to {len(track.corners)}")
    if file_format in FORMATS:
        require_matplotlib()
    drivers = [find_any_driver(name, course) for name in (options.driver, options.against) if name is not None]
    require_pygame_ce()
    from game.drawing.laps import around_corner, compare, telling_corner

    lines = [line_of(course, driver) for driver in drivers]
    corner = options.corner
    data: dict[str, object] = {"out": str(options.out)}
    if len(drivers) > 1:
        data["corner"] = corner = corner or telling_corner(track, lines)
        for key, stretch in (("corner_gain_s", around_corner(track, corner)), ("lap_gain_s", (0, track.length_m))):
            gain_s = compare(lines, track.length_m, stretch).total_s
            data[key] = None if math.isnan(gain_s) else round(gain_s, 3)  # NaN if either car never got to the end
    write_file(options.out, _drawn(course, drivers, lines, corner, options.units, file_format))
    return Report(data, f"Wrote {options.out}")


def _drawn(
    course: Course,
    drivers: Sequence[AnyDriver],
    lines: Sequence[Line],
    corner: int | None,
    units: str,
    file_format: str,
) -> bytes:
    from game.drawing.figure import comparison_png, figure_png

    if file_format in FORMATS:
        from game.printing.lines import plot_figure

        return plot_figure(course, drivers, lines, corner, units, file_format)
    if corner and len(drivers) > 1:
        return comparison_png(course, drivers, lines, corner, units)
    return figure_png(course, drivers[0], lines[0], corner, units)
