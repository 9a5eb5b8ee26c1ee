"""The page that every printed figure shares: its width, type and inks."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from game.fonts import font_file
from game.printing import CREATOR

Style = dict[str, Any]
"""The properties of a line or a shape, by matplotlib's names."""

WIDTH_IN = 7.0
"""A figure is as wide as two columns of a magazine."""
MARGIN_IN, HEADING_IN = 0.12, 0.62
_CHART_SIDES_IN = (0.46, 0.12)
POINTS_PER_IN = 72
INK, FAINT_INK, RULE, BLUE, RED = "#14171c", "#5c636e", "#dcdfe3", "#1c63b7", "#d9481f"


@contextmanager
def house_style() -> Iterator[None]:
    """Build and save a figure inside this. The player's own matplotlib settings have no say."""
    _add_fonts()
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that neither font has
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {
                "font.family": ["Roboto", "DejaVu Sans"],
                "font.size": 8,
                "text.color": INK,
                "text.parse_math": False,  # a name may have dollar signs
                "axes.edgecolor": FAINT_INK,
                "axes.linewidth": 0.6,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "xtick.color": FAINT_INK,
                "ytick.color": FAINT_INK,
                "grid.color": RULE,
                "grid.linewidth": 0.5,
                "legend.frameon": False,
                "pdf.fonttype": 42,  # printers refuse the default, Type 3
                "svg.hashsalt": "evolap",  # so that the same figure is the same file
            }
        )
        yield


@cache
def _add_fonts() -> None:
    fontManager.addfont(font_file("Roboto"))
    fontManager.addfont(font_file("RobotoBold"))


def new_page(height_in: float, title: str, subtitle: str) -> Figure:
    """A white page, whose top `HEADING_IN` holds the two lines of its heading."""
    page = Figure((WIDTH_IN, height_in), facecolor="white")
    inches = page.dpi_scale_trans
    for text, down_in, style in (
        (title, 0.28, {"size": 12.0, "weight": "bold"}),
        (subtitle, 0.48, {"size": 8.5, "color": FAINT_INK}),
    ):
        line = page.text(MARGIN_IN, height_in - down_in, text, style, transform=inches)
        overflow = size_in_points(line)[0] / POINTS_PER_IN / (WIDTH_IN - 2 * MARGIN_IN)
        line.set_fontsize(float(line.get_fontsize()) / max(overflow, 1))
    return page


def add_axes(page: Figure, foot_in: float, height_in: float, sides_in: tuple[float, float] = (0, 0)) -> Axes:
    """Add axes that span the page, less its margins and `sides_in` more at the left and the right."""
    left_in, right_in = MARGIN_IN + sides_in[0], WIDTH_IN - MARGIN_IN - sides_in[1]
    box = Bbox.from_extents(left_in, foot_in, right_in, foot_in + height_in)
    return page.add_axes(box.transformed(page.dpi_scale_trans - page.transFigure).bounds)


def add_chart(page: Figure, foot_in: float, height_in: float) -> Axes:
    """Axes with level rules, and with room for their numbers."""
    axes = add_axes(page, foot_in, height_in, _CHART_SIDES_IN)
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    return axes


def size_in_points(artist: Axes | Text) -> tuple[float, float]:
    box = artist.get_window_extent().transformed(artist.figure.dpi_scale_trans.inverted())
    return box.width * POINTS_PER_IN, box.height * POINTS_PER_IN


def file_of(page: Figure, file_format: str) -> bytes:
    """`file_format` is one of `game.printing.FORMATS`. The file carries no date."""
    file = io.BytesIO()
    date = "Date" if file_format == "svg" else "CreationDate"
    page.savefig(file, format=file_format, metadata={"Creator": CREATOR, date: None})
    return file.getvalue()
